test_that("fitted() gives each group's implied moments under lavaan's names", {
  model <- ogive_model(
    "f =~ x1 + x2 + y", survey_data(), c("x1", "x2"),
    group = "group"
  )
  found <- fitted(still_fit(model, 2))
  expect_named(found, c("north", "south"))
  exact <- dense_moments(model, group = 2)
  expect_equal(unname(found$south$cov), exact$covariance)
  expect_equal(unname(found$south$mean), exact$mean)
  expect_equal(found$south$th[["x2|t3"]], start_of(model)[["x2|t3.g2"]])
})

test_that("covariates keep their sample moments", {
  data <- survey_data()
  found <- fitted(still_fit(ogive_model("y ~ start(2)*u", data), 1))
  variance <- mean((data$u - mean(data$u))^2)
  expect_equal(found$cov["u", ], c(y = 2, u = 1) * variance)
  expect_length(found$th, 0)
})
