#' Put many groups on one scale
#'
#' Finds the groups' factor means and standard deviations under which most of
#' the items' parameters are nearly equal, and names those that are not. It
#' needs one configural fit, without ties, and suits groups that are too many
#' for [invariance_ladder()]. Each draw is aligned on its own, so the means,
#' standard deviations and ranks have intervals.
#'
#' @section The method:
#' A configural model fits equally well whatever the groups' factor means and
#' variances are, since the items' parameters make up for them. Alignment takes
#' those with the least loss. The loss sums, over parameters and pairs of
#' groups, `(d^2 + epsilon)^(power / 2)` for the difference `d`. With a `power`
#' below 1 it prefers a few large differences to many small ones.
#' * The loadings give the standard deviations. The thresholds, and continuous
#'   items' intercepts, give the means.
#' * An ordinal item's residual variance is taken to be equal in all groups, as
#'   in item response theory. If it is not, the item's loading and thresholds
#'   differ.
#' * Differences are in standard deviations of the item or its latent response,
#'   pooled within groups. Thresholds and intercepts are compared at the centre
#'   of all groups. So neither the items' units, nor the groups' order, nor the
#'   model's identification bears on the loss.
#' * A group's weight is the root of its number of answers to the item. An
#'   item's thresholds share one weight.
#' * A group is left out for an item that it lacks, and for a threshold that
#'   none of its answers lie above, or none below.
#' * Factors that share items are aligned together. Those that have only factors
#'   as indicators are left out. With covariates, the means and standard
#'   deviations are those of [latent_means()], and items are compared where the
#'   covariates that act on them directly are 0.
#'
#' The loss has local minima. They are sought for the posterior mean, from a
#' start for every parameter. Each draw then starts from the three lowest and
#' from a smoother loss, tries moving single groups, and keeps its best. Nothing
#' is random.
#'
#' @section Parameters that are not invariant:
#' Each group's aligned parameter is compared with its mean in the other groups,
#' weighted by precision. That mean leaves out, worst first, what lies over
#' three standard deviations out, while a majority remains. The intervals hold
#' jointly, by Bonferroni's rule, and a parameter `differs` if its interval
#' excludes 0. With thousands of persons a group, many small differences do;
#' read their sizes.
#'
#' @section Limits:
#' * Most of each group's parameters must be invariant. A shift that most of its
#'   items share is taken for a difference in the factor.
#' * The intervals are for these items. If every item differs a little, as in
#'   large surveys, other items would give other means, and the intervals do not
#'   include that.
#' * A parameter that is biased in most groups is flagged in the others.
#' * Small groups show few differences. A shift of half a standard deviation in
#'   a binary item is nearly always found in groups of 500, and a third of the
#'   time in groups of 150. A changed loading is found less often.
#' * blavaan's priors can pull a marker's loading down, and more so in smaller
#'   groups. Fit the model with `std.lv = TRUE` or `dp = "neutral"`.
#' * The items must be continuous, probit, graded, 2PL or gpcm, and the model
#'   not moderated. Logistic items' `aligned` values are in logits.
#' * The time grows with the square of the number of groups.
#'
#' @inheritParams standardized
#' @param fit An `ogive_fit` with `group`, and no ties between groups.
#' @param ... Must be empty.
#' @param reference String or integer: the label or number of the group whose
#'   mean is 0 and standard deviation 1. With `NULL`, the groups' means average
#'   0 and their standard deviations have a geometric mean of 1. At the
#'   default `origin`, it changes neither the ranks nor the `parameters`.
#' @param power Number above 0, up to 2: the loss's power. 2 is least squares.
#' @param epsilon Number from 1e-6 to 1: differences below its root count as
#'   nearly none.
#' @param origin String: where on the factor the loss compares thresholds and
#'   intercepts: at the `"centre"` of all groups, or at the mean of the
#'   `"reference"`, as `sirt::invariance.alignment(meth = 3)` does. Use that
#'   only to reproduce such results. Where loadings differ, it can move all
#'   other groups against the reference.
#' @param ndraws Integer: how many evenly spaced draws to align, or `NULL` for
#'   all.
#' @param cores Integer: the most threads to use.
#' @return A list of class `ogive_alignment`, which holds plain data. Read it
#'   with [print()] and [plot()][plot.ogive_alignment]. It includes
#'   * `groups`: a data frame of `factor`, `group`, `quantity` (`"mean"`, `"sd"`
#'     or `"rank"`), `name`, the posterior mean `estimate`, `sd`, and the
#'     equal-tailed interval from `lower` to `upper`. The highest mean has the
#'     rank 1, and a rank's `estimate` is its median. A group that shares none
#'     of a factor's items with another has `NA`.
#'   * `draws`: a [posterior::draws_matrix] of those quantities, by `name`. Use
#'     it to compare two groups.
#'   * `parameters`: a data frame with a row for each parameter and group: its
#'     `kind`, `item`, `parameter` (as `group.partial` takes it) and `group`;
#'     the `aligned` value, in the item's own unit or for a residual variance of
#'     1; the `estimate`, `sd`, `lower` and `upper` of its difference from the
#'     other groups; and whether it `differs`.
#'   * `minima`: a data frame of the local minima found for the posterior mean:
#'     the `factors`; the `quantity` that the loss sets; the `loss`, over the
#'     lowest; the `group` that moves most from that one, and its `shift`, in
#'     its standard deviations or their log; and the `share` of draws that end
#'     nearest to it.
#' @seealso `vignette("invariance", package = "ogive")`
#' @examples
#' model <- "f =~ a + b + c + d + e"
#' data <- simulate_sem(
#'   c(model, "f ~ c(0, 0.4, -0.5, 0.1)*1; c ~ c(0, 0, 0, 1)*1"),
#'   c(north = 300, south = 300, east = 300, west = 300),
#'   seed = 1
#' )
#' fit <- ocfa(
#'   model, data,
#'   group = "group", n.chains = 2, seed = 1, device = "cpu", cores = 2
#' )
#' aligned <- align_groups(fit, cores = 2)
#' aligned
#' if (rlang::is_installed("ggplot2")) plot(aligned)
#' @export
align_groups <- function(fit, ..., reference = NULL, power = 0.5,
                         epsilon = 0.001, origin = "centre", level = 0.95,
                         ndraws = 1000, cores = parallelly::availableCores()) {
  check_fit(fit)
  check_no_more(..., .known = names(formals()))
  check_proportion(level)
  cores <- check_cores(cores)
  check_posterior(fit, "align_groups")
  model <- fit$model
  check_one_level(
    model, "align_groups()", "Give {.arg cluster} without {.code level:}."
  )
  design <- alignment_design(model)
  if (!is.null(reference)) {
    reference <- check_reference(reference, model$groups, FALSE)
  }
  loss <- check_loss(power, epsilon, origin, reference)
  draws <- spaced_draws(fit, ndraws)
  if (nrow(draws) < fewest_aligned_draws) {
    abort("Alignment needs at least {fewest_aligned_draws} draws; raise
           {.arg ndraws}, or the fit's {.arg sample}.")
  }
  items <- configural_items(model, draws, design)
  present <- compared_factors(items, reference)
  found <- search_alignment(items, loss, cores)
  scaled <- on_scale_of(found, present, reference)
  quantities <- group_quantities(scaled, present)
  structure(class = "ogive_alignment", list(
    format_version = current_format,
    groups = group_table(fit, quantities, level),
    draws = report_quantities(fit, quantities, level, summary = FALSE),
    parameters = parameter_differences(
      items, on_scale_of(found, present, NULL), level
    ),
    minima = found$minima, level = level, adjusted = is_adjusted(model),
    reference = if (!is.null(reference)) model$groups[reference],
    power = loss$power, epsilon = loss$epsilon, origin = origin,
    pulled_marker = isTRUE(pulls_marker(model, draws))
  ))
}

fewest_aligned_draws <- 20L

#' @inheritParams align_groups
#' @param reference Integer: a group's number, or `NULL`.
#' @return A list of `power`, `epsilon` and `origin`: that number, or 0 for the
#'   centre.
#' @noRd
check_loss <- function(power, epsilon, origin, reference) {
  if (!is.numeric(power) || !isTRUE(power > 0 & power <= 2)) {
    abort("{.arg power} must be one number above 0, up to 2.")
  }
  if (!is.numeric(epsilon) || !isTRUE(epsilon >= 1e-6 & epsilon <= 1)) {
    abort("{.arg epsilon} must be one number from 1e-6 to 1.")
  }
  centred <- check_choice(origin, c("centre", "reference")) == "centre"
  if (!centred && is.null(reference)) {
    abort("{.code origin = \"reference\"} needs a {.arg reference}.")
  }
  list(
    power = as.numeric(power), epsilon = as.numeric(epsilon),
    origin = if (centred) 0L else reference
  )
}

#' Give the factors the origin and unit of a group, or of the groups' average
#'
#' @param found List of `mean` and `sd`: arrays of draws, factors and groups.
#' @param present Logical matrix from `compared_factors()`.
#' @param reference Integer: a group's number, or `NULL`.
#' @return A list like `found`.
#' @noRd
on_scale_of <- function(found, present, reference) {
  weights <- present / pmax(rowSums(present), 1)
  if (!is.null(reference)) weights <- col(present) == reference
  average <- function(x) c(rowSums(x * rep(weights, each = nrow(x)), dims = 2))
  unit <- exp(average(log(found$sd)))
  list(mean = (found$mean - average(found$mean)) / unit, sd = found$sd / unit)
}

#' The groups' means, standard deviations and ranks
#'
#' @inheritParams on_scale_of
#' @return The `quantities` of [report_quantities()].
#' @noRd
group_quantities <- function(found, present) {
  ranks <- found$mean
  for (f in seq_len(nrow(present))) {
    own <- found$mean[, f, present[f, ], drop = FALSE]
    ranks[, f, present[f, ]] <- t(apply(-own, 1, rank, ties.method = "min"))
  }
  quantity <- rep(c("mean", "sd", "rank"), each = length(present))
  factor <- rep(rownames(present)[row(present)], 3)
  group <- rep(col(present), 3)
  rows <- data.frame(
    factor,
    group = colnames(present)[group], quantity,
    name = grouped_names(paste0(quantity, ":", factor), group)
  )
  shown <- order(rep(row(present), 3))
  draws <- matrix(c(found$mean, found$sd, ranks), nrow(ranks))
  list(
    rows = rows[shown, ], draws = draws[, shown],
    withheld = !rep(present, 3)[shown]
  )
}

#' @param quantities List from `group_quantities()`.
#' @return The data frame `groups` of [align_groups()].
#' @noRd
group_table <- function(fit, quantities, level) {
  table <- report_quantities(fit, quantities, level, TRUE, bounded = TRUE)
  ranks <- table$quantity == "rank" & !quantities$withheld
  tails <- (1 + c(-1, 0, 1) * level) / 2
  table[ranks, c("lower", "estimate", "upper")] <-
    t(apply(quantities$draws[, ranks], 2, stats::quantile, tails, type = 1))
  table
}
