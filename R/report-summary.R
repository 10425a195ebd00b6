#' Summarize a fit
#'
#' Prints the estimates in lavaan's layout, with blavaan's columns. `Estimate`
#' is the posterior mean, `ESS` the bulk effective sample size, and a dot marks
#' an intercept or a residual (co)variance of a dependent variable. Fixed
#' parameters show their value alone, and tied copies no prior. The `:=`
#' parameters are summarized from their own draws.
#'
#' @section Means and medians:
#' A ratio whose denominator may be 0 has no mean. The average of its draws is
#' then decided by a few extreme ones, and can lie outside its own interval.
#' Examples are the difficulty of an item that hardly discriminates, and a `:=`
#' share of a total effect that may be 0.
#'
#' Hence one rule holds here and in [coef()][coef.ogive_fit],
#' [tidy()][tidy.ogive_fit], [standardized()] and [plot()][plot.ogive_fit]. If
#' the standard deviation of a quantity's draws exceeds the width of their
#' central 80% interval, `estimate` is their median and `sd` their [mad()]. (For
#' normal draws it is 0.39 of that width.) A message of class `ogive_medians`
#' names these quantities. Their intervals are as for any other, and are what to
#' report: `sd` describes only the middle of their draws.
#'
#' @param object An `ogive_fit`, from [ocfa()].
#' @param ... Must be empty.
#' @param header,estimates Logical: print the description of the fit, and the
#'   estimates?
#' @param ci Logical: print credible intervals?
#' @param level Number between 0 and 1: their probability.
#' @param hpd Logical: give the shortest intervals, not the equal-tailed ones?
#' @param psrf,neff,priors,postmedian Logical: print R-hat, the effective sample
#'   size, the priors, and the posterior medians?
#' @param nd Integer: the number of decimals.
#' @param print Logical: if `FALSE`, the result is returned invisibly.
#' @param standardized Logical: add the columns `Std.lv` and `Std.all`? They are
#'   point estimates; [standardized()] defines them and gives their intervals.
#' @param std.nox Logical: add those two and `Std.nox`?
#' @param rsquare Logical: add the R-squared of each dependent variable?
#' @param fit.measures,postmode,bf Arguments of blavaan's that are not
#'   supported, and must be `FALSE`. For the first, see [fit_indices()].
#' @return An object of class `ogive_summary`. Its element `estimates`, which
#'   [as.data.frame()] returns too, has a row for each fixed, free and `:=`
#'   parameter, whatever is printed: `lhs`, `op`, `rhs`, `group` (0 for `:=`),
#'   `label`, `name` (as in the draws), `fixed`, `estimate`, `sd`, `lower`,
#'   `upper`, `median`, `rhat`, `ess_bulk`, `ess_tail` and `prior`. If they
#'   are asked for, it also has the columns `std.lv`, `std.all` and `std.nox`,
#'   and a row for each R-squared, whose `op` is `"r2"`.
#'
#'   For exploratory factors, `exploratory` has a list for each block and group,
#'   with data frames of the standardized `loadings`, the `communalities`, the
#'   factors' `correlations` and the shares of variance `explained`. These are
#'   printed in place of the unstandardized loadings.
#'
#'   With shrunk loadings or covariances, `shrunk` has their standardized
#'   values, the largest first; see [ogive_shrinkage].
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 5)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' summary(fit, level = 0.9, priors = FALSE, standardized = TRUE)
#' head(as.data.frame(summary(fit)))
#' @export
# nolint start: object_name_linter.
summary.ogive_fit <- function(object, ..., header = TRUE, estimates = TRUE,
                              ci = TRUE, level = 0.95, hpd = FALSE, psrf = TRUE,
                              neff = TRUE, priors = TRUE, postmedian = FALSE,
                              nd = 3, print = TRUE, standardized = FALSE,
                              std.nox = FALSE, rsquare = FALSE,
                              fit.measures = FALSE, postmode = FALSE,
                              bf = FALSE) {
  # nolint end
  check_format(object)
  arguments <- setdiff(names(formals()), c("object", "..."))
  check_no_more(..., .known = arguments)
  show <- check_summary_options(mget(arguments, environment()))
  result <- structure(class = "ogive_summary", list(
    format_version = current_format, header = fit_header(object),
    estimates = shown_rows(object$model, summary_table(object, show)),
    constraints = object$model[["constraints"]]$text,
    groups = object$model$groups, prisamp = object$settings$prisamp, show = show
  ))
  if (!result$prisamp) result$survey <- survey_note(object$model)
  if (is_exploratory(object$model)) {
    result$exploratory <- describe_blocks(object, level)
  }
  result$shrunk <- describe_shrunk(object, level)
  if (print) result else invisible(result)
}

#' @export
as.data.frame.ogive_summary <- function(x, ...) {
  check_format(x)
  as.data.frame(x$estimates, ...)
}

#' Check the options of `summary()`
#'
#' @param options Named list: its arguments after `...`.
#' @return The options that are supported.
#' @noRd
check_summary_options <- function(options) {
  refuse_fit_measures(options$fit.measures, "fit.measures")
  refused <- c("fit.measures", "postmode", "bf")
  for (name in refused[!vapply(options[refused], isFALSE, logical(1))]) {
    abort("{.arg {name}} is not supported in {.fn summary}; leave it out.")
  }
  for (name in setdiff(names(options), c("level", "nd"))) {
    check_flag(options[[name]], name)
  }
  check_proportion(options$level, "level")
  options$nd <- check_count(options$nd, 0, 15, "nd")
  options[setdiff(names(options), refused)]
}

refuse_fit_measures <- function(value, arg) {
  if (!isFALSE(value)) {
    abort(c(
      "{.arg {arg}} is not supported; leave it out.",
      i = "Use {.fn fit_indices} for SRMR, RMSEA, CFI and TLI."
    ))
  }
}

#' The estimates, with the standardized ones and R-squared if they are asked for
#'
#' @param show List from [check_summary_options()].
#' @return A data frame, as [summary.ogive_fit()] describes.
#' @noRd
summary_table <- function(fit, show) {
  rows <- estimate_table(fit, show$level, show$hpd)
  wanted <- show$standardized || show$std.nox
  types <- standardized_types[c(wanted, wanted, show$std.nox)]
  if (length(types) == 0 && !show$rsquare) {
    return(rows)
  }
  point <- draw_scales(fit$model, free_draws(fit))
  rows[types] <- standardized_estimates(fit$model, point, types)
  explained <- r_squared(fit$model, point)
  if (!show$rsquare || nrow(explained$rows) == 0) {
    return(rows)
  }
  draws <- defined_or_missing(explained)
  added <- data.frame(
    explained$rows,
    fixed = FALSE, describe_columns(draws, show$level, show$hpd),
    convergence_table(by_chain(fit, draws), integer())[-1],
    prior = ""
  )
  added[types] <- NA_real_
  rbind(rows, added, make.row.names = FALSE)
}

#' The point estimates of standardized solutions
#'
#' @param point List from [draw_scales()].
#' @param types Character vector: some of `standardized_types`.
#' @return A named list of vectors over the rows of [parameter_rows()].
#' @noRd
standardized_estimates <- function(model, point, types) {
  lapply(rlang::set_names(types), function(type) {
    solution <- standardized_solution(model, point, type)
    unname(point_estimates(defined_or_missing(solution), type))
  })
}
