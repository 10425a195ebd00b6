#' Omega: the reliability of a scale's total score
#'
#' Computes omega from every draw, for the unweighted sum of each factor's
#' items, and then summarizes. It lies between 0 and 1, and does not depend on
#' how the factors' scales are identified.
#'
#' @section Coefficients:
#' A factor's scale is its observed indicators, with those of any factors that
#' load on it. Factors with one such item are left out. Each item is split into
#' a true part, which is its regression on some factors, and an error. Omega is
#' the correlation between the sum and that of a parallel form, which has the
#' same true parts and new errors. The variances are those that the model
#' implies, so residual covariances count as error.
#'
#' * `"total"`: the true part comes from all factors that the items load on.
#' * `"hierarchical"`: it comes from the scale's own factor alone. This is given
#'   where it can differ: for a second-order factor, for the general factor of a
#'   bifactor model, and for its specific factors (omega hierarchical subscale).
#'   With cross-loadings, it includes what the other factors share with the
#'   scale's own.
#'
#' An exploratory factor's scale has the items whose largest loading is on it.
#'
#' @section Scores:
#' * `"sum"` is the score that people are given: ordinal answers count 1, 2 and
#'   so on by category, whatever their codes, and continuous items count as they
#'   are (standardized, under `std.ov`). For ordinal items this is Green and
#'   Yang's (2009) coefficient. **Report this one** for a sum or mean score.
#' * `"latent"` is the sum of the standardized latent responses, which nobody
#'   can observe. It is sometimes called ordinal omega, and is usually higher.
#'   Continuous items among them are standardized too. A scale without ordinal
#'   items has no such row.
#'
#' Covariates vary as they do among a group's persons. The latent responses are
#' taken as normal over the whole group, which makes `"sum"` an approximation if
#' covariates that are far from normal have large effects.
#'
#' @section Logistic items and moderation:
#' With [other item types][ogive_items], an item's true part is its expected
#' score given the factors, by quadrature. Such scales use 500 draws unless
#' `ndraws` is given. `"latent"` needs items that have a latent response:
#' probit, graded or 2PL ones.
#'
#' A scale with a nominal item has no omega, nor has one whose items or factors
#' are [moderated][ogive_moderation] or depend on a product. A message names
#' those that are left out; in `scales` they are an error.
#'
#' @section Accuracy:
#' The intervals of a one-factor scale hold their level from 200 persons on. At
#' that size and under blavaan's priors, a second-order model's omegas are low
#' by up to 0.4 posterior standard deviations, and their intervals cover one or
#' two points too seldom.
#'
#' @section Missing answers:
#' Omega is that of the sum of all a scale's items, which persons who answered
#' different items do not have. A warning of class `ogive_incomplete_scale`
#' comes if, of a group's persons who answered any of the items, fewer than half
#' answered all.
#'
#' * If nobody did, as with booklets, the `"sum"` rows of a factor's scale are
#'   `NA`. Give each booklet's items in `scales`. A scale that is given there
#'   keeps its values, which are those of a form with all its items.
#' * If nobody in the group answered some item, all the scale's rows are `NA`.
#'
#' @section Reverse-keyed items:
#' By default, items that run against the rest of their scale are reversed
#' before summing, as a scoring key would have it, and a message names them.
#' They are the smaller side of the first principal component of the items' true
#' parts, averaged over draws and groups, so one key serves all of those. Give
#' `reverse` to apply your own key.
#'
#' @section Relation to semTools:
#' `compRelSEM(obs.var = FALSE)` gives `"hierarchical"` where that is present
#' and `"total"` elsewhere, with `ord.scale = FALSE` for `"latent"` under the
#' delta parameterization. In releases that have the argument `true`, name each
#' scale's own factor there. It reverses no item, and leaves out what a factor
#' shares with cross-loading ones.
#'
#' @inheritParams standardized
#' @param scales Named list of character vectors: the items of each scale, in
#'   place of the factors' own. Use it for a short form, or for a total over
#'   correlated factors. A scale that has a factor's name has that factor as its
#'   own.
#' @param reverse Character vector: the items to reverse, and no others. `FALSE`
#'   reverses none, and `TRUE` finds them from the model.
#' @return A data frame with a row for each `scale`, `group`, `coefficient` and
#'   `score`: the number of `items`, those that were `reversed`, the posterior
#'   mean `estimate`, `sd`, and the equal-tailed interval from `lower` to
#'   `upper`.
#'
#'   With `summary = FALSE`, a [posterior::draws_matrix] with variables such as
#'   `f_total_sum`, and `f_total_sum.g2` in the second group.
#' @references Green and Yang (2009), formula 21, as semTools documents it in
#'   `?semTools::compRelSEM`.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 5)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' omega_reliability(fit)
#' omega_reliability(fit, scales = list(short = c("a", "b")), ndraws = 500)
#' @export
omega_reliability <- function(fit, ..., scales = NULL, reverse = TRUE,
                              level = 0.95, ndraws = NULL, summary = TRUE) {
  check_fit(fit)
  check_no_more(..., .known = names(formals()))
  check_proportion(level)
  check_flag(summary)
  model <- fit$model
  check_no_rankings(model, "Omega is not given", c(
    i = "It describes sums of items, and rankings are scored by {.fn predict}.
         Its {.val intervals} give each score's error."
  ))
  if (missing(ndraws) && any(is_logistic(model$variables))) ndraws <- 500
  draws <- spaced_draws(fit, ndraws)
  chosen <- !is.null(scales)
  scales <- summable_scales(model, read_scales(fit, scales), chosen)
  scales <- key_scales(fit, scales, reverse)
  rows <- do.call(rbind, lapply(seq_along(model$groups), function(g) {
    do.call(rbind, lapply(scales, omega_rows, g))
  }))
  if (is_two_level(model)) {
    first <- vapply(scales, function(scale) scale$items[1], "")
    owner <- match(rows$scale, vapply(scales, `[[`, "", "name"))
    own <- model$variables$level[match(first, model$variables$name)][owner]
    rows <- data.frame(rows[1:2], level = own, rows[-(1:2)])
  }
  omegas <- do.call(cbind, lapply(seq_along(model$groups), function(g) {
    group_omegas(model, draws, g, scales)
  }))
  reported <- unlist(lapply(seq_along(model$groups), function(g) {
    lapply(scales, function(scale) {
      omega_rows(scale, g)$score %in% reported_scores(model, scale, g, chosen)
    })
  }))
  quantities <- list(rows = rows, draws = omegas, withheld = !reported)
  report <- report_quantities(fit, quantities, level, summary)
  if (summary) report[names(report) != "name"] else report
}

