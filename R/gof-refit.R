# Fitting a model, with one parameter more, to the sample's statistics. It takes
# a fraction of a second, and foretells what sampling that model would give.

#' A function that refits a model with one row freed
#'
#' @param linear List from [linearize_fit()].
#' @return A function of one row from [omitted_rows()] and its step from
#'   [small_steps()]. It gives the `estimate` of the row's change, its `sd`, the
#'   discrepancy's `fall` and the change's standard `unit`; or `NULL` if the
#'   search finds no solution, or one with a negative variance.
#' @noRd
row_refitter <- function(model, linear) {
  sample <- linear$sample
  base <- score_statistics(
    model, sample, linear$point,
    function(x) free_steps(model, x), function(x) complete_points(model, x)
  )
  own <- seq_along(linear$point)
  function(row, step) {
    wider <- with_freed_rows(model, row)
    found <- if (!is.null(base)) {
      score_statistics(
        wider, sample, c(base$point, row$fixed),
        \(x) rbind(cbind(free_steps(model, x[own]), 0), c(0 * own, step)),
        function(x) {
          replace(x, own, complete_points(model, x[, own, drop = FALSE]))
        }
      )
    }
    free <- wider$table[wider$table$parameter > 0, ]
    if (is.null(found) || any(found$point[is_variance(free)] < 0)) {
      return(NULL)
    }
    weighted <- weigh_fit(found, normal_weights)
    last <- ncol(weighted$slopes)
    precision <- added_precision(
      weighted, column_basis(weighted$slopes[, -last, drop = FALSE]),
      weighted$slopes[, last, drop = FALSE]
    )
    scale <- delta_rescaling(model, wider, found$point, row)
    result <- c(
      estimate = scale * found$point[[length(own) + 1]] - row$fixed,
      sd = scale * step * precision$sd,
      fall = found$fall,
      unit = scale * change_units(wider, found$point, row)
    )
    if (all(is.finite(result))) result
  }
}

#' Minimize the normal-theory discrepancy, by Fisher scoring
#'
#' @param sample List from [sample_statistics()].
#' @param point Numeric vector: the start, by free rows of the table.
#' @param steps_at Function of a point, which gives [free_steps()].
#' @param complete Function that applies [complete_points()].
#' @return A list of the `point`, the discrepancy's `fall`, and the `sample`,
#'   `centre` and `slopes` of [linearize_fit()]; or `NULL` if it never settles.
#' @noRd
score_statistics <- function(model, sample, point, steps_at, complete) {
  centre_at <- function(x) {
    lapply(seq_along(sample), \(g) implied_statistics(model, x, sample, g)[, 1])
  }
  centre <- centre_at(rbind(point))
  fall <- 0
  for (iteration in 1:20) {
    steps <- steps_at(point)
    slopes <- statistic_slopes(model, point, steps, sample)
    weighted <- weigh_normally(
      sample, centre, Map(cbind, statistic_residuals(sample, centre), slopes)
    )
    if (!all(is.finite(weighted))) break
    regression <- stats::lm.fit(weighted[, -1, drop = FALSE], weighted[, 1])
    if (sum(regression$fitted.values^2) < 0.01 + 1e-4 * fall) {
      return(list(
        point = point, fall = fall, sample = sample, centre = centre,
        slopes = slopes
      ))
    }
    moves <- regression$coefficients
    move <- drop(replace(moves, is.na(moves), 0) %*% steps)
    for (share in 2^-(0:6)) {
      onward <- complete(rbind(point + share * move))
      reached <- suppressWarnings(centre_at(onward))
      lower <- discrepancy_fall(sample, centre, reached)
      if (isTRUE(lower > 0)) break
    }
    if (!isTRUE(lower > 0)) break
    point <- onward[1, ]
    centre <- reached
    fall <- fall + lower
  }
  NULL
}

#' Apply [normal_weights()] to each group's matrix
#'
#' @param centre,matrices Lists by group: the implied statistics, and matrices
#'   with a row for each.
#' @return One matrix, which is `NA` if a covariance matrix is not positive
#'   definite.
#' @noRd
weigh_normally <- function(sample, centre, matrices) {
  do.call(rbind, Map(sample, centre, matrices, f = function(own, centre, z) {
    weigh <- tryCatch(normal_weights(own, centre), error = function(e) NULL)
    if (is.null(weigh)) NA * z else weigh(z)
  }))
}

#' How far the discrepancy falls between two sets of implied statistics
#'
#' Its slope is integrated by Gauss's rule of three points. Unlike the
#' discrepancy itself, that needs no complete, positive definite sample matrix.
#'
#' @param from,to Lists by group of numeric vectors.
#' @noRd
discrepancy_fall <- function(sample, from, to) {
  change <- Map(`-`, to, from)
  slopes <- vapply(0.5 + c(-1, 0, 1) * sqrt(0.15), function(share) {
    centre <- Map(function(x, by) x + share * by, from, change)
    both <- weigh_normally(
      sample, centre, Map(cbind, statistic_residuals(sample, centre), change)
    )
    2 * sum(both[, 1] * both[, 2])
  }, 0)
  sum(c(5, 8, 5) / 18 * slopes)
}

#' What puts a freed row on the scale of the delta parameterization
#'
#' The residual variances that are remainders take no account of that row, so
#' their items' variances have moved.
#'
#' @param wider List from [with_freed_rows()], and `point`, its free rows.
#' @param row One row from [omitted_rows()].
#' @noRd
delta_rescaling <- function(model, wider, point, row) {
  table <- model$table
  ends <- c(row$row, if (row$kind == "covariance") row$col)
  ends <- intersect(
    ends, table$row[is_remainder(table) & table$group == row$group]
  )
  if (length(ends) == 0) {
    return(1)
  }
  variances <- function(model, x) {
    implied_moments(model, row$group, "conditional_variance", ends)(x)[[1]]
  }
  prod(sqrt(variances(model, point[-length(point)]) / variances(wider, point)))
}
