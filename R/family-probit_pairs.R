# Polychoric, polyserial and Pearson correlations: each maximizes the likelihood
# of one pair of items, with their margins held at their own estimates.

#' The correlation of two items' residuals
#'
#' @param first,second Lists from [sample_margin()]; a continuous item is first.
#' @return `NULL` unless both items vary among three or more persons who
#'   answered both. Otherwise a list of the `estimate`; each person's
#'   `influence` on it, which includes that through the margins; and `wlsmv`,
#'   the factor by which WLSMV's influence differs. For two ordinal items it
#'   takes the sum of the squared scores for the information, which is right
#'   only if their latent responses are normal.
#' @noRd
sample_correlation <- function(first, second) {
  both <- which(!is.na(first$upper) & !is.na(second$upper))
  varies <- function(margin) any(margin$kind[both] != margin$kind[both[1]])
  if (length(both) < 3 || !varies(first) || !varies(second)) {
    return(NULL)
  }
  key <- first$kind[both] + (second$kind[both] - 1) * length(first$kind)
  shown <- both[!duplicated(key)]
  cell <- match(key, unique(key))
  bounds <- list(
    first$lower[shown], first$upper[shown],
    second$lower[shown], second$upper[shown]
  )
  ordinal <- is.na(c(first$unit, second$unit))
  weights <- first$weights[both]
  counts <- if (all(weights == 1)) tabulate(cell) else c(rowsum(weights, cell))
  root <- maximize_correlation(bounds, counts, ordinal)

  spread <- function(x) {
    replace(numeric(length(first$upper)), both, weights * x[cell])
  }
  through <- function(margin, lower, upper) {
    margin$influence %*% (crossprod(margin$d_lower, spread(lower)) +
      crossprod(margin$d_upper, spread(upper)))
  }
  d <- root$d_bounds
  influence <- spread(root$score) +
    drop(through(first, d[[1]], d[[2]]) + through(second, d[[3]], d[[4]]))
  influence <- influence / root$information
  wlsmv <- 1
  if (root$penalized) {
    # The empty cells hold most of the variance, and no person stands for them.
    influence <- influence / sqrt(sum(influence^2) * root$information)
  } else if (all(ordinal)) {
    wlsmv <- root$information / sum(weights * root$score[cell]^2)
  }
  list(estimate = root$estimate, influence = influence, wlsmv = wlsmv)
}

#' Solve a pair's likelihood equation by Newton's method within a bracket
#'
#' If the answers of two ordinal items never cross, as in a 2 x 2 table with an
#' empty cell, the likelihood is greatest at 1 or -1. It is then multiplied by
#' `1 - rho^2`, which acts much as half a person in that cell does.
#'
#' @param bounds List of four numeric vectors, by cell: the lower and upper
#'   bounds of the first item's residual, then those of the second's.
#' @param counts Numeric vector: the persons in each cell.
#' @param ordinal Two flags: which of the items are ordinal.
#' @return The list of [polychoric_scores()], with the `estimate`, the total
#'   `information`, and whether the likelihood was `penalized`.
#' @noRd
maximize_correlation <- function(bounds, counts, ordinal) {
  scores <- if (all(ordinal)) polychoric_scores else differenced_scores
  first <- typical_residual(bounds[[1]], bounds[[2]])
  second <- typical_residual(bounds[[3]], bounds[[4]])
  in_order <- function(a, b) !is.unsorted(b[order(a, b)])
  penalized <- all(ordinal) &&
    (in_order(first, second) || in_order(first, -second))
  rho <- sum(counts * first * second) * sum(counts) /
    (sum(counts * first^2) * sum(counts * second^2))
  rho <- max(-0.9, min(0.9, rho))
  bracket <- c(-0.9999, 0.9999)
  for (iteration in 1:50) {
    at <- scores(bounds, rho)
    slope <- sum(counts * at$score) - penalized * 2 * rho / (1 - rho^2)
    information <- -sum(counts * at$d_rho) +
      penalized * 2 * (1 + rho^2) / (1 - rho^2)^2
    bracket[1 + (slope < 0)] <- rho
    ahead <- rho + slope / information
    if (!isTRUE(ahead >= bracket[1] && ahead <= bracket[2])) {
      ahead <- mean(bracket)
    }
    if (abs(ahead - rho) < 1e-4 * (1 - rho^2)) break
    rho <- ahead
  }
  c(at, estimate = ahead, information = abs(information), penalized = penalized)
}

