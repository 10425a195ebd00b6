#' What the compiled core needs of a model
#'
#' @param rows List from [informative_rows()], or `NULL` to add them later.
#' @return A list, which `src/convert.cpp` reads.
#' @noRd
engine_input <- function(model, rows = informative_rows(model)) {
  covariates <- covariate_values(model)
  spread <- apply(covariates, 2, stats::sd)
  spread <- ifelse(is.finite(spread) & spread > 0, spread, 1)
  correlations <- crossprod(scale(covariates, scale = as.numeric(spread))) /
    max(nrow(covariates) - 1, 1)
  diag(correlations) <- 1
  if (!is.null(rows)) rows$responses <- complete_rankings(model, rows$responses)
  levels <- level_input(model$variables, cluster_counts(model))
  c(rows, levels, outermost_categories(model), list(
    table = model$table, constraints = model[["constraints"]],
    groups = length(model$groups), weighted = is_weighted(model),
    variables = nrow(model$variables),
    categories = model$variables$categories[item_columns(model)],
    families = family_names(model$variables)[item_columns(model)],
    covariate_means = colMeans(covariates),
    covariate_sds = as.numeric(spread),
    covariate_correlations = as.numeric(correlations),
    item_sds = as.numeric(model$prior_scales$sd)
  ))
}

#' Each item's lowest and highest category that someone in a group chose
#'
#' The last category never counts as the lowest, whose lower bound is open.
#'
#' @return A list of `lowest` and `highest`, each running over groups and then
#'   items. A continuous item has no answer beyond them.
#' @noRd
outermost_categories <- function(model) {
  groups <- length(model$groups)
  ranges <- lapply(item_columns(model), function(j) {
    last <- model$variables$categories[j]
    if (last == 0) {
      return(rep(c(0L, 2L), groups))
    }
    cells <- model$responses[, j] + last * (model$group - 1L)
    chosen <- matrix(tabulate(cells, last * groups) > 0, last)
    apply(chosen, 2, function(x) c(min(which(x), last - 1L), max(which(x), 1L)))
  })
  ranges <- matrix(unlist(ranges), 2)
  list(lowest = ranges[1, ], highest = ranges[2, ])
}
