# Moving between a model's parameters and the coordinates that are sampled.

#' The maps between parameters and coordinates, in both directions
#'
#' @param kind String: the coordinates, as for `probe_density()`.
#' @return A list of two functions.
#'   * `locate` takes `draws`, and gives a matrix of draws by coordinates. Its
#'     attribute `rows` has the row of the table that each coordinate sets.
#'   * `place` takes such a matrix, and gives a list of the `draws` and of the
#'     coordinates' `log_prior`, which is `-Inf` outside the model's limits.
#' @noRd
coordinate_maps <- function(model, kind) {
  input <- engine_input(model)
  free <- free_parameters(model)
  list(
    locate = function(draws) {
      t(call_engine(cpp_locate(input, kind, t(row_values(model, draws)), 1L)))
    },
    place = function(x) {
      found <- t(call_engine(cpp_place(input, kind, "auto", t(x))))
      draws <- found[, free, drop = FALSE]
      colnames(draws) <- names(free)
      valid <- is.finite(rowSums(found))
      list(draws = draws, log_prior = ifelse(valid, found[, ncol(found)], -Inf))
    }
  )
}

# The log prior density of the parameters themselves, at each of some draws.
natural_log_prior <- function(model, draws) {
  points <- t(distinct_points(model, draws))
  coordinate_maps(model, "natural")$place(points)$log_prior
}
