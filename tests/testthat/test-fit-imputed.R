survey <- survey_data(30)[c("x1", "x2", "x3", "y", "u")]
sets <- lapply(c(-2, 2), function(shift) transform(survey, y = y + shift * u))
syntax <- "f =~ x1 + x2 + x3; y ~ b*u + f; twice := 2 * b"
fit_to <- function(data, ...) {
  short_fit(syntax, data, c("x1", "x2", "x3"), dp = "neutral", ...)
}
pooled <- fit_to(sets)

test_that("the draws are those of each imputation, side by side", {
  expect_equal(dim(pooled$draws)[1:2], c(50, 4))
  for (k in 1:2) {
    one <- pooled$imputations[[k]]
    expect_equal(one$model$responses[, "y"], sets[[k]]$y)
    expect_equal(pooled$draws[, 2 * k - 1:0, ], one$draws)
  }
  expect_equal(nobs(pooled), 60)
  expect_output(print(pooled), "imputations +2.*observations +60")
  slope <- pooled$diagnostics$variable == "y~u"
  expect_lt(pooled$diagnostics$rhat[slope], 1.2)
  expect_gt(diff(c(confint(pooled, "b"))), 4)
})

test_that("the pooled variance is Rubin's", {
  gaps <- survey
  gaps$u[1:20] <- NA
  imputed <- mice::mice(gaps, m = 20, maxit = 1, printFlag = FALSE, seed = 1)
  fit <- short_fit("y ~ u", imputed, chains = 1, sample = 300)
  rubin <- mice::pool(with(imputed, lm(y ~ u)))$pooled[2, ]
  expect_lt(abs(coef(fit)[["y~u"]] - rubin$estimate), 0.1 * sqrt(rubin$t))
  expect_equal(vcov(fit)["y~u", "y~u"], rubin$t, tolerance = 0.1)
})

test_that("all imputations get the same categories", {
  sets[[2]]$x1[sets[[2]]$x1 == 5] <- 4
  fit <- fit_to(sets, sample = 5, burnin = 20)
  expect_equal(fit$imputations[[2]]$model$codes$x1, 1:5)
})

test_that("a pooled fit is extended, resumed and updated as a whole", {
  file <- withr::local_tempfile(fileext = ".rds")
  withr::defer(unlink(sub("\\.rds", "-*", file)))
  half <- fit_to(sets, sample = 25, checkpoint = file)
  expect_true(all(file.exists(sub("\\.rds", "-2.rds", file))))
  expect_identical(fit_to(sets, checkpoint = file)$draws, pooled$draws)
  suppressWarnings({
    expect_identical(extend_fit(half)$draws, pooled$draws)
    expect_identical(update(half, sample = 50)$draws, pooled$draws)
  })
  expect_equal(
    count_imputations(update(half, add = "x1 ~ u", do.fit = FALSE)), 2
  )
})

test_that("reports that need one data set say so", {
  reports <- list(
    loo::loo, loo::waic, log_lik, predict, posterior_predict, fit_indices,
    residuals, predictive_p_values, bayesplot::pp_check
  )
  for (report in reports) expect_refusal(report(pooled), "fit\\$imputations")
  expect_equal(dim(predict(pooled, survey[1:3, ], ndraws = 20)), c(3, 1))
  expect_false(anyNA(standardized(pooled)))
  expect_false(anyNA(omega_reliability(pooled)))
  expect_refusal(fit_to(list(survey, survey[-1, ])), "Data set 2")
})
