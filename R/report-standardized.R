standardized_types <- c("std.lv", "std.all", "std.nox")

#' Standardized estimates, IRT parameters and R-squared
#'
#' Puts every draw on another scale, and then summarizes. The intervals thus
#' include the uncertainty of the standard deviations that are divided by. An
#' ordinal item stands for its latent response throughout.
#'
#' @section Standardized estimates:
#' As in lavaan, `"std.lv"` gives the latent variables a variance of 1,
#' `"std.all"` all variables, and `"std.nox"` all but the observed covariates.
#' The variances are those that the model implies in each group, with covariates
#' varying as they do among its persons (with the divisor N). A covariance
#' becomes the correlation of the two residuals. Tied parameters need not stay
#' equal. A factor keeps its direction, which a reverse-keyed marker turns
#' round. If its marker may be 0, the first item that clearly loads sets the
#' direction, and the marker takes either sign. `"std.nox"` also leaves alone
#' covariates that are modelled, as under `fixed.x = FALSE`; lavaan 0.6 does the
#' same, and 0.7 standardizes them.
#'
#' The `:=` parameters are computed again from the rescaled values. A label that
#' several parameters share stands for the first of them. A label on a fixed
#' parameter stands for its rescaled value too.
#'
#' @section Logistic items and moderation:
#' An item that is not probit counts as its linear predictor plus a residual
#' with the logistic distribution's variance; see [ogive_items]. For a graded or
#' 2PL item that is its latent response. For a partial credit item it describes
#' the choice between two adjacent categories, and for a nominal one that
#' between the last and the first, so their standardized loadings and R-squared
#' do not compare with other items'. Asymptotes and category scores stay as they
#' are.
#'
#' A product's coefficient is multiplied by the standard deviations of its two
#' variables, and not by that of their product. A slope of a log SD is for one
#' standard deviation of its covariate. Nothing is centred, so moderated
#' parameters still hold where their moderators are 0. In the variances that
#' are divided by, products count as if their variables were normal, and a
#' moderated SD as it is at the covariates' means.
#'
#' @section The delta parameterization:
#' `"delta"` gives the unstandardized estimates that lavaan and Mplus print by
#' default. Each latent response is divided by its standard deviation given the
#' covariates. A factor is rescaled with its marker, whose loading stays fixed.
#'
#' The rows `x ~*~ x` are the scale factors: 1 over the standard deviation that
#' is left. They are 1, except that items linked by tied thresholds or by tied
#' or fixed loadings share the divisor of the first group or occasion, so that
#' those constraints still hold.
#'
#' This is the fitted model on another scale. Where constraints mean different
#' things in the two parameterizations, as equal loadings do when no scale
#' factor is free, lavaan's delta model is another model.
#'
#' @section IRT parameters:
#' `"irt"` gives the graded response model
#' `P(answer above category k) = F(a * (f - b[k]))`, with the discrimination `a`
#' in the row `f =~ x`, and the difficulty `b[k]` in the row `x | tk`. `F` is
#' the normal distribution function for a probit item, and the logistic one for
#' a graded or 2PL item. The other types have these:
#'
#' | Type | Model | Rows beyond `a` and `b` |
#' |---|---|---|
#' | 3PL, 4PL | `P(1) = g + (u - g) F(a * (f - b))` | the asymptotes |
#' | gpcm, Rasch | `log P(k) / P(k - 1) = a * (f - b[k])` | |
#' | nominal | `log P(k) / P(0) = a[k] * f + d[k]` | |
#'
#' A nominal category's slope is in the row `f =~ x|sk`, and its intercept in
#' `x | tk`. mirt's `IRTpars` centres those over the categories. Rasch items
#' share a discrimination, which is their factor's standard deviation; their
#' difficulties in logits are the thresholds in [summary()][summary.ogive_fit].
#'
#' All of these are exact. `metric` puts all items on one metric:
#' `"logistic"` multiplies probit items' slopes and intercepts by 1.702, and
#' `"normal"` divides the others' by it. The two functions `F` are then within
#' 0.01 of each other; the model is not fitted again.
#'
#' The factor `f` has mean 0 and variance 1 in each group. Where its loadings
#' are equal across groups, it has them in the first of those groups, so that
#' invariant items have the same parameters in all.
#'
#' * An item of several factors has no difficulties. Its rows `x | tk` hold the
#'   intercepts `d[k]` of `F(a1 * f1 + a2 * f2 + d[k])`.
#'   A partial credit item's are those of its steps.
#' * If covariates act on an item directly, or on its loading or its SD, its
#'   parameters hold where they are 0.
#' * Residual covariances leave each curve valid, but the items are then not
#'   independent given the factors.
#' * A difficulty is a ratio, so it has no mean if the discrimination may be 0.
#'   Its `estimate` is then the median.
#' * Continuous items have no such parameters. Nor has an ordinal item that has
#'   no factor or no residual, that is regressed on another ordinal item or on a
#'   product of factors, or whose residual covaries with its predictors; a
#'   message names those.
#'
#' @section R-squared:
#' `"rsquare"` gives, for each indicator and dependent variable, 1 minus its
#' residual variance over its total variance.
#'
#' @inheritParams model_matrices
#' @param type String: `"std.all"`, `"std.lv"`, `"std.nox"`, `"delta"`, `"irt"`,
#'   `"rsquare"`, or for two levels `"icc"`; see [ogive_levels].
#' @param metric String: `"normal"` or `"logistic"`, for `type = "irt"`. With
#'   `NULL`, each item keeps its own.
#' @param level Number between 0 and 1: the intervals' probability.
#' @param summary Logical: summarize the draws, or return them?
#' @return A data frame with a row for each fixed, free and `:=` parameter, or
#'   for each IRT parameter or R-squared: `lhs`, `op`, `rhs`, `group` (0 for
#'   `:=`), `label`, `name`, the posterior mean `estimate`, `sd`, and the
#'   equal-tailed interval from `lower` to `upper`. For `"irt"`, `parameter`
#'   says `"discrimination"`, `"difficulty"`, `"intercept"`, `"slope"` or
#'   `"asymptote"`, and unless all items are probit, `itemtype` and `metric` say
#'   of which model. What lacks a mean gets its median; see "Means and medians"
#'   in [summary()][summary.ogive_fit].
#'
#'   With `summary = FALSE`, a [posterior::draws_matrix] whose variables are
#'   those `name`s.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 3)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' head(standardized(fit, ndraws = 500), 4)
#' standardized(fit, "irt", metric = "logistic", ndraws = 500)
#' standardized(fit, "rsquare", ndraws = 500)
#' @export
standardized <- function(fit, type = "std.all", ..., metric = NULL,
                         level = 0.95, ndraws = NULL, summary = TRUE) {
  check_fit(fit)
  check_no_more(..., .known = names(formals()))
  check_choice(type, c(standardized_types, "delta", "irt", "rsquare", "icc"))
  if (type == "delta") {
    check_one_level(fit$model, "type = \"delta\"", "Use {.val std.all}.")
    check_linear_normal(
      fit$model, "standardized", "Use a `type` other than \"delta\"."
    )
  }
  if (!is.null(metric)) check_choice(metric, c("normal", "logistic"))
  if (identical(metric, "logistic") && type != "irt") {
    abort("{.arg metric} applies to {.code type = \"irt\"} only.")
  }
  check_proportion(level)
  check_flag(summary)
  model <- fit$model
  point <- draw_scales(model, spaced_draws(fit, ndraws), type != "delta")
  quantities <- switch(type,
    delta = delta_solution(model, point),
    irt = irt_parameters(model, point, metric),
    rsquare = r_squared(model, point),
    icc = intraclass_correlations(model, point),
    standardized_solution(model, point, type)
  )
  if (nrow(quantities$rows) == 0) {
    abort("The model has no indicator or dependent variable, so no R-squared.")
  }
  report_quantities(fit, quantities, level, summary)
}

