# What one draw of the parameters implies about a group's variables.

#' Evenly spaced draws of the free parameters
#'
#' @param fit An `ogive_fit`.
#' @param ndraws Integer: the most draws to take, or `NULL` for all.
#' @return A numeric matrix: draws by free rows of the table. Its attribute
#'   `rows` holds their places among all draws.
#' @noRd
spaced_draws <- function(fit, ndraws = NULL) {
  draws <- free_draws(fit)
  rows <- evenly_spaced(nrow(draws), if (!is.null(ndraws)) check_count(ndraws))
  structure(draws[rows, , drop = FALSE], rows = rows)
}

#' Distinct, evenly spaced places from 1 to `n`
#'
#' @param n Integer.
#' @param most Integer: the most places to take, or `NULL` for all.
#' @return A numeric vector.
#' @noRd
evenly_spaced <- function(n, most) round(seq(1, n, length.out = min(n, most)))

#' A function from one draw to one group's matrices and moments
#'
#' Every variable is a weighted sum of others, an intercept and a disturbance.
#' Vectors and matrices run over `model$variables`: the items, the covariates
#' and then the latent variables. An ordinal item stands for its latent
#' response.
#'
#' @param model An `ogive_model`.
#' @param group Integer: the group's number.
#' @return A function of a numeric vector with a value for each free row of the
#'   table. It gives a list of
#'   * `paths` (rows on columns), `residual` (the disturbances' covariances),
#'     `intercepts`, and `thresholds`, a list by ordinal item;
#'   * `total`: the effect of each disturbance or covariate on each variable;
#'   * `origin` and `slopes`: the means are `origin + slopes %*% covariates`;
#'   * `conditional`: the covariance matrix given the covariates;
#'   * `mean` and `covariance`: the moments when the covariates vary as they do
#'     among the group's persons.
#' @noRd
implied_moments <- function(model, group = 1L) {
  names <- model$variables$name
  table <- model$table
  free <- table$parameter > 0
  rows <- split(
    which(table$group == group),
    factor(
      table$kind[table$group == group],
      c("path", "covariance", "intercept", "threshold")
    )
  )
  cells <- cbind(table$row, table$col)
  cuts <- rows$threshold[order(table$col[rows$threshold])]
  cuts <- split(cuts, factor(names[table$row[cuts]], names(model$codes)))
  blank <- matrix(0, length(names), length(names), FALSE, list(names, names))
  covariates <- covariate_columns(model)
  x <- covariate_values(model, group)
  centre <- colMeans(x)
  spread <- crossprod(sweep(x, 2, centre)) / nrow(x)

  function(draw) {
    value <- replace(table$value, free, draw)
    paths <- residual <- blank
    paths[cells[rows$path, , drop = FALSE]] <- value[rows$path]
    for (sides in list(1:2, 2:1)) {
      at <- cells[rows$covariance, sides, drop = FALSE]
      residual[at] <- value[rows$covariance]
    }
    intercepts <- replace(
      blank[, 1], table$row[rows$intercept], value[rows$intercept]
    )
    total <- solve(diag(length(names)) - paths, tol = 0)
    origin <- drop(total %*% intercepts)
    slopes <- total[, covariates, drop = FALSE]
    conditional <- total %*% tcrossprod(residual, total)
    list(
      paths = paths, residual = residual, intercepts = intercepts,
      thresholds = lapply(cuts, function(at) value[at]), total = total,
      origin = origin, slopes = slopes, conditional = conditional,
      mean = origin + drop(slopes %*% centre),
      covariance = conditional + slopes %*% tcrossprod(spread, slopes)
    )
  }
}

#' Each person's means of all variables, given their covariates
#'
#' @param moments List from the function that [implied_moments()] gives.
#' @param covariates Numeric matrix: persons by covariates, of which there may
#'   be none.
#' @return A numeric matrix: persons by variables.
#' @noRd
person_means <- function(moments, covariates) {
  tcrossprod(cbind(1, covariates), cbind(moments$origin, moments$slopes))
}
