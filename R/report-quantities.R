# Quantities computed from each draw, on their way to the user.

#' Summarize the draws of derived quantities, or hand them over
#'
#' @inheritParams standardized
#' @param quantities List of `rows`, a data frame that has a `name` for each
#'   quantity, and `draws`, a numeric matrix of draws by quantities. It may
#'   have `withheld`, a logical vector: which to give as `NA` without a word.
#' @param bounded Logical: is every quantity known to have a mean?
#' @return A data frame or a `draws_matrix`.
#' @noRd
report_quantities <- function(fit, quantities, level, summary,
                              bounded = FALSE) {
  hidden <- is_hidden(fit$model, quantities$rows)
  if (any(hidden)) {
    quantities <- list(
      rows = quantities$rows[!hidden, ],
      withheld = quantities$withheld[!hidden],
      draws = quantities$draws[, !hidden, drop = FALSE]
    )
  }
  draws <- defined_or_missing(quantities)
  if (!summary) {
    draws <- posterior::as_draws_array(by_chain(fit, draws))
    return(posterior::as_draws_matrix(draws))
  }
  medians <- if (bounded) FALSE else choose_medians(draws)
  intervals <- interval_table(draws, level, medians)
  rows <- with_level_column(quantities$rows, fit$model)
  data.frame(rows, intervals, row.names = NULL)
}

#' The draws of derived quantities, with a warning of undefined ones
#'
#' @inheritParams report_quantities
#' @return A numeric matrix with named columns, `NA` where it was not finite.
#' @noRd
defined_or_missing <- function(quantities) {
  draws <- quantities$draws
  dimnames(draws) <- list(NULL, quantities$rows$name)
  undefined <- which(!is.finite(colSums(draws)))
  for (j in undefined) draws[!is.finite(draws[, j]), j] <- NA
  undefined <- setdiff(names(undefined), colnames(draws)[quantities$withheld])
  if (any(quantities$withheld)) draws[, quantities$withheld] <- NA
  if (length(undefined) > 0) {
    warn(class = "ogive_undefined", c(
      "Undefined in some draws, and so {.code NA}: {first_few(undefined)}.",
      i = "A variance or a loading that is divided by is 0, or a definition is
           outside its domain."
    ))
  }
  draws
}

#' Arrange draws by chain, or as one chain if they are only some of a fit's
#'
#' @param draws Numeric matrix: draws by named quantities.
#' @return An array of iterations, chains and quantities.
#' @noRd
by_chain <- function(fit, draws) {
  size <- dim(fit$draws)[1:2]
  if (nrow(draws) < prod(size)) size <- c(nrow(draws), 1)
  array(draws, c(size, ncol(draws)), list(NULL, NULL, colnames(draws)))
}

#' Give a table of quantities a class, for its `print()` and `plot()` methods
#'
#' @param table Data frame from `report_quantities()`.
#' @param ... Further attributes.
#' @noRd
report_table <- function(table, class, fit, level, ...) {
  structure(
    table,
    class = c(class, "data.frame"), format_version = current_format,
    columns = names(table), level = level, prior = fit$settings$prisamp,
    adjusted = if (is_adjusted(fit$model)) TRUE, ...
  )
}

# Whether such a table still has rows, and all of its columns and attributes.
is_whole_table <- function(x) {
  columns <- attr(x, "columns")
  nrow(x) > 0 && !is.null(columns) && all(columns %in% names(x))
}

# What the numbers of such a table are.
interval_caption <- function(x) {
  sprintf(
    "%s means with %g%% intervals",
    distribution_title(attr(x, "prior"), isTRUE(attr(x, "adjusted"))),
    100 * attr(x, "level")
  )
}

#' Print estimates and their intervals in a wide table
#'
#' @param x Data frame from `report_table()`.
#' @param keys Character vector: the columns that tell the rows apart.
#' @param across String: the column whose values become columns.
#' @noRd
print_intervals <- function(x, title, keys, across, digits) {
  digits <- check_count(digits, 0, 15)
  number <- function(v) fixed_digits(v, digits)
  text <- number(x$estimate)
  varies <- which(x$upper > x$lower)
  text[varies] <- paste0(
    text, " [", number(x$lower), ", ", number(x$upper), "]"
  )[varies]
  rows <- as.data.frame(x)[keys]
  key <- do.call(paste, c(rows, sep = "\r"))
  columns <- unique(as.character(x[[across]]))
  cells <- matrix("", length(unique(key)), length(columns))
  colnames(cells) <- columns
  cells[cbind(match(key, unique(key)), match(x[[across]], columns))] <- text
  cat(title, "\n", interval_caption(x), "\n\n", sep = "")
  print(cbind(rows[!duplicated(key), , drop = FALSE], cells), row.names = FALSE)
}
