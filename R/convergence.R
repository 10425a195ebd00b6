# R-hat and effective sample sizes, as defined by Vehtari et al. (2021) and
# computed by posterior's `rhat()`, `ess_bulk()` and `ess_tail()`. Calling those
# for hundreds of parameters takes longer than a fit on a GPU, so here the three
# share their sorting, and all chains share one inverse Fourier transform.

#' Convergence diagnostics of every variable
#'
#' @param draws Array of iterations, chains and named variables: the free rows
#'   of the table, then any definitions.
#' @param free Integer vector from `free_parameters()`; ties are computed once.
#' @return A data frame of `variable`, `rhat`, `ess_bulk` and `ess_tail`, which
#'   are `NA` for constant or non-finite draws and under 12 draws a chain.
#' @noRd
convergence_table <- function(draws, free) {
  size <- dim(draws)
  source <- seq_len(size[3])
  source[seq_along(free)] <- match(free, free)
  values <- matrix(NA_real_, 3, size[3])
  if (size[1] >= 12) {
    half <- seq_len(size[1] %/% 2)
    halves <- c(half, size[1] - length(half) + half)
    scores <- rank_scores(length(halves) * size[2])
    for (j in unique(source)) {
      values[, j] <- convergence_of(cbind(draws[, , j]), halves, scores)
    }
  }
  values[is.nan(values)] <- NA
  data.frame(
    variable = dimnames(draws)[[3]], rhat = values[1, source],
    ess_bulk = values[2, source], ess_tail = values[3, source]
  )
}

#' R-hat, bulk ESS and tail ESS of one variable
#'
#' @param x Numeric matrix: iterations by chains.
#' @param halves Integer vector: the iterations of a chain's two equal halves.
#' @param scores Numeric vector from `rank_scores()`.
#' @return Three numbers.
#' @noRd
convergence_of <- function(x, halves, scores) {
  if (!all(is.finite(x)) || min(x) == max(x)) {
    return(rep(NA_real_, 3))
  }
  cuts <- stats::quantile(x, c(0.05, 0.5, 0.95), names = FALSE)
  x <- matrix(x[halves, ], length(halves) / 2)
  bulk <- normalize_ranks(x, scores)
  folded <- normalize_ranks(abs(x - cuts[2]), scores)
  c(
    max(
      posterior::rhat_basic(bulk, split = FALSE),
      posterior::rhat_basic(folded, split = FALSE)
    ),
    effective_size(bulk),
    min(effective_size(x <= cuts[1]), effective_size(x <= cuts[3]))
  )
}

#' Blom's normal scores of the ranks 0.5, 1, 1.5 and so on
#'
#' @param n Integer: the highest rank.
#' @return A numeric vector of length `2 * n`.
#' @noRd
rank_scores <- function(n) {
  stats::qnorm((seq_len(2 * n) / 2 - 3 / 8) / (n + 1 / 4))
}

#' Replace values by the normal scores of their ranks; ties share their mean rank
#'
#' @inheritParams convergence_of
#' @return A matrix like `x`.
#' @noRd
normalize_ranks <- function(x, scores) {
  rising <- order(x, method = "radix")
  sorted <- x[rising]
  below <- findInterval(sorted, sorted, left.open = TRUE)
  x[rising] <- scores[below + 1L + findInterval(sorted, sorted)]
  x
}

#' The effective sample size, by Geyer's initial monotone sequence
#'
#' @param x Numeric or logical matrix: iterations by half chains.
#' @return A number, `NaN` if `x` is constant.
#' @noRd
effective_size <- function(x) {
  n <- nrow(x)
  means <- colMeans(x)
  covariance <- mean_autocovariance(x - rep(means, each = n))
  rho <- 1 - (covariance[1] * n / (n - 1) - covariance) /
    (covariance[1] + stats::var(means))
  rho[1] <- 1
  even <- seq.int(1L, n - 3L, by = 2L)
  pairs <- rho[even] + rho[even + 1L]
  last <- match(TRUE, pairs <= 0, nomatch = length(pairs))
  rest <- rho[even[last]]
  time <- 2 * sum(cummin(pairs[seq_len(last - 1)])) - 1 +
    max(rest, if (isTRUE(pairs[last] < 0)) 0)
  length(x) / max(time, 1 / log10(length(x)))
}

#' The autocovariances of centred series, averaged over the series
#'
#' Two series go through each transform, as its real and imaginary parts: the
#' real part of that complex series' autocovariance is the sum of theirs.
#'
#' @param x Numeric matrix with an even number of columns, each a series.
#' @return A numeric vector: lags 0 to `nrow(x) - 1`.
#' @noRd
mean_autocovariance <- function(x) {
  lags <- seq_len(nrow(x))
  first <- seq_len(ncol(x) / 2)
  padded <- matrix(0i, 2 * stats::nextn(nrow(x)), length(first))
  padded[lags, ] <- complex(real = x[, first], imaginary = x[, -first])
  spectra <- stats::mvfft(padded)
  power <- rowSums(Re(spectra)^2 + Im(spectra)^2)
  Re(stats::fft(power, inverse = TRUE)[lags]) / nrow(padded) / length(x)
}
