#' Evaluate a model's log-likelihood and log prior
#'
#' Gives the marginal log-likelihood, with the latent variables and latent
#' responses integrated out, at any values of the parameters.
#'
#' The integral over each person is estimated by importance sampling on a
#' quasi-random sequence, under 16 independent random shifts whose spread gives
#' `se`. With the same `seed` and `samples` the estimate is smooth in `par`, and
#' `gradient` is its exact derivative. (Under `"scores"` the importance density
#' is tuned on a fine grid of `par`, so the estimate also takes steps, far
#' smaller than `se`, between cells of that grid.)
#'
#' @param model An `ogive_model`, from [ogive_model()].
#' @param par Numeric vector named as `coef()` of a fit is, or a matrix with
#'   such column names and a row for each point. Tied copies may be left out,
#'   and `:=` parameters are not used.
#' @param device String: where to compute; see [ogive_devices()].
#' @param method String: the estimator, `"scores"` or `"sequential"` (see
#'   [ocfa()]), or `"auto"`.
#' @param gradient Logical: compute the gradient too?
#' @param samples Integer: importance samples for each person, rounded up to a
#'   multiple of 64. By default they are doubled until `se` is at most 0.1.
#' @param seed Integer, or `NULL` to draw one from R's generator.
#' @param cores Integer: the most threads to use.
#' @return A list, with one value or row for each point in
#'   * `log_lik`: the log-likelihood of all persons, given any covariates;
#'   * `log_prior`: the log prior density of `par` itself, that is, of
#'     variances, covariances and thresholds. Outside the model's limits it is
#'     `-Inf`, and the other results are `NA`;
#'   * `gradient`: of their sum, or `NULL`. A tied parameter appears once, under
#'     its first name;
#'   * `se`: the standard error of `log_lik`;
#'   * `samples`: how many were used;
#'
#'   and the `method` that was used and the `timings`, as [timings()] gives them.
#' @examples
#' data <- simulate_sem("f =~ x1 + x2 + x3", n = 200, seed = 1)
#' model <- ogive_model("f =~ x1 + x2 + x3", ordinalize(data, 2, seed = 1), TRUE)
#' par <- c(
#'   "f=~x2" = 1, "f=~x3" = 1, "x1|t1" = 0, "x2|t1" = 0, "x3|t1" = 0, "f~~f" = 1
#' )
#' log_density(model, par, seed = 1, cores = 1)[c("log_lik", "se", "gradient")]
#' @export
log_density <- function(model, par, device = "auto", method = "auto",
                        gradient = TRUE, samples = NULL, seed = NULL,
                        cores = parallelly::availableCores()) {
  started <- now()
  if (!inherits(model, "ogive_model")) {
    abort("{.arg model} must come from {.fn ogive_model}.")
  }
  check_choice(method, c("auto", "scores", "sequential"))
  check_flag(gradient)
  cores <- check_cores(cores)
  settings <- list(
    method = method, gradient = gradient, seed = check_seed(seed),
    samples = if (!is.null(samples)) check_count(samples)
  )
  points <- parameter_points(model, par)
  hardware <- choose_hardware(device, cores, count_answers(model))
  input <- engine_input(model)
  prepared <- now()
  raw <- call_engine(
    cpp_integrate(input, hardware, settings, points, on_grid(points))
  )
  seconds <- c(setup = prepared - started, integration = now() - prepared)

  result <- collect_points(raw$points, rownames(points), is.matrix(par))
  if (!gradient) result["gradient"] <- list(NULL)
  if (is.null(samples) && any(result$se > 0.1, na.rm = TRUE)) {
    warn(c(
      "The log-likelihood's standard error is still {signif(max(result$se,
       na.rm = TRUE), 2)}.",
      i = "Try the other {.arg method}, or set {.arg samples} higher."
    ))
  }
  c(result, list(
    method = raw$method,
    timings = timing_table(seconds, raw$device_seconds, hardware)
  ))
}

#' Round to a relative grid of about 1%
#'
#' The cells' edges are irrational, so no typed number lies on one.
#'
#' @param x Numeric vector or matrix.
#' @return Like `x`.
#' @noRd
on_grid <- function(x) {
  unit <- 0.1
  unit * sinh(round(100 * asinh(x / unit)) / 100)
}

#' Turn the core's list of points into a list of fields
#'
#' @param points List with a list of results for each point.
#' @param names Character vector: the parameters' names.
#' @param as_rows Logical: give the gradient as a matrix?
#' @return A list.
#' @noRd
collect_points <- function(points, names, as_rows) {
  fields <- rlang::set_names(names(points[[1]]))
  result <- lapply(fields, function(field) {
    values <- unlist(lapply(points, `[[`, field))
    replace(values, is.nan(values), NA)
  })
  result$gradient <- if (as_rows) {
    matrix(result$gradient, length(points), byrow = TRUE,
           dimnames = list(NULL, names))
  } else {
    stats::setNames(result$gradient, names)
  }
  result
}
