#' Run the sampler
#'
#' @param settings List of checked values: the integers `chains`, `sample`,
#'   `thin`, `max_treedepth` and `seed`; `burnin`, `adapt_delta` and
#'   `replicates`, each `NULL` to let the warm-up choose; the strings `method`
#'   and `transition`; the logical `prisamp`; and `inits`, a matrix with a row
#'   for each distinct free parameter and a column for each chain, or no column.
#' @param run What an earlier call returned, to go on from there; or `NULL`.
#' @param checkpoint List from `open_checkpoint()`, or `NULL`.
#' @return A run, which has fewer than `sample` draws if it was interrupted. If
#'   that was at its very start, it has no `draws`. It is a list of
#'   * `draws`: an array of iterations, chains and named parameters, with tied
#'     copies and `:=` parameters, turned by `reflect_draws()`;
#'   * `modes`: what `find_modes()` gives, without the `origin`;
#'   * `transitions`: a list of iterations x chains matrices, as `Draws` in
#'     `src/sampler/sampler.h` describes them;
#'   * `tuning`: the `method`, `replicates`, `transition`, `burnin`,
#'     `step_size` and `adapt_delta` that were used;
#'   * `state`: the sampler's, as `src/convert_state.cpp` writes it;
#'   * `seconds` of warm-up and sampling, and `device_seconds`.
#' @noRd
sample_posterior <- function(model, settings, hardware, run = NULL,
                             checkpoint = NULL) {
  bar <- cli::cli_progress_bar("Sampling", total = 1000, format = paste(
    "Sampling {cli::pb_bar} {cli::pb_percent} | ETA: {cli::pb_eta}"
  ))
  going <- TRUE
  done <- before <- 0
  watch <- function(fraction) {
    done <<- before + (1 - before) * fraction
    cli::cli_progress_update(set = min(999, floor(1000 * done)), id = bar)
    going
  }
  # Ctrl-C only asks the sampler to stop, so that nothing is cut off halfway.
  ask_to_stop <- function(interrupt) {
    going <<- FALSE
    tryInvokeRestart("resume")
  }
  input <- engine_input(model)
  if (is_first_format(run)) {
    run <- with_fallback(hardware, function(where) {
      turn_first_draws(run, model, input, settings, where)
    })
    settings <- resuming_settings(run, model, settings)
  }
  search <- if (is.null(usable_state(run))) {
    with_fallback(hardware, \(where) find_modes(model, input, settings, where))
  }
  if (!is.null(search)) run <- add_search(run, search)
  seconds <- checkpoint$seconds %||% Inf
  withCallingHandlers(interrupt = ask_to_stop, {
    while (going && NROW(run$draws) < settings$sample) {
      began <- now()
      before <- done
      stretch <- utils::modifyList(settings, keep.null = TRUE, list(
        sample = settings$sample - NROW(run$draws), origin = search$origin,
        method = run$tuning$method %||% settings$method, seconds = seconds,
        transition = settings$transition %||% "auto"
      ))
      added <- with_fallback(hardware, function(where) {
        sample_stretch(model, input, stretch, where, usable_state(run), watch)
      })
      if (!is.null(added$state)) {
        run <- join_runs(run, added[names(added) != "failure"])
        if (!is.null(checkpoint)) write_checkpoint(checkpoint, run)
      }
      if (!is.null(added$failure)) {
        give_up_device(hardware, added$failure)
        next
      }
      if (is.null(added$state)) break
      # Saving and starting again may take a tenth of the time at most.
      overhead <- now() - began - sum(added$seconds) -
        added$device_seconds[["compilation"]]
      seconds <- max(checkpoint$seconds %||% Inf, 10 * overhead)
    }
  })
  cli::cli_progress_done(bar)
  if (NROW(run$draws) > 0) {
    run$draws <- draws_array(
      model, reflect_draws(model, run_draws(run, model), settings$prisamp),
      settings$chains
    )
  }
  run
}

#' Sample until the draws are made, the time is up or the device fails
#'
#' @param stretch List: the `settings`, with the `seconds` that it may take.
#' @param state The sampler's, to go on from; or `NULL`.
#' @param watch Function of the fraction done: should the sampler go on?
#' @return A run, or nothing if it ended at its very start. Either has the
#'   device's `failure`, if there was one.
#' @noRd
sample_stretch <- function(model, input, stretch, hardware, state, watch) {
  raw <- call_engine(cpp_sample(input, hardware, stretch, state, watch))
  run <- if (!is.null(raw$state)) as_run(raw, model, stretch$chains)
  if (raw$failure != "") {
    # Whatever takes up its state computes the density there again, which is the
    # check that the device can no longer give.
    run$failure <- raw$failure
  } else if (!is.null(run) && hardware$opencl > 0 && !stretch$prisamp) {
    check_device(model, hardware, run$tuning)
  }
  run
}

#' @inheritParams sample_posterior
#' @return A numeric matrix, as `free_draws()` gives for a fit.
#' @noRd
run_draws <- function(run, model) {
  free_draws(list(draws = run$draws, model = model))
}

#' Add the `:=` parameters to draws, and arrange them by chain
#'
#' @param draws Numeric matrix, as from `free_draws()`.
#' @return An array of iterations, chains and named parameters.
#' @noRd
draws_array <- function(model, draws, chains) {
  draws <- cbind(draws, defined_draws(model, draws))
  array(
    draws, c(nrow(draws) / chains, chains, ncol(draws)),
    list(iteration = NULL, chain = NULL, variable = colnames(draws))
  )
}

#' Arrange what the core returns
#'
#' @param raw List from `cpp_sample()`.
#' @return A run, as for `sample_posterior()`.
#' @noRd
as_run <- function(raw, model, chains) {
  by_chain <- function(x) matrix(x, ncol = chains, byrow = TRUE)
  free <- free_parameters(model)
  rows <- by_chain(seq_along(raw$transitions$energy))
  draws <- t(matrix(raw$parameters, max(free))[free, c(rows), drop = FALSE])
  colnames(draws) <- names(free)
  list(
    draws = draws_array(model, draws, chains),
    transitions = lapply(raw$transitions, by_chain),
    tuning = c(
      raw["method"],
      raw$state[
        c("replicates", "transition", "burnin", "step_size", "adapt_delta")
      ]
    ),
    state = raw$state,
    seconds = c(warmup = raw$warmup_seconds, sampling = raw$sampling_seconds),
    device_seconds = raw$device_seconds
  )
}

#' Book the search for modes in a run
#'
#' @param run A run of format 1, or `NULL`.
#' @param search List from `find_modes()`.
#' @noRd
add_search <- function(run, search) {
  run$modes <- search$modes
  for (name in c("seconds", "device_seconds")) {
    run[[name]] <- search[[name]] + (run[[name]] %||% 0)
  }
  run
}

#' Append a run to the one that it continues
#'
#' @param first,second Runs, as for `sample_posterior()`. `first` may have only
#'   the `modes` and the seconds.
#' @return A run.
#' @noRd
join_runs <- function(first, second) {
  second$modes <- first$modes
  second$seconds <- first$seconds + second$seconds
  second$device_seconds <- first$device_seconds + second$device_seconds
  if (is.null(first$draws)) {
    return(second)
  }
  size <- dim(second$draws)
  flat <- function(run) matrix(run$draws, ncol = prod(size[-1]))
  draws <- rbind(flat(first), flat(second))
  second$draws <- array(draws, c(nrow(draws), size[-1]), dimnames(second$draws))
  second$transitions <- Map(rbind, first$transitions, second$transitions)
  second
}
