# Moderated models: those with products of a latent variable, or with a log SD
# that depends on covariates.

# Whether all variables are jointly normal given the covariates, an ordinal
# item's latent response standing for it.
is_linear_normal <- function(model) {
  !is_moderated(model) && !any(is_logistic(model$variables))
}

# Each row's second source, or 0 unless it is a product.
second_sources <- function(table) table[["by"]] %||% integer(length(table$kind))

#' Stop at moderation that no pass can take
#'
#' @param table Data frame from `assign_priors()`.
#' @noRd
check_moderation <- function(table, variables) {
  live <- !table$fixed %in% 0
  spread <- live & table$kind == "spread"
  covariates <- which(variables$kind == "covariate")
  for (row in which(spread & !table$col %in% covariates)) {
    abort(c(
      "{.val {table$rhs[row]}} cannot set the {.arg scale} of
       {.val {table$lhs[row]}}: that takes a covariate, which nothing predicts
       and which has no missing value.",
      i = "For missing values, give {.arg data} as a list of imputations."
    ))
  }
  place <- paste(table$group, table$row)
  varies <- place %in% place[is_variance(table) & live]
  for (name in table$lhs[spread & !varies]) {
    abort("{.val {name}} has no variance of its own for {.arg scale} to
           change.")
  }
  product <- live & table$kind == "product"
  check_limit("products", max(0, table(place[product])))
  paths <- table[live & table$kind == "path" | product, c("row", "col", "by")]
  links <- data.frame(row = rep(paths$row, 2), col = c(paths$col, paths$by))
  if (any(product) && any(in_feedback_loop(links, links$col > 0))) {
    abort("A model with a product such as {.code {table$name[product][1]}}
           cannot have a feedback loop; remove one of the loop's paths.")
  }
}

#' Warn of a factor whose SD and loadings all depend on one covariate
#'
#' To first order they trade off. `warn_unidentified()` covers the rest.
#' @noRd
warn_unanchored_spreads <- function(model) {
  table <- model$table
  loose <- table$parameter > 0 & prior_strength(model) == "loose" &
    !table$parameter %in% table$parameter[duplicated(table$parameter)]
  moderated <- paste(table$group, table$row, table$col, second_sources(table))
  moderated <- moderated[loose & table$kind == "product"]
  for (i in which(loose & table$kind == "spread")) {
    own <- table[is_loading(table) & table$col == table$row[i] &
      table$group == table$group[i], ]
    if (nrow(own) > 0 &&
      all(paste(own$group, own$row, own$col, table$col[i]) %in% moderated)) {
      warn(class = "ogive_unidentified", c(
        "The model is not identified: {.code {table$name[i]}} trades off with
         the effects of {.val {table$rhs[i]}} on all the factor's loadings.",
        i = "Leave one item's loading unmoderated, or use {.fn dif_scan}."
      ))
    }
  }
}

#' Stop at a report that needs all variables to be jointly normal
#'
#' @param what String: the function's name.
#' @param remedy String: what to use instead.
#' @noRd
check_linear_normal <- function(model, what, remedy) {
  if (!is_linear_normal(model)) {
    abort(class = "ogive_nonlinear", c(
      "{.fn {what}} needs a linear model of probit or continuous items, and this
       one {if (is_moderated(model)) 'is moderated' else 'has other items'}.",
      i = "{remedy}"
    ))
  }
}
