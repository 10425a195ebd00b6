skip_if_not_installed("ggplot2")

test_that("the prior is drawn beside a posterior that stays in sight", {
  fit <- survey_fit()
  withr::local_seed(1)
  state <- .Random.seed
  picture <- plot(fit, "prior", pars = c("f=~x3", "y~u", "y~~y"))
  expect_identical(.Random.seed, state)
  expect_drawable(picture)
  data <- picture$data
  tight <- data[data$parameter == "f=~x3" & data$source == "Prior", ]
  expect_lt(max(abs(tight$density - exp(-2 * (tight$value - 1)^2))), 0.1)
  for (name in c("y~u", "y~~y")) {
    window <- range(data$value[data$parameter == name])
    expect_gt(diff(range(fit$draws[, , name])) / diff(window), 0.25)
  }
  expect_true(all(is.finite(data$density)))
  fit$settings$prisamp <- TRUE
  expect_refusal(plot(fit, "prior"), "no posterior to compare")
})
