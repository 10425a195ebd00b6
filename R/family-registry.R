# An item's family says how its answers follow from its latent response. A
# report asks the family, which is a list of the core's `name` for it and of
# these functions:
#
# * `parameters(categories)`: the names of the item's own parameters, after `|`.
#   Their values are the `own` of the others.
# * `summarize(x, categories, kept, others)`: what the starting values need of a
#   column.
# * `simulate(latent, own, residual)`: the answers that latent responses give. A
#   logistic family takes linear predictors, and draws the residuals itself.
# * `probabilities(mean, sd, own, residual)`: each category's, in a column, for
#   latent responses with this SD. Of that, `residual` is the item's own, and by
#   default all; the rest is normal. A continuous item has none.
# * `information(mean, sd, own, residual)`: the answer's about the mean, times
#   the variance. For a normal response that is the share which it keeps.
# * `score_series(mean, sd, own, correlation)`: the answer's standardized score
#   for that mean, in orthonormal Hermite polynomials of the latent response.
#   Each column has as many terms as the correlation needs. A logistic family
#   has none.

#' The families of some variables
#'
#' @return A list named by the variables.
#' @noRd
item_families <- function(variables) {
  by_type <- list(
    normal_family,
    probit = probit_family, graded = graded_family, "2PL" = graded_family,
    "3PL" = guessing_family, "4PL" = slipping_family,
    Rasch = partial_credit_family, gpcm = partial_credit_family,
    nominal = nominal_family
  )
  types <- item_types(variables)
  types[types %in% c("Rasch", "gpcm", "nominal") & variables$categories == 2] <-
    "2PL"
  stats::setNames(by_type[match(types, names(by_type))], variables$name)
}

# The core's name for each of some `variables`' family.
family_names <- function(variables) {
  vapply(item_families(variables), `[[`, "", "name", USE.NAMES = FALSE)
}

#' The names of each variable's own parameters
#'
#' @return A data frame of `lhs`, `op` and `rhs`.
#' @noRd
family_rows <- function(variables) {
  own <- Map(
    function(family, categories) family$parameters(categories),
    item_families(variables), variables$categories
  )
  data.frame(
    lhs = rep(variables$name, lengths(own)), op = rep("|", sum(lengths(own))),
    rhs = as.character(unlist(own))
  )
}

#' Turn one group's latent responses into answers
#'
#' @param latent Numeric matrix of persons by named items.
#' @param own List by item: the values of its own parameters, if it has any.
#' @param residual List by item: the residual SDs of those that are logistic.
#' @noRd
simulate_answers <- function(model, latent, own, residual = NULL) {
  families <- item_families(model$variables)
  for (name in colnames(latent)) {
    latent[, name] <-
      families[[name]]$simulate(latent[, name], own[[name]], residual[[name]])
  }
  latent
}

# The `residual` of `simulate_answers()`, from a matrix of persons by variables.
logistic_columns <- function(model, sd) {
  logistic <- which(is_logistic(model$variables))
  names(logistic) <- model$variables$name[logistic]
  lapply(logistic, function(j) sd[, j])
}

# Which of some `variables` are logistic items that whole clusters answer.
cluster_logistic <- function(variables) {
  which(is_logistic(variables) & variable_levels(variables) == 2)
}

#' Give all members of a cluster its first member's answers to those items
#'
#' @param answers Numeric matrix: persons by the items, and perhaps more.
#' @param cluster Integer vector: the persons' clusters.
#' @noRd
share_cluster_answers <- function(answers, variables, cluster) {
  at <- cluster_logistic(variables)
  if (length(at) > 0) answers[, at] <- answers[match(cluster, cluster), at]
  answers
}
