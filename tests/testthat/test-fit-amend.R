survey <- survey_data(40)

test_that("added modifiers replace those that they contradict", {
  text <- c(
    "f =~ x1 + a*x2 + a*start(2)*x3 + b*x4 # four items",
    "x1 + x2 ~~ 0.1*x4; y ~ 0*1 + prior('normal(0,1)')*f; d := b"
  )
  table <- function(add) {
    survey_table(amend_syntax(text, add), parameterization = "theta")
  }
  expect_identical(amend_syntax(text, "x1 ~~ x3"), c(text, "x1 ~~ x3"))
  expect_identical(table("y ~ prior('normal(0,1)')*f"), table(NULL))
  changed <- table("f =~ NA*x3 + 0.5*x4; x4 ~~ NA*x1; y ~ 2*1")
  expect_equal(changed[c("f=~x2", "f=~x3"), "parameter"], 1:2)
  expect_equal(
    changed[c("f=~x3", "f=~x4", "x2~~x4", "y~1"), "value"], c(2, 0.5, 0.1, 2)
  )
  expect_gt(changed["x1~~x4", "parameter"], 0)
  expect_equal(changed["f=~x4", "label"], "b")
})

test_that("a ladder's step can be amended", {
  ladder <- suppressWarnings(suppressMessages(invariance_ladder(
    "f =~ x1 + x2 + x3 + x4", survey, TRUE,
    group = "group", n.chains = 1, sample = 50, seed = 1, cores = 1
  )))
  step <- ladder$fits$intercepts
  gain <- function(add) {
    count_free(update(step, add = add, do.fit = FALSE)) - count_free(step$model)
  }
  expect_equal(gain("x1 ~~ x2"), 2)
  expect_equal(gain("f =~ c(NA, NA)*x2"), 1)
  expect_equal(gain("x2 ~~ c(1, 1)*x2"), -1)
  expect_equal(gain("f ~ c(0, m)*1; gap := m"), 0)
})
