# Standardized paths and covariances at a few points, for the checks on a fit.

#' The standardized paths and covariances of some points
#'
#' @param model An `ogive_model`.
#' @param points Numeric matrix: points by free rows of the table.
#' @return A numeric matrix: points by named rows of the table, 0 in rows of
#'   other kinds.
#' @noRd
standard_paths <- function(model, points) {
  table <- model$table
  values <- t(row_values(model, points))
  standard <- values / standard_units(model, values) *
    (table$kind == "path" | is_covariance(table))
  structure(t(standard), dimnames = list(NULL, table$name))
}

#' The values of paths and covariances whose standardized values are 1
#'
#' @param model An `ogive_model`.
#' @param values Numeric vector along the table, or a matrix of such columns.
#' @return Like `values`.
#' @noRd
standard_units <- function(model, values) {
  table <- model$table
  variances <- do.call(rbind, lapply(seq_along(model$groups), function(g) {
    rbind(apply(cbind(values), 2, implied_variances(model, g)))
  }))
  sds <- rbind(1, sqrt(ifelse(variances > 0, variances, 1)))
  ends <- row_ends(model) + 1L
  power <- ifelse(table$kind == "path", -1, 1)
  sds[ends[, 1], ] * sds[ends[, 2], ]^power
}

#' The variances that a model implies in one group, covariates' part included
#'
#' @param model An `ogive_model`.
#' @param group Integer.
#' @return A function from values along the table to the variances of all
#'   variables, observed and latent.
#' @noRd
implied_variances <- function(model, group) {
  own <- model$table$group == group
  cells <- model$table[own, c("kind", "row", "col")]
  size <- nrow(model$variables)
  x <- covariate_columns(model)
  spread <- stats::cov(covariate_values(model, group))
  function(value) {
    table <- cbind(cells, value = value[own])
    covariance <- residual_covariance(table, size)
    covariance[x, x] <- replace(spread, is.na(spread), 0)
    total_variances(total_effects(table, size), covariance)
  }
}
