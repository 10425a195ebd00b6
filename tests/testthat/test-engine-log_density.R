density_at <- function(model, par = start_point(model), method = "scores",
                       gradient = FALSE, seed = 1, device = "cpu", ...) {
  log_density(model, par, device, method, gradient, seed = seed, cores = 1, ...)
}

# One standard normal factor, with the same loading and thresholds for all
# items: the model, that point, and its log-likelihood by quadrature.
one_factor_case <- function(data, loading) {
  model <- factor_model(data, std.lv = TRUE)
  cuts <- lapply(data, function(x) even_cuts(nlevels(x), loading))
  par <- start_point(model)
  par[] <- c(rep(loading, ncol(data)), unlist(cuts))
  likelihoods <- quadrature_likelihood(
    model$responses, rep(loading, ncol(data)), cuts
  )
  list(model = model, par = par, exact = sum(log(likelihoods)))
}

expect_lsat <- function(device) {
  skip_if_not_installed("psych")
  bock <- new.env()
  utils::data("bock", package = "psych", envir = bock)
  model <- ogive_model(
    "f =~ Q1 + Q2 + Q3 + Q4 + Q5", bock$lsat6, TRUE,
    std.lv = TRUE
  )
  # The normal-ogive estimates printed in ?psych::irt.fa.
  par <- stats::setNames(
    c(
      0.4169, 0.4333, 0.5373, 0.4044, 0.3587,
      -1.5520, -0.5999, -0.1512, -0.7723, -1.1966
    ),
    c(paste0("f=~Q", 1:5), paste0("Q", 1:5, "|t1"))
  )
  for (method in estimators) {
    found <- density_at(model, par, method, device = device, samples = 2^14)
    expect_figure(
      paste("LSAT 6, distance from -2466.685,", method, device),
      abs(found$log_lik + 2466.685), 0.01
    )
    expect_figure(paste("its se,", method, device), found$se, 0.004)
  }
}

test_that("LSAT 6 has its published log-likelihood", {
  expect_lsat("cpu")
})

test_that("LSAT 6 has its published log-likelihood on an OpenCL device", {
  skip_without_opencl()
  expect_lsat("opencl")
})

test_that("the likelihood is pmvnorm()'s with factors and residual blocks", {
  skip_if_not_installed("mvtnorm")
  withr::local_seed(1)
  data <- survey_data(12)
  data$x2[1:3] <- NA
  model <- suppressWarnings(ogive_model(
    "f =~ x1 + x2; g =~ x4 + x5; h =~ x7 + x8 + x2; h ~ u; x1 ~~ x4 + x7",
    data, TRUE
  ))
  par <- start_point(model)
  par[c("x1~~x4", "x1~~x7")] <- c(0.4, -0.3)
  exact <- vapply(seq_len(nrow(data)), function(i) {
    view <- person_view(model, par, i)
    p <- mvtnorm::pmvnorm(
      view$lower, view$upper,
      sigma = view$covariance[view$items, view$items],
      algorithm = mvtnorm::GenzBretz(1e6, abseps = 0, releps = 2e-4)
    )
    log(p)
  }, 0)
  for (method in estimators) {
    found <- density_at(model, par, method, samples = 2^17)
    expect_figure(
      paste("distance from pmvnorm(),", method),
      abs(found$log_lik - sum(exact)), 0.005
    )
  }
})

test_that("the standard error is honest, with all-lowest responders too", {
  ordinary <- one_factor_data(60, rep(c(2, 5), 4), loading = 1.5)
  extreme <- ordinary
  extreme[1:30, ] <- 0
  for (kind in c("ordinary", "extreme")) {
    case <- one_factor_case(get(kind), 1.5)
    for (method in estimators) {
      z <- vapply(1:200, function(seed) {
        found <- density_at(
          case$model, case$par, method,
          seed = seed, samples = 256
        )
        (found$log_lik - case$exact) / found$se
      }, 0)
      label <- paste(kind, method, sep = ", ")
      rms <- sqrt(mean(z^2))
      misses <- mean(abs(z) > 1.96)
      expect_figure(paste("|RMS of z - 1|,", label), abs(rms - 1), 0.2)
      expect_figure(paste("misses of 95% intervals,", label), misses, 0.11)
    }
  }
})

