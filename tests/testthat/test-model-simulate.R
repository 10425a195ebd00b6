test_that("unstated loadings and variances are 1, and the rest 0", {
  data <- simulate_sem("f =~ a + b; g =~ c; y ~ f", 20000, seed = 1)
  expected <- diag(c(2, 2, 2, 1))
  expected[1, 2] <- expected[2, 1] <- 1
  expect_named(data, c("a", "b", "c", "y"))
  expect_lt(max(abs(cov(data) - expected)), 0.06)
  expect_lt(max(abs(colMeans(data))), 0.04)
})

test_that("stated paths, covariances and means are reproduced", {
  data <- simulate_sem(
    "y ~ 2*x + 3*1; x ~ 1*1; x ~~ 4*x + -1*z", 20000,
    seed = 1
  )
  expect_equal(colMeans(data), c(y = 5, x = 1, z = 0), tolerance = 0.03)
  expect_equal(cov(data)[, "y"], c(y = 17, x = 8, z = -2), tolerance = 0.03)
})

test_that("groups take their own values and labels", {
  data <- simulate_sem("y ~ c(0, 9)*1", c(a = 50, b = 70), seed = 1)
  expect_equal(data$group, rep(c("a", "b"), c(50, 70)))
  expect_equal(data$y > 4.5, data$group == "b")
  expect_equal(simulate_sem("y ~ 1", c(1, 1), seed = 1)$group, c("1", "2"))
})

test_that("a seed fixes the data and leaves R's stream alone", {
  withr::local_seed(5)
  before <- .Random.seed
  first <- simulate_sem("f =~ a + b", 5, seed = 1)
  expect_identical(.Random.seed, before)
  expect_false(identical(simulate_sem("f =~ a + b", 5), first))
  expect_identical(simulate_sem("f =~ a + b", 5, seed = 1), first)
})

test_that("impossible requests are errors", {
  expect_refusal(simulate_sem("a ~~ 2*b", 5), "No distribution")
  expect_refusal(simulate_sem("a ~~ b", 0.5), "whole number")
  expect_refusal(simulate_sem("a ~~ b", 5, seed = "a"), "seed")
  expect_refusal(simulate_sem("a | 0*t1", 5), "ordinalize")
})
