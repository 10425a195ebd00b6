# Two groups of continuous items, with a covariate and a few missing answers.
continuous_model <- function(n) {
  data <- simulate_sem(
    "f =~ y1 + y2 + y3 + y4; f ~ 0.5*u; y1 ~~ 0.3*y2; y3 ~ 50*1", c(n, n),
    seed = 1
  )
  data$y2[c(2, 5, 2 * n)] <- NA
  ogive_model(
    "f =~ y1 + y2 + y3 + y4; f ~ u; y4 ~ u; y1 ~~ y2", data,
    group = "group", group.equal = "loadings"
  )
}

test_that("pooled continuous data have the exact normal likelihood", {
  skip_if_not_installed("mvtnorm")
  model <- continuous_model(40)
  expect_lt(nrow(informative_rows(model)$responses), 30)
  par <- start_point(model) + random_offsets(model, sd = 0.05)[, 1]
  exact <- sum(vapply(seq_len(80), function(i) {
    view <- person_view(model, par, i)
    seen <- which(is.finite(view$lower))
    sigma <- view$covariance[seen, seen]
    mvtnorm::dmvnorm(view$lower[seen], sigma = sigma, log = TRUE)
  }, 0))
  for (method in estimators) {
    found <- log_density(
      model, par, "cpu", method, FALSE,
      samples = 2^16, seed = 1, cores = 1
    )
    expect_figure("error with NAs", abs(found$log_lik - exact), 0.01)
  }
})

test_that("complete continuous data need no samples, however they are pooled", {
  skip_if_not_installed("mvtnorm")
  syntax <- "f =~ y1 + y2 + y3 + y4; y1 ~~ y2"
  for (n in c(8, 9, 5000)) {
    model <- ogive_model(syntax, simulate_sem(syntax, n, seed = 1) + 100)
    par <- start_point(model) + random_offsets(model, sd = 0.01)[, 1]
    view <- person_view(model, par, 1)
    exact <- sum(mvtnorm::dmvnorm(
      model$responses, view$mean[1:4], view$covariance[1:4, 1:4],
      log = TRUE
    ))
    for (method in estimators) {
      probe <- probe_density(
        model, choose_hardware("cpu"), method, cbind(par - start_point(model))
      )
      expect_figure(
        "complete continuous data",
        relative_error(probe$log_density - probe$log_prior, exact), 1e-10
      )
    }
  }
})

test_that("rows without an answer change nothing", {
  data <- one_factor_data(30, c(3, 4, 2))
  model <- factor_model(data)
  padded <- factor_model(data[c(NA, 1:10, NA, 11:30), ])
  at <- function(of) {
    log_density(of, start_point(model), "cpu", seed = 1, cores = 1)$log_lik
  }
  expect_identical(at(padded), at(model))
})
