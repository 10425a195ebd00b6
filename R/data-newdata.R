# Between the users' own codes and a fitted model's numbers, in both directions.

#' The model with other rows in place of the fitted ones
#'
#' @param newdata Data frame or matrix. An item that it lacks is all missing.
#' @return An `ogive_model` with new `responses` and `group`.
#' @noRd
with_newdata <- function(model, newdata) {
  newdata <- check_data_frame(newdata, "newdata")
  if (!is.null(model[["design"]])) {
    model$sources <- design_sources(model$design, newdata, "newdata")
    newdata <- add_design_columns(newdata, model$design, model$sources)
  }
  observed <- colnames(model$responses)
  covariates <- observed[covariate_columns(model)]
  group <- model$options[["group"]]
  given <- union(observed[!is.na(find_columns(newdata, observed))], covariates)
  columns <- pull_columns(newdata, c(given, group), "newdata")
  fitted <- model
  model$empty_rows <- if (length(columns) > 0) empty_rows(columns)
  model$group <- rep(1L, nrow(newdata))
  if (length(group) > 0) {
    model$group <- match_codes(columns[[group]], model$groups, group)
    model$group[model$empty_rows] <- 1L
  }
  model$responses <- matrix(
    NA_real_, nrow(newdata), length(observed), FALSE, list(NULL, observed)
  )
  for (name in given) {
    model$responses[, name] <- encode_new(model, columns[[name]], name)
  }
  model$responses <- fill_empty_rows(model, fitted)
  described <- only_described(model, model$responses, model$group)
  ignored <- observed[colSums(is.na(described) & !is.na(model$responses)) > 0]
  if (length(ignored) > 0) {
    inform("In groups that never saw them, these items count as missing:
            {first_few(ignored)}.")
  }
  model$responses <- described
  model[c("imputation", "moments", "cluster", "sampling")] <- NULL
  if (is_two_level(model)) model <- with_new_clusters(model, newdata)
  needed <- cbind(model$responses[, covariates, drop = FALSE], model$group)
  incomplete <- c(covariates, group)[which(is.na(colSums(needed)))]
  if (length(incomplete) > 0) {
    abort(c(
      "{.arg newdata} has missing values in {first_few(incomplete)}, which the
       model conditions on.",
      i = "Fill them in or leave those rows out. A covariate may be missing if
           the model was fitted with {.code fixed.x = FALSE}."
    ))
  }
  model
}

#' The fitted persons, or new ones who should have answers
#'
#' @param newdata Data frame or matrix, or `NULL`.
#' @param what String: the function that wants them.
#' @noRd
persons_to_score <- function(model, newdata, what) {
  if (is.null(newdata)) {
    check_real_persons(model, what, "Or give `newdata`.")
    return(model)
  }
  persons <- with_newdata(model, newdata)
  items <- model$variables$name[item_columns(model)]
  absent <- items[is.na(find_columns(check_data_frame(newdata), items))]
  if (length(absent) == length(items)) {
    abort(c(
      "{.arg newdata} has none of the model's items: {first_few(items)}.",
      explain_absence(items[1], check_data_frame(newdata)),
      i = "For a person without answers, give them as {.code NA}."
    ))
  }
  if (length(absent) > 0) {
    inform("Items that {.arg newdata} lacks count as missing:
            {first_few(absent)}.")
  }
  persons
}

#' Turn a new column into the numbers that the model has for it
#'
#' @param model An `ogive_model` that holds the new rows' `group`.
#' @param x Vector from [plain_column()].
#' @noRd
encode_new <- function(model, x, name) {
  codes <- model$codes[[name]] %||% model$dummy_codes[[name]]
  if (!is.character(codes)) {
    x <- numbers_from_text(if (is.factor(x)) as.character(x) else x, name)
  }
  if (name %in% names(model$codes)) {
    return(match_codes(x, codes, name))
  }
  if (name %in% names(model$dummy_codes)) {
    x <- match_codes(x, codes, name) - 1
  } else if (all(is.na(x))) {
    x <- NA_real_
  } else if (!is.numeric(x)) {
    abort("{.val {name}} was numeric in the fit; make it so in {.arg newdata}.")
  }
  x <- encode_column(x, name, NULL, NULL)
  if (is.null(model$scaling)) {
    return(x)
  }
  (x - model$scaling$center[model$group, name]) /
    model$scaling$scale[model$group, name]
}

#' Each value's place among the codes that the fit knows
#'
#' @return An integer vector, `NA` where `x` is.
#' @noRd
match_codes <- function(x, codes, name) {
  places <- code_places(x, codes)
  unseen <- unique(x[is.na(places) & !is.na(x)])
  if (length(unseen) > 0) {
    abort(c(
      "{.val {name}} in {.arg newdata} has values that the fit has not seen:
       {first_few(unseen)}.",
      i = "Recode them to one of {first_few(codes, 12)}."
    ))
  }
  places
}

#' Rows of numbers on the users' codes and scales
#'
#' @param responses Numeric matrix with columns as `model$responses` has them,
#'   or `NULL` for the model's own rows, whose empty ones are empty again.
#' @param group Integer vector: each row's group.
#' @param sources Data frame: what the rows' design columns were made from. It
#'   takes their place.
#' @return A data frame, with the group's column if there is one. Named
#'   categories are factors, which for an item are ordered.
#' @noRd
decode_rows <- function(model, responses = NULL, group = model$group,
                        sources = if (is.null(responses)) model[["sources"]]) {
  force(sources)
  if (is.null(responses)) {
    responses <- model$responses
    responses[model$empty_rows, ] <- NA
    group[model$empty_rows] <- NA
  }
  decode <- function(numbers, codes, ordered) {
    values <- codes[numbers]
    if (!is.character(codes)) {
      return(values)
    }
    factor(values, codes, ordered = ordered)
  }
  columns <- lapply(rlang::set_names(colnames(responses)), function(name) {
    x <- unname(responses[, name])
    if (name %in% names(model$codes)) {
      return(decode(x, model$codes[[name]], TRUE))
    }
    if (!is.null(model$scaling)) {
      x <- unname(
        model$scaling$center[group, name] + model$scaling$scale[group, name] * x
      )
    }
    codes <- model$dummy_codes[[name]]
    if (is.null(codes)) x else decode(1 + (x > 0.5), codes, FALSE)
  })
  columns[model$options[["group"]]] <- list(model$groups[group])
  if (!is.null(sources)) columns[unlist(model$design$columns)] <- NULL
  list2DF(c(columns, sources[setdiff(names(sources), names(columns))]))
}
