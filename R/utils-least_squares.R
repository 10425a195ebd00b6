# Small nonlinear least squares problems. Mirroring a problem and its start
# mirrors every iterate, which the optimizers of stats do not promise.

#' Minimize a sum of squares, by Gauss-Newton steps, halved until they help
#'
#' @param residuals Function of a numeric vector, which gives a numeric vector
#'   in standard deviations.
#' @param x Numeric vector: the start. What `residuals` leaves open stays there.
#' @param slopes_at Function of such a vector, which gives their derivatives.
#' @noRd
least_squares <- function(residuals, x,
                          slopes_at = \(x) central_slopes(residuals, x)) {
  now <- residuals(x)
  for (iteration in 1:50) {
    slopes <- slopes_at(x)
    step <- -qr.coef(qr(slopes), now)
    step[is.na(step)] <- 0
    repeat {
      if (sum((slopes %*% step)^2) < 1e-5) {
        return(x)
      }
      then <- residuals(x + step)
      if (isTRUE(sum(then^2) < sum(now^2))) break
      step <- step / 2
    }
    x <- x + step
    now <- then
  }
  x
}

#' A function's derivatives, by central differences
#'
#' @param f Function of a numeric vector, which gives a numeric vector.
#' @return A numeric matrix: the values of `f` by the elements of `x`.
#' @noRd
central_slopes <- function(f, x) {
  do.call(cbind, lapply(seq_along(x), function(k) {
    step <- 1e-4 * (seq_along(x) == k)
    (f(x + step) - f(x - step)) / 2e-4
  }))
}
