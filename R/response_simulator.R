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

#' The columns of all covariates, whether they are conditioned on or modelled
#'
#' @param model An `ogive_model`.
#' @return An integer vector.
#' @noRd
exogenous_columns <- function(model) {
  roles <- variable_roles(parse_syntax(model$syntax))
  which(model$variables$name %in% roles$exogenous)
}

#' Independent normal vectors with mean zero
#'
#' @param n Integer: how many.
#' @param covariance Numeric matrix, which may be singular, as a prior's can be.
#' @return A numeric matrix with `n` rows.
#' @noRd
normal_rows <- function(n, covariance) {
  sd <- sqrt(diag(covariance))
  spectrum <- eigen(covariance / tcrossprod(replace(sd, sd == 0, 1)), TRUE)
  root <- spectrum$vectors %*%
    (sqrt(pmax(spectrum$values, 0)) * t(sd * spectrum$vectors))
  matrix(stats::rnorm(n * length(sd)), n) %*% root
}

#' Turn normal vectors into draws given some of their elements
#'
#' @param y Numeric matrix: a normal vector in each row.
#' @param covariance Numeric matrix: theirs.
#' @param given Integer vector: columns of `y`.
#' @param values Numeric matrix: what those are to be, or `NA` if unknown.
#' @return `y`.
#' @noRd
condition_rows <- function(y, covariance, given, values) {
  if (length(given) == 0) {
    return(y)
  }
  pattern <- do.call(paste, as.data.frame(is.na(values)))
  for (rows in split(seq_len(nrow(y)), pattern)) {
    known <- !is.na(values[rows[1], ])
    if (!any(known)) next
    at <- given[known]
    weights <- solve(
      covariance[at, at], covariance[at, , drop = FALSE],
      tol = 0
    )
    gap <- values[rows, known, drop = FALSE] - y[rows, at, drop = FALSE]
    y[rows, ] <- y[rows, ] + gap %*% weights
    y[rows, at] <- values[rows, known]
  }
  y
}
