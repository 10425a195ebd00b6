test_that("arithmetic is elementwise over the named values", {
  values <- list(a = c(1, 4), exp = 2)
  expect_equal(evaluate_arithmetic(quote(sqrt(a) * exp), values), c(2, 4))
  expect_equal(evaluate_arithmetic(quote(max(a, 2)), values), c(2, 4))
  expect_equal(evaluate_arithmetic(quote(pnorm(0) * pi)), pi / 2)
})

test_that("sums, products and means act on each draw", {
  at <- function(text) {
    evaluate_arithmetic(parse_expression(text), list(a = c(1, 4), b = 2:3))
  }
  expect_equal(at("sum(a, b)^2"), c(9, 49))
  expect_equal(at("prod(c(a, b), 2)"), c(4, 24))
  expect_equal(at("mean(c(a, b, sum(a, b)))"), c(2, 14 / 3))
  expect_equal(at("max(c(a, b))"), c(2, 4))
  expect_refusal(at("mean(a, b)"), "mean\\(c\\(a, b")
  expect_equal(at(sprintf("sum(%s)", toString(rep("a", 990)))), c(990, 3960))
  expect_equal(at(sprintf("%ssum(a)", strrep("a + ", 990))), c(991, 3964))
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
