#' Convergence diagnostics of every variable
#'
#' The values are those of posterior's `rhat()`, `ess_bulk()` and `ess_tail()`,
#' which for hundreds of parameters take longer than a fit on a GPU.
#'
#' @param draws Array of iterations, chains and named variables: the free rows
#'   of the table, then any definitions.
#' @param free Integer vector from `free_parameters()`; ties are computed once.
#' @return A data frame of `variable`, `rhat`, `ess_bulk` and `ess_tail`, which
#'   are `NA` for constant or non-finite draws and under 12 draws a chain.
#' @noRd
convergence_table <- function(draws, free, cores = 1L) {
  size <- dim(draws)
  source <- seq_len(size[3])
  source[seq_along(free)] <- match(free, free)
  distinct <- unique(source)
  scores <- rank_scores(size[1], size[2])
  values <- call_engine(
    cpp_convergence(draws, size[1], size[2], distinct, scores, cores)
  )
  values[is.nan(values)] <- NA
  data.frame(
    variable = dimnames(draws)[[3]],
    values[match(source, distinct), , drop = FALSE]
  )
}

# Blom's normal scores of the ranks 0.5, 1, 1.5 and so on, among the draws in
# the chains' halves.
rank_scores <- function(iterations, chains) {
  n <- 2 * (iterations %/% 2) * chains
  stats::qnorm((seq_len(2 * n) / 2 - 3 / 8) / (n + 1 / 4))
}
