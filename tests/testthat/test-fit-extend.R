extended <- function(fit, ..., cores = 1) {
  suppressWarnings(extend_fit(fit, ..., cores = cores))
}

expect_same_run <- function(fit, unbroken) {
  parts <- c("draws", "transitions", "diagnostics", "tuning", "state")
  expect_identical(fit[parts], unbroken[parts])
}

test_that("an extended fit equals an unbroken one, for every kind of model", {
  makers <- list(
    function(...) one_factor_fit(control = list(method = "scores"), ...),
    function(...) one_factor_fit(std.lv = TRUE, burnin = 0, ...),
    function(...) one_factor_fit(prisamp = TRUE, ...),
    function(...) survey_fit(burnin = 100, ...),
    function(...) short_fit("y ~ u + v", survey_data(30), chains = 1, ...)
  )
  for (make in makers) {
    fit <- unserialize(serialize(make(sample = 1), NULL))
    fit <- extended(extended(fit, 19, cores = 2))
    expect_same_run(fit, make(sample = 40))
    expect_identical(fit$settings$sample, 40L)
  }
})

test_that("thinning goes on", {
  fit <- extended(one_factor_fit(sample = 30, thin = 3), 15)
  expect_same_run(fit, one_factor_fit(sample = 45, thin = 3))
  expect_refusal(one_factor_fit(sample = 30, thin = 31), "more than `sample`")
})

test_that("the timings add up, and the data keep their name", {
  answers <- one_factor_answers()
  fit <- suppressWarnings(
    ocfa(one_factor_syntax, answers, TRUE, sample = 20, cores = 1)
  )
  longer <- extended(fit)
  expect_equal(phase_seconds(longer, "warmup"), phase_seconds(fit, "warmup"))
  expect_gt(phase_seconds(longer, "sampling"), phase_seconds(fit, "sampling"))
  expect_equal(longer$data_name, "answers")
})

test_that("a device extends exactly, and its fit goes on without it", {
  skip_without_opencl()
  on_device <- function(sample) {
    suppressWarnings(ocfa(
      factor_model(one_factor_data(40, c(3, 2, 2))),
      n.chains = 2, burnin = 20, sample = sample, seed = 1, device = "opencl",
      cores = 2, control = list(method = "scores")
    ))
  }
  fit <- on_device(5)
  unbroken <- on_device(8)
  expect_same_run(extended(fit, 3), unbroken)
  expect_equal(
    extended(fit, 3, device = "cpu")$draws, unbroken$draws,
    tolerance = 1e-6
  )
  fit$settings$device <- "a card that is gone"
  expect_message(extended(fit, 3), "is not here")
})

test_that("a state that is damaged or another model's is refused", {
  fit <- one_factor_fit(sample = 5)
  damage <- list(
    roots = 1, roots = list(diag(2)), moves = list(diag(2)), centre = "a",
    transition = "gibbs", refresh_interval = 0L, long_share = 2,
    replicates = 1000L, step_size = NaN, windows = NULL,
    chains = list(1, 2), auxiliaries = list(0, 0), tuned_at = 0,
    auxiliaries = rev(fit$state$auxiliaries)
  )
  for (i in seq_along(damage)) {
    broken <- fit
    broken$state[[names(damage)[i]]] <- damage[[i]]
    expect_refusal(extended(broken), "saved state is damaged")
  }
  other <- fit
  other$model$responses[1:10, 1] <- 1
  expect_refusal(extended(other), "another model")
  fit$draws <- fit$draws[1:2, , ]
  expect_refusal(extended(fit), "has been changed")
})

test_that("bad arguments are refused", {
  fit <- one_factor_fit(sample = 5)
  expect_refusal(extend_fit(list()), "must come from")
  expect_refusal(extended(fit, 0), "sample")
  expect_refusal(extended(fit, .Machine$integer.max), "draws would take")
})
