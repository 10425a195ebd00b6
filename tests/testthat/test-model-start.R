smallest_start_eigenvalue <- function(syntax, ...) {
  model <- ogive_model(syntax, survey_data(), TRUE, ...)
  min(eigen(dense_moments(model)$residual)$values)
}

test_that("covariance matrices start positive definite", {
  for (syntax in c(
    "x1 ~~ 0.8*x2 + -0.8*x3; x2 ~~ x3",
    "x1 ~~ x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9",
    "f =~ x1 + x2; g =~ x4 + x5; f ~~ 9*g",
    "f =~ x1 + x2; g =~ x4 + x5; f ~~ a*g; x1 ~~ a*x4; g ~~ 0.01*g"
  )) {
    expect_gt(smallest_start_eigenvalue(syntax), 0)
  }
  expect_refusal(survey_table("x1 ~~ 1.2*x2"), "positive definite.*x1~~x2")
})

test_that("thresholds increase around fixed and tied ones", {
  for (syntax in c(
    "x1 | 3*t1", "x1 | -3*t4", "x1 | 0*t1 + 0.001*t4", "x1 | start(2)*t2",
    "x1 | a*t1; x2 | a*t4 + 5*t1", "x1 | a*t1 + b*t4; x2 | a*t2 + b*t3"
  )) {
    table <- survey_table(syntax)
    cuts <- table[table$op == "|", ]
    cuts <- cuts[order(cuts$row, cuts$col), ]
    expect_true(all(diff(matrix(cuts$value, 4)) > 0))
    expect_lte(length(unique(cuts$value[cuts$label == "a"])), 1)
  }
  expect_refusal(survey_table("x1 | 1*t1 + 0*t3"), "x1.*increasing")
  expect_refusal(survey_table("x1 | a*t1 + a*t3"), "x1.*increasing")
})

test_that("positive-only parameters start positive", {
  data <- transform(survey_data(), y = -y - 5)
  table <- survey_table(
    "y ~ prior('half_normal(1)')*u + prior('lognormal(0,1)')*1",
    data = data
  )
  expect_true(all(table$value > 0))
  expect_refusal(survey_table("y ~~ start(-1)*y"), "only be positive")
})

test_that("tied rows start equal", {
  table <- survey_table(
    "f =~ x1 + x2 + y; g =~ x4 + x5 + z; g ~ f + u; y ~~ z",
    group = "group", group.equal = group_equal_keywords
  )
  free <- table[table$parameter > 0, ]
  expect_equal(free$value, free$value[match(free$parameter, free$parameter)])
})

test_that("one person is enough when the categories are declared", {
  data <- data.frame(a = ordered(1, 1:3), b = TRUE, y = 2)
  expect_warning(
    model <- ogive_model("f =~ a + b + y", data, allow_constant = TRUE),
    class = "ogive_empty_category"
  )
  expect_true(all(is.finite(model$table$value)))
})
