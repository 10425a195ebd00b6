cpu <- choose_hardware("cpu")

# Items that predict factors and items, or covary with a factor.
predicting_model <- function(syntax, ...) {
  data <- survey_data(12)
  data$u[1] <- NA
  data$x2[2] <- NA
  suppressMessages(suppressWarnings(ogive_model(
    c("f =~ x1 + x2 + x3; g =~ x4 + x5 + x6", syntax), data, paste0("x", 1:7),
    allow_constant = TRUE, ...
  )))
}

models <- list(
  "a missing covariate" = predicting_model("f + g ~ u + v"),
  "a direct effect" = predicting_model(
    "f ~ u; g ~ f; x2 ~ u; y ~ g + v; x7 ~ y"
  ),
  "an ordinal mediator" = predicting_model(
    "x7 ~ f + u; g ~ x7; y ~~ start(0.1)*g",
    group = "group", group.equal = "loadings"
  )
)

for (name in names(models)) {
  model <- models[[name]]
  x <- random_offsets(model, sd = 0.05)

  test_that(paste("\"scores\" is its twin with", name), {
    probe <- probe_density(model, cpu, "scores", x, "standardized", 2L)
    twin <- sum(log(twin_estimates(model, probe, "scores", 2L)))
    expect_figure(
      "against the R twin, with observed predictors",
      relative_error(probe$log_density - probe$log_prior, twin), 1e-10
    )
  })

  test_that(paste("\"scores\" has the right gradient with", name), {
    probe <- probe_density(
      model, cpu, "scores", cbind(x, stencil(x[, 1], 1e-5)), "standardized"
    )
    numerical <- central_differences(probe$log_density[-1], 1e-5)
    expect_figure(
      "gradient, with observed predictors",
      abs(probe$gradient[, 1] - numerical) / pmax(1, abs(numerical)), 1e-5
    )
  })
}

test_that("a missing covariate value leaves the choice of estimator alone", {
  syntax <- c(paste0("f =~ x", 1:10), "f ~ u")
  data <- simulate_sem(syntax, 300, seed = 1)
  data[1:10] <- data[1:10] > 0
  data$u[1] <- NA
  fit <- suppressMessages(
    short_fit(syntax, data, chains = 1, burnin = 10, sample = 5)
  )
  expect_identical(fit$tuning$method, "scores")
})

test_that("\"scores\" refuses an item that its factors leave no residual", {
  model <- predicting_model("f ~ u; f ~~ 0*f")
  expect_refusal(probe_density(model, cpu, "scores"), "sequential")
})
