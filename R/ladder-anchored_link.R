# A relation between uncertain quantities, of which a few may break it.

#' Fit a link to its anchors, and find what it leaves over
#'
#' No step treats the quantities' two sides differently. So if swapping the
#' sides negates `gaps` and its coefficients, it negates the estimates.
#'
#' @param gaps Function of a numeric vector of coefficients, which gives a
#'   matrix of draws by quantities. The link is that they are 0.
#' @param anchors Logical vector: the quantities that are presumed to obey it.
#' @param prior_sd,prior_mean Numeric vectors: the coefficients' normal priors.
#'   `Inf` is a flat one.
#' @return A list of numeric vectors: the `coefficients`; each quantity's
#'   `weight` in them; and the `estimate` and `sd` of its gap from the link of
#'   the other anchors, `NA` where those do not determine it.
#' @noRd
anchored_link <- function(gaps, anchors, prior_sd,
                          prior_mean = numeric(length(prior_sd))) {
  link <- list(gaps = gaps, prior_mean = prior_mean, prior_sd = prior_sd)
  without_outliers(function(anchors) fit_link(link, anchors), anchors)
}

#' Fit a link without the anchors that break it
#'
#' The anchor that the others explain worst is dropped, again and again, as long
#' as most remain and can still be checked against each other. Of these nested
#' sets the best is kept: a drop has to gain a squared z of 9 on average, since
#' anchors that break the link together hide each other.
#'
#' @param fit_to Function of the anchors, which gives a list with the `estimate`
#'   and `sd` of `anchored_link()`.
#' @inheritParams anchored_link
#' @return One such list.
#' @noRd
without_outliers <- function(fit_to, anchors) {
  fewest <- floor(sum(anchors) / 2) + 1
  best <- last <- fit_to(anchors)
  gain <- 0
  while (sum(anchors) > fewest) {
    z <- anchors * abs(last$estimate / last$sd)
    if (!any(z > suspect_z, na.rm = TRUE)) break
    anchors[which.max(z)] <- FALSE
    fit <- fit_to(anchors)
    if (sum(is.na(fit$sd)) > sum(is.na(last$sd))) break
    last <- fit
    gain <- gain + max(z, na.rm = TRUE)^2 - outlying_z^2
    if (gain > 0) {
      best <- fit
      gain <- 0
    }
  }
  best
}

suspect_z <- 2
outlying_z <- 3

#' The link that brings its anchors nearest to 0, in standard deviations
#'
#' Those change with the coefficients. Holding them fixed would favour the
#' coefficients that shrink the draws' noise, so it only gives the start.
#'
#' @param link List of the `gaps`, `prior_mean` and `prior_sd` of
#'   `anchored_link()`.
#' @inheritParams anchored_link
#' @return What `anchored_link()` does.
#' @noRd
fit_link <- function(link, anchors) {
  sds <- function(gaps) pmax(sqrt(column_variances(gaps)), 1e-10)
  prior_z <- function(x) (x - link$prior_mean) / link$prior_sd
  z <- function(x, sd = sds(gaps)) {
    gaps <- link$gaps(x)
    colMeans(gaps) / sd
  }
  nearest <- function(start, ...) {
    least_squares(function(x) c(z(x, ...)[anchors], prior_z(x)), start)
  }
  x <- nearest(nearest(link$prior_mean, sds(link$gaps(link$prior_mean))))
  gaps <- link$gaps(x)
  sd <- sds(gaps)
  left <- left_out(
    gaps / rep(sd, each = nrow(gaps)), central_slopes(z, x), anchors,
    prior_z(x), link$prior_sd
  )
  list(
    coefficients = x, weight = anchors / sd^2, estimate = sd * left$estimate,
    sd = sd * left$sd
  )
}

#' Each gap from the link of the other anchors, to first order
#'
#' The expansion is about a link that an anchor helped to fit, as in a score
#' test. That stays valid where the others alone say little about the link.
#'
#' @param z Numeric matrix: draws by quantities, of gaps with variance 1.
#' @param slopes Numeric matrix: the derivatives of its column means, quantities
#'   by coefficients.
#' @param prior_z Numeric vector: the coefficients, standardized by their
#'   priors.
#' @inheritParams anchored_link
#' @return A list of the numeric vectors `estimate` and `sd`, in the units of
#'   `z`.
#' @noRd
left_out <- function(z, slopes, anchors, prior_z, prior_sd) {
  own <- seq_along(anchors)
  rows <- rbind(slopes * anchors, diag(1 / prior_sd, length(prior_sd)))
  solution <- qr.coef(qr(rows), diag(nrow(rows)))
  solution[is.na(solution)] <- 0
  hat <- slopes %*% solution
  left <- z - tcrossprod(z %*% t(solution[, own, drop = FALSE]), slopes)
  by_prior <- hat[, -own, drop = FALSE]
  rank <- function(use) qr(slopes[use, , drop = FALSE])$rank
  determined <- vapply(own, function(i) {
    rank(replace(anchors, i, FALSE)) == rank(replace(anchors, i, TRUE))
  }, NA)
  share <- ifelse(determined, 1 - diag(hat), NA)
  list(
    estimate = unname(colMeans(left) - drop(by_prior %*% prior_z)) / share,
    sd = unname(sqrt(column_variances(left) + rowSums(by_prior^2))) / share
  )
}
