# Persons' latent variables. The arguments are those of map_persons().

#' The normal distribution of the latent variables, given the latent responses
#'
#' @param state List about one group at one draw, as [map_persons()] describes.
#' @return A list: `mean`, a function from a matrix of latent responses to the
#'   persons' means, and the `covariance` matrix.
#' @noRd
given_responses <- function(model, state) {
  items <- item_columns(model)
  latent <- which(model$variables$kind == "latent")
  joint <- state$moments$conditional
  across <- joint[items, latent, drop = FALSE]
  weights <- chol2inv(chol(joint[items, items])) %*% across
  list(
    mean = function(responses) {
      state$means[, latent, drop = FALSE] +
        (responses - state$means[, items, drop = FALSE]) %*% weights
    },
    covariance =
      joint[latent, latent, drop = FALSE] - crossprod(across, weights)
  )
}

#' @inheritParams map_persons
#' @return A numeric matrix: persons by latent variables.
#' @noRd
score_means <- function(job, persons) {
  by_pattern(persons, nrow(job$model$variables), function(block) {
    mean_over_draws(job, block, function(state) {
      given_responses(job$model, state)$mean(state$expected)
    })
  })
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
  first <- seq_along(names)
  table <- by_pattern(persons, count * length(names), function(block) {
    total <- 0
    drawn <- map_persons(job, block, TRUE, function(state) {
      given <- given_responses(job$model, state)
      noise <- normals[state$draw, ] %*% symmetric_root(given$covariance)
      sampled <- given$mean(state$sampled)
      cbind(
        given$mean(state$expected), sampled + rep(noise, each = nrow(sampled))
      )
    }, function(x) {
      total <<- total + x[, first]
      c(x[, -first])
    })
    spread <- interval_table(do.call(rbind, drawn), level)[-1]
    matrix(c(total / count, as.matrix(spread)), length(block$group))
  })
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
    given <- given_responses(job$model, state)
    means <- given$mean(state$sampled)
    normals <- array(stats::rnorm(length(means)), dim(means))
    means + normals %*% symmetric_root(given$covariance)
  }
  with_optional_seed(job$seed, map_persons(job, persons, FALSE, draw))
}
