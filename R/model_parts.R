# The columns, rows and parameters of a model.

#' The columns of `model$responses` that are modelled
#'
#' @param model An `ogive_model`.
#' @return An integer vector.
#' @noRd
item_columns <- function(model) {
  which(model$variables$kind %in% c("continuous", "ordinal"))
}

#' The columns of `model$responses` that are conditioned on
#'
#' @param model An `ogive_model`.
#' @return An integer vector.
#' @noRd
covariate_columns <- function(model) which(model$variables$kind == "covariate")

#' The columns of all covariates, whether they are conditioned on or modelled
#'
#' @param model An `ogive_model`.
#' @return An integer vector.
#' @noRd
exogenous_columns <- function(model) {
  roles <- variable_roles(parse_syntax(model$syntax))
  which(model$variables$name %in% roles$exogenous)
}

#' Which rows of the data hold an answer
#'
#' @param model An `ogive_model`.
#' @return A logical vector.
#' @noRd
has_answer <- function(model) {
  rowSums(!is.na(model$responses[, item_columns(model), drop = FALSE])) > 0
}

#' The covariates of the persons who gave an answer
#'
#' @param model An `ogive_model`.
#' @param groups Integer vector: the groups to take.
#' @return A numeric matrix.
#' @noRd
covariate_values <- function(model, groups = seq_along(model$groups)) {
  columns <- covariate_columns(model)
  rows <- model$group %in% groups
  if (length(columns) > 0) rows <- rows & has_answer(model)
  model$responses[rows, columns, drop = FALSE]
}

#' Persons times items
#'
#' @param model An `ogive_model`.
#' @return A number.
#' @noRd
count_answers <- function(model) {
  as.numeric(nrow(model$responses)) * length(item_columns(model))
}

#' The names of the free parameters, tied copies included
#'
#' @param model An `ogive_model`.
#' @return A named integer vector: for each name, the parameter's number.
#' @noRd
free_parameters <- function(model) {
  free <- model$table[model$table$parameter > 0, ]
  stats::setNames(free$parameter, free$name)
}

#' Put the fixed values among the draws of the free ones
#'
#' @inheritParams draw_scales
#' @return A numeric matrix: draws by rows of the table.
#' @noRd
row_values <- function(model, draws) {
  values <- matrix(model$table$value, nrow(draws), nrow(model$table), TRUE)
  values[, model$table$parameter > 0] <- draws
  values
}
