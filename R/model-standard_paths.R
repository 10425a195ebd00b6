# Standardized paths and covariances at a few points, for the checks on a fit.

#' The standardized paths and covariances of some points
#'
#' @param points Numeric matrix: points by free rows of the table.
#' @return A numeric matrix: points by named rows of the table, 0 in rows of
#'   other kinds.
#' @noRd
standard_paths <- function(model, points) {
  table <- model$table
  standard <- row_values(model, points) / standard_units(model, points)
  standard[, table$kind != "path" & !is_covariance(table)] <- 0
  structure(standard, dimnames = list(NULL, table$name))
}

#' The values of parameters whose standardized values are 1
#'
#' @param rows Data frame with the table's `kind`, `row`, `col` and `group`.
#' @param part String: the variances to use, as `implied_moments()` names them.
#'   A constant counts as having a variance of 1.
#' @return A numeric matrix: points by `rows`.
#' @noRd
standard_units <- function(model, points, rows = model$table,
                           part = "variance") {
  variances <- stacked_moments(model, points, part)[[1]]
  sds <- sqrt(replace(variances, which(variances <= 0), 1))
  at <- function(x) sds[, stacked_index(model, x, rows$group), drop = FALSE]
  raised <- function(x, power) t(t(at(ifelse(power == 0, 1L, x)))^power)
  is <- function(...) rows$kind %in% c(...)
  unname(
    raised(rows$row, !is("spread", "asymptote", "score")) *
      raised(second_sources(rows), -is("product")) *
      raised(
        rows$col,
        is("covariance") - is("path", "product", "spread") - 2 * is("scale")
      )
  )
}