#' Each draw's parameters, and the moments that set its variables' scales
#'
#' @param steady Logical: apply [steady_directions()]?
#' @return A list of matrices with a row for each draw. `values` has a column
#'   for each row of the table. `mean`, `variance`, `conditional` (the variance
#'   given the covariates) and `residual` (the disturbance's variance) have the
#'   columns of [stacked_index()].
#' @noRd
draw_scales <- function(model, draws, steady = TRUE) {
  if (steady) {
    return(do.call(draw_scales, c(steady_directions(model, draws), FALSE)))
  }
  parts <- c("mean", "variance", "conditional_variance", "residual_variance")
  moments <- stacked_moments(model, draws, parts)
  names(moments) <- c("mean", "variance", "conditional", "residual")
  c(list(values = row_values(model, draws)), moments)
}

#' The parameters after each variable is divided by a number
#'
#' @param values Numeric matrix: draws by rows of the table.
#' @param divisors Numeric matrix: draws by the columns of [stacked_index()].
#' @param pair_divisors Numeric matrix like `divisors`, for the covariances.
#' @return The `quantities` of [report_quantities()]: the rows of the table,
#'   then the definitions.
#' @noRd
rescaled_solution <- function(model, values, divisors,
                              pair_divisors = divisors) {
  table <- model$table
  pairs <- is_covariance(table)
  row <- stacked_index(model, table$row, table$group)
  col <- stacked_index(model, table$col, table$group)
  second <- stacked_index(model, second_sources(table), table$group)
  for (i in which(is_live(table) & !table$kind %in% c("asymptote", "score"))) {
    by <- if (pairs[i]) pair_divisors else divisors
    values[, i] <- values[, i] / by[, row[i]] * switch(table$kind[i],
      path = by[, col[i]],
      product = by[, col[i]] * by[, second[i]],
      spread = by[, col[i]] * by[, row[i]],
      covariance = 1 / by[, col[i]],
      scale = by[, col[i]]^2,
      1
    )
  }
  # Fixed rows now vary from draw to draw, as free ones do.
  model$table$parameter <- seq_len(nrow(table))
  defined <- defined_draws(model, values)
  if (ncol(defined) > 0) values <- cbind(values, defined)
  list(rows = parameter_rows(model), draws = values)
}

