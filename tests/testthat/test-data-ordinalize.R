grid <- data.frame(a = qnorm(ppoints(5000)), b = ppoints(5000), id = "x")

test_that("default cuts are evenly spaced between jittered quantiles", {
  cut <- ordinalize(grid, 5, seed = 1)$a
  q <- withr::with_seed(1, (1 + runif(1, -0.1, 0.1)) / 5)
  expected <- pnorm(seq(qnorm(q), qnorm(1 - q), length.out = 4))
  expect_equal(ecdf(cut)(1:4), expected, tolerance = 1e-3)
  binary <- ordinalize(grid, 2, seed = 1)$a
  expect_equal(mean(binary == 1), q * 5 / 2, tolerance = 1e-3)
})

test_that("only the chosen columns are cut, each to its own count", {
  expect_equal(ordinalize(grid, 3, "a", seed = 1)[-1], grid[-1])
  cut <- ordinalize(grid, c(b = 2, a = 7), seed = 1)
  expect_identical(c(max(cut$a), max(cut$b)), c(7L, 2L))
})

test_that("given thresholds are used, and NA stays", {
  data <- data.frame(a = c(-1, 0, NA, 2), b = 1:4)
  expect_equal(ordinalize(data, thresholds = c(0, 1))$a, c(1, 1, NA, 3))
  expect_equal(
    ordinalize(data, thresholds = list(b = 2.5)),
    transform(data, b = c(1, 1, 2, 2))
  )
})

test_that("a seed leaves R's stream alone", {
  withr::local_seed(5)
  before <- .Random.seed
  expect_identical(ordinalize(grid, 3, seed = 1), ordinalize(grid, 3, seed = 1))
  expect_identical(.Random.seed, before)
})

test_that("bad arguments are errors", {
  expect_refusal(ordinalize(grid), "ncat")
  expect_refusal(ordinalize(grid, 1), "ncat")
  expect_refusal(ordinalize(grid, 2:4), "one for each")
  expect_refusal(ordinalize(grid, 3, "id"), "finite numbers")
  expect_refusal(ordinalize(grid, 3, "A"), "nearest match is \"a\"")
  expect_refusal(ordinalize(grid, thresholds = 2:1), "increasing")
  expect_refusal(ordinalize(grid, 4, thresholds = 0), "one more")
})
