model <- ogive_model(one_factor_syntax, one_factor_answers(), TRUE)
start <- start_of(model)[model$table$parameter > 0]

test_that("each setting out of range is an error that names it", {
  bad <- list(
    n.chains = 0, n.chains = NULL, burnin = -1, sample = 2.5, sample = NA,
    thin = 0, seed = "a", seed = 1:2, cores = 0, device = 1, prisamp = NA,
    adapt_delta = 1, adapt_delta = c(0.8, 0.9), max_treedepth = 21,
    refresh = "no", do.fit = 1
  )
  for (i in seq_along(bad)) {
    expect_refusal(do.call(ocfa, c(list(model), bad[i])), names(bad)[i])
  }
  expect_refusal(ocfa(model, control = list(replicates = 65)), "1 to 64")
  expect_refusal(ocfa(model, control = list(method = "ghk")), "sequential")
  expect_refusal(ocfa(model, sample = 1e9), "GB")
})

test_that("the method, replicates and warm-up length are as asked", {
  for (method in c("scores", "sequential")) {
    control <- list(method = method, replicates = 3)
    fit <- short_fit(model, burnin = 60, control = control)
    expect_equal(fit$tuning[names(control)], control)
    expect_equal(fit$tuning$burnin, 60)
  }
})

test_that("thinning keeps one of so many iterations, as in blavaan", {
  thinned <- short_fit(model, sample = 30, thin = 3)$draws
  expect_equal(thinned, short_fit(model, sample = 30)$draws[3 * 1:10, , ])
})

test_that("one draw of one chain without a warm-up can be fitted and shown", {
  fit <- short_fit(model, chains = 1, sample = 1, burnin = 0)
  expect_equal(dim(fit$draws), c(1, 1, length(start)))
  expect_output(print(summary(fit, hpd = TRUE)), "Thresholds")
  expect_match(attr(fit, "warnings")$ogive_low_ess, "below 400")
})

test_that("prisamp samples the prior, and does not warn of its tails", {
  fit <- short_fit(model, prisamp = TRUE, sample = 1000)
  expect_equal(stats::sd(fit$draws[, , "f=~x2"]), 10, tolerance = 0.1)
  expect_null(attr(fit, "warnings")$ogive_prior_tail)
  summary <- suppressMessages(summary(fit))
  expect_output(print(summary), "sampled the prior.*Pri.SD")
})

test_that("starting values are read in every form", {
  read <- function(inits) {
    starting_points(inits, model, list(chains = 2, cores = 1))
  }
  both <- unname(cbind(start, 2 * start))
  same <- both[, c(1, 1)]
  for (inits in list(start, rev(start), as.list(start), list(start))) {
    expect_equal(unname(read(inits)), same)
  }
  rows <- rbind(start, 2 * start)
  forms <- list(
    rows, as.data.frame(rows), list(a = start, b = as.list(2 * start))
  )
  for (inits in forms) expect_equal(unname(read(inits)), both)
})

test_that("each chain starts from its own values", {
  far <- replace(start, "f~~f", 50)
  first <- function(inits) {
    short_fit(model, inits = inits, burnin = 0, max_treedepth = 1)$draws[1, , ]
  }
  expect_gt(diff(first(list(start, far))[, "f~~f"]), 1)
  expect_lt(diff(first(list(far, start))[, "f~~f"]), -1)
})

test_that("invalid starting values get a clear error", {
  refuse <- function(inits, pattern) {
    expect_refusal(short_fit(model, inits = inits), pattern)
  }
  refuse(list(start, replace(start, "f~~f", -1)), "chain 2.*positive")
  refuse(replace(start, "x1|t1", 9), "increasing")
  refuse(replace(start, "f=~x2", NA), "finite")
  refuse(start[-1], "no value for f=~x2")
  refuse(c(start, "f=~x9" = 1), "not a free parameter")
  refuse(list(start, start, start), "3 chains")
  for (inits in list(list(), TRUE, mean)) refuse(inits, "named numeric")
})
