# The sampler's settings, checked.

#' Check the values that steer a fit
#'
#' @param given Named list: the `fit` of `sort_arguments()`.
#' @param model An `ogive_model`.
#' @return The `settings` of `sample_posterior()`, in which `sample` counts the
#'   draws that are kept, with the `device` and `cores` asked for and the
#'   logical `progress`.
#' @importFrom rlang %||%
#' @noRd
fit_settings <- function(given, model) {
  count <- function(name, ...) check_count(given[[name]], ..., arg = name)
  optional <- function(name, ...) if (!is.null(given[[name]])) count(name, ...)
  settings <- list(
    chains = count("n.chains", highest = 1024),
    burnin = optional("burnin", lowest = 0),
    sample = as.integer(ceiling(count("sample") / count("thin"))),
    thin = count("thin"),
    adapt_delta = if (!is.null(given[["adapt_delta"]])) {
      check_proportion(given[["adapt_delta"]], "adapt_delta")
    },
    max_treedepth = optional("max_treedepth", highest = 20) %||% 10L,
    method = check_choice(
      given[["method"]] %||% "auto", c("auto", "scores", "sequential"), "method"
    ),
    replicates = optional("replicates", highest = 64),
    transition = check_choice(
      given[["transition"]] %||% "auto", c("auto", "split", "nuts"),
      "transition"
    ),
    prisamp = check_flag(given[["prisamp"]], "prisamp"),
    device = given[["device"]],
    cores = check_cores(given[["cores"]]),
    progress = (optional("refresh", lowest = -1) %||% 1L) > 0
  )
  if (settings$thin > count("sample")) {
    abort(c(
      "{.arg thin} is {settings$thin}, more than {.arg sample}.",
      i = "{.arg sample} counts the iterations before thinning; raise it."
    ))
  }
  if (settings$transition == "split" && settings$max_treedepth == 1) {
    abort(c(
      "The split transition takes at least two steps, and {.arg max_treedepth}
       allows one.",
      i = "Raise {.arg max_treedepth}, or leave out {.arg transition}."
    ))
  }
  check_draws_fit(settings, model)
  settings$inits <- starting_points(given[["inits"]], model, settings)
  settings$seed <- check_seed(given[["seed"]])
  settings
}

#' Stop before sampling if the draws would overflow an array's index
#'
#' @param settings List with the integers `sample` and `chains`.
#' @noRd
check_draws_fit <- function(settings, model) {
  size <- prod(settings$sample, settings$chains, length(free_parameters(model)))
  if (size > .Machine$integer.max) {
    abort(c(
      "The draws would take {round(8 * size / 1e9)} GB.",
      i = "Lower {.arg sample} or {.arg n.chains}, or raise {.arg thin}."
    ))
  }
}

# Is `inits` one of blavaan's strings, other than its default?
is_other_start <- function(inits) {
  starts <- c("simple", "Mplus", "prior", "jags", "stan")
  is.character(inits) && check_choice(inits, starts) != "simple"
}

#' Read the `inits` argument
#'
#' @param settings List with the integers `chains` and `cores`.
#' @return A matrix with a row for each distinct free parameter and a column for
#'   each chain, or no column to let the sampler choose.
#' @noRd
starting_points <- function(inits, model, settings) {
  if (is.character(inits) || is.null(inits)) {
    return(matrix(0, 1, 0))
  }
  if (is.data.frame(inits)) inits <- as.matrix(inits)
  by_chain <- is.list(inits) && !is.null(names(inits[1][[1]]))
  each <- if (by_chain) inits else list(inits)
  points <- do.call(cbind, lapply(unname(each), function(values) {
    parameter_points(model, unlist(values), "inits")
  }))
  if (!ncol(points) %in% c(1, settings$chains)) {
    abort(c(
      "{.arg inits} has values for {ncol(points)} chains, but
       {.arg n.chains} is {settings$chains}.",
      i = "Give one set of values, or one for each chain."
    ))
  }
  if (count_imputations(model) > 1) model <- one_imputation(model, 1)
  check_within_limits(points, model, settings$cores)
  points[, rep_len(seq_len(ncol(points)), settings$chains), drop = FALSE]
}

#' Stop at starting values that have no posterior density
#'
#' @param points Matrix from `parameter_points()`.
#' @noRd
check_within_limits <- function(points, model, cores) {
  density <- log_density(
    model, t(points), "cpu",
    gradient = FALSE, samples = 1, seed = 1, cores = cores
  )
  outside <- which(!is.finite(density$log_prior + density$log_lik))
  if (length(outside) > 0) {
    abort(c(
      "The {.arg inits} of chain {outside[1]} have no posterior density.",
      i = "Variances must be positive, covariance matrices positive definite,
           each item's thresholds increasing, and every value within the range
           of its prior."
    ))
  }
}
