test_that("total variances match dense algebra", {
  model <- ogive_model(
    "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; g ~ f + u; y ~ g; x1 ~~ x4; y ~~ f",
    survey_data(), paste0("x", 1:6),
    group = "group", fixed.x = FALSE
  )
  value <- model$table$value + 0.1
  expect_equal(
    implied_variances(model, 2)(value)[model$variables$kind != "latent"],
    diag(dense_moments(model, value, 2)$covariance)
  )
})

test_that("a covariate's part counts in a factor's variance", {
  data <- survey_data()
  model <- ogive_model("f =~ x1 + x2 + x3; f ~ 2*u; f ~~ 1*f", data, TRUE)
  variances <- implied_variances(model, 1)(model$table$value)
  expect_equal(
    variances[model$variables$kind == "latent"], 1 + 4 * stats::var(data$u)
  )
})

test_that("a tail is the prior's only if a narrower prior would cut it", {
  led <- function(...) {
    model <- ogive_model(one_factor_syntax, one_factor_answers(), TRUE, ...)
    z <- stats::qnorm(stats::ppoints(1000))
    draws <- cbind("f=~x2" = 1 + z / 4, "f=~x3" = -exp(1 + z), "f=~x4" = 30 + z)
    model$table$name[prior_led_loadings(model, draws)]
  }
  expect_equal(led(), "f=~x3")
  expect_length(led(dp = c(lambda = "normal(0,5)")), 0)
})

test_that("a marker is weak only beside a stronger item", {
  weak <- function(variance, loading, syntax = one_factor_syntax) {
    model <- ogive_model(syntax, one_factor_answers(), TRUE)
    free <- model$table[model$table$parameter > 0, ]
    values <- ifelse(free$op == "=~", loading, variance)
    weak_markers(model, rbind(values))$name
  }
  expect_equal(weak(0.01, -10), "f=~x1")
  expect_length(weak(0.01, 1), 0)
  expect_length(weak(1, 10), 0)
  expect_length(weak(0.01, 10, "f =~ x1 + 1*x2 + x3 + x4"), 0)
})
