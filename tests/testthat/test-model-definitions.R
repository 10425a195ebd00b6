test_that("definitions use labels, fixed values and earlier definitions", {
  model <- ogive_model(
    "y ~ 2*k*v + a*u; z ~ a*u + b*y
     indirect := a*b
     total := indirect +
       exp(k)
     one := 1",
    survey_data()
  )
  free <- model$table$name[model$table$parameter > 0]
  draws <- matrix(seq_len(2 * length(free)), 2, dimnames = list(NULL, free))
  indirect <- draws[, "y~u"] * draws[, "z~y"]
  expect_equal(
    defined_draws(model, draws),
    cbind(indirect, total = indirect + exp(2), one = 1)
  )
})

test_that("a model without definitions gives no columns", {
  model <- ogive_model("y ~ u", survey_data())
  expect_equal(dim(defined_draws(model, matrix(1, 4, 3))), c(4, 0))
})

test_that("bad definitions are refused when the model is built", {
  define <- function(text) survey_table(c("y ~ a*u", text))
  expect_refusal(define("d := a*b"), "\"b\"")
  expect_refusal(define("d := e; e := a"), "\"e\"")
  expect_refusal(define("d := nchar(a)"), "nchar")
  expect_refusal(define("d := 'a'"), "not give a number")
  expect_refusal(define("a := 2"), "no label")
  expect_refusal(define("d := (a"), "Cannot read")
})

test_that("a definition that is NaN at some draws is named with their share", {
  names <- c("ratio", "root")
  draws <- array(1, c(4, 1, 2), list(NULL, NULL, names))
  fit <- list(model = list(defined = data.frame(name = names)), draws = draws)
  expect_silent(warn_undefined_draws(fit))
  fit$draws[1, 1, "root"] <- NaN
  expect_warning(warn_undefined_draws(fit), ": root (25%).", fixed = TRUE)
})
