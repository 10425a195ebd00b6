# Normal vectors.

# The symmetric square root of a covariance matrix, which may be singular.
#
# It is unique, whatever signs the eigenvectors have.
symmetric_root <- function(covariance) {
  spectrum <- eigen(covariance, symmetric = TRUE)
  spectrum$vectors %*% (sqrt(pmax(spectrum$values, 0)) * t(spectrum$vectors))
}

#' Independent normal vectors with mean zero
#'
#' @param n Integer: how many.
#' @param covariance Numeric matrix, which may be singular, as a prior's can be.
#' @return A numeric matrix with `n` rows.
#' @noRd
normal_rows <- function(n, covariance) {
  sd <- sqrt(diag(covariance))
  root <- symmetric_root(covariance / tcrossprod(replace(sd, sd == 0, 1)))
  matrix(stats::rnorm(n * length(sd)), n) %*% t(sd * root)
}

#' Turn normal vectors into draws given some of their elements
#'
#' @param y Numeric matrix: a normal vector in each row.
#' @param covariance Numeric matrix: theirs.
#' @param given Integer vector: columns of `y`.
#' @param values Numeric matrix: what those are to be, or `NA` if unknown.
#' @noRd
condition_rows <- function(y, covariance, given, values) {
  if (length(given) == 0) {
    return(y)
  }
  pattern <- do.call(paste, as.data.frame(is.na(values)))
  for (rows in split(seq_len(nrow(y)), pattern)) {
    known <- !is.na(values[rows[1], ])
    if (!any(known)) next
    at <- given[known]
    weights <- solve(
      covariance[at, at], covariance[at, , drop = FALSE],
      tol = 0
    )
    gap <- values[rows, known, drop = FALSE] - y[rows, at, drop = FALSE]
    y[rows, ] <- y[rows, ] + gap %*% weights
    y[rows, at] <- values[rows, known]
  }
  y
}
