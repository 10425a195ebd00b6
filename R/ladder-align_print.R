#' @rdname plot.ogive_alignment
#' @export
print.ogive_alignment <- function(x, ..., digits = 2) {
  check_format(x)
  digits <- check_count(digits, 0, 15)
  paragraph <- function(text) if (length(text) > 0) c("", strwrap(text))
  tables <- lapply(unique(x$groups$factor), function(factor) {
    c("", factor, league_lines(league_table(x, factor), digits))
  })
  writeLines(c(
    sprintf("Alignment of %d groups", length(unique(x$groups$group))),
    strwrap(paste(alignment_caption(x), alignment_scale(x))), unlist(tables),
    paragraph(differing_title(x)), differing_lines(x$parameters, digits),
    paragraph(alignment_notes(x))
  ))
  invisible(x)
}

alignment_caption <- function(x) {
  sprintf(
    "%s means, median ranks and %g%% intervals.",
    distribution_title(FALSE, x$adjusted), 100 * x$level
  )
}

alignment_scale <- function(x) {
  place <- c(sprintf("in \"%s\"", x$reference), "on average")[1]
  sprintf("The mean is 0 and the SD 1 %s.", place)
}

#' One factor's groups, from the highest mean
#'
#' @param x An `ogive_alignment`.
#' @param factor String.
#' @return A list of the data frames `mean`, `sd` and `rank`, from `x$groups`.
#' @noRd
league_table <- function(x, factor) {
  rows <- x$groups[x$groups$factor == factor, ]
  parts <- split(rows, rows$quantity)[c("mean", "sd", "rank")]
  lapply(parts, function(part) part[order(-parts$mean$estimate), ])
}

#' @param table List from `league_table()`.
#' @noRd
league_lines <- function(table, digits) {
  figures <- Map(table, c(digits, digits, 0), f = function(rows, digits) {
    number <- function(v) format(fixed_digits(v, digits), justify = "right")
    range <- paste0(" [", number(rows$lower), ", ", number(rows$upper), "]")
    paste0(number(rows$estimate), ifelse(
      is.na(rows$estimate), strrep(" ", nchar(range)), range
    ))
  })
  column_lines(c(list(group = table$mean$group), figures), 1)
}

differing_title <- function(x) {
  count <- sum(x$parameters$differs)
  sprintf(
    paste(
      "%s of the groups' %s %s from the other groups' (joint %g%% intervals,",
      "in SDs of the item or its latent response)%s"
    ),
    if (count > 0) with_commas(count) else "None",
    count_of(nrow(x$parameters), "parameter"),
    if (count > 1) "differ" else "differs", 100 * x$level,
    if (count > 10) ". The largest are:" else if (count > 0) ":" else "."
  )
}

#' @param parameters Data frame: an alignment's `parameters`.
#' @return A character vector: the ten largest that differ, or `NULL`.
#' @noRd
differing_lines <- function(parameters, digits) {
  rows <- parameters[parameters$differs, ]
  if (nrow(rows) == 0) {
    return(NULL)
  }
  more <- nrow(rows) - 10
  rows <- utils::head(rows[order(-abs(rows$estimate)), ], 10)
  figures <- lapply(rows[c("estimate", "lower", "upper")], fixed_digits, digits)
  c(
    "", column_lines(c(rows[c("parameter", "group")], figures), 2),
    if (more > 0) sprintf("  and %s more in `$parameters`", with_commas(more))
  )
}

#' What a reader has to know about an alignment
#'
#' @inheritParams league_table
#' @return A character vector of sentences.
#' @noRd
alignment_notes <- function(x) {
  rows <- x$parameters[x$parameters$kind != "loadings", ]
  items <- tapply(rows$differs, rows[c("item", "group")], any)
  doubtful <- names(which(colMeans(items, na.rm = TRUE) >= 0.5))
  rivals <- x$minima[x$minima$share >= 0.05 & abs(x$minima$shift) >= 0.2, ]
  rivals <- rivals[!duplicated(rivals[c("factors", "quantity", "group")]), ]
  absent <- unique(x$groups$group[is.na(x$groups$estimate)])
  c(
    if (length(doubtful) > 0) {
      sprintf(
        "Half of the items or more differ in %s, so the means there depend on
         the choice of items.", first_few(doubtful)
      )
    },
    utils::head(n = 3, sprintf(
      "%.0f%% of the draws are nearer to another minimum of the loss, with a %s
       %s of %s in %s; see `$minima`.",
      100 * rivals$share, ifelse(rivals$shift > 0, "higher", "lower"),
      sub("sd", "SD", rivals$quantity), rivals$factors, rivals$group
    )),
    if (x$pulled_marker) {
      "The default priors pull a marker's loading down, which can make it seem
       to differ; `std.lv = TRUE` or `dp = \"neutral\"` avoids that."
    },
    if (length(absent) > 0) {
      sprintf(
        "NA for %s: no item of the factor is shared with another group.",
        first_few(absent)
      )
    }
  )
}
