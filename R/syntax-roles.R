# The part that each variable plays in the syntax.

#' Sort a model's variables into the roles that decide their defaults
#'
#' @param syntax List from `parse_syntax()`.
#' @return A list of character vectors in lavaan's order: `latent`, `observed`,
#'   `exogenous` (observed predictors whose moments the syntax leaves alone),
#'   `sources` (factors that nothing points to) and `outcomes` (dependent
#'   variables that predict nothing); the `exploratory` factors; `cut`, those
#'   that are given thresholds; and `scaling`, the covariates of a log SD.
#' @noRd
variable_roles <- function(syntax) {
  terms <- syntax$terms
  latent <- syntax$latent
  side <- function(side, op) terms[[side]][terms$op %in% op]
  indicators <- side("rhs", "=~")
  dependent <- side("lhs", "~")
  sources <- product_sources(terms, latent)
  first <- ifelse(is.na(sources$first), terms$rhs, sources$first)
  predictors <- rbind(first, sources$second)[, terms$op %in% c("~", "~sd~")]
  predictors <- as.character(predictors[!is.na(predictors)])
  described <- c(
    side("lhs", "~~"), side("rhs", "~~"), side("lhs", c("~1", "|", "~*~"))
  )
  exogenous <- setdiff(predictors, c(latent, indicators, dependent, described))
  observed <- setdiff(c(indicators, dependent, predictors, described), latent)
  if (length(observed) == 0) {
    abort("The model has no observed variable; give its factors indicators.")
  }
  for (name in setdiff(side("lhs", "~sd~"), c(latent, observed))) {
    abort(c(
      "{.val {name}} has a {.arg scale}, but is not a variable of the model.",
      suggest(name, c(latent, observed))
    ))
  }
  check_limit("items", length(observed) - length(exogenous))
  check_limit("covariates", length(exogenous))
  check_limit("factors", length(latent))
  roles <- list(
    latent = latent, observed = observed, exogenous = exogenous,
    exploratory = names(syntax$efa),
    cut = intersect(observed, side("lhs", "|")),
    scaling = side("rhs", "~sd~"),
    sources = setdiff(latent, c(indicators, dependent)),
    outcomes = setdiff(
      intersect(c(latent, observed), dependent), c(indicators, predictors)
    )
  )
  if (is.null(syntax[["parts"]])) roles else with_level_roles(roles, syntax)
}
