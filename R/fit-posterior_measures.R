# posterior's measures of one variable, applied to each variable of a fit. Its
# default methods would take a fit's variables for the chains of one variable.

posterior_measures <- c(
  "ess_basic", "ess_bulk", "ess_mean", "ess_quantile", "ess_sd", "ess_tail",
  "mcse_mean", "mcse_quantile", "mcse_sd", "rhat_basic", "rhat_nested",
  "pareto_convergence_rate", "pareto_diags", "pareto_khat",
  "pareto_khat_threshold", "pareto_min_ss",
  "dissent", "entropy", "mad", "modal_category", "quantile2", "sd"
)

# NAMESPACE cannot name a generic that older releases of posterior lack.
.onLoad <- function(libname, pkgname) { # nolint: object_name_linter.
  rlang::on_package_load("posterior", {
    posterior <- asNamespace("posterior")
    for (name in intersect(posterior_measures, names(posterior))) {
      method <- for_each_variable(posterior[[name]])
      registerS3method(name, "ogive_fit", method, posterior)
    }
  })
}

#' Make a method for fits from a measure of one variable
#'
#' @param measure Function of a matrix of iterations by chains.
#' @return A function that gives a named vector, or a matrix with a row for each
#'   variable if the measure has several values.
#' @noRd
for_each_variable <- function(measure) {
  force(measure)
  function(x, ..., pars = NULL) {
    draws <- as.array(x, pars = pars)
    values <- lapply(asplit(draws, 3), function(own) unlist(measure(own, ...)))
    table <- do.call(rbind, values)
    if (ncol(table) > 1) table else stats::setNames(c(table), names(values))
  }
}
