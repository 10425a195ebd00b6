# The model as a linear regression of the sample's statistics on the parameters,
# near the posterior's centre, and the weights that measure its residuals.

#' A model's residuals and derivatives
#'
#' @param model An `ogive_model`.
#' @param draws Numeric matrix from [spaced_draws()].
#' @param seed Integer.
#' @return A list of
#'   * `sample`, from [sample_statistics()];
#'   * `implied`: by group, a matrix of statistics by draws, and `centre`, its
#'     row means;
#'   * `point`: the free rows' posterior medians;
#'   * `slopes`: by group, a matrix of statistics by distinct parameters. Each
#'     column is the change for a small step from `point`;
#'   * `prior`: the like for [prior_deviations()];
#'   * `locates`: which parameters are thresholds or intercepts with no
#'     approximate tie.
#' @noRd
linearize_fit <- function(model, draws, seed) {
  sample <- sample_statistics(model, seed)
  inform_unmeasured(model, sample)
  implied <- lapply(seq_along(sample), function(g) {
    implied_statistics(model, draws, sample, g)
  })
  point <- apply(draws, 2, stats::median)
  free <- model$table[model$table$parameter > 0, ]
  first <- !duplicated(free$parameter)
  shifts <- small_steps(free, variable_sds(model, point))[first] *
    outer(free$parameter[first], free$parameter, "==")
  deviations <- prior_deviations(model)
  list(
    sample = sample, implied = implied, centre = lapply(implied, rowMeans),
    point = point, slopes = statistic_slopes(model, point, shifts, sample),
    prior = central_change(deviations, point, shifts),
    locates = (free$kind %in% c("threshold", "intercept") & !free$anchor)[first]
  )
}

#' Every variable's standard deviation, or 1 for a constant
#'
#' @param model An `ogive_model`.
#' @param point Numeric vector: a value for each free row of the table.
#' @param part String: `"covariance"` for the variables' own, or `"residual"`
#'   for their disturbances'.
#' @return A numeric matrix: variables by groups.
#' @noRd
variable_sds <- function(model, point, part = "covariance") {
  variances <- do.call(cbind, lapply(seq_along(model$groups), function(g) {
    diag(implied_moments(model, g)(point)[[part]])
  }))
  sqrt(replace(variances, variances <= 0, 1))
}

#' The values of parameters whose standardized values are 1
#'
#' @param rows Data frame with the table's `kind`, `row`, `col` and `group`.
#' @param sds Numeric matrix from [variable_sds()].
#' @return A numeric vector.
#' @noRd
natural_units <- function(rows, sds) {
  power <- (rows$kind == "covariance") - (rows$kind == "path")
  other <- ifelse(power == 0, 1L, rows$col)
  sds[cbind(rows$row, rows$group)] * sds[cbind(other, rows$group)]^power
}

#' @inheritParams natural_units
#' @return A numeric vector: steps for central differences.
#' @noRd
small_steps <- function(rows, sds) 1e-5 * natural_units(rows, sds)

#' Half of a function's change from one side of a point to the other
#'
#' @param f Function of a matrix with a point in each row, which gives a matrix
#'   with a column for each.
#' @param point Numeric vector.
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
#' @param model An `ogive_model`.
#' @param sample List from [sample_statistics()].
#' @return A list by group of numeric matrices: statistics by steps.
#' @noRd
statistic_slopes <- function(model, point, shifts, sample) {
  group <- model$table$group[model$table$parameter > 0]
  lapply(seq_along(sample), function(g) {
    slopes <- matrix(0, length(sample[[g]]$value), nrow(shifts))
    moves <- rowSums(shifts[, group == g, drop = FALSE]) != 0
    slopes[, moves] <- central_change(
      function(points) implied_statistics(model, points, sample, g),
      point, shifts[moves, , drop = FALSE]
    )
    slopes
  })
}

#' A function that gives the normal priors' arguments, in standard deviations
#'
#' It covers paths and approximate ties, whose priors may be tight enough to act
#' as constraints. Those of thresholds are on the logarithms of their gaps.
#'
#' @param model An `ogive_model`.
#' @return A function for [central_change()].
#' @noRd
prior_deviations <- function(model) {
  table <- model$table
  rows <- which(
    table$anchor > 0 | (table$kind == "path" & table$family == "normal")
  )
  later <- which(table$kind == "threshold" & table$col > 1)
  place <- function(col) paste(table$kind, table$group, table$row, col)
  earlier <- match(place(table$col - 1L)[later], place(table$col))
  function(points) {
    values <- matrix(table$value, nrow(table), nrow(points))
    values[table$parameter > 0, ] <- t(points)
    values[later, ] <- log(abs(values[later, ] - values[earlier, ]))
    anchors <- rbind(0, values)[table$anchor[rows] + 1, , drop = FALSE]
    (values[rows, , drop = FALSE] - anchors) / table$prior_b[rows]
  }
}

#' Observed less implied statistics, and zero where there is no observed one
#'
#' @param sample List from [sample_statistics()].
#' @param implied List by group of vectors, or of matrices with a column a draw.
#' @return A list by group of numeric matrices.
#' @noRd
statistic_residuals <- function(sample, implied) {
  Map(function(own, implied) {
    residuals <- own$value - as.matrix(implied)
    replace(residuals, is.na(residuals), 0)
  }, sample, implied)
}

