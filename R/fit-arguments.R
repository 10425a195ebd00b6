# The arguments of `ocfa()`, sorted by what becomes of them.

control_names <- c(
  "method", "replicates", "transition", "adapt_delta", "max_treedepth"
)

# What lavaan's `control` holds.
optimizer_controls <- c(
  "iter.max", "eval.max", "trace", "abs.tol", "rel.tol", "x.tol", "xf.tol",
  "step.min", "step.max", "sing.tol", "maxit", "reltol", "abstol"
)

#' Why each of blavaan's arguments that changes nothing here does not
#'
#' @return A named character vector.
#' @noRd
inert_fit_options <- function() {
  c(
    inits = "chains start dispersed around the mode",
    save.lvs = "factor scores are not sampled with the parameters",
    convergence = "chains run for `sample` iterations",
    adapt = "tuning is part of `burnin`",
    because("JAGS is not used", "cp", "jags.ic"),
    because("`cores` sets the threads", "parallel_chains", "threads_per_chain"),
    opencl_ids = "`device` picks the device",
    because(
      "the warm-up does its own tuning",
      "adapt_engaged", "adapt_gamma", "adapt_kappa", "adapt_t0",
      "adapt_init_buffer", "adapt_term_buffer", "adapt_window", "init_buffer",
      "term_buffer", "window", "stepsize", "step_size", "stepsize_jitter",
      "metric", "metric_file", "inv_metric", "int_time"
    ),
    because(
      "Stan is not used",
      "target", "mcmcfile", "mcmcextra", "algorithm", "include",
      "open_progress", "show_messages", "show_exceptions", "check_data",
      "sample_file", "diagnostic_file", "chain_id", "chain_ids", "init_r",
      "test_grad", "epsilon", "error", "append_samples", "enable_random_init",
      "save_warmup", "save_latent_dynamics", "save_metric",
      "save_cmdstan_config", "output_dir", "output_basename", "sig_figs",
      "fixed_param", "diagnostics", "verbose"
    )
  )
}

#' Stop at an abbreviation that R has matched to an argument before `...`
#'
#' @param typed Character vector: the names in the call to [ocfa()].
#' @param dots Character vector: those that went to `...`.
#' @noRd
check_not_abbreviated <- function(typed, dots) {
  short <- setdiff(typed, c("", dots, names(formals(ocfa))))
  if (length(short) > 0) {
    leading <- c("model", "data", "ordered")
    abort(c(
      "{.arg {short[1]}} is not an argument.",
      suggest(short[1], leading[startsWith(leading, short[1])])
    ))
  }
}

#' Sort the arguments of [ocfa()], and answer those without effect
#'
#' @param dots List: its `...`.
#' @param own Named list: its arguments from `n.chains` on.
#' @param typed Character vector: the names in the call.
#' @return A list of `model`, the options for [ogive_model()]; `fit`, the
#'   unchecked values for `fit_settings()`; `ordinal`, from
#'   `ordinal_options()`; and the logical `do.fit`.
#' @noRd
sort_arguments <- function(dots, own, typed) {
  inert <- inert_fit_options()
  optimizer <- because("lavaan's optimizer is not used", optimizer_controls)
  typed <- c(setdiff(typed, names(dots)), names(with_dotted_names(dots)))
  dots <- with_dotted_names(dots)
  nested <- c(
    check_named_list(
      own[["control"]], c(control_names, optimizer_controls), "control"
    ),
    flatten_bcontrol(own[["bcontrol"]], names(inert))
  )
  check_given_once(c(typed, names(nested)))
  own_controls <- c("method", "replicates", "transition")
  for (name in intersect(names(dots), own_controls)) {
    abort("{.arg {name}} belongs in {.arg control}, as in
           {.code control = list({name} = ...)}.")
  }
  check_mcmcextra(dots[["mcmcextra"]])

  given <- c(dots, nested)
  for_fit <- c(names(own), control_names, "refresh", "do.fit")
  for_model <- setdiff(names(formals(ogive_model)), "...")
  others <- given[!rlang::names2(given) %in% c(for_fit, for_model)]
  if (is_other_start(own[["inits"]])) others[["inits"]] <- own[["inits"]]
  answer_other_options(
    others, c(for_model, for_fit), c(inert, optimizer, inert_options())
  )

  fit <- given[names(given) %in% for_fit]
  list(
    model = with_implied_options(given[names(given) %in% for_model], others),
    fit = c(fit, own[setdiff(names(own), names(fit))]),
    ordinal = ordinal_options(given),
    do.fit = check_flag(fit[["do.fit"]] %||% TRUE, "do.fit")
  )
}

#' Lift the settings of `bcontrol` and of its `control` into one list
#'
#' @param inert Character vector: the settings without effect.
#' @return A named list.
#' @noRd
flatten_bcontrol <- function(bcontrol, inert) {
  inner <- c("adapt_delta", "max_treedepth", setdiff(inert, "inits"))
  outer <- c("cores", "seed", "thin", "refresh", "control", inner)
  check_named_list(bcontrol, outer, "bcontrol")
  c(
    bcontrol[names(bcontrol) != "control"],
    check_named_list(bcontrol[["control"]], inner, "bcontrol$control")
  )
}

# Stop at the parts of `mcmcextra` that ask for another posterior.
check_mcmcextra <- function(mcmcextra) {
  check_named_list(mcmcextra, arg = "mcmcextra", c(
    "data", "monitor", "syntax", "llnsamp", "moment_match_k_threshold",
    "dosam", "doblocks"
  ))
  asked <- c(
    syntax = !is.null(mcmcextra[["syntax"]]),
    dosam = isTRUE(mcmcextra[["dosam"]]),
    doblocks = isFALSE(mcmcextra[["doblocks"]])
  )
  if (any(asked)) {
    abort(c(
      "{.code mcmcextra${names(which(asked))[1]}} is not supported.",
      i = "The posterior is set by the syntax, the options and {.arg dp} alone."
    ))
  }
}
