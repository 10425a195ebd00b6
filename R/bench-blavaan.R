# blavaan's runs in a benchmark.

#' The number and the lengths of blavaan's chains
#'
#' @inheritParams ogive_benchmark
#' @param lengths List: the study's `n.chains`, `burnin` and `sample`.
#' @return A list, as from `check_lengths()`.
#' @noRd
blavaan_lengths <- function(blavaan, lengths) {
  if (isTRUE(blavaan)) blavaan <- list()
  if (!is.list(blavaan) || !all(rlang::names2(blavaan) %in% names(lengths))) {
    abort("{.arg blavaan} must be {.code TRUE}, {.code FALSE} or a list with any
           of {.field {names(lengths)}}.")
  }
  lengths[names(blavaan)] <- blavaan
  check_lengths(lengths)
}

#' Fit a problem with blavaan
#'
#' @inheritParams measure_ogive
#' @return A list of columns for `benchmark_table()`.
#' @noRd
measure_blavaan <- function(problem, settings, cores) {
  arguments <- c(chain_lengths(settings), list(
    model = problem$syntax, data = problem$data, ordered = TRUE, test = "none",
    target = "stan", seed = problem$seed,
    bcontrol = list(cores = cores, refresh = 0)
  ))
  # bcfa() reads the model's type from the name it is called by, and looks for
  # blavaan() in its caller. Its starting values use R's generator.
  caller <- new.env(parent = asNamespace("blavaan"))
  observed <- withr::with_output_sink(nullfile(), observe(
    with_optional_seed(problem$seed, do.call("bcfa", arguments, envir = caller))
  ))
  chains <- blavaan::blavInspect(observed$value, "mcmc")
  stan <- blavaan::blavInspect(observed$value, "mcobj")
  threads <- as.integer(min(cores, length(chains)))
  phases <- elapsed_phases(rstan::get_elapsed_time(stan), threads)
  draws <- aperm(simplify2array(lapply(chains, as.matrix)), c(1, 3, 2))
  c(
    observed[c("total_seconds", "warned")],
    worst_diagnostics(convergence_table(draws, seq_len(dim(draws)[3]))),
    list(
      setup_seconds = observed$total_seconds - sum(phases),
      warmup_seconds = phases[[1]], sampling_seconds = phases[[2]],
      # Where rstan cannot fork, its workers' time is not reported to R.
      cpu_seconds = if (threads == 1 || observed$child_seconds > 0) {
        observed$cpu_seconds
      },
      divergences = as.integer(rstan::get_num_divergent(stan)),
      gradient_seconds =
        phases[[2]] / sum(rstan::get_num_leapfrog_per_iteration(stan)),
      method = "augmented", n.chains = length(chains),
      burnin = as.integer(stan@sim$warmup), sample = nrow(draws),
      hardware = "cpu", type = "cpu", threads = threads,
      driver = paste("rstan", getNamespaceVersion("rstan"))
    )
  )
}

#' The least elapsed time in which some threads can have run the chains
#'
#' @param seconds Numeric matrix: chains by phases.
#' @return A numeric vector: that time, divided among the phases.
#' @noRd
elapsed_phases <- function(seconds, threads) {
  elapsed <- max(rowSums(seconds), sum(seconds) / threads)
  elapsed * colSums(seconds) / sum(seconds)
}
