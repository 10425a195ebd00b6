# The delta parameterization of a model that was fitted under theta.

#' The parameters and scale factors of the delta parameterization
#'
#' @inheritParams standardized_solution
#' @return The `quantities` of [report_quantities()].
#' @noRd
delta_solution <- function(model, point) {
  deviations <- sqrt(point$conditional)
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
  table <- model$table
  kind <- rep(model$variables$kind, length(model$groups))
  set <- common_scales(model)
  pinned <- is_variance(table) & table$parameter == 0 & is_live(table)
  pinned <- seq_along(kind) %in%
    stacked_index(model, table$row[pinned], table$group[pinned])
  settled <- set[kind == "continuous" | (kind == "latent" & pinned)]
  candidates <- which(kind == "ordinal" & pinned & !set %in% settled)
  candidates[match(set, set[candidates])]
}

#' The variables that tied thresholds, and tied or fixed loadings, link
#'
#' @return An integer vector over [stacked_index()]: the first of each set.
#' @noRd
common_scales <- function(model) {
  table <- model$table
  to <- stacked_index(model, table$row, table$group)
  from <- stacked_index(model, table$col, table$group)
  leader <- tie_leaders(table)
  loading <- table$op == "=~" & table$op[leader] == "=~"
  links <- rbind(
    cbind(to, to[leader])[loading | table$op == "|", ],
    cbind(from, from[leader])[loading, ],
    cbind(from, to)[loading & table$parameter == 0 & is_live(table), ]
  )
  size <- nrow(model$variables) * length(model$groups)
  connected_components(size, links[, 1], links[, 2])
}
