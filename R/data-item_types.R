# Each categorical item's type.

item_type_names <- c(
  "probit", "graded", "2PL", "3PL", "4PL", "Rasch", "gpcm", "nominal"
)

# Each of some `variables`' type, or "" unless it is ordinal. The column is
# there only if some item is not probit.
item_types <- function(variables) {
  variables[["itemtype"]] %||% ifelse(variables$categories > 0, "probit", "")
}

# Which of some `variables` are categorical, and not probit.
is_logistic <- function(variables) !item_types(variables) %in% c("", "probit")

#' The items that `itemtype` makes categorical
#'
#' One type for all is that of the variables in `ordered`, or without any of the
#' factors' indicators.
#'
#' @param itemtype Character vector from `check_itemtype()`, or `NULL`.
#' @inheritParams read_responses
#' @return A character vector of types, named by the model's variables.
#' @noRd
typed_items <- function(itemtype, ordered, syntax, data) {
  roles <- variable_roles(syntax)
  if (is.null(names(itemtype))) {
    terms <- syntax$terms
    items <- intersect(terms$rhs[terms$op == "=~"], roles$observed)
    if (length(itemtype) == 0 || is.character(ordered) && length(ordered) > 0) {
      items <- character()
    }
    return(stats::setNames(rep(as.character(itemtype), length(items)), items))
  }
  places <- find_columns(data, names(itemtype))
  for (name in names(itemtype)[is.na(places)]) {
    abort(c(
      "{.val {name}} in {.arg itemtype} is not a column of {.arg data}.",
      suggest(name, column_headers(data))
    ))
  }
  items <- roles$observed[match(places, find_columns(data, roles$observed))]
  for (name in intersect(items, roles$exogenous)) {
    abort("{.val {name}} is a covariate, so it has no {.arg itemtype}.")
  }
  stats::setNames(itemtype, items)[!is.na(items)]
}

#' Add the column `itemtype` to some `variables`, unless all items are probit
#'
#' @param typed Character vector from `typed_items()`.
#' @inheritParams typed_items
#' @noRd
with_item_types <- function(variables, itemtype, typed) {
  types <- item_types(variables)
  if (is.null(names(itemtype))) types[types != ""] <- itemtype %||% "probit"
  types[match(names(typed), variables$name)] <- typed
  for (j in which(endsWith(types, "PL") & variables$categories > 2)) {
    abort(c(
      "A {types[j]} item has two categories, and {.val {variables$name[j]}} has
       {variables$categories[j]}.",
      i = "Score it as right or wrong, or make it {.val graded}, {.val gpcm} or
           {.val nominal}."
    ))
  }
  if (!all(types %in% c("", "probit"))) variables$itemtype <- types
  variables
}

#' Make nominal items that are text into factors, as they need no order
#'
#' @param columns Named list of vectors: the ordinal items.
#' @inheritParams with_item_types
#' @noRd
with_nominal_factors <- function(columns, itemtype, typed) {
  nominal <- identical(itemtype, "nominal") |
    typed[names(columns)] %in% "nominal"
  text <- nominal & vapply(columns, is.character, TRUE)
  columns[text] <- lapply(columns[text], function(x) factor(x, named_codes(x)))
  columns
}
