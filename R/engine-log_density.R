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
#' @section The augmented density:
#' `method = "augmented"` integrates no latent response out. It gives the joint
#' density that blavaan hands to Stan, for a like-for-like comparison with
#' `rstan::log_prob()`. All observed variables must be ordinal, and none may be
#' in a regression or covary with a factor. `par` is then Stan's unconstrained
#' vector, whose names are not read:
#'
#' 1. loadings, then regressions and higher-order loadings;
#' 2. log residual SDs, then residual correlations;
#' 3. log factor SDs, then factor correlations;
#' 4. item intercepts, then factor means;
#' 5. each item's first threshold and the logs of its later gaps;
#' 6. for each observed answer, the logit of its latent response's position
#'    within its category. The outer categories end at -30 and 30.
#'
#' Each kind runs by group and then down the columns of its matrix, without
#' fixed entries and tied copies. Blocks in which all correlations are free come
#' first, the smallest first, as `atanh()` of partial correlations; any other
#' correlation is `qlogis((r + 1) / 2)`. Answers run by group, pattern of
#' missing answers (the commonest first, ties by the first item that differs,
#' missing first), person and item.
#'
#' `log_prior` is the density of parts 1 to 5 and `log_lik` that of part 6, both
#' with their Jacobians. The priors, ties and limits are ogive's own, so where
#' the manual lists a difference from blavaan the densities differ too. `se` and
#' `samples` are 0. The `"evaluation"` phase of `timings`, divided by the number
#' of points, is the time for one gradient.
#'
#' @param model An `ogive_model`, from [ogive_model()].
#' @param par Numeric vector named as `coef()` of a fit is, or a matrix with
#'   such column names and a row for each point. Tied copies may be left out,
#'   and `:=` parameters are not used. Nor are those that a constraint or a
#'   scale factor sets: the `gradient` names the others. Under `"augmented"`,
#'   see below.
#' @param device String: where to compute; see [ogive_devices()].
#' @param method String: the estimator, `"scores"` or `"sequential"` (see
#'   [ocfa()]), `"auto"`, or `"augmented"` for another density (see below).
#' @param gradient Logical: compute the gradient too?
#' @param samples Integer: importance samples for each person, rounded up to a
#'   multiple of 64. By default they are doubled until `se` is at most 0.1.
#' @param seed Integer, or `NULL` to draw one from R's generator.
#' @param cores Integer: the most threads to use.
#' @return A list, with one value or row for each point in
#'   * `log_lik`: the log-likelihood of all persons, given any covariates,
#'     each times any sampling weight;
#'   * `log_prior`: the log prior density of `par` itself, that is, of
#'     variances, covariances and thresholds. Outside the model's limits it is
#'     `-Inf`, and the other results are `NA`. Under constraints it lacks its
#'     normalizing constant;
#'   * `gradient`: of their sum, or `NULL`. A tied parameter appears once, under
#'     its first name;
#'   * `se`: the standard error of `log_lik`;
#'   * `samples`: how many were used;
#'
#'   and the `method` that was used and the `timings`, as [timings()] gives
#'   them.
#' @examples
#' syntax <- "f =~ x1 + x2 + x3"
#' data <- ordinalize(simulate_sem(syntax, n = 200, seed = 1), 2, seed = 1)
#' model <- ogive_model(syntax, data, ordered = TRUE)
#' par <- c(
#'   "f=~x2" = 1, "f=~x3" = 1, "x1|t1" = 0, "x2|t1" = 0, "x3|t1" = 0, "f~~f" = 1
#' )
#' log_density(model, par, seed = 1, cores = 1)[c("log_lik", "se", "gradient")]
#' @export
log_density <- function(model, par, device = "auto", method = "auto",
                        gradient = TRUE, samples = NULL, seed = NULL,
                        cores = parallelly::availableCores()) {
  started <- now()
  if (missing(model) || !inherits(model, "ogive_model")) {
    abort("{.arg model} must come from {.fn ogive_model}; for a fit, give
           {.code fit$model}.")
  }
  check_format(model)
  check_one_data_set(model, "log_density")
  check_choice(method, c("auto", "scores", "sequential", "augmented"))
  check_flag(gradient)
  cores <- check_cores(cores)
  hardware <- choose_hardware(device, cores, parallel_answers(model))
  if (method == "augmented") {
    check_linear_normal(model, "log_density", "Use another `method`.")
    if (is_weighted(model)) {
      check_simple_sample(model, "log_density", "Use another `method`.")
    }
    return(augmented_density(model, par, hardware, gradient, started))
  }
  settings <- list(
    method = method, gradient = gradient, seed = check_seed(seed),
    samples = if (!is.null(samples)) check_count(samples)
  )
  points <- unrotated_points(model, parameter_points(model, par))
  model <- sampled_model(model)
  input <- engine_input(model)
  prepared <- now()
  raw <- with_fallback(hardware, function(hardware) {
    call_engine(
      cpp_integrate(input, hardware, settings, points, on_grid(points))
    )
  })
  seconds <- c(setup = prepared - started, integration = now() - prepared)

  result <- collect_points(raw$points, rownames(points), is.matrix(par))
  follows <- dependent_rows(model$table, model[["constraints"]])
  open <- !rownames(points) %in% model$table$name[follows]
  result["gradient"] <- list(if (gradient && is.matrix(par)) {
    result$gradient[, open, drop = FALSE]
  } else if (gradient) {
    result$gradient[open]
  })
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
