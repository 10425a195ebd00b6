# A posterior's mirror images, which an integral over it has to count.

#' Gather draws on one side of each reflection that leaves the posterior alone
#'
#' A fit's own rule depends on all its draws at once. This one is a plane, so
#' any other point is on one side of it too.
#'
#' @param prior Logical: are the draws from the prior?
#' @return A list of the folded `draws`; `is_inside`, a function that tells
#'   which rows of another such matrix are on their side; and the `log_copies`
#'   of that side which make up the whole.
#' @noRd
fold_draws <- function(model, draws, prior = FALSE) {
  reflections <- Filter(\(x) length(x$rows) > 0, model_reflections(model))
  sides <- list()
  for (reflection in reflections) {
    guides <- reflection$guides
    # The prior keeps an exploratory factor's leading loading away from 0.
    pivots <- guides[model$table[["pivot"]][guides] > 0]
    if (prior && length(pivots) > 0) guides <- pivots[1]
    if (length(guides) == 0) {
      abort(c(
        "The sign of {first_few(model$table$name[reflection$rows], 3)} is open,
         and no loading can settle it.",
        i = "Fix it with a marker, or with a bound such as {.code lower(0)}."
      ))
    }
    side <- side_of(model, draws, guides)
    draws <- negate_rows(model, draws, reflection$rows, side(draws) < 0)
    sides <- c(sides, side)
  }
  list(
    draws = draws, log_copies = length(sides) * log(2),
    is_inside = function(points) {
      Reduce(\(inside, side) inside & side(points) >= 0, sides, TRUE)
    }
  )
}

#' The plane through 0 that best parts some loadings' draws from their negatives
#'
#' @param guides Integer vector: rows of the table.
#' @return A function of a matrix like `draws`: each row's signed distance.
#' @noRd
side_of <- function(model, draws, guides) {
  values <- row_values(model, draws, guides)
  # Quantiles, since a prior's draws may have no mean.
  weights <- apply(values, 2, function(x) {
    stats::median(x) / max(stats::IQR(x)^2, 1e-100)
  })
  function(points) drop(row_values(model, points, guides) %*% weights)
}

#' @param rows Integer vector: free rows of the table.
#' @param which Logical vector: the draws in which to negate them.
#' @noRd
negate_rows <- function(model, draws, rows, which = TRUE) {
  columns <- cumsum(model$table$parameter > 0)[rows]
  draws[which, columns] <- -draws[which, columns]
  draws
}

#' How much the mirror images that the chains never visited add to the mass
#'
#' A prior such as `normal(1, 2)` tells two sides apart that the likelihood does
#' not. So an image's mass is the draws' mean ratio of the prior there to here.
#'
#' @return A list of `log_ratio`, of the whole mass to that of the draws' side,
#'   and its `se`.
#' @noRd
unvisited_mirrors <- function(model, draws) {
  table <- model$table
  leader <- function(reflection) reflection$factors[1]
  folded <- vapply(model_reflections(model), leader, 0)
  mirrors <- model_reflections(model, pinned_by_value(table))
  mirrors <- Filter(x = mirrors, function(x) {
    !leader(x) %in% folded && length(x$guides) > 0 &&
      all(side_of(model, draws, x$guides)(draws) > 0)
  })
  if (length(mirrors) == 0) {
    return(list(log_ratio = 0, se = 0))
  }
  draws <- draws[evenly_spaced(nrow(draws), 400), , drop = FALSE]
  here <- natural_log_prior(model, draws)
  ratio <- 1
  for (set in linked_mirrors(mirrors, which(pinned_rows(table)), table$name)) {
    images <- list(draws)
    for (mirror in set) {
      turned <- lapply(images, negate_rows, model = model, rows = mirror$rows)
      images <- c(images, turned)
    }
    there <- natural_log_prior(model, do.call(rbind, images))
    ratio <- ratio * rowSums(matrix(exp(there - here), nrow(draws)))
  }
  list(
    log_ratio = log(mean(ratio)),
    se = stats::sd(ratio) / mean(ratio) / sqrt(length(ratio))
  )
}

#' Sort reflections into sets whose priors change independently
#'
#' @param mirrors List, as from `model_reflections()`.
#' @param lopsided Integer vector: the rows whose prior is not symmetric.
#' @param names Character vector: all rows' names.
#' @noRd
linked_mirrors <- function(mirrors, lopsided, names) {
  rows <- lapply(mirrors, function(x) intersect(x$rows, lopsided))
  owner <- rep(seq_along(rows), lengths(rows))
  rows <- unlist(rows)
  set <- connected_components(length(mirrors), owner, owner[match(rows, rows)])
  if (max(tabulate(set)) > 8) {
    abort(c(
      "Too many factors' signs are linked by the priors of
       {first_few(names[rows[duplicated(rows)]], 3)} to count them all.",
      i = "Fix the signs with markers, or with positive priors."
    ))
  }
  split(mirrors, set)
}
