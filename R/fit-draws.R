# A fit's draws as a matrix.

#' A fit's draws as a plain matrix, one chain after another
#'
#' @return A numeric matrix: draws by free and `:=` parameters.
#' @noRd
pooled_draws <- function(fit) {
  draws <- fit$draws
  # Unlike `matrix()`, this makes no copy.
  attributes(draws) <- list(
    dim = c(prod(dim(draws)[1:2]), dim(draws)[3]),
    dimnames = list(NULL, dimnames(draws)$variable)
  )
  draws
}

#' @param rows Integer vector: which draws.
#' @return A numeric matrix: draws by free rows of the table, in its order.
#' @noRd
free_draws <- function(fit, rows = TRUE) {
  pooled_draws(fit)[rows, seq_along(free_parameters(fit$model)), drop = FALSE]
}

#' Evenly spaced draws of the free parameters
#'
#' @param ndraws Integer: the most draws to take, or `NULL` for all.
#' @return A numeric matrix: draws by free rows of the table. Its attribute
#'   `rows` holds their places among all draws.
#' @noRd
spaced_draws <- function(fit, ndraws = NULL) {
  total <- as.integer(prod(dim(fit$draws)[1:2]))
  rows <- evenly_spaced(total, if (!is.null(ndraws)) check_count(ndraws))
  draws <- free_draws(fit, rows)
  attr(draws, "rows") <- rows
  draws
}
