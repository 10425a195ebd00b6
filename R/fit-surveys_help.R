#' Clusters, sampling weights and other survey designs
#'
#' Give [ocfa()], [oefa()] or [invariance_ladder()] any of `cluster`,
#' `sampling.weights` and `strata`, or a `design` of the survey package. The
#' model still has one level and describes the population. Its estimates follow
#' the weights, and its intervals follow the design. The draws are then from a
#' *design-adjusted pseudo-posterior*, and every print says so. Read an interval
#' as a confidence interval that takes the prior into account. For weights of
#' clusters in a two-level model, see [ogive_levels].
#'
#' @section The design:
#' * `cluster` names the units of the first stage of sampling, such as schools.
#'   An id in two strata is two clusters. An id in two groups is one, as a
#'   school of boys and girls is; if every group has clusters of its own, make
#'   the groups part of `strata`.
#' * `sampling.weights` are scaled to sum to the number of persons, so their
#'   unit changes nothing. Under `sampling.weights.normalization = "group"` that
#'   holds in each group. Choose it if the groups' populations differ greatly,
#'   as countries' do; it is the default of lavaan 0.7. A row of weight 0 is
#'   read as an empty one.
#' * With these columns, clusters count as drawn with replacement within their
#'   strata.
#' * `design` takes the result of `survey::svydesign()`, `svrepdesign()`,
#'   `as.svrepdesign()`, `calibrate()` or `subset()`, also of imputations. It
#'   holds the data. The survey package computes the variance, so replicate
#'   weights (BRR, Fay's, the jackknife, the bootstrap), later stages, finite
#'   populations and calibration all count. For a part of the population,
#'   subset the design and not the data.
#'
#' @section The method:
#' Each person's log-likelihood is multiplied by their weight. A power of a
#' noisy estimate would be biased, so the integral over a person is then a fixed
#' lattice rule. Its points, the `replicates` of `control`, are doubled from 4
#' to at most 64 until its error moves the mode by about 0.05 standard
#' deviations or less. After sampling it is checked again, at three draws.
#' Without weights the sampler is the exact one.
#'
#' The draws are then stretched about their median, in the sampler's
#' unconstrained coordinates, to the variance \eqn{H^{-1} (J + H_0) H^{-1}}{
#' inv(H) (J + H0) inv(H)}. \eqn{H} is the curvature of the log posterior,
#' \eqn{H_0}{H0} the prior's part of it, and \eqn{J} the design's variance of
#' the weighted score. What the prior alone holds keeps its spread. \eqn{J} is
#' multiplied by the squared ratio of the 97.5% quantiles of Student's t and the
#' normal distribution, with each group's clusters less its strata as the
#' degrees of freedom. So standard deviations exceed lavaan's robust standard
#' errors by 2.5% with 50 clusters, and by 7% with 20.
#'
#' With fewer degrees of freedom than parameters \eqn{J} is singular. Each
#' interval still holds, but a joint test that inverts [vcov()][coef.ogive_fit]
#' does not.
#'
#' A fit's `adjustment` holds the degrees of freedom `df`, each parameter's
#' ratio of variances in `design_effects`, and the `integration_error` in
#' standard deviations. `unadjusted` holds the sampler's own draws.
#' [extend_fit()] adjusts all the draws anew.
#'
#' @section Reports:
#' Whatever describes the parameters uses the adjusted draws. Averages over
#' persons, as of covariates in [standardized()], are weighted; `std.ov` and the
#' scales of neutral priors are not. Scores, [log_lik()][log_lik.ogive_fit] and
#' replicates are each person's own, without a weight.
#'
#' [loo()][loo.ogive_fit] and `waic()` leave out one cluster at a time, or one
#' person if there are no clusters. `pointwise` has each one's weighted sum of
#' log predictive densities, and `rows` its first row. They take no account of
#' strata, and cannot use replicate weights.
#'
#' [fit_indices()] and [residuals()][residuals.ogive_fit] use weighted
#' statistics and the design's variance of them, group by group. For that a
#' `design` without replicate weights counts as its first stage, drawn with
#' replacement.
#'
#' Predictive checks, bivariate residuals and priors that learn their scale (see
#' [ogive_shrinkage]) are refused, with an error of class `ogive_survey`. Bayes
#' factors and power-scaling are refused too.
#'
#' @section Warnings:
#' * `ogive_few_clusters`: a group has under 20 clusters, or under 10 degrees of
#'   freedom.
#' * `ogive_light_group`: a group's weights average under 0.2.
#' * `ogive_heavy_weight`: one person has over a tenth of a group's weight, and
#'   20 times its mean.
#' * `ogive_weighted_integral`: the rule's error may move an estimate by over a
#'   quarter of its standard deviation.
#' * `ogive_rough_adjustment`: in some direction the draws' variance differs
#'   over fourfold from what the curvature implies, and no direction is then
#'   narrowed. Or over 5% of them had to be held back within the model's limits.
#'
#' @references The adjustment follows Williams and Savitsky (2021), with the
#'   prior's curvature added.
#' @examples
#' # High scorers are sampled more often.
#' model <- "f =~ a + b + c + d"
#' data <- simulate_sem(model, 400, seed = 1, selection = \(x) plogis(x$f))
#' data[1:4] <- lapply(data[1:4], findInterval, c(-1, 1))
#' data$school <- rep(1:40, 10)
#' ocfa(
#'   model, data, c("a", "b", "c", "d"),
#'   sampling.weights = "weight", cluster = "school",
#'   sample = 300, seed = 1, device = "cpu", cores = 2
#' )
#' @name ogive_surveys
NULL
