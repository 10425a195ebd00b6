noisy <- function(values, sd = 0.02) {
  matrix(rnorm(400 * length(values), rep(values, each = 400), sd), 400)
}

test_that("a link is least squares in each draw, leaving one out at a time", {
  withr::local_seed(1)
  x <- noisy(c(-2, -1, 0, 1, 3), 0.002)
  sds <- rep(c(1, 2, 1, 3, 1) / 500, each = 400)
  y <- noisy(1 + 2 * c(-2, -1, 0, 1, 3), sds)
  link <- anchored_link(y, list(1 + 0 * x, x), rep(TRUE, 5))
  weights <- 1 / apply(y - 2 * x, 2, var)
  slow <- t(vapply(1:20, function(d) {
    vapply(1:5, function(i) {
      line <- lm.wfit(cbind(1, x[d, -i]), y[d, -i], weights[-i])$coefficients
      y[d, i] - line[[1]] - line[[2]] * x[d, i]
    }, 0)
  }, numeric(5)))
  expect_lt(relative_error(link$left[1:20, ], slow), 0.01)
})

test_that("what breaks the link stops being an anchor, if most remain", {
  withr::local_seed(1)
  left <- function(values, anchors = rep(TRUE, length(values))) {
    y <- noisy(values)
    round(colMeans(anchored_link(y, list(1 + 0 * y), anchors)$left), 1)
  }
  expect_equal(left(c(3, 1, 1, 0, 1)), c(2, 0, 0, -1, 0))
  expect_equal(left(c(2, 1)), c(1, -1))
  expect_equal(left(c(3, 3, 1), c(FALSE, FALSE, TRUE)), c(2, 2, NA))
})
