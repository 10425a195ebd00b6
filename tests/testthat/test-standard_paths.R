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
