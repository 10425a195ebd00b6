skip_if_not_installed("ggplot2")

test_that("blavaan's way of asking for a plot works, or gets a remedy", {
  fit <- one_factor_fit()
  picture <- plot(fit, pars = 1:4, plot.type = "trace")
  expect_equal(levels(picture$data$parameter), names(coef(fit))[1:4])
  expect_invisible(plot(fit, plot.type = "intervals", showplot = FALSE))
  expect_refusal(plot(fit, 1:4), "pars = 1:4")
  expect_refusal(plot(fit, plot.type = "acf"), "bayesplot::mcmc_acf")
  expect_refusal(plot(fit, "trace", plot.type = "trace"), "not both")
})

test_that("every kind of model is drawn, or told why not", {
  reasons <- c(
    "continuous curves" = "no category curves",
    "no_factor curves" = "need a factor",
    "no_factor test_information" = "need a factor"
  )
  for (kind in names(model_kinds)) {
    for (type in c("intervals", "curves", "test_information", "residuals")) {
      draw <- function() plot(kind_fit(kind), type, ndraws = 3)
      case <- paste(kind, type)
      if (case %in% names(reasons)) {
        expect_refusal(draw(), reasons[[case]])
      } else {
        finite <- is.finite(draw()$data$estimate)
        expect_identical(unique(finite), TRUE, label = case)
      }
    }
  }
})

test_that("draws from the prior are drawn, and labelled as such", {
  fit <- one_factor_fit(prisamp = TRUE)
  expect_match(plot(fit, "curves", ndraws = 3)$labels$caption, "^Prior means")
  expect_refusal(plot(fit, "residuals"), "needs the posterior")
})
