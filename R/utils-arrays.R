# Vectors, matrices and graphs.

#' Distinct, evenly spaced places from 1 to `n`
#'
#' @param most Integer: the most places to take, or `NULL` for all.
#' @noRd
evenly_spaced <- function(n, most) round(seq(1, n, length.out = min(n, most)))

#' Cut a vector into pieces that each fill about 32 MB
#'
#' @param numbers Number: how many numbers each element brings.
#' @return A list of vectors.
#' @noRd
in_blocks <- function(x, numbers) {
  unname(split(x, (seq_along(x) - 1) %/% max(1, 2^22 %/% numbers)))
}

#' The connected components of a graph
#'
#' @param n Integer: the number of nodes.
#' @param from,to Integer vectors: the ends of the edges.
#' @return An integer vector: the lowest node of each node's component.
#' @noRd
connected_components <- function(n, from, to) {
  root <- seq_len(n)
  while (any(root[from] != root[to])) {
    low <- pmin(root[from], root[to])
    high <- pmax(root[from], root[to])
    lowest_last <- order(low, decreasing = TRUE)
    root[high[lowest_last]] <- low[lowest_last]
    while (any(root != root[root])) {
      root <- root[root]
    }
  }
  root
}

#' Follow links for any number of steps, including none
#'
#' @param links Square logical matrix.
#' @return A logical matrix like `links`.
#' @noRd
reached_variables <- function(links) {
  diag(links) <- TRUE
  further <- links %*% links > 0
  if (all(further == links)) links else reached_variables(further)
}

# The absolute cosines between a matrix's columns and a vector.
congruence <- function(columns, x) {
  abs(drop(crossprod(columns, x))) / sqrt(colSums(columns^2) * sum(x^2))
}

#' The direction along which a matrix's rows lie most, whatever their signs
#'
#' @return A numeric vector whose largest element is 1.
#' @noRd
leading_direction <- function(x) {
  direction <- svd(x[evenly_spaced(nrow(x), 200), , drop = FALSE], 0, 1)$v[, 1]
  direction / direction[which.max(abs(direction))]
}

column_variances <- function(x) {
  colSums((x - rep(colMeans(x), each = nrow(x)))^2) / (nrow(x) - 1)
}

# A matrix's column, or one of the matrices in an array.
last_slice <- function(x, k) {
  if (is.matrix(x)) x[, k] else array(x[, , k], dim(x)[1:2])
}
