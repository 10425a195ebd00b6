# The model as a linear regression of the sample's statistics on the parameters,
# near the posterior's centre.

#' A model's residuals and derivatives
#'
#' @return A list of
#'   * `sample`, from [sample_statistics()] and [narrow_influence()];
#'   * `implied`: by group, a matrix of statistics by draws, and `centre`, its
#'     row means;
#'   * `point`: the free rows' posterior medians;
#'   * `slopes`: by group, a matrix of statistics by degrees of freedom. Each
#'     column is the change for a small step from `point`;
#'   * `deviations`: the [prior_deviations()] at `point`, and `prior`, their
#'     change for the same steps;
#'   * `locates`: which parameters are thresholds or intercepts with no
#'     approximate tie.
#' @noRd
linearize_fit <- function(model, draws, seed) {
  pairs <- length(model$groups) * choose(length(item_columns(model)), 2)
  check_host_memory(
    24 * pairs * (ncol(draws) + nrow(draws)), "Comparing all pairs of items",
    "Lower `ndraws`, or check a model of fewer items."
  )
  point <- complete_points(model, rbind(apply(draws, 2, stats::median)))[1, ]
  check_not_determined(model, point)
  sample <- lapply(sample_statistics(model, seed), narrow_influence)
  inform_unmeasured(model, sample)
  implied <- lapply(seq_along(sample), function(g) {
    implied_statistics(model, draws, sample, g)
  })
  free <- model$table[model$table$parameter > 0, ]
  locates <- free$kind %in% c("threshold", "intercept") & !free$anchor
  shifts <- free_steps(model, point)
  deviations <- prior_deviations(model, draws)
  list(
    sample = sample, implied = implied, centre = lapply(implied, rowMeans),
    point = point, slopes = statistic_slopes(model, point, shifts, sample),
    deviations = deviations(rbind(point)),
    prior = central_change(deviations, point, shifts),
    locates = locates[is_own_freedom(model)]
  )
}

# Which free rows are neither tied to an earlier one nor follow from others.
is_own_freedom <- function(model) {
  table <- model$table
  own <- !duplicated(table$parameter) &
    !dependent_rows(table, model[["constraints"]])
  own[table$parameter > 0]
}

#' A small step for each degree of freedom, which keeps to the constraints
#'
#' @param point Numeric vector: a value for each free row of the table.
#' @return A numeric matrix: steps by those rows.
#' @noRd
free_steps <- function(model, point) {
  free <- model$table[model$table$parameter > 0, ]
  first <- is_own_freedom(model)
  shifts <- small_steps(model, point, free)[first] *
    outer(free$parameter[first], free$parameter, "==")
  if (any(dependent_rows(model$table, model[["constraints"]]))) {
    complete <- function(points) t(complete_points(model, points))
    shifts <- t(central_change(complete, point, shifts))
  }
  shifts
}

#' Put the influences in no more columns than there are statistics
#'
#' All that is made of them depends only on their [tcrossprod()], which is kept.
#'
#' @param own One group's list from [sample_statistics()].
#' @return That list, with `pools`: how many columns there were.
#' @noRd
narrow_influence <- function(own) {
  own$pools <- ncol(own$influence)
  if (own$pools > nrow(own$influence)) {
    own$influence <- cpp_narrow_root(own$influence)
  }
  own
}

# Stop if the covariates leave an item too little variance to take steps in.
check_not_determined <- function(model, point) {
  parts <- c("conditional_variance", "variance")
  variances <- stacked_moments(model, rbind(point), parts)
  left <- matrix(variances[[1]] / variances[[2]], nrow(model$variables))
  determined <- intersect(item_columns(model), row(left)[which(left < 1e-4)])
  if (length(determined) > 0) {
    abort(c(
      "The covariates determine {first_few(model$variables$name[determined])}
       almost exactly, which leaves no residual correlations to compare.",
      i = "Take out the variable, or the covariate that repeats it."
    ))
  }
}

