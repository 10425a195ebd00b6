# A fit's draws as a matrix.

#' A fit's draws as a plain matrix, one chain after another
#'
#' @return A numeric matrix: draws by free and `:=` parameters.
#' @noRd
pooled_draws <- function(fit) {
  names <- dimnames(fit$draws)$variable
  matrix(fit$draws, ncol = length(names), dimnames = list(NULL, names))
}

#' @return A numeric matrix: draws by free rows of the table, in its order.
#' @noRd
free_draws <- function(fit) {
  pooled_draws(fit)[, seq_along(free_parameters(fit$model)), drop = FALSE]
}

#' Evenly spaced draws of the free parameters
#'
#' @param ndraws Integer: the most draws to take, or `NULL` for all.
#' @return A numeric matrix: draws by free rows of the table. Its attribute
#'   `rows` holds their places among all draws.
#' @noRd
spaced_draws <- function(fit, ndraws = NULL) {
  draws <- free_draws(fit)
  rows <- evenly_spaced(nrow(draws), if (!is.null(ndraws)) check_count(ndraws))
  structure(draws[rows, , drop = FALSE], rows = rows)
}
