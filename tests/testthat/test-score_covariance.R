test_that("the series matches the sum of bivariate probabilities", {
  rho <- c(-1, -0.95, -0.9, -0.4, 0, 0.05, 0.6, 0.89, 0.9, 0.91, 0.999, 1)
  a <- outer(seq_along(rho) / 10, c(-2.5, -1, 0.2), "+")
  for (b in list(a, a[, 2, drop = FALSE] / 2)) {
    slow <- vapply(seq_along(rho), function(i) {
      sum(outer(a[i, ], b[i, ], function(x, y) {
        bivariate_normal(x, y, rho[i]) - pnorm(x) * pnorm(y)
      }))
    }, 0)
    for (rows in c(list(seq_along(rho)), seq_along(rho))) {
      scores <- lapply(list(a, b), function(cuts) {
        ordinal_score(cuts[rows, , drop = FALSE], series_length(rho[rows]))
      })
      fast <- score_covariance(scores[[1]], scores[[2]], rho[rows])
      expect_lt(max(abs(fast - slow[rows])), 1e-7)
    }
  }
})

test_that("a score's variance, and its covariance with a normal, are right", {
  cuts <- c(-1, 0.3, 0.8)
  score <- ordinal_score(rbind(cuts), 1)
  p <- diff(pnorm(c(-Inf, cuts, Inf)))
  expect_equal(unname(score$variance), sum(p * (1:4)^2) - sum(p * 1:4)^2)
  means <- -diff(dnorm(c(-Inf, cuts, Inf))) / p
  expect_equal(
    unname(score_covariance(score, linear_score(3), 0.95)),
    3 * 0.95 * sum(p * 1:4 * means)
  )
})
