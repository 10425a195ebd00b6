#' Sample, and make a fit of the draws
#'
#' @param earlier A run of `sample_posterior()` to go on from, or `NULL`.
#' @param checkpoint List from `open_checkpoint()`, or `NULL`.
#' @param started Number: `now()` at the user's call.
#' @return An `ogive_fit` whose `data_name` is `NULL`.
#' @noRd
run_fit <- function(model, settings, earlier, checkpoint, started) {
  whole <- model
  model <- sampled_model(whole)
  hardware <- choose_hardware(
    settings$device, settings$cores, parallel_answers(model), settings$chains
  )
  if (!settings$prisamp) check_adjustable(model)
  hardware <- with_room(model, settings, hardware)
  check_memory(model, settings, hardware)
  announce_device(settings$device, hardware)
  if (!settings$progress) withr::local_options(cli.progress_show_after = Inf)
  run <- if (count_free(model) > 0) {
    inits <- list(inits = unrotated_points(whole, settings$inits))
    sample_posterior(
      model, replace(settings, "inits", inits), hardware, earlier, checkpoint
    )
  } else {
    fixed_run(model, settings)
  }
  if (NROW(run$draws) < settings$sample) {
    answer_interrupt(NROW(run$draws), settings$sample)
    settings$sample <- nrow(run$draws)
  }

  sampled <- now()
  hardware <- working_hardware(hardware)
  fit <- structure(class = "ogive_fit", list(
    format_version = current_format,
    package_version = as.character(utils::packageVersion("ogive")),
    model = whole, data_name = NULL, draws = run$draws,
    transitions = run$transitions,
    diagnostics = convergence_table(
      run$draws, free_parameters(model), settings$cores
    ),
    settings = settings, tuning = run$tuning, state = run$state,
    modes = run$modes,
    hardware = hardware[
      c("name", "type", "driver", "reason", "vectors", "threads")
    ]
  ))
  if (is_adjusted(model) && count_free(model) > 0 && !settings$prisamp) {
    fit <- with_fallback(hardware, \(where) with_adjusted_draws(fit, where))
  }
  if (is_exploratory(whole)) {
    fit <- with_rotated_draws(fit, fit$draws, settings$cores)
  }
  if (count_free(model) > 0) warn_of_problems(fit, hardware)
  seconds <- c(
    setup = sampled - started - sum(run$seconds) + sum(earlier$seconds),
    run$seconds, diagnostics = now() - sampled
  )
  fit$timings <- timing_table(seconds, run$device_seconds, hardware)
  fit
}

#' The run of a model in which everything is fixed
#'
#' Its draws are all alike. There are as many as were asked for, since reports
#' simulate and integrate draw by draw.
#'
#' @noRd
fixed_run <- function(model, settings) {
  free <- model$table[model$table$parameter > 0, ]
  draws <- matrix(
    free$value, settings$sample * settings$chains, nrow(free), TRUE,
    list(NULL, free$name)
  )
  zeros <- matrix(0, settings$sample, settings$chains)
  parts <- c(
    "log_density", "acceptance", "energy", "refreshed", "depth", "steps",
    "divergent"
  )
  list(
    draws = draws_array(model, draws, settings$chains),
    transitions = lapply(rlang::set_names(parts), function(part) zeros),
    tuning = list(
      method = "sequential", replicates = 0L, transition = "none", burnin = 0L,
      step_size = NA_real_, adapt_delta = NA_real_
    ),
    state = list(), seconds = c(warmup = 0, sampling = 0),
    device_seconds = c(compilation = 0, transfer = 0, kernels = 0)
  )
}

#' Warn that a fit is cut short, or pass the interrupt on if it has no draws
#'
#' @param draws,wanted Integers: the draws of each chain.
#' @noRd
answer_interrupt <- function(draws, wanted) {
  if (draws == 0) rlang::interrupt()
  warn(c(
    "Interrupted: the fit has {draws} of {count_of(wanted, 'draw')} a chain.",
    i = "{.fn extend_fit} goes on from there."
  ), "ogive_interrupted")
}

#' Let Ctrl-C end a whole series of fits, and not just the one under way
#'
#' @param code An expression that fits a model.
#' @noRd
whole_fit <- function(code) {
  withCallingHandlers(code, ogive_interrupted = function(w) rlang::interrupt())
}

#' Say when `device = "auto"` takes a GPU, or has to pass one over
#'
#' @param device String: what the user asked for.
#' @noRd
announce_device <- function(device, hardware) {
  if (device != "auto") {
    return(invisible())
  }
  if (hardware$type == "gpu") {
    inform("Fitting on {hardware$name}: {hardware$reason}.", "ogive_device")
  } else if (startsWith(hardware$reason, "the GPU")) {
    inform(c(
      "Fitting on the CPU: {hardware$reason}.",
      i = if (endsWith(hardware$reason, "not known")) {
        "{.code ogive_benchmark_device(save = TRUE)} measures it."
      }
    ), "ogive_device")
  }
}