#' Describe the coefficients of one scale, in the order of [group_omegas()]
#'
#' @param scale List from [key_scales()].
#' @noRd
omega_rows <- function(scale, group) {
  coefficient <- rep(names(scale$factors), each = length(scale$scores))
  data.frame(
    scale = scale$name, group = group, coefficient = coefficient,
    score = scale$scores, items = length(scale$items),
    reversed = toString(scale$items[scale$signs < 0]),
    name = paste0(
      paste(scale$name, coefficient, scale$scores, sep = "_"),
      group_suffix(group)
    )
  )
}

#' All coefficients of one group
#'
#' @param scales List from [key_scales()].
#' @return A numeric matrix: draws by each scale's coefficients and scores.
#' @noRd
group_omegas <- function(model, draws, group, scales) {
  do.call(cbind, lapply(scales, function(scale) {
    logistic <- model$variables$name[is_logistic(model$variables)]
    find <- if (any(scale$items %in% logistic)) series_omegas else probit_omegas
    omegas <- find(model, draws, group, scale)
    omegas <- omegas[, c("sum", "latent") %in% scale$scores, drop = FALSE]
    # Only rounding can take a ratio outside its bounds.
    pmin(pmax(omegas, 0), 1)
  }))
}

# As `series_omegas()`, for a scale of probit and continuous items.
probit_omegas <- function(model, draws, group, scale) {
  moments <- scale_moments(model, group, scale, scale$signs)
  blocks <- in_blocks(seq_len(nrow(draws)), moments$size)
  do.call(rbind, lapply(blocks, function(block) {
    if (length(blocks) > 1) draws <- draws[block, , drop = FALSE]
    cpp_omegas(moments$at(draws), moments$factors)
  }))
}
