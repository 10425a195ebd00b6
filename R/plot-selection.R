# Which parameters, items, factors and groups a plot shows.

#' Check what the user has chosen to see
#'
#' @inheritParams plot.ogive_fit
#' @return A list of `pars`, `items` and `factors` as given, and the numbers of
#'   the `groups`.
#' @noRd
plot_selection <- function(model, pars, items, factors, groups) {
  names <- model$variables$name
  check_among(items, names[item_columns(model)], "items")
  check_among(factors, names[model$variables$kind == "latent"], "factors")
  numbers <- seq_along(model$groups)
  known <- if (is.numeric(groups)) numbers else model$groups
  check_among(groups, known, "groups")
  list(
    pars = pars, items = items, factors = factors,
    groups = if (is.null(groups)) numbers else which(known %in% groups)
  )
}

#' The free and defined parameters that the user has chosen
#'
#' @param chosen List from `plot_selection()`.
#' @return A data frame of `column` (in the draws), `name`, `stem` (the name
#'   without its group), `kind`, `group` (`NA` for a definition) and
#'   `parameter`, a number that tied rows share.
#' @noRd
chosen_parameters <- function(fit, chosen) {
  model <- fit$model
  table <- model$table[model$table$parameter > 0, ]
  defined <- model$defined$name
  pad <- function(x, value = NA) c(x, rep_len(value, length(defined)))
  kinds <- c(
    "Latent Variables" = "loadings", Regressions = "regressions",
    Covariances = "covariances", Intercepts = "intercepts",
    Thresholds = "thresholds", "Category Scores" = "scores",
    Asymptotes = "asymptotes", Variances = "variances",
    "Regressions of Log SDs" = "regressions", "Scales y*" = "scales"
  )
  kind <- pad(unname(kinds[as.character(parameter_sections(table))]), "defined")
  rows <- data.frame(
    column = seq_along(pad(table$name)), name = pad(table$name, defined),
    stem = pad(paste0(table$lhs, table$op, table$rhs), defined),
    kind = factor(kind, unique(c(kinds, "defined"))),
    group = pad(table$group),
    parameter = pad(table$parameter, -seq_along(defined))
  )
  concerns <- function(names) pad(table$lhs %in% names | table$rhs %in% names)
  keep <- rows$group %in% c(chosen$groups, NA) & !pad(is_unused(table), FALSE)
  if (!is.null(chosen$items)) keep <- keep & concerns(chosen$items)
  if (!is.null(chosen$factors)) {
    own <- unlist(lapply(chosen$factors, items_below, model = model))
    keep <- keep &
      (concerns(chosen$factors) | pad(table$lhs %in% own & table$op != "=~"))
  }
  wanted <- match_parameters(chosen$pars, rows, pad(table$label))
  rows <- rows[intersect(wanted, which(keep)), ]
  if (nrow(rows) == 0) {
    abort("No free parameter is left to plot; widen {.arg pars}, {.arg items},
           {.arg factors} or {.arg groups}.")
  }
  rows
}

#' Read the `pars` argument
#'
#' @param rows Data frame of all parameters' `name` and `kind`.
#' @param labels Character vector: their labels.
#' @return An integer vector: rows, in the order asked for.
#' @noRd
match_parameters <- function(pars, rows, labels) {
  if (!is.character(pars)) {
    check_among(pars, rows$column, "pars")
    return(pars %||% rows$column)
  }
  pars <- gsub("[[:space:]]", "", pars)
  labels[labels %in% ""] <- NA
  check_among(pars, c(rows$name, labels, levels(rows$kind)), "pars")
  unlist(lapply(pars, function(name) {
    which(rows$name == name | labels == name | rows$kind == name)
  }))
}

max_parameter_panels <- 12L

#' Keep a page of parameters, unless the user has named them
#'
#' Tied copies of one parameter come last.
#'
#' @param rows Data frame from `chosen_parameters()`.
#' @param priority Numeric vector: the lowest are kept.
#' @inheritParams chosen_parameters
#' @param reason String: which ones those are.
#' @return `rows`, with the attribute `caption` if any are dropped.
#' @noRd
first_page <- function(rows, priority, chosen, reason) {
  if (!is.null(chosen$pars) || nrow(rows) <= max_parameter_panels) {
    return(rows)
  }
  ranked <- order(duplicated(rows$parameter), priority)
  structure(
    rows[sort(ranked[seq_len(max_parameter_panels)]), ],
    caption = sprintf(
      "%d of %d parameters: %s. Choose others with `pars`.",
      max_parameter_panels, nrow(rows), reason
    )
  )
}

#' The pairs of a factor and an item to draw
#'
#' @inheritParams plot_along_factors
#' @param ordinal Logical: keep only ordinal items?
#' @return A data frame of `factor` and `item`.
#' @noRd
chosen_pairs <- function(model, chosen, ordinal) {
  table <- model$table
  direct <- is_loading(table) & table$row %in% item_columns(model)
  factors <- unique(chosen$factors %||% table$lhs[direct])
  if (length(factors) == 0) {
    abort(c(
      "Curves and information need a factor with items, and the model has
       none.",
      i = "Use {.code type = \"intervals\"} to see its parameters."
    ))
  }
  items <- lapply(factors, items_below, model = model)
  pairs <- data.frame(
    factor = rep(factors, lengths(items)), item = as.character(unlist(items))
  )
  pairs <- pairs[pairs$item %in% (chosen$items %||% pairs$item), ]
  if (nrow(pairs) == 0) {
    abort("None of the {.arg items} measures {.or {.val {factors}}}; choose
           others.")
  }
  if (ordinal) pairs <- pairs[pairs$item %in% names(model$codes), ]
  if (nrow(pairs) == 0) {
    abort(c(
      "Continuous items have no category curves.",
      i = "Choose ordinal {.arg items}, or {.code type = \"item_information\"}."
    ))
  }
  pairs
}

#' The items of a heat map, each factor's together
#'
#' @inheritParams plot_residuals
#' @noRd
heat_map_items <- function(model, chosen) {
  items <- measured_items(model)
  if (!is.null(chosen$factors)) {
    items <- unique(unlist(lapply(chosen$factors, items_below, model = model)))
  }
  intersect(chosen$items %||% items, items)
}

# The observed indicators of a factor, and of the factors below it.
items_below <- function(model, factor) {
  measures <- reached_variables(joined_variables(model, "=~", shrunk = FALSE))
  items <- measured_items(model)
  items[measures[items, factor]]
}

#' A model's items, in the order of their loadings
#'
#' @return A character vector, which ends with those that have no loading.
#' @noRd
measured_items <- function(model) {
  table <- model$table
  items <- model$variables$name[item_columns(model)]
  intersect(c(table$rhs[is_loading(table)], items), items)
}
