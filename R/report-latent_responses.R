# The latent responses behind persons' answers, draw by draw.

#' Call a function on the latent responses at each draw
#'
#' @param f Function of a draw's number and of two matrices of persons by items:
#'   one draw of the latent responses given each person's answers, and their
#'   means given the same. Missing answers have them too, and an observed
#'   continuous answer is its own. A logistic item has its linear predictor. For
#'   a moderated model the matrices are of persons by variables, and hold the
#'   disturbances of all but [outcome_items()].
#' @param persons List of `responses` and `group`.
#' @param common Flag: give all persons the same random numbers?
#' @param samples Integer from [response_samples()].
#' @return A list of the values of `f`.
#' @noRd
map_responses <- function(model, draws, f, seed, hardware, persons = model,
                          common = FALSE,
                          samples = response_samples(model, draws, hardware)) {
  pass <- casewise_pass(model, draws, persons)
  items <- item_columns(model)
  rows <- seq_along(persons$group)
  covariates <- persons$responses[, covariate_columns(model), drop = FALSE]
  implied <- group_solutions(model, c("origin", "slopes"), items)
  members <- group_members(persons)
  means <- persons$responses[, items, drop = FALSE]
  shifted <- which(lengths(members) > 0)
  if (is_moderated(model)) {
    means <- matrix(0, length(rows), nrow(model$variables))
    shifted <- integer()
  }
  cells <- length(rows) + seq_along(means)
  results <- vector("list", nrow(draws))
  for (at in in_blocks(seq_len(nrow(draws)), 2 * length(means))) {
    found <- pass(rows, at, samples, seed, hardware, TRUE, common)
    for (k in seq_along(at)) {
      for (g in shifted) {
        means[members[[g]], ] <- person_means(
          implied[[g]](draws[at[k], ]), covariates[members[[g]], , drop = FALSE]
        )
      }
      results[at[k]] <- list(f(
        at[k], means + found[length(means) + cells, k], means + found[cells, k]
      ))
    }
  }
  results
}

# How many samples the latent responses need.
#
# Weighting and resampling are biased by about the relative variance of the
# likelihood's estimate, which this keeps under 0.2%. It is measured on fitted
# persons, so that a new person's result does not depend on their company.
response_samples <- function(model, draws, hardware) {
  pass <- casewise_pass(model, draws)
  probes <- probe_draws(draws)
  rows <- evenly_spaced(length(model$group), 256)
  error <- function(samples) {
    mean(integration_variance(
      pass, probes, rows, samples, 1L, hardware$threads
    ))
  }
  samples <- 16L
  while (samples < 1024 && error(samples) > 0.002) samples <- 2L * samples
  samples
}
