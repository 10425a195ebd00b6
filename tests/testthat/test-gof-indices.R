survey <- survey_data(300)
merged <- "f =~ x1 + x2 + x3 + x4; g =~ x5 + x6 + x7 + x8"

indices_of <- function(...) {
  table <- fit_indices(...)
  structure(table$estimate, names = table$index, df = attr(table, "df"))
}

# Our indices at lavaan's estimates, beside lavaan's.
index_twins <- function(syntax, ordered, estimator, measures, ...) {
  skip_if_not_installed("lavaan")
  theirs <- lavaan::sem(
    syntax, survey,
    ordered = ordered, parameterization = "theta", estimator = estimator,
    meanstructure = TRUE, ...
  )
  ours <- indices_of(fit_at(
    ogive_model(syntax, survey, ordered, ...),
    lavaan_values(lavaan::parTable(theirs))
  ))
  expect_equal(attr(ours, "df"), lavaan::fitMeasures(theirs, "df")[[1]])
  abs(ours[seq_along(measures)] - lavaan::fitMeasures(theirs, measures))
}

robust <- paste0(c("rmsea", "cfi", "tli"), ".robust")
scaled <- paste0(c("rmsea", "cfi", "tli"), ".scaled")

test_that("at WLSMV's estimates the indices are lavaan's", {
  gaps <- index_twins(
    merged, paste0("x", 1:8), "WLSMV", c("srmr", robust, scaled)
  )
  expect_figure("srmr", gaps[1], 1e-6)
  expect_figure("robust indices", gaps[2:4], 0.002)
  expect_figure("scaled indices", gaps[5:7], 0.002)
})

test_that("continuous groups with tied intercepts get MLM's robust indices", {
  gaps <- index_twins(
    merged, NULL, "MLM", c("srmr_bentler_nomean", robust),
    group = "group", group.equal = c("loadings", "intercepts")
  )
  expect_figure("srmr", gaps[1], 1e-6)
  expect_figure("robust indices", gaps[2:4], 0.002)
})

test_that("a poor point harms the scaled indices far less than the others", {
  twins <- lavaan_twins(merged, survey, paste0("x", 1:8))
  moved <- twins$fit
  moved$draws[, , "f=~x4"] <- 1.5 * moved$draws[, , "f=~x4"]
  change <- abs(indices_of(moved) - indices_of(twins$fit))
  expect_lt(max(change[5:7] / change[2:4]), 0.1)
})

test_that("every kind of true model fits, on its own degrees of freedom", {
  df <- c(
    std_lv = 2, missing = 2, groups = 10, continuous = 2, covariates = 8,
    missing_covariates = 8, no_factor = 4, second_order = 6, bifactor = 8,
    growth = 8, neutral = 10, constrained = 2, delta = 7,
    exploratory = 4
  )
  for (kind in names(model_kinds)) {
    table <- expect_silent(fit_indices(kind_fit(kind)))
    expect_false(anyNA(table), label = kind)
    expect_gt(min(table$upper - table$lower), 0, label = kind)
    expect_lt(table$estimate[table$index == "srmr"], 0.06, label = kind)
    expect_equal(table$lower[table$index == "rmsea"], 0, label = kind)
    if (kind %in% names(df)) expect_equal(attr(table, "df"), df[[kind]])
  }
  expect_setequal(setdiff(names(model_kinds), names(df)), c("wiggle", "shrunk"))
  # Without the shrunk parameters there would be 8, and with them free none.
  shrunk <- attr(fit_indices(kind_fit("shrunk")), "df")
  expect_true(shrunk > 2 && shrunk < 8)
  # Free loadings would leave 4, and tied ones 7.
  approximate <- attr(fit_indices(kind_fit("wiggle")), "df")
  expect_true(approximate > 4 && approximate < 7)
})

