# Measured figures, and the hardware to measure them on.

# tools/checks/verification.R collects the figures.
signal_figure <- function(label, values, limit) {
  rlang::signal(
    label, "ogive_figure",
    label = label, values = values, limit = limit
  )
}

# Expects no value above the limit.
expect_figure <- function(label, values, limit) {
  signal_figure(label, values, limit)
  testthat::expect_gt(length(values), 0)
  testthat::expect_lte(max(values), limit, label = label)
}

# The largest difference, relative to the largest of the expected values.
relative_error <- function(actual, expected) {
  stopifnot(length(actual) == length(expected))
  max(abs(actual - expected)) / max(abs(expected))
}

# The points x + h e_j, then x - h e_j, as columns.
stencil <- function(x, h) x + h * cbind(diag(length(x)), -diag(length(x)))

# The Jacobian, from a function's values (columns) on a stencil.
central_differences <- function(values, h) {
  values <- rbind(values)
  ahead <- seq_len(ncol(values) / 2)
  (values[, ahead, drop = FALSE] - values[, -ahead, drop = FALSE]) / (2 * h)
}

estimators <- c("scores", "sequential")

vector_hardware <- function(vectors) {
  utils::modifyList(choose_hardware("cpu"), list(vectors = vectors))
}

skip_without_opencl <- function() {
  testthat::skip_on_cran()
  testthat::skip_if_not(any(ogive_devices()$fp64[-1]), "No OpenCL device")
}
