# What a draw expects of each single answer, for the checks of items and
# persons. Every family is reached through `probabilities` and `simulate`.

#' Check the arguments that `item_fit()` and `person_fit()` share
#'
#' @inheritParams item_fit
#' @param what String: the function.
#' @return A `job` as in [map_persons()], without `samples`, and with the
#'   `persons`.
#' @noRd
answer_job <- function(fit, what, newdata, level, ndraws, seed, device, cores) {
  check_proportion(level)
  check_posterior(fit, what)
  model <- fit$model
  if (is_two_level(model)) {
    abort(c(
      "{.fn {what}} takes persons as independent, and this model has two
       levels.",
      i = "Use {.fn predictive_p_values} and {.fn residuals}, which check each
           level; or fit the items without {.code level:} and {.arg cluster}."
    ))
  }
  check_no_rankings(model, paste0("`", what, "()` is not given"), c(
    i = "They depend on each other. Use {.fn predictive_p_values}."
  ))
  list(
    model = model, persons = persons_to_score(model, newdata, what),
    draws = spaced_draws(fit, ndraws), seed = report_seed(fit, seed),
    device = device, cores = check_cores(cores)
  )
}

# The columns of the items, without the covariates that are modelled as such.
judged_items <- function(model) {
  setdiff(item_columns(model), exogenous_columns(model))
}

#' Compare each group's answers with what every draw expects, and with a
#' replicate
#'
#' @param job List from [answer_job()].
#' @param given A function that makes [given_others()] or [given_factors()].
#' @param f Function of a group's number, of a list from [expect_answer()] for
#'   each of [judged_items()], and of the group's responses with draws in place
#'   of the missing ones.
#' @return A list by group of lists by draw: the values of `f`. A group without
#'   persons has `NULL`.
#' @noRd
map_answers <- function(job, given, f) {
  model <- job$model
  persons <- job$persons
  items <- judged_items(model)
  names <- model$variables$name[items]
  families <- item_families(model$variables)[items]
  members <- group_members(persons)
  distribution <- given(model, items)
  answers <- lapply(members, function(rows) {
    lapply(items, function(j) {
      seen <- which(!is.na(persons$responses[rows, j]))
      list(rows = seen, observed = unname(persons$responses[rows[seen], j]))
    })
  })
  at_state <- function(state) {
    latent <- distribution(state)
    each <- lapply(seq_along(items), function(j) {
      own <- answers[[state$group]][[j]]
      of_rows <- function(x) if (length(x) > 1) x[own$rows] else x
      expect_answer(
        own, families[[j]], latent$mean[own$rows, j], of_rows(latent$sd[, j]),
        latent$noise[own$rows, j], state$moments$thresholds[[names[j]]],
        answer_scores(model$codes[[names[j]]]),
        of_rows(state$moments$logistic[[names[j]]])
      )
    })
    f(state$group, each, completed_answers(model, state))
  }
  job$samples <- response_samples(
    model, job$draws, choose_hardware("cpu", job$cores)
  )
  found <- with_optional_seed(job$seed, map_states(job, persons, at_state))
  lapply(seq_along(members), function(g) {
    if (length(members[[g]]) > 0) lapply(found, `[[`, g)
  })
}

#' Each latent response's distribution, given the person's other ones
#'
#' An answer that is drawn from it is independent of the other answers, whatever
#' the model's factors, regressions and residual covariances. A logistic item is
#' given its own linear predictor, and any item of a moderated model all that
#' predicts it.
#'
#' @param items Integer vector: the items.
#' @return A function of a state, as in [map_states()]. It gives matrices of
#'   persons by those items: their `mean`, their `sd`, which may be one row for
#'   all, and the `noise` of a replicate. None has a logistic item's residual.
#' @noRd
given_others <- function(model, items) {
  if (is_moderated(model)) {
    return(function(state) {
      sd <- state$others$sd[, items, drop = FALSE]
      list(
        mean = (state$predictor + state$others$mean)[, items, drop = FALSE],
        sd = sd, noise = sd * stats::rnorm(length(sd))
      )
    })
  }
  logistic <- is_logistic(model$variables)[items]
  function(state) {
    means <- state$means[, item_columns(model), drop = FALSE]
    centred <- state$sampled - means
    precision <- response_precision(model, state$moments)
    sd <- replace(1 / sqrt(diag(precision)[items]), logistic, 0)
    each <- rep(sd, each = nrow(centred))
    list(
      mean = centred[, items, drop = FALSE] -
        centred %*% precision[, items, drop = FALSE] * each^2 + means[, items],
      sd = rbind(sd),
      noise = matrix(each * stats::rnorm(length(each)), nrow(centred))
    )
  }
}

