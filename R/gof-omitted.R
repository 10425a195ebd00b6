# Score tests of the parameters that a model leaves out.

#' Rank the omitted parameters
#'
#' @return A data frame, as [residuals.ogive_fit()] describes.
#' @noRd
omitted_parameters <- function(model, draws, level, seed) {
  check_no_rankings(model, "Omitted parameters are not tested", c(
    i = "Most would make the rankings intransitive. Use
         {.code type = \"polychoric\"} to find the misfit."
  ))
  linear <- linearize_fit(model, draws, seed)
  weighted <- weigh_fit(linear, normal_weights)
  basis <- column_basis(weighted$slopes)
  residuals <- weighted$weigh(statistic_residuals(linear$sample, linear$centre))
  rows <- omitted_rows(model, linear$point)
  steps <- small_steps(model, linear$point, rows)

  estimate <- sd <- rep(NA_real_, nrow(rows))
  for (at in split(seq_along(steps), (seq_along(steps) - 1) %/% 200)) {
    slopes <- weighted$weigh(added_slopes(model, linear, rows[at, ], steps[at]))
    novel <- beyond_basis(slopes, basis)
    size <- colSums(novel^2)
    size[size <= 1e-8 * colSums(slopes^2)] <- NA
    influence <- do.call(rbind, combined_influence(weighted, novel))
    estimate[at] <- steps[at] * drop(crossprod(novel, residuals)) / size
    sd[at] <- steps[at] * sqrt(colSums(influence^2)) / size
  }
  unit <- function(part) standard_units(model, rbind(linear$point), rows, part)
  units <- ifelse(
    rows$kind == "path", unit("variance"), unit("residual_variance")
  )
  result <- data.frame(
    rows[c("lhs", "op", "rhs", "group")],
    statistic = (estimate / sd)^2, normal_intervals(estimate, sd, level),
    standardized = estimate / units
  )
  result <- result[order(-result$statistic, na.last = NA), ]
  if (nrow(result) == 0) {
    inform(class = "ogive_saturated", "The model omits no loading, covariance or
           direct effect that could be identified.")
  }
  rownames(result) <- NULL
  result
}

#' The loadings, covariances and direct effects that could be added to a model
#'
#' @param point Numeric vector: a value for each free row of the table.
#' @return A data frame with the table's `lhs`, `op`, `rhs`, `group`, `kind`,
#'   `row` and `col`.
#' @noRd
omitted_rows <- function(model, point) {
  table <- model$table
  variables <- model$variables
  covariates <- exogenous_columns(model)
  responses <- setdiff(item_columns(model), covariates)
  factors <- which(variables$kind == "latent")
  indicators <- intersect(responses, table$row[table$op == "=~"])
  measured <- table$col[table$op == "=~" & table$row %in% indicators]
  cross <- function(lhs, op, rhs) {
    at <- expand.grid(rhs = rhs, lhs = lhs)
    at <- at[op != "~~" | at$lhs < at$rhs, ]
    data.frame(
      lhs = variables$name[at$lhs], op = rep(op, nrow(at)),
      rhs = variables$name[at$rhs]
    )
  }
  rows <- rbind(
    cross(unique(measured), "=~", indicators),
    cross(responses, "~~", responses), cross(factors, "~~", factors),
    cross(c(responses, factors), "~", covariates)
  )
  rows$name <- paste0(rows$lhs, rows$op, rows$rhs)
  rows <- locate_rows(rows, variables)
  place <- function(x) paste(x$kind, x$row, x$col, x$group)
  present <- place(table[is_live(table), ])

  do.call(rbind, lapply(seq_along(model$groups), function(g) {
    moments <- implied_moments(model, g, c("total", "residual_variance"))(point)
    rows$group <- rep(g, nrow(rows))
    varies <- moments$residual_variance > 0
    allowed <- ifelse(
      rows$kind == "path",
      abs(moments$total[cbind(rows$col, rows$row)]) < 1e-12,
      varies[rows$row] & varies[rows$col]
    )
    rows[allowed & !place(rows) %in% present, ]
  }))
}

#' How the implied statistics change as omitted parameters leave zero
#'
#' @param linear List from [linearize_fit()].
#' @param rows Data frame from [omitted_rows()].
#' @param steps Numeric vector from [small_steps()].
#' @return As [statistic_slopes()].
#' @noRd
added_slopes <- function(model, linear, rows, steps) {
  columns <- c("lhs", "group", "kind", "row", "col")
  table <- model$table[c(columns, "parameter", "value")]
  table$value[table$parameter > 0] <- linear$point
  table$parameter <- 0L
  model$table <- rbind(table, cbind(rows[columns], parameter = 1L, value = 0))
  statistic_slopes(model, 0 * steps, diag(steps, length(steps)), linear$sample)
}
