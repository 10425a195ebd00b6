# The delta parameterization of a model that was fitted under theta.

#' The parameters and scale factors of the delta parameterization
#'
#' @inheritParams standardized_solution
#' @return The `quantities` of [report_quantities()].
#' @noRd
delta_solution <- function(model, point) {
  deviations <- sqrt(point$conditional)
  if (is_delta(model$options)) {
    return(rescaled_solution(model, point$values, replace(deviations, TRUE, 1)))
  }
  source <- delta_sources(model)
  divisors <- deviations[, source, drop = FALSE]
  divisors[, is.na(source)] <- 1
  solution <- rescaled_solution(model, point$values, divisors)

  table <- model$table
  ordinal <- model$variables$kind[table$row] == "ordinal"
  items <- table[is_variance(table) & ordinal, ]
  at <- stacked_index(model, items$row, items$group)
  rows <- rbind(solution$rows, variable_rows(items, "~*~", "%1$s~*~%1$s"))
  draws <- cbind(solution$draws, (divisors / deviations)[, at, drop = FALSE])
  by_group <- order(rows$op == ":=", rows$group)
  list(rows = rows[by_group, ], draws = draws[, by_group, drop = FALSE])
}

#' The latent response whose standard deviation divides each variable
#'
#' Among variables that constraints put on one scale, it is the first ordinal
#' item with a fixed residual variance. There is none if a continuous variable
#' or a factor's fixed variance sets that scale already.
#'
#' @return An integer vector over [stacked_index()], `NA` for no divisor.
#' @noRd
delta_sources <- function(model) {
  scales <- scale_setters(model)
  candidates <- which(scales$item & !scales$settled)
  candidates[match(scales$set, scales$set[candidates])]
}
