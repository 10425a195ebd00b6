# Category probabilities and information along one factor, for one draw.

#' The distribution of items' latent responses, given one factor
#'
#' Other factors are integrated out, and covariates are at the group's means.
#'
#' @param moments,reference Lists from the function that [implied_moments()]
#'   gives: of the group, and of the group whose factor sets the scale.
#' @param factor String: the factor.
#' @param items Character vector: the items.
#' @param grid Numeric vector: the factor's values, in standard deviations from
#'   its mean in `reference`.
#' @return A list of `items`, each a list of `slope` (on the grid's scale, per
#'   standard deviation of the response given the factor) and `cuts` (a grid by
#'   thresholds matrix of standard normal limits, `NULL` if continuous); and of
#'   the responses' `covariance` given the factor.
#' @noRd
given_factor <- function(moments, reference, factor, items, grid) {
  unit <- sqrt(reference$covariance[factor, factor])
  distance <- reference$mean[[factor]] + unit * grid - moments$mean[[factor]]
  joint <- moments$conditional
  slopes <- joint[items, factor] / joint[factor, factor]
  covariance <- joint[items, items, drop = FALSE] -
    tcrossprod(slopes) * joint[factor, factor]
  variances <- diag(covariance)
  exact <- items[!(variances > 1e-10 * diag(joint)[items]) %in% TRUE]
  if (length(exact) > 0) {
    abort(c(
      "{.val {exact[1]}} has no curve along {.val {factor}}, since one of them
       has no variance of its own.",
      i = "Leave it out through {.arg items} or {.arg factors}."
    ))
  }
  describe <- function(item, slope, sd) {
    means <- moments$mean[[item]] + slope * distance
    thresholds <- moments$thresholds[[item]]
    list(
      slope = slope * unit / sd,
      cuts = if (!is.null(thresholds)) outer(-means, thresholds, "+") / sd
    )
  }
  list(
    items = Map(describe, items, slopes, sqrt(variances)),
    covariance = covariance
  )
}

#' The standard normal probabilities between cuts
#'
#' @param cuts Numeric matrix with increasing rows.
#' @return A numeric matrix with one column more.
#' @noRd
between_cuts <- function(cuts) normal_mass(cbind(-Inf, cuts), cbind(cuts, Inf))

#' The standard normal means between cuts
#'
#' An answer's score for the factor is this mean times the item's slope.
#'
#' @inheritParams between_cuts
#' @return A numeric matrix, with 0 where the probability underflows.
#' @noRd
means_between_cuts <- function(cuts) {
  density <- stats::dnorm(cuts)
  means <- (cbind(0, density) - cbind(density, 0)) / between_cuts(cuts)
  replace(means, !is.finite(means), 0)
}

#' The share of a latent response's information that its answer keeps
#'
#' @param item List: an element of `given_factor()$items`.
#' @param points Integer: the length of the grid.
#' @return A numeric vector along the grid.
#' @noRd
kept_information <- function(item, points) {
  if (is.null(item$cuts)) {
    return(rep(1, points))
  }
  rowSums(between_cuts(item$cuts) * means_between_cuts(item$cuts)^2)
}

#' The Fisher information of one answer about the factor
#'
#' @inheritParams kept_information
#' @return A numeric vector along the grid.
#' @noRd
item_information <- function(item, points) {
  item$slope^2 * kept_information(item, points)
}

#' The information of several answers about the factor
#'
#' It is the sum if they are independent given the factor. Otherwise it is that
#' of the best weighted sum of their scores, `d' C^-1 d`, with `d` the items'
#' information and `C` the covariance matrix of their scores. Mehler's formula
#' gives `C` as a series in the latent responses' correlations.
#'
#' @param given List from `given_factor()`.
#' @inheritParams kept_information
#' @return A numeric vector along the grid.
#' @noRd
test_information <- function(given, points) {
  own <- vapply(given$items, item_information, numeric(points), points)
  correlation <- stats::cov2cor(given$covariance)
  diag(correlation) <- 0
  if (max(abs(correlation)) < 1e-8) {
    return(rowSums(own))
  }
  terms <- series_length(correlation)
  series <- vapply(
    given$items, score_series, matrix(0, terms, points), points, terms
  )
  size <- ncol(own)
  powers <- outer(seq_len(terms), c(correlation), function(n, r) r^n)
  vapply(seq_len(points), function(i) {
    at <- series[, i, ]
    pairs <- at[, c(row(correlation))] * at[, c(col(correlation))]
    scores <- diag(size) + colSums(powers * pairs)
    sum(sqrt(own[i, ]) * solve(scores, sqrt(own[i, ])))
  }, 0)
}

#' An answer's standardized score, in orthonormal Hermite polynomials of its
#' latent response
#'
#' @inheritParams kept_information
#' @param terms Integer: the highest degree.
#' @return A numeric matrix of coefficients: degrees by points of the grid.
#' @noRd
score_series <- function(item, points, terms) {
  if (is.null(item$cuts)) {
    return(matrix(sign(item$slope) * (seq_len(terms) == 1), terms, points))
  }
  means <- means_between_cuts(item$cuts)
  jumps <- means[, -1, drop = FALSE] - means[, -ncol(means), drop = FALSE]
  spread <- sqrt(pmax(kept_information(item, points), 1e-100))
  jumps <- sign(item$slope) * jumps / spread
  steps <- ordinal_score(cbind(c(item$cuts)), terms)$hermite
  do.call(rbind, lapply(steps, function(step) rowSums(jumps * step)))
}
