# The covariates of a scan for DIF: finding, checking and standardizing them.

# The column names in `dif_scan()`'s `covariates`.
covariate_names <- function(covariates) {
  if (rlang::is_formula(covariates, lhs = FALSE) &&
    !"." %in% all.vars(covariates)) {
    covariates <- labels(stats::terms(covariates))
  }
  if (!is.character(covariates) || length(covariates) == 0 ||
    anyNA(covariates)) {
    abort("{.arg covariates} must name columns, as in {.code ~ age + sex} or
           {.code c(\"age\", \"sex\")}.")
  }
  for (name in covariates[make.names(covariates) != covariates]) {
    abort(c(
      "{.val {name}} in {.arg covariates} is not a plain name.",
      i = "Give it a column of {.arg data}, with a name such as
           {.val {make.names(name)}}."
    ))
  }
  unique(covariates)
}

#' Stop unless the model means the same once the covariates are standardized
#'
#' @param names Character vector: the covariates.
#' @noRd
check_scanned_covariates <- function(model, names) {
  variables <- model$variables$name
  exogenous <- variables[exogenous_columns(model)]
  for (name in setdiff(intersect(names, variables), exogenous)) {
    abort("The model describes {.val {name}}, so it cannot be a covariate of
           {.fn dif_scan}; fit without it.")
  }
  columns <- model_columns(model, names)
  conditioned <- variables[covariate_columns(model)]
  for (name in setdiff(exogenous, c(conditioned, columns))) {
    abort(c(
      "{.fn dif_scan} conditions on all covariates, and the fit models
       {.val {name}}.",
      i = "Name it in {.arg covariates} too, or fit without it."
    ))
  }
  table <- model$table
  products <- Filter(function(x) length(x) > 1, term_parts(
    as.character(names(model[["design"]]$columns))
  ))
  in_units <- table$op == "~" & table$rhs %in% columns & is_live(table) &
    (table$parameter == 0 | has_own_prior(table) | table$label != "")
  joined <- vapply(products, function(x) any(x %in% names), NA)
  for (name in c(table$name[in_units], names(products)[joined])) {
    abort(c(
      "{.fn dif_scan} standardizes its covariates, which would change the
       meaning of {.code {name}}.",
      i = "Fit without their products, and without values, labels or priors on
           their slopes."
    ))
  }
}

# The variables that stand for some covariates in a model.
model_columns <- function(model, names) {
  c(names, unlist(model[["design"]]$columns[names], use.names = FALSE))
}

#' The fit's data, with standardized covariates
#'
#' @inheritParams check_scanned_covariates
#' @param data What the user gave, or `NULL`.
#' @return A list of the `data`, the covariates' `names`, and the `comparisons`.
#'   Each of those has a `covariate`, a `label`, and the named values of its
#'   columns that it goes `from` and `to`.
#' @noRd
scan_data <- function(fit, names, data) {
  stored <- stored_data(fit$model)
  if (is.null(data)) {
    check_stored(names, stored, fit$data_name)
    data <- stored
  } else {
    data <- check_data_frame(data)
    check_scanned_rows(fit$model, data)
  }
  columns <- Map(numbers_from_text, pull_columns(data, names), names)
  answered <- has_answer(fit$model)
  kept <- Reduce(function(kept, x) kept & !is.na(x), columns, answered)
  if (!any(kept)) abort("Nobody has both answers and all {.arg covariates}.")
  if (any(answered & !kept)) {
    inform(class = "ogive_dropped_persons", "The scan leaves out
      {count_of(sum(answered & !kept), 'person')} with a missing covariate.")
  }
  coded <- Map(standard_covariate, lapply(columns, `[`, kept), names)
  values <- do.call(cbind, lapply(coded, `[[`, "values"))
  check_scan_width(ncol(values), "these make")
  if (qr(values)$rank < ncol(values)) {
    abort("The {.arg covariates} are collinear; leave out one that the others
           determine.")
  }
  # Taking rows would drop the labels that declare an item's categories.
  stored <- list2DF(lapply(stored, function(x) {
    `attributes<-`(unclass(x)[kept], attributes(x))
  }))
  stored[names] <- lapply(coded, `[[`, "column")
  comparisons <- do.call(c, unname(lapply(coded, `[[`, "comparisons")))
  list(data = stored, names = names, comparisons = comparisons)
}

# Each comparison adds at least two parameters an item.
most_comparisons <- 30L

check_scan_width <- function(count, subject) {
  if (count > most_comparisons) {
    abort(class = "ogive_limit", c(
      "A scan takes at most {most_comparisons} comparisons, and {subject}
       {with_commas(count)}.",
      i = "Take fewer covariates, merge levels, or make a quantity numeric."
    ))
  }
}

# Stop unless some data have a model's rows, as far as their answers show.
check_scanned_rows <- function(model, data) {
  fitted <- decode_rows(model)
  if (nrow(data) != nrow(fitted)) {
    abort("{.arg data} must have the fit's {count_of(nrow(fitted), 'row')}, in
           their order, and it has {with_commas(nrow(data))}.")
  }
  items <- model$variables$name[item_columns(model)]
  for (name in intersect(items, names(data))) {
    both <- stats::na.omit(data.frame(
      given = pull_columns(data, name)[[1]], fitted = fitted[[name]]
    ))
    same <- if (name %in% names(model$codes)) {
      !anyDuplicated(unique(both)$given)
    } else {
      !is.numeric(both$given) || isTRUE(all.equal(both$given, both$fitted))
    }
    if (!same) {
      abort("The answers to {.val {name}} in {.arg data} are not the fit's; give
             the same rows, in the same order.")
    }
  }
}

#' Standardize a covariate, or the indicators of its later levels
#'
#' @param x Vector without missing values.
#' @return A list of the `column` for the data, the matrix of `values` that the
#'   model makes of it, and its `comparisons`, as for `scan_data()`.
#' @noRd
standard_covariate <- function(x, name) {
  if (length(unique(x)) < 2) {
    abort("The covariate {.val {name}} is constant; leave it out.")
  }
  comparison <- function(label, from, to) {
    list(covariate = name, label = label, from = from, to = to)
  }
  if (is.numeric(x) && length(unique(x)) > 2) {
    x <- encode_column(x, name, NULL, NULL)
    label <- sprintf("per SD of %s", format(signif(stats::sd(x), 3)))
    half <- stats::setNames(0.5, name)
    return(list(
      column = c(scale(x)), values = scale(x),
      comparisons = list(comparison(label, -half, half))
    ))
  }
  x <- if (is.character(x)) factor(x, sort_text(unique(x))) else factor(x)
  check_scan_width(nlevels(x) - 1, sprintf("\"%s\" makes", name))
  levels <- levels(x)
  x <- as.integer(x)
  values <- scale(outer(x, seq_along(levels)[-1], "=="))
  coding <- values[match(seq_along(levels), x), , drop = FALSE]
  column <- c(values)
  suffixes <- ""
  if (length(levels) > 2) {
    suffixes <- name_suffixes(levels[-1])
    # The model would read levels that look like numbers as numbers.
    column <- factor(x, labels = paste0("level", seq_along(levels)))
    attr(column, "contrasts") <-
      structure(coding, dimnames = list(levels(column), suffixes))
  }
  at <- function(k) stats::setNames(coding[k, ], paste0(name, suffixes))
  comparisons <- lapply(seq_along(levels)[-1], function(k) {
    comparison(paste(levels[k], "against", levels[1]), at(1), at(k))
  })
  list(column = column, values = values, comparisons = comparisons)
}

#' The values of all of a model's covariates at each end of some comparisons
#'
#' @param comparisons List from `scan_data()`.
#' @return A list of the matrices `from` and `to`: covariates by comparisons.
#' @noRd
comparison_values <- function(model, comparisons) {
  means <- colMeans(covariate_values(model))
  lapply(c(from = "from", to = "to"), function(end) {
    do.call(cbind, lapply(comparisons, function(x) {
      replace(means, names(x[[end]]), x[[end]])
    }))
  })
}
