fit <- survey_fit()

test_that("tidy() gives the summary's figures under broom's names", {
  table <- tidy(fit, conf.level = 0.8)
  expect_named(table, c(
    "term", "op", "group", "label", "estimate", "std.error", "conf.low",
    "conf.high", "rhat", "ess", "prior"
  ))
  x <- fit$draws[, , "f=~x3.g2"]
  row <- table[table$term == "f =~ x3" & table$group == 2, ]
  expect_equal(
    unlist(row[5:9]),
    c(mean(x), sd(x), quantile(x, c(0.1, 0.9)), posterior::rhat(x)),
    ignore_attr = TRUE
  )
  expect_equal(unlist(table[1, 5:8]), c(1, 0, 1, 1), ignore_attr = TRUE)
  expect_true(all(c("y ~1", "gap := b1 - b2") %in% table$term))
  expect_identical(tidy(fit, level = 0.8), table)
})

test_that("the options of tidy() pick its columns", {
  table <- tidy(
    fit,
    estimate.method = "median", conf.int = FALSE, standardized = TRUE,
    rhat = FALSE, ess = FALSE, priors = FALSE
  )
  expect_named(table[-(1:6)], c("std.lv", "std.all", "std.nox"))
  expect_equal(table$estimate[1:2], c(1, median(fit$draws[, , "f=~x2"])))
  expect_equal(table$std.all, standardized(fit)$estimate)
  expect_refusal(tidy(fit, level = 0.9, conf.level = 0.9), "only one")
  expect_refusal(tidy(fit, conf.level = 95), "conf.level")
  expect_refusal(tidy(fit, conf.int = NA), "conf.int")
  expect_refusal(tidy(fit, confint = TRUE), "\"conf.int\"")
})

test_that("glance() describes the fit in one row", {
  row <- glance(fit)
  expect_equal(
    unlist(row[1:5]),
    c(npar = 21, nobs = 119, ngroups = 2, nchains = 2, ndraws = 100)
  )
  rhats <- apply(fit$draws[, , 1:22], 3, posterior::rhat)
  expect_equal(row$max.rhat, max(rhats))
  expect_refusal(glance(fit, fit.indices = TRUE), "fit_indices")
})