#' One of lavaan's standardized solutions
#'
#' @param point List from [draw_scales()].
#' @param type String: `"std.all"`, `"std.lv"` or `"std.nox"`.
#' @inherit rescaled_solution return
#' @noRd
standardized_solution <- function(model, point, type) {
  variables <- model$variables
  kept <- switch(type,
    std.all = FALSE,
    std.lv = !is_factor(variables),
    std.nox = seq_len(nrow(variables)) %in% exogenous_columns(model)
  )
  deviations <- function(variances) {
    variances[, rep_len(kept, ncol(variances))] <- 1
    sqrt(variances)
  }
  rescaled_solution(
    model, point$values, deviations(point$variance),
    deviations(stated_residuals(model, point))
  )
}

#' The disturbances' variances where the covariates of their SDs are 0
#'
#' @inheritParams standardized_solution
#' @return A numeric matrix like `point$residual`.
#' @noRd
stated_residuals <- function(model, point) {
  table <- model$table
  at <- stacked_index(model, table$row, table$group)
  rows <- which(is_variance(table) & at %in% at[table$kind == "spread"])
  point$residual[, at[rows]] <- point$values[, rows]
  point$residual
}

#' The share of each dependent variable's variance that is explained
#'
#' @inheritParams standardized_solution
#' @return The `quantities` of [report_quantities()].
#' @noRd
r_squared <- function(model, point) {
  table <- model$table
  dependent <- table$row[table$kind %in% c("path", "product")]
  table <- table[is_variance(table) & table$row %in% dependent, ]
  at <- stacked_index(model, table$row, table$group)
  list(
    rows = variable_rows(table, "r2", "r2:%1$s"),
    draws = 1 - (point$residual / point$variance)[, at, drop = FALSE]
  )
}

#' The share of each item's variance that lies between clusters
#'
#' @inheritParams standardized_solution
#' @return The `quantities` of [report_quantities()].
#' @noRd
intraclass_correlations <- function(model, point) {
  variables <- model$variables
  table <- model$table
  table <- table[is_variance(table) & is_item_part(variables)[table$row], ]
  if (nrow(table) == 0) {
    abort("An ICC needs a variable that is named under both {.code level: 1} and
           {.code level: 2}.")
  }
  variance <- function(v) {
    point$variance[, stacked_index(model, v, table$group), drop = FALSE]
  }
  between <- variance(table$row)
  table$lhs <- variables$part_of[table$row]
  list(
    rows = variable_rows(table, "icc", "icc:%1$s"),
    draws = between / (between + variance(match(table$lhs, variables$name)))
  )
}

#' Describe one quantity for each of some variables
#'
#' @param table Data frame: the rows of the variables' variances.
#' @param op String: the quantities' operator.
#' @param name String: a format that makes their names from the variables'.
#' @return A data frame like that of [parameter_rows()].
#' @noRd
variable_rows <- function(table, op, name) {
  data.frame(
    lhs = table$lhs, op = rep(op, nrow(table)), rhs = table$lhs,
    group = table$group, label = character(nrow(table)),
    name = grouped_names(sprintf(name, table$lhs), table$group)
  )
}
