cpu <- choose_hardware("cpu")
step <- 1e-5

# A feedback loop, thresholds held between fixed ones, and ties among paths,
# variances and covariances.
knotted_model <- function(...) {
  ogive_model(
    "
      f =~ -1*x1 + a*x2 + x3; g =~ x4 + a*x5 + x6
      f ~ g + u; g ~ f + v; f ~~ s*f; g ~~ s*g
      x1 | t1 + t2 + 0.5*t3 + t4; x2 | -1.5*t1 + t2 + b*t3; x3 | b*t3
      x1 ~~ r*x4; x2 ~~ r*x5
    ",
    survey_data(30), paste0("x", 1:6), ...
  )
}

# A marker of a marker, one of -2, a factor without a residual, and a prior of
# the user's that keeps one factor in its own identification.
layered_model <- function() {
  ogive_model(
    "
      s =~ f + g + h; f =~ -2*x1 + x2 + x3; g =~ x4 + x5 + x6
      h =~ x7 + prior('normal(1,1)')*x8 + x9; k =~ y + z; k ~ 1*u + v; k ~~ 0*k
    ",
    survey_data(30), paste0("x", 1:9),
    dp = "neutral"
  )
}

# Growth in factors, with correlated variances that may be 0, and items that
# load on a general factor too.
vanishing_model <- function() {
  ogive_model(
    "
      f =~ x1 + x2 + y; g =~ x3 + x4 + z; h =~ x5 + x6 + x7
      k =~ x2 + x3 + x4 + x5 + x6 + x8; k ~~ 0*i + 0*s
      i =~ 1*f + 1*g + 1*h; s =~ 0*f + 1*g + 2*h; y ~~ z + x8
    ",
    survey_data(30), paste0("x", 1:8)
  )
}

models <- list(
  vanishing = vanishing_model(),
  crowded = crowded_model(), priors = prior_model(), knotted = knotted_model(),
  neutral_sem = neutral_model(neutral_sem),
  neutral_groups = neutral_model(neutral_groups),
  neutral_growth = neutral_model(neutral_growth),
  neutral_knotted = knotted_model(dp = "neutral"), layered = layered_model()
)

for (name in names(models)) {
  model <- models[[name]]

  test_that(paste("gradients match finite differences in the model", name), {
    x <- random_offsets(model, sd = 0.01)[, 1]
    methods <- setdiff(estimators, "scores"[name %in% c("priors", "layered")])
    for (coordinates in c("natural", "standardized", "unconstrained")) {
      for (method in methods) {
        probe <- probe_density(
          model, cpu, method, cbind(x, stencil(x, step)), coordinates, 3L
        )
        numerical <- central_differences(probe$log_density[-1], step)
        expect_figure(
          paste("gradient,", coordinates),
          abs(probe$gradient[, 1] - numerical) / pmax(1, abs(numerical)), 1e-5
        )
      }
    }
  })

  test_that(paste("Jacobians match a determinant in the model", name), {
    x <- random_offsets(model)[, 1]
    for (coordinates in c("standardized", "unconstrained")) {
      probe <- probe_density(
        model, cpu, "sequential", cbind(x, stencil(x, step)), coordinates
      )
      offset <- probe$parameters[, 1] - start_point(model)
      natural <- probe_density(model, cpu, "sequential", cbind(offset))
      jacobian <- central_differences(probe$parameters[, -1], step)
      expect_figure(
        paste("error of the log Jacobian,", coordinates),
        abs(
          probe$log_prior[1] - natural$log_prior - determinant(jacobian)$modulus
        ), 1e-7
      )
    }
  })
}

test_that("the gradient of log_density() matches finite differences", {
  model <- models$crowded
  x <- start_point(model) + random_offsets(model, sd = 0.01)[, 1]
  # These steps stay within the cells on which "scores" tunes its sites.
  x <- on_grid(x)
  around <- t(stencil(x, step))
  colnames(around) <- names(x)
  for (method in estimators) {
    at <- function(par, gradient) {
      log_density(model, par, "cpu", method, gradient, 128, seed = 1, cores = 1)
    }
    values <- at(around, FALSE)
    numerical <- central_differences(values$log_lik + values$log_prior, step)
    expect_figure(
      "gradient of log_density()",
      abs(at(x, TRUE)$gradient - numerical) / pmax(1, abs(numerical)), 1e-5
    )
  }
})