#' The mean of a standard normal variable between two bounds
#'
#' @param lower,upper Numeric vectors, which may be equal.
#' @noRd
typical_residual <- function(lower, upper) {
  mass <- normal_mass(lower, upper)
  ifelse(mass > 0, (stats::dnorm(lower) - stats::dnorm(upper)) / mass, upper)
}

#' The derivatives of the log probability of two ordinal answers
#'
#' @inheritParams maximize_correlation
#' @param rho Number: the correlation.
#' @return A list, by cell: the `score` in `rho`, its derivative `d_rho`, and
#'   `d_bounds`, a list of its derivatives in the four bounds.
#' @noRd
polychoric_scores <- function(bounds, rho) {
  # The columns are the rectangle's corners.
  a <- do.call(cbind, bounds[c(1, 2, 1, 2)])
  b <- do.call(cbind, bounds[c(3, 3, 4, 4)])
  signs <- c(1, -1, -1, 1)
  total <- function(x, at = 1:4) drop(x[, at, drop = FALSE] %*% signs[at])
  mass <- pmax(total(matrix(bivariate_normal(a, b, rho), ncol = 4)), 1e-12)
  a <- finite_bound(a)
  b <- finite_bound(b)
  sd <- sqrt(1 - rho^2)
  a_given_b <- (a - rho * b) / sd
  b_given_a <- (b - rho * a) / sd
  density <- stats::dnorm(a) * stats::dnorm(b_given_a) / sd
  score <- total(density) / mass
  in_a <- -density * a_given_b / sd -
    score * stats::dnorm(a) * stats::pnorm(b_given_a)
  in_b <- -density * b_given_a / sd -
    score * stats::dnorm(b) * stats::pnorm(a_given_b)
  list(
    score = score,
    d_rho = total(density * (rho + a_given_b * b_given_a)) / sd^2 / mass -
      score^2,
    d_bounds = list(
      total(in_a, c(1, 3)) / mass, total(in_a, c(2, 4)) / mass,
      total(in_b, 1:2) / mass, total(in_b, 3:4) / mass
    )
  )
}

#' The same for a pair whose first item is continuous, by differences
#'
#' @inheritParams polychoric_scores
#' @return As [polychoric_scores()].
#' @noRd
differenced_scores <- function(bounds, rho) {
  continuous <- identical(bounds[[3]], bounds[[4]])
  score_at <- if (continuous) pearson_score else polyserial_score
  score <- score_at(bounds, rho)
  step <- 1e-7
  list(
    score = score, d_rho = (score_at(bounds, rho + step) - score) / step,
    d_bounds = lapply(1:4, function(k) {
      bounds[[k]] <- bounds[[k]] + step
      (score_at(bounds, rho) - score) / step
    })
  )
}

#' The derivative in the correlation of a pair's log likelihood
#'
#' @inheritParams polychoric_scores
#' @noRd
pearson_score <- function(bounds, rho) {
  a <- bounds[[2]]
  b <- bounds[[4]]
  rho / (1 - rho^2) + (a - rho * b) * (b - rho * a) / (1 - rho^2)^2
}

polyserial_score <- function(bounds, rho) {
  z <- bounds[[2]]
  sd <- sqrt(1 - rho^2)
  given_z <- function(bound) (bound - rho * z) / sd
  edge <- function(bound) {
    stats::dnorm(given_z(bound)) * (rho * finite_bound(bound) - z) / sd^3
  }
  mass <- normal_mass(given_z(bounds[[3]]), given_z(bounds[[4]]))
  (edge(bounds[[4]]) - edge(bounds[[3]])) / pmax(mass, 1e-300)
}
