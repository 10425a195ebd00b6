skip_if_not_installed("bridgesampling")

marginal <- function(fit, ...) {
  bridgesampling::bridge_sampler(fit, ..., device = "cpu", cores = 1)
}
# Short chains may disagree a little.
quietly <- function(code) suppressWarnings(code, classes = "ogive_unconverged")
brief_fit <- function(...) suppressMessages(short_fit(..., sample = 400))

test_that("it equals a grid integral with each way of fixing signs", {
  data <- evidence_data()
  found <- vapply(sign_conventions, function(way) {
    fit <- convention_fit(way, data, n.chains = 2, sample = 300)
    quietly(marginal(fit, person_samples = 64))$logml
  }, 0)
  expect_figure(
    "log marginal likelihood less a grid's",
    abs(found - grid_marginals(data, sign_conventions)), 0.05
  )
})

test_that("a weak first item does not disturb the count of signs", {
  data <- evidence_data(c(0.1, 0.9, 1.1))
  ways <- sign_conventions[c("std_lv", "lopsided")]
  found <- vapply(ways, function(way) {
    fit <- convention_fit(way, data, n.chains = 2, sample = 300)
    quietly(marginal(fit, person_samples = 64))$logml
  }, 0)
  expect_lt(max(abs(found - grid_marginals(data, ways))), 0.05)
})

test_that("free thresholds give the Dirichlet-multinomial's probability", {
  data <- evidence_data()[1:2]
  exact <- sum(vapply(data, function(x) {
    lgamma(3) - lgamma(3 + length(x)) + sum(lgamma(1 + table(x)))
  }, 0))
  for (dp in list("neutral", c(tau = "dirichlet(1)"))) {
    fit <- brief_fit("x1 ~~ 0*x2", data, TRUE, dp = dp)
    found <- quietly(marginal(fit))
    expect_lt(abs(found$logml - exact), 0.03)
  }
})

test_that("a covariance matrix gives what its data give", {
  data <- simulate_sem("f =~ a + b + c", 200, seed = 1)
  fits <- list(
    brief_fit("f =~ a + b + c", data, dp = "neutral"),
    brief_fit(
      "f =~ a + b + c",
      sample.cov = cov(data), sample.mean = colMeans(data), sample.nobs = 200,
      dp = "neutral", std.lv = TRUE
    )
  )
  found <- quietly(lapply(fits, marginal, person_samples = 4))
  expect_lt(abs(found[[1]]$logml - found[[2]]$logml), 0.1)
  expect_lt(found[[1]]$errors[["integration"]], 1e-4)
})

test_that("a prior's measured integral is the true one", {
  for (name in c("scalar", "chain", "inequality")) {
    case <- constant_cases[[name]]
    known <- case$truth == 0
    model <- constant_model(case, if (known) "blavaan" else "neutral")
    found <- prior_integral(model, 1, measure = known)
    expect_lt(abs(found$logml - case$truth), 4 * found$se)
    expect_lt(found$se, 0.02)
  }
})

test_that("the error grows with that of the integration, and covers it", {
  fit <- brief_fit("N =~ N1 + N2 + N3", psych::bfi[1:200, ], TRUE)
  fine <- quietly(marginal(fit, person_samples = 128))
  expect_warning(
    rough <- quietly(marginal(fit, person_samples = 4)), "person_samples",
    class = "ogive_imprecise"
  )
  expect_gt(rough$errors[["integration"]], 10 * fine$errors[["integration"]])
  expect_lt(abs(rough$logml - fine$logml), 3 * rough$se)
  expect_equal(rough$se, sqrt(sum(rough$errors^2)))
  expect_equal(bridgesampling::error_measures(rough)$cv, rough$se)
  expect_equal(summary(rough)$Coefficient_of_Variation, rough$se)
  expect_output(print(rough), "SE.*integration")
  withr::local_seed(1)
  before <- .Random.seed
  expect_identical(suppressWarnings(marginal(fit, person_samples = 4)), rough)
  expect_identical(.Random.seed, before)
})

test_that("the shortfall of either kind of integration is measured", {
  fit <- grid_fit(2)
  draws <- spaced_draws(fit, 48)
  exact <- rowSums(grid_log_lik(fit))[attr(draws, "rows")]
  plan <- likelihood_plan(fit, fit$model, draws, 4, 1, 1)
  quick <- c(plan, list(
    propagate = propagation_pass(fit$model, draws),
    offset = rep(0.01, length(plan$samples))
  ))
  for (each in list(plan, quick)) {
    found <- integration_shortfall(each, 1:48)
    missed <- exact - total_log_lik(each, "cpu")
    error <- sqrt(found$se^2 + var(missed) / 48)
    expect_lt(abs(found$shortfall - mean(missed)), 4 * error)
    expect_gt(abs(found$shortfall), 4 * found$se)
  }
})

test_that("with nothing free it is the likelihood", {
  model <- sign_conventions$marker$model
  model[1] <- "f =~ 1*x1 + 1*x2 + 1*x3; f ~~ 1*f"
  data <- evidence_data()
  found <- marginal(brief_fit(model, data, TRUE))
  point <- list(list(density = function(a, b, c) {
    (abs(a - 1) + abs(b - 1) + abs(c - 1) < 1e-9) / 0.4^3
  }))
  expect_lt(abs(found$logml - grid_marginals(data, point, 0.4)), 4 * found$se)
})

test_that("a mode that the draws leave out gets a warning", {
  data <- evidence_data(c(0.1, 0.9, 1.1))
  fit <- convention_fit(sign_conventions$positive, data, sample = 200)
  expect_warning(
    quietly(marginal(fit, person_samples = 16)),
    class = "ogive_modes"
  )
})

test_that("what has no marginal likelihood is refused", {
  expect_refusal(marginal(one_factor_fit(prisamp = TRUE)), "from the prior")
  expect_refusal(marginal(one_factor_fit(sample = 10)), "at least 100 draws")
  expect_refusal(marginal(kind_fit("shrunk")), "horseshoe")
  expect_refusal(marginal(school_fit()), "survey's design")
  expect_refusal(marginal(one_factor_fit(), method = "warp3"), "`method`")
  expect_refusal(marginal(one_factor_fit(), person_samples = 1), "person_samp")
  twice <- rep(list(one_factor_answers()), 2)
  imputed <- short_fit(one_factor_syntax, twice, TRUE)
  expect_refusal(marginal(imputed), "one data set")
})

test_that("the bridge's error allows for autocorrelated draws", {
  withr::local_seed(1)
  found <- replicate(200, {
    drawn <- c(arima.sim(list(ar = 0.8), 400, sd = 0.6))
    proposed <- rnorm(400, 1)
    bridge <- list(
      q11 = dnorm(drawn, log = TRUE), q12 = dnorm(drawn, 1, log = TRUE),
      q21 = dnorm(proposed, log = TRUE), q22 = dnorm(proposed, 1, log = TRUE)
    )
    bridge$logml <- uniroot(interval = c(-2, 2), function(z) {
      with(bridge, sum(plogis(q21 - q22 - z) - plogis(q12 - q11 + z)))
    })$root
    c(bridge$logml, bridge_error(bridge, 2))
  })
  expect_equal(mean(found[2, ]) / sd(found[1, ]), 1, tolerance = 0.15)
})
