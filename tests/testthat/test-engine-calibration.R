# A short version of tools/studies/calibration.R, which finds only gross errors.

cases <- c(
  calibration_cases, item_calibrations(1)[c("3PL", "nominal", "moderated")]
)

for (name in names(cases)) {
  test_that(paste("true values have uniform ranks in the case", name), {
    skip_on_cran()
    turn <- match(name, names(cases)) %% 2 + 1
    result <- calibrate(cases[[name]], 12, transitions[turn])
    expect_gt(result$adjusted_p, calibration_level)
  })
}

test_that("a few replications notice a prior that is not the true one", {
  skip_on_cran()
  result <- calibrate(calibration_controls$shifted, 25)
  expect_lt(result$adjusted_p, calibration_level)
})

test_that("the check of ranks notices a bias, and either wrong spread", {
  even <- qnorm(ppoints(500))
  smallest_p <- function(z) min(uniformity_p(pnorm(z)))
  expect_gt(smallest_p(even), 0.5)
  for (z in list(even + 0.25, even * 1.2, even / 1.2)) {
    expect_lt(smallest_p(z), 1e-4)
  }
})
