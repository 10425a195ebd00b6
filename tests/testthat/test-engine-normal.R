# inst/kernels/normal.h against R's own functions, on every instruction set.

open_bound <- 1e8

intervals <- function(vectors, lower, upper, uniform = numeric()) {
  size <- max(length(lower), length(upper), length(uniform))
  found <- cpp_intervals(
    vectors, rep_len(lower, size), rep_len(upper, size), uniform, 1L
  )
  c(found, list(log_probability = log(found$mass) + found$log_scale))
}

# In the tail where R keeps its precision.
log_probability <- function(lower, upper) {
  mirrored <- lower + upper > 0
  near <- pnorm(ifelse(mirrored, -lower, upper), log.p = TRUE)
  far <- pnorm(ifelse(mirrored, -upper, lower), log.p = TRUE)
  near + log(-expm1(far - near))
}

random_intervals <- function(n, reach) {
  withr::local_seed(1)
  centre <- runif(n, -reach, reach)
  half <- exp(runif(n, log(0.05), log(5)))
  list(lower = centre - half, upper = centre + half, uniform = runif(n))
}

for (vectors in cpp_instruction_sets()) {
  test_that(paste("Phi and phi are R's, down to 1e-300, on", vectors), {
    x <- seq(-37, 30, length.out = 20001)
    below <- intervals(vectors, -open_bound, x)
    above <- intervals(vectors, -x, open_bound)
    for (side in list(below, above)) {
      probability <- side$mass * exp(side$log_scale)
      density <- (side$upper_slope - side$lower_slope) * probability
      expect_figure("Phi", abs(probability / pnorm(x) - 1), 1e-12)
      expect_figure("phi", abs(density / dnorm(x) - 1), 1e-12)
    }
  })

  test_that(paste("log Phi is R's where Phi underflows, on", vectors), {
    x <- -exp(seq(log(30), log(1e6), length.out = 2000))
    found <- intervals(vectors, -open_bound, x)$log_probability
    expect_figure(
      "log Phi, to -1e6", abs(found / pnorm(x, log.p = TRUE) - 1), 1e-12
    )
  })

  test_that(paste("the inverse of Phi is R's on", vectors), {
    tails <- 10^-seq(0.5, 300, length.out = 5000)
    u <- c(tails, 1 - tails[tails > 1e-15], seq(0.0005, 0.9995, 0.001))
    found <- intervals(vectors, -open_bound, open_bound, u)$quantile
    expect_figure("inverse of Phi", abs(found / qnorm(u) - 1), 1e-12)
  })

  test_that(paste("intervals have R's probabilities on", vectors), {
    x <- random_intervals(20000, 30)
    found <- intervals(vectors, x$lower, x$upper)
    exact <- log_probability(x$lower, x$upper)
    expect_figure(
      "interval probability", abs(found$log_probability - exact), 1e-12
    )
    slopes <- exp(dnorm(cbind(x$lower, x$upper), log = TRUE) - exact)
    errors <- cbind(-found$lower_slope, found$upper_slope) - slopes
    expect_figure("interval slopes", abs(errors) / rowSums(slopes), 1e-12)
  })

  test_that(paste("a quantile splits its interval as asked on", vectors), {
    for (reach in c(4, 30)) {
      x <- random_intervals(10000, reach)
      found <- intervals(vectors, x$lower, x$upper, x$uniform)$quantile
      whole <- log_probability(x$lower, x$upper)
      share <- exp(log_probability(x$lower, found) - whole)
      # One Newton step turns the error in the share into that of the quantile.
      error <- (share - x$uniform) * exp(whole - dnorm(found, log = TRUE))
      expect_figure(
        "quantile of an interval", abs(error) / pmax(1, abs(found)), 1e-12
      )
    }
  })

  test_that(paste("no jump occurs where intervals are mirrored on", vectors), {
    grid <- expand.grid(half = c(0.01, 0.5, 2, 6), u = seq(0.01, 0.99, 0.02))
    at <- function(shift) {
      found <- intervals(vectors, shift - grid$half, shift + grid$half, grid$u)
      c(found$quantile, found$mass)
    }
    expect_figure("jump across a + b = 0", abs(at(1e-14) - at(-1e-14)), 1e-12)
  })
}
