# Finding the posterior's modes, and weighing them.

#' Find the modes, and choose the one to sample
#'
#' @param input List from `engine_input()`.
#' @return A list of
#'   * `modes`: the matrix `estimates`, modes by free rows of the table, and
#'     each mode's `log_lik` and `share` of the mass, the largest first. Far
#'     lower modes are left out, unless `inits` lead there; so is a lone mode;
#'   * `origin`: the distinct parameters at the mode to sample, or `NULL` if the
#'     model's own start leads there;
#'   * `seconds` and `device_seconds`, as in a run.
#' @noRd
find_modes <- function(model, input, settings, hardware) {
  started <- now()
  device_seconds <- 0
  climb <- function(starts, ...) {
    found <- climb_from(starts, model, input, settings, hardware, ...)
    device_seconds <<- device_seconds + found$device_seconds
    found
  }
  free <- free_parameters(model)
  inits <- if (ncol(settings$inits) > 0) {
    unique(t(settings$inits[free, , drop = FALSE]))
  }
  found <- if (!settings$prisamp) explore_starts(model, inits, climb)
  estimates <- matrix(0, 0, length(free), dimnames = list(NULL, names(free)))
  modes <- list(share = numeric(), log_lik = numeric(), estimates = estimates)
  origin <- NULL
  if (any(is.finite(found$height))) {
    # The first climb is from the model's own start, and the next from `inits`.
    label <- label_modes(model, found$points, found$height)
    wanted <- label[1 + seq_len(NROW(inits))]
    kept <- union(contenders(found, label, model), wanted)
    points <- found$points[kept, , drop = FALSE]
    if (length(kept) > 1) {
      weighed <- weigh_modes(points, model, input, settings, hardware, climb)
      kept <- kept[weighed$order]
      if (length(kept) > 1) modes <- weighed[names(modes)]
    }
    chosen <- c(wanted, kept)[1]
    if (chosen != label[1]) origin <- found$points[chosen, !duplicated(free)]
  }
  list(
    modes = modes, origin = origin,
    seconds = c(warmup = now() - started, sampling = 0),
    device_seconds = device_seconds
  )
}

#' Climb to a mode from each of some starts
#'
#' @param starts Numeric matrix: starts by free rows of the table.
#' @inheritParams find_modes
#' @param precise Logical: take more care, and measure each mode's width?
#' @return A list: the `points`, like `starts`, and what `cpp_climb()` gives.
#' @noRd
climb_from <- function(starts, model, input, settings, hardware,
                       precise = FALSE) {
  free <- free_parameters(model)
  settings <- list(
    method = settings$method, seed = settings$seed, width = precise,
    replicates = if (precise) 8L else 2L
  )
  starts <- t(starts[, !duplicated(free), drop = FALSE])
  found <- call_engine(cpp_climb(input, hardware, settings, starts))
  found$points <- t(matrix(found$parameters, max(free))[free, , drop = FALSE])
  colnames(found$points) <- names(free)
  found$parts <- matrix(found$parts, ncol(starts), byrow = TRUE)
  found
}

#' The modes that are worth weighing: the highest, and the one that fits best
#'
#' The margin allows for their widths, and for the noise in their heights. The
#' climbs share their random numbers, so independent groups that two modes have
#' in common add no noise.
#'
#' @param found List from `explore_starts()`.
#' @param label Integer vector from `label_modes()`.
#' @return An integer vector of labels.
#' @noRd
contenders <- function(found, label, model) {
  sizes <- group_sizes(model)
  persons <- if (ncol(found$parts) > 1) max(sizes) else sum(sizes)
  height <- found$height
  modes <- intersect(order(-height), label)
  near <- modes[height[modes] > max(height) - 20 - sqrt(persons) / 2]
  best_fit <- label[which.max(height - found$log_prior)]
  union(utils::head(near, most_contenders), best_fit)
}

#' Each mode's mass, by Laplace's approximation
#'
#' @param points Numeric matrix: modes by free rows of the table.
#' @inheritParams find_modes
#' @inheritParams explore_starts
#' @return A list: the `order` of the modes that are still distinct, the largest
#'   first, and their `share`, `log_lik` and `estimates`.
#' @noRd
weigh_modes <- function(points, model, input, settings, hardware, climb) {
  modes <- climb(points, precise = TRUE)
  distinct <- parameter_points(model, modes$points)
  integrals <- call_engine(cpp_integrate(input, hardware, list(
    method = settings$method, gradient = FALSE, seed = settings$seed,
    samples = 256L
  ), distinct, distinct))
  log_lik <- vapply(integrals$points, `[[`, 0, "log_lik")
  log_mass <- log_lik + modes$log_prior + modes$log_width
  log_mass[is.na(log_mass)] <- -Inf
  order <- intersect(
    order(-log_mass), label_modes(model, modes$points, log_mass)
  )
  list(
    order = order, estimates = modes$points[order, , drop = FALSE],
    share = proportions(exp(log_mass[order] - max(log_mass))),
    log_lik = log_lik[order]
  )
}
