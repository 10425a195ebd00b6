test_that("a variance near 0 has the posterior of a grid, under any prior", {
  data <- simulate_sem("y1 ~~ 1*y1; y2 ~~ 1*y2", 400, seed = 1)
  syntax <- c(
    "f =~ 1*y1 + 1*y2", "y1 ~~ 1*y1", "y2 ~~ 1*y2", "y1 + y2 ~ 0*1"
  )
  # The grid is even in the root of the SD.
  sd <- seq(0.0005, 1, 0.001)^2
  log_lik <- vapply(sqrt(1 + 2 * sd^2), function(spread) {
    sum(dnorm(rowSums(data) / sqrt(2), 0, spread, log = TRUE))
  }, 0)
  priors <- list(
    "gamma(1,.5)[sd]" = dgamma(sd, 1, 0.5),
    "gamma(.5,2)[sd]" = dgamma(sd, 0.5, 2),
    "half_normal(0.1)[var]" = dnorm(sd^2, 0, 0.1) * sd
  )
  probs <- c(0.05, 0.5, 0.95)
  for (prior in names(priors)) {
    mass <- exp(log_lik - max(log_lik)) * priors[[prior]] * sqrt(sd)
    mass <- proportions(mass)
    exact <- stats::approx(cumsum(mass) - mass / 2, sd, probs, ties = min)$y
    fit <- short_fit(syntax, data, dp = c(psi = prior), sample = 2000)
    draws <- sqrt(posterior::extract_variable_matrix(fit$draws, "f~~f"))
    errors <- stats::quantile(draws, probs) - exact
    expect_figure(
      "|z|, quantiles of a variance near 0",
      abs(errors / posterior::mcse_quantile(draws, probs)), 4
    )
    expect_gt(min(fit$diagnostics[c("ess_bulk", "ess_tail")]), 1200)
  }
})

test_that("the sampler's coordinates lead back to any start", {
  syntax <- "
    i =~ 1*x1 + 1*x2 + 1*x3 + 1*x4; s =~ 0*x1 + 1*x2 + 2*x3 + 3*x4
    s ~~ start(%g)*s; i ~~ start(0)*s
  "
  for (variance in c(1e-12, 1e-4, 0.3, 1e4)) {
    model <- ogive_model(sprintf(syntax, variance), survey_data(30))
    probe <- probe_density(
      model, choose_hardware("cpu"),
      coordinates = "standardized"
    )
    start <- start_point(model)
    expect_equal(probe$parameters[, 1], unname(start), tolerance = 1e-9)
    expect_equal(probe$parameters[names(start) == "s~~s", 1] / variance, 1)
  }
})

test_that("a factor that the data do not need causes no divergences", {
  data <- simulate_sem(paste0("g =~ y", 1:7), 500, seed = 1)
  fit <- short_fit(
    c(paste0("g =~ y", 1:7), paste0("f =~ y", 4:7)), data,
    orthogonal = TRUE, sample = 500
  )
  expect_lt(stats::median(fit$draws[, , "f~~f"]), 0.01)
  expect_lte(sum(fit$transitions$divergent), 5)
  expect_lt(max(fit$diagnostics$rhat), 1.05)
})

test_that("a small bifactor model takes the estimator that cannot stick", {
  general <- paste0("g =~ x", 1:10)
  specific <- paste0("s", rep(1:2, each = 5), " =~ x", 1:10)
  data <- simulate_sem(c(general, specific), 500, seed = 1) |>
    ordinalize(5, seed = 1)
  method <- function(syntax) {
    fit <- short_fit(
      syntax, data, TRUE,
      orthogonal = TRUE, chains = 1, burnin = 5, sample = 5
    )
    fit$tuning$method
  }
  expect_identical(method(c(general, specific)), "sequential")
  expect_identical(method(specific), "scores")
})
