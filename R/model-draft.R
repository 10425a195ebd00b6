# A draft is a model whose table can still be edited: its ties are not yet
# resolved, and it has no priors or starting values.

#' @param text Character vector: the syntax, as the model will show it.
#' @param syntax List from `parse_syntax()`.
#' @param sample List from `read_responses()`.
#' @return A list of those, and of the `table` from `parameter_table()`.
#' @noRd
model_draft <- function(text, syntax, sample, options) {
  table <- parameter_table(
    syntax, variable_roles(syntax), sample$variables, length(sample$groups),
    options
  )
  list(
    text = text, syntax = syntax, sample = sample, options = options,
    table = table
  )
}

#' The draft of a model that is already built
#'
#' @param terms Data frame of `lhs`, `op` and `rhs`: free parameters to add.
#' @noRd
reopen_model <- function(model, terms = NULL) {
  syntax <- parse_syntax(model$syntax)
  syntax$terms <- rbind(syntax$terms, terms)
  own <- c("format_version", "syntax", "options", "table", "defined")
  model_draft(
    c(model$syntax, do.call(paste, as.list(terms))), syntax,
    unclass(model)[setdiff(names(model), own)], model$options
  )
}

#' Tie some rows of a draft to others, and free some
#'
#' The text gains statements that say the same, and the rows take the order that
#' those give them, so that the model's syntax builds this very model.
#'
#' @param tied,to Integer vectors: rows, and the rows that they are to equal.
#' @param freed Integer vector of rows.
#' @noRd
edit_draft <- function(draft, tied, to, freed) {
  table <- draft$table
  partners <- replace(character(nrow(table)), tied, table$name[to])
  table$equal[tied] <- partners[tied]
  table$fixed[freed] <- NA

  # A statement gives a value for each group, so each needs all its rows.
  stems <- paste(table$lhs, table$op, table$rhs)
  write <- function(rows, settings, template) {
    rows <- match(unique(stems[rows]), stems)
    values <- vapply(split(settings, stems)[stems[rows]], toString, "")
    if (max(table$group) > 1) values <- sprintf("c(%s)", values)
    intercept <- table$op[rows] == "~1"
    sprintf(
      "%s %s %s*%s", table$lhs[rows], replace(table$op[rows], intercept, "~"),
      sprintf(template, values), replace(table$rhs[rows], intercept, "1")
    )
  }
  draft$text <- c(
    draft$text, write(tied, sprintf("\"%s\"", partners), "equal(%s)"),
    write(freed, as.character(table$fixed), "%s")
  )
  place <- match(stems, c(stems[c(which(table$user), tied, freed)], stems))
  draft$table <- table[order(table$group, place), ]
  rownames(draft$table) <- NULL
  draft
}

complete_model <- function(draft) {
  syntax <- draft$syntax
  table <- tie_parameters(
    draft$table, syntax$equalities, variable_roles(syntax), draft$options
  )
  check_limit("parameters", max(table$parameter))
  table <- assign_priors(table, draft$sample, draft$options)
  check_definitions(syntax$defined, table)
  check_reserved_names(syntax$defined$name)
  table$value <- start_values(table, draft$sample)
  columns <- c(
    "lhs", "op", "rhs", "group", "label", "name", "kind", "row", "col",
    "parameter", "value", "class", "prior", "family", "prior_a", "prior_b",
    "prior_c", "power", "anchor", "block"
  )
  description <- list(
    format_version = current_format,
    syntax = paste(draft$text, collapse = "\n"), options = draft$options,
    table = table[columns], defined = syntax$defined
  )
  structure(c(description, draft$sample), class = "ogive_model")
}
