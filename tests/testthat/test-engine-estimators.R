cpu <- choose_hardware("cpu")

for (method in estimators) {
  test_that(paste("the estimate is its R twin's under", method), {
    models <- list(crowded_model(), factor_model(one_factor_data(9, 2:7), 2))
    for (model in models) {
      for (replicates in c(1L, 3L)) {
        probe <- probe_density(
          model, cpu, method, random_offsets(model), "standardized",
          replicates,
          refreshes = 2L
        )
        twin <- sum(log(twin_estimates(model, probe, method, replicates)))
        expect_figure(
          paste("against the R twin,", method),
          relative_error(probe$log_density - probe$log_prior, twin), 1e-11
        )
      }
    }
  })

  # Fresh auxiliaries have E(estimate) = p. Refreshed ones are weighted by the
  # estimate, so that E(1 / estimate) = 1 / p.
  test_that(paste("auxiliaries have the right distribution under", method), {
    data <- one_factor_data(1, c(2, 3, 2, 4))[rep(1, 2000), ]
    # The lowest answers, for which "scores" draws from heavier tails.
    data[TRUE, ] <- 0
    model <- ogive_model(
      "f =~ 2*x1 + 2*x2 + 2*x3 + 2*x4; f ~~ 1*f", data, TRUE,
      allow_constant = TRUE
    ) |> suppressWarnings()
    start <- start_point(model)
    view <- person_view(model, start, 1)
    exact <- quadrature_likelihood(
      model$responses[1, , drop = FALSE], rep(2, 4),
      split(start, sub("\\|.*", "", names(start)))
    )
    ratios <- function(refreshes) {
      probe <- probe_density(model, cpu, method, refreshes = refreshes)
      apply(probe$auxiliaries, 1, function(z) {
        replicate_weight(method, view, z, probe$sites[1, ])
      }) / exact
    }
    z <- function(x) abs(mean(x) - 1) / sd(x) * sqrt(length(x))
    expect_figure("|z|, mean of fresh estimates", z(ratios(0L)), 4)
    expect_figure("|z|, harmonic mean after refreshes", z(1 / ratios(60L)), 4)
  })
}

test_that("the sites are at the fixed point of expectation propagation", {
  model <- crowded_model()
  errors <- site_errors(model, probe_density(model, cpu, "scores"))
  expect_figure("sites' moments, in SDs", errors, 0.01)
})

test_that("\"scores\" refuses a model that it cannot express", {
  model <- ogive_model("x1 ~~ x2", one_factor_data(50, c(3, 3)))
  expect_refusal(probe_density(model, cpu, "scores"), "sequential")
})
