#' Indices of approximate fit
#'
#' SRMR, RMSEA, CFI and TLI for ordinal, continuous and mixed responses, with
#' intervals. Each draw is compared with the data's own thresholds and
#' polychoric, polyserial and Pearson correlations.
#'
#' @section Which to report:
#' `rmsea`, `cfi` and `tli` estimate what maximum likelihood would give if the
#' responses had not been cut into categories (Savalei, 2021), which is the case
#' that the usual cutoffs were made for. They correspond to the indices that
#' lavaan calls *robust*. They need positive definite correlations, and
#' overstate the misfit when those are very imprecise, as with many binary items
#' and few persons. A warning says when either happens.
#'
#' `rmsea_scaled`, `cfi_scaled` and `tli_scaled` correspond to the *scaled*
#' indices of WLSMV. They have neither limit, but depend on the number of
#' categories and tend to flatter a model (Xia and Yang, 2019). They describe
#' the best least-squares solution near the posterior, and so miss the harm done
#' by a bound or by a tight prior on a variance or covariance. They differ most
#' from lavaan's when the misfit is gross.
#'
#' @section How they behave:
#' With 400 persons and eight items of three to five categories, the usual
#' cutoffs seldom flag a true model, and all but SRMR's nearly always flag a
#' missing factor. Make half the items binary and take away a fifth of the
#' answers, and `rmsea` exceeds 0.06 for about two true models in five, as
#' lavaan's does for one in three. Its interval, the scaled indices and
#' [predictive_p_values()] then still hold, so go by those.
#'
#' An overall index can miss one item's lack of invariance, and SRMR cannot see
#' it. Use [invariance_ladder()].
#'
#' @section Definitions:
#' In each group the statistics \eqn{s} are the items' thresholds or means,
#' their slopes on any covariates, and their residual correlations, or
#' covariances for continuous items. They are estimated item by item and then
#' pair by pair. \eqn{\Gamma} is their sampling covariance matrix, and
#' \eqn{\sigma_i} is what draw \eqn{i} implies for them. With \eqn{S} and
#' \eqn{\Sigma} the two covariance matrices of \eqn{p} items, a group of \eqn{n}
#' persons adds to the discrepancy \eqn{T(\sigma)}
#' \deqn{n \{\mathrm{tr}(S \Sigma^{-1}) - \log |S \Sigma^{-1}| - p +
#'   d' \Sigma^{-1} d + e' I e\}.}{
#'   n (tr(S / Sigma) - log det(S / Sigma) - p + d' inv(Sigma) d + e' I e).}
#' Here \eqn{d' \Sigma^{-1} d} is the persons' average for the error \eqn{d} in
#' their means, where a common shift of an item's thresholds is an error in its
#' mean. The rest of the thresholds' errors are \eqn{e}, and \eqn{I} is one
#' answer's information about them. Errors that free thresholds and intercepts
#' could absorb are removed first, so these count where they are tied or fixed.
#'
#' A draw's discrepancy exceeds the population's for two reasons, and its
#' noncentrality is corrected for both:
#' \deqn{\lambda_i = \max\{0, T(\sigma_i) - [\bar T - T(\bar\sigma)] -
#'   \mathrm{tr}(U \Gamma)\}.}{
#'   lambda_i = max(0, T(sigma_i) - [mean T - T(mean sigma)] - tr(U Gamma)).}
#' The bracket is the posterior's spread, and the trace is sampling noise:
#' \eqn{U = V - V \Delta (\Delta' V \Delta)^{-} \Delta' V}, where \eqn{V} is
#' half the Hessian of \eqn{T} and \eqn{\Delta} the Jacobian of \eqn{\sigma}.
#' For normal continuous data these two are the effective number of parameters
#' and the degrees of freedom, as in blavaan's indices (Garnier-Villarreal and
#' Jorgensen, 2020). For ordinal data both are larger.
#'
#' The draws alone would leave out the uncertainty of \eqn{s}, and their
#' intervals would be too short. So, before the cut at 0, normal noise is added
#' to \eqn{\sqrt{\lambda_i + \mathrm{tr}(U \Gamma) / 2}}{
#' sqrt(lambda_i + tr(U Gamma) / 2)} until it has its sampling variance,
#' \eqn{\mathrm{tr}\{(U \Gamma)^2\} / \mathrm{tr}(U \Gamma)}{
#' tr((U Gamma)^2) / tr(U Gamma)}. The intervals are then close to those from
#' the noncentral chi-squared distribution. They take the baseline as known.
#'
#' With \eqn{N} persons in \eqn{G} groups,
#' * RMSEA is \eqn{\sqrt{G \lambda_i / (N \, df)}}{sqrt(G lambda_i / (N df))};
#' * CFI is \eqn{1 - \lambda_i / \max(\lambda_i, \lambda_0)};
#' * TLI is \eqn{1 - (\lambda_i / df) / (\lambda_0 / df_0)}, and so at most 1;
#' * SRMR is the root mean square of the \eqn{p (p + 1) / 2} standardized
#'   elements of \eqn{S - \Sigma}, averaged over the groups by their size. The
#'   draws' mean squares are rescaled to average that of \eqn{\bar\sigma}. Like
#'   lavaan's it describes the sample, and includes sampling noise, which its
#'   interval leaves out. Thresholds, means and slopes are not in it.
#'
#' \eqn{df} is the number of statistics less the rank of \eqn{\Delta}. Normal
#' priors on paths and `wiggle` add their precision to \eqn{\Delta' V \Delta},
#' so that a parameter which they hold tightly counts as a fraction of one.
#' \eqn{\lambda_0} and \eqn{df_0} belong to a baseline with free thresholds,
#' means, slopes and variances, and no correlation.
#'
#' The scaled indices take for \eqn{T} the sum of squared errors, each divided
#' by its sampling variance, less what one Gauss-Newton step from
#' \eqn{\bar\sigma} would gain. As in lavaan, their \eqn{\Gamma} takes a
#' polychoric correlation's information from its squared scores. They multiply
#' each noncentrality by \eqn{\sqrt{df / \mathrm{tr}\{(U \Gamma)^2\}}}{sqrt(df /
#' tr((U Gamma)^2))}.
#'
#' A saturated model, whose \eqn{df} is 0, gets a warning and only its SRMR.
#'
#' @section Missing answers:
#' Each statistic uses everyone who answered its one or two items. That assumes
#' that answers are missing completely at random, given the covariates, which is
#' more than the fit assumes. If they go missing because of other answers, a
#' true model can show misfit here. The `"latent"` check of
#' [predictive_p_values()] does not have this limit.
#'
#' @param fit An `ogive_fit`, from [ocfa()].
#' @param ... Must be empty.
#' @param level Number between 0 and 1: the intervals' probability.
#' @param ndraws Integer: the most draws to use, evenly spaced, or `NULL` for
#'   all.
#' @param seed Integer, or `NULL` for the fit's seed.
#' @param summary Logical: summarize the draws?
#' @return A data frame with a row for each `index`: its `estimate`, `sd`,
#'   `lower` and `upper`. The estimate is the median, because the draws pile up
#'   at a bound when a model fits well. The attribute `df` holds the degrees of
#'   freedom. With `summary = FALSE`, a [posterior::draws_matrix].
#' @references
#' Savalei, V. (2021). Improving fit indices in structural equation modeling
#' with categorical data. *Multivariate Behavioral Research*.
#' \doi{10.1080/00273171.2020.1717922}. The formulas for the robust and scaled
#' indices are those in the source of lavaan 0.6-14.
#'
#' Xia, Y. and Yang, Y. (2019). RMSEA, CFI, and TLI in structural equation
#' modeling with ordered categorical data: The story they tell depends on the
#' estimation methods. *Behavior Research Methods*, 51(1), 409-428.
#'
#' Garnier-Villarreal and Jorgensen (2020), as described by blavaan's help page
#' for `blavFitIndices()` and its vignette on approximate fit.
#' @seealso [residuals()][residuals.ogive_fit] and [predictive_p_values()], to
#'   find where the misfit is.
#' @examples
#' truth <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; f ~~ 0.5*g"
#' data <- ordinalize(simulate_sem(truth, 300, seed = 1), ncat = 4, seed = 1)
#' fit <- ocfa(
#'   "f =~ x1 + x2 + x3 + x4 + x5 + x6", data,
#'   ordered = TRUE, seed = 1, device = "cpu", cores = 2
#' )
#' fit_indices(fit)
#' @export
fit_indices <- function(fit, ..., level = 0.95, ndraws = 1000, seed = NULL,
                        summary = TRUE) {
  check_fit(fit)
  check_no_more(..., .known = c("level", "ndraws", "seed", "summary"))
  check_proportion(level)
  check_flag(summary)
  check_posterior(fit, "fit_indices")
  check_one_data_set(fit$model, "fit_indices")
  check_one_level(
    fit$model, "fit_indices()",
    "Use {.fn residuals} and {.fn predictive_p_values}, which check each level."
  )
  check_linear_normal(
    fit$model, "fit_indices",
    "Use `item_fit()`, `predictive_p_values()` and `loo()`."
  )
  seed <- report_seed(fit, seed)
  linear <- linearize_fit(fit$model, spaced_draws(fit, ndraws), seed)
  triads <- NROW(fit$model[["triads"]])
  likelihood <- if (triads == 0) {
    likelihood_misfit(linear)
  } else {
    ranked_misfit(linear, triads)
  }
  scaled <- scaled_misfit(linear, likelihood$df)
  pairs <- sum(vapply(linear$sample, function(own) sum(is_pair(own)), 0))
  count <- ncol(linear$implied[[1]])
  error <- stats::qnorm(stats::ppoints(count))
  error <- error[with_optional_seed(seed, sample.int(count))]
  n <- nobs(fit) / length(linear$sample)
  indices <- function(misfit) {
    noncentrality_indices(misfit, error, likelihood$df, pairs, n)
  }
  draws <- cbind(srmr_draws(linear), indices(likelihood), indices(scaled))
  names <- c("rmsea", "cfi", "tli")
  colnames(draws) <- c("srmr", names, paste0(names, "_scaled"))
  explain_undefined(draws, likelihood)
  if (!anyNA(draws[, "rmsea"])) warn_if_imprecise(likelihood, fit$model)
  if (!summary) {
    return(posterior::as_draws_matrix(draws))
  }
  result <- data.frame(index = colnames(draws), interval_table(draws, level))
  result$estimate <- unname(apply(draws, 2, stats::median))
  structure(result, df = round(likelihood$df, 1))
}

