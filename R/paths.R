# What one group's paths imply, solved only for the variables that predict
# others, so that thousands of items cost little.

#' The total effects of the variables that have any
#'
#' @param table Data frame: one group's rows, with `value`.
#' @param size Integer: the number of variables.
#' @return A list: the integer vector `sources`, and `matrix`, variables by
#'   sources.
#' @noRd
total_effects <- function(table, size) {
  paths <- table[table$kind == "path", ]
  sources <- unique(paths$col)
  direct <- matrix(0, size, length(sources))
  direct[cbind(paths$row, match(paths$col, sources))] <- paths$value
  if (length(sources) == 0) {
    return(list(sources = sources, matrix = direct))
  }
  loop <- diag(length(sources)) - direct[sources, , drop = FALSE]
  inverse <- tryCatch(solve(loop, tol = 0), error = function(error) {
    abort("The paths form a loop with a gain of 1, so the model has no
           solution; change their fixed or starting values.")
  })
  list(sources = sources, matrix = direct %*% inverse)
}

#' Add to each variable the effects of the others
#'
#' @param effects List from `total_effects()`.
#' @param own Numeric vector, or matrix with a row for each variable: intercepts
#'   or residuals.
#' @return A matrix with a row for each variable.
#' @noRd
propagate <- function(effects, own) {
  own <- as.matrix(own)
  own + effects$matrix %*% own[effects$sources, , drop = FALSE]
}

#' One group's matrix of residual variances and covariances
#'
#' @inheritParams total_effects
#' @return A symmetric matrix.
#' @noRd
residual_covariance <- function(table, size) {
  cells <- table[table$kind == "covariance", ]
  covariance <- matrix(0, size, size)
  covariance[cbind(c(cells$row, cells$col), c(cells$col, cells$row))] <-
    cells$value
  covariance
}

#' Every variable's variance
#'
#' @param effects List from `total_effects()`.
#' @param covariance Numeric matrix: of the residuals, and of the covariates.
#' @return A numeric vector.
#' @noRd
total_variances <- function(effects, covariance) {
  with_sources <- covariance[, effects$sources, drop = FALSE]
  diag(covariance) + rowSums(
    effects$matrix * (with_sources + propagate(effects, with_sources))
  )
}
