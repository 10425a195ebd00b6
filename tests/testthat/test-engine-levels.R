cpu <- choose_hardware("cpu")

density_at <- function(model, point, device = "cpu", ...) {
  log_density(model, point, device, seed = 1, cores = 1, ...)
}

test_that("continuous items have their clusters' joint normal density", {
  grouped <- school_data(c(a = 40, b = 50))
  models <- list(
    school_model(school_syntax$normal), school_model(school_syntax$split),
    school_model(school_syntax$normal, grouped, group = "group")
  )
  for (model in models) {
    point <- school_point(model)
    expect_equal(
      density_at(model, point, samples = 64)$log_lik,
      sum(normal_cluster_twin(model, point)),
      tolerance = 1e-6
    )
  }
})

test_that("the sampler's coordinates keep that likelihood", {
  for (syntax in school_syntax[c("normal", "split")]) {
    model <- school_model(syntax)
    probe <- probe_density(
      model, cpu, "auto", random_offsets(model), "standardized"
    )
    expect_equal(
      probe$log_density - probe$log_prior,
      sum(normal_cluster_twin(model, probe$parameters[, 1])),
      tolerance = 1e-6
    )
  }
})

test_that("ordinal items have the likelihood of nested quadrature", {
  model <- school_model(school_syntax$small)
  point <- school_point(model)
  found <- density_at(model, point, samples = 32768, gradient = FALSE)
  exact <- sum(log(colSums(quadrature_cluster_twin(model, point)$mass)))
  expect_lt(found$se, 0.01)
  expect_lt(abs(found$log_lik - exact), 4 * found$se)
})

test_that("the sampler's gradients match finite differences", {
  for (syntax in school_syntax) {
    for (dp in c("neutral", "blavaan")) {
      model <- school_model(syntax, dp = dp)
      x <- random_offsets(model, sd = 0.01)[, 1]
      probe <- probe_density(
        model, cpu, "auto", cbind(x, stencil(x, 1e-4)), "standardized", 2L,
        refreshes = 2L
      )
      numerical <- central_differences(probe$log_density[-1], 1e-4)
      expect_lt(
        max(abs(probe$gradient[, 1] - numerical) / pmax(1, abs(numerical))),
        1e-4
      )
    }
  }
})

test_that("the coordinates' Jacobian matches a determinant", {
  model <- school_model(school_syntax$mixed)
  x <- random_offsets(model)[, 1]
  for (coordinates in c("standardized", "unconstrained")) {
    probe <- probe_density(
      model, cpu, "auto", cbind(x, stencil(x, 1e-5)), coordinates
    )
    offset <- probe$parameters[, 1] - start_point(model)
    natural <- probe_density(model, cpu, "auto", cbind(offset))
    jacobian <- central_differences(probe$parameters[, -1], 1e-5)
    expect_equal(
      probe$log_prior[1] - natural$log_prior, c(determinant(jacobian)$modulus),
      tolerance = 1e-6
    )
  }
})

test_that("the gradient of log_density() matches finite differences", {
  model <- school_model(school_syntax$small)
  x <- on_grid(school_point(model))
  around <- t(stencil(x, 1e-5))
  colnames(around) <- names(x)
  near <- density_at(model, around, samples = 128, gradient = FALSE)
  expect_equal(
    unname(density_at(model, x, samples = 128)$gradient),
    c(central_differences(near$log_lik + near$log_prior, 1e-5)),
    tolerance = 1e-5
  )
})

test_that("every vector width and OpenCL agree, through refreshes", {
  model <- school_model(
    school_syntax$mixed, school_data(c(a = 70, b = 30)),
    group = "group"
  )
  probe <- function(hardware) {
    probe_density(model, hardware, replicates = 2L, refreshes = 3L)[
      c("log_density", "gradient", "auxiliaries", "sites")
    ]
  }
  expected <- probe(replace(cpu, "vectors", "scalar"))
  expect_equal(probe(cpu), expected, tolerance = 1e-6)
  skip_without_opencl()
  expect_equal(probe(choose_hardware("opencl")), expected, tolerance = 1e-6)
})
