# Going on from a run of format 1. Its state is in other coordinates, so the
# chains warm up again from their last draws.

is_first_format <- function(run) {
  !is.null(run$state) && is.null(run$tuning$transition)
}

# The state that the sampler can take up, or `NULL`.
usable_state <- function(run) if (!is_first_format(run)) run$state

#' Turn a run's draws to the side that its chains were on
#'
#' Under `std.lv` they were folded on each factor's first loading, even across a
#' prior that tells the signs apart. The chains themselves had climbed from the
#' model's own start, or from `inits`.
#'
#' @param run A run, as for `sample_posterior()`.
#' @param input List from `engine_input()`.
#' @noRd
turn_first_draws <- function(run, model, input, settings, hardware) {
  if (!model$options$std.lv || nrow(run$draws) == 0 || settings$prisamp) {
    return(run)
  }
  start <- if (ncol(settings$inits) > 0) {
    settings$inits[free_parameters(model), 1]
  } else {
    model$table$value[model$table$parameter > 0]
  }
  reached <- climb_from(rbind(start), model, input, settings, hardware)$points
  folds <- model_reflections(model, pinned_by_value(model$table))
  draws <- turn_towards(model, run_draws(run, model), folds, reached)
  run$draws <- draws_array(model, draws, settings$chains)
  run
}

#' The settings of the new warm-up
#'
#' It keeps NUTS, so that all of a fit's draws have one transition, and takes
#' random numbers that the run has not used.
#'
#' @inheritParams turn_first_draws
#' @noRd
resuming_settings <- function(run, model, settings) {
  held <- nrow(run$draws)
  if (held > 0) {
    last <- run_draws(run, model)[held * seq_len(settings$chains), ]
    settings$inits <- parameter_points(model, rbind(last))
    settings$transition <- "nuts"
    settings$keys_used <- 2^40
  }
  settings
}
