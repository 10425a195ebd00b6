# The pass that skips missing answers.

cpu <- choose_hardware("cpu")
models <- list(
  booklets = sparse_model(53, "booklets"),
  adaptive = sparse_model(101, "adaptive")
)

probe_sparse <- function(model, hardware, replicates) {
  probe_density(
    model, hardware, "scores", random_offsets(model, sd = 0.05), "standardized",
    replicates,
    refreshes = 2L
  )
}

test_that("a pass is sparse only where that saves work", {
  is_sparse <- function(model, method = "scores") {
    probe_density(model, cpu, method)$sparse
  }
  expect_true(is_sparse(models$booklets))
  expect_true(is_sparse(models$adaptive))
  expect_false(is_sparse(models$booklets, "sequential"))
  expect_false(is_sparse(crowded_model()))
})

for (design in names(models)) {
  model <- models[[design]]
  replicates <- if (design == "booklets") 1L else 3L
  scalar <- probe_sparse(model, vector_hardware("scalar"), replicates)

  expect_as_scalar <- function(label, hardware) {
    probe <- probe_sparse(model, hardware, replicates)
    for (field in c("log_density", "gradient", "auxiliaries", "sites")) {
      error <- relative_error(probe[[field]], scalar[[field]])
      expect_figure(paste0(label, ", sparse ", field), error, 1e-9)
    }
  }

  test_that(paste("the estimate is its R twin's for", design), {
    twin <- sum(log(twin_estimates(model, scalar, "scores", replicates)))
    expect_figure(
      "against the R twin, sparse",
      relative_error(scalar$log_density - scalar$log_prior, twin), 1e-11
    )
  })

  test_that(paste("the gradient matches finite differences for", design), {
    x <- random_offsets(model, sd = 0.01)[, 1]
    probe <- probe_density(
      model, cpu, "scores", cbind(x, stencil(x, 1e-5)), "standardized",
      replicates
    )
    numerical <- central_differences(probe$log_density[-1], 1e-5)
    expect_figure(
      "gradient, sparse",
      abs(probe$gradient[, 1] - numerical) / pmax(1, abs(numerical)), 1e-5
    )
  })

  test_that(paste("every instruction set gives the same for", design), {
    for (vectors in setdiff(cpp_instruction_sets(), "scalar")) {
      expect_as_scalar("vector code", vector_hardware(vectors))
    }
  })

  test_that(paste("OpenCL gives the same as the CPU for", design), {
    skip_without_opencl()
    expect_as_scalar("OpenCL", choose_hardware("opencl"))
  })
}

test_that("the sites are at the fixed point of expectation propagation", {
  model <- models$adaptive
  errors <- site_errors(model, probe_density(model, cpu, "scores"), 1:12)
  expect_figure("sites' moments, in SDs", errors, 0.01)
})

test_that("integrals are the dense pass's, which also gives responses", {
  model <- models$adaptive
  draw <- model$table$value[model$table$parameter > 0]
  pass <- casewise_pass(model, structure(rbind(draw, draw), rows = 1:2))
  for (samples in c(8L, 128L)) {
    dense <- pass(1:101, 1:2, samples, 1L, cpu, TRUE)[1:101, ]
    expect_figure(
      "sparse against dense integrals",
      relative_error(pass(1:101, 1:2, samples, 1L, cpu), dense), 1e-11
    )
  }
})

test_that("log_density() has its gradient, and is the same on OpenCL", {
  model <- models$booklets
  x <- on_grid(start_point(model))
  at <- function(par, device = "cpu") {
    log_density(model, par, device, "scores", TRUE, 128, seed = 1, cores = 1)
  }
  found <- at(x)
  step <- random_offsets(model, sd = 1e-6)[, 1]
  around <- at(rbind(x + step, x - step))
  change <- -diff(around$log_lik + around$log_prior) / 2
  expect_figure(
    "gradient of log_density(), sparse",
    relative_error(sum(found$gradient * step), change), 1e-5
  )
  skip_without_opencl()
  expect_figure(
    "OpenCL, log_density()",
    relative_error(at(x, "opencl")$gradient, found$gradient), 1e-9
  )
})

test_that("the starts' correlations are the same when zeros are skipped", {
  withr::local_seed(1)
  proxies <- matrix(stats::rnorm(6000) * (stats::runif(6000) < 0.05), 40)
  proxies[1, ] <- 0
  expect_equal(
    proxy_correlations(proxies, 1:120, 150:41),
    crossprod(proxies[, 1:120], proxies[, 150:41]) / 40
  )
})

test_that("the estimate of the pass's memory follows the answers", {
  settings <- list(
    method = "scores", chains = 1, replicates = 1, sample = 1, prisamp = FALSE
  )
  bytes <- function(model) memory_needs(model, settings)[["pass"]]
  full <- models$adaptive
  missing <- is.na(full$responses)
  full$responses[missing] <- 1
  expect_equal(bytes(full) - bytes(models$adaptive), 2 * 8 * sum(missing))
})
