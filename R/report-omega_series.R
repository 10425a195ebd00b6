# Omega for scales with logistic items. An item's expected score is a series in
# Hermite polynomials of the normal part of its response, so Mehler's formula
# gives the covariance of any two.

#' One scale's coefficients in one group
#'
#' @param scale One of the list from [key_scales()].
#' @return A numeric matrix: draws by each coefficient's sum and latent omega.
#' @noRd
series_omegas <- function(model, draws, group, scale) {
  names <- unique(c(scale$items, unlist(scale$factors)))
  solve <- implied_moments(
    model, group, c("mean", "covariance", "residual_variance", "thresholds"),
    match(names, model$variables$name),
    whole = FALSE
  )
  items <- scale$items
  families <- item_families(model$variables)[items]
  logistic <- vapply(families, has_logits, NA)
  rule <- hermite_rule(series_terms)
  keyed <- tcrossprod(scale$signs)
  t(apply(draws, 1, function(draw) {
    moments <- solve(draw)
    whole <- moments$covariance[items, items, drop = FALSE]
    noise <- logistic * moments$residual_variance[items]
    scores <- Map(
      score_expansion, families, moments$mean[items],
      sqrt(pmax(diag(whole) - noise, 0)), sqrt(noise),
      moments$thresholds[items], list(rule)
    )
    series <- vapply(scores, `[[`, numeric(series_terms), "series")
    over_sds <- function(x, variances) {
      keyed * x / tcrossprod(sqrt(pmax(variances, 1e-300)))
    }
    shared <- function(x) {
      mehler_sum(keyed * over_sds(x, diag(whole) - noise), series, scale$signs)
    }
    variance <- sum(vapply(scores, `[[`, 0, "variance")) +
      shared(whole - diag(diag(whole), length(items)))
    unlist(use.names = FALSE, lapply(scale$factors, function(factors) {
      true <- explained_covariance(moments$covariance, items, factors)
      c(
        shared(true) / variance,
        sum(over_sds(true, diag(whole))) / sum(over_sds(whole, diag(whole)))
      )
    }))
  }))
}

#' An item's score, as a function of the normal part of its response
#'
#' @param family List from [item_families()].
#' @param mean,sd Numbers: those of that part.
#' @param residual Number: the SD of a logistic item's residual.
#' @param rule List from [hermite_rule()].
#' @return A list of the expected score's `series`, and the score's `variance`.
#' @noRd
score_expansion <- function(family, mean, sd, residual, own, rule) {
  if (is.null(own)) {
    return(list(series = padded_series(sd), variance = sd^2))
  }
  if (has_logits(family)) {
    given <- family$probabilities(mean + sd * rule$nodes, residual, own)
    series <- rule$projection %*% (given %*% seq_len(ncol(given)))
    chances <- drop(rule$weights %*% given)
  } else {
    series <- rowSums(cpp_step_series((own - mean) / sd, 0.99))
    chances <- drop(family$probabilities(mean, sd, own))
  }
  counts <- seq_along(chances)
  list(
    series = padded_series(series),
    variance = sum(chances * counts^2) - sum(chances * counts)^2
  )
}

# Enough for probit items whose responses correlate 0.98.
series_terms <- 200L

padded_series <- function(x) c(x, numeric(series_terms))[seq_len(series_terms)]

#' The sum of the covariances of some functions of normal variables
#'
#' @param correlations Numeric matrix: the variables'.
#' @param series Numeric matrix: terms by functions.
#' @param signs Numeric vector that multiplies the functions.
#' @noRd
mehler_sum <- function(correlations, series, signs) {
  total <- 0
  power <- correlations
  for (n in seq_len(nrow(series))) {
    term <- signs * series[n, ]
    total <- total + sum(term * (power %*% term))
    power <- power * correlations
    if (n %% 5 == 0) {
      left <- sqrt(colSums(series[-seq_len(n), , drop = FALSE]^2))
      if (sum(left * (abs(power) %*% left)) < 1e-9 * abs(total)) break
    }
  }
  total
}

#' The covariances of some variables' regressions on others
#'
#' @param covariance Numeric matrix with names.
#' @param items,factors Character vectors. A factor that the others determine
#'   adds nothing.
#' @noRd
explained_covariance <- function(covariance, items, factors) {
  across <- covariance[factors, items, drop = FALSE]
  slopes <- qr.coef(qr(covariance[factors, factors, drop = FALSE]), across)
  crossprod(across, replace(slopes, is.na(slopes), 0))
}
