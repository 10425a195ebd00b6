test_that("every format of posterior holds the same named draws", {
  fit <- survey_fit()
  formats <- c("", "_array", "_df", "_list", "_matrix", "_rvars")
  for (format in formats) {
    draws <- getExportedValue("posterior", paste0("as_draws", format))(fit)
    expect_s3_class(draws, paste0("draws", format))
    expect_equal(posterior::variables(draws), c(names(coef(fit)), "gap"))
    expect_equal(posterior::nchains(draws), 2)
    expect_equal(c(unclass(posterior::as_draws_array(draws))), c(fit$draws))
  }
  expect_equal(
    fit$draws[, , "gap"], fit$draws[, , "y~f"] - fit$draws[, , "y~f.g2"]
  )
})
