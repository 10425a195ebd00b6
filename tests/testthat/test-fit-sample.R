# Eight exchangeable binary items, so that the posterior has two parameters.
grid_model <- function(factor_sd) {
  data <- one_factor_data(40, rep(2, 8), factor_sd)
  ogive_model(
    c(paste0("f =~ 1*", names(data)), paste(names(data), "| a*t1")), data
  )
}

# The exact quartiles under the default priors, by the midpoint rule.
grid_quartiles <- function(model) {
  axes <- list(cut = seq(-3.5, 2, 0.02), log_sd = seq(-1.5, 2.5, 0.02))
  counts <- tabulate(rowSums(model$responses == 2) + 1, 9)
  nodes <- seq(-5.5, 5.5, 0.05)
  log_mass <- vapply(axes$log_sd, function(log_sd) {
    p <- pnorm(outer(-axes$cut, exp(log_sd) * nodes, "+"))
    patterns <- vapply(0:8, function(k) {
      (p^k * (1 - p)^(8 - k)) %*% dnorm(nodes)
    }, axes$cut)
    drop(log(patterns) %*% counts) + dnorm(axes$cut, 0, 1.5, log = TRUE) +
      dgamma(exp(log_sd), 1, 0.5, log = TRUE) + log_sd
  }, axes$cut)
  mass <- proportions(exp(log_mass - max(log_mass)))
  stopifnot(sum(mass[-c(1, nrow(mass)), -c(1, ncol(mass))]) > 1 - 1e-5)
  quartiles <- function(axis, mass) {
    approx(cumsum(mass), axis + 0.01, quartile_probs, ties = min)$y
  }
  list(error = 0, value = rbind(
    "x1|t1" = quartiles(axes$cut, rowSums(mass)),
    "f~~f" = exp(2 * quartiles(axes$log_sd, colSums(mass)))
  ))
}

test_that("draws match a grid, however noisy the estimator", {
  for (factor_sd in c(1, 3)) {
    model <- grid_model(factor_sd)
    exact <- grid_quartiles(model)
    for (kind in transitions) {
      for (method in estimators) {
        run <- run_sampler(
          model, method,
          replicates = 1L, sample = 10000L, transition = kind
        )
        draws <- run$draws[, , rownames(exact$value)]
        expect_figure(
          sprintf("|z|, grid, factor SD %d, %s, %s", factor_sd, method, kind),
          abs(quartile_z(quartiles_of(draws), exact)), 4
        )
      }
    }
  }
  # The last run is the noisy one: many of its refreshes are rejected.
  expect_figure("its accepted refreshes", mean(run$transitions$refreshed), 0.8)
})

test_that("the two estimators agree on a larger model", {
  model <- ogive_model(
    "
      f =~ x1 + x2 + x3 + y; g =~ x4 + x5 + x6 + z; h =~ x7 + x8 + x9
      f + g ~ u + v; x1 ~~ x4
    ",
    survey_data(100), paste0("x", 1:9)
  )
  quartiles <- lapply(1:2, function(i) {
    quartiles_of(run_sampler(model, estimators[i], seed = i)$draws)
  })
  expect_figure(
    "|z| between the estimators", abs(do.call(quartile_z, quartiles)), 4
  )
})

test_that("split steps that are far too long are halved, and stay exact", {
  # The priors alone: the log of an SD has a long tail and a steep one.
  model <- grid_model(1)
  settings <- short_fit(
    model,
    prisamp = TRUE, burnin = 0, sample = 1, control = list(transition = "split")
  )$settings
  run <- sample_posterior(model, settings, choose_hardware("cpu"))
  run$state[c("step_size", "long_share")] <- list(0.9, 0.3)
  run$state$roots <- lapply(run$state$roots, `*`, 3)
  run$state$chains <- lapply(run$state$chains, function(chain) {
    chain[c("position", "gradient")] <- list(
      chain$position / 3, chain$gradient * 3
    )
    chain
  })
  settings$sample <- 20000L
  run <- sample_posterior(model, settings, choose_hardware("cpu"), run)
  expect_gt(mean(run$transitions$depth > 0), 0.3)
  exact <- list(error = 0, value = rbind(
    "x1|t1" = qnorm(quartile_probs, 0, 1.5),
    "f~~f" = qgamma(quartile_probs, 1, 0.5)^2
  ))
  z <- quartile_z(quartiles_of(run$draws[, , rownames(exact$value)]), exact)
  expect_figure("|z| against the prior, with halved steps", abs(z), 4)
})

test_that("the warm-up takes the split transition where it pays", {
  model <- factor_model(one_factor_data(1000, rep(4, 8)))
  tuned <- function(model, ...) run_sampler(model, "auto", NULL, 4L, 20L, ...)
  run <- tuned(model)
  expect_identical(run$tuning$transition, "split")
  expect_lte(median(run$transitions$steps), 3)
  expect_lt(run$tuning$burnin, tuned(model, transition = "nuts")$tuning$burnin)
  expect_identical(tuned(model, burnin = 50L)$tuning$transition, "nuts")
  # The log of this SD is almost flat on one side, and has a wall on the other.
  skewed <- factor_model(
    one_factor_data(50, rep(2, 3)),
    dp = c(psi = "gamma(0.02,1)[sd]")
  )
  expect_identical(tuned(skewed, prisamp = TRUE)$tuning$transition, "nuts")
})

test_that("long arcs are for long tails", {
  share <- function(...) {
    model <- factor_model(one_factor_data(...))
    run <- run_sampler(model, "auto", sample = 1L, transition = "split")
    run$state$long_share
  }
  expect_equal(share(1000, rep(4, 8)), 0)
  # Three binary items cannot tell a large loading from a huge one.
  expect_gt(share(300, rep(2, 3), 1.5), 0.25)
})

test_that("a refresh is rare only where the estimate's noise is slight", {
  interval <- function(model, method) {
    run_sampler(
      model, method, 1L,
      sample = 1L, transition = "split"
    )$state$refresh_interval
  }
  precise <- factor_model(one_factor_data(300, rep(5, 12)))
  expect_gt(interval(precise, "scores"), 1)
  expect_equal(interval(grid_model(3), "sequential"), 1)
})
