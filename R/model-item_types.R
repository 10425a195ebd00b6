# What `itemtype` does to a model's table, and what it rules out.

check_itemtype <- function(itemtype) {
  if (is.null(itemtype)) {
    return(NULL)
  }
  if (is.list(itemtype) || is.factor(itemtype)) {
    itemtype <- vapply(itemtype, function(x) toString(as.vector(x)), "")
  }
  named <- rlang::is_dictionaryish(itemtype) && length(itemtype) > 0
  if (!is.character(itemtype) || anyNA(itemtype) ||
    !(named || length(itemtype) == 1)) {
    abort("{.arg itemtype} must be one string, or a vector that names each item
           once, as in {.code c(x1 = \"3PL\", x2 = \"gpcm\")}.")
  }
  types <- item_type_names[match(tolower(itemtype), tolower(item_type_names))]
  for (type in itemtype[is.na(types)]) {
    check_choice(type, item_type_names, "itemtype")
  }
  stats::setNames(types, if (named) names(itemtype))
}

#' The values that item types fix, in place of the defaults
#'
#' @param value Numeric vector from `default_values()`.
#' @param rows Data frame from `locate_rows()`.
#' @noRd
with_type_defaults <- function(value, rows, variables) {
  logistic <- is_logistic(variables)
  value[is_variance(rows) & !rows$user & logistic[rows$row]] <- logistic_sd^2
  value[is_covariance(rows) & !rows$user &
    (logistic[rows$row] | c(FALSE, logistic)[rows$col + 1L])] <- 0
  last <- rows$col == variables$categories[rows$row] - 1L
  value[rows$kind == "score" & last] <- 1
  rasch <- is_rasch_loading(rows, variables)
  value[rasch] <- 1
  replace(value, is_variance(rows) & rows$row %in% rows$col[rasch], NA)
}

# Which rows are loadings of a Rasch item, or of its part at level 2.
is_rasch_loading <- function(rows, variables) {
  rasch <- item_types(variables) == "Rasch"
  rasch <- rasch |
    is_item_part(variables) & variables[["part_of"]] %||% NA %in%
      variables$name[rasch]
  rows$op == "=~" & rasch[rows$row]
}

# Names the logistic item of a table's row, and its type.
type_of_row <- function(table, row, variables) {
  ends <- c(table$row[row], table$col[row])
  item <- intersect(ends, which(is_logistic(variables)))[1]
  sprintf("\"%s\" is %s", variables$name[item], item_types(variables)[item])
}

#' Stop at what an item that is not probit cannot have
#'
#' @param table Data frame from `assign_priors()`.
#' @noRd
check_logistic_items <- function(table, variables) {
  logistic <- which(is_logistic(variables))
  live <- !table$fixed %in% 0
  touches <- table$row %in% logistic | table$col %in% logistic
  for (row in which(live & is_covariance(table) & touches)) {
    abort(c(
      "{.code {table$name[row]}} is a residual covariance, which only probit and
       continuous items can have, and
       {type_of_row(table, row, variables)}.",
      i = "Give the pair a testlet factor, as in
           {.code t =~ 1*{table$lhs[row]} + 1*{table$rhs[row]}}, and fix that
           factor's covariances at 0."
    ))
  }
  paths <- live & table$kind %in% c("path", "product")
  predicts <- table$col %in% logistic | table$by %in% logistic
  for (row in which(paths & predicts)) {
    abort(c(
      "In {.code {table$name[row]}}, an item that is not probit predicts another
       variable, but it has no latent response to do so with.",
      i = "Make it probit, or use a copy of its column as a covariate."
    ))
  }
  for (row in which(table$row %in% logistic & table$family == "dirichlet")) {
    abort("A Dirichlet prior is for probit items, and
           {type_of_row(table, row, variables)}; give its thresholds a normal
           prior.")
  }
  for (row in which(table$row %in% logistic & is_variance(table) & !live)) {
    abort("{.code {table$name[row]}} sets the unit of the item's logits, and
           cannot be 0; leave it out.")
  }
  free_scores <- table$kind == "score" & is.na(table$fixed)
  place <- paste(table$group, table$row)
  for (row in which(free_scores & !place %in% place[paths])) {
    abort("Nothing predicts the nominal item {.val {table$lhs[row]}}; give it a
           factor or a covariate, or leave it out.")
  }
  stated <- ifelse(is.na(table$fixed), table$start, table$fixed)
  outside <- stated < 0 | stated > 1 | (is.na(table$fixed) & stated %in% 0:1)
  for (name in table$name[which(table$kind == "asymptote" & outside)]) {
    abort("{.code {name}} is a probability; keep it between 0 and 1.")
  }
}

#' Stop at options that need a linear model of normal responses
#'
#' @param syntax List from `parse_syntax()`.
#' @noRd
check_nonlinear_options <- function(syntax, options) {
  moderated <- moderates(syntax)
  what <- if (moderated) {
    "{.arg scale} and products with a factor"
  } else {
    "Items that are not probit"
  }
  if (!moderated && all(options[["itemtype"]] == "probit")) {
    return(invisible())
  }
  if (is_delta(options)) {
    abort(paste(what, "need the theta parameterization; leave out
                       {.arg parameterization} and {.code ~*~}."))
  }
  if (length(syntax$efa) > 0 && (moderated || "Rasch" %in% options$itemtype)) {
    abort(paste(if (moderated) what else "Rasch items", "cannot be rotated; give
                the factors their loadings in place of {.fn efa}."))
  }
}
