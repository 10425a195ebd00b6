# One true model of every kind, for the reports that must work on all of them.

# Each has a `population`, a `model` of it, the `ordered` items and `options`.
model_kinds <- local({
  x <- paste0("x", 1:6)
  one <- "f =~ x1 + x2 + x3 + x4"
  thirds <- "f =~ x1 + x2; g =~ x3 + x4; h =~ x5 + x6; s =~ f + g + h"
  regression <- "f =~ x1 + x2 + x3 + y; f ~ 0.5*u; x1 ~ 0.4*v"
  free <- "f =~ x1 + x2 + x3 + y; f ~ u; x1 ~ v"
  growth <- "i =~ 1*x1 + 1*x2 + 1*x3 + 1*x4; s =~ 0*x1 + 1*x2 + 2*x3 + 3*x4"
  kind <- function(population, model, ordered, ..., missing = NULL) {
    list(
      population = population, model = model, ordered = ordered,
      options = list(...), missing = missing
    )
  }
  list(
    std_lv = kind(one, one, x[1:4], std.lv = TRUE),
    missing = kind(one, one, x[1:4], missing = x[1:4]),
    groups = kind(
      one, one, x[1:4],
      group = "group", group.equal = c("loadings", "thresholds", "intercepts")
    ),
    neutral = kind(
      one, one, x[1:4],
      group = "group", group.equal = c("loadings", "thresholds", "intercepts"),
      dp = "neutral"
    ),
    wiggle = kind(
      one, one, x[1:4],
      group = "group", group.equal = "loadings", wiggle = "loadings"
    ),
    continuous = kind(one, one, NULL, std.ov = TRUE),
    covariates = kind(regression, free, x[1:3]),
    missing_covariates = kind(regression, free, x[1:3], missing = c("u", "y")),
    no_factor = kind(
      "x1 ~~ 0.5*x2; x3 ~ 0.5*u", "x1 ~~ x2; x3 ~ u; x3 ~~ 0*x1", x[1:3]
    ),
    second_order = kind(thirds, thirds, x, dp = "neutral"),
    bifactor = kind(
      "s =~ x1 + x2 + x3 + x4 + x5 + x6; f =~ x1 + x2 + x3; f ~~ 0*s",
      "s =~ x1 + x2 + x3 + x4 + x5 + x6; f =~ 1*x1 + 1*x2 + 1*x3", x,
      orthogonal = TRUE
    ),
    constrained = kind(
      one, "f =~ NA*x1 + a*x1 + b*x2 + c*x3 + x4; a + b + c == 3; b > 0.2",
      x[1:4]
    ),
    delta = kind(
      one, one, x[1:4],
      group = "group", group.equal = c("loadings", "thresholds"),
      parameterization = "delta"
    ),
    exploratory = kind(
      "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6",
      paste("efa('a')*f + efa('a')*g =~", x), x
    ),
    shrunk = kind(
      "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6",
      "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6", x[-1],
      std.lv = TRUE, cross_loadings = "horseshoe",
      residual_covariances = "normal(0, 0.05)"
    ),
    growth = kind(
      c(growth, "s ~~ 0.2*s; s ~ 0.3*1"),
      c(growth, "s ~ 1", sprintf("x%d | a*t1 + b*t2", 1:4)), x[1:4]
    )
  )
})

# A short fit to 300 persons, made once.
kind_fit <- local({
  fits <- list()
  function(name) {
    if (is.null(fits[[name]])) {
      kind <- model_kinds[[name]]
      n <- if (is.null(kind$options[["group"]])) 300 else c(a = 150, b = 150)
      data <- simulate_sem(kind$population, n, seed = 1)
      cuts <- c(-0.6, 0.8)
      data[kind$ordered] <- lapply(data[kind$ordered], findInterval, cuts)
      for (k in seq_along(kind$missing)) {
        data[c(1, seq(k, 300, 6)), kind$missing[k]] <- NA
      }
      fits[[name]] <<- suppressMessages(rlang::inject(short_fit(
        kind$model, data, kind$ordered, !!!kind$options,
        chains = 1, burnin = 100, sample = 40
      )))
    }
    fits[[name]]
  }
})
