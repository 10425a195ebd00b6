# More draws than one batch holds, each a little different.
scattered_draws <- function(model, count = 130) {
  free <- free_parameters(model)
  start <- model$table$value[model$table$parameter > 0]
  factors <- withr::with_seed(1, stats::runif(count * max(free), 0.98, 1.02))
  draws <- t(start * matrix(factors, max(free))[free, ])
  structure(draws, rows = seq_len(count))
}

for (device in c("cpu", "opencl")) {
  test_that(paste("a draw's result is the same in any batch on", device), {
    if (device == "opencl") skip_without_opencl()
    model <- crowded_model()
    draws <- scattered_draws(model)
    pass <- casewise_pass(model, draws)
    hardware <- choose_hardware(device, 2L)
    some <- c(1L, 2L, 128L, 130L)
    # From 128 samples on, each draw has sites of its own.
    for (samples in c(8L, 128L)) {
      run <- function(at) pass(c(1, 2, 20), at, samples, 1L, hardware, TRUE)
      together <- run(seq_len(nrow(draws)))
      expect_identical(together[, some], sapply(some, run))
      expect_false(anyDuplicated(together[1, ]) > 0)
    }
  })
}

test_that("one impossible draw in a batch is reported", {
  model <- crowded_model()
  draws <- scattered_draws(model, 3)
  draws[2, ] <- -draws[2, ]
  expect_error(
    casewise_pass(model, draws)(1:2, 1:3, 8L, 1L, choose_hardware()),
    "cannot be computed"
  )
})

test_that("propagation is near the lattice rule", {
  data <- survey_data(10)
  data$x1[1:5] <- data$y[4:7] <- NA
  model <- suppressWarnings(ogive_model(
    "f =~ x1 + x2 + x3 + y; g =~ x4 + x5 + x6 + x3; f ~ u; x2 ~~ x5", data,
    paste0("x", 1:6),
    group = "group", allow_constant = TRUE
  ))
  draws <- scattered_draws(model, 19)
  free <- model$table[model$table$parameter > 0, ]
  variances <- is_variance(free) & free$lhs %in% c("f", "g")
  errors <- function(draws) {
    exact <- casewise_pass(model, draws)(1:20, 19, 4096L, 1L, choose_hardware())
    abs(propagation_pass(model, draws)(1:20, 1:19, 1L)[19, ] - exact)
  }
  # Steep items leave a few persons far from normal, and weak ones nobody.
  expect_lt(median(errors(draws)), 0.001)
  draws[, variances] <- 0.1 * draws[, variances]
  expect_lt(max(errors(draws)), 0.001)
})

test_that("propagation is exact for normal answers", {
  skip_if_not_installed("mvtnorm")
  model <- ogive_model(
    "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; f ~~ 0.2*g", survey_data(10)
  )
  draws <- rbind(model$table$value[model$table$parameter > 0])
  moments <- dense_moments(model)
  expect_equal(
    c(propagation_pass(model, draws)(1:20, 1, 1L)),
    mvtnorm::dmvnorm(model$responses, moments$mean, moments$covariance, TRUE),
    tolerance = 1e-10
  )
})

test_that("propagation is the same on any threads, vectors and company", {
  model <- ogive_model(
    "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6", survey_data(20), TRUE
  )
  # Some of these draws are so far out that their sites must move.
  draws <- scattered_draws(model, 35) * rep(c(1, 1, 1, 1, 2.5), 7)
  propagate <- propagation_pass(model, draws)
  found <- propagate(1:40, 1:35, 1L)
  expect_identical(propagate(1:40, 1:35, 2L), found)
  expect_identical(propagate(c(30, 2), 4:5, 1L), found[4:5, c(30, 2)])
  exact <- casewise_pass(model, draws)(1:40, 5, 4096L, 1L, choose_hardware())
  expect_lt(max(abs(found[5, ] - exact)), 0.1)
  points <- distinct_points(model, draws)
  for (vectors in cpp_instruction_sets()) {
    hardware <- replace(choose_hardware(), "vectors", vectors)
    expect_equal(
      cpp_propagate(
        c(engine_input(model, rows = NULL), counted_rows(model)), hardware,
        rowMeans(points), points
      ),
      found,
      tolerance = 1e-10
    )
  }
})

test_that("the probes reach the farthest draws, and average like all", {
  draws <- withr::with_seed(1, cbind(1e6 * rnorm(200), rnorm(200), 3))
  draws[77, 2] <- 6
  probes <- probe_draws(draws)
  expect_identical(probes$at[8], 77L)
  expect_equal(sum(probes$shares), 1)
  distances <- rowSums(scale(draws[, 1:2])^2)
  expect_equal(
    sum(probes$shares * distances[probes$at]), mean(distances),
    tolerance = 0.05
  )
  expect_identical(probe_draws(draws[1, , drop = FALSE])$at, rep(1L, 8))
})
