# Each row's sampling weight and stratum. A model that has either holds them in
# `sampling`, a data frame with a row for each person.

# The options that name a column of the survey's design.
survey_columns <- c("cluster", "strata", "sampling.weights")
survey_options <- c(survey_columns, "design", "sampling.weights.normalization")

#' Check the options that describe a survey
#'
#' @return `options`, without those of them that are not in use.
#' @noRd
check_survey_options <- function(options) {
  for (name in survey_columns) {
    options[[name]] <- check_column_option(options[[name]], name)
  }
  options$design <- bare_design(options[["design"]])
  both <- intersect(survey_columns, names(options))
  if (!is.null(options[["design"]]) && length(both) > 0) {
    abort(c(
      "{.arg design} already holds the weights, strata and clusters.",
      i = "Leave out {.arg {both}}, or set {.code design = NULL}."
    ))
  }
  name <- "sampling.weights.normalization"
  rule <- check_choice(options[[name]], c("total", "group"), name)
  weighted <- any(c("sampling.weights", "design") %in% names(options))
  options[[name]] <- if (weighted) rule
  options
}

is_weighted <- function(model) !is.null(model[["sampling"]][["weight"]])

# Whether a model's draws are adjusted for its survey's design.
is_adjusted <- function(model) {
  !is.null(model[["sampling"]]) ||
    (!is.null(model[["cluster"]]) && !is_two_level(model))
}

# How many persons each row counts as.
person_weights <- function(persons) {
  persons[["sampling"]][["weight"]] %||% rep(1, length(persons$group))
}

#' The weights as the user gave them
#'
#' @param data Data frame.
#' @return A double vector, which may have `NA`; or `NULL`.
#' @noRd
given_weights <- function(data, options) {
  name <- options[["sampling.weights"]]
  if (!is.null(options[["design"]])) {
    weights <- rep_len(design_weights(options$design), nrow(data))
  } else if (!is.null(name)) {
    weights <- pull_columns(data, name)[[1]]
    if (is.factor(weights)) weights <- as.character(weights)
    weights <- numbers_from_text(weights, name)
  } else {
    return(NULL)
  }
  if (is.character(weights)) {
    abort("The weight {.val {name}} must be numbers, and is text, first in row
           {which(is.na(parse_numbers(weights)) & !is.na(weights))[1]}.")
  }
  refuse_weights(which(weights < 0), "negative", options)
  refuse_weights(which(weights == Inf), "infinite", options)
  if (!any(weights > 0, na.rm = TRUE)) {
    refuse_weights(seq_along(weights), "0 or missing", options)
  }
  as.double(weights)
}

#' Stop if there are rows whose weights have a fault
#'
#' @param fault String: an adjective.
#' @noRd
refuse_weights <- function(rows, fault, options) {
  if (length(rows) > 0) {
    abort(c(
      "The weight {.val {options[['sampling.weights']] %||% 'design'}} is
       {fault} in {length(rows)} row{?s}: {first_few(rows)}.",
      i = "Give every person a positive weight. One of 0 leaves a row out of the
           fit."
    ))
  }
}

#' Read the weights, strata and clusters
#'
#' @param weights Vector from `given_weights()`.
#' @param sample List from `read_responses()`.
#' @param imputation Integer vector: each row's data set, or `NULL`.
#' @return `sample`, with whichever of `sampling`, `cluster` and `clusters`
#'   there are.
#' @noRd
read_survey <- function(data, weights, sample, imputation, options) {
  strata <- if (!is.null(options[["strata"]])) {
    read_ids(data, options$strata, "stratum", sample)
  }
  absent <- setdiff(which(is.na(weights)), sample$empty_rows)
  refuse_weights(absent, "missing", options)
  columns <- Filter(Negate(is.null), list(
    given = weights, stratum = strata,
    weight = if (!is.null(weights)) scale_weights(weights, sample, options)
  ))
  sample$sampling <- if (length(columns) > 0) list2DF(columns)
  sample <- c(sample, read_clusters(data, sample, options))
  if (is_two_level(sample) && is_weighted(sample)) {
    sample$sampling$weight <- cluster_weights(sample, options)
  }
  if (is_adjusted(sample)) {
    first <- which((imputation %||% rep(1L, nrow(data))) == 1L)
    one <- c(take_persons(sample, first), list(options = options))
    check_units(one)
    warn_of_weights(one)
  }
  sample
}

#' Scale the weights to sum to the number of persons who gave an answer
#'
#' They are rounded, so that their unit changes no bit of a fit.
#'
#' @inheritParams read_survey
#' @noRd
scale_weights <- function(weights, sample, options) {
  answered <- has_answer(sample)
  sets <- sample$group[answered]
  if (options$sampling.weights.normalization == "total") sets[] <- 1L
  own <- weights[answered] / max(weights[answered], 0)
  scaled <- signif(own / stats::ave(own, sets), 8)
  replace(numeric(length(weights)), answered, scaled)
}

# Warn of weights that leave a group to its prior, or to one person.
warn_of_weights <- function(model) {
  weights <- person_weights(model)
  members <- group_respondents(model)
  means <- vapply(members, function(rows) mean(weights[rows]), 0)
  light <- which(means < 0.2)
  if (length(light) > 0) {
    warn(class = "ogive_light_group", c(
      "The weights make some groups count as under a fifth of their size, which
       strengthens their priors: {first_few(model$groups[light])}.",
      i = "Use {.code sampling.weights.normalization = \"group\"}, unless tied
           parameters are to follow the largest populations."
    ))
  }
  heavy <- sort(unlist(Map(members, means, f = function(rows, mean) {
    rows[weights[rows] > mean * max(20, 0.1 * length(rows))]
  })))
  if (length(heavy) > 0) {
    warn(class = "ogive_heavy_weight", c(
      "In {cli::qty(length(heavy))}row{?s} {first_few(heavy)} one person has
       over a tenth of all the weight, so the intervals may be too short.",
      i = "Check that no code for a missing value is among the weights."
    ))
  }
}

# The columns that a model's survey would be read from, as a named list.
stored_survey <- function(model) {
  columns <- stored_clusters(model)
  sampling <- model[["sampling"]]
  columns[model$options[["strata"]]] <- list(sampling[["stratum"]])
  columns[model$options[["sampling.weights"]]] <- list(sampling[["given"]])
  columns
}

# What a model's survey has, in words.
describe_survey <- function(model) {
  design <- model$options[["design"]]
  if (has_replicates(design)) {
    return(count_of(length(replicate_scales(design)), "replicate weight"))
  }
  units <- sampling_units(model)
  strata <- max(units$stratum)
  toString(c(
    if (is_weighted(model)) "weights",
    if (units$clustered) count_of(length(units$stratum), "cluster"),
    if (strata > 1) paste(with_commas(strata), "strata"),
    if (strata == 1 && !is.null(model$options[["strata"]])) "1 stratum"
  ))
}

#' Stop at a report that takes the persons for a simple random sample
#'
#' @inheritParams check_real_persons
#' @noRd
check_simple_sample <- function(model, what, remedy = NULL) {
  if (is_adjusted(model)) {
    abort(class = "ogive_survey", c(
      "{.fn {what}} cannot honour a survey's design, and this model has
       {describe_survey(model)}.",
      i = "{remedy} See {.code ?ogive_surveys}."
    ))
  }
}
