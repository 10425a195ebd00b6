test_that("columns are described as R's own functions would", {
  withr::local_seed(1)
  slow <- function(x) {
    c(mean(x), sd(x), quantile(x, c(0.05, 0.95, 0.5), names = FALSE))
  }
  for (n in c(1, 2, 21, 1000)) {
    draws <- cbind(
      rnorm(n, 1e6), rcauchy(n)^3, rpois(n, 1), 0.1, c(rnorm(n - 1), Inf)
    )
    found <- unname(as.matrix(describe_columns(draws, 0.9, FALSE, FALSE)))
    for (j in 1:5) expect_equal(found[j, ], slow(draws[, j]))
    expect_identical(found[4, -2], rep(0.1, 4))
  }
  expect_identical(found[4, 2], 0)
  draws[3, 1:2] <- c(NA, NaN)
  found <- describe_columns(draws, 0.9, TRUE, TRUE)
  expect_identical(unique(unlist(found[1:2, ])), NA_real_)
})
