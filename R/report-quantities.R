# Quantities computed from each draw, on their way to the user.

#' Summarize the draws of derived quantities, or hand them over
#'
#' @inheritParams standardized
#' @param quantities List of `rows`, a data frame that has a `name` for each
#'   quantity, and `draws`, a numeric matrix of draws by quantities. It may
#'   have `withheld`, a logical vector: which to give as `NA` without a word.
#' @return A data frame or a `draws_matrix`.
#' @noRd
report_quantities <- function(fit, quantities, level, summary) {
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
  intervals <- interval_table(draws, level, choose_medians(draws))
  data.frame(quantities$rows, intervals, row.names = NULL)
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