#' The weights that one group's residuals would have if nothing were ordinal
#'
#' Shifting all of an item's cuts is a change of its mean. What remains of their
#' residuals is weighted by the information in the item's categories.
#'
#' @param own One group's list from [sample_statistics()].
#' @param centre Numeric vector: its implied statistics.
#' @return A function of a matrix with a row for each statistic. It gives one of
#'   the same size, whose columns' sums of squares are on a chi-squared's scale.
#' @noRd
normal_weights <- function(own, centre) {
  layout <- own$layout
  places <- covariance_places(layout)
  size <- nrow(places)
  whiten <- t(backsolve(chol(covariance_part(centre, layout)), diag(size)))
  cuts <- which(layout$part == "cut" & !is.na(own$value))
  cut_root <- cut_weights(own$information, layout$item[cuts], whiten)
  slopes <- layout$part == "slope"
  triangle <- which(lower.tri(places, diag = TRUE))
  halved <- ifelse(row(places) == col(places), sqrt(0.5), 1)[triangle]

  function(z) {
    z[is.na(own$value), ] <- 0
    z[cuts, ] <- cut_root %*% z[cuts, , drop = FALSE]
    z[slopes, ] <- whiten %*% matrix(z[slopes, ], size)
    half <- whiten %*% matrix(z[c(places), ], size)
    half <- aperm(array(half, c(size, size, ncol(z))), c(2, 1, 3))
    whole <- matrix(whiten %*% matrix(half, size), size^2)
    z[places[triangle], ] <- halved * whole[triangle, ]
    sqrt(own$n) * z
  }
}

#' A square root of the weight matrix of the cuts
#'
#' @param information List by item of matrices, from [sample_statistics()].
#' @param owner Integer vector: each cut's item.
#' @param whiten Numeric matrix: a square root of the items' precision matrix.
#' @return A numeric matrix: cuts by cuts.
#' @noRd
cut_weights <- function(information, owner, whiten) {
  shape <- matrix(0, length(owner), length(owner))
  to_means <- matrix(0, nrow(whiten), length(owner))
  for (j in unique(owner)) {
    own <- owner == j
    shift <- rowSums(information[[j]])
    to_means[j, own] <- shift / sum(shift)
    shape[own, own] <- information[[j]] - tcrossprod(shift) / sum(shift)
  }
  if (length(owner) == 0) shape else chol(shape + crossprod(whiten %*% to_means))
}

#' The weights of diagonally weighted least squares
#'
#' @inheritParams normal_weights
#' @return As [normal_weights()].
#' @noRd
diagonal_weights <- function(own, centre) {
  variance <- rowSums(own$influence^2)
  # The variance of a balanced 0/1 variable has almost no sampling error.
  is_variance <- which(own$layout$item == own$layout$other)
  variance[is_variance] <- pmax(variance[is_variance], 1 / own$n)
  weight <- ifelse(is.na(own$value) | variance == 0, 0, 1 / sqrt(variance))
  function(z) weight * z
}

#' Apply weights to a linearized fit
#'
#' @param linear List from [linearize_fit()].
#' @param weights [normal_weights()] or [diagonal_weights()].
#' @return A list of `weigh`, a function from a list by group of matrices to one
#'   weighted matrix; the `group` of each of its rows; the weighted `slopes`;
#'   and by group the weighted `influence`.
#' @noRd
weigh_fit <- function(linear, weights) {
  weighers <- Map(weights, linear$sample, linear$centre)
  by_group <- function(matrices) Map(function(f, z) f(z), weighers, matrices)
  weigh <- function(matrices) do.call(rbind, by_group(matrices))
  list(
    weigh = weigh, group = rep(seq_along(weighers), lengths(linear$centre)),
    slopes = weigh(linear$slopes),
    influence = by_group(lapply(linear$sample, `[[`, "influence"))
  )
}

#' An orthonormal basis of a matrix's columns
#'
#' @param x Numeric matrix, of any rank.
#' @return A numeric matrix.
#' @noRd
column_basis <- function(x) {
  decomposition <- qr(x, tol = 1e-6)
  qr.qy(decomposition, diag(1, nrow(x), decomposition$rank))
}

#' What a basis leaves unexplained
#'
#' @param x Numeric matrix.
#' @param basis Numeric matrix from [column_basis()].
#' @return A matrix like `x`.
#' @noRd
beyond_basis <- function(x, basis) x - basis %*% crossprod(basis, x)

#' Each person's influence on linear combinations of the weighted statistics
#'
#' @param weighted List from [weigh_fit()].
#' @param combinations Numeric matrix with one in each column.
#' @return A list by group of numeric matrices: persons by combinations.
#' @noRd
combined_influence <- function(weighted, combinations) {
  lapply(seq_along(weighted$influence), function(g) {
    own <- combinations[weighted$group == g, , drop = FALSE]
    t(t(own) %*% weighted$influence[[g]])
  })
}
