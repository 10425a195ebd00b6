# How far a model's statistics lie from the sample's, and how far sampling alone
# would put them.

#' The misfit of a model by the normal-theory likelihood's discrepancy
#'
#' @param linear List from [linearize_fit()].
#' @return The list of [sampling_noise()], with `value`, the discrepancy of the
#'   posterior mean and then of each draw; `baseline`, the noncentrality of
#'   independence; and `scale`, by which noncentralities are multiplied.
#' @noRd
likelihood_misfit <- function(linear) {
  weighted <- weigh_fit(linear, normal_weights)
  part <- unlist(lapply(linear$sample, function(own) own$layout$part))
  residuals <- unabsorbed_residuals(linear, weighted)
  value <- colSums(residuals[part != "covariance", , drop = FALSE]^2)
  baseline <- 0
  for (g in seq_along(linear$sample)) {
    own <- linear$sample[[g]]
    places <- covariance_places(own$layout)
    as_matrix <- function(x) array(x[c(places)], dim(places))
    observed <- function(implied) {
      as_matrix(ifelse(is.na(own$value), implied, own$value))
    }
    centre <- linear$centre[[g]]
    value <- value + own$n * apply(
      cbind(centre, linear$implied[[g]]), 2,
      function(implied) wishart_distance(observed(implied), as_matrix(implied))
    )
    whole <- observed(centre)
    baseline <- baseline + own$n * (
      wishart_distance(whole, diag(diag(whole), nrow(whole))) -
        sum(own$influence[is_pair(own), ]^2)
    )
  }
  c(
    list(value = unname(value), baseline = baseline, scale = 1),
    sampling_noise(linear, weighted, fitted_basis(linear, weighted))
  )
}

#' What stands in for [likelihood_misfit()] in a model of rankings
#'
#' Of a triad's six statistics, one follows from the others in any sample.
#'
#' @inheritParams likelihood_misfit
#' @param triads Integer: how many each group has.
#' @noRd
ranked_misfit <- function(linear, triads) {
  weighted <- weigh_fit(linear, diagonal_weights)
  noise <- sampling_noise(linear, weighted, fitted_basis(linear, weighted))
  noise$df <- noise$df - triads * length(linear$sample)
  value <- rep(NA_real_, 1 + ncol(linear$implied[[1]]))
  c(noise, list(value = value, baseline = NA, scale = 1, ranked = TRUE))
}

#' The misfit of a model as WLSMV's scaled and shifted statistic measures it
#'
#' The posterior does not minimize this discrepancy, and can be far from doing
#' so when the model is false. All values are lowered by what the centre would
#' gain in one Gauss-Newton step.
#'
#' @inheritParams likelihood_misfit
#' @param df Number: the model's degrees of freedom.
#' @return As [likelihood_misfit()].
#' @noRd
scaled_misfit <- function(linear, df) {
  linear$sample <- lapply(linear$sample, function(own) {
    replace(own, "influence", list(own$wlsmv * own$influence))
  })
  weighted <- weigh_fit(linear, diagonal_weights)
  basis <- fitted_basis(linear, weighted)
  noise <- sampling_noise(linear, weighted, basis)
  centre <- weighted$weigh(statistic_residuals(linear$sample, linear$centre))
  least <- beyond_basis(rbind(centre, -linear$deviations), basis)
  value <- colSums(unabsorbed_residuals(linear, weighted)^2)
  pairs <- lapply(linear$sample, is_pair)
  observed <- statistic_residuals(linear$sample, lapply(pairs, `*`, 0))
  count <- sum(unlist(pairs))
  squares <- sum(unlist(Map(function(influence, at, own) {
    influence <- influence[at, , drop = FALSE]
    squared_norm(influence) - pooling_excess(sum(at), own)
  }, weighted$influence, pairs, linear$sample)))
  baseline <- sum(weighted$weigh(observed)[unlist(pairs)]^2) - count
  c(noise, list(
    value = value - value[1] + sum(least[seq_along(centre)]^2),
    baseline = baseline * sqrt(count / squares),
    scale = sqrt(max(df, 0) / noise$square)
  ))
}

#' Which of a group's statistics are measured covariances of two items
#'
#' @param own One group's list from [sample_statistics()].
#' @noRd
is_pair <- function(own) {
  layout <- own$layout
  layout$part == "covariance" & layout$item != layout$other & !is.na(own$value)
}

#' Weighted residuals, less what free thresholds and intercepts could absorb
#'
#' @inheritParams likelihood_misfit
#' @param weighted List from [weigh_fit()].
#' @return A numeric matrix: statistics by the posterior mean and the draws.
#' @noRd
unabsorbed_residuals <- function(linear, weighted) {
  implied <- Map(cbind, linear$centre, linear$implied)
  beyond_basis(
    weighted$weigh(statistic_residuals(linear$sample, implied)),
    column_basis(weighted$slopes[, linear$locates, drop = FALSE])
  )
}

#' The maximum-likelihood discrepancy between two covariance matrices
#'
#' @return A number, or `NA` unless both are positive definite.
#' @noRd
wishart_distance <- function(observed, implied) {
  roots <- tryCatch(
    list(chol(observed), chol(implied)),
    error = function(e) NULL
  )
  if (is.null(roots)) {
    return(NA_real_)
  }
  ratio <- backsolve(roots[[2]], t(roots[[1]]), transpose = TRUE)
  sum(ratio^2) - 2 * sum(log(diag(ratio))) - nrow(ratio)
}

#' The directions in which the parameters move the residuals and the priors
#'
#' @inheritParams unabsorbed_residuals
#' @return A matrix from [column_basis()], with a row for each statistic and
#'   then for each of [prior_deviations()].
#' @noRd
fitted_basis <- function(linear, weighted) {
  column_basis(rbind(weighted$slopes, linear$prior))
}

#' What sampling alone adds to a weighted sum of squared residuals
#'
#' @inheritParams unabsorbed_residuals
#' @param basis Numeric matrix from [fitted_basis()].
#' @return A list: the degrees of freedom `df`; the sum's expectation `noise`
#'   under a true model, which is the trace of the residuals' covariance matrix;
#'   and `square`, the trace of that matrix squared.
#' @noRd
sampling_noise <- function(linear, weighted, basis) {
  basis <- basis[seq_along(weighted$group), , drop = FALSE]
  fitted <- combined_influence(weighted, basis)
  traces <- rowSums(mapply(function(influence, fitted, own) {
    noise <- sum(influence^2) - sum(fitted^2)
    c(
      measured = sum(!is.na(own$value)), noise = noise,
      square = squared_norm(influence) - 2 * sum((influence %*% fitted)^2) -
        pooling_excess(noise, own)
    )
  }, weighted$influence, fitted, linear$sample))
  within <- Reduce(`+`, lapply(fitted, crossprod))
  list(
    df = traces[["measured"]] - sum(basis^2), noise = traces[["noise"]],
    square = max(traces[["square"]] + sum(within^2), 0)
  )
}

# The trace of the square of `tcrossprod(x)`.
squared_norm <- function(x) {
  sum((if (nrow(x) < ncol(x)) tcrossprod(x) else crossprod(x))^2)
}

#' What pooling persons adds to [squared_norm()], on average
#'
#' @param trace Number: the sum of the squared influences.
#' @param own One group's list from [narrow_influence()].
#' @noRd
pooling_excess <- function(trace, own) {
  trace^2 * (1 / own$pools - 1 / own$persons)
}
