# How each item differs between samples, from the draws of the configural model.

#' The table of differences between every two samples
#'
#' @param fit The configural `ogive_fit`.
#' @param design List from `ladder_design()`.
#' @param exempt Logical vector from `exempt_cells()`.
#' @param residuals,level As in [invariance_ladder()].
#' @return The data frame `differences` of [invariance_ladder()] without `step`,
#'   and below it `later_differences`.
#' @noRd
item_differences <- function(fit, design, exempt, residuals, level) {
  cells <- design$cells
  equal <- step_constraints(cells, exempt, 3)$tied |
    (cells$kind == "residuals" & !exempt)
  kinds <- ladder_kinds[seq_len(3 + residuals)]
  shown <- order(match(cells$kind, kinds), na.last = NA)
  samples <- standardized_cells(fit$model, free_draws(fit), design)
  labels <- design$samples$label
  pairs <- utils::combn(length(samples), 2)
  table <- do.call(rbind, Map(pairs[1, ], pairs[2, ], f = function(r, s) {
    found <- sample_differences(samples[[r]], samples[[s]], cells, equal)
    rows <- fit$model$table[design$rows[, s], ]
    data.frame(
      kind = cells$kind, item = ifelse(rows$op == "=~", rows$rhs, rows$lhs),
      parameter = paste0(rows$lhs, rows$op, rows$rhs),
      group = design$samples$group[s], sample = labels[s], exempt = !equal,
      estimate = found[, 1], sd = found[, 2], lower = NA, upper = NA,
      differs = NA, reference = labels[r]
    )[shown, ]
  }))
  joint_intervals(table[which(table$sd > 1e-10), ], level)
}

#' Give differences intervals that hold jointly, by Bonferroni's rule
#'
#' @param table Data frame with `estimate` and `sd`.
#' @return `table`, with `lower`, `upper` and whether each row `differs`.
#' @noRd
joint_intervals <- function(table, level) {
  each_level <- 1 - (1 - level) / max(nrow(table), 1)
  table[c("estimate", "sd", "lower", "upper")] <-
    normal_intervals(table$estimate, table$sd, each_level)
  table$differs <- table$lower > 0 | table$upper < 0
  data.frame(table, row.names = NULL)
}

#' The cells of every sample, free of the model's identification
#'
#' @inheritParams item_differences
#' @return A list by sample, of two numeric matrices of draws by cells. `sd` is
#'   that of the item's latent response. `value` has the standardized
#'   thresholds, loadings and residual standard deviations, and the response's
#'   mean in place of the intercept.
#' @noRd
standardized_cells <- function(model, draws, design) {
  kind <- design$cells$kind
  point <- draw_scales(model, draws)
  centred <- centre_items(model, point, design$rows[kind == "intercepts", ])
  sds <- sqrt(point$variance)
  scaled <- unname(rescaled_solution(model, centred, sds)$draws)
  variable <- stacked_index(model, model$table$row, model$table$group)
  samples <- lapply(asplit(design$rows, 2), function(rows) {
    value <- scaled[, rows]
    value[, kind == "residuals"] <- sqrt(value[, kind == "residuals"])
    value[, kind == "intercepts"] <- centred[, rows[kind == "intercepts"]]
    list(value = value, sd = unname(sds[, variable[rows]]))
  })
  loadings <- which(kind == "loadings")
  Reduce(turn_alike, split(loadings, design$cells$factor[loadings]), samples)
}

#' Put items' means in place of their intercepts, and take them off thresholds
#'
#' The means leave out the direct effects of covariates, so that items are
#' compared where those are 0, as their ties compare them.
#'
#' @param point List from [draw_scales()].
#' @param intercepts Integer vector: the rows of the items' intercepts.
#' @return A numeric matrix like `point$values`.
#' @noRd
centre_items <- function(model, point, intercepts) {
  table <- model$table
  values <- point$values
  variable <- stacked_index(model, table$row, table$group)
  from_factor <- table$kind == "path" &
    table$col %in% which(model$variables$kind == "latent")
  for (i in intercepts) {
    paths <- from_factor & variable == variable[i]
    factors <- stacked_index(model, table$col[paths], table$group[i])
    values[, i] <- values[, i] +
      rowSums(values[, paths, drop = FALSE] * point$mean[, factors])
    cuts <- table$kind == "threshold" & variable == variable[i]
    values[, cuts] <- values[, cuts] - values[, i]
  }
  values
}

#' Turn a factor the same way in every draw and sample
#'
#' A weak first item does neither.
#'
#' @param samples List from `standardized_cells()`.
#' @param at Integer vector: the cells of the factor's loadings.
#' @noRd
turn_alike <- function(samples, at) {
  steady <- lapply(samples, function(sample) {
    loadings <- columns_of(sample$value, at)
    loadings * axis_signs(loadings)
  })
  signs <- axis_signs(do.call(rbind, lapply(steady, colMeans)))
  for (s in seq_along(samples)) {
    samples[[s]]$value[, at] <- signs[s] * steady[[s]]
  }
  samples
}

#' The signs that turn rows along their principal axis, as they mostly point
#'
#' @return A numeric vector of 1 and -1, along the rows.
#' @noRd
axis_signs <- function(x) {
  along <- drop(x %*% eigen(crossprod(x), symmetric = TRUE)$vectors[, 1])
  ifelse((along > 0) == (sum(along) > 0), 1, -1)
}