test_that("a missing factor and a false tie are flagged", {
  one <- "f =~ x1 + x2 + x3 + x4 + x5 + x6"
  missed <- fit_indices(short_fit(one, survey, TRUE, chains = 1))
  expect_true(all(missed$lower[c(1, 2, 5)] > 0.08))
  expect_true(all(missed$upper[c(3, 4, 6, 7)] < 0.9))

  survey <- survey_data(600)
  survey$x2 <- pmin(survey$x2 + (survey$group == "south" & survey$x2 > 1), 5)
  tied <- short_fit(
    "f =~ x1 + x2 + x3", survey, TRUE,
    group = "group", group.equal = c("loadings", "thresholds", "intercepts")
  )
  expect_gt(fit_indices(tied)$lower[2], 0.08)
})

test_that("RMSEA's interval is close to the noncentral chi-squared one", {
  error <- qnorm(ppoints(1000))
  for (case in list(c(18, 4), c(45, 20), c(400, 265))) {
    df <- case[2]
    misfit <- list(
      value = rep(3 * case[1], 1001), noise = 3 * df, square = 9 * df, scale = 1
    )
    ours <- noncentrality_indices(misfit, error, df, 1, 1500)[, 1]
    exact <- vapply(c(0.975, 0.025), function(p) {
      uniroot(function(ncp) pchisq(case[1], df, ncp) - p, c(0, 1000))$root
    }, 0)
    # Ours centre on the usual estimate, which is 1 below the exact median.
    ours <- quantile(ours, c(0.025, 0.975))^2 * df * 500 + 1
    expect_figure("interval limits", abs(ours - exact) / diff(exact), 0.02)
  }
})

test_that("the table summarizes the draws, which the seed fixes", {
  fit <- kind_fit("second_order")
  withr::local_seed(1)
  before <- .Random.seed
  draws <- fit_indices(fit, ndraws = 30, summary = FALSE)
  expect_identical(.Random.seed, before)
  expect_equal(dim(draws), c(30, 7))
  table <- fit_indices(fit, ndraws = 30, level = 0.5)
  expect_equal(
    t(table[c("lower", "estimate", "upper")]),
    apply(draws, 2, quantile, 1:3 / 4),
    ignore_attr = TRUE
  )
})

test_that("indices that do not exist are NA, and a warning says why", {
  expect_undefined <- function(model, class, names) {
    expect_warning(values <- indices_of(fit_at(model)), class = class)
    expect_equal(names(which(is.na(values))), names)
  }
  all <- c("rmsea", "cfi", "tli", "rmsea_scaled", "cfi_scaled", "tli_scaled")
  expect_undefined(
    ogive_model("f =~ x1 + x2 + x3", survey, TRUE), "ogive_saturated", all
  )
  expect_undefined(ogive_model("x1 ~ u", survey, "x1"), "ogive_saturated", all)
  crossed <- expand.grid(a = 1:3, b = 1:3, copy = 1:20)
  expect_undefined(
    ogive_model("a ~~ 0*b", crossed, TRUE), "ogive_no_baseline", all[-c(1, 4)]
  )
  few <- survey[1:14, 1:8] > 3
  expect_undefined(ogive_model(merged, few), "ogive_indefinite", all[1:3])
})

test_that("noisy correlations get a warning", {
  model <- ogive_model(merged, survey[1:150, 1:8] > 3)
  expect_warning(fit_indices(fit_at(model)), class = "ogive_imprecise")
})

test_that("a response that repeats a covariate is refused", {
  model <- ogive_model("y + z ~ u", transform(survey, y = u))
  fit <- fit_at(model, replace(start_of(model), c("y~u", "y~~y"), c(1, 1e-9)))
  expect_refusal(fit_indices(fit), "determine y")
})

test_that("prior draws and bad arguments are refused", {
  fit <- kind_fit("std_lv")
  expect_refusal(fit_indices(fit, level = 95), "level")
  expect_refusal(fit_indices(fit, ndraws = 0), "ndraws")
  expect_refusal(fit_indices(fit, draws = 5), "\"ndraws\"")
  expect_refusal(fit_indices(fit$model), "must come from")
  fit$settings$prisamp <- TRUE
  expect_refusal(fit_indices(fit), "needs the posterior")
})
