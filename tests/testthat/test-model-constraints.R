survey <- survey_data(40)
loadings <- "f =~ x1 + a*x2 + b*x3 + c*x4 + d*x5"
build <- function(..., options = list()) {
  rlang::inject(theta_model(c(loadings, ...), survey, TRUE, !!!options))
}
unlabelled <- function(model) model$table[names(model$table) != "label"]

test_that("a tie is a tie, however it is spelt", {
  tied <- unlabelled(theta_model(sub("b", "a", loadings), survey, TRUE))
  spellings <- c(
    "a == b", "a - b == 0", "0 == 2*b - (a + a)", "a + c == c + b",
    "gap := a - b; gap == 0", "(a + b)/2 == a", ".p2. == .p3.", "-a == -b"
  )
  for (text in spellings) {
    model <- build(text)
    expect_identical(unlabelled(model), tied, label = text)
    expect_null(model$constraints)
  }
  expect_identical(
    unlabelled(build(options = list(constraints = "a == b"))), tied
  )
  implied <- build("a == c + d; b == d + c")
  expect_equal(implied$table$parameter[2], implied$table$parameter[3])
})

test_that("what equalities fix is fixed, also through a product", {
  table <- build("a + b == 3; a - b == 1; c == a * b / 4; 1/3 == d")$table
  expect_equal(table$value[2:5], c(2, 1, 0.5, 1 / 3))
  expect_equal(table$parameter[2:5], rep(0, 4))
})

test_that("a redundant equality costs no degree of freedom", {
  model <- build("a + b + c == 3; 2*c == 6 - 2*a - 2*b")
  expect_equal(count_free(model), count_free(build()) - 1)
})

test_that("a tie across kinds has one prior, the variance's", {
  model <- theta_model("y ~ v*u; y ~~ v*y", survey)
  expect_equal(model$table$prior[1:2], c("", "gamma(1,.5)[sd]"))
  fit <- short_fit(model)
  expect_identical(fit$draws[, , "y~u"], fit$draws[, , "y~~y"])
})

test_that("a nonlinear equality is solved for its left side, and says so", {
  expect_message(
    ogive_model(c(loadings, "c == a * b"), survey),
    "f=~x4",
    class = "ogive_derived"
  )
  start <- start_of(build("a * b == c * d; d^2 + c^2 == 2"))
  expect_equal(unname(start[2] * start[3]), unname(start[4] * start[5]))
  expect_equal(sum(start[4:5]^2), 2)
})

test_that("constraints that cannot hold or be solved are refused", {
  refused <- c(
    "a + b == 1; a + b == 2" = "cannot hold", "a == 1; a > 2" = "cannot hold",
    "a > b; b > c; c > a" = "No values were found",
    "a == b / 0" = "cannot hold", "a == sqrt(-1 - b^2)" = "No values",
    "a^3 + b^3 == 1" = "alone on its left", "a == b^2; b == a^3" = "each other",
    "a == sin(b)" = "sin.* cannot be used", "a > typo" = "typo.* not a label",
    "a == system(b)" = "system.* cannot be used",
    "f ~~ v*f; v < -1" = "No values were found"
  )
  for (text in names(refused)) expect_refusal(build(text), refused[[text]])
})

test_that("constraints count in identification if they set a scale", {
  free <- function(...) build("f =~ NA*x1 + e*x1", ...)
  for (text in c("a + b == 2", "a == b^2", "a == exp(b)")) {
    expect_no_warning(free(text))
  }
  for (text in c("a == -b", "a == b + c", "a > 1", "a == b * c / d")) {
    expect_warning(free(text), class = "ogive_unidentified")
  }
})

test_that("a factor is turned round only if its constraints allow it", {
  turns <- function(text) {
    length(model_reflections(build(text, options = list(std.lv = TRUE))))
  }
  for (text in c("a == -b", "a^2 < 4", "a * b > 0")) {
    expect_equal(turns(text), 1)
  }
  for (text in c("a > b", "a + b == 1", "a == b^2")) {
    expect_equal(turns(text), 0)
  }
})

test_that("a formula computes what R does", {
  values <- c(a = 0.3, b = -0.7, c = 1.9)
  look_up <- function(name) formula_step("row", match(name, names(values)))
  texts <- c(
    "-a + +b - (c / a)", "b^3 + b^-2 + c^0.5 + c^a + b^0", "abs(b)",
    "min(a, b, c) - max(a, b)", "sum(a, c(b, c)) * mean(c(a, b))",
    sprintf("%s(a)", c(names(formula_functions)[-1], "exp", "log", "pnorm"))
  )
  for (text in texts) {
    formula <- as_formula(parse_expression(text), look_up)
    expect_equal(
      run_formula(formula, function(i) values[[i]]),
      eval(str2lang(text), as.list(values)),
      label = text
    )
  }
})
