# The search for each draw's alignment; src/report/alignment.h has its loss.
#
# With a factor's mean in the group's own standard deviations, the aligned
# thresholds and intercepts do not depend on those. So the loss falls into a
# part for each factor's standard deviations, and one for the means of each set
# of factors that share items.

#' Align every draw
#'
#' @param items List from `configural_items()`.
#' @param loss List from `check_loss()`.
#' @return A list of the factors' `mean` and `sd`, arrays of draws, factors and
#'   groups, and the `minima` of [align_groups()].
#' @noRd
search_alignment <- function(items, loss, cores) {
  cells <- items$cells
  factors <- aligned_factors(cells)
  sets <- lapply(items_sharing_factors(cells), function(set) {
    intersect(factors, cells$factor[cells$item %in% set])
  })
  size <- replace(dim(items$values), 2, length(factors))
  x <- list(mean = array(0, size), sd = array(0, size))
  minima <- list()
  for (quantity in names(x)) {
    for (own in if (quantity == "mean") sets else factors) {
      problem <- alignment_problem(items, own, quantity == "sd", loss)
      if (!any(problem$weights > 0)) next
      found <- minimize_draws(problem, cores)
      x[[quantity]][, match(own, factors), ] <- t(found$x)
      minima[[length(minima) + 1]] <- data.frame(
        factors = toString(own), quantity, found$minima
      )
    }
  }
  list(
    mean = x$mean * exp(x$sd), sd = exp(x$sd), minima = do.call(rbind, minima)
  )
}

#' One part of the loss, for the core
#'
#' @inheritParams search_alignment
#' @param factors Character vector: the factors whose part it is.
#' @param loadings Logical: is it that of the loadings?
#' @return A list of `AlignmentRule`'s fields, with `terms` as a matrix, and of
#'   the matrices `offsets` and `slopes`, which have a column for each draw.
#' @noRd
alignment_problem <- function(items, factors, loadings, loss) {
  cells <- items$cells
  slopes <- compared <- which(cells$factor %in% factors)
  if (!loadings) {
    terms <- location_terms(cells)
    terms <- terms[terms$loading %in% slopes, ]
    slopes <- terms$loading
    compared <- terms$location
  }
  own <- unique(compared)
  by_draw <- function(at) t(matrix(items$values[, at, ], nrow(items$values)))
  c(loss[c("power", "epsilon")], list(
    origin = if (loadings) 0L else loss$origin,
    loadings = loadings, factors = length(factors),
    terms = cbind(match(compared, own), match(cells$factor[slopes], factors)),
    weights = items$weights[own, , drop = FALSE],
    offsets = by_draw(own) * !loadings, slopes = by_draw(slopes)
  ))
}

#' Minimize one part of the loss in every draw
#'
#' @param problem List from `alignment_problem()`.
#' @return A list of `x`, a matrix of unknowns by draws, and the data frame of
#'   `minima`.
#' @noRd
minimize_draws <- function(problem, cores) {
  minima <- distinct_minima(problem)
  starts <- columns_of(minima$x, seq_len(min(length(minima$loss), 3)))
  x <- call_engine(cpp_align(problem, starts, cores))$x
  closeness <- crossprod(x, minima$x) -
    rep(colSums(minima$x^2) / 2, each = ncol(x))
  shifts <- minima$x - minima$x[, 1]
  most <- max.col(t(abs(shifts)), "first")
  groups <- rep(colnames(problem$weights), each = problem$factors)
  list(x = x, minima = data.frame(
    loss = minima$loss / minima$loss[1], group = c(NA, groups[most[-1]]),
    shift = shifts[cbind(most, seq_along(most))],
    share = tabulate(max.col(closeness, "first"), length(most)) / ncol(x)
  ))
}

#' The local minima of the posterior mean's loss, from the lowest
#'
#' @inheritParams minimize_draws
#' @return A list of their `loss`, and the matrix `x` of unknowns by minima.
#' @noRd
distinct_minima <- function(problem) {
  for (part in c("offsets", "slopes")) {
    problem[[part]] <- cbind(rowMeans(problem[[part]]))
  }
  found <- call_engine(cpp_alignment_minima(problem))
  kept <- integer()
  for (i in order(found$loss)) {
    apart <- abs(columns_of(found$x, kept) - found$x[, i]) > 0.02
    if (all(colSums(apart) > 0)) kept <- c(kept, i)
  }
  list(loss = found$loss[kept], x = columns_of(found$x, kept))
}
