test_that("the distribution function matches mvtnorm's at every correlation", {
  skip_if_not_installed("mvtnorm")
  withr::local_seed(1)
  n <- 1500
  a <- stats::rnorm(n, sd = 2)
  # Nearly equal limits are the hard case when the correlation is high.
  b <- sample(c(-1, 1), n, TRUE) * a + stats::rnorm(n) * 10^runif(n, -4, 0.5)
  rho <- c(
    runif(n - 500, -1, 1), rep(c(-0.99, 0.99), 100),
    c(-1, 1) * (1 - 10^runif(300, -9, -1))
  )
  expected <- vapply(seq_len(n), function(i) {
    mvtnorm::pmvnorm(
      upper = c(a[i], b[i]), corr = matrix(c(1, rho[i], rho[i], 1), 2),
      algorithm = mvtnorm::TVPACK()
    )[1]
  }, 0)
  expect_lt(max(abs(bivariate_normal(a, b, rho) - expected)), 1e-8)
})

test_that("infinite limits and extreme correlations give the closed forms", {
  x <- c(-1.2, 0, 0.3, 2)
  expect_equal(bivariate_normal(x, Inf, 0.7), pnorm(x))
  expect_equal(bivariate_normal(Inf, x, -0.7), pnorm(x))
  expect_equal(bivariate_normal(-Inf, c(x, Inf, -Inf), 0.7), rep(0, 6))
  expect_equal(bivariate_normal(Inf, Inf, 1), 1)
  expect_equal(bivariate_normal(x, 0.3, 0), pnorm(x) * pnorm(0.3))
  expect_equal(bivariate_normal(x, 0.3, 1), pnorm(pmin(x, 0.3)))
  expect_equal(bivariate_normal(x, 0.3, -1), pmax(pnorm(x) - pnorm(-0.3), 0))
  rho <- c(-0.9, 1e-20, 0.5)
  expect_equal(bivariate_normal(0, 0, rho), 0.25 + asin(rho) / (2 * pi))
})

test_that("missing values and empty vectors pass through", {
  expect_equal(
    bivariate_normal(c(NA, 0, 0), 0, c(0.5, NA, 0)), c(NA, NA, 0.25)
  )
  expect_identical(bivariate_normal(numeric(), 1, 0.5), numeric())
})
