# A model's rows and columns. A person's group says which parameters apply to
# them. How rows are taken, counted and pooled is decided here alone.

item_columns <- function(model) {
  which(model$variables$kind %in% c("continuous", "ordinal"))
}

# The columns of `model$responses` that are conditioned on.
covariate_columns <- function(model) which(model$variables$kind == "covariate")

has_answer <- function(model) {
  rowSums(!is.na(model$responses[, item_columns(model), drop = FALSE])) > 0
}

#' The covariates of the persons who gave an answer
#'
#' @param rows Integer vector: the persons to take them from.
#' @noRd
covariate_values <- function(model, rows = seq_along(model$group)) {
  columns <- covariate_columns(model)
  if (length(columns) > 0) rows <- rows[has_answer(take_persons(model, rows))]
  model$responses[rows, columns, drop = FALSE]
}

#' Some of the persons, with all that is known of each
#'
#' @param persons A model, or a list of its `responses` and `group`.
#' @noRd
take_persons <- function(persons, rows) {
  persons$responses <- persons$responses[rows, , drop = FALSE]
  persons$group <- persons$group[rows]
  persons$cluster <- persons[["cluster"]][rows]
  for (name in intersect(c("sources", "sampling"), names(persons))) {
    persons[[name]] <- persons[[name]][rows, , drop = FALSE]
  }
  persons
}

# The persons as the core takes them: each row with how many it stands for.
counted_rows <- function(persons, count = 1) {
  rows <- list(
    responses = persons$responses, group = persons$group,
    count = rep_len(count, length(persons$group))
  )
  if (is_two_level(persons)) with_leaders(rows, persons) else rows
}

#' Each group's rows
#'
#' @param rows Integer vector: the rows to sort into groups.
#' @return A list of integer vectors, one for every group.
#' @noRd
group_members <- function(model, rows = seq_along(model$group)) {
  unname(split(rows, factor(model$group[rows], seq_along(model$groups))))
}

# The same, of those who gave an answer.
group_respondents <- function(model) {
  group_members(model, which(has_answer(model)))
}

# How many persons each group has in the likelihood.
group_sizes <- function(model) lengths(group_respondents(model))

# How many persons each group counts as, by their weights.
group_weights <- function(model) {
  weights <- person_weights(model)
  vapply(group_respondents(model), function(rows) sum(weights[rows]), 0)
}

# Persons times items.
count_answers <- function(model) {
  as.numeric(nrow(model$responses)) * length(item_columns(model))
}

#' The answers that a device can take at once
#'
#' A cluster's members go in turn, and a pass waits for the largest cluster.
#'
#' @param answers Number: how many the pass has in all.
#' @noRd
parallel_answers <- function(model, answers = count_answers(model)) {
  if (is_two_level(model)) answers / max(tabulate(model$cluster)) else answers
}

#' Pool the persons who have the same group, answers and covariates
#'
#' @param persons List of `responses` and `group`.
#' @return A list: `rows`, the first person with each pattern; `count`, how many
#'   have it; and `of`, each person's pattern.
#' @noRd
response_patterns <- function(persons) {
  number <- function(x) match(x, unique(x))
  of <- number(persons$group)
  for (j in seq_len(ncol(persons$responses))) {
    of <- number(of + as.numeric(max(of)) * number(persons$responses[, j]))
  }
  list(rows = which(!duplicated(of)), count = tabulate(of), of = of)
}

moderating_kinds <- c("product", "spread")

# Whether covariates or factors change a loading, a path or an SD.
is_moderated <- function(model) {
  table <- model$table
  live <- table$parameter > 0 | table$value != 0
  any(live[table$kind %in% moderating_kinds])
}

#' The rows that a pass goes over
#'
#' Rows without an answer are left out. If all items are continuous, each
#' group's complete rows give way to a few with the same sufficient statistics.
#'
#' @return A list of `responses`, and each row's `group` and `count`.
#' @noRd
informative_rows <- function(model) {
  responses <- model$responses
  items <- item_columns(model)
  answers <- integer(nrow(responses))
  for (j in items) answers <- answers + !is.na(responses[, j])
  pooled <- answers == length(items) & !is_two_level(model) &
    !any(model$variables$kind == "ordinal") & !is_moderated(model)
  sizes <- tabulate(model$group[pooled], length(model$groups))
  pooled <- pooled & sizes[model$group] > 2 * ncol(responses)
  kept <- answers > 0 & !pooled
  weights <- person_weights(model)
  rows <- counted_rows(
    if (all(kept)) model else take_persons(model, kept), weights[kept]
  )
  for (g in unique(model$group[pooled])) {
    own <- pooled & model$group == g
    points <- sigma_points(responses[own, , drop = FALSE], weights[own])
    rows$responses <- rbind(rows$responses, points)
    rows$group <- c(rows$group, rep(g, nrow(points)))
    each <- sum(weights[own]) / nrow(points)
    rows$count <- c(rows$count, rep(each, nrow(points)))
  }
  rows
}

#' Two points for each column, with the same mean and covariance as the rows
#'
#' A normal log-likelihood is quadratic in the data, so its mean over these
#' points equals its mean over the rows.
#'
#' @param x Numeric matrix without missing values, with more rows than columns.
#' @param weights Numeric vector: the rows'.
#' @noRd
sigma_points <- function(x, weights) {
  weights <- weights / mean(weights)
  centre <- colMeans(weights * x)
  decomposition <- qr(sqrt(weights) * sweep(x, 2, centre), LAPACK = TRUE)
  root <- qr.R(decomposition)[, order(decomposition$pivot), drop = FALSE]
  sweep(rbind(root, -root) * sqrt(ncol(x) / nrow(x)), 2, centre, "+")
}
