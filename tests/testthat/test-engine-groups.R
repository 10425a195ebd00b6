# Groups that share nothing are accepted one by one.

count_parts <- function(model, ...) {
  state <- short_fit(model, burnin = 0, sample = 1, ...)$state
  length(state$chains[[1]]$log_density)
}

test_that("groups are parts only if neither a tie nor a prior links them", {
  data <- cbind(one_factor_data(300, rep(3, 4)), site = 1:3)
  grouped <- function(...) {
    ogive_model("f =~ x1 + x2 + x3 + x4", data, group = "site", ...)
  }
  expect_equal(count_parts(grouped()), 3)
  expect_equal(count_parts(grouped(dp = "neutral")), 3)
  expect_equal(count_parts(grouped(group.equal = "loadings")), 1)
  loosely <- grouped(group.equal = "loadings", wiggle = "loadings")
  expect_equal(count_parts(loosely), 1)
  expect_equal(count_parts(loosely, prisamp = TRUE), 1)
})

test_that("each part is its own group's density", {
  data <- simulate_sem(one_factor_syntax, 150, seed = 1)
  data$site <- 1:3
  model <- ogive_model(one_factor_syntax, data, group = "site")
  settings <- short_fit(model, chains = 1, burnin = 0, sample = 1)$settings
  settings[c("seconds", "origin")] <- list(0, NULL)
  parts_at <- function(point) {
    settings$inits <- parameter_points(model, point)
    state <- cpp_sample(
      engine_input(model), choose_hardware("cpu"), settings, NULL,
      function(fraction) TRUE
    )$state
    state$chains[[1]]$log_density
  }
  whole_at <- function(point) {
    at <- log_density(model, point, "cpu", gradient = FALSE, cores = 1)
    at$log_prior + at$log_lik
  }
  # An intercept moves no Jacobian.
  start <- start_point(model)
  moved <- replace(start, "x1~1.g2", 3)
  expect_equal(
    parts_at(moved) - parts_at(start),
    c(0, whole_at(moved) - whole_at(start), 0)
  )
})

test_that("a group that meets a limit leaves the others exact", {
  # Two flat correlations are valid inside the unit circle, which makes each a
  # Beta(1.5, 1.5) between -1 and 1.
  data <- cbind(one_factor_data(120, rep(2, 3)), site = 1:4)
  model <- suppressWarnings(ogive_model(
    "x1 ~~ x2; x1 ~~ x3; x2 ~~ 0*x3", data,
    group = "site"
  ))
  run <- run_sampler(
    model, "sequential",
    sample = 1500L, prisamp = TRUE, transition = "split"
  )
  expect_length(run$state$chains[[1]]$log_density, 4)
  expect_gt(mean(run$transitions$divergent), 0.1)
  names <- grep("~~", dimnames(run$draws)[[3]], value = TRUE)
  exact <- matrix(
    2 * qbeta(quartile_probs, 1.5, 1.5) - 1, 8, 3,
    byrow = TRUE, dimnames = list(names, NULL)
  )
  z <- quartile_z(
    quartiles_of(run$draws[, , names]), list(error = 0, value = exact)
  )
  expect_figure("|z| within limits, by group", abs(z), 4)
})

test_that("more groups need no more steps, and have their own posteriors", {
  data <- one_factor_data(200, rep(4, 6))
  sampled <- function(copies) {
    data <- cbind(data[rep(1:200, copies), ], site = rep(1:copies, each = 200))
    model <- ogive_model(
      paste("f =~", names(data)[1:6]), data,
      group = if (copies > 1) "site"
    )
    run_sampler(model, "scores", 1L, sample = 500L, transition = "split")
  }
  one <- sampled(1)
  many <- sampled(12)
  expect_lt(one$tuning$step_size / many$tuning$step_size, 1.4)
  names <- dimnames(one$draws)[[3]]
  last <- many$draws[, , paste0(names, ".g12")]
  dimnames(last)[[3]] <- names
  z <- quartile_z(quartiles_of(last), quartiles_of(one$draws))
  expect_figure("|z| of one group among twelve", abs(z), 4)
})

test_that("of many losing moves, only the least bad are tried alone", {
  # Seven groups of two factors. The last has moved both.
  moved <- rbind(FALSE, c(rep(c(TRUE, FALSE), 6), TRUE, TRUE))
  parts <- rbind(0, c(-9, -1, 5, -2, -3, -4, -50))
  expect_equal(which(moved & !promising_moves(moved, parts)), 2)
  expect_identical(promising_moves(moved, cbind(c(0, -64))), moved)
})
