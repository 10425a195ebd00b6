# The one stage that relabels draws, by turning all those of a factor the same
# way. A fit stores its draws after `reflect_draws()`, and a standardized report
# reads them through `steady_directions()`.

#' Turn draws towards their common direction, where a model leaves it open
#'
#' @param prior Logical: are the draws from the prior? They then have no common
#'   direction, and each factor's first loading is made positive.
#' @return `draws`, each with the same implied distribution as before.
#' @noRd
reflect_draws <- function(model, draws, prior = FALSE) {
  turn_draws(model, draws, model_reflections(model), function(loadings) {
    if (prior) loadings[, 1] < 0 else against_the_rest(loadings)
  })
}

#' Let a marker that may be 0 change sign, in place of all the other loadings
#'
#' A factor points the way of its marker, so it turns round wherever the
#' marker's effect passes through 0. Standardized results do not need that.
#'
#' @return A list of the `model` and the `draws`. If any factor may have been
#'   turned, the markers are free rows of that model.
#' @noRd
steady_directions <- function(model, draws) {
  table <- model$table
  markers <- is_marker(table)
  reflections <- model_reflections(model, pinned_rows(table) & !markers)
  reflections <- Filter(x = reflections, function(reflection) {
    loadings <- setdiff(reflection$guides, which(markers))
    signs <- colMeans(row_values(model, draws, loadings) < 0)
    any(markers[reflection$rows]) && all(signs > 0 & signs < 1)
  })
  if (length(reflections) == 0) {
    return(list(model = model, draws = draws))
  }
  freed <- model
  freed$table$parameter[markers] <- max(table$parameter) + seq_len(sum(markers))
  values <- row_values(model, draws)[, freed$table$parameter > 0, drop = FALSE]
  turned <- turn_draws(freed, values, reflections, function(loadings) {
    against <- against_the_rest(loadings / sqrt(rowSums(loadings^2)), FALSE)
    xor(against, isTRUE(mean(against) > 0.975))
  })
  list(model = freed, draws = turned)
}

#' Turn draws towards some others
#'
#' @param reflections List from [model_reflections()].
#' @param others Numeric matrix like `draws`.
#' @noRd
turn_towards <- function(model, draws, reflections, others) {
  both <- turn_draws(
    model, rbind(others, draws), reflections, function(loadings) {
      first <- seq_len(nrow(others))
      agreement <- loadings %*% colMeans(loadings[first, , drop = FALSE])
      replace(agreement < 0, first, FALSE)
    }
  )
  both[-seq_len(nrow(others)), , drop = FALSE]
}

#' Apply each reflection to the draws that need it
#'
#' @inheritParams turn_towards
#' @param needs Function of a reflection's loadings, as a matrix of draws by
#'   guides in roughly standardized units. It gives a logical vector.
#' @noRd
turn_draws <- function(model, draws, reflections, needs) {
  if (length(reflections) == 0) {
    return(draws)
  }
  free <- model$table$parameter > 0
  column <- cumsum(free)
  units <- standard_units(model, rbind(model$table$value[free]))
  for (reflection in reflections) {
    guides <- reflection$guides
    if (length(guides) == 0) next
    loadings <- t(t(draws[, column[guides], drop = FALSE]) / units[guides])
    turned <- which(needs(loadings))
    negated <- column[reflection$rows]
    draws[turned, negated] <- -draws[turned, negated]
  }
  draws
}

#' Which draws of a factor's loadings point against the rest
#'
#' All the loadings decide together, so a weak one cannot scramble the draws.
#' The direction is that in which the first item that clearly loads is positive.
#' It does not depend on how the draws were turned before.
#'
#' @param loadings Numeric matrix: draws by standardized loadings.
#' @param always Logical: if no item clearly loads, does the clearest lead? If
#'   not, no draw is turned then.
#' @noRd
against_the_rest <- function(loadings, always = TRUE) {
  signs <- ifelse(drop(loadings %*% leading_direction(loadings)) < 0, -1, 1)
  turned <- signs * loadings
  z <- abs(colMeans(turned)) / sqrt(column_variances(turned))
  lead <- match(TRUE, z > 3)
  if (is.na(lead) && always) lead <- order(-z)[1]
  !is.na(lead) & signs * sum(turned[, lead]) < 0
}
