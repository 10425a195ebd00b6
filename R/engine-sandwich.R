# The derivatives behind the adjustment for a survey's design, in the sampler's
# coordinates.

#' The coordinates of draws
#'
#' Where the sampler lets a marker pass through 0, so do these.
#'
#' @param input List from `engine_input()`.
#' @param method String: the fit's estimator.
#' @return A numeric matrix: coordinates by draws.
#' @noRd
locate_draws <- function(model, input, draws, method, cores) {
  locate <- function(model, draws) {
    values <- t(row_values(model, draws))
    found <- call_engine(cpp_locate(input, "standardized", values, cores))
    structure(found, rows = NULL)
  }
  steady <- steady_directions(model, draws)
  if (!identical(steady$draws, draws)) {
    found <- locate(steady$model, steady$draws)
    if (isTRUE(all.equal(place_draws(model, input, found, method), draws))) {
      return(found)
    }
  }
  locate(model, draws)
}

#' The draws at some coordinates, with `NaN` outside the model's limits
#'
#' @inheritParams locate_draws
#' @param coordinates Numeric matrix, as from `locate_draws()`.
#' @noRd
place_draws <- function(model, input, coordinates, method) {
  free <- free_parameters(model)
  values <- call_engine(cpp_place(input, "standardized", method, coordinates))
  structure(t(values[free, , drop = FALSE]), dimnames = list(NULL, names(free)))
}

#' The curvature at a point, and the scores of the survey's units
#'
#' @inheritParams locate_draws
#' @param centre Numeric vector of coordinates.
#' @param probes Numeric matrix: points at which to check the sampler's rule.
#' @param tuning List with the fit's `method` and `replicates`.
#' @return A list: the curvature matrices of the `prior` and of the `data`; the
#'   `scores`, as `design_variance()` takes them; and the `errors` of the
#'   gradient at the probes.
#' @noRd
sandwich_parts <- function(model, input, centre, probes, tuning, hardware) {
  units <- summed_units(model)
  rows <- which(has_answer(model))
  rows <- rows[order(model$group[rows], units[rows])]
  first <- c(TRUE, diff(model$group[rows]) != 0 | diff(units[rows]) != 0)
  persons <- take_persons(model, rows)
  each <- engine_input(model, counted_rows(persons, person_weights(persons)))
  each$cell <- cumsum(first)
  settings <- c(
    tuning[c("method", "replicates")],
    points = max(16L, tuning$replicates)
  )
  parts <- call_engine(
    cpp_sandwich(input, each, hardware, settings, centre, probes)
  )
  cells <- rows[first]
  parts$scores <- lapply(seq_along(model$groups), function(g) {
    own <- model$group[cells] == g
    list(
      units = units[cells[own]], sums = t(parts$scores[, own, drop = FALSE]),
      slopes = t(parts$slopes[[g]])
    )
  })
  parts[c("prior", "data", "scores", "errors")]
}
