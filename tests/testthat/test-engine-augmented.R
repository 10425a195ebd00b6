stan_fixture <- function(name) {
  folder <- testthat::test_path("fixtures", "blavaan-density")
  fixture <- readRDS(file.path(folder, paste0(name, ".rds")))
  # For a lone pair blavaan reads beta(3,2) as beta(3,3), and ogive does not.
  syntax <- sub("y3 ~~ y5", "y3 ~~ prior('beta(3,3)')*y5", fixture$model)
  fixture$model <- do.call(
    ogive_model, c(list(syntax, fixture$data), fixture$arguments)
  )
  fixture
}

augmented <- function(model, par, device = "cpu", cores = 1, ...) {
  log_density(model, par, device, method = "augmented", cores = cores, ...)
}

augmented_total <- function(result) result$log_lik + result$log_prior

expect_each_close <- function(actual, expected, tolerance) {
  testthat::expect_length(actual, length(expected))
  error <- abs(actual - expected) / pmax(abs(expected), 1)
  testthat::expect_lt(max(error), tolerance)
}

random_coordinates <- function(model) {
  size <- max(model$table$parameter) + sum(!is.na(model$responses))
  withr::with_seed(1, stats::runif(size, -0.5, 0.5))
}

# One pattern is long enough for the device to split its product, with a
# remainder, and for the CPU to share it out.
long_model <- function() {
  syntax <- "f =~ x1 + x2 + x3 + x4"
  data <- ordinalize(simulate_sem(syntax, 1100, seed = 1), 4, seed = 1)
  data$x2[1:9] <- NA
  ogive_model(syntax, data, ordered = TRUE)
}

for (device in c("cpu", "opencl")) {
  test_that(paste("the density and its gradient are Stan's on", device), {
    if (device == "opencl") skip_without_opencl()
    for (name in c("cfa", "groups", "missing", "sem")) {
      fixture <- stan_fixture(name)
      result <- augmented(fixture$model, fixture$points, device)
      expect_each_close(augmented_total(result), fixture$log_prob, 1e-8)
      expect_each_close(result$gradient, fixture$gradient, 1e-8)
    }
  })
}

test_that("the gradient matches finite differences beyond Stan's fixtures", {
  data <- survey_data(40)
  data[cbind(c(1, 2, 2, 15), c(1, 1, 5, 9))] <- NA
  data[3, paste0("x", 1:9)] <- NA
  model <- suppressMessages(ogive_model(
    "f =~ x1 + a*x2 + a*x3; g =~ x4 + x5 + x6; h =~ x7 + x8 + x9
     top =~ f + g + h
     x1 ~~ x4 + x7 + x9; x4 ~~ x7 + x9; x7 ~~ x9
     x2 | -2*t1; x3 | b*t2; x5 | b*t2
     g ~ c(0, NA)*1",
    data,
    ordered = TRUE, group = "group"
  ))
  par <- random_coordinates(model) / 10
  checked <- c(seq_len(max(model$table$parameter)), length(par) - 0:20)
  steps <- 1e-5 * diag(length(par))[checked, ]
  at <- function(steps) {
    augmented_total(augmented(model, sweep(steps, 2, par, "+")))
  }
  expect_each_close(
    augmented(model, par)$gradient[checked], (at(steps) - at(-steps)) / 2e-5,
    1e-5
  )
})

test_that("the number of threads changes nothing", {
  model <- long_model()
  par <- random_coordinates(model)
  fields <- c("log_lik", "log_prior", "gradient")
  expect_identical(
    augmented(model, par, cores = 2)[fields], augmented(model, par)[fields]
  )
})

test_that("a device agrees with the CPU on many persons, and with itself", {
  skip_without_opencl()
  model <- long_model()
  par <- random_coordinates(model)
  cpu <- augmented(model, par)
  device <- augmented(model, rbind(par, -par, par), "opencl")
  expect_each_close(device$log_lik[1], cpu$log_lik, 1e-12)
  expect_each_close(device$gradient[1, ], cpu$gradient, 1e-9)
  expect_identical(device$gradient[3, ], device$gradient[1, ])
  expect_true(all(c("compilation", "kernels") %in% device$timings$phase))
})

test_that("the result has the fields of the other methods", {
  fixture <- stan_fixture("cfa")
  par <- stats::setNames(fixture$points[1, ], fixture$unconstrained_names)
  result <- augmented(fixture$model, par)
  expect_named(result, c(
    "log_lik", "log_prior", "gradient", "se", "samples", "method", "timings"
  ))
  expect_named(result$gradient, names(par))
  expect_identical(result$se, 0)
  expect_identical(result$timings$phase, c("setup", "evaluation", "total"))
  expect_null(augmented(fixture$model, par, gradient = FALSE)$gradient)
})

test_that("a point outside the limits is rejected, and spoils no other", {
  fixture <- stan_fixture("sem")
  points <- fixture$points
  points[2, startsWith(fixture$unconstrained_names, "Theta_r_free")] <- 5
  result <- augmented(fixture$model, points)
  expect_identical(result$log_prior[2], -Inf)
  expect_true(all(is.na(c(result$log_lik[2], result$gradient[2, ]))))
  expect_each_close(result$gradient[-2, ], fixture$gradient[-2, ], 1e-8)
})

test_that("a wrong `par` is told the right length and order", {
  model <- stan_fixture("missing")$model
  expect_refusal(augmented(model, 1:3), "takes 336 .* has 3")
  expect_refusal(
    augmented(model, matrix(0, 336, 2)),
    "loadings \\(4\\), factor SDs \\(2\\), factor correlations \\(1\\), thresh"
  )
  expect_refusal(augmented(model, c(NA, numeric(335))), "must be finite")
  expect_refusal(augmented(model, "a"), "numeric vector")
})

test_that("other kinds of model are refused with the reason", {
  refuse <- function(syntax, pattern) {
    model <- ogive_model(syntax, survey_data(), ordered = paste0("x", 1:9))
    expect_refusal(augmented(model, 0), pattern)
  }
  refuse("f =~ x1 + x2 + x3 + y", "to be ordinal, unlike y")
  refuse("f =~ x1 + x2 + x3; f ~ u", "to be ordinal, unlike u")
  refuse("f =~ x1 + x2 + x3; x4 ~ f", "in a regression .* x4~f")
  refuse("f =~ x1 + x2 + x3; x4 ~~ f", "covaries with a factor")
})
