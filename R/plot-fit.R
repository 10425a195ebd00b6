#' Plot a fit
#'
#' Draws the chains, the estimates, a path diagram, what the items measure, or
#' what the model misses. It needs ggplot2.
#'
#' @section Parameters:
#' * `"trace"`: each chain's draws in order. Of more than 12 parameters, the
#'   default is the 12 with the largest R-hat.
#' * `"intervals"`: posterior means, with 50% and `level` credible intervals. By
#'   default thresholds are left out. What lacks a mean gets its median; see
#'   "Means and medians" in [summary()][summary.ogive_fit].
#' * `"prior"`: the prior and posterior densities, each scaled to its own peak.
#'   The posterior fills at least a quarter of each panel, so a wide prior shows
#'   as a flat line, and the panel's title gives its `level` interval. The prior
#'   is sampled anew, as by `prisamp = TRUE`. Of more than 12 parameters, the
#'   default takes from each kind in turn those that the data narrow least.
#'
#' @section Path diagram:
#' `"paths"` draws the loadings, regressions and correlations, with their
#' [standardized()] estimates. Factors are ellipses, and each item stands beside
#' the one on which it loads most; general factors are on its other side. A line
#' is orange if the estimate is negative, and dashed if the interval includes 0.
#' Two groups share one diagram, as in ".71 / .68", or four if it has at most 15
#' paths. A product such as `f:g` has an ellipse of its own. Variances and
#' their covariates, means, thresholds and the covariances among covariates are
#' left out.
#'
#' Unless `cutoff` is given, cross-loadings below 0.2 are left out if there are
#' more than five, and at most the 8 largest are drawn, apart from those on a
#' general factor. Of more than 15 correlations among factors, or among items,
#' only the 15 largest that reach 0.2 are drawn. The caption counts what is
#' missing, and the plot's `data` has it all.
#'
#' The text is sized for a figure of about 7 by 7 inches. Beyond 60 items, draw
#' a few `factors` at a time.
#'
#' @section Curves and information:
#' * `"curves"`: the probability of each category of an ordinal item.
#' * `"item_information"`: the Fisher information of one answer about a factor.
#' * `"test_information"`: that of a factor's items together.
#' * `"standard_error"`: one over the square root of that, which is about the
#'   standard error of a maximum-likelihood score, in the factor's SDs.
#'
#' Lines are posterior means and bands are pointwise credible intervals (the
#' prior's, under `prisamp = TRUE`). The factor is measured, in each draw, in
#' standard deviations from its mean in the first group. Groups share that scale
#' only as far as the model ties their loadings and intercepts; see
#' [invariance_ladder()]. Information lacks a mean if a residual variance may be
#' 0, and its line is then the median.
#'
#' Each panel concerns one factor, and describes the persons who have a given
#' value of it. *Other factors vary* as they do among those persons, and
#' covariates are at their group's means. For an item with one loading these are
#' the curves of its type; see [ogive_items]. An item with
#' cross-loadings has a panel for each factor, in which the other factors add
#' noise, and add slope if they correlate with it. A higher-order factor is
#' drawn when `factors` names it, with the items of the factors below it. An
#' item that a product of factors bears on is drawn only along its one factor.
#'
#' Test information counts the factor's own items, and not what other items
#' tell through correlated factors. It is the sum of the items' information if
#' they are independent given the factor. With residual covariances, or another
#' factor in common as in a bifactor model, the sum would count shared noise as
#' information. The plot then shows \eqn{d' C^{-1} d}, where \eqn{d} holds the
#' items' information and \eqn{C} is the covariance matrix of their scores (the
#' derivatives of their log-probabilities). That is the information in the best
#' weighted sum of the scores: exact for continuous items, and a lower bound for
#' ordinal ones.
#'
#' @section Items against persons:
#' `"map"` shows whether the items are where the persons are. For each factor it
#' draws the density of the persons' plausible values, from up to 20 draws and
#' with any sampling weights. Below it are the ordinal items, from the highest
#' to the lowest, with a point for each threshold: the place on the scale of
#' `"curves"` where an answer is as likely above it as below. That is not the
#' difficulty of an item with asymptotes, nor a partial credit item's step.
#' Nominal items are left out, and a two-level model has no map.
#'
#' @section Residuals:
#' `"residuals"` is a heat map of `residuals(x, type = "polychoric")`. A dot
#' marks each pair whose interval excludes 0. The intervals are not adjusted for
#' the number of pairs.
#'
#' @param x An `ogive_fit`, from [ocfa()].
#' @param type String: `"trace"`, `"intervals"`, `"prior"`, `"paths"`,
#'   `"curves"`, `"item_information"`, `"test_information"`,
#'   `"standard_error"`, `"map"` or `"residuals"`.
#' @param ... Must be empty.
#' @param pars Character or integer vector, for the first three types: names or
#'   positions in the draws, labels, or the kinds `"loadings"`, `"regressions"`,
#'   `"covariances"`, `"variances"`, `"intercepts"`, `"thresholds"`,
#'   `"scores"`, `"asymptotes"` and
#'   `"defined"`.
#' @param items,factors Character vectors: keep only what concerns these items,
#'   and these factors and their items. With neither, curves and item
#'   information stop at 30 panels.
#' @param groups Character or integer vector: the groups' labels or numbers.
#' @param level Number between 0 and 1: the intervals' probability.
#' @param limits Two numbers: the range of the factor, for curves,
#'   information and the map.
#' @param ndraws Integer: how many evenly spaced draws curves, information and
#'   residuals use, or `NULL` for all. A path diagram uses all by default.
#' @param cutoff Number: a path diagram leaves out the cross-loadings and
#'   correlations that are smaller in every group. With 0 it draws all.
#' @param seed Integer, for priors, residuals and the map. By default, the
#'   fit's.
#' @param plot.type,showplot blavaan's arguments: another name for `type`, and a
#'   logical that returns the plot invisibly if `FALSE`.
#' @return A ggplot, whose `data` holds the numbers that are drawn.
#' @examplesIf rlang::is_installed("ggplot2")
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 4)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' plot(fit, pars = "loadings")
#' plot(fit, "paths")
#' plot(fit, "curves", items = c("a", "b"))
#' plot(fit, "test_information") + ggplot2::labs(title = "Four items")
#' @importFrom rlang .data
#' @export
# nolint start: object_name_linter.
plot.ogive_fit <- function(x, type = "trace", ..., pars = NULL, items = NULL,
                           factors = NULL, groups = NULL, level = 0.95,
                           limits = c(-3, 3), ndraws = 200, seed = NULL,
                           cutoff = NULL, plot.type = NULL, showplot = TRUE) {
  # nolint end
  check_format(x)
  check_no_more(..., .known = names(formals()))
  check_ggplot2()
  if (!is.null(plot.type)) {
    if (!missing(type)) abort("Give {.arg type} or {.arg plot.type}, not both.")
    type <- plot.type
  }
  check_plot_type(type)
  check_proportion(level)
  check_flag(showplot)
  if (!is.null(pars) && !type %in% c("trace", "intervals", "prior")) {
    abort("{.arg pars} does not apply to {.val {type}}; choose with
           {.arg items} or {.arg factors}.")
  }
  if (!is.null(cutoff) && type != "paths") {
    abort("{.arg cutoff} applies to {.code type = \"paths\"} only.")
  }
  chosen <- plot_selection(x$model, pars, items, factors, groups)
  picture <- switch(type,
    trace = plot_traces(x, chosen),
    intervals = plot_intervals(x, chosen, level),
    prior = plot_priors(x, chosen, level, seed),
    paths = plot_paths(x, chosen, level, if (!missing(ndraws)) ndraws, cutoff),
    residuals = plot_residuals(x, chosen, level, ndraws, seed),
    map = plot_map(x, chosen, level, limits, ndraws, seed),
    plot_along_factors(x, type, chosen, level, factor_grid(limits), ndraws)
  )
  if (showplot) picture else invisible(picture)
}

# Check the type of a plot, with remedies for blavaan's habits.
check_plot_type <- function(type) {
  types <- c(
    "trace", "intervals", "prior", "paths", "curves", "item_information",
    "test_information", "standard_error", "map", "residuals"
  )
  if (!rlang::is_string(type) || !type %in% types) {
    abort(c(
      "{.arg type} must be one of {.or {.val {types}}}.",
      i = "Parameters are chosen by name, as in {.code plot(fit, pars = 1:4)}.",
      i = "For bayesplot's other plots, pass it the draws, as in
           {.code bayesplot::mcmc_acf(posterior::as_draws_array(fit))}."
    ))
  }
}
