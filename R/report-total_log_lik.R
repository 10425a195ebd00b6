# The log-likelihood of all persons together, at many points.

#' A plan's log-likelihoods, summed over the persons
#'
#' @param plan List from [likelihood_plan()].
#' @return A numeric vector along its draws.
#' @noRd
total_log_lik <- function(plan, device) {
  total <- numeric(plan$draws)
  for (block in cli::cli_progress_along(plan$blocks, "Integrating")) {
    count <- plan$patterns$count[plan$blocks[[block]]]
    total <- total + drop(block_likelihoods(plan, block, device) %*% count)
  }
  total
}

#' Measure what integration does to a plan's totals
#'
#' The log of an unbiased estimate is too low. Repeats show by how much, since
#' the log of their mean has a known share of that bias. Expectation propagation
#' is measured against the same repeats, on a finer lattice.
#'
#' @inheritParams total_log_lik
#' @param at Integer vector: the plan's draws at which to measure.
#' @return A list: the mean `shortfall` of the totals and its `se`, and the
#'   `variance` of their random noise.
#' @noRd
integration_shortfall <- function(plan, at) {
  repeats <- 4
  exact <- is.null(plan$propagate)
  hardware <- choose_hardware("cpu", plan$cores)
  shortfall <- variance <- numeric(length(at))
  for (block in seq_along(plan$blocks)) {
    patterns <- plan$blocks[[block]]
    rows <- plan$patterns$rows[patterns]
    count <- plan$patterns$count[patterns]
    samples <- min(plan$samples[patterns[1]] * if (exact) 1 else 4, 65536)
    runs <- lapply(seq_len(repeats), function(k) {
      seed <- derive_seed(plan$seed, c(block, k, 1L))
      plan$pass(rows, at, samples, seed, hardware)
    })
    average <- function(f) Reduce(`+`, lapply(runs, f)) / repeats
    centre <- average(identity)
    bias <- log(average(\(x) exp(x - centre))) * repeats / (repeats - 1)
    if (exact) {
      spread <- average(\(x) (x - centre)^2) * repeats / (repeats - 1)
      variance <- variance + colSums(count^2 * spread)
    } else {
      bias <- bias + centre - plan$offset[patterns] -
        t(plan$propagate(rows, at, plan$cores))
    }
    shortfall <- shortfall + colSums(count * bias)
  }
  list(
    shortfall = mean(shortfall), se = stats::sd(shortfall) / sqrt(length(at)),
    variance = mean(variance)
  )
}
