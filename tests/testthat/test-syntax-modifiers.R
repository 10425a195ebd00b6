test_that("modifiers fix, free, label and start parameters", {
  table <- survey_table(
    "f =~ NA*x1 + a*x1 + (1/4)*x2 + -1e-1*x3 + 'b'*start(2)*x4 + 0.3?x5"
  )
  expect_equal(table$parameter[1:5], c(1, 0, 0, 2, 3))
  expect_equal(table$label[1:5], c("a", "", "", "b", ""))
  expect_equal(table$value[2:5], c(0.25, -0.1, 2, 0.3))
})

test_that("c() gives each group its own modifier", {
  table <- survey_table(
    "f =~ x1 + c(0.5, NA)*x2 + prior(c('normal(1,1)', 'normal(2,1)'))*x3",
    group = "group"
  )
  expect_equal(table[c("f=~x2", "f=~x2.g2"), "parameter"] > 0, c(FALSE, TRUE))
  expect_equal(table[c("f=~x3", "f=~x3.g2"), "prior_a"], c(1, 2))
  expect_refusal(survey_table("f =~ x1 + c(1, 2)*x2"), "2 values")
})

test_that("brackets and rep() mean what they do in lavaan", {
  data <- survey_data(60)
  for (terms in c(
    "(b)*x2 + + (b)*x3", "rep(0.5, 2)*x2 + c(rep(NA, 2))*x3",
    "rep('a', 2)*x2 + rep(c('b', 'c'), 1)*x3"
  )) {
    expect_as_in_lavaan(paste("f =~ x1 +", terms), data, group = "group")
  }
  # lavaan 0.7 no longer reads named arguments.
  labels <- function(terms) {
    survey_table(paste("f =~ x1 +", terms), group = "group")$label
  }
  expect_equal(
    labels("rep('a', times = 2)*x2 + rep(c('b', 'c'), each = 1)*x3"),
    labels("c(a, a)*x2 + c(b, c)*x3")
  )
  expect_refusal(survey_table("y ~ rep(1)*u"), "values and a count")
  expect_refusal(survey_table("y ~ rep(1, 1e9)*u"), "limit")
})

test_that("one label for several groups ties them, with a message", {
  expect_message(
    table <- survey_table("f =~ x1 + a*x2 + x3", group = "group"), "single"
  )
  expect_equal(table["f=~x2.g2", "parameter"], table["f=~x2", "parameter"])
})

test_that("contradictory and unreadable modifiers are errors", {
  expect_refusal(survey_table("f =~ x1 + 1*x2; f =~ 2*x2"), "two different")
  expect_refusal(survey_table("f =~ x1 + c(1, )*x2"), "lacks a value")
  expect_refusal(survey_table("f =~ x1 + (1/0)*x2"), "finite")
  expect_refusal(survey_table("f =~ x1 + prior(normal(0, 1))*x2"), "quotes")
})

test_that("a modifier is never run as code", {
  withr::local_options(ogive_probe = NULL)
  for (template in c(
    "y ~ %s*u", "y ~ start(%s)*u", "y ~ c(%s)*u", "y ~ rep(1, %s)*u",
    "y ~ rep(%s, 1)*u", "y ~ lower(%s)*u", "y ~ a*u; a > %s",
    "y ~ a*u; d := sum(a, %s)"
  )) {
    model <- sprintf(template, "options(ogive_probe = 1)")
    expect_refusal(survey_table(model), "options")
  }
  expect_null(getOption("ogive_probe"))
})
