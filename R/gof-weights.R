# The weights that measure a linearized fit's residuals.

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
  whiten <- t(backsolve(chol(matrix(centre[c(places)], size)), diag(size)))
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
  weights <- shape + crossprod(whiten %*% to_means)
  if (length(owner) == 0) weights else chol(weights)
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
#' @noRd
column_basis <- function(x) {
  decomposition <- qr(x, tol = 1e-6)
  qr.qy(decomposition, diag(1, nrow(x), decomposition$rank))
}

#' What a basis leaves unexplained
#'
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
