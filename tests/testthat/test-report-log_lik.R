for (factors in 1:2) {
  test_that(paste("log_lik() and LOO match a grid of", factors, "factors"), {
    fit <- grid_fit(factors)
    exact <- grid_log_lik(fit)
    found <- log_lik(fit, cores = 1)
    expect_identical(dim(found), c(200L, 150L))
    expect_identical(found[, 4], numeric(200))
    errors <- rowSums(found) - rowSums(exact)
    expect_figure("a draw's summed log-likelihood", abs(errors), 0.2)
    expect_lt(abs(log(sd(errors) / attr(found, "integration")[["se"]])), 0.7)

    elpd <- function(x) x$estimates["elpd_loo", "Estimate"]
    reference <- suppressWarnings(loo::loo(exact[, -4], r_eff = rep(1, 149)))
    own <- suppressWarnings(loo::loo(fit, cores = 1))
    expect_figure("elpd_loo", abs(elpd(own) - elpd(reference)), 0.5)
  })
}

test_that("the sum equals log_density() under either estimator", {
  predicting <- ogive_model(
    "f =~ x1 + x2 + x3; x4 ~ f + x1 + u; y ~ x4", survey_data(20),
    paste0("x", 1:4),
    group = "group", group.equal = "thresholds", allow_constant = TRUE
  ) |> suppressWarnings()
  for (model in list(crowded_model(), predicting)) {
    exact <- log_density(
      model, start_point(model), "cpu",
      gradient = FALSE, samples = 4096, seed = 1, cores = 1
    )
    found <- log_lik(still_fit(model, 2), samples = 4096, cores = 1)
    expect_lt(max(abs(rowSums(found) - exact$log_lik)), 0.05)
  }
})

test_that("continuous answers get their normal density, person by person", {
  skip_if_not_installed("mvtnorm")
  model <- ogive_model("f =~ x1 + x2 + x3 + y", survey_data(30))
  moments <- dense_moments(model)
  expect_equal(
    log_lik(still_fit(model, 1), cores = 1)[1, ],
    mvtnorm::dmvnorm(model$responses, moments$mean, moments$covariance, TRUE),
    tolerance = 1e-4
  )
})

test_that("a common pattern gets more samples than a rare one", {
  variances <- function(which, samples) 0.1 / samples^2
  samples <- allot_samples(c(1000, 1), variances, 1e5)
  expect_gt(samples[1], 50 * samples[2])
  expect_lte(sum(c(1000, 1)^2 * variances(1:2, samples)), 0.05^2)
  expect_lte(sum(allot_samples(rep(1, 100), variances, 2000)), 2000)
})

test_that("equal rows are pooled, and only those", {
  responses <- cbind(c(1, 1, NA, NA, 1, 1), c(2, 2, 2, 2, 2, 2 + 1e-12))
  patterns <- response_patterns(
    list(responses = responses, group = c(1, 1, 1, 1, 2, 1))
  )
  expect_identical(patterns$of, c(1L, 1L, 2L, 2L, 3L, 4L))
  expect_identical(patterns$count, c(2L, 2L, 1L, 1L))
})

test_that("new rows get the likelihood of the same fitted rows", {
  fit <- grid_fit(2)
  rows <- decode_rows(fit$model)[c(30, 4, 7), ]
  arguments <- list(fit, ndraws = 5, samples = 1024, cores = 1)
  expect_equal(
    do.call(log_lik, c(arguments, list(newdata = rows))),
    do.call(log_lik, arguments)[, c(30, 4, 7)],
    tolerance = 1e-5, ignore_attr = TRUE
  )
  empty <- log_lik(fit, newdata = rows[2, ], ndraws = 2, cores = 1)
  expect_identical(c(empty), c(0, 0))
})

test_that("threads and devices change nothing", {
  fit <- grid_fit(2)
  one <- log_lik(fit, ndraws = 10, cores = 1)
  expect_identical(log_lik(fit, ndraws = 10, cores = 2), one)
  skip_without_opencl()
  expect_equal(
    log_lik(fit, ndraws = 10, device = "opencl", cores = 1), one,
    tolerance = 1e-9
  )
})

test_that("bad arguments are named", {
  fit <- grid_fit(1)
  expect_refusal(log_lik(fit, ndraw = 5), "ndraws")
  expect_refusal(log_lik(fit, samples = 2), "from 4 to 65536")
  withr::local_options(ogive.max_memory = 1e4)
  expect_refusal(log_lik(fit), "Lower `ndraws`")
})

test_that("propagation replaces the lattice only where it errs less", {
  fit <- grid_fit(2)
  draws <- spaced_draws(fit, NULL)[rep(1:200, 3), ]
  attr(draws, "rows") <- 1:600
  propagate <- propagation_pass(fit$model, draws)
  coarse <- likelihood_plan(fit, fit$model, draws, 8, 1, 1)
  plan <- try_propagation(coarse, propagate)
  expect_identical(plan$integration[["samples"]], 0)
  expect_lt(plan$integration[["se"]], coarse$integration[["se"]])

  found <- block_likelihoods(plan, 1, "cpu")[1:200, ]
  patterns <- plan$blocks[[1]]
  exact <- grid_log_lik(fit)[, plan$patterns$rows[patterns]]
  errors <- (found - exact) %*% plan$patterns$count[patterns]
  expect_lt(sqrt(mean(errors^2)), 1.5 * plan$integration[["se"]])

  # An error that is the same at every draw is taken off, and another is not.
  shifted <- try_propagation(coarse, function(...) propagate(...) + 1)
  expect_equal(block_likelihoods(shifted, 1, "cpu")[1:200, ], found)
  wrong <- try_propagation(coarse, function(...) 1.5 * propagate(...))
  expect_identical(wrong, coarse)
})
