noisy <- function(values, sd = 0.02) {
  matrix(rnorm(400 * length(values), rep(values, each = 400), sd), 400)
}

# The link that all quantities are equal.
level_link <- function(y, anchors = rep(TRUE, ncol(y)), prior_sd = Inf) {
  anchored_link(function(x) y - x, anchors, prior_sd)
}

test_that("a linear link is least squares, leaving one out at a time", {
  withr::local_seed(1)
  x <- c(-2, -1, 0, 1, 3)
  y <- noisy(1 + 2 * x, rep(c(1, 2, 1, 3, 1) / 5, each = 400))
  link <- anchored_link(
    function(b) y - rep(b[1] + b[2] * x, each = 400), rep(TRUE, 5), c(Inf, Inf)
  )
  weights <- 1 / apply(y, 2, var)
  slow <- vapply(1:5, function(i) {
    line <- lm.wfit(cbind(1, x[-i]), t(y[, -i]), weights[-i])$coefficients
    y[, i] - line[1, ] - line[2, ] * x[i]
  }, numeric(400))
  expect_equal(link$estimate, colMeans(slow), tolerance = 1e-6)
  expect_equal(link$sd, apply(slow, 2, sd), tolerance = 1e-6)
})

test_that("noise on either side does not shrink a link", {
  withr::local_seed(1)
  truth <- rnorm(300)
  x <- noisy(truth + rnorm(300, sd = 0.7), 0.7)
  y <- noisy(2 * truth + rnorm(300, sd = 0.7), 0.7)
  link <- fit_link(
    list(gaps = function(b) y - b * x, prior_mean = 0, prior_sd = Inf),
    rep(TRUE, 300)
  )
  # Least squares would give 2 / 1.49.
  expect_equal(link$coefficients, 2, tolerance = 0.1)
})

test_that("a prior counts as one more anchor", {
  withr::local_seed(1)
  y <- scale(noisy(c(0, 0))) + rep(c(1, 2), each = 400)
  link <- level_link(y, c(TRUE, FALSE), prior_sd = 1)
  expect_equal(link$estimate[2], 1.5, tolerance = 1e-6)
  expect_equal(link$sd[2]^2, var(y[, 2] - y[, 1] / 2) + 1 / 4, tolerance = 1e-6)
})

test_that("what breaks the link stops being an anchor, if most remain", {
  withr::local_seed(1)
  left <- function(x, ...) round(level_link(noisy(x), ...)$estimate, 1)
  expect_equal(left(c(3, 1, 1, 0, 1)), c(2, 0, 0, -1, 0))
  expect_equal(left(c(2, 1)), c(1, -1))
  expect_equal(left(c(3, 3, 1), c(FALSE, FALSE, TRUE)), c(2, 2, NA))
})

test_that("anchors that hide each other are dropped together", {
  withr::local_seed(1)
  shifted <- function(by) {
    y <- scale(noisy(numeric(10))) + rep(c(by, 0), 400 * c(3, 7))
    which(level_link(y)$weight == 0)
  }
  # At first each is only 3.9 * (7 / 9) / sqrt(10 / 9) = 2.9 SDs out.
  expect_equal(shifted(3.9), 1:3)
  expect_length(shifted(3), 0)
})
