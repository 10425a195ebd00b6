term_names <- function(model) do.call(paste0, parse_syntax(model)$terms)

test_that("comments, semicolons and continued lines are read", {
  model <- c(
    "# a comment; f ~ z", "f =~ x1 + ! another", "  x2", "  + x3; y ~ f\r", "",
    "g = ~ x4"
  )
  expect_equal(term_names(model), c("f=~x1", "f=~x2", "f=~x3", "y~f", "g=~x4"))
})

test_that("both sides expand, and 1 and 0 are intercepts", {
  expect_equal(term_names("a + b ~ 1 + x"), c("a~1", "a~x", "b~1", "b~x"))
  expect_equal(parse_syntax("a ~ 0")$modifiers$number, 0)
})

test_that("a doubled plus is one, and a product is one name", {
  expect_equal(term_names("y ~ + x + + z +\n + x:z"), c("y~x", "y~z", "y~x:z"))
})

test_that("a line that starts with a minus may be a constraint of its own", {
  syntax <- parse_syntax("y ~ a*x + b*z\n-a == b\nd := a\n - b")
  expect_equal(syntax$constraints$lhs, "- a")
  expect_equal(syntax$defined$expression, "a - b")
})

test_that("a factor without indicators can be declared", {
  expect_equal(parse_syntax("p =~ 0; y ~ p")$latent, "p")
})

test_that("names may be in any alphabet, and tildes copied from a PDF", {
  expect_equal(term_names("\u03b7 =\u02dc gr\u00f6"), "\u03b7=~gr\u00f6")
})

test_that("unsupported syntax is refused by name", {
  refused <- c(
    "f <~ x1 + x2" = "<~", "class: 1\nf =~ x1" = "class:",
    "f =~ efa('e')*x1" = "efa", "y ~ rv('s')*x" = "rv",
    "x1 ~*~ x2" = "scale factor"
  )
  for (model in names(refused)) {
    expect_refusal(parse_syntax(model), refused[[model]])
  }
})

test_that("malformed statements are quoted back", {
  for (model in c(
    "f =~ x1 x2", "f =~ x1 - x2", "f =~ x1 +", "f =~", "f = x1", "y ~ (2*x",
    "f =~ x1 +\ng =~ x2", "f =~ x1\nx2", "y ~ *x", "y ~ x:"
  )) {
    expect_refusal(parse_syntax(model), "Cannot read")
  }
  expect_refusal(parse_syntax("# nothing"), "no formula")
  expect_refusal(parse_syntax(y ~ x), "must be text")
  expect_refusal(parse_syntax("y ~ y"), "not a parameter")
  expect_refusal(parse_syntax("y | a1"), "t1, t2")
  expect_refusal(parse_syntax(strrep("x", 2e6)), "limit")
})