#' The latent responses' distribution, given a draw of the person's factors
#'
#' @inherit given_others params return
#' @noRd
given_factors <- function(model, items) {
  logistic <- is_logistic(model$variables)[items]
  if (is_moderated(model)) {
    return(function(state) {
      sd <- state$sd[, items, drop = FALSE]
      sd[, logistic] <- 0
      correlation <- state$correlation[items, items, drop = FALSE]
      list(
        mean = state$predictor[, items, drop = FALSE], sd = sd,
        noise = sd * normal_rows(nrow(sd), correlation)
      )
    })
  }
  latent <- which(model$variables$kind == "latent")
  covariates <- setdiff(item_columns(model), items)
  held <- c(covariates, latent)
  function(state) {
    moments <- state$moments
    centred <- state$sampled - state$means[, item_columns(model), drop = FALSE]
    joint <- moments$conditional
    values <- centred[, covariates, drop = FALSE]
    if (length(latent) > 0) {
      given <- given_responses(model, moments)
      weights <- utils::tail(given$weights, ncol(centred))
      normals <- stats::rnorm(nrow(centred) * length(latent))
      values <- cbind(values, centred %*% weights +
        matrix(normals, nrow(centred)) %*% symmetric_root(given$covariance))
    }
    across <- joint[held, items, drop = FALSE]
    slopes <- generalized_solve(joint[held, held, drop = FALSE], across)
    left <- joint[items, items, drop = FALSE] - crossprod(across, slopes)
    # A factor's only indicator may have no residual.
    exact <- diag(left) < 1e-10 * (diag(joint)[items] + logistic)
    left[exact, ] <- left[, exact] <- 0
    list(
      mean = values %*% slopes + state$means[, items],
      sd = rbind(sqrt(diag(left))), noise = normal_rows(nrow(centred), left)
    )
  }
}

# Solve with a covariance matrix that may be singular, or empty.
generalized_solve <- function(covariance, x) {
  if (nrow(x) == 0) {
    return(x)
  }
  sd <- sqrt(pmax(diag(covariance), 1e-300))
  solution <- qr.coef(qr(covariance / tcrossprod(sd), tol = 1e-10), x / sd)
  replace(solution, is.na(solution), 0) / sd
}

#' One item's answers, their replicates, and what is expected of them
#'
#' @param answers List of the `rows` that answered, and what was `observed`.
#' @param family One of [item_families()].
#' @param mean,sd,noise Numeric: those rows' latent responses are normal with
#'   this mean and SD, and their replicates are `mean + noise`.
#' @param own Numeric vector: the item's own parameters.
#' @param scores Numeric vector from [answer_scores()].
#' @inheritParams normal_probabilities
#' @return A list of `rows`; the `answers`, a matrix with a column for the data
#'   and one for the replicate; the score's `mean` and `variance`; `residuals`,
#'   like `answers`; and the categories' `probabilities`, if there are any.
#'   Answers that are certain are left out.
#' @noRd
expect_answer <- function(answers, family, mean, sd, noise, own, scores,
                          residual = NULL) {
  rows <- answers$rows
  none <- list(
    rows = integer(), residuals = matrix(0, 0, 2), variance = numeric()
  )
  if (length(rows) == 0) {
    return(none)
  }
  both <- cbind(answers$observed, family$simulate(mean + noise, own, residual))
  probabilities <- NULL
  if (is.null(family$probabilities)) {
    variance <- rep_len(sd^2, length(rows))
    residuals <- both - mean
  } else {
    probabilities <- normal_probabilities(family, mean, sd, own, residual)
    mean <- drop(probabilities %*% scores)
    variance <- rowSums(probabilities * outer(mean, scores, "-")^2)
    residuals <- array(scores[both], dim(both)) - mean
  }
  if (all(sd == 0) && !any(variance > 0, na.rm = TRUE)) {
    return(none)
  }
  list(
    rows = rows, answers = both, mean = mean, variance = pmax(variance, 1e-100),
    residuals = residuals, probabilities = probabilities
  )
}

#' Summarize discrepancies, with the intervals of the data's
#'
#' @param values List by draw of numeric matrices: discrepancies by two columns,
#'   for the data and for the replicate.
#' @return A data frame of `estimate`, `sd`, `lower`, `upper`, `replicated` and
#'   `p_value`.
#' @noRd
discrepancy_table <- function(values, level) {
  observed <- do.call(rbind, lapply(values, function(x) x[, 1]))
  observed[!is.finite(observed)] <- NA
  table <- data.frame(
    interval_table(observed, level), compare_discrepancies(values)[-1]
  )
  table[is.na(table$estimate), ] <- NA_real_
  table
}
