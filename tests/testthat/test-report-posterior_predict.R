survey <- survey_data(40)

test_that("replicates have the data's codes, groups, covariates and gaps", {
  survey$x1 <- ordered(letters[survey$x1], letters[5:1])
  survey$x2 <- c(1, 3, 5, 9, 11)[survey$x2]
  survey$x3 <- survey$x3 > 2
  survey$y <- 1000 + 50 * survey$y
  survey$x2[1:5] <- NA
  fit <- fit_at(ogive_model(
    "f =~ x1 + x2 + x3 + y; f ~ u", survey, "x2",
    group = "group", std.ov = TRUE
  ))
  replicate <- posterior_predict(fit, seed = 1)[[1]]
  expect_equal(replicate[c("u", "group")], survey[c("u", "group")])
  expect_identical(levels(replicate$x1), letters[5:1])
  expect_true(is.ordered(replicate$x1))
  expect_setequal(replicate$x2, c(NA, 1, 3, 5, 9, 11))
  expect_equal(which(is.na(replicate$x2)), 1:5)
  expect_type(replicate$x3, "logical")
  expect_lt(abs(mean(replicate$y) - 1000), 50)
  complete <- posterior_predict(fit, keep_missing = FALSE, seed = 1)[[1]]
  expect_false(anyNA(complete))
})

test_that("new persons follow the model, given their covariates and group", {
  model <- ogive_model(
    "f =~ x1 + y; f ~ u; f ~ c(0, -1)*1", transform(survey, x1 = x1 > 2),
    group = "group"
  )
  values <- start_of(model)
  values[paste0(c("f=~y", "f~u", "f~~f", "y~~y", "y~1", "x1|t1"), ".g2")] <-
    c(0.5, 0.7, 3, 0.25, 10, 1)
  n <- 1e5
  new <- posterior_predict(
    fit_at(model, values), data.frame(u = rep(2, n), group = "south"),
    ndraws = 1, seed = 1
  )[[1]]
  # The factor is N(0.4, 3), so that y has variance 1 and x1's response 4.
  cut <- (1 - 0.4) / 2
  exact <- c(10.2, 1, pnorm(-cut), 1.5 / 2 * dnorm(cut))
  found <- c(mean(new$y), sd(new$y), mean(new$x1), cov(new$x1, new$y))
  expect_lt(max(abs(found - exact)), 4 / sqrt(n))
})

test_that("modelled covariates are kept, and simulated where missing", {
  model <- ogive_model("y ~ 2*u; y ~~ 1*y; y ~ 0*1", survey, fixed.x = FALSE)
  fit <- fit_at(model, c("u~~u" = 4, "u~1" = 1))
  rows <- data.frame(u = rep(c(3, NA), 2e4))
  new <- posterior_predict(fit, rows, seed = 1)[[1]]
  known <- rep(c(TRUE, FALSE), 2e4)
  expect_true(all(new$u[known] == 3))
  moments <- function(x) c(mean(x), sd(x))
  expect_equal(moments(new$y[known]), c(6, 1), tolerance = 0.01)
  expect_equal(moments(new$u[!known]), 1:2, tolerance = 0.03)
  expect_equal(sd(new$y - 2 * new$u), 1, tolerance = 0.02)
})

test_that("every kind of model reproduces its items' means", {
  for (kind in names(model_kinds)) {
    fit <- kind_fit(kind)
    means <- function(data) colMeans(data[paste0("x", 1:3)], na.rm = TRUE)
    replicated <- vapply(posterior_predict(fit, seed = 1), means, numeric(3))
    gaps <- rowMeans(replicated) - means(decode_rows(fit$model))
    expect_lt(max(abs(gaps) / apply(replicated, 1, sd)), 2, label = kind)
  }
})

test_that("draws from the prior give replicates, however extreme", {
  fit <- one_factor_fit(prisamp = TRUE)
  expect_setequal(unlist(posterior_predict(fit, seed = 1)), 1:3)
})

test_that("draws are evenly spaced, seeded and limited by memory", {
  fit <- kind_fit("std_lv")
  first <- posterior_predict(fit, ndraws = 4, seed = 1)
  expect_equal(attr(first, "draws"), c(1, 14, 27, 40))
  expect_identical(posterior_predict(fit, ndraws = 4, seed = 1), first)
  expect_false(identical(posterior_predict(fit, ndraws = 4, seed = 2), first))
  expect_message(most <- affordable_draws(100, fit$model, 3e4), "ndraws")
  expect_equal(most, 3)
  expect_refusal(posterior_predict(fit, draws = 4), "\"ndraws\"")
  expect_refusal(posterior_predict(fit, keep_missing = NA), "keep_missing")
  fit <- kind_fit("covariates")
  expect_refusal(posterior_predict(fit, survey["u"]), "\"v\"")
})

test_that("empty rows stay empty, unless answers are wanted for all", {
  padded <- survey[c(1:80, NA), ]
  fit <- fit_at(suppressMessages(ogive_model(
    "f =~ x1 + x2 + x3; f ~ u", padded, TRUE,
    group = "group"
  )))
  expect_true(all(is.na(posterior_predict(fit, seed = 1)[[1]][81, ])))
  complete <- posterior_predict(fit, keep_missing = FALSE, seed = 1)[[1]]
  expect_false(anyNA(complete))
})

test_that("reports that would not fit in memory are refused", {
  fit <- kind_fit("std_lv")
  withr::local_options(ogive.max_memory = 1000)
  for (report in c(posterior_predict, model_matrices, fit_indices, residuals)) {
    expect_error(report(fit), class = "ogive_limit")
  }
})