test_that("by default the standard error is at most 0.1", {
  case <- one_factor_case(one_factor_data(300, rep(2:3, 5), 1.5), 1.5)
  for (method in estimators) {
    found <- density_at(case$model, case$par, method)
    expect_figure("default se", found$se, 0.1)
    expect_figure(
      "|z|, default samples", abs(found$log_lik - case$exact) / found$se, 4
    )
  }
})

test_that("1,300 answers a person do not underflow", {
  data <- one_factor_data(3, rep(5, 1300))
  syntax <- c(
    paste0("f =~ 1*", names(data)), "f ~~ 1*f",
    paste(names(data), "| a*t1 + b*t2 + c*t3 + d*t4")
  )
  model <- suppressWarnings(ogive_model(syntax, data, allow_constant = TRUE))
  par <- replace(start_point(model), 1:4, even_cuts(5))
  nodes <- seq(-6, 6, 0.002)
  shares <- diff(pnorm(outer(c(-Inf, par, Inf), nodes, "-")))
  exact <- sum(apply(model$responses, 1, function(answers) {
    terms <- tabulate(answers, 5) %*% log(shares) + dnorm(nodes, log = TRUE)
    max(terms) + log(0.002 * sum(exp(terms - max(terms))))
  }))
  expect_lt(exact / 3, log(.Machine$double.xmin))
  found <- density_at(model, par, "scores", TRUE, samples = 4096)
  expect_figure("error at 1,300 answers", abs(found$log_lik - exact), 0.01)
  # This estimator's cost is quadratic in the items, so it gets few samples.
  rough <- density_at(model, par, "sequential", TRUE, samples = 64)
  expect_figure("|z|, 1,300 answers", abs(rough$log_lik - exact) / rough$se, 4)
  expect_true(all(is.finite(c(found$gradient, rough$gradient))))
})

small_model <- ogive_model(
  "f =~ x1 + a*x2 + a*x3; twice := 2*a", one_factor_data(40, c(3, 2, 2))
)
small_par <- start_point(small_model)

test_that("a matrix gives a row for each point, as vectors would", {
  points <- rbind(small_par, 1.1 * small_par)
  at <- \(par) density_at(small_model, par, gradient = TRUE, samples = 100)
  both <- at(points)
  last <- at(rev(points[2, ]))
  expect_identical(both$log_lik[2], last$log_lik)
  expect_identical(both$gradient[2, ], last$gradient)
  expect_named(last$gradient, names(small_par))
  expect_equal(both$samples, c(128, 128))
})

test_that("a point outside the limits has no prior and no likelihood", {
  outside <- rbind(
    replace(small_par, "f~~f", -1), replace(small_par, "x1|t2", -5), small_par
  )
  found <- density_at(small_model, outside, gradient = TRUE)
  expect_equal(found$log_prior[1:2], c(-Inf, -Inf))
  expect_equal(is.na(found$log_lik), c(TRUE, TRUE, FALSE))
  expect_equal(is.na(found$gradient[, 1]), c(TRUE, TRUE, FALSE))
})

test_that("wrong parameters are refused by name", {
  refused <- \(par, text) expect_refusal(density_at(small_model, par), text)
  refused("a", "named numeric vector")
  refused(unname(small_par), "has no value for")
  refused(small_par[-1], "has no value for.*f=~x2")
  refused(c(small_par, "f=~x9" = 1), "f=~x9.*not a free parameter")
  refused(replace(small_par, "f~~f", NA), "finite.*f~~f")
  refused(c(small_par, "f=~x3" = 9), "Tied parameters differ")
  expect_identical(
    density_at(small_model, c(small_par, twice = 0))$log_lik,
    density_at(small_model)$log_lik
  )
})

test_that("other wrong arguments are refused by name", {
  expect_refusal(log_density("f =~ x1", small_par), "ogive_model")
  wrong <- list(
    method = "ghk", gradient = NA, samples = 0, samples = 1.5, seed = "a",
    seed = 1:2, cores = 0, device = 1
  )
  for (i in seq_along(wrong)) {
    expect_refusal(
      do.call(log_density, c(list(small_model, small_par), wrong[i])),
      names(wrong)[i]
    )
  }
})

test_that("a fit, or draws in another format, are told how to convert", {
  fit <- one_factor_fit()
  expect_refusal(log_density(fit, coef(fit)), "fit\\$model")
  expect_refusal(
    density_at(fit$model, posterior::as_draws_df(fit)), "as_draws_matrix"
  )
})
