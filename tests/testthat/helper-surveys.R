# Weighted and clustered samples.

# Schools in five strata, with weights that depend on the answers.
school_survey <- function(schools = 30, size = 10, ordinal = TRUE) {
  withr::local_seed(1)
  data <- simulate_sem("f =~ x1 + x2 + x3 + x4; f ~ 0.5*u", schools * size)
  data$school <- rep(seq_len(schools), each = size)
  data[1:4] <- data[1:4] + stats::rnorm(schools, sd = 0.7)[data$school]
  data$w <- exp(0.2 * data$x1 + stats::rnorm(nrow(data), sd = 0.3))
  data$stratum <- data$school %% 5
  data$sex <- rep_len(c("girl", "boy"), nrow(data))
  if (ordinal) data[1:4] <- lapply(data[1:4], findInterval, c(-0.8, 0.8))
  data
}

school_design <- function(data = school_survey(), ...) {
  testthat::skip_if_not_installed("survey")
  survey::svydesign(~school, strata = ~stratum, weights = ~w, data = data, ...)
}

# Calls `f`, such as `ogive_model()`, on one factor and the whole design.
with_schools <- function(f, ..., data = school_survey(),
                         model = "f =~ x1 + x2 + x3 + x4") {
  f(
    model, data, paste0("x", 1:4), ...,
    sampling.weights = "w", cluster = "school", strata = "stratum"
  )
}

# A short fit of that, made once.
school_fit <- local({
  fit <- NULL
  function() {
    fit <<- fit %||% with_schools(short_fit, dp = "neutral", sample = 200)
    fit
  }
})
