# Models that commonly go wrong, from syntax and data to the finished fit.

chain_means <- function(fit) apply(fit$draws, 2:3, mean)

test_that("every chain finds the same mode under reverse-keyed markers", {
  skip_if_not_installed("psych")
  fit <- short_fit(
    "a =~ A1 + A2 + A3 + A4 + A5; e =~ -1*E1 + E2 + E3 + E4 + E5",
    psych::bfi[1:500, ], TRUE,
    chains = 4, sample = 200
  )
  signs <- c(
    "a=~A2" = -1, "a=~A3" = -1, "a=~A5" = -1, "e=~E2" = -1, "e=~E3" = 1,
    "e=~E4" = 1, "a~~e" = -1
  )
  for (name in names(signs)) {
    expect_true(all(sign(fit$draws[, , name]) == signs[name]), info = name)
  }
  expect_lt(max(fit$diagnostics$rhat), 1.05)
  expect_null(attr(fit, "warnings")$ogive_weak_marker)
})

test_that("a loading whose tail the prior decides is named, with a prior", {
  syntax <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6"
  data <- simulate_sem(c(syntax, "f ~~ 0.3*g"), 200, seed = 2)
  data <- ordinalize(data, 2, seed = 2)
  fit <- short_fit(syntax, data, TRUE, sample = 500)
  expect_match(
    attr(fit, "warnings")$ogive_prior_tail, "f=~x3.*prior\\(\"normal\\(0,2\\)"
  )
  advised <- short_fit(
    syntax, data, TRUE,
    sample = 200, dp = ogive_priors(lambda = "normal(0,2)")
  )
  expect_null(attr(advised, "warnings")$ogive_prior_tail)
  expect_lt(stats::quantile(advised$draws[, , "f=~x3"], 0.975), 6)
})

test_that("a marker near 0 gets a warning, and stays the marker", {
  data <- simulate_sem("f =~ 0*x1 + 1*x2 + 1*x3 + 1*x4", 500, seed = 1)
  data <- ordinalize(data, 4, seed = 1)
  fit <- short_fit(one_factor_syntax, data, TRUE, sample = 200)
  warnings <- attr(fit, "warnings")
  expect_match(warnings$ogive_weak_marker, "f=~x1.*x[234] for f.*std.lv")
  expect_null(warnings$ogive_prior_tail)
  expect_identical(fit$model, ogive_model(one_factor_syntax, data, TRUE))
  advised <- short_fit("f =~ x2 + x1 + x3 + x4", data, TRUE)
  expect_null(attr(advised, "warnings")$ogive_weak_marker)
})

test_that("under std.lv, chains in mirrored modes report the same fit", {
  syntax <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; y ~ f"
  data <- simulate_sem(
    c(syntax, "y ~ 0.6*f; f ~~ 0.5*g; f ~ c(0, 0.8)*1; g ~ c(0, -0.8)*1"),
    c(a = 120, b = 120),
    seed = 1
  )
  items <- paste0("x", 1:6)
  model <- ogive_model(
    syntax, ordinalize(data, 3, vars = items, seed = 1), items,
    group = "group", std.lv = TRUE, dp = c(lambda = "normal(0,1)"),
    group.equal = c("loadings", "thresholds", "intercepts")
  )
  start <- coef(short_fit(model, chains = 1))
  with_f <- grepl("^f=~|^y~f|^f~~g|^f~1", names(start))
  mirrored <- ifelse(with_f, -1, 1) * start
  log_lik <- log_density(
    model, rbind(start, mirrored), "cpu", "sequential",
    samples = 64, seed = 1, cores = 1
  )$log_lik
  expect_equal(log_lik[1], log_lik[2])

  fit <- short_fit(model, inits = list(start, mirrored), sample = 200)
  means <- chain_means(fit)
  expect_true(all(means[, with_f] > 0))
  expect_true(all(means[, "g~1.g2"] < 0))
  expect_equal(fit$draws[, , "f=~x2"], fit$draws[, , "f=~x2.g2"])
  expect_lt(max(fit$diagnostics$rhat), 1.1)
})

