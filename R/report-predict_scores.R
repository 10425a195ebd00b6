# Persons' latent variables. The arguments are those of map_persons().

#' The normal distribution of the latent variables, given the latent responses
#'
#' @param moments List: one group's at one draw, from [predictor_moments()].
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
# the comparisons that follow from others. Linear predictors may be collinear,
# so each gets a trace of its residual.
response_precision <- function(model, moments) {
  kept <- independent_items(model)
  precision <- diag(0, length(item_columns(model)))
  covariance <- moments$conditional
  at <- which(is_logistic(model$variables))
  covariance[cbind(at, at)] <- covariance[cbind(at, at)] +
    1e-7 * as.numeric(moments[["logistic"]])^2
  precision[kept, kept] <- chol2inv(chol(covariance[kept, kept]))
  precision
}

# The weights of some variables' means on 1 and the covariates.
mean_weights <- function(moments, variables) {
  t(cbind(moments$origin, moments$slopes)[variables, , drop = FALSE])
}

score_parts <- c("origin", "slopes", "conditional", "residual_variance")

#' @inheritParams map_persons
#' @return A numeric matrix: persons by latent variables.
#' @noRd
score_means <- function(job, persons) {
  model <- job$model
  if (is_moderated(model)) {
    return(mean_by_person(job, persons, \(state) state$scores, answers = FALSE))
  }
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
  table <- if (is_moderated(job$model)) {
    moderated_intervals(job, persons, level, length(names))
  } else {
    linear_intervals(job, persons, level, length(names))
  }
  statistics <- c("estimate", "sd", "lower", "upper")
  array(table, c(nrow(table), length(names), 4), list(NULL, names, statistics))
}

#' @inheritParams map_persons
#' @param size Integer: the number of latent variables.
#' @return A numeric matrix: persons by those variables, for each statistic.
#' @noRd
linear_intervals <- function(job, persons, level, size) {
  count <- nrow(job$draws)
  # The normal quantiles in a random order have less error than random draws.
  normals <- with_optional_seed(job$seed, replicate(
    size, sample(stats::qnorm((seq_len(count) - 0.5) / count))
  ))
  predictions <- function(moments, draw) {
    given <- given_responses(job$model, moments)
    noise <- normals[draw, ] %*% symmetric_root(given$covariance)
    list(weights = given$weights, extras = noise)
  }
  score_persons(job, persons, "intervals", score_parts, predictions, level)
}

#' @inherit linear_intervals params return
#' @noRd
moderated_intervals <- function(job, persons, level, size) {
  patterns <- response_patterns(persons)
  # Each block pays for all draws' equations again, so they are large.
  blocks <- in_blocks(patterns$rows, nrow(job$draws) * size / 2)
  table <- do.call(rbind, lapply(blocks, function(rows) {
    found <- do.call(rbind, map_persons(
      job, take_persons(persons, rows),
      function(state) cbind(state$scores, state$drawn), c,
      common = TRUE, answers = FALSE
    ))
    scores <- seq_len(length(rows) * size)
    table <- interval_table(found[, -scores, drop = FALSE], level)
    table$estimate <- colMeans(found[, scores, drop = FALSE])
    matrix(unlist(table), length(rows))
  }))
  table[patterns$of, , drop = FALSE]
}

#' @inheritParams map_persons
#' @return A list of numeric matrices: persons by latent variables.
#' @noRd
plausible_values <- function(job, persons) {
  latent <- sum(job$model$variables$kind == "latent")
  check_result_size(prod(nrow(job$draws), length(persons$group), latent))
  if (is_moderated(job$model)) {
    return(map_persons(job, persons, \(state) state$drawn, answers = FALSE))
  }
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
