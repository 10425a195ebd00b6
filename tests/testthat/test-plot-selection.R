skip_if_not_installed("ggplot2")

test_that("parameters are chosen by name, label, kind, item and group", {
  fit <- survey_fit()
  shown <- function(...) plot(fit, "intervals", ...)$data$name
  expect_equal(shown(pars = c("b2", "f =~ x3")), c("y~f.g2", "f=~x3"))
  expect_equal(
    shown(pars = "loadings", groups = "south"), c("f=~x2.g2", "f=~x3.g2")
  )
  expect_setequal(
    shown(items = "x3", groups = 1), c("f=~x3", "x1~~x3", "x3|t1")
  )
  expect_setequal(
    shown(factors = "f", groups = 1),
    c("f=~x2", "f=~x3", "y~f", "x1~~x3", "f~~f")
  )
  expect_refusal(shown(pars = "gap", items = "x1"), "No free parameter")
})

test_that("a choice of something that the model lacks is named", {
  model <- ogive_model(one_factor_syntax, one_factor_answers(), TRUE)
  fit <- stand_in_fit(model)
  expect_refusal(plot(fit, item = "x1"), "nearest match is \"items\"")
  expect_refusal(plot(fit, items = "X1"), "nearest match is \"x1\"")
  expect_refusal(plot(fit, factors = "{g}"), "\"\\{g\\}\" is not among")
  expect_refusal(plot(fit, groups = 2), "from 1 to 1")
  expect_refusal(plot(fit, pars = 99), "from 1 to 12")
  expect_refusal(plot(fit, pars = character()), "at least one")
  expect_refusal(plot(fit, "curves", pars = 1), "does not apply")
  expect_refusal(plot(fit, "curves", limits = c(1, -1)), "lower first")
  expect_refusal(plot(fit, level = 95), "between 0 and 1")
})
