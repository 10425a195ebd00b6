# Every job that uses threads. `tools/check thread` runs this file under TSan.

test_that("a seed gives identical draws on 1, 2 and 4 threads", {
  skip_on_cran()
  model <- factor_model(one_factor_data(1100, c(2, 3, 4)))
  for (method in estimators) {
    for (chains in c(1L, 3L)) {
      draws <- function(threads, seed = 1L) {
        run_sampler(
          model, method, NULL, chains, 20L, seed,
          burnin = 40L, hardware = choose_hardware("cpu", threads)
        )$draws
      }
      single <- draws(1L)
      expect_identical(draws(2L), single)
      expect_identical(draws(4L), single)
    }
    expect_false(any(draws(1L, seed = 2L) == single))
  }
})

test_that("a whole warm-up of a metric in blocks does so too", {
  skip_on_cran()
  data <- cbind(one_factor_data(600, c(2, 3, 4, 3)), site = 1:3)
  model <- ogive_model("f =~ x1 + x2 + x3 + x4", data, group = "site")
  for (kind in transitions) {
    run <- function(threads) {
      run_sampler(
        model, "scores", 1L, 3L, 10L,
        burnin = 100L, hardware = choose_hardware("cpu", threads),
        transition = kind
      )[c("draws", "state")]
    }
    single <- run(1L)
    expect_length(single$state$roots, 3)
    expect_identical(run(4L), single)
  }
})

test_that("the work after a fit is the same on 1 and 4 threads", {
  skip_on_cran()
  model <- factor_model(one_factor_data(600, c(3, 3, 4, 2)))
  fit <- short_fit(model, burnin = 20, sample = 20)
  point <- withr::with_seed(1, stats::runif(600 * 4 + 12, -1, 1))
  results <- function(cores) {
    list(
      log_lik(fit, samples = 8, device = "cpu", cores = cores),
      predict(fit, ndraws = 5, device = "cpu", cores = cores),
      convergence_table(fit$draws, free_parameters(model), cores),
      log_density(model, coef(fit), "cpu", seed = 1, cores = cores)$gradient,
      log_density(model, point, "cpu", "augmented", cores = cores)$gradient,
      suppressWarnings(extend_fit(fit, 5, cores = cores))$draws
    )
  }
  expect_identical(results(4), results(1))
})

test_that("chains that share a device give the draws of chains in turn", {
  skip_without_opencl()
  draws <- function(threads) {
    run_sampler(
      factor_model(one_factor_data(40, c(3, 2, 2))), "scores", 1L, 3L, 10L,
      burnin = 10L, hardware = choose_hardware("opencl", threads)
    )$draws
  }
  expect_identical(draws(3L), draws(1L))
})

test_that("a job that is cancelled returns whole draws of every chain", {
  model <- factor_model(one_factor_data(300, c(3, 3, 4)))
  settings <- short_fit(model, chains = 3, burnin = 0, sample = 1)$settings
  settings[c("sample", "seconds", "origin")] <- list(100000L, Inf, NULL)
  raw <- cpp_sample(
    engine_input(model), choose_hardware("cpu", 2L), settings, NULL,
    function(fraction) fraction < 5e-4
  )
  draws <- as_run(raw, model, 3L)$draws
  expect_lt(nrow(draws), 1e5)
  expect_identical(
    draws, short_fit(model, chains = 3, burnin = 0, sample = nrow(draws))$draws
  )
})
