#' Look at the sampler's density, for tests and benchmarks
#'
#' The sites are fitted and the auxiliaries drawn at the model's starting
#' values, and both are then held still.
#'
#' @param model An `ogive_model`.
#' @param hardware List from [choose_hardware()].
#' @param method String: the estimator, or `"auto"`.
#' @param offsets Numeric matrix with a row for each distinct free parameter:
#'   each column is added to the start's coordinates to give a point.
#' @param coordinates String: `"natural"` (the parameters themselves),
#'   `"standardized"` (the sampler's) or `"unconstrained"` (the prior
#'   sampler's).
#' @param replicates,seed Integers.
#' @param refreshes Integer: how often to refresh the auxiliaries first.
#' @param passes,chains Integers: time this many gradients in each of this many
#'   chains at once.
#' @return A list. For each point: `log_density`, `log_prior` (with the
#'   Jacobian), and a column of `gradient` and of `parameters`. If `passes` is
#'   0, `auxiliaries` and `sites` have a row for each person and the columns of
#'   `inst/kernels/tile.h`; otherwise `seconds` is the time for all chains to
#'   take one gradient. `refreshed` is the refreshes' acceptance rate.
#' @noRd
probe_density <- function(model, hardware, method = "auto", offsets = NULL,
                          coordinates = "natural", replicates = 1L, seed = 1L,
                          refreshes = 0L, passes = 0L, chains = 1L) {
  input <- engine_input(model)
  dimension <- max(model$table$parameter)
  if (is.null(offsets)) offsets <- matrix(0, dimension, 1)
  settings <- mget(c(
    "method", "coordinates", "replicates", "seed", "refreshes", "passes",
    "chains"
  ))
  probe <- call_engine(cpp_probe(input, hardware, settings, offsets))
  for (name in c("gradient", "parameters")) {
    probe[[name]] <- matrix(probe[[name]], dimension)
  }
  for (name in c("auxiliaries", "sites")) {
    probe[[name]] <- matrix(probe[[name]], length(input$group))
  }
  probe
}

#' Stop unless a device's passes agree with the CPU's
#'
#' OpenCL compilers have bugs, and a wrong pass would give a wrong posterior
#' with no other sign. This runs the kernels of a fit on a few of its rows.
#'
#' @inheritParams probe_density
#' @param tuning List with the fit's `method` and `replicates`.
#' @noRd
check_device <- function(model, hardware, tuning) {
  rows <- unique(round(seq(1, length(model$group), length.out = 100)))
  model$responses <- model$responses[rows, , drop = FALSE]
  model$group <- model$group[rows]
  results <- lapply(list(hardware, choose_hardware("cpu")), function(where) {
    probe <- probe_density(
      model, where, tuning$method,
      replicates = tuning$replicates, refreshes = 3L
    )
    c(probe$log_density, probe$gradient)
  })
  check_agreement(results[[1]], results[[2]], hardware)
}

#' @param device,cpu Numeric vectors: the same results from both.
#' @inheritParams probe_density
#' @noRd
check_agreement <- function(device, cpu, hardware) {
  if (!isTRUE(max(abs(device - cpu)) <= 1e-7 * max(abs(cpu)))) {
    abort(c(
      "{.val {hardware$name}} gives different results from the CPU, so they
       cannot be trusted.",
      i = "Update its OpenCL driver, or use {.code device = \"cpu\"}."
    ))
  }
}