# Steps in some rows, for central differences.
small_steps <- function(model, point, rows) {
  1e-5 * drop(standard_units(model, rbind(point), rows))
}

#' Half of a function's change from one side of a point to the other
#'
#' @param f Function of a matrix with a point in each row, which gives a matrix
#'   with a column for each.
#' @param shifts Numeric matrix with a small step in each row.
#' @return A numeric matrix with a column for each step. Rounding error is made
#'   zero, so that it is not taken for a direction.
#' @noRd
central_change <- function(f, point, shifts) {
  change <- (f(t(point + t(shifts))) - f(t(point - t(shifts)))) / 2
  replace(change, abs(change) < 1e-14, 0)
}

#' How the implied statistics change with small steps
#'
#' @inheritParams central_change
#' @param sample List from [sample_statistics()].
#' @return A list by group of numeric matrices: statistics by steps.
#' @noRd
statistic_slopes <- function(model, point, shifts, sample) {
  group <- model$table$group[model$table$parameter > 0]
  lapply(seq_along(sample), function(g) {
    slopes <- matrix(0, length(sample[[g]]$value), nrow(shifts))
    moves <- rowSums(shifts[, group == g, drop = FALSE] != 0) > 0
    if (!any(moves)) {
      return(slopes)
    }
    slopes[, moves] <- central_change(
      function(points) implied_statistics(model, points, sample, g),
      point, shifts[moves, , drop = FALSE]
    )
    slopes
  })
}

#' A function that gives parameters' distances from their priors' means, in SDs
#'
#' It covers paths and approximate ties, whose priors may be tight enough to act
#' as constraints. Those of thresholds are on the logarithms of their gaps.
#'
#' @return A function for [central_change()].
#' @noRd
prior_deviations <- function(model, draws) {
  table <- with_normal_shrinkage(model, draws)
  rows <- which(
    table$anchor > 0 |
      ((table$kind == "path" | is_covariance(table)) & table$family == "normal")
  )
  later <- which(table$kind == "threshold" & table$col > 1)
  place <- function(col) paste(table$kind, table$group, table$row, col)
  earlier <- match(place(table$col - 1L)[later], place(table$col))
  function(points) {
    values <- t(row_values(model, points))
    values[later, ] <- log(abs(values[later, ] - values[earlier, ]))
    padded <- rbind(numeric(ncol(values)), values)
    means <- padded[table$anchor[rows] + 1, , drop = FALSE] +
      ifelse(table$anchor[rows] > 0, 0, table$prior_a[rows])
    (values[rows, , drop = FALSE] - means) / table$prior_b[rows]
  }
}

#' A model's table, with normal priors that shrink about as much as its own
#'
#' A learned SD is the root mean square of the draws that share it. A
#' correlation's prior is carried to the covariance, at the draws' medians.
#'
#' @noRd
with_normal_shrinkage <- function(model, draws) {
  table <- model$table
  pairs <- is_covariance(table) & table$family %in% shrinking_families
  pooled <- which(table$family %in% pooled_families)
  if (!any(pairs | is_shrunk(table)) && length(pooled) == 0) {
    return(table)
  }
  point <- rbind(apply(draws, 2, stats::median))
  units <- standard_units(model, point, part = "residual_variance")
  units[!pairs] <- 1
  squares <- colMeans(row_values(model, draws, pooled)^2) / units[pooled]^2
  own <- table$family[pooled] == "horseshoe"
  sets <- ifelse(own, -pooled, table[["pool"]][pooled])
  table$prior_b[pooled] <- sqrt(stats::ave(squares, sets))
  table[c("prior_a", "prior_b")] <- table[c("prior_a", "prior_b")] * c(units)
  table$family[pooled] <- "normal"
  table$family[is_shrunk(table) & table$family == "student_t"] <- "normal"
  table
}
