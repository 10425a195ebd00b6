# The categorical items of `simulate_sem()`.

#' The type of each item that is to be categorical
#'
#' @param itemtype Character vector from `check_itemtype()`, or `NULL`.
#' @inheritParams population_model
#' @return A character vector that is named by item.
#' @noRd
simulated_types <- function(itemtype, syntax, roles) {
  terms <- syntax$terms
  if (length(itemtype) == 1 && is.null(names(itemtype))) {
    indicators <- terms$rhs[terms$op == "=~"]
    parts <- roles[["parts"]]
    indicators <- c(indicators, parts$target[parts$name %in% indicators])
    items <- intersect(roles$observed, c(indicators, roles$cut))
    itemtype <- stats::setNames(rep(itemtype, length(items)), items)
  }
  if ("~*~" %in% terms$op || !all(roles$cut %in% names(itemtype))) {
    abort("{.fn simulate_sem} gives continuous responses, but for the items in
           {.arg itemtype}; name there those with thresholds ({.code |}), or
           pass these to {.fn ordinalize}. Give residual variances in place of
           scale factors ({.code ~*~}).")
  }
  items <- setdiff(roles$observed, roles$exogenous)
  for (name in setdiff(names(itemtype), items)) {
    abort(c(
      "{.val {name}} in {.arg itemtype} is not an item of the model.",
      suggest(name, items)
    ))
  }
  itemtype %||% character()
}

#' Make some `variables` ordinal, with the categories that their thresholds give
#'
#' @inheritParams population_model
#' @noRd
with_simulated_types <- function(variables, syntax, types) {
  if (length(types) == 0) {
    return(variables)
  }
  terms <- syntax$terms
  cuts <- terms[terms$op == "|" & grepl("^t[0-9]+$", terms$rhs), ]
  at <- match(names(types), variables$name)
  variables$kind[at] <- "ordinal"
  variables$categories[at] <- vapply(names(types), function(item) {
    numbers <- as.numeric(substring(cuts$rhs[cuts$lhs == item], 2))
    if (any(numbers >= max_categories)) {
      abort("{.val {item}} can have at most {max_categories} categories; give it
             fewer thresholds.")
    }
    as.integer(max(numbers, 1) + 1)
  }, 0L)
  with_item_types(variables, types, types)
}

#' Stop at values that no population has
#'
#' @param table Data frame with a `value` in every row.
#' @noRd
check_population <- function(table, variables) {
  table$fixed <- table$value
  check_logistic_items(table, variables)
  predicted <- table$row[table$kind %in% c("path", moderating_kinds)]
  usable <- setdiff(which(variables$kind == "continuous"), predicted)
  for (name in table$rhs[table$kind == "spread" & !table$col %in% usable]) {
    abort("{.val {name}} cannot set an SD: that takes a continuous observed
           variable, which nothing predicts.")
  }
  variables$kind[variables$kind == "continuous"] <- "covariate"
  check_moderation(table, variables)
  ordered <- item_types(variables) %in% c("probit", "graded")
  cuts <- table[table$kind == "threshold" & ordered[table$row], ]
  cuts <- cuts[order(cuts$group, cuts$row, cuts$col), ]
  for (name in cuts$lhs[cuts$col > 1 & c(0, diff(cuts$value)) <= 0]) {
    abort("The thresholds of {.val {name}} must increase; give each a value, as
           in {.code {name} | -1*t1 + 1*t2}.")
  }
}

#' As `simulate_group()`, with the answers of the categorical items
#'
#' @inheritParams simulate_group
#' @noRd
simulate_items <- function(population, group, n, cluster = NULL) {
  values <- simulate_group(population, group, n, cluster)
  variables <- population$variables
  ordinal <- which(variables$kind == "ordinal")
  if (length(ordinal) > 0) {
    equations <- person_equations(population, group)()
    sd <- equations$spread(values) *
      rep(sqrt(diag(equations$covariance)), each = n)
    latent <- values[, ordinal, drop = FALSE]
    colnames(latent) <- variables$name[ordinal]
    values[, ordinal] <- simulate_answers(
      population, latent, equations$thresholds, logistic_columns(population, sd)
    )
    values <- share_cluster_answers(values, variables, cluster)
  }
  only_described(population, values, rep(group, n))
}
