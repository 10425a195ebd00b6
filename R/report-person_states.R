# What one draw of the parameters, and one of what is latent, say of the persons
# who gave some answers.

#' Call a function at each draw, on each group's persons
#'
#' @param job List of the fitted `model`, `draws`, `seed`, `device`, `cores` and
#'   `samples`.
#' @param persons List of `responses` and `group`.
#' @param f Function of a state: a list about one `group` at one draw. It holds
#'   the `moments` of [predictor_moments()], and with a row for each person,
#'   `responses`, the `means` of all variables given the covariates, and the
#'   `sampled` latent responses. A moderated model's is [moderated_state()].
#' @param keep Function of the list of `f`'s values, by group. A group without
#'   persons has `NULL`.
#' @param common Flag: give all persons the same random numbers?
#' @param answers Flag: does `f` need more than the latent variables?
#' @return A list of the values of `keep`.
#' @noRd
map_states <- function(job, persons, f, keep = identity, common = FALSE,
                       answers = TRUE) {
  model <- job$model
  members <- group_members(persons)
  responses <- lapply(members, function(rows) {
    persons$responses[rows, , drop = FALSE]
  })
  state_at <- if (is_moderated(model)) {
    moderated_states(job, common, answers)
  } else {
    linear_states(job)
  }
  at_draw <- function(i, sampled, expected) {
    keep(Map(seq_along(members), members, f = function(g, rows) {
      if (length(rows) > 0) {
        state <- list(group = g, responses = responses[[g]])
        f(c(state, state_at(
          i, g, responses[[g]], sampled[rows, , drop = FALSE],
          expected[rows, , drop = FALSE]
        )))
      }
    }))
  }
  map_responses(
    model, job$draws, at_draw, job$seed,
    job_hardware(job, length(persons$group)), persons, common, job$samples
  )
}

#' As `map_states()`, for results with a row for each person
#'
#' @param f Function of a state, which gives a matrix of its persons.
#' @param keep Function of that matrix for all persons.
#' @inheritParams map_states
#' @noRd
map_persons <- function(job, persons, f, keep = identity, ...) {
  places <- order(unlist(group_members(persons), use.names = FALSE))
  map_states(job, persons, f, ..., keep = function(parts) {
    keep(do.call(rbind, parts)[places, , drop = FALSE])
  })
}

#' The mean of such results over the draws, whoever else is among the persons
#'
#' @inheritParams map_persons
#' @noRd
mean_by_person <- function(job, persons, f, ...) {
  patterns <- response_patterns(persons)
  total <- 0
  add <- function(x) {
    total <<- total + x
    NULL
  }
  with_optional_seed(job$seed, map_persons(
    job, take_persons(persons, patterns$rows), f, add,
    common = TRUE, ...
  ))
  total[patterns$of, , drop = FALSE] / nrow(job$draws)
}

#' Let each logistic item's linear predictor stand for it in some moments
#'
#' @param moments List from [implied_moments()]: of all variables at one draw,
#'   with `conditional` and `residual_variance`.
#' @return `moments` without those items' residuals, whose SDs are in the list
#'   `logistic`.
#' @noRd
predictor_moments <- function(model, moments) {
  at <- which(is_logistic(model$variables))
  variance <- moments$residual_variance[at]
  for (part in intersect(c("conditional", "residual"), names(moments))) {
    cells <- cbind(at, at)
    moments[[part]][cells] <- pmax(moments[[part]][cells] - variance, 0)
  }
  moments$logistic <-
    stats::setNames(as.list(sqrt(variance)), model$variables$name[at])
  moments
}

# As `group_solutions()`, for the functions from one draw to those moments.
predictor_solutions <- function(model, parts = NULL, ...) {
  parts <- c(score_parts, "thresholds", parts)
  lapply(group_solutions(model, parts, ...), function(solve) {
    function(draw) predictor_moments(model, solve(draw))
  })
}

# A function from what `map_responses()` gives for a group to the rest of its
# state.
linear_states <- function(job) {
  solutions <- predictor_solutions(job$model, job[["parts"]])
  covariates <- covariate_columns(job$model)
  function(i, group, responses, sampled, expected) {
    moments <- solutions[[group]](job$draws[i, ])
    list(
      moments = moments, sampled = sampled,
      means = person_means(moments, responses[, covariates, drop = FALSE])
    )
  }
}

# The same for a moderated model.
moderated_states <- function(job, common, answers) {
  model <- job$model
  if (answers) {
    check_no_rankings(model, "A moderated model's answers are not predicted", c(
      i = "Use the factor scores, or {.fn posterior_predict}."
    ))
  }
  solutions <- lapply(seq_along(model$groups), person_equations, model = model)
  outcomes <- outcome_items(model)
  latent <- which(model$variables$kind == "latent")
  function(i, group, responses, sampled, expected) {
    equations <- solutions[[group]](job$draws[i, ])
    run <- function(x) person_values(model, equations, responses, x)
    values <- run(sampled)
    if (!answers) {
      # A factor is at most quadratic in the disturbances, so the mirror image
      # cancels all of the draw's noise but that in their covariances.
      scores <- (values + run(2 * expected - sampled))[, latent, drop = FALSE]
      return(list(scores = scores / 2, drawn = values[, latent, drop = FALSE]))
    }
    with_optional_seed(if (common) derive_seed(job$seed, i), moderated_state(
      model, equations, responses, values, sampled, outcomes, common
    ))
  }
}

