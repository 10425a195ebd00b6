# Persons' answers. The arguments are those of map_persons().

#' @inheritParams map_persons
#' @return A list of numeric matrices: persons by an item's categories.
#' @noRd
answer_probabilities <- function(job, persons) {
  codes <- job$model$codes
  all <- if (is_linear_normal(job$model)) {
    parts <- c(score_parts, "total", "residual", "thresholds")
    score_persons(job, persons, "probabilities", parts, \(moments, draw) {
      answer <- answer_distribution(job$model, moments)
      list(weights = answer$weights, extras = c(answer$sd, moments$thresholds))
    })
  } else {
    job$parts <- c("total", "residual")
    mean_by_person(job, persons, function(state) {
      do.call(cbind, state_probabilities(job$model, state))
    })
  }
  dimnames(all) <- list(NULL, unlist(lapply(codes, as.character), FALSE, FALSE))
  owner <- factor(rep(names(codes), lengths(codes)), names(codes))
  # The pass takes a comparison that others imply for an answered one.
  known <- complete_rankings(job$model, persons$responses)
  implied <- is.na(persons$responses) & !is.na(known)
  columns <- match(names(codes), job$model$variables$name)
  Map(split(seq_along(owner), owner), columns, f = function(at, j) {
    all[implied[, j], at] <- outer(known[implied[, j], j], seq_along(at), "==")
    all[, at, drop = FALSE]
  })
}

#' The probabilities of second answers and of missing ones, at one draw
#'
#' @param state List, as in [map_states()], with the moments that
#'   [answer_distribution()] needs.
#' @return A list by ordinal item of matrices: persons by categories.
#' @noRd
state_probabilities <- function(model, state) {
  ordinal <- which(model$variables$kind == "ordinal")
  missing <- is.na(state$responses[, ordinal, drop = FALSE])
  own <- function(x) x[, ordinal, drop = FALSE]
  if (is.null(state[["predictor"]])) {
    answer <- answer_distribution(model, state$moments)
    centred <- state$sampled - state$means[, item_columns(model), drop = FALSE]
    shifts <- centred %*% utils::tail(answer$weights, ncol(centred))
    at <- c(col(missing) + length(ordinal) * missing)
    mean <- own(state$means) + shifts[cbind(c(row(missing)), at)]
    sd <- matrix(answer$sd[at], nrow(missing))
  } else {
    mean <- own(state$predictor) + missing * own(state$others$mean)
    sd <- ifelse(missing, own(state$others$sd), own(state$sd))
    sd[, is_logistic(model$variables)[ordinal]] <- 0
  }
  families <- item_families(model$variables)[ordinal]
  Map(families, names(families), seq_along(ordinal), f = \(family, item, k) {
    normal_probabilities(
      family, mean[, k], sd[, k], state$moments$thresholds[[item]],
      state$moments$logistic[[item]]
    )
  })
}

#' An item's probabilities, if its latent response or linear predictor is normal
#'
#' @param family One of [item_families()].
#' @param mean,sd Numeric vectors: that normal distribution.
#' @param own Numeric vector: the item's own parameters.
#' @param residual Numeric vector: a logistic item's residual SD, or `NULL`.
#' @noRd
normal_probabilities <- function(family, mean, sd, own, residual) {
  if (is.null(residual)) {
    return(family$probabilities(mean, sd, own))
  }
  family$probabilities(mean, sqrt(sd^2 + residual^2), own, residual)
}

#' The normal distributions behind a second answer, and behind a missing one
#'
#' The first is the item's own equation with a new residual, in which the latent
#' variables are normal given all latent responses. The second is given the
#' person's other latent responses. A logistic item has its predictor for both.
#'
#' @inheritParams given_responses
#' @return A list of the means' `weights`, as there, and the `sd`: for each
#'   ordinal item's second answer, and then for each one's missing answer.
#' @noRd
answer_distribution <- function(model, moments) {
  items <- item_columns(model)
  precision <- response_precision(model, moments)
  # The covariances of each item's residual with the latent responses.
  across <- tcrossprod(
    moments$total[items, , drop = FALSE],
    moments$residual[items, , drop = FALSE]
  )
  explained <- precision %*% across
  variance <- diag(moments$residual)[items]
  unknown <- variance - colSums(across * explained)

  own <- diag(length(items))
  slopes <- cbind(own - explained, own - t(precision / diag(precision)))
  sd <- c(sqrt(pmax(variance + unknown, 0)), 1 / sqrt(diag(precision)))
  # The other latent responses of a ranking leave no doubt about a missing one.
  known <- union(
    abs(c(integer(), model[["triads"]])), which(is_logistic(model$variables))
  )
  slopes[, length(items) + known] <- own[, known]
  sd[length(items) + known] <- 0
  # The core divides by these.
  sd <- pmax(sd, 1e-12 * sqrt(diag(moments$conditional)[items]))
  ordinal <- rep(model$variables$categories[items] > 0, 2)
  weights <- rbind(mean_weights(moments, c(items, items)), slopes)
  list(weights = weights[, ordinal, drop = FALSE], sd = sd[ordinal])
}

#' @inheritParams map_persons
#' @return A list of data frames.
#' @noRd
imputed_answers <- function(job, persons) {
  check_result_size(prod(nrow(job$draws), dim(persons$responses)))
  model <- job$model
  decode <- function(responses) {
    responses <- only_described(model, responses, persons$group)
    decode_rows(model, responses, persons$group, persons[["sources"]])
  }
  with_optional_seed(job$seed, map_persons(
    job, persons, function(state) completed_answers(model, state), decode
  ))
}

#' One group's responses, with draws in place of the missing answers
#'
#' @param state List, as in [map_states()].
#' @noRd
completed_answers <- function(model, state) {
  # The items come first, and only they can be missing.
  missing <- which(is.na(state$responses))
  if (length(missing) == 0) {
    return(state$responses)
  }
  drawn <- simulate_answers(
    model, state$sampled, state$moments$thresholds, state$moments$logistic
  )
  replace(state$responses, missing, drawn[missing])
}
