skip_if_not_installed("bayesplot")

fit <- one_factor_fit()
fit$transitions$divergent[] <- 0L
fit$transitions$divergent[7, 2] <- 1L

test_that("the extractors give each chain's own diagnostics", {
  np <- bayesplot::nuts_params(fit)
  expect_equal(dim(np), c(600, 4))
  divergent <- np[np$Parameter == "divergent__" & np$Value == 1, ]
  expect_equal(c(divergent$Chain, divergent$Iteration), c(2, 7))
  energy <- bayesplot::nuts_params(fit, "energy__")
  expect_equal(energy$Value[energy$Chain == 2], fit$transitions$energy[, 2])
  lp <- bayesplot::log_posterior(fit)
  expect_equal(lp$Value[lp$Chain == 2], fit$transitions$log_density[, 2])

  x <- fit$draws[, , "f~~f"]
  expect_equal(bayesplot::rhat(fit, "f~~f"), c("f~~f" = posterior::rhat(x)))
  expect_identical(posterior::rhat(fit), bayesplot::rhat(fit))
  expect_equal(
    bayesplot::neff_ratio(fit)[["f~~f"]],
    suppressWarnings(posterior::ess_bulk(x)) / 100
  )
  expect_refusal(bayesplot::nuts_params(fit, "energy"), "\"energy__\"")
})

test_that("bayesplot draws a fit as it is", {
  withr::local_pdf(NULL)
  # Some releases of bayesplot use what ggplot2 has since deprecated.
  withr::local_options(lifecycle_verbosity = "quiet")
  trace <- bayesplot::mcmc_trace(fit, "f~~f")
  expect_equal(trace$data$value, c(fit$draws[, , "f~~f"]))

  skip_if_not_installed("gridExtra")
  # A violin needs several points.
  fit$transitions$divergent[1:3, ] <- 1L
  np <- bayesplot::nuts_params(fit)
  expect_s3_class(
    bayesplot::mcmc_pairs(fit, c("f=~x2", "f~~f"), np = np), "bayesplot_grid"
  )
  expect_s3_class(
    bayesplot::mcmc_nuts_divergence(np, bayesplot::log_posterior(fit)),
    "bayesplot_grid"
  )
})