#' The items of a moderated model, given a draw of all that predicts them
#'
#' Without `answers`, a state has only the latent variables: as they are
#' `drawn`, and `scores` with the same mean and less noise.
#'
#' @inheritParams person_values
#' @param values Numeric matrix from [person_values()].
#' @param outcomes List from [outcome_items()].
#' @return A list of `outcomes`; the `moments` `thresholds` and `logistic`; the
#'   residuals' `correlation`; and as matrices of persons by items,
#'   * each `predictor`, and the `sd` of its residual;
#'   * `others`, a list of the normal residuals' `mean` and `sd` given the other
#'     outcomes' residuals;
#'   * `sampled`, which holds the latent responses of the missing answers.
#' @noRd
moderated_state <- function(model, equations, responses, values, disturbances,
                            outcomes, common) {
  items <- item_columns(model)
  variance <- diag(equations$covariance)[items]
  unit <- sqrt(replace(variance, variance == 0, 1))
  correlation <- equations$covariance[items, items, drop = FALSE] /
    tcrossprod(unit)
  sd <- equations$spread(responses)[, items, drop = FALSE] *
    rep(sqrt(variance), each = nrow(responses))
  sampled <- values[, items, drop = FALSE]
  predictor <- sampled - disturbances[, items]
  normal <- setdiff(outcomes$all, which(is_logistic(model$variables)))
  others <- list(mean = 0 * sd, sd = 0 * sd)
  others$sd[, normal] <- sd[, normal]
  z <- 0 * sd
  linked <- intersect(outcomes$linked, normal[variance[normal] > 0])
  if (length(linked) > 0) {
    bounds <- lapply(linked, function(j) {
      own <- equations$thresholds[[model$variables$name[j]]]
      (answer_bounds(responses[, j], own) - predictor[, j]) / sd[, j]
    })
    found <- bounded_normals(bounds, correlation[linked, linked], common)
    z[, linked] <- found$drawn
    others$mean[, linked] <- sd[, linked] * found$mean
    others$sd[, linked] <- sd[, linked] * rep(found$sd, each = nrow(sd))
  }
  alone <- setdiff(normal, linked)
  z[, alone] <- stats::rnorm(nrow(z) * length(alone))
  list(
    outcomes = outcomes, correlation = correlation, predictor = predictor,
    sd = sd, others = others, sampled = sampled + sd * z,
    moments = list(
      thresholds = equations$thresholds, logistic = logistic_columns(model, sd)
    )
  )
}

#' Where answers put their latent responses
#'
#' @param thresholds Numeric vector, or `NULL` for a continuous item.
#' @return A numeric matrix: persons by the lower and the upper bound.
#' @noRd
answer_bounds <- function(y, thresholds) {
  cuts <- c(-Inf, thresholds, Inf)
  bounds <-
    if (is.null(thresholds)) cbind(y, y) else cbind(cuts[y], cuts[y + 1])
  bounds[is.na(y), ] <- rep(c(-Inf, Inf), each = sum(is.na(y)))
  bounds
}

#' Draw correlated standard normals within bounds, by Gibbs sampling
#'
#' The sweeps are enough for the start to count for less than 0.1%.
#'
#' @param bounds List by variable of matrices, as from [answer_bounds()].
#' @inheritParams map_states
#' @return A list of the persons by variables that are `drawn`, and each one's
#'   `mean` and `sd` given the others, without its bounds.
#' @noRd
bounded_normals <- function(bounds, correlation, common) {
  precision <- chol2inv(chol(correlation))
  sd <- 1 / sqrt(diag(precision))
  slopes <- diag(length(sd)) - t(precision * sd^2)
  z <- matrix(0, nrow(bounds[[1]]), length(sd))
  sweeps <- min(ceiling(7 / independent_share(precision)), 1000)
  for (j in rep(seq_along(sd), sweeps)) {
    mean <- drop(z %*% slopes[, j])
    ends <- (bounds[[j]] - mean) / sd[j]
    side <- 1 - 2 * (ends[, 1] > 0)
    u <- stats::runif(if (common) 1 else nrow(z))
    drawn <- side * stats::qnorm(
      (1 - u) * stats::pnorm(side * ends[, 1]) +
        u * stats::pnorm(side * ends[, 2])
    )
    drawn[!is.finite(drawn)] <- 0
    z[, j] <- mean + sd[j] * pmin(pmax(drawn, ends[, 1]), ends[, 2])
  }
  list(drawn = z, mean = z %*% slopes, sd = sd)
}
