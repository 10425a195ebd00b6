# Item types that are not probit, and moderated models.

cpu <- choose_hardware("cpu")
models <- nonlinear_models()

for (name in names(models)) {
  model <- models[[name]]
  x <- random_offsets(model, sd = 0.05)[, 1]

  test_that(paste("the likelihood is a grid's in the model", name), {
    point <- nonlinear_point(model)
    found <- log_density(
      model, point, "cpu",
      samples = 16384, gradient = FALSE, seed = 1, cores = 1
    )
    expect_lt(found$se, 0.01)
    expect_lt(
      abs(found$log_lik - sum(grid_twin(model, point))), 4 * found$se + 1e-4
    )
  })

  test_that(paste("gradients match finite differences in the model", name), {
    for (coordinates in c("standardized", "unconstrained")) {
      probe <- probe_density(
        model, cpu, "auto", cbind(x, stencil(x, 1e-4)), coordinates, 3L,
        refreshes = 1L
      )
      numerical <- central_differences(probe$log_density[-1], 1e-4)
      expect_lt(
        max(abs(probe$gradient[, 1] - numerical) / pmax(1, abs(numerical))),
        1e-4
      )
    }
  })

  test_that(paste("the Jacobian is a determinant in the model", name), {
    for (coordinates in c("standardized", "unconstrained")) {
      probe <- probe_density(
        model, cpu, "auto", cbind(x, stencil(x, 1e-5)), coordinates
      )
      jacobian <- apply(probe$parameters[, -1], 1, central_differences, 1e-5)
      natural <- probe_density(
        model, cpu, "auto", cbind(probe$parameters[, 1] - start_point(model))
      )
      expect_equal(
        probe$log_prior[1] - natural$log_prior,
        c(determinant(jacobian)$modulus),
        tolerance = 1e-6
      )
    }
  })
}

test_that("every back end gives what scalar code does", {
  skip_without_opencl()
  probe_on <- function(hardware) {
    lapply(models[c("types", "products")], function(model) {
      probe_density(
        model, hardware, "auto", random_offsets(model, 2), "standardized", 2L,
        refreshes = 1L
      )[c("log_density", "gradient", "auxiliaries")]
    })
  }
  scalar <- probe_on(vector_hardware("scalar"))
  others <- lapply(setdiff(cpp_instruction_sets(), "scalar"), vector_hardware)
  for (hardware in c(others, list(choose_hardware("opencl")))) {
    expect_equal(probe_on(hardware), scalar, tolerance = 1e-9)
  }
})

test_that("a pass that skips missing answers has a grid's likelihood", {
  data <- typed_data(16)
  for (j in 1:8) {
    x <- replace(data[[paste0("x", j)]], is.na(data[[paste0("x", j)]]), "1")
    data[[paste0("x", j)]] <- replace(x, 1:16 + 16 * (j %% 2), NA)
  }
  model <- typed_model(c(paste0("f =~ x", 1:8), "x5 + x6 + x3 ~ u"), data)
  point <- nonlinear_point(model)
  found <- log_density(model, point, "cpu", samples = 4096, seed = 1, cores = 1)
  expect_lt(
    abs(found$log_lik - sum(grid_twin(model, point))), 4 * found$se + 1e-4
  )
  x <- random_offsets(model)[, 1]
  probe <- probe_density(
    model, cpu, "auto", cbind(x, stencil(x, 1e-4)), "standardized", 2L
  )
  expect_true(probe$sparse)
  expect_equal(
    probe$gradient[, 1], c(central_differences(probe$log_density[-1], 1e-4)),
    tolerance = 1e-6
  )
})

test_that("a binary moderator has the likelihood of two groups", {
  data <- typed_data(20)
  data$b <- as.integer(data$group != data$group[1])
  syntax <- "f =~ x1 + x3 + x5 + x8 + y"
  moderated <- typed_model(
    c(syntax, "f ~ b; x3 + x8 + y ~ b + f:b"), data,
    scale = list(f = ~b, y = ~b)
  )
  point <- nonlinear_point(moderated)
  grouped <- typed_model(
    c(syntax, "f + x3 + x8 ~ c(0, NA)*1"), data,
    group = "group"
  )
  names <- names(start_point(grouped))
  both <- stats::setNames(point[sub(".g2", "", names, fixed = TRUE)], names)
  for (v in c("f", "x3", "x8", "y")) {
    at <- function(template) sprintf(template, v)
    both[at("%s~1.g2")] <- sum(point[at(c("%s~1", "%s~b"))], na.rm = TRUE)
    if (v != "f") both[at("f=~%s.g2")] <- sum(point[at(c("f=~%s", "%s~f:b"))])
    if (v %in% c("f", "y")) {
      both[at("%1$s~~%1$s.g2")] <-
        point[at("%1$s~~%1$s")] * exp(2 * point[at("%s~sd~b")])
    }
  }
  found <- Map(list(moderated, grouped), list(point, both), f = function(...) {
    log_density(..., "cpu", samples = 16384, seed = 1, cores = 1)$log_lik
  })
  expect_lt(abs(found[[1]] - found[[2]]), 0.005)
})

test_that("item types have the right gradient and likelihood at two levels", {
  data <- typed_data(6)
  data$school <- rep(1:4, c(1, 2, 4, 5))
  items <- "x1 + x3 + x5 + x6"
  model <- typed_model(
    c("level: 1", paste("f =~", items), "level: 2", paste("g =~", items),
      sprintf("x%1$d ~~ 0*x%1$d", c(1, 3, 5, 6))),
    data,
    cluster = "school", std.lv = TRUE
  )
  x <- random_offsets(model, sd = 0.05)[, 1]
  probe <- probe_density(
    model, cpu, "auto", cbind(x, stencil(x, 1e-4)), "standardized", 2L,
    refreshes = 1L
  )
  expect_equal(
    probe$gradient[, 1], c(central_differences(probe$log_density[-1], 1e-4)),
    tolerance = 1e-6
  )
  point <- nonlinear_point(model)
  z <- seq(-6, 6, 0.2)
  weights <- proportions(stats::dnorm(z))
  # By the cluster's factor, each person's log-likelihood.
  given <- sapply(z, function(g) {
    mass <- 1
    for (item in colnames(model$responses)) {
      loadings <- point[sprintf(c("f=~%s", "g=~%s.l2"), item)]
      p <- type_probabilities(
        every_type[[item]], loadings[1] * z + loadings[2] * g,
        own_values(point, item)
      )[, model$responses[, item]]
      mass <- mass * replace(p, is.na(p), 1)
    }
    log(colSums(weights * mass))
  })
  found <- log_density(
    model, point, "cpu",
    gradient = FALSE, samples = 16384, seed = 1, cores = 1
  )
  exact <- sum(log(exp(rowsum(given, data$school)) %*% weights))
  expect_lt(found$se, 0.01)
  expect_lt(abs(found$log_lik - exact), 4 * found$se)
})
