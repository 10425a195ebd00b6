#' @description
#' Bayesian factor analysis and SEM of ordinal, binary and continuous responses,
#' from lavaan syntax. Start with `vignette("ogive", package = "ogive")`.
#'
#' @section Fit a model:
#' * Fit it: [ocfa()] or [osem()]; a growth curve, [ogrowth()]; with no
#'   defaults, [olavaan()].
#' * Explore the factors: [oefa()], [rotate_fit()].
#' * Model clusters at two levels: [ogive_levels].
#' * Use Rasch, 2PL, 3PL, graded and other items: [ogive_items].
#' * Let parameters depend on covariates, or factors interact:
#'   [ogive_moderation].
#' * Constrain it: [ogive_constraints].
#' * See its parameters and priors first: [ogive_model()].
#' * Fit rankings: [ogive_forced_choice].
#' * Allow for clusters and sampling weights: [ogive_surveys].
#' * Choose priors: [ogive_priors()], [ogive_shrinkage].
#' * Change it, or add draws: [update()][update.ogive_fit], [extend_fit()].
#' * Understand a warning: [ogive_diagnostics].
#' * Simulate data: [simulate_sem()], [ordinalize()].
#'
#' @section Read the estimates:
#' * Tables: [summary()][summary.ogive_fit], [coef()][coef.ogive_fit],
#'   [tidy()][tidy.ogive_fit].
#' * Standardized values, IRT parameters and R-squared: [standardized()].
#' * Effects: [latent_means()], [conditional_probabilities()],
#'   [simple_slopes()].
#' * Reliability: [omega_reliability()].
#' * Scores, their reliability, sum scores and imputations:
#'   [predict()][predict.ogive_fit].
#' * Matrices and moments: [model_matrices()], [fitted()][fitted.ogive_fit].
#' * Draws: [as_draws()][as_draws.ogive_fit], [as.array()][as.array.ogive_fit].
#' * Plots and path diagrams: [plot()][plot.ogive_fit].
#' * semPlot, easystats, modelsummary and tidybayes: [ogive_companions].
#'
#' @section Check and compare:
#' * How large is the misfit, and where? [fit_indices()],
#'   [residuals()][residuals.ogive_fit].
#' * Could the model have made the data? [predictive_p_values()],
#'   [pp_check()][pp_check.ogive_fit],
#'   [posterior_predict()][posterior_predict.ogive_fit].
#' * Which items or persons misfit? [item_fit()], [person_fit()].
#' * Which model predicts better? [loo()][loo.ogive_fit],
#'   [log_lik()][log_lik.ogive_fit].
#' * Which model do the data favour? [ogive_bayes_factors], [savage_dickey()].
#' * Does the prior matter? [ogive_power_scaling].
#' * Are groups or occasions measured alike? [invariance_ladder()].
#' * Do items work differently along covariates? [dif_scan()].
#' * How do many groups compare, if not all items are alike? [align_groups()].
#'
#' @section Hardware and speed:
#' * List the devices: [ogive_devices()].
#' * See where a fit's time went: [timings()].
#' * Measure speed: [ogive_benchmark()], [ogive_benchmark_device()].
#' * Evaluate the density: [log_density()].
#' * See the limits on size: [ogive_limits].
#' @useDynLib ogive, .registration = TRUE
#' @importFrom Rcpp sourceCpp
"_PACKAGE"
