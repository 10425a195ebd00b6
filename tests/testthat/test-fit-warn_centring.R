age_fit <- function(centre, ordered = TRUE) {
  syntax <- paste(one_factor_syntax, "; f ~ age")
  data <- simulate_sem(paste(one_factor_syntax, "; f ~ 0.5*age"), 200, seed = 1)
  if (ordered) data[1:4] <- data[1:4] > 0
  data$age <- data$age + centre
  short_fit(syntax, data, dp = c(lambda = "normal(1,.3)"), sample = 200)
}

test_that("a slope that the thresholds' prior shrinks is named", {
  centred <- age_fit(0)
  shifted <- age_fit(30)
  expect_lt(coef(shifted)[["f~age"]], coef(centred)[["f~age"]] / 2)
  expect_match(attr(shifted, "warnings")$ogive_uncentred, "f~age.*Centre age")
  expect_null(attr(centred, "warnings")$ogive_uncentred)
})

test_that("an origin that does no harm gives no warning", {
  expect_null(attr(age_fit(3), "warnings")$ogive_uncentred)
  expect_null(attr(age_fit(30, FALSE), "warnings")$ogive_uncentred)
})
