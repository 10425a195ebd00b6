#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' A fit as broom's tables
#'
#' `tidy()` gives a row for each fixed, free and `:=` parameter, and `glance()`
#' one row for the fit. The arguments are broom's and blavaan's.
#'
#' @param x An `ogive_fit`, from [ocfa()].
#' @param ... Must be empty.
#' @param estimate.method String: `"mean"` or `"median"` of the posterior. What
#'   lacks a mean gets its median; see "Means and medians" in
#'   [summary()][summary.ogive_fit].
#' @param conf.int Logical: include credible intervals?
#' @param conf.level,level Number between 0 and 1: their probability, by broom's
#'   name or by blavaan's.
#' @param hpd Logical: give the shortest intervals, not the equal-tailed ones?
#' @param standardized Logical: include the point estimates of the
#'   [standardized()] parameters?
#' @param rhat,ess,priors Logical: include R-hat, the bulk effective sample
#'   size, and the priors?
#' @param fit.indices Must be `FALSE`; see [fit_indices()].
#' @return A data frame.
#' * `tidy()`: `term` (such as `"f =~ x2"`), `op`, `group` (0 for `:=`),
#'   `label`, `estimate` and `std.error` (the posterior standard deviation),
#'   then as asked `conf.low`, `conf.high`, `std.lv`, `std.all`, `std.nox`,
#'   `rhat`, `ess` and `prior`. As in broom's table of a lavaan fit, a fixed
#'   parameter has a `std.error` of 0 and an interval of no width.
#' * `glance()`: `npar` (the distinct free parameters), `nobs`, `ngroups`,
#'   `nchains`, `ndraws` (of all chains), the free parameters' `max.rhat`,
#'   `min.ess.bulk` and `min.ess.tail`, the number of `divergent` iterations,
#'   and the fit's `seconds`.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 5)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' head(tidy(fit, conf.level = 0.9))
#' glance(fit)
#' @export
# nolint start: object_name_linter.
tidy.ogive_fit <- function(x, ..., estimate.method = "mean", conf.int = TRUE,
                           conf.level = level, level = 0.95, hpd = FALSE,
                           standardized = FALSE, rhat = TRUE, ess = TRUE,
                           priors = TRUE) {
  # nolint end
  check_format(x)
  check_no_more(..., .known = names(formals()))
  if (!missing(level) && !missing(conf.level)) {
    abort("{.arg conf.level} and {.arg level} are the same; give only one.")
  }
  check_choice(estimate.method, c("mean", "median"))
  check_proportion(level)
  rows <- estimate_table(x, check_proportion(conf.level), check_flag(hpd))
  hidden <- is_hidden(x$model, rows)
  rows <- with_level_column(rows, x$model)
  or_fixed <- function(values) ifelse(rows$fixed, rows$estimate, values)
  columns <- c(
    list(
      term = trimws(paste(rows$lhs, rows$op, rows$rhs)), op = rows$op,
      group = rows$group, label = rows$label,
      estimate = or_fixed(
        if (estimate.method == "mean") rows$estimate else rows$median
      ),
      std.error = replace(rows$sd, rows$fixed, 0)
    ),
    if (is_two_level(x$model)) list(level = rows$level),
    if (check_flag(conf.int)) {
      list(conf.low = or_fixed(rows$lower), conf.high = or_fixed(rows$upper))
    },
    if (check_flag(standardized)) {
      point <- draw_scales(x$model, free_draws(x))
      standardized_estimates(x$model, point, standardized_types)
    },
    if (check_flag(rhat)) list(rhat = rows$rhat),
    if (check_flag(ess)) list(ess = rows$ess_bulk),
    if (check_flag(priors)) list(prior = rows$prior)
  )
  result <- as.data.frame(columns)[!hidden, ]
  data.frame(result, row.names = NULL)
}

#' @rdname tidy.ogive_fit
#' @export
# nolint start: object_name_linter.
glance.ogive_fit <- function(x, ..., fit.indices = FALSE) {
  # nolint end
  check_format(x)
  check_no_more(..., .known = "fit.indices")
  refuse_fit_measures(fit.indices, "fit.indices")
  worst <- worst_convergence(x)
  data.frame(
    npar = count_free(x$model), nobs = nobs(x),
    ngroups = length(x$model$groups), nchains = x$settings$chains,
    ndraws = x$settings$chains * x$settings$sample, max.rhat = worst$rhat,
    min.ess.bulk = worst$ess_bulk, min.ess.tail = worst$ess_tail,
    divergent = sum(x$transitions$divergent),
    seconds = phase_seconds(x, "total")
  )
}
