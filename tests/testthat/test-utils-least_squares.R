test_that("a curved valley is followed, and an open coefficient stays", {
  valley <- function(x) c(100 * (x[2] - x[1]^2), 10 * (1 - x[1]))
  found <- least_squares(valley, c(-1.2, 1, 7))
  expect_equal(found, c(1, 1, 7), tolerance = 1e-3)
})

test_that("a step that overshoots is halved", {
  expect_lt(abs(least_squares(function(x) 100 * atan(x), 3)), 1e-4)
})