test_that("overlapping residual covariances of either sign stay definite", {
  factor <- "f =~ x1 + x2 + x3 + x4 + x5 + x6"
  data <- simulate_sem(c(factor, "x1 ~~ 0.6*x2; x2 ~~ -0.6*x3"), 300, seed = 1)
  fit <- short_fit(
    c(factor, "x1 ~~ x2; x2 ~~ x3"), ordinalize(data, 4, seed = 1), TRUE,
    sample = 200
  )
  first <- fit$draws[, , "x1~~x2"]
  second <- fit$draws[, , "x2~~x3"]
  expect_lt(abs(mean(first) - 0.6), 3 * stats::sd(first))
  expect_lt(abs(mean(second) + 0.6), 3 * stats::sd(second))
  expect_gt(min(1 - first^2 - second^2), 0)
})

test_that("uncentred age mixes as well as centred, and no row is dropped", {
  data <- simulate_sem(c(one_factor_syntax, "f ~ 0.5*age"), 200, seed = 1)
  data <- ordinalize(data, 3, vars = paste0("x", 1:4), seed = 1)
  data$age <- 10 * data$age
  fit_age <- function(shift, missing = integer()) {
    data$age <- replace(data$age + shift, missing, NA)
    short_fit(
      c(one_factor_syntax, "f ~ age"), data, TRUE,
      sample = 500, dp = c(tau = "normal(0,10)", lambda = "normal(1,.5)")
    )
  }
  expect_as_good <- function(uncentred, centred) {
    ess <- function(fit) min(fit$diagnostics$ess_bulk)
    expect_gt(ess(uncentred), ess(centred) / 2)
    slope <- centred$draws[, , "f~age"]
    expect_lt(abs(coef(uncentred)[["f~age"]] - mean(slope)), stats::sd(slope))
    expect_equal(nobs(uncentred), 200)
  }
  expect_as_good(fit_age(45), fit_age(0))
  expect_message(uncentred <- fit_age(45, 1:20), "missing")
  expect_as_good(uncentred, suppressMessages(fit_age(0, 1:20)))
})

test_that("a factor as a covariate is its dummy codes", {
  data <- one_factor_answers()
  fit_by <- function(site) {
    short_fit(c(one_factor_syntax, "f ~ site"), cbind(data, site), TRUE)
  }
  expect_identical(
    suppressMessages(fit_by(gl(2, 50, labels = c("a", "b"))))$draws,
    fit_by(rep(0:1, each = 50))$draws
  )
  site <- gl(3, 1, 100, labels = letters[1:3])
  dummies <- cbind(data, siteb = site == "b", sitec = site == "c")
  expect_identical(
    suppressMessages(fit_by(site))$draws,
    short_fit(c(one_factor_syntax, "f ~ siteb + sitec"), dummies, TRUE)$draws
  )
})

test_that("a different tight prior lands on each parameter", {
  fit <- short_fit('
    f =~ x1 + prior("normal(0.6,0.002)")*x2 + prior("normal(1.7,0.002)")*x3
    y ~ prior("normal(-0.4,0.002)")*f + prior("normal(0.9,0.002)")*u
    y ~ prior("normal(2,0.002)")*1
    x1 | prior("normal(-1.2,0.002)")*t1 + prior("normal(-0.5,0.002)")*t2
    x2 | prior("normal(-0.3,0.002)")*t1
    f ~~ prior("gamma(150000,100000)[var]")*f
    y ~~ prior("gamma(200000,100000)[sd]")*y
    x2 ~~ prior("beta(60000,40000)")*x3
  ', survey_data(25), paste0("x", 1:3))
  expected <- c(
    "f=~x2" = 0.6, "f=~x3" = 1.7, "y~f" = -0.4, "y~u" = 0.9, "y~1" = 2,
    "x1|t1" = -1.2, "x1|t2" = -1.2 + exp(-0.5), "x2|t1" = -0.3, "f~~f" = 1.5,
    "y~~y" = 4, "x2~~x3" = 0.2
  )
  expect_lt(max(abs(coef(fit)[names(expected)] - expected)), 0.02)
})

test_that("syntax and options that are not supported are refused by name", {
  refuse <- function(pattern, syntax = "f =~ x1 + a*x2 + b*x3", ...) {
    expect_refusal(osem(syntax, survey_data(30), TRUE, ...), pattern)
  }
  refuse("<~", "f <~ x1 + x2; y ~ f")
  refuse(
    "cluster", "level: 1\n f =~ x1 + x2 + x3\n level: 2\n g =~ x1 + x2 + x3"
  )
  refuse("multiplies too much", "f =~ x1 + x2 + x3; x4 ~ f:f:f")
})
