# Small fits, for the tests of what users see.

one_factor_syntax <- "f =~ x1 + x2 + x3 + x4"

one_factor_answers <- function(n = 100) {
  ordinalize(simulate_sem(one_factor_syntax, n, seed = 1), 3, seed = 1)
}

# The fit, with the package's warnings in its attribute `warnings`, by class.
short_fit <- function(..., chains = 2, sample = 50, seed = 1) {
  caught <- list()
  fit <- withCallingHandlers(
    ocfa(
      ...,
      n.chains = chains, sample = sample, seed = seed, device = "cpu",
      cores = 1, refresh = 0
    ),
    ogive_warning = function(w) {
      caught[[class(w)[1]]] <<- gsub("\\s+", " ", conditionMessage(w))
      invokeRestart("muffleWarning")
    }
  )
  structure(fit, warnings = caught)
}

one_factor_fit <- function(...) {
  short_fit(one_factor_syntax, one_factor_answers(), TRUE, ...)
}

# A fit with every section of a summary: groups, a tie, a covariate, a residual
# covariance and a definition.
survey_fit <- function(...) {
  data <- survey_data(60) # nolint: object_usage_linter.
  data[1, c("x1", "x2", "x3", "y")] <- NA
  data[c("x1", "x2", "x3")] <- data[c("x1", "x2", "x3")] > 3
  short_fit(
    "f =~ x1 + c(a, a)*x2 + x3; y ~ c(b1, b2)*f + u; x1 ~~ x3; gap := b1 - b2",
    data,
    group = "group", dp = c(lambda = "normal(1,.5)"), ...
  )
}
