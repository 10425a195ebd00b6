# An item's family says how its answers follow from its latent response. A
# report asks the family, which is a list of these functions:
#
# * `parameters(categories)`: the names of the item's own parameters, after `|`.
#   Their values are the `own` of the others.
# * `summarize(x, categories, kept)`: what the starting values need of a column.
# * `simulate(latent, own)`: the answers that latent responses give.
# * `probabilities(mean, sd, own)`: each category's, in a column, for normal
#   latent responses. A continuous item has none.
# * `information(mean, sd, own)`: the share of a latent response's information
#   about its mean that the answer keeps.
# * `score_series(mean, sd, own, correlation)`: the answer's standardized score
#   for that mean, in orthonormal Hermite polynomials of the latent response.
#   Each column has as many terms as the correlation needs.

#' The families of some variables
#'
#' @return A list named by the variables.
#' @noRd
item_families <- function(variables) {
  families <- list(normal_family, probit_family)[1 + (variables$categories > 0)]
  stats::setNames(families, variables$name)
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
#' @noRd
simulate_answers <- function(model, latent, own) {
  families <- item_families(model$variables)
  for (name in colnames(latent)) {
    latent[, name] <- families[[name]]$simulate(latent[, name], own[[name]])
  }
  latent
}
