#' Where a model misses the data
#'
#' Compares correlations or two-way tables with those that the model implies, or
#' ranks the parameters that it fixes or leaves out.
#'
#' @section Correlations (`"polychoric"`):
#' One row for each pair of responses and group. `observed` is the polychoric,
#' polyserial or Pearson correlation, estimated in two steps from everyone who
#' answered both. `implied` is the posterior mean of the model's correlation,
#' and `estimate` is their difference. With covariates, both are correlations
#' given the covariates. `sd` is the standard error of `observed`, so an
#' interval excludes zero when the data rule out the model's value. It is
#' conservative, because the model was fitted to the same data.
#'
#' A table whose answers never cross, such as a 2 x 2 one with an empty cell,
#' would give a correlation of 1 or -1. Its likelihood is multiplied by
#' \eqn{1 - \rho^2}. A pair that the data say nothing about is `NA`, and is
#' named in a message.
#'
#' @section Two-way tables (`"bivariate"`):
#' One row for each cell of each pair's table, and, where `lhs` equals `rhs`,
#' for each category of one item. `observed` and `expected` are counts among
#' those who answered both, and `estimate` is their difference. `sd` and the
#' interval are those of the observed less a replicated count. A continuous
#' variable is cut into up to five bands of about equal size.
#'
#' @section What to free next (`"omitted"`):
#' One row for each loading, covariance and direct effect of a covariate that is
#' absent or `fixed` at any value in a group, and that could be identified. The
#' rows are ranked by `gain`, the expected rise in the log-likelihood if that
#' row alone were freed. A parameter that is not needed gains 0.5 on average,
#' and `elpd_loo` should rise by about `gain - 1`. `estimate` is the expected
#' change from `fixed`, and `standardized` is that change as a standardized path
#' or a correlation. `statistic` is a score test like lavaan's modification
#' index, about chi-squared on one degree of freedom if the fixed value is true.
#'
#' The residuals of [fit_indices()] are regressed, with normal-theory weights,
#' on the derivatives of the implied statistics in the free parameters and the
#' fixed one. `estimate` is the latter's coefficient, `sd` is its sandwich
#' standard error, and `statistic` is their squared ratio. `gain` is half the
#' fall in the weighted squares, scaled down by the information that categories
#' and missing answers lose. That loss is measured on simulated answers, so
#' another `seed` changes a gain by about 5%. Under a survey's design, `gain`
#' is scaled as `statistic` is.
#'
#' Such a linear guess errs when the change is large. So of the first ten rows,
#' those that gain more than 5 are `refitted`: the regression is repeated until
#' it settles. A row whose refit does not settle, or has a negative variance,
#' keeps its linear guess.
#'
#' Priors and inequality constraints play no part. The largest of many gains is
#' large by chance, and freeing one row changes the others: free one at a time,
#' with [update()][update.ogive_fit], and only if it has a meaning.
#'
#' @inheritSection fit_indices Missing answers
#' @param object An `ogive_fit`, from [ocfa()].
#' @param type String: `"polychoric"`, `"bivariate"` or `"omitted"`.
#'   A two-level model has `"levels"` alone; see [ogive_levels]. Any other with
#'   logistic items or moderation has `"bivariate"` alone.
#' @param ... Must be empty.
#' @param level Number between 0 and 1: the intervals' probability.
#' @param ndraws Integer: the most draws to use, evenly spaced, or `NULL` for
#'   all.
#' @param seed Integer, or `NULL` for the fit's seed.
#' @return A data frame with `lhs`, `rhs`, `group` (the group's number),
#'   `estimate`, `sd`, `lower` and `upper`, and the columns described for its
#'   type. `"bivariate"` adds `lhs_category` and `rhs_category`, the data's own
#'   codes as text, and `"omitted"` adds lavaan's operator `op`.
#' @seealso [fit_indices()], [predictive_p_values()]
#' @examples
#' model <- "f =~ x1 + x2 + x3 + x4 + x5"
#' data <- simulate_sem(c(model, "x2 ~~ 0.5*x4"), 400, seed = 1)
#' data <- ordinalize(data, ncat = 3, seed = 1)
#' fit <- ocfa(model, data, ordered = TRUE, seed = 1, device = "cpu", cores = 2)
#' residuals(fit)
#' head(residuals(fit, type = "omitted"), 3)
#' counts <- residuals(fit, type = "bivariate", ndraws = 40)
#' subset(counts, lhs == "x2" & rhs == "x4")
#' @importFrom stats residuals
#' @export
residuals.ogive_fit <- function(object, type = "polychoric", ..., level = 0.95,
                                ndraws = 200, seed = NULL) {
  check_format(object)
  check_no_more(..., .known = c("type", "level", "ndraws", "seed"))
  if (missing(type)) type <- usual_residuals(object$model)
  check_choice(type, c("polychoric", "bivariate", "omitted", "levels"))
  if (type != "levels") {
    check_one_level(
      object$model, sprintf("type = \"%s\"", type),
      "Use {.code type = \"levels\"}."
    )
  }
  if (type %in% c("polychoric", "omitted") && !is_linear_normal(object$model)) {
    abort(class = "ogive_nonlinear", c(
      "{.val {type}} residuals need a linear model of probit or continuous
       items.",
      i = "Use {.code residuals(fit, \"bivariate\")}, or
           {.code item_fit(fit, \"pairs\")} and its plot."
    ))
  }
  check_proportion(level)
  check_posterior(object, "residuals")
  check_one_data_set(object$model, "residuals")
  report <- switch(type,
    polychoric = correlation_residuals,
    bivariate = table_residuals,
    omitted = omitted_parameters,
    levels = level_residuals
  )
  report(
    object$model, spaced_draws(object, ndraws), level, report_seed(object, seed)
  )
}

usual_residuals <- function(model) {
  if (is_two_level(model)) {
    return("levels")
  }
  if (is_linear_normal(model)) "polychoric" else "bivariate"
}

#' Observed less implied correlations
#'
#' @return A data frame, as [residuals.ogive_fit()] describes.
#' @noRd
correlation_residuals <- function(model, draws, level, seed) {
  names <- model$variables$name[item_columns(model)]
  if (length(names) < 2) {
    abort(c(
      "The model has one response, and so no correlations.",
      i = "{.code type = \"bivariate\"} gives the residuals of its categories."
    ))
  }
  sample <- sample_statistics(model, seed)
  inform_unmeasured(model, sample)
  do.call(rbind, lapply(seq_along(sample), function(g) {
    own <- sample[[g]]
    pairs <- which(own$layout$item > own$layout$other)
    variances <- diag(covariance_places(own$layout))
    first <- variances[own$layout$other[pairs]]
    second <- variances[own$layout$item[pairs]]
    implied <- implied_statistics(model, draws, sample, g)
    rows <- function(x, at) x[at, , drop = FALSE]
    implied <- rowMeans(
      rows(implied, pairs) / sqrt(rows(implied, first) * rows(implied, second))
    )
    observed <- own$value[pairs]
    influence <- rows(own$influence, pairs) -
      observed / 2 * (rows(own$influence, first) + rows(own$influence, second))
    data.frame(
      lhs = names[own$layout$other[pairs]], rhs = names[own$layout$item[pairs]],
      group = g, observed = observed, implied = implied,
      normal_intervals(observed - implied, sqrt(rowSums(influence^2)), level)
    )
  }))
}

#' Observed less expected counts in the two-way tables
#'
#' @return A data frame, as [residuals.ogive_fit()] describes.
#' @noRd
table_residuals <- function(model, draws, level, seed) {
  check_simple_sample(model, "residuals", "Use its other types.")
  tables <- two_way_tables(model)
  observed <- count_cells(tables, model$responses)
  expected <- 0
  gaps <- map_tables(model, draws, tables, function(counts, expectations) {
    expected <<- expected + rowSums(expectations) / nrow(draws)
    t(observed - counts)
  }, seed)
  cells <- tables$cells
  pairs <- tables$pairs[cells$pair, ]
  label <- function(item, category) {
    starts <- cumsum(c(0, lengths(tables$labels)))
    unlist(tables$labels, use.names = FALSE)[starts[item] + category]
  }
  result <- data.frame(
    lhs = names(tables$labels)[pairs$first],
    rhs = names(tables$labels)[pairs$second], group = pairs$group,
    lhs_category = label(pairs$first, cells$first),
    rhs_category = label(pairs$second, cells$second),
    observed = observed, expected = expected,
    interval_table(do.call(rbind, gaps), level)
  )
  result$estimate <- observed - expected
  result <- result[pairs$first != pairs$second | cells$first == cells$second, ]
  rownames(result) <- NULL
  result
}

#' Name the items and pairs about which the data alone say nothing
#'
#' @param sample List from [sample_statistics()].
#' @noRd
inform_unmeasured <- function(model, sample) {
  names <- model$variables$name[item_columns(model)]
  absent <- unlist(lapply(seq_along(sample), function(g) {
    layout <- sample[[g]]$layout
    items <- which(lengths(sample[[g]]$information) == 0)
    pairs <- which(
      is.na(sample[[g]]$value) & layout$item > layout$other &
        !layout$item %in% items & !layout$other %in% items
    )
    pairs <- sprintf(
      "%s~~%s", names[layout$other[pairs]], names[layout$item[pairs]]
    )
    sprintf("%s%s", c(names[items], pairs), group_suffix(g))
  }))
  if (length(absent) > 0) {
    inform(class = "ogive_unmeasured", c(
      "Left out, as the data alone give no estimate: {first_few(absent)}.",
      i = "An item must vary, and no covariate may separate its categories. A
           pair must vary among three or more persons who answered both."
    ))
  }
}
