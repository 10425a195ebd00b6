# Replicates of the responses, one draw at a time.

#' A function from one draw to one replicate of the responses
#'
#' @param model An `ogive_model`, as fitted.
#' @param rows An `ogive_model`: the persons to replicate.
#' @param keep_missing Flag: whether what they lack stays `NA`.
#' @return A function of a numeric vector with a value for each free row of the
#'   table. It uses R's generator, and gives a matrix like `rows$responses`.
#' @noRd
response_simulator <- function(model, rows = model, keep_missing = TRUE) {
  if (is_two_level(model)) {
    return(cluster_simulator(model, rows, keep_missing))
  }
  items <- item_columns(model)
  make <- if (is_linear_normal(model)) normal_answers else structural_answers
  answers <- lapply(seq_along(model$groups), make, model = model)
  members <- group_members(rows)
  absent <- if (keep_missing) which(is.na(rows$responses))

  function(draw) {
    responses <- rows$responses
    for (g in which(lengths(members) > 0)) {
      responses[members[[g]], items] <-
        answers[[g]](draw, responses[members[[g]], , drop = FALSE])
    }
    only_described(model, replace(responses, absent, NA), rows$group)
  }
}

# A function from a draw and one group's responses to new answers, which are
# jointly normal or cut from such.
normal_answers <- function(model, group) {
  items <- item_columns(model)
  given <- intersect(items, exogenous_columns(model))
  parts <- c("origin", "slopes", "conditional", "thresholds")
  solve <- implied_moments(model, group, parts, items)
  function(draw, responses) {
    moments <- solve(draw)
    x <- responses[, covariate_columns(model), drop = FALSE]
    y <- condition_rows(
      person_means(moments, x) + normal_rows(nrow(x), moments$conditional),
      moments$conditional, given, responses[, given, drop = FALSE]
    )
    simulate_answers(model, y, moments$thresholds)
  }
}

# The same for any other model.
structural_answers <- function(model, group) {
  simulate <- person_simulator(model, group)
  function(draw, responses) {
    persons <- simulate(draw, responses)
    simulate_answers(
      model, persons$values[, item_columns(model), drop = FALSE],
      persons$thresholds, logistic_columns(model, persons$sd)
    )
  }
}

#' A replicate on the users' codes, with the data's empty rows left empty
#'
#' @inheritParams response_simulator
#' @param responses Numeric matrix like `rows$responses`.
#' @return A data frame, as from [decode_rows()].
#' @noRd
decode_replicate <- function(rows, responses) {
  rows$responses <- responses
  data <- decode_rows(rows)
  if (is_two_level(rows)) data[rows$options$cluster] <- stored_clusters(rows)
  data
}
