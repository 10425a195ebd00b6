test_that("arithmetic is elementwise over the named values", {
  values <- list(a = c(1, 4), exp = 2)
  expect_equal(evaluate_arithmetic(quote(sqrt(a) * exp), values), c(2, 4))
  expect_equal(evaluate_arithmetic(quote(max(a, 2)), values), c(2, 4))
  expect_equal(evaluate_arithmetic(quote(pnorm(0) * pi)), pi / 2)
})

test_that("nothing outside arithmetic can be reached", {
  for (text in c("nchar(1)", "base::nchar(1)", "(function() 1)()", "a <- 1")) {
    expression <- parse_expression(text)
    expect_refusal(evaluate_arithmetic(expression, list(a = 1)), "cannot be")
  }
  expect_refusal(evaluate_arithmetic(quote(letters)), "letters")
  expect_refusal(
    evaluate_arithmetic(quote(nchar(nchar)), list(nchar = 1)), "not give"
  )
})
