# A fit whose figures are the same on every machine.
fit <- survey_fit(burnin = 50, control = list(method = "sequential"))
fit$draws[] <- rep(seq_len(dim(fit$draws)[3]) / 10, each = 100) + (-49:50) / 100
fit$diagnostics[-1] <- list(1.002, 1234.4, 987.6)
fit$transitions$divergent[] <- 0L
fit$timings$seconds <- 1.23
fit$tuning$replicates <- 2L
fit$hardware$vectors <- "avx2"
fit$package_version <- "1.0.0"

test_that("a summary is laid out as lavaan's", {
  expect_snapshot(summary(fit))
})

test_that("standardized columns and R-squared are laid out as lavaan's", {
  expect_snapshot(summary(
    fit,
    header = FALSE, ci = FALSE, psrf = FALSE, neff = FALSE, priors = FALSE,
    std.nox = TRUE, rsquare = TRUE
  ))
})

test_that("a fit says which device was chosen, and why", {
  fit$settings$device <- "auto"
  fit$hardware[c("name", "type", "reason")] <- list("Card", "gpu", "it is fast")
  expect_snapshot(fit)
})

test_that("the options of a summary pick what is printed", {
  shown <- function(...) {
    gsub(" +", " ", utils::capture.output(print(summary(fit, ...))))
  }
  bare <- shown(
    header = FALSE, ci = FALSE, psrf = FALSE, neff = FALSE, priors = FALSE,
    postmedian = TRUE, nd = 1
  )
  expect_equal(
    bare[c(1, 6, 9)],
    c(
      "Parameter Estimates:", " Estimate Post.SD Post.Med",
      " x2 (a) 0.1 0.3 0.1"
    )
  )
  expect_match(shown(hpd = TRUE, level = 0.9), "90% highest", all = FALSE)
  expect_equal(shown(estimates = FALSE), gsub(" +", " ", fit_header(fit)))
  expect_length(shown(header = FALSE, estimates = FALSE), 0)
})
