survey <- survey_data(40)
three <- "f =~ x1 + x2 + x3"

test_that("delta is theta's likelihood on another scale", {
  theta <- short_fit(c(three, "x1 ~~ 0.2*x2; f ~ u"), survey, TRUE, sample = 2)
  point <- standardized(theta, "delta", summary = FALSE)[1, ]
  point <- stats::setNames(c(point), colnames(point))
  delta <- without_identification(
    delta_model(c(three, "x1 ~~ x2; f ~ u"), survey, TRUE)
  )
  log_lik <- function(model, par) {
    par <- par[names(free_parameters(model))]
    log_density(model, par, "cpu", "sequential", seed = 1, samples = 64)$log_lik
  }
  expect_equal(
    log_lik(delta, point), log_lik(theta$model, theta$draws[1, 1, ])
  )
})

test_that("tied loadings under delta give lavaan's estimates at a large N", {
  population <- "
    f =~ 0.8*x1 + 0.8*x2 + 0.5*x3 + 0.5*x4; f ~~ c(1, 1.5)*f; f ~ c(0, 0.4)*1
    x1 ~~ 0.36*x1; x2 ~~ 0.36*x2; x3 ~~ c(0.75, 1.5)*x3; x4 ~~ 0.75*x4
  "
  data <- simulate_sem(population, c(a = 3000, b = 3000), seed = 1)
  data[1:4] <- lapply(data[1:4], findInterval, c(-0.6, 0.7))
  syntax <- c(
    "f =~ x1 + c(1, 1)*x2 + c(a, a)*x3 + c(a, a)*x4; f ~ c(0, NA)*1",
    sprintf("x%1$d | c(p%1$d, p%1$d)*t1 + c(q%1$d, q%1$d)*t2", 1:4),
    sprintf("x%1$d ~*~ c(1, NA)*x%1$d", 1:4)
  )
  fit <- short_fit(syntax, data, TRUE, group = "group", sample = 150)
  theirs <- lavaan::parTable(
    lavaan::cfa(syntax, data, ordered = TRUE, group = "group")
  )
  names <- with(theirs, paste0(lhs, op, rhs, c("", "", ".g2")[group + 1]))
  expect_setequal(names(coef(fit)), names[theirs$free > 0])
  draws <- pooled_draws(fit)
  gaps <- colMeans(draws) - theirs$est[match(colnames(draws), names)]
  expect_lt(max(abs(gaps) / apply(draws, 2, sd)), 0.6)
  expect_equal(
    unname(draws[, "x3~~x3.g2"]),
    draws[, "x3~*~x3.g2"]^-2 - draws[, "f=~x3"]^2 * draws[, "f~~f.g2"]
  )
})

test_that("neutral priors are the same under either parameterization", {
  for (std_lv in c(FALSE, TRUE)) {
    fit <- short_fit(
      three, survey, TRUE,
      parameterization = "delta", dp = "neutral", std.lv = std_lv,
      prisamp = TRUE, sample = 1500
    )
    sizes <- abs(standardized(fit, summary = FALSE)[, 1:3])
    for (j in 1:3) {
      z <- (mean(sizes[, j]) - 0.5) / posterior::mcse_mean(c(sizes[, j]))
      expect_figure("z of a uniform loading under delta", abs(z), 4)
    }
  }
})

test_that("scale factors ask for delta, and are checked", {
  scaled <- ogive_model(c(three, "x1 ~*~ 1*x1"), survey, TRUE)
  expect_equal(scaled$options$parameterization, "delta")
  expect_refusal(theta_model(c(three, "x1 ~*~ x1"), survey, TRUE), "lacks")
  refused <- c(
    "x1 ~*~ -1*x1" = "must be positive", "x1 ~*~ x2" = "both sides",
    "f ~~ 2*f" = "no residual variance for x1", "f ~ x1" = "feedback loop",
    "x1 ~~ v*x1; v > 0.5" = "cannot be constrained"
  )
  for (text in names(refused)) {
    expect_refusal(delta_model(c(three, text), survey, TRUE), refused[[text]])
  }
  expect_refusal(delta_model(c(three, "x1 ~*~ x1"), survey), "Only an ordinal")
  expect_warning(
    delta_model(c(three, "x1 ~~ 0.5*x1"), survey, TRUE),
    class = "ogive_delta_residuals"
  )
  expect_warning(
    delta_model(c(three, "x2 ~*~ NA*x2"), survey, TRUE),
    class = "ogive_unidentified"
  )
})

test_that("the default says so only where delta would be another model", {
  build <- function(text, ...) ogive_model(text, survey, TRUE, ...)
  groups <- function(...) build(three, group = "group", group.equal = c(...))
  expect_no_message(build(c(three, "f ~ u")))
  expect_no_message(build(three, std.lv = TRUE))
  expect_no_message(groups("loadings", "thresholds"))
  expect_no_message(build("f =~ x1 + a*x2 + a*x3", parameterization = "theta"))
  class <- "ogive_parameterization"
  expect_message(build("f =~ x1 + a*x2 + a*x3"), "on x2, x3 w", class = class)
  expect_message(build("f =~ x1 + 1*x2 + x3"), class = class)
  expect_message(build(c(three, "x2 | 0.1*t1")), "on x2 w", class = class)
  expect_message(groups("loadings"), class = class)
})
