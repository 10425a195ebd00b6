# Persons' latent variables. The arguments are those of map_persons().

#' The normal distribution of the latent variables, given the latent responses
#'
#' @param moments List: one group's at one draw, from [implied_moments()].
#' @return A list: the `weights` of the means on 1, the covariates, and the
#'   latent responses less their own means; and the `covariance` matrix.
#' @noRd
given_responses <- function(model, moments) {
  items <- item_columns(model)
  latent <- which(model$variables$kind == "latent")
  joint <- moments$conditional
  across <- joint[items, latent, drop = FALSE]
  weights <- response_precision(model, moments) %*% across
  list(
    weights = rbind(mean_weights(moments, latent), weights),
    covariance =
      joint[latent, latent, drop = FALSE] - crossprod(across, weights)
  )
}

# A generalized inverse of the latent responses' covariance matrix. It is 0 for
# the comparisons that follow from others.
response_precision <- function(model, moments) {
  kept <- independent_items(model)
  precision <- diag(0, length(item_columns(model)))
  precision[kept, kept] <- chol2inv(chol(moments$conditional[kept, kept]))
  precision
}

# The weights of some variables' means on 1 and the covariates.
mean_weights <- function(moments, variables) {
  t(cbind(moments$origin, moments$slopes)[variables, , drop = FALSE])
}

score_parts <- c("origin", "slopes", "conditional")

#' @inheritParams map_persons
#' @return A numeric matrix: persons by latent variables.
#' @noRd
score_means <- function(job, persons) {
  model <- job$model
  means <- score_persons(job, persons, "sums", score_parts, \(moments, draw) {
    given_responses(model, moments)
  })
  colnames(means) <- model$variables$name[model$variables$kind == "latent"]
  means
}

#' @inheritParams map_persons
#' @return A numeric array: persons, latent variables and four statistics.
#' @noRd
score_intervals <- function(job, persons, level) {
  names <- job$model$variables$name[job$model$variables$kind == "latent"]
  count <- nrow(job$draws)
  if (count < 2) {
    abort("Intervals need more than one draw; raise {.arg ndraws}.")
  }
  # The normal quantiles in a random order have less error than random draws.
  normals <- with_optional_seed(job$seed, replicate(
    length(names), sample(stats::qnorm((seq_len(count) - 0.5) / count))
  ))
  predictions <- function(moments, draw) {
    given <- given_responses(job$model, moments)
    noise <- normals[draw, ] %*% symmetric_root(given$covariance)
    list(weights = given$weights, extras = noise)
  }
  table <- score_persons(
    job, persons, "intervals", score_parts, predictions, level
  )
  statistics <- c("estimate", "sd", "lower", "upper")
  array(table, c(nrow(table), length(names), 4), list(NULL, names, statistics))
}

#' @inheritParams map_persons
#' @return A list of numeric matrices: persons by latent variables.
#' @noRd
plausible_values <- function(job, persons) {
  latent <- sum(job$model$variables$kind == "latent")
  check_result_size(prod(nrow(job$draws), length(persons$group), latent))
  draw <- function(state) {
    given <- given_responses(job$model, state$moments)
    means <- cbind(
      1, state$responses[, covariate_columns(job$model), drop = FALSE],
      state$sampled - state$means[, item_columns(job$model), drop = FALSE]
    ) %*% given$weights
    normals <- array(stats::rnorm(length(means)), dim(means))
    means + normals %*% symmetric_root(given$covariance)
  }
  with_optional_seed(job$seed, map_persons(job, persons, draw))
}
