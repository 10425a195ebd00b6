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

test_that("confint() gives the summary's credible intervals", {
  rows <- as.data.frame(summary(fit, level = 0.9))
  rows <- rows[match(names(coef(fit)), rows$name), ]
  limits <- confint(fit, level = 0.9)
  expect_equal(dimnames(limits), list(rows$name, c("5%", "95%")))
  expect_equal(unname(limits), cbind(rows$lower, rows$upper))
  expect_equal(confint(fit, "f~~f"), confint(fit)["f~~f", , drop = FALSE])
  expect_equal(confint(fit, 3:2), confint(fit)[3:2, ])
  expect_refusal(confint(fit, "f~~g"), "not a free parameter")
  expect_refusal(confint(fit, 99), "names or positions")
  expect_refusal(confint(fit, level = 95), "between 0 and 1")
})

test_that("confint() takes labels and definitions", {
  fit <- survey_fit()
  limits <- confint(fit, c("b2", "gap", "f =~ x3"), level = 0.8)
  draws <- pooled_draws(fit)[, c("y~f.g2", "gap", "f=~x3")]
  expect_equal(rownames(limits), c("b2", "gap", "f =~ x3"))
  expect_equal(
    limits, t(apply(draws, 2, quantile, c(0.1, 0.9))),
    ignore_attr = TRUE
  )
  expect_refusal(confint(fit, "b3"), "nearest match")
})
