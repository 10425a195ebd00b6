# A change to a model's table, written as the syntax that makes it.

#' A remedy that is written in the syntax
#'
#' @param table Data frame: the model's table, with more rows fixed or tied.
#' @param why String: sentences that go before the syntax.
#' @param lines Character vector: syntax that is written already.
#' @param changed Integer vector: the rows that still need theirs; by default,
#'   all that differ.
#' @return A list of the `table` and the string `advice`.
#' @noRd
proposal <- function(model, table, why, lines = character(), changed = NULL) {
  changed <- changed %||% which(table$parameter != model$table$parameter)
  lines <- c(lines, constraint_lines(model, table, changed))
  shown <- utils::head(lines, 20)
  rest <- length(lines) - length(shown)
  list(table = table, advice = sprintf(
    "%s Write `%s`%s, in place of any modifiers on those terms.", why,
    paste(shown, collapse = "; "),
    if (rest > 0) sprintf(" and %d more", rest) else ""
  ))
}

#' Syntax that fixes or ties some rows, and leaves other groups' as they are
#'
#' @inheritParams proposal
#' @noRd
constraint_lines <- function(model, table, changed) {
  tied <- table$parameter > 0 & table$parameter %in% table$parameter[changed]
  ties <- unique(table$parameter[tied])
  labels <- new_labels(model, "same", length(ties))
  settings <- ifelse(table$parameter == 0, as_labels(table$value), "NA")
  settings[tied] <- labels[match(table$parameter[tied], ties)]
  settings <- matrix(settings, ncol = length(model$groups))
  cells <- sort(unique(row(settings)[c(changed, which(tied))]))
  modifier <- vapply(cells, function(cell) {
    x <- settings[cell, ]
    once <- length(x) == 1 || (all(x == x[1]) && !x[1] %in% labels)
    if (once) x[1] else sprintf("c(%s)", toString(x))
  }, "")
  rows <- table[cells, ]
  intercept <- rows$op == "~1"
  sprintf(
    "%s %s %s*%s", rows$lhs, replace(rows$op, intercept, "~"), modifier,
    replace(rows$rhs, intercept, "1")
  )
}

# Numbered labels that a model does not use yet.
new_labels <- function(model, stem, n) {
  taken <- c(model$table$label, model$defined$name)
  while (any(sprintf("%s%d", stem, seq_len(n)) %in% taken)) {
    stem <- paste0(stem, "_")
  }
  sprintf("%s%d", stem, seq_len(n))
}
