#' @description
#' Bayesian factor analysis and SEM of ordinal, binary and continuous responses,
#' from lavaan syntax. Start with `vignette("ogive", package = "ogive")`.
#'
#' @section Fit a model:
#' | To | Use |
#' |---|---|
#' | fit it | [ocfa()], [osem()] |
#' | see its parameters and priors first | [ogive_model()] |
#' | choose priors | [ogive_priors()] |
#' | change it, or add draws | [update()][update.ogive_fit], [extend_fit()] |
#' | understand a warning | [ogive_diagnostics] |
#' | simulate data | [simulate_sem()], [ordinalize()] |
#'
#' @section Read the estimates:
#' | To get | Use |
#' |---|---|
#' | tables | [summary()][summary.ogive_fit], [coef()][coef.ogive_fit], [tidy()][tidy.ogive_fit] |
#' | standardized values, IRT parameters, R-squared | [standardized()] |
#' | reliability | [omega_reliability()] |
#' | scores and imputations | [predict()][predict.ogive_fit] |
#' | matrices and moments | [model_matrices()], [fitted()][fitted.ogive_fit] |
#' | draws | [as_draws()][as_draws.ogive_fit], [as.array()][as.array.ogive_fit] |
#' | plots | [plot()][plot.ogive_fit] |
#'
#' @section Check and compare:
#' | To ask | Use |
#' |---|---|
#' | how large the misfit is, and where | [fit_indices()], [residuals()][residuals.ogive_fit] |
#' | whether the model could have made the data | [predictive_p_values()], [pp_check()][pp_check.ogive_fit], [posterior_predict()][posterior_predict.ogive_fit] |
#' | which model predicts better | [loo()][loo.ogive_fit], [log_lik()][log_lik.ogive_fit] |
#' | whether groups or occasions are measured alike | [invariance_ladder()] |
#'
#' @section Hardware and speed:
#' | To | Use |
#' |---|---|
#' | list the devices | [ogive_devices()] |
#' | see where a fit's time went | [timings()] |
#' | measure speed | [ogive_benchmark()], [ogive_benchmark_device()] |
#' | evaluate the density | [log_density()] |
#' | see the limits on size | [ogive_limits] |
#' @useDynLib ogive, .registration = TRUE
#' @importFrom Rcpp sourceCpp
"_PACKAGE"
