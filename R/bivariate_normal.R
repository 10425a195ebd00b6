#' The standard bivariate normal distribution function
#'
#' Its derivative in the correlation is the density, so it is the value under
#' independence plus an integral over the correlation. The absolute error is
#' below 1e-8 for every `rho`. The relative error is not bounded far in a tail.
#'
#' @param a,b Numeric vectors: the upper limits, which may be infinite.
#' @param rho Numeric vector: the correlations, from -1 to 1.
#' @return A numeric vector of P(X <= a, Y <= b), as long as the longest
#'   argument; the others are recycled.
#' @noRd
bivariate_normal <- function(a, b, rho) {
  result <- as.vector(stats::pnorm(a)) * as.vector(stats::pnorm(b)) +
    0 * as.vector(rho)
  size <- length(result)
  a <- rep_len(a, size)
  b <- rep_len(b, size)
  rho <- rep_len(rho, size)
  open <- which(is.finite(a) & is.finite(b) & rho != 0)
  # Angles below 1e-9 add less than that to the integral.
  width <- log(pi / 2 / pmax(acos(pmin(abs(rho[open]), 1)), 1e-9))
  # The rule's error falls at this rate for an integrand that is analytic
  # within pi / 4 of the real line.
  nodes <- as.integer(2 + 8 / asinh(pi / 2 / width))
  for (members in split(seq_along(open), nodes)) {
    at <- open[members]
    side <- sign(rho[at])
    result[at] <- result[at] + side * angle_integral(
      a[at], side * b[at], width[members], gauss_legendre(nodes[members[1]])
    )
  }
  pmin(pmax(result, 0), 1)
}

#' The bivariate normal density, integrated from correlation 0 to a positive one
#'
#' The variable is the logarithm of the angle whose cosine is the correlation,
#' in which the integrand stays smooth as the correlation nears 1.
#'
#' @param a,b Numeric vectors: the point, which is finite.
#' @param width Numeric vector: the length of the range of integration, which
#'   ends at `log(pi / 2)`.
#' @param rule List from [gauss_legendre()].
#' @return A numeric vector.
#' @noRd
angle_integral <- function(a, b, width, rule) {
  gap <- (a - b)^2 / 2
  product <- a * b
  total <- 0
  for (k in seq_along(rule$nodes)) {
    angle <- pi / 2 * exp(-width * rule$nodes[k])
    total <- total + rule$weights[k] * angle *
      exp(-gap / sin(angle)^2 - product / (1 + cos(angle)))
  }
  total * width / (2 * pi)
}

#' The Gauss-Legendre rule on the unit interval
#'
#' @param n Integer: the number of nodes, at least 2.
#' @return A list of numeric vectors: `nodes` and `weights`.
#' @noRd
gauss_legendre <- function(n) {
  k <- seq_len(n - 1)
  jacobi <- matrix(0, n, n)
  jacobi[cbind(k + 1, k)] <- k / sqrt(4 * k^2 - 1)
  spectrum <- eigen(jacobi, symmetric = TRUE)
  list(nodes = (spectrum$values + 1) / 2, weights = spectrum$vectors[1, ]^2)
}
