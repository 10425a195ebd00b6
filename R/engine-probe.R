#' Look at the sampler's density, for tests and benchmarks
#'
#' The sites are fitted and the auxiliaries drawn at the model's starting
#' values, and both are then held still.
#'
#' @param method String: the estimator, or `"auto"`.
#' @param offsets Numeric matrix with a row for each coordinate:
#'   each column is added to the start's coordinates to give a point.
#' @param coordinates String: `"natural"` (the parameters themselves),
#'   `"standardized"` (the sampler's) or `"unconstrained"` (the prior
#'   sampler's).
#' @param refreshes Integer: how often to refresh the auxiliaries first.
#' @param passes,chains Integers: time this many gradients in each of this many
#'   chains at once.
#' @return A list. For each point: `log_density`, `log_prior` (with the
#'   Jacobian), and a column of `gradient` and of `parameters`. If `passes` is
#'   0, `auxiliaries` and `sites` have a row for each person and the columns of
#'   `inst/kernels/tile.h`; otherwise `seconds` is the time for all chains to
#'   take one gradient, and with `refreshes`, `refresh_seconds` is that for a
#'   refresh and a gradient. `refreshed` is the refreshes' acceptance rate, and
#'   `sparse` tells whether the pass skips missing answers.
#' @noRd
probe_density <- function(model, hardware, method = "auto", offsets = NULL,
                          coordinates = "natural", replicates = 1L, seed = 1L,
                          refreshes = 0L, passes = 0L, chains = 1L) {
  input <- engine_input(model)
  dimension <- count_free(model) + count_prior_scales(model$table)
  if (coordinates == "natural") dimension <- max(model$table$parameter)
  if (is.null(offsets)) offsets <- matrix(0, dimension, 1)
  settings <- mget(c(
    "method", "coordinates", "replicates", "seed", "refreshes", "passes",
    "chains"
  ))
  probe <- call_engine(cpp_probe(input, hardware, settings, offsets))
  probe$gradient <- matrix(probe$gradient, dimension)
  probe$parameters <- matrix(probe$parameters, max(model$table$parameter))
  for (name in c("auxiliaries", "sites")) {
    # A two-level model's end with the clusters', and stay vectors.
    if (is_two_level(model)) break
    probe[[name]] <- matrix(probe[[name]], length(input$group))
  }
  probe
}
