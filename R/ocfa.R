#' Fit a factor or structural equation model
#'
#' @inheritParams ogive_model
#' @export
# nolint start: object_name_linter.
ocfa <- function(model, data, ordered = NULL, ..., dp = NULL, n.chains = 4,
                 burnin = NULL, sample = 1000, seed = NULL, device = "auto",
                 cores = parallelly::availableCores(), control = list(), prisamp = FALSE, thin = 1L) {
  # nolint end
  started <- now()
  if (!inherits(model, "ogive_model")) {
    model <- ogive_model(model, data, ordered, ..., dp = dp)
  }
  settings <- list(
    chains = n.chains, burnin = burnin, sample = sample, thin = thin,
    adapt_delta = control$adapt_delta, max_treedepth = 10L,
    seed = if (is.null(seed)) sample.int(.Machine$integer.max, 1) else seed,
    method = if (is.null(control$method)) "auto" else control$method,
    replicates = control$replicates, prisamp = prisamp, inits = matrix(0, 1, 0)
  )
  answers <- nrow(model$responses) * length(item_columns(model))
  hardware <- choose_hardware(device, cores, answers, n.chains)
  run <- sample_posterior(model, settings, hardware)
  seconds <- c(setup = now() - started - sum(run$seconds), run$seconds)
  structure(list(
    format_version = 1L, model = model, draws = run$draws,
    transitions = run$transitions, settings = settings, tuning = run$tuning,
    hardware = hardware[c("name", "type", "driver", "reason", "vectors", "threads")],
    timings = timing_table(seconds, run$device_seconds, hardware)
  ), class = "ogive_fit")
}

#' @rdname ocfa
#' @export
osem <- ocfa
