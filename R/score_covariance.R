# The covariances of items' scores, from those of their latent responses.
#
# An ordinal item's score counts the thresholds that its latent response is
# above. By Mehler's formula, two functions of standard normal variables with
# correlation r have the covariance sum(a[n] * b[n] * r^n) over n >= 1, where a
# and b are their coefficients in the orthonormal Hermite polynomials.

# The series is slow beyond this correlation, and gives way to an integral.
series_limit <- 0.9

#' How many terms bring the series within 1e-8 of the scores' correlation
#'
#' @param rho Numeric vector of correlations.
#' @return An integer.
#' @noRd
series_length <- function(rho) {
  as.integer(log(1e-8) / log(min(max(abs(rho), 0.1), series_limit))) + 1L
}

#' What the covariances need to know of an ordinal item's score
#'
#' @param cuts Numeric matrix: draws by increasing standardized thresholds.
#' @param terms Integer: how many coefficients to find.
#' @return A list of `cuts`, the score's `variance` in each draw, and `hermite`,
#'   a list with a vector of draws for each coefficient.
#' @noRd
ordinal_score <- function(cuts, terms) {
  # Coefficient n of a step at z is dnorm(z) * h(n - 1, z) / sqrt(n).
  hermite <- vector("list", terms)
  previous <- 0
  current <- stats::dnorm(cuts)
  for (n in seq_len(terms)) {
    hermite[[n]] <- rowSums(current) / sqrt(n)
    following <- (cuts * current - sqrt(n - 1) * previous) / sqrt(n)
    previous <- current
    current <- following
  }
  weights <- diag(ncol(cuts)) + 2 * upper.tri(diag(ncol(cuts)))
  list(
    cuts = cuts, hermite = hermite,
    variance = rowSums(stats::pnorm(cuts) %*% weights * stats::pnorm(-cuts))
  )
}

#' The same for a score that is its normal variable
#'
#' @param sd Numeric vector: its standard deviation in each draw.
#' @return A list as from [ordinal_score()], without `cuts`.
#' @noRd
linear_score <- function(sd) list(hermite = list(sd), variance = sd^2)

#' The covariance of two scores
#'
#' @param x,y Lists from [ordinal_score()] or [linear_score()].
#' @param rho Numeric vector: their latent responses' correlation in each draw.
#' @return A numeric vector.
#' @noRd
score_covariance <- function(x, y, rho) {
  ordinal <- !is.null(x$cuts) && !is.null(y$cuts)
  total <- 0
  for (n in rev(seq_len(if (ordinal) series_length(rho) else 1))) {
    total <- (total + x$hermite[[n]] * y$hermite[[n]]) * rho
  }
  high <- which(ordinal & abs(rho) > series_limit)
  if (length(high) > 0) {
    a <- x$cuts[high, rep(seq_len(ncol(x$cuts)), ncol(y$cuts)), drop = FALSE]
    b <- y$cuts[high, rep(seq_len(ncol(y$cuts)), each = ncol(x$cuts))]
    total[high] <- rowSums(
      bivariate_normal(a, b, rho[high]) - stats::pnorm(a) * stats::pnorm(b)
    )
  }
  total
}

#' The covariances of some scores, summed over all ordered pairs
#'
#' @param scores List of what [ordinal_score()] or [linear_score()] give.
#' @param correlations Array of draws by scores by scores.
#' @param parallel Logical: is the second of each pair from a parallel form? If
#'   not, a score's covariance with itself is its variance.
#' @return A numeric vector with a value for each draw.
#' @noRd
summed_covariances <- function(scores, correlations, parallel) {
  total <- 0
  for (i in seq_along(scores)) {
    paired <- function(j) {
      score_covariance(scores[[i]], scores[[j]], correlations[, i, j])
    }
    total <- total + if (parallel) paired(i) else scores[[i]]$variance
    for (j in seq_len(i - 1)) total <- total + 2 * paired(j)
  }
  total
}
