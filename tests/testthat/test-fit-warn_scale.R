scale_warning <- function(unit, centre = 0, ...) {
  data <- centre + unit * simulate_sem(one_factor_syntax, 200, seed = 1)
  fit <- short_fit(one_factor_syntax, data, ..., sample = 200)
  attr(fit, "warnings")$ogive_prior_scale
}

test_that("data too large for the default priors are named, with the remedy", {
  expect_match(scale_warning(1000), "x1~~x1.*std.ov.*ogive_diagnostics")
  expect_match(scale_warning(50, centre = 500), "x1~1")
})

test_that("each remedy silences the warning", {
  expect_null(scale_warning(1000, std.ov = TRUE))
  wide <- "gamma(1,.001)[sd]"
  expect_null(
    scale_warning(1000, dp = c(theta = wide, psi = wide, nu = "normal(0,1000)"))
  )
})

test_that("estimates that the priors hardly move give no warning", {
  expect_null(scale_warning(0.001))
  expect_null(scale_warning(10, centre = 100))
  expect_null(scale_warning(1, centre = 2000))
})
