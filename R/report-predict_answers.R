# Persons' answers. The arguments are those of map_persons().

#' @inheritParams map_persons
#' @return A list of numeric matrices: persons by an item's categories.
#' @noRd
answer_probabilities <- function(job, persons) {
  codes <- job$model$codes
  parts <- c(score_parts, "total", "residual", "thresholds")
  all <- score_persons(job, persons, "probabilities", parts, \(moments, draw) {
    answer <- answer_distribution(job$model, moments)
    list(weights = answer$weights, extras = c(answer$sd, moments$thresholds))
  })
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

#' The normal distributions behind a second answer, and behind a missing one
#'
#' The first is the item's own equation with a new residual, in which the latent
#' variables are normal given all latent responses. The second is given the
#' person's other latent responses.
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
  ranked <- unique(abs(c(integer(), model[["triads"]])))
  slopes[, length(items) + ranked] <- own[, ranked]
  sd[length(items) + ranked] <- 0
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
  map_persons(job, persons, function(state) {
    completed_answers(
      model, state$responses, state$sampled, state$moments$thresholds
    )
  }, function(responses) {
    responses <- only_described(model, responses, persons$group)
    decode_rows(model, responses, persons$group, persons[["sources"]])
  })
}

#' Fill in the missing answers from sampled latent responses
#'
#' @param responses,sampled Numeric matrices: one group's persons by variables,
#'   and by items.
#' @inheritParams simulate_answers
#' @noRd
completed_answers <- function(model, responses, sampled, own) {
  drawn <- simulate_answers(model, sampled, own)
  # The items come first, and only they can be missing.
  missing <- which(is.na(responses))
  replace(responses, missing, drawn[missing])
}
