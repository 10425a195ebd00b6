fit <- survey_fit()

test_that("coef() and vcov() are the moments of the free parameters", {
  free <- setdiff(dimnames(fit$draws)$variable, "gap")
  expect_equal(coef(fit), apply(fit$draws, 3, mean)[free])
  expect_equal(coef(fit)[["f=~x2.g2"]], coef(fit)[["f=~x2"]])
  expect_equal(dimnames(vcov(fit)), list(free, free))
  expect_equal(
    vcov(fit)["y~f", "f~~f"],
    stats::cov(c(fit$draws[, , "y~f"]), c(fit$draws[, , "f~~f"]))
  )
  expect_refusal(coef(fit, type = "user"), "type")
})

test_that("nobs() counts the persons who answered", {
  expect_equal(nobs(fit), 119)
})
