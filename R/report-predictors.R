# A predictor's values and other covariates', from the user's codes to the
# model's columns.

# The covariates that can be given a value: all but ordinal ones.
held_columns <- function(model) {
  setdiff(exogenous_columns(model), which(model$variables$kind == "ordinal"))
}

#' The model's columns that each covariate of the data enters
#'
#' A covariate that multiplies a dependent variable is left out, since their
#' product does not follow from its value.
#'
#' @return A list of character vectors, named by the data's columns.
#' @noRd
covariate_sources <- function(model) {
  held <- model$variables$name[held_columns(model)]
  dependent <- setdiff(model$variables$name, held)
  terms <- model[["design"]]$columns
  plain <- setdiff(held, unlist(terms))
  parts <- c(term_parts(as.character(names(terms))), as.list(plain))
  terms <- c(terms, as.list(plain))
  tangled <- unlist(Filter(function(x) any(x %in% dependent), parts))
  names <- setdiff(as.character(unlist(parts)), tangled)
  lapply(rlang::set_names(names), function(name) {
    unlist(terms[vapply(parts, `%in%`, NA, x = name)], use.names = FALSE)
  })
}

#' Check a predictor, its values and those of other covariates
#'
#' @inheritParams conditional_probabilities
#' @return A list of the `predictor`, whether it is `latent`, its `values`, the
#'   model's `columns` that it enters, `at`, and the persons' covariates and
#'   groups as `data`.
#' @noRd
read_predictor <- function(model, predictor, values, at) {
  sources <- covariate_sources(model)
  factors <- model$variables$name[model$variables$kind == "latent"]
  known <- c(factors, names(sources))
  if (!rlang::is_string(predictor) || !predictor %in% known) {
    abort(c(
      "{.arg predictor} must name one factor or covariate of the model.",
      i = if (length(known) > 0) "Choose from {first_few(known, 12)}.",
      i = "A dependent variable cannot be one, nor what multiplies it."
    ))
  }
  others <- setdiff(names(sources), predictor)
  if (length(at) > 0 && !(is.list(at) && rlang::is_dictionaryish(at) &&
    all(lengths(at) == 1 & names(at) %in% others))) {
    abort("{.arg at} must be a list with one value for each of some covariates
           other than the {.arg predictor}, as in {.code list(age = 30)}.")
  }
  data <- decode_rows(model)
  latent <- predictor %in% factors
  column <- if (latent) -2:2 else data[[predictor]][has_answer(model)]
  values <- values %||% if (latent) column else usual_values(column)
  list(
    predictor = predictor, latent = latent, data = data,
    values = unique(check_values(values, column, predictor)),
    columns = if (latent) predictor else sources[[predictor]],
    at = Map(check_values, at, data[names(at)], names(at))
  )
}

# A covariate's levels, or some of its percentiles.
usual_values <- function(column) {
  values <- sort(unique(column))
  if (!is.numeric(column) || length(values) <= 5) {
    return(values)
  }
  shares <- c(0.05, 0.25, 0.5, 0.75, 0.95)
  values <- stats::quantile(column, shares, TRUE, FALSE, type = 1)
  if (values[1] < values[5]) values else range(column, na.rm = TRUE)
}

#' @param column Vector: the variable in the data.
#' @return Numbers, or levels as text.
#' @noRd
check_values <- function(values, column, name) {
  if (is.numeric(column)) {
    if (!is.numeric(values) || length(values) == 0 || !all(is.finite(values))) {
      abort("The values of {.val {name}} must be finite numbers.")
    }
    return(as.double(values))
  }
  levels <- as.character(usual_values(column))
  if (!is.atomic(values) || length(values) == 0 ||
    !all(as.character(values) %in% levels)) {
    abort("The values of {.val {name}} must be among {first_few(levels, 12)}.")
  }
  as.character(values)
}

#' A group's mean covariates, if everyone had the values of a setting
#'
#' @param setting List from `read_predictor()`.
#' @return A numeric matrix: `held_columns()` by the predictor's values.
#' @noRd
set_covariates <- function(model, group, setting) {
  held <- held_columns(model)
  if (length(held) == 0) {
    return(matrix(0, 0, length(setting$values)))
  }
  names <- c(
    model$variables$name[held], names(model[["design"]]$codings),
    model$options[["group"]]
  )
  members <- setting$data[
    group_respondents(model)[[group]], names(setting$data) %in% names,
    drop = FALSE
  ]
  weights <- person_weights(model)[group_respondents(model)[[group]]]
  do.call(cbind, lapply(setting$values, function(value) {
    given <- setting$at
    if (!setting$latent) given[[setting$predictor]] <- value
    columns <- setting$data[names(given)]
    persons <- members
    persons[names(given)] <- Map(given, columns, f = function(x, column) {
      if (is.numeric(x)) x else column[match(x, as.character(column))]
    })
    responses <- suppressMessages(with_newdata(model, persons))$responses
    apply(responses[, held, drop = FALSE], 2, stats::weighted.mean, weights,
          na.rm = TRUE)
  }))
}
