# `predict()` and replicates for two-level models.

#' What `predict()` gives for a two-level model
#'
#' @inheritParams map_clusters
#' @inheritParams predict.ogive_fit
#' @noRd
predict_levels <- function(job, persons, type, level, unit) {
  if (type %in% c("probabilities", "imputed")) {
    if (unit == "cluster") {
      abort("{.code unit = \"cluster\"} is for scores, intervals and plausible
             values; leave it out.")
    }
    answers <- if (type == "imputed") imputed_in_clusters else
      probabilities_in_clusters
    return(answers(job, persons))
  }
  variables <- job$model$variables
  latent <- which(
    variables$kind == "latent" & variables$level == 1 + (unit == "cluster")
  )
  if (length(latent) == 0) {
    abort("The model has no latent variable for each {unit}; choose the other
           {.arg unit}.")
  }
  rows <- seq_along(persons$group)
  if (unit == "cluster") rows <- cluster_leaders(persons)
  names <- list(
    if (unit == "cluster") cluster_names(persons, rows), variables$name[latent]
  )
  check_result_size(prod(2, nrow(job$draws), length(rows), length(latent)))
  found <- with_optional_seed(job$seed, map_clusters(job, persons, \(i, state) {
    scores <- scores_in_clusters(job$model, persons, state, latent, type)
    lapply(scores, function(x) `dimnames<-`(x[rows, , drop = FALSE], names))
  }))
  drawn <- lapply(found, `[[`, "drawn")
  if (type == "plausible") {
    return(drawn)
  }
  means <- Reduce(`+`, lapply(found, `[[`, "mean")) / length(found)
  if (type == "scores") {
    return(means)
  }
  if (length(drawn) < 2) {
    abort("Intervals need more than one draw; raise {.arg ndraws}.")
  }
  table <- interval_table(do.call(rbind, lapply(drawn, c)), level)
  table$estimate <- c(means)
  array(unlist(table), c(dim(means), 4), c(names, list(names(table))))
}

#' One draw's latent variables of one level
#'
#' @param state List, as in `map_clusters()`.
#' @param latent Integer vector: those variables.
#' @param type String, as in [predict.ogive_fit()].
#' @return A list of matrices by person: their `mean` given that draw, and
#'   unless only scores are wanted, values that are `drawn`.
#' @noRd
scores_in_clusters <- function(model, persons, state, latent, type) {
  mean <- drawn <- state$means[, latent, drop = FALSE]
  members <- group_members(persons)
  place <- match(latent, which(model$variables$kind == "latent"))
  within <- model$variables$level[latent[1]] == 1
  for (g in which(lengths(members) > 0 & within)) {
    rows <- members[[g]]
    given <- given_responses(model, state$moments[[g]])
    slopes <- utils::tail(given$weights, ncol(state$sampled))[, place]
    normals <- matrix(stats::rnorm(length(rows) * length(place)), length(rows))
    mean[rows, ] <-
      mean[rows, ] + state$expected[rows, , drop = FALSE] %*% slopes
    drawn[rows, ] <- drawn[rows, ] +
      state$sampled[rows, , drop = FALSE] %*% slopes +
      normals %*% symmetric_root(given$covariance[place, place, drop = FALSE])
  }
  c(list(mean = mean), if (type != "scores") list(drawn = drawn))
}

# As `imputed_answers()`.
imputed_in_clusters <- function(job, persons) {
  check_result_size(prod(nrow(job$draws), dim(persons$responses)))
  with_optional_seed(job$seed, map_clusters(job, persons, function(i, state) {
    drawn <- answers_in_clusters(persons, state)
    missing <- which(is.na(persons$responses))
    responses <- replace(persons$responses, missing, drawn[missing])
    decode_replicate(persons, only_described(persons, responses, persons$group))
  }))
}

#' The answers that the sampled latent responses give
#'
#' @param state List, as in `map_clusters()`.
#' @return A numeric matrix: persons by items.
#' @noRd
answers_in_clusters <- function(persons, state) {
  members <- group_members(persons)
  drawn <- state$means[, item_columns(persons), drop = FALSE] + state$sampled
  for (g in which(lengths(members) > 0)) {
    drawn[members[[g]], ] <- simulate_answers(
      persons, drawn[members[[g]], , drop = FALSE],
      state$moments[[g]]$thresholds, state$moments[[g]]$logistic
    )
  }
  share_cluster_answers(drawn, persons$variables, persons$cluster)
}

# As `answer_probabilities()`, for the ordinal items of level 1.
probabilities_in_clusters <- function(job, persons) {
  variables <- persons$variables
  ordinal <- which(variables$kind == "ordinal")
  wanted <- which(variables$level[ordinal] == 1)
  if (length(wanted) == 0) {
    abort("The model has no ordinal item at level 1, so there are no persons'
           categories.")
  }
  members <- group_members(persons)
  sums <- lapply(variables$categories[ordinal], function(count) {
    matrix(0, length(persons$group), count)
  })
  map_clusters(job, persons, function(i, state) {
    for (g in which(lengths(members) > 0)) {
      rows <- members[[g]]
      means <- state$means[rows, , drop = FALSE]
      found <- state_probabilities(job$model, list(
        moments = state$moments[[g]], means = means,
        responses = persons$responses[rows, , drop = FALSE],
        sampled = state$sampled[rows, , drop = FALSE] +
          means[, item_columns(persons)]
      ))
      for (k in wanted) sums[[k]][rows, ] <<- sums[[k]][rows, ] + found[[k]]
    }
  })
  Map(persons$codes[wanted], sums[wanted], f = function(codes, sums) {
    structure(sums / nrow(job$draws), dimnames = list(NULL, codes))
  })
}

#' As `response_simulator()`, for two levels
#'
#' Covariates that the model describes are drawn anew, with all else.
#'
#' @return A function of a draw and of `known`, a matrix of persons by variables
#'   that holds `NA`, or their cluster's latent variables of level 2. For a
#'   logistic item of that level it holds the answer.
#' @noRd
cluster_simulator <- function(model, rows, keep_missing) {
  solutions <- predictor_solutions(model, "total", whole = FALSE)
  items <- item_columns(model)
  members <- group_members(rows)
  absent <- if (keep_missing) which(is.na(rows$responses))
  variables <- model$variables
  random <- variables$kind != "covariate"
  leader <- with_leaders(list(responses = rows$responses), rows)$leader

  function(draw, known = NULL) {
    responses <- rows$responses
    for (g in which(lengths(members) > 0)) {
      persons <- members[[g]]
      moments <- solutions[[g]](draw)
      x <- responses[persons, covariate_columns(model), drop = FALSE]
      values <- person_means(moments, x)
      for (level in 1:2) {
        own <- which(random & variables$level == level)
        unit <- if (level == 1) persons else leader[persons]
        unit <- match(unit, unique(unit))
        covariance <- moments$conditional[own, own, drop = FALSE]
        normals <- matrix(stats::rnorm(max(unit) * length(own)), max(unit))
        values[, own] <- values[, own] +
          (normals %*% symmetric_root(covariance))[unit, ]
      }
      if (!is.null(known)) {
        given <- known[persons, , drop = FALSE]
        values[!is.na(given)] <- given[!is.na(given)]
      }
      values <- t(add_random_parts(
        t(values), function(targets) moments$total[, targets, drop = FALSE],
        variables
      ))
      responses[persons, items] <- simulate_answers(
        model, values[, items, drop = FALSE], moments$thresholds,
        moments$logistic
      )
    }
    responses <- share_cluster_answers(responses, variables, leader)
    if (!is.null(known)) {
      at <- cluster_logistic(variables)
      responses[, at] <-
        ifelse(is.na(known[, at]), responses[, at], known[, at])
    }
    only_described(model, replace(responses, absent, NA), rows$group)
  }
}

#' The fitted clusters' variables of level 2, for each of some draws
#'
#' @param rows A model with the persons who are to get replicates.
#' @return A function of a draw's number, which gives the `known` of
#'   `cluster_simulator()`.
#' @noRd
known_clusters <- function(fit, rows, draws, seed) {
  model <- fit$model
  fitted <- take_persons(model, which(model$cluster %in% rows$cluster))
  if (length(fitted$group) == 0 || fit$settings$prisamp) {
    return(function(i) NULL)
  }
  cores <- fit$settings$cores
  job <- list(
    model = model, draws = draws, seed = seed, device = "cpu", cores = cores,
    samples = cluster_samples(model, draws, cores)
  )
  leaders <- cluster_leaders(fitted)
  second <- model$variables$level == 2 & model$variables$kind != "covariate"
  items <- item_columns(model)
  at <- cluster_logistic(model$variables)
  answers <- fitted$responses[, at]
  found <- with_optional_seed(seed, map_clusters(job, fitted, \(i, state) {
    values <- state$means
    values[, items] <- values[, items] + state$sampled
    if (length(at) > 0) {
      drawn <- answers_in_clusters(fitted, state)[, at]
      values[, at] <- ifelse(is.na(answers), drawn, answers)
    }
    values[, !second] <- NA
    values[leaders, , drop = FALSE]
  }))
  place <- match(rows$cluster, fitted$cluster[leaders])
  function(i) found[[i]][place, , drop = FALSE]
}
