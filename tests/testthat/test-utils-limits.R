numbered <- function(prefix, n) paste0(prefix, seq_len(n))

sum_of <- function(names) paste(names, collapse = " + ")

# Two categories in every item and group.
binary_data <- function(items, groups = 1) {
  data <- as.data.frame(matrix(0:1, 2 * groups, items))
  names(data) <- numbered("x", items)
  cbind(data, g = rep(seq_len(groups), each = 2))
}

expect_limit <- function(code, pattern) {
  withr::local_options(cli.condition_width = Inf)
  testthat::expect_error(code, pattern, class = "ogive_limit")
}

test_that("variables are counted before the data are read", {
  roles <- function(model) variable_roles(parse_syntax(model))
  models <- list(
    items = function(n) paste("f =~", sum_of(numbered("x", n))),
    covariates = function(n) paste("y ~", sum_of(numbered("x", n))),
    factors = function(n) paste(sum_of(numbered("f", n)), "=~ x")
  )
  for (what in names(models)) {
    most <- limits[[what]]$most
    expect_type(roles(models[[what]](most)), "list")
    expect_limit(ogive_model(models[[what]](most + 1), "no data"), what)
  }
})

test_that("an identifier given as the group is refused", {
  build <- function(groups) {
    ogive_model("x1 ~~ x2", binary_data(2, groups), TRUE, group = "g")
  }
  expect_length(build(200)$groups, 200)
  expect_limit(build(201), "201 groups; the limit is 200.\n.*right column")
})

test_that("parameters are counted over groups, and with the default ones", {
  outcomes <- function(n) paste(sum_of(numbered("x", n)), "~ g")
  expect_limit(
    ogive_model(outcomes(200), binary_data(200, 2), TRUE), "20,300 free"
  )
  expect_limit(ogive_model(outcomes(700), binary_data(700, 2), TRUE), "200,000")
  expect_limit(simulate_sem(outcomes(400), rep(1, 199)), "200,000")
  expect_limit(simulate_sem("y ~ x", rep(1, 201)), "201 groups")
})

test_that("syntax is refused by its length and by what it expands to", {
  expect_limit(parse_syntax(rep("# a comment", 1e5)), "bytes of syntax")
  expect_limit(parse_syntax(strrep("y~x;", 25001)), "25,001 statements")
  many <- sum_of(numbered("x", 1000))
  expect_limit(parse_syntax(paste(many, "~~", many)), "1,000,000 statements")
  expect_limit(
    parse_syntax(paste("y ~", strrep("1*", 50001), "x")), "values in modifiers"
  )
  expect_limit(parse_syntax(paste("y ~", strrep("x", 2001))), "one name")
  expect_limit(parse_syntax(rep("d := 1", 2001)), "definitions")
})

test_that("expressions and priors work up to their limits, and no further", {
  build <- function(...) {
    ogive_model(c("x1 ~~ a*x2", paste0(...)), binary_data(2), TRUE)
  }
  value <- function(model) defined_draws(model, matrix(0.5, 1, 3))[[1]]
  nested <- function(n) build("d := ", strrep("(", n), "a", strrep(")", n))
  expect_equal(value(nested(30)), 0.5)
  expect_limit(nested(31), "brackets")
  expect_equal(value(build("d := ", strrep("-", 1999), "a")), -0.5)
  expect_limit(build("d := ", strrep("-", 2000), "a"), "one expression")
  expect_limit(build("x1 ~ ", strrep("-", 2000), "1*1"), "one expression")
  expect_limit(build("x1 ~ ", strrep("c(", 31), "1*1"), "brackets")
  long <- paste0("normal(0, 1.", strrep("0", 2000), ")")
  expect_limit(ogive_priors(nu = long), "prior")
  expect_refusal(ogive_priors(nu = "normal(0, 1e-300)"), "above 1e-50")
  expect_refusal(ogive_priors(nu = "normal(normal(0, 1), 1)"), "plain numbers")
})

test_that("a simulation too large for memory is refused", {
  withr::local_options(ogive.max_memory = 1e9)
  expect_refusal(simulate_sem("y ~ x", 2e9), "memory")
})
