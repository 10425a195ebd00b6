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
  items <- item_columns(model)
  given <- intersect(items, exogenous_columns(model))
  moments_of <- lapply(seq_along(model$groups), implied_moments, model = model)
  members <- split(seq_along(rows$group), rows$group)
  absent <- if (keep_missing) which(is.na(rows$responses))

  function(draw) {
    responses <- rows$responses
    for (persons in members) {
      moments <- moments_of[[rows$group[persons[1]]]](draw)
      covariance <- moments$conditional[items, items, drop = FALSE]
      x <- responses[persons, covariate_columns(model), drop = FALSE]
      moments$origin <- moments$origin[items]
      moments$slopes <- moments$slopes[items, , drop = FALSE]
      y <- person_means(moments, x) + normal_rows(length(persons), covariance)
      y <- condition_rows(
        y, covariance, given, responses[persons, given, drop = FALSE]
      )
      responses[persons, items] <- categorize(model, y, moments$thresholds)
    }
    replace(responses, absent, NA)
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
  decode_rows(rows)
}
