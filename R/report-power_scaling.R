#' Does the prior matter?
#'
#' Methods for the priorsense package, which raises the prior or the likelihood
#' to a power near 1 and measures how far each posterior moves, without fitting
#' again. Its functions take a fit as it is: `powerscale_sensitivity(fit)`,
#' `powerscale_plot_dens(fit, variable = "f=~x2")` and the rest. Each computes
#' the likelihood of all draws, so to use several, keep the result of
#' `create_priorsense_data(fit)` and give them that.
#'
#' @section What is scaled:
#' Each prior is raised to the power as a density on the unbounded scale on
#' which it is sampled: a standard deviation's on its logarithm, a correlation's
#' on Fisher's z, and a neutral path's on the z of its standardized value. So
#' `normal(0, 10)` becomes `normal(0, 10 / sqrt(alpha))`, `gamma(1, 0.5)`
#' becomes `gamma(alpha, 0.5 * alpha)`, and a uniform correlation becomes
#' `beta(alpha, alpha)`, where scaling a flat density would change nothing.
#' Bounds stay where they are. For exploratory factors it is the prior of the
#' unrotated ones.
#'
#' One class of [ogive_priors()] can be scaled alone, as with
#' `prior_selection = "lambda"`, if its prior is independent of the others'.
#' `log_prior_draws(fit)` lists those that are.
#'
#' `shrink_t` and `horseshoe` are refused, since the draws do not hold their
#' scales. So are imputed data sets, clusters and sampling weights. Moment
#' matching is not available.
#'
#' @param x An `ogive_fit`, from [ocfa()].
#' @param ... Not used. priorsense passes other functions' arguments here.
#' @param standardize Logical, or the string `"std.all"`, `"std.lv"` or
#'   `"std.nox"`: examine the [standardized()] parameters? Those that are the
#'   same in every draw are left out.
#' @param joint Logical: give only the sum, and not each class's prior or each
#'   person's likelihood? `likelihood_selection`, which takes rows of the data,
#'   needs `create_priorsense_data(fit, joint = FALSE)`.
#' @param log_prior_name,log_lik_name Strings: the names of the results.
#' @param seed Integer, or `NULL` for the fit's.
#' @inheritParams ocfa
#' @return `create_priorsense_data()` gives priorsense's `priorsense_data`, and
#'   the others a [posterior::draws_array()]. The log priors are `lprior` and,
#'   by class, `lprior_lambda` and so on, each up to a constant.
#' @examplesIf rlang::is_installed("priorsense")
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 3)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' scaling <- priorsense::create_priorsense_data(fit, cores = 2)
#' priorsense::powerscale_sensitivity(scaling)
#' priorsense::powerscale_sensitivity(scaling, prior_selection = "lambda")
#' @name ogive_power_scaling
NULL

# nolint start: object_name_linter, object_length_linter.

#' @rdname ogive_power_scaling
#' @exportS3Method priorsense::create_priorsense_data
create_priorsense_data.ogive_fit <- function(
    x, ..., standardize = FALSE, joint = TRUE, log_prior_name = "lprior",
    log_lik_name = "log_lik", seed = NULL, device = "auto",
    cores = parallelly::availableCores()) {
  check_format(x)
  log_prior <- log_prior_draws.ogive_fit(x, log_prior_name = log_prior_name)
  draws <- varying_columns(companion_draws(x, standardize))
  priorsense::create_priorsense_data(
    posterior::as_draws_array(by_chain(x, draws)),
    fit = x, log_prior = log_prior,
    log_lik = log_lik_draws.ogive_fit(
      x,
      joint = joint, log_lik_name = log_lik_name, seed = seed, device = device,
      cores = cores
    ),
    log_prior_name = log_prior_name, log_lik_name = log_lik_name
  )
}

#' @rdname ogive_power_scaling
#' @exportS3Method priorsense::log_prior_draws
log_prior_draws.ogive_fit <- function(x, joint = FALSE,
                                      log_prior_name = "lprior", ...) {
  check_format(x)
  check_flag(joint)
  fit <- sampled_fit(x)
  check_scalable(fit, log_prior_name)
  maps <- coordinate_maps(fit$model, "unconstrained")
  at <- maps$locate(free_draws(fit))
  total <- maps$place(at)$log_prior
  if (!all(is.finite(total))) {
    abort(c(
      "The prior's density cannot be computed at some draws.",
      i = "Check that the fit converged."
    ))
  }
  classes <- fit$model$table$class[attr(at, "rows")]
  parts <- if (joint) list() else independent_parts(maps, at, classes, total)
  names(parts) <- sprintf("%s_%s", log_prior_name, names(parts))
  parts <- c(stats::setNames(list(total), log_prior_name), parts)
  posterior::as_draws_array(by_chain(fit, do.call(cbind, parts)))
}

#' @rdname ogive_power_scaling
#' @exportS3Method priorsense::log_lik_draws
log_lik_draws.ogive_fit <- function(x, joint = FALSE, log_lik_name = "log_lik",
                                    ..., seed = NULL, device = "auto",
                                    cores = parallelly::availableCores()) {
  # nolint end
  check_format(x)
  check_flag(joint)
  check_scalable(sampled_fit(x), log_lik_name)
  if (joint) {
    plan <- likelihood_plan(x, x$model, spaced_draws(x), NULL, seed, cores)
    values <- cbind(total_log_lik(plan, device))
    colnames(values) <- log_lik_name
  } else {
    values <- log_lik(x, seed = seed, device = device, cores = cores)
    colnames(values) <- sprintf("%s[%d]", log_lik_name, seq_len(ncol(values)))
  }
  posterior::as_draws_array(by_chain(x, values))
}

#' @param fit An `ogive_fit` from `sampled_fit()`.
#' @param name What was given as the name of a result.
#' @noRd
check_scalable <- function(fit, name) {
  check_evidence(fit, "powerscale")
  if (count_free(fit$model) == 0) {
    abort("The model has no free parameter, and so no prior; free one.")
  }
  if (!rlang::is_string(name)) {
    abort("{.arg log_prior_name} and {.arg log_lik_name} must be strings.")
  }
}

#' The terms of a log prior that belong to one class alone
#'
#' A class has one if moving its coordinates changes the log prior by the same
#' amount wherever the others are.
#'
#' @param maps List from `coordinate_maps()`.
#' @param at Numeric matrix: draws by coordinates.
#' @param classes Character vector: each coordinate's class.
#' @param total Numeric vector: each draw's log prior.
#' @return A list of numeric vectors like `total`, named by class.
#' @noRd
independent_parts <- function(maps, at, classes, total) {
  held <- function(columns, rows) {
    x <- at[rows, , drop = FALSE]
    x[, columns] <- rep(at[1, columns], each = length(rows))
    maps$place(x)$log_prior
  }
  some <- evenly_spaced(nrow(at), 50)
  parts <- lapply(rlang::set_names(unique(classes)), function(class) {
    own <- held(classes != class, seq_len(nrow(at))) - total[1]
    gap <- total[some] - held(classes == class, some) - own[some]
    if (all(is.finite(own)) && isTRUE(all(abs(gap) < 1e-6))) own
  })
  Filter(Negate(is.null), parts)
}
