cpu <- choose_hardware("cpu")
step <- 1e-5
models <- list(
  constrained = constrained_model(), scaled = scaled_model(),
  neutral_constrained = constrained_model(dp = "neutral"),
  neutral_scaled = scaled_model(dp = "neutral"),
  exploratory = sampled_model(esem_model())
)

for (name in names(models)) {
  model <- models[[name]]
  own <- own_parameters(model)
  x <- random_offsets(model, sd = 0.02)[own, 1]

  test_that(paste("gradients and Jacobians are right in the model", name), {
    for (coordinates in c("standardized", "unconstrained")) {
      probe <- probe_density(
        model, cpu, "sequential", cbind(x, stencil(x, step)), coordinates
      )
      numerical <- central_differences(probe$log_density[-1], step)
      expect_figure(
        "gradient under constraints",
        abs(probe$gradient[, 1] - numerical) / pmax(1, abs(numerical)), 1e-5
      )
      point <- stats::setNames(probe$parameters[, 1], names(start_point(model)))
      natural <- log_density(model, point, "cpu", samples = 1, cores = 1)
      expect_named(natural$gradient, names(point)[own])
      jacobian <- central_differences(probe$parameters[own, -1], step)
      expect_figure(
        "error of the log Jacobian under constraints",
        abs(
          probe$log_prior[1] - natural$log_prior - determinant(jacobian)$modulus
        ), 1e-6
      )
    }
  })

  test_that(paste("the sampler starts at the start of the model", name), {
    probe <- probe_density(model, cpu, "scores", coordinates = "standardized")
    expect_equal(probe$parameters[, 1], unname(start_point(model)))
    expect_true(is.finite(probe$log_density))
  })
}

test_that("OpenCL gives constrained models the processor's density", {
  skip_without_opencl()
  device <- choose_hardware("opencl")
  for (model in models[1:2]) {
    probes <- lapply(list(cpu, device), function(hardware) {
      probe_density(model, hardware, "sequential", NULL, "standardized")
    })
    parts <- c("log_density", "gradient")
    expect_equal(probes[[2]][parts], probes[[1]][parts], tolerance = 1e-9)
  }
})

test_that("every draw obeys the constraints, also far from the start", {
  model <- models$constrained
  offsets <- random_offsets(model, 200, 2)[own_parameters(model), ]
  probe <- probe_density(model, cpu, "sequential", offsets, "standardized")
  points <- as.data.frame(t(probe$parameters))
  names(points) <- model$table$label[
    match(seq_along(points), model$table$parameter)
  ]
  with(points[nzchar(names(points))], {
    expect_equal(a + b + c, rep(3, 200))
    expect_equal(v, 1 + d^2 / 2)
    expect_equal(m + n, rep(0.5, 200))
    expect_gt(min(b - c, c - 0.2, 0.5 - r), -1e-9)
  })
})

# A regression on two covariates with a known residual variance, whose
# posterior under a constraint is a normal density on a grid.
regression <- local({
  data <- simulate_sem("y ~ 0.2*u + 0.5*v; u ~~ 0.5*v", 40, seed = 1)
  list(
    fit = function(...) {
      suppressMessages(short_fit(
        c("y ~ 0 + a*u + b*v; y ~~ 1*y", ...), data,
        dp = c(beta = "normal(0.1,0.3)"), sample = 2000
      ))
    },
    log_lik = function(a, b) {
      -colSums((data$y - outer(data$u, a) - outer(data$v, b))^2) / 2
    },
    log_prior = function(x) dnorm(x, 0.1, 0.3, log = TRUE)
  )
})

expect_grid <- function(fit, name, values, log_density) {
  weights <- proportions(exp(log_density - max(log_density)))
  draws <- fit$draws[, , name]
  for (power in 1:2) {
    error <- mean(draws^power) - sum(weights * values^power)
    z <- error / posterior::mcse_mean(draws^power)
    expect_figure("z against a constrained grid", abs(z), 4)
  }
}

test_that("a linear equality conditions the joint prior", {
  a <- seq(-2, 2, 0.002)
  with(regression, {
    density <- log_lik(a, 1 - 2 * a) + log_prior(a) + log_prior(1 - 2 * a)
    expect_grid(fit("2*a + b == 1"), "y~u", a, density)
  })
})

test_that("a nonlinear equality leaves its left side without a prior", {
  b <- seq(-2, 2, 0.002)
  with(regression, {
    derived <- fit("a == b^2")
    expect_grid(derived, "y~v", b, log_lik(b^2, b) + log_prior(b))
    expect_output(print(summary(derived)), "none: derived.*a == b \\^ 2")
  })
})

test_that("inequalities that bind cut the posterior off, without divergences", {
  grid <- expand.grid(a = seq(0.302, 1.5, 0.004), b = seq(0.001, 1.5, 0.004))
  grid <- grid[grid$a > grid$b, ]
  with(regression, {
    density <- log_lik(grid$a, grid$b) + log_prior(grid$a) + log_prior(grid$b)
    bound <- fit("a > b; 0 < b; a >= 0.3")
    expect_grid(bound, "y~u", grid$a, density)
    expect_grid(bound, "y~v", grid$b, density)
    expect_equal(sum(bound$transitions$divergent), 0)
    wall <- fit("a > b; a > 0.3; ab := a * b; ab > 0")
    expect_grid(wall, "y~v", grid$b, density)
  })
})

test_that("a bounded variance has its prior, cut off", {
  fit <- short_fit(
    "y ~~ lower(0.5)*upper(3)*y", survey_data(10),
    prisamp = TRUE, sample = 2000
  )
  sd <- seq(sqrt(0.5), sqrt(3), length.out = 2000)
  expect_grid(fit, "y~~y", sd^2, dgamma(sd, 1, 0.5, log = TRUE))
})

test_that("effects coding gives lavaan's estimates at a large N", {
  syntax <- "f =~ a + b + c; g =~ d + e + h"
  data <- 100 * simulate_sem(
    c("f =~ a + 0.6*b + 1.4*c; g =~ d + e + h; f ~~ 0.4*g", "a + g ~ 2*1"),
    20000,
    seed = 1
  )
  fit <- short_fit(
    syntax, data,
    effect.coding = TRUE, dp = "neutral", sample = 300
  )
  theirs <- lavaan::coef(suppressWarnings(
    lavaan::cfa(syntax, data / 100, effect.coding = TRUE, meanstructure = TRUE)
  ))
  units <- 100^(grepl("~1", names(theirs)) + 2 * grepl("~~", names(theirs)))
  gaps <- (coef(fit)[names(theirs)] - theirs * units) /
    sqrt(diag(vcov(fit)))[names(theirs)]
  expect_setequal(names(coef(fit)), names(theirs))
  expect_lt(max(abs(gaps)), 0.3)
  expect_equal(attr(fit_indices(fit), "df"), 8)
})

test_that("a checkpoint knows its constraints", {
  file <- withr::local_tempfile()
  fit <- function(bound, ...) {
    short_fit(c("y ~ a*u", bound), survey_data(20), ...)
  }
  fit("a > 0", checkpoint = file, sample = 20)
  resumed <- fit("a > 0", checkpoint = file)
  expect_identical(resumed$draws, fit("a > 0")$draws)
  expect_refusal(fit("a > 0.1", checkpoint = file), "differs in model")
})
