# Groups with ties, a covariate, a continuous item and many missing answers.
mixed_survey <- function() {
  data <- school_survey(20, 6)
  data$x4 <- school_survey(20, 6, FALSE)$x4
  data[1:4][outer(1:120 %/% 2, 1:4, `+`) %% 4 < 2 & 1:120 > 6] <- NA
  suppressMessages(ogive_model(
    "f =~ x1 + x2 + x3 + x4; f ~ u", data, c("x1", "x2", "x3"),
    group = "sex", group.equal = "loadings", dp = "neutral",
    sampling.weights = "w", cluster = "school"
  ))
}

parts_at_start <- function(model, method, hardware = choose_hardware("cpu")) {
  input <- engine_input(model)
  start <- rbind(start_of(model)[names(free_parameters(model))])
  centre <- locate_draws(model, input, start, method, 1L)
  tuning <- list(method = method, replicates = 64L)
  parts <- sandwich_parts(model, input, c(centre), centre, tuning, hardware)
  c(parts, list(centre = c(centre), start = start))
}

test_that("the curvature and the scores are those of log_density()", {
  model <- mixed_survey()
  parts <- parts_at_start(model, "scores")
  input <- engine_input(model)
  place <- function(x) place_draws(model, input, cbind(x), "scores")
  expect_equal(place(parts$centre), parts$start)
  log_lik <- function(model, x) {
    log_density(model, place(x), "cpu", "scores", FALSE, 512, 1, 1)$log_lik
  }
  moves <- withr::with_seed(1, replicate(3, rnorm(length(parts$centre))))
  along <- function(step) parts$centre + step * moves
  second <- log_lik(model, along(0.02)) + log_lik(model, along(-0.02)) -
    2 * log_lik(model, parts$centre)
  scores <- function(parts, unit) {
    Reduce(`+`, lapply(parts$scores, function(x) {
      x$sums[x$units == unit, ] %*% x$slopes
    }))
  }
  school <- take_persons(model, which(summed_units(model) == 7))
  # Doubling a school's weights adds its score to the gradient.
  gradients <- sapply(1:2, function(times) {
    school$sampling$weight <- times * school$sampling$weight
    log_density(school, c(parts$start[1, ]), "cpu", "scores", TRUE, 4096, 1, 1)$
      gradient
  })
  slopes <- (place(along(1e-5)) - place(along(-1e-5))) / 2e-5
  first <- c(slopes[, rownames(gradients)] %*% gradients %*% c(-1, 1))
  for (own in list(parts, parts_at_start(model, "sequential"))) {
    expect_equal(
      colSums(moves * own$data %*% moves), -second / 0.02^2,
      tolerance = 0.01
    )
    expect_equal(c(scores(own, 7) %*% moves), first, tolerance = 0.01)
  }
  expect_lt(max(abs(parts$errors) / sqrt(diag(parts$data))), 0.05)
})

test_that("persons beyond one block get their own scores", {
  data <- school_survey(21, 100)
  build <- function(data) {
    ogive_model(one_factor_syntax, data, TRUE, strata = "sex")
  }
  sums <- parts_at_start(build(data), "scores")$scores[[1]]$sums
  pattern <- do.call(paste, data[1:4])
  expect_equal(sums, sums[match(pattern, pattern), ], tolerance = 1e-4)
})

test_that("an OpenCL device finds the same, and samples with weights", {
  skip_without_opencl()
  model <- mixed_survey()
  cpu <- parts_at_start(model, "scores")
  device <- parts_at_start(model, "scores", choose_hardware("opencl"))
  expect_equal(device, cpu, tolerance = 1e-6)
  draws <- lapply(c("cpu", "opencl"), function(device) {
    suppressWarnings(ocfa(
      model,
      n.chains = 2, burnin = 0, sample = 2, seed = 1, device = device,
      cores = 1, control = list(method = "scores", replicates = 64)
    ))$unadjusted
  })
  expect_equal(draws[[2]], draws[[1]], tolerance = 1e-4)
})
