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
#' @param families List from [item_families()].
#' @return A list of the responses' `covariance` given the factor, and of
#'   `items`. Each has its `slope` (on the grid's scale, per standard deviation
#'   of the response given the factor), the response's `means`, and `ask`,
#'   which calls one of its family's functions along the grid. That may `shift`
#'   the means, and multiply the standard deviation by `spread`.
#' @noRd
given_factor <- function(moments, reference, factor, items, grid, families) {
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
    ask <- function(what, ..., shift = 0, spread = 1) {
      families[[item]][[what]](
        means + shift, sd * spread, moments$thresholds[[item]], ...
      )
    }
    list(slope = slope * unit / sd, means = means, ask = ask)
  }
  list(
    items = Map(describe, items, slopes, sqrt(variances)),
    covariance = covariance
  )
}

item_information <- function(item) item$slope^2 * item$ask("information")

#' The information of several answers about the factor
#'
#' It is the sum if they are independent given the factor. Otherwise it is that
#' of the best weighted sum of their scores, `d' C^-1 d`, with `d` the items'
#' information and `C` the covariance matrix of their scores. Mehler's formula
#' gives `C` as a series in the latent responses' correlations.
#'
#' @param given List from `given_factor()`.
#' @return A numeric vector along the grid.
#' @noRd
test_information <- function(given) {
  own <- do.call(cbind, lapply(given$items, item_information))
  correlation <- stats::cov2cor(given$covariance)
  diag(correlation) <- 0
  if (max(abs(correlation)) < 1e-8) {
    return(rowSums(own))
  }
  series <- sapply(given$items, simplify = "array", function(item) {
    sign(item$slope) * item$ask("score_series", min(max(abs(correlation)), 0.9))
  })
  size <- ncol(own)
  powers <- outer(seq_len(nrow(series)), c(correlation), function(n, r) r^n)
  vapply(seq_len(nrow(own)), function(i) {
    at <- series[, i, ]
    pairs <- at[, c(row(correlation))] * at[, c(col(correlation))]
    scores <- diag(size) + colSums(powers * pairs)
    sum(sqrt(own[i, ]) * solve(scores, sqrt(own[i, ])))
  }, 0)
}
