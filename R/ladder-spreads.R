# The spreads of a variable in two samples: its standard deviations, in a unit
# that makes their root mean square 1. They come as a list of `first` and
# `second`, which hold numbers or matrices of draws by variables.

#' @param log_ratio Number: the log of the second spread over the first.
#' @return Spreads.
#' @noRd
spreads_in_ratio <- function(log_ratio) {
  list(
    first = sqrt(2 * stats::plogis(-2 * log_ratio)),
    second = sqrt(2 * stats::plogis(2 * log_ratio))
  )
}

#' Spreads, from draws that are in proportion to them
#'
#' The unit is the same in all draws. Where both are near 0 their ratio is
#' unknown, and a unit for each draw would hide that.
#'
#' @param first,second Numeric matrices: draws by variables.
#' @return Spreads.
#' @noRd
pooled_spreads <- function(first, second) {
  unit <- rep(sqrt(colMeans(first^2 + second^2) / 2), each = nrow(first))
  list(first = first / unit, second = second / unit)
}

#' @param spreads Spreads, whose columns are named.
#' @param items Character vector: some of those names.
#' @param new Their spreads.
#' @noRd
set_spreads <- function(spreads, items, new) {
  spreads$first[, items] <- new$first
  spreads$second[, items] <- new$second
  spreads
}

#' Each binary item's largest loading
#'
#' @inheritParams link_responses
#' @return An integer vector of cells.
#' @noRd
main_loadings <- function(pair) {
  cells <- pair$cells
  at <- which(cells$kind == "loadings" & cells$categories == 2)
  size <- abs(colMeans(pair$first)) + abs(colMeans(pair$second))
  at <- at[order(-size[at])]
  sort(at[!duplicated(cells$item[at])])
}

#' Which loadings are clearly positive in one sample and negative in the other
#'
#' No spreads can make them equal.
#'
#' @inheritParams carried
#' @return A logical vector along `at`.
#' @noRd
is_reversed <- function(pair, at) {
  clear_sign <- function(x) {
    x <- mean_and_sd(columns_of(x, at))
    sign(x[, 1]) * (abs(x[, 1]) > outlying_z * x[, 2])
  }
  clear_sign(pair$first) * clear_sign(pair$second) < 0
}

#' The spreads of binary items that make their loadings equally large
#'
#' @inheritParams link_responses
#' @param at Integer vector: the items' main loadings, all on one factor.
#' @return A function of that factor's spreads, which gives the items'.
#' @noRd
binary_spreads <- function(pair, at) {
  usual <- colMeans(columns_of(pair$first + pair$second, at))
  reversed <- is_reversed(pair, at)
  size <- lapply(pair[c("first", "second")], function(x) {
    x <- `colnames<-`(columns_of(x, at), pair$cells$item[at])
    x * rep(sign(ifelse(reversed, colMeans(x), usual)), each = nrow(x))
  })
  function(factor) {
    pooled_spreads(c(factor$first) * size$second, c(factor$second) * size$first)
  }
}

#' Condition binary items' gaps on a prior that their residuals are alike
#'
#' With any residuals allowed, a weak item's threshold would hardly be tested: a
#' loading that is a little off would explain its shift. The draws are moved to
#' the mean and variance that a normal posterior has under that prior.
#'
#' @param residuals List from `carried()`: the items' residual standard
#'   deviations.
#' @param prior_sd Numeric vector: that of each one's log ratio; `Inf` for none.
#' @return A function of the gaps, a numeric matrix like those, which gives
#'   them.
#' @noRd
given_like_residuals <- function(residuals, prior_sd) {
  by_item <- function(x) rep(x, each = nrow(residuals$first))
  apart <- residuals$second - residuals$first
  noise <- apart - by_item(colMeans(apart))
  own <- column_variances(apart)
  prior <- (prior_sd * colMeans(residuals$first + residuals$second) / 2)^2
  kept <- sqrt(1 / (1 + own / prior))
  move <- (apart - noise * by_item(kept / (1 + kept))) / by_item(own + prior)
  function(gaps) {
    gaps - move * by_item(colSums(gaps * noise) / (nrow(gaps) - 1))
  }
}
