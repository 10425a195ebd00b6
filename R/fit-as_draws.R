#' The draws of a fit
#'
#' Methods for the generics of the posterior package, through which bayesplot,
#' tidybayes and others read a fit.
#'
#' The variables are the free and `:=` parameters, named as in [coef()]:
#' `f=~x2`, `x1|t1`, `f~~f`, `f~1`, and `f=~x2.g2` in the second group. A label
#' does not change the name, and each tied copy has its own column.
#'
#' @section Diagnostics:
#' posterior's measures of one variable take a fit too: `rhat()` and its
#' variants, `ess_*()`, `mcse_*()`, the diagnostics among `pareto_*()`,
#' `quantile2()`, `sd()` and `mad()`. They give a named vector with a value for
#' each variable, or for each one in `pars`. Several values, as for several
#' `probs`, make a matrix with a row for each variable. Transformations such as
#' `z_scale()` cannot tell a fit's variables apart: give them
#' `extract_variable_matrix(fit, name)`.
#'
#' @param x An `ogive_fit`, from [ocfa()].
#' @param ... Passed to posterior's method for arrays of draws.
#' @return A [posterior::draws] object; `as_draws()` gives a `draws_array`.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 5)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' posterior::summarise_draws(posterior::as_draws_df(fit), "median", "mad")
#' posterior::ess_bulk(fit, pars = c("f=~b", "f~~f"))
#' @name as_draws.ogive_fit
#' @exportS3Method posterior::as_draws
as_draws.ogive_fit <- function(x, ...) { # nolint: object_name_linter.
  check_format(x)
  posterior::as_draws_array(x$draws, ...)
}