#' Draws of RMSEA, CFI and TLI
#'
#' @param misfit List from [likelihood_misfit()] or [scaled_misfit()].
#' @param error Numeric vector: a standard normal number for each draw.
#' @param df,baseline_df Numbers: the degrees of freedom of the model and of
#'   independence.
#' @param n Number: the persons in an average group.
#' @return A numeric matrix: draws by indices, `NA` where one is not defined.
#' @noRd
noncentrality_indices <- function(misfit, error, df, baseline_df, n) {
  if (is_saturated(df)) {
    return(matrix(NA_real_, length(error), 3))
  }
  spread <- mean(misfit$value[-1]) - misfit$value[1]
  # This root of a noncentral chi-squared has a nearly constant variance.
  root <- sqrt(pmax(misfit$value[-1] - spread - misfit$noise / 2, 0))
  if (length(error) > 1) {
    unseen <- max(misfit$square / misfit$noise - stats::var(root), 0)
    root <- pmax(root + sqrt(unseen) * error, 0)
  }
  excess <- misfit$scale * pmax(root^2 - misfit$noise / 2, 0)
  baseline <- if (isTRUE(misfit$baseline > 0)) misfit$baseline else NA
  cbind(
    sqrt(excess / (df * n)), 1 - pmin(excess / baseline, 1),
    1 - (excess / df) / (baseline / baseline_df)
  )
}

