# Telling one mode from another.

#' The reflections that lead to no other mode
#'
#' Under neutral priors the sampler passes freely through a marker's 0.
#'
#' @return A list, as from [model_reflections()].
#' @noRd
same_mode_reflections <- function(model) {
  table <- model$table
  factor <- paste(table$group, table$lhs)
  other <- table$parameter > 0 & (table$op == "=~" | is_variance(table)) &
    table$family[match(table$parameter, table$parameter)] != "neutral"
  passable <- is_marker(table) & !factor %in% factor[other]
  model_reflections(model, pinned_rows(table) & !passable)
}

#' Standardized paths and covariances, turned towards the first point's
#'
#' @inheritParams standard_paths
#' @inherit standard_paths return
#' @noRd
mode_features <- function(model, points) {
  features <- standard_paths(model, points)
  for (reflection in same_mode_reflections(model)) {
    loadings <- features[, reflection$guides, drop = FALSE]
    turned <- which(loadings %*% loadings[1, ] < 0)
    features[turned, reflection$rows] <- -features[turned, reflection$rows]
  }
  features
}

# Climbs whose standardized values are all this close have reached one mode.
mode_tolerance <- 0.1

#' Which factors have other loadings than at the first point
#'
#' @inheritParams standard_paths
#' @return A logical matrix: points by [stacked_index()].
#' @noRd
moved_factors <- function(model, points) {
  features <- t(mode_features(model, points))
  moved <- abs(features - features[, 1]) > mode_tolerance
  factor <- row_ends(model)[, 2] * (model$table$op == "=~")
  size <- nrow(model$variables) * length(model$groups)
  t(apply(moved, 2, function(x) tabulate(factor[which(x)], size) > 0))
}

#' Give each point the number of the highest one at the same mode
#'
#' @inheritParams standard_paths
#' @noRd
label_modes <- function(model, points, height) {
  label <- rep(NA_integer_, nrow(points))
  for (i in order(-height)) {
    if (!is.na(label[i])) next
    open <- c(i, setdiff(which(is.na(label)), i))
    features <- t(mode_features(model, points[open, , drop = FALSE]))
    far <- colSums(abs(features - features[, 1]) > mode_tolerance, TRUE) > 0
    label[open[!far]] <- i
  }
  label
}
