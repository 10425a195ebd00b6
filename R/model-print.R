#' @param x An `ogive_model`.
#' @param max_rows Integer: the most parameters to print in each section.
#' @rdname ogive_model
#' @export
print.ogive_model <- function(x, max_rows = 30, ...) {
  check_format(x)
  if (!is.numeric(max_rows) || !isTRUE(max_rows >= 0)) {
    abort("{.arg max_rows} must be one number, 0 or more.")
  }
  max_rows <- as.vector(max_rows)
  table <- x$table
  status <- parameter_status(table, x[["constraints"]])
  section <- parameter_sections(table)
  lines <- model_header(x)
  for (g in seq_along(x$groups)) {
    if (length(x$groups) > 1) {
      lines <- c(lines, "", sprintf(
        "Group %d [%s]: %s", g, x$groups[g],
        count_of(sum(x$group == g), "row")
      ))
    }
    for (title in levels(section)) {
      rows <- table$group == g & section == title & !is_unused(table)
      lines <- c(
        lines, section_lines(title, table$name[rows], status[rows], max_rows)
      )
    }
  }
  writeLines(c(lines, section_lines(
    "Defined Parameters", x$defined$name, paste(":=", x$defined$expression),
    max_rows
  ), constraint_section(x[["constraints"]]$text)))
  invisible(x)
}

# The lines that show the `text` of a model's constraints.
constraint_section <- function(text) {
  if (length(text) > 0) c("", "Constraints:", paste0("  ", text))
}

model_header <- function(model) {
  kinds <- table(model$variables$kind)
  kinds <- kinds[unique(model$variables$kind)]
  parameter <- sampled_model(model)$table$parameter[!is_unused(model$table)]
  free <- count_free(model)
  c(
    "An ogive model",
    sprintf(
      "  Data:       %s, %s, %s", count_of(nrow(model$responses), "row"),
      count_of(length(model$groups), "group"),
      count_of(sum(is.na(model$responses)), "missing value")
    ),
    if (is_adjusted(model)) paste("  Survey:    ", describe_survey(model)),
    paste("  Variables: ", toString(paste(kinds, names(kinds)))),
    sprintf(
      "  Parameters: %d free, %d tied to those, %d fixed", free,
      sum(parameter > 0) - free, sum(parameter == 0)
    )
  )
}

#' The section of lavaan's summary in which each row belongs
#'
#' @return A factor, with its levels in the order of printing.
#' @noRd
parameter_sections <- function(table) {
  titles <- c(
    "=~" = "Latent Variables", "~" = "Regressions", "~~" = "Covariances",
    "~1" = "Intercepts", "|" = "Thresholds", score = "Category Scores",
    asymptote = "Asymptotes", variance = "Variances",
    "~sd~" = "Regressions of Log SDs", "~*~" = "Scales y*"
  )
  key <- ifelse(table$kind %in% names(titles), table$kind, table$op)
  factor(titles[replace(key, is_variance(table), "variance")], titles)
}

# Describe each row as free with its prior, fixed, tied or derived.
parameter_status <- function(table, constraints) {
  first <- match(table$parameter, table$parameter)
  status <- ifelse(
    duplicated(first), paste("tied  ", table$name[first]),
    paste("free  ", table$prior)
  )
  status[dependent_rows(table, constraints, TRUE)] <- "derived, without a prior"
  fixed <- table$parameter == 0
  status[fixed] <- sprintf("fixed  %g", table$value[fixed])
  ifelse(table$label == "", status, sprintf("%s  (%s)", status, table$label))
}

#' The lines of one section; none if it is empty
#'
#' @param names,descriptions Character vectors: its parameters.
#' @param max_rows Integer: the most to show.
#' @noRd
section_lines <- function(title, names, descriptions, max_rows) {
  if (length(names) == 0) {
    return(character())
  }
  shown <- which(seq_along(names) <= max_rows)
  hidden <- length(names) - length(shown)
  c(
    "", paste0(title, ":"),
    sprintf("  %s  %s", format(names[shown], width = 12), descriptions[shown]),
    if (hidden > 0) sprintf("  and %d more; see `max_rows`", hidden)
  )
}
