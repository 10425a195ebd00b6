#' Run the sampler
#'
#' @param model An `ogive_model`.
#' @param settings List of checked values: the integers `chains`, `sample`,
#'   `thin`, `max_treedepth` and `seed`; `burnin`, `adapt_delta` and
#'   `replicates`, each `NULL` to let the warm-up choose; the string `method`;
#'   the logical `prisamp`; and `inits`, a matrix with a row for each distinct
#'   free parameter and a column for each chain, or no column.
#' @param hardware List from [choose_hardware()].
#' @return A list of
#'   * `draws`: an array of iterations, chains and named parameters, with tied
#'     copies and `:=` parameters, reflected under `std.lv`;
#'   * `transitions`: a list of iterations x chains matrices, as `Draws` in
#'     `src/sampler/sampler.h` describes them;
#'   * `tuning`: the `method`, `replicates`, `burnin`, `step_size` and
#'     `adapt_delta` that were used;
#'   * `seconds` of warm-up and sampling, and `device_seconds`.
#' @noRd
sample_posterior <- function(model, settings, hardware) {
  bar <- cli::cli_progress_bar("Sampling", total = 1000, format = paste(
    "Sampling {cli::pb_bar} {cli::pb_percent} | ETA: {cli::pb_eta}"
  ))
  watch <- function(fraction) {
    cli::cli_progress_update(set = min(999, floor(1000 * fraction)), id = bar)
  }
  input <- engine_input(model)
  raw <- call_engine(cpp_sample(input, hardware, settings, watch))
  cli::cli_progress_done(bar)
  if (hardware$opencl > 0 && !settings$prisamp) {
    check_device(model, hardware, raw$tuning)
  }

  free <- free_parameters(model)
  draws <- matrix(raw$parameters, ncol = max(free))[, free, drop = FALSE]
  colnames(draws) <- names(free)
  draws <- reflect_draws(model, draws)
  draws <- cbind(draws, defined_draws(model, draws))
  list(
    draws = array(
      draws, c(settings$sample, settings$chains, ncol(draws)),
      list(iteration = NULL, chain = NULL, variable = colnames(draws))
    ),
    transitions = lapply(raw$transitions, matrix, nrow = settings$sample),
    tuning = raw$tuning,
    seconds = c(warmup = raw$warmup_seconds, sampling = raw$sampling_seconds),
    device_seconds = raw$device_seconds
  )
}
