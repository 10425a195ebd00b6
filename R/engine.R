#' What the compiled core needs of a model
#'
#' @param model An `ogive_model`.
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
  c(rows, outermost_categories(model), list(
    table = model$table,
    groups = length(model$groups),
    variables = nrow(model$variables),
    categories = model$variables$categories[item_columns(model)],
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
#' @param model An `ogive_model`.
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

#' The rows that a pass goes over
#'
#' Rows without an answer are left out. If all items are continuous, each
#' group's complete rows give way to a few with the same sufficient statistics.
#'
#' @param model An `ogive_model`.
#' @return A list of `responses`, and each row's `group` and `count`.
#' @noRd
informative_rows <- function(model) {
  responses <- model$responses
  items <- item_columns(model)
  answers <- integer(nrow(responses))
  for (j in items) answers <- answers + !is.na(responses[, j])
  pooled <- answers == length(items) & !any(model$variables$kind == "ordinal")
  sizes <- tabulate(model$group[pooled], length(model$groups))
  pooled <- pooled & sizes[model$group] > 2 * ncol(responses)
  kept <- answers > 0 & !pooled
  rows <- list(
    responses = if (all(kept)) responses else responses[kept, , drop = FALSE],
    group = model$group[kept], count = rep(1, sum(kept))
  )
  for (g in unique(model$group[pooled])) {
    points <- sigma_points(responses[pooled & model$group == g, , drop = FALSE])
    rows$responses <- rbind(rows$responses, points)
    rows$group <- c(rows$group, rep(g, nrow(points)))
    rows$count <- c(rows$count, rep(sizes[g] / nrow(points), nrow(points)))
  }
  rows
}

#' Two points for each column, with the same mean and covariance as the rows
#'
#' A normal log-likelihood is quadratic in the data, so its mean over these
#' points equals its mean over the rows.
#'
#' @param x Numeric matrix without missing values, with more rows than columns.
#' @return A numeric matrix.
#' @noRd
sigma_points <- function(x) {
  centre <- colMeans(x)
  decomposition <- qr(sweep(x, 2, centre), LAPACK = TRUE)
  root <- qr.R(decomposition)[, order(decomposition$pivot), drop = FALSE]
  sweep(rbind(root, -root) * sqrt(ncol(x) / nrow(x)), 2, centre, "+")
}

#' Call the compiled core, and make its errors the package's own
#'
#' @param call Expression that calls a `cpp_*()` function.
#' @return Its value.
#' @noRd
call_engine <- function(call) {
  tryCatch(
    call,
    `std::bad_alloc` = function(e) {
      abort(c(
        "There is not enough memory for this model and these data.",
        i = "Try fewer chains, draws or replicates."
      ))
    },
    `C++Error` = function(e) abort("{conditionMessage(e)}")
  )
}
