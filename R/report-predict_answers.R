# Persons' answers. The arguments are those of map_persons().

#' @inheritParams map_persons
#' @return A list of numeric matrices: persons by an item's categories.
#' @noRd
answer_probabilities <- function(job, persons) {
  codes <- job$model$codes
  families <- item_families(job$model$variables)
  all <- by_pattern(persons, sum(lengths(codes)), function(block) {
    mean_over_draws(job, block, function(state) {
      answer <- answer_distribution(job$model, state)
      do.call(cbind, lapply(names(codes), function(name) {
        families[[name]]$probabilities(
          answer$mean[, name], answer$sd[, name],
          state$moments$thresholds[[name]]
        )
      }))
    })
  })
  dimnames(all) <- list(NULL, unlist(lapply(codes, as.character), FALSE, FALSE))
  owner <- factor(rep(names(codes), lengths(codes)), names(codes))
  lapply(split(seq_along(owner), owner), function(at) all[, at, drop = FALSE])
}

#' The normal distribution behind a missing answer, or behind a second answer
#'
#' The first is given the person's other latent responses. The second is the
#' item's own equation with a new residual, in which the latent variables are
#' normal given all latent responses.
#'
#' @inheritParams given_responses
#' @return A list of two numeric matrices of persons by items, `mean` and `sd`.
#' @noRd
answer_distribution <- function(model, state) {
  items <- item_columns(model)
  joint <- state$moments$conditional
  precision <- chol2inv(chol(joint[items, items]))
  pulls <- (state$sampled - state$means[, items, drop = FALSE]) %*% precision
  by_item <- function(x) matrix(x, nrow(pulls), ncol(pulls), byrow = TRUE)

  # The covariances of each item's residual with the latent responses.
  across <- tcrossprod(
    state$moments$total[items, , drop = FALSE],
    state$moments$residual[items, , drop = FALSE]
  )
  variance <- diag(state$moments$residual)[items]
  unknown <- variance - colSums(across * (precision %*% across))
  mean <- state$sampled - pulls %*% across
  sd <- by_item(sqrt(pmax(variance + unknown, 0)))

  missing <- is.na(state$responses[, items, drop = FALSE])
  mean[missing] <- (state$sampled - pulls / by_item(diag(precision)))[missing]
  sd[missing] <- by_item(1 / sqrt(diag(precision)))[missing]
  list(mean = mean, sd = structure(sd, dimnames = dimnames(mean)))
}

#' @inheritParams map_persons
#' @return A list of data frames.
#' @noRd
imputed_answers <- function(job, persons) {
  check_result_size(prod(nrow(job$draws), dim(persons$responses)))
  model <- job$model
  map_persons(job, persons, FALSE, function(state) {
    drawn <- simulate_answers(model, state$sampled, state$moments$thresholds)
    # The items come first, and only they can be missing.
    missing <- which(is.na(state$responses))
    replace(state$responses, missing, drawn[missing])
  }, function(responses) decode_rows(model, responses, persons$group))
}