#' @param df Number: degrees of freedom, of which priors leave a fraction.
#' @noRd
is_saturated <- function(df) df < 0.5

#' Draws of the standardized root mean square residual
#'
#' @inheritParams likelihood_misfit
#' @noRd
srmr_draws <- function(linear) {
  implied <- Map(cbind, linear$centre, linear$implied)
  by_group <- Map(function(own, residuals) {
    counted <- is_pair(own) | own$layout$item == own$layout$other
    squares <- colMeans(residuals[which(counted), , drop = FALSE]^2)
    own$n * sqrt(squares[-1] * squares[1] / max(mean(squares[-1]), 1e-300))
  }, linear$sample, statistic_residuals(linear$sample, implied))
  unname(Reduce(`+`, by_group)) / sum(vapply(linear$sample, `[[`, 0, "n"))
}

#' Say why some indices are `NA`
#'
#' @param draws Numeric matrix: draws by named indices.
#' @param likelihood List from [likelihood_misfit()].
#' @noRd
explain_undefined <- function(draws, likelihood) {
  undefined <- colnames(draws)[is.na(colSums(draws))]
  if (is_saturated(likelihood$df)) {
    return(warn(class = "ogive_saturated", c(
      "The model is saturated, so RMSEA, CFI and TLI are {.code NA}.",
      i = "It can reproduce any thresholds and correlations.
           {.fn predictive_p_values} still checks the two-way tables."
    )))
  }
  if (isTRUE(likelihood[["ranked"]])) {
    inform(class = "ogive_rankings", c(
      "The correlations of a ranking's comparisons are singular, so
       {.field rmsea}, {.field cfi} and {.field tli} are {.code NA}.",
      i = "Use {.field srmr} and the scaled indices."
    ))
  } else if ("rmsea" %in% undefined) {
    warn(class = "ogive_indefinite", c(
      "The observed correlations are not positive definite, so {.field rmsea},
       {.field cfi} and {.field tli} are {.code NA}.",
      i = "Few persons or rare categories can cause this. Use {.field srmr} and
           the scaled indices."
    ))
  }
  if ("rmsea" %in% undefined) {
    undefined <- setdiff(undefined, c("rmsea", "cfi", "tli"))
  }
  if (length(undefined) > 0) {
    warn(class = "ogive_no_baseline", c(
      "Some indices are {.code NA}: {.field {undefined}}.",
      i = "They compare the model with independent responses, and the data show
           no more correlation than chance gives."
    ))
  }
}

#' Warn if noise in the correlations inflates the likelihood's discrepancy
#'
#' The correction for noise is of the first order. If the noise gives the
#' eigenvalues of `solve(implied, observed)` a variance `v` and follows the
#' semicircle law, the next term is `v` times the first.
#'
#' @inheritParams explain_undefined
#' @noRd
warn_if_imprecise <- function(likelihood, model) {
  noise <- likelihood$noise / sum(group_sizes(model))
  variance <- 2 * noise / length(item_columns(model))
  bias <- sqrt(length(model$groups) * variance * noise / likelihood$df)
  if (bias > 0.02) {
    warn(class = "ogive_imprecise", c(
      "The observed correlations are so imprecise that a true model's
       {.field rmsea} is typically {signif(bias, 1)}, and often much more;
       {.field cfi} and {.field tli} are too low as well.",
      i = "Rely on their intervals, the scaled indices and
           {.fn predictive_p_values}."
    ))
  }
}
