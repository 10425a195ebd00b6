skip_if_not_installed("ggplot2")

test_that("the heat map shows each pair's residual, and marks a clear one", {
  data <- simulate_sem(
    paste(one_factor_syntax, "+ x5 + x6; x2 ~~ c(0, -0.6)*x5"),
    c(north = 200, south = 200),
    seed = 1
  )
  fit <- short_fit(paste(one_factor_syntax, "+ x5 + x6"), data, group = "group")
  picture <- plot(fit, "residuals", ndraws = 50)
  expect_drawable(picture)
  expected <- as.data.frame(residuals(fit, "polychoric", ndraws = 50))
  expect_equal(picture$data$estimate, expected$estimate)
  marked <- picture$layers[[2]]$data
  expect_true("x2 x5 south" %in% paste(marked$column, marked$row, marked$group))

  few <- plot(fit, "residuals", items = c("x5", "x1"), groups = 2, ndraws = 50)
  expect_equal(paste(few$data$column, few$data$row), "x5 x1")
  expect_refusal(plot(fit, "residuals", items = "x1"), "two items or more")
})
