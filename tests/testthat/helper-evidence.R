# Marginal likelihoods by brute force: one factor of three items, whose fixed
# thresholds leave three parameters. tools/studies/evidence.R uses them too.

evidence_cuts <- c(-0.6, 0.7)

# 300 persons' answers, from 1 to 3, given each item's effect in residual SDs.
evidence_data <- function(effects = c(0.9, 0.7, 1.1), seed = 1) {
  withr::local_seed(seed)
  responses <- outer(stats::rnorm(300), effects) + stats::rnorm(900)
  answers <- matrix(findInterval(responses, evidence_cuts) + 1L, 300)
  stats::setNames(as.data.frame(answers), paste0("x", 1:3))
}

# Each way of fixing the sign: the `model`, its `options`, and its prior's
# `density` for the three effects, written without the package.
sign_conventions <- local({
  cuts <- paste0("x", 1:3, " | ", paste0(
    evidence_cuts, "*t", 1:2,
    collapse = " + "
  ))
  way <- function(model, density, ...) {
    list(model = c(model, cuts), density = density, options = list(...))
  }
  each <- function(f) function(a, b, c) f(a) * f(b) * f(c)
  wide <- function(x) stats::dnorm(x, 0, 10)
  neutral <- each(function(x) 0.5 * (1 + x^2)^-1.5)
  plain <- "f =~ x1 + x2 + x3"
  list(
    marker = way(plain, function(a, b, c) {
      stats::dgamma(a, 1, 0.5) * wide(b / a) * wide(c / a) / a^2
    }),
    std_lv = way(plain, each(wide), std.lv = TRUE),
    positive = way(
      "f =~ prior('lognormal(0, 1)')*x1 + x2 + x3",
      function(a, b, c) stats::dlnorm(a) * wide(b) * wide(c),
      std.lv = TRUE
    ),
    lopsided = way(
      plain, each(function(x) stats::dnorm(x, 0.5, 2)),
      std.lv = TRUE, dp = c(lambda = "normal(0.5, 2)")
    ),
    bound = way(
      "f =~ l*x1 + x2 + x3; l > 0",
      function(a, b, c) 2 * (a > 0) * each(wide)(a, b, c),
      std.lv = TRUE
    ),
    neutral_marker = way(plain, neutral, dp = "neutral"),
    neutral_std_lv = way(plain, neutral, dp = "neutral", std.lv = TRUE)
  )
})

# The log marginal likelihood under each of some conventions, by the midpoint
# rule over all signs.
grid_marginals <- function(data, conventions, step = 0.08) {
  effects <- seq(step / 2, 2.4, step)
  effects <- c(-rev(effects), effects)
  z <- seq(-6, 6, 0.3)
  below <- lapply(c(-Inf, evidence_cuts, Inf), function(cut) {
    stats::pnorm(cut - outer(effects, z))
  })
  given <- Map(`-`, below[-1], below[-4])
  pairs <- expand.grid(seq_along(effects), seq_along(effects))
  counts <- table(data)
  log_lik <- 0
  for (cell in which(counts > 0)) {
    k <- arrayInd(cell, dim(counts))
    mass <- (given[[k[1]]][pairs[[1]], ] * given[[k[2]]][pairs[[2]], ]) %*%
      (0.3 * stats::dnorm(z) * t(given[[k[3]]]))
    log_lik <- log_lik + counts[[cell]] * log(c(mass))
  }
  grid <- unname(expand.grid(effects, effects, effects))
  height <- exp(log_lik - max(log_lik))
  vapply(conventions, function(x) {
    max(log_lik) + log(sum(height * do.call(x$density, grid)) * step^3)
  }, 0)
}

convention_fit <- function(convention, data, seed = 1, ...) {
  suppressWarnings(classes = "ogive_warning", rlang::inject(ocfa(
    convention$model, data, TRUE, !!!convention$options, ...,
    parameterization = "theta", seed = seed, device = "cpu", cores = 1,
    refresh = 0
  )))
}

# Models whose prior's log integral is the `truth`, or is not known in closed
# form.
constant_cases <- local({
  case <- function(model, ..., truth = 0, ordered = TRUE) {
    list(model = model, options = list(...), truth = truth, ordered = ordered)
  }
  one <- "f =~ x1 + x2 + x3"
  two <- c(one, "g =~ x4 + x5 + x6")
  three <- "f =~ x1 + x2; g =~ x3 + x4; h =~ x5 + x6"
  scalar <- c("loadings", "thresholds", "intercepts")
  list(
    marker = case(two),
    std_lv = case(two, std.lv = TRUE),
    regression = case(c(two, "g ~ f + u; f ~ u")),
    continuous = case(c(two, "g ~ f + u"), ordered = NULL),
    block = case(three),
    second_order = case(c(three, "s =~ f + g + h")),
    own_prior = case("f =~ x1 + prior('student_t(3, 1, 0.5)')*x2 + x3"),
    thresholds = case(one, group = "group", group.equal = "thresholds"),
    scalar = case(one, group = "group", group.equal = scalar),
    tied_paths = case(
      c(two, "g ~ f"),
      group = "group", ordered = NULL,
      group.equal = c("loadings", "intercepts", "regressions")
    ),
    # Two correlations with one variable must lie in the unit circle.
    chain = case(
      "f =~ x1 + x2 + x3 + x4 + x5; x1 ~~ x2; x2 ~~ x3",
      truth = log(pi / 4)
    ),
    inequality = case("f =~ x1 + a*x2 + b*x3; a > b", truth = log(0.5)),
    partial = case(
      one,
      group = "group", group.equal = scalar, group.partial = "x2|t1", truth = NA
    )
  )
})

constant_model <- function(case, dp) {
  data <- simulate_sem(
    "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; g ~ 0.5*f; f ~ 0.4*u",
    c(a = 100, b = 100),
    seed = 1
  )
  items <- paste0("x", 1:6)
  if (isTRUE(case$ordered)) {
    data[items] <- lapply(data[items], findInterval, evidence_cuts)
  }
  suppressMessages(rlang::inject(
    ogive_model(case$model, data, case$ordered, !!!case$options, dp = dp)
  ))
}
