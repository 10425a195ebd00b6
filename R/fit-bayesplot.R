#' A fit in bayesplot
#'
#' bayesplot's `mcmc_*()` functions take a fit as it is, and its extractors give
#' the sampler's diagnostics. `rhat()` is also a method of posterior's generic.
#'
#' `log_posterior()` is the density that the sampler moves on, up to a constant:
#' that of the unconstrained parameters, with the likelihood estimated from the
#' current random numbers. It and `energy__` serve to diagnose the chains, not
#' to compare models. With thinning, `treedepth__`, `n_leapfrog__` and
#' `divergent__` cover all iterations since the previous draw.
#'
#' The split transition (see "The sampler" in [ocfa()]) builds no tree. There
#' `stepsize__` is the mean angle of a step, `treedepth__` is how often an
#' iteration had to halve its steps, which is usually 0, and `accept_stat__` is
#' the Metropolis probability before any halving. Under both transitions,
#' `n_leapfrog__` counts the trajectory's gradients.
#'
#' @param object An `ogive_fit`, from [ocfa()].
#' @param pars Character vector: the variables wanted, as named in the draws, or
#'   for `nuts_params()` the diagnostics. By default, all.
#' @param ... Must be empty.
#' @return
#' * `nuts_params()`: a data frame of `Chain`, `Iteration`, `Parameter` and
#'   `Value`, for `accept_stat__`, `stepsize__`, `treedepth__`, `n_leapfrog__`,
#'   `divergent__` and `energy__`.
#' * `log_posterior()`: a data frame of `Chain`, `Iteration` and `Value`.
#' * `rhat()`: a named vector of R-hat.
#' * `neff_ratio()`: a named vector of bulk effective sample sizes, divided by
#'   the number of draws.
#' @seealso [as.array.ogive_fit()]
#' @examplesIf requireNamespace("bayesplot", quietly = TRUE)
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 5)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' bayesplot::mcmc_trace(fit, "f~~f", np = bayesplot::nuts_params(fit))
#' bayesplot::neff_ratio(fit, pars = "f~~f")
#' @name ogive_bayesplot
#' @exportS3Method bayesplot::nuts_params
# nolint start: object_name_linter.
nuts_params.ogive_fit <- function(object, pars = NULL, ...) {
  check_format(object)
  check_no_more(..., .known = "pars")
  transitions <- object$transitions
  values <- list(
    accept_stat__ = transitions$acceptance,
    stepsize__ = object$tuning$step_size, treedepth__ = transitions$depth,
    n_leapfrog__ = transitions$steps, divergent__ = transitions$divergent,
    energy__ = transitions$energy
  )
  pars <- check_pars(pars, names(values))
  do.call(rbind, lapply(pars, function(name) {
    data.frame(
      draw_places(object),
      Parameter = factor(name, pars), Value = as.double(values[[name]])
    )
  }))
}

#' @rdname ogive_bayesplot
#' @exportS3Method bayesplot::log_posterior
log_posterior.ogive_fit <- function(object, ...) {
  check_format(object)
  check_no_more(...)
  data.frame(draw_places(object), Value = c(object$transitions$log_density))
}

#' @rdname ogive_bayesplot
#' @exportS3Method bayesplot::rhat
rhat.ogive_fit <- function(object, pars = NULL, ...) {
  check_format(object)
  check_no_more(..., .known = "pars")
  named_diagnostic(object, "rhat", pars)
}

#' @rdname ogive_bayesplot
#' @exportS3Method bayesplot::neff_ratio
neff_ratio.ogive_fit <- function(object, pars = NULL, ...) {
  check_format(object)
  check_no_more(..., .known = "pars")
  named_diagnostic(object, "ess_bulk", pars) / prod(dim(object$draws)[1:2])
}
# nolint end

# posterior's generic masks bayesplot's, and calls its first argument `x`.
#' @rawNamespace S3method(posterior::rhat, ogive_fit, posterior_rhat)
posterior_rhat <- function(x, ...) rhat.ogive_fit(x, ...)

#' The chain and iteration of every draw
#'
#' @return A data frame of `Chain` and `Iteration`.
#' @noRd
draw_places <- function(fit) {
  places <- dim(fit$draws)[1:2]
  data.frame(Chain = c(.col(places)), Iteration = c(.row(places)))
}

#' One column of a fit's diagnostics
#'
#' @param pars Character vector of variables, or `NULL` for all.
#' @return A named numeric vector.
#' @noRd
named_diagnostic <- function(fit, column, pars) {
  names <- fit$diagnostics$variable
  stats::setNames(fit$diagnostics[[column]], names)[check_pars(pars, names)]
}
