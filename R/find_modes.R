# The search for the posterior's modes, from starts that differ in kind.

#' Find the modes, and choose the one to sample
#'
#' @inheritParams sample_posterior
#' @param input List from `engine_input()`.
#' @return A list of
#'   * `modes`: the matrix `estimates`, modes by free rows of the table, and each
#'     mode's `share` of the mass, the largest first. Modes that hold next to
#'     nothing are left out, unless `inits` lead there; so is a lone mode;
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
  modes <- list(share = numeric(), estimates = estimates)
  origin <- NULL
  if (any(is.finite(found$height))) {
    # The first climb is from the model's own start, and the next from `inits`.
    label <- label_modes(model, found$points, found$height)
    wanted <- label[1 + seq_len(NROW(inits))]
    kept <- contenders(found$height, label, wanted, length(model$group))
    points <- found$points[kept, , drop = FALSE]
    if (length(kept) > 1) {
      weighed <- weigh_modes(points, model, input, settings, hardware, climb)
      kept <- kept[weighed$order]
      if (length(kept) > 1) modes <- weighed[c("share", "estimates")]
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
  found
}

#' Climb from every start that may lead to a mode of its own
#'
#' All factors first try their other axes together, so that a sound model costs
#' a few climbs however large it is. Those that end elsewhere then try them one
#' at a time, and so do those whose sign is in doubt, each from the best start
#' so far.
#'
#' @param model An `ogive_model`.
#' @param inits Numeric matrix of the user's starts, or `NULL`.
#' @param climb Function of a matrix of starts, as `climb_from()`.
#' @return A list of the `points` reached and their `height`, or `NULL` if there
#'   is no start but the model's own.
#' @noRd
explore_starts <- function(model, inits, climb) {
  guess <- start_guesser(model)
  own <- model$table$value[model$table$parameter > 0]
  usual <- guess()
  together <- lapply(seq_len(max(usual$axes, 0)), function(k) {
    guess(axis = k * (usual$axes >= k))
  })
  tried <- Filter(function(x) !is.null(x$point), c(list(usual), together))
  if (isTRUE(all.equal(usual$point, own))) {
    if (length(tried) == 1 && is.null(inits) &&
      length(doubtful_signs(model, usual)) == 0) {
      return(NULL)
    }
    own <- NULL
  }
  starts <- do.call(rbind, c(list(own), lapply(tried, `[[`, "point")))
  starts <- rbind(starts[1, ], inits, starts[-1, , drop = FALSE])
  found <- climb(starts)[c("points", "height")]
  places <- utils::tail(setdiff(seq_len(nrow(starts)), 1 + seq_len(NROW(inits))),
                        length(tried))
  if (length(tried) == 0) {
    return(found)
  }

  best <- tried[[which.max(found$height[places])]]
  best$height <- max(found$height[places])
  seen <- lapply(tried, `[[`, "choice")
  attempt <- function(part, factor, value) {
    choice <- best$choice
    choice[[part]][factor] <- value
    if (any(vapply(seen, identical, TRUE, choice))) {
      return()
    }
    seen <<- c(seen, list(choice))
    start <- guess(choice$axis, choice$flip)
    if (is.null(start$point)) {
      return()
    }
    reached <- climb(rbind(start$point))
    found$points <<- rbind(found$points, reached$points)
    found$height <<- c(found$height, reached$height)
    if (reached$height > best$height) best <<- c(start, reached["height"])
  }
  moved <- moved_factors(model, found$points[places, , drop = FALSE])
  for (factor in which(colSums(moved) > 0 & usual$axes > 0)) {
    for (start in tried[c(1, which(moved[, factor]))]) {
      attempt("axis", factor, start$choice$axis[factor])
    }
  }
  for (factor in doubtful_signs(model, best)) attempt("flip", factor, TRUE)
  found
}

#' A function that makes any of a model's starts
#'
#' @param model An `ogive_model`.
#' @return A function of `axis` and `flip`, as in the `choice` of
#'   `guess_start()`. It gives that `choice`, `axes` and `leads`, and the free
#'   rows' `point`, which is `NULL` if no valid one is found.
#' @noRd
start_guesser <- function(model) {
  table <- model$table
  free <- table$parameter > 0
  table$fixed <- replace(table$value, free, NA)
  table$start <- NA_real_
  summaries <- summarize_groups(model)
  shape <- c(nrow(model$variables), length(model$groups))
  function(axis = 0, flip = FALSE) {
    choice <- list(axis = array(axis + 0, shape), flip = array(flip, shape))
    start <- tryCatch(
      guess_start(table, model$variables, summaries, choice),
      # Some models can be started only from the user's start() values.
      ogive_error = function(e) NULL
    )
    list(
      choice = choice, point = start$value[free], axes = start$axes,
      leads = start$leads
    )
  }
}

#' The factors that may lie higher when they are turned round
#'
#' A factor that cannot be reflected has a mode on each side. The other side is
#' worth a climb unless its fixed loadings and its priors rule that side out.
#' Wide priors on the other loadings weaken a marker's hold, since they pull it
#' to 0.
#'
#' @param model An `ogive_model`.
#' @param start List from the function that `start_guesser()` gives.
#' @return An integer vector of [stacked_index()].
#' @noRd
doubtful_signs <- function(model, start) {
  table <- model$table
  value <- drop(row_values(model, rbind(start$point)))
  standard <- standard_paths(model, rbind(start$point))[1, ]
  persons <- tabulate(model$group)[table$group]
  # Rough log odds for each row's present sign.
  odds <- ifelse(
    table$family %in% c("normal", "student_t") & table$anchor == 0,
    value * table$prior_a / (table$prior_b^2 + (table$family != "normal")), 0
  )
  held <- pinned_by_value(table) & table$op == "=~"
  odds[held] <- (persons * standard^2 / 4)[held]
  wide <- has_wide_prior(table)
  ends <- row_ends(model)
  total <- function(x, factor) sum(x[ends[, 1] == factor | ends[, 2] == factor])
  open <- unlist(lapply(same_mode_reflections(model), function(x) x$factors[1]))
  Filter(x = setdiff(which(start$leads), open), function(factor) {
    loadings <- ends[, 2] == factor
    pull <- 1.5 * sum(wide & loadings) * any(held & loadings)
    total(odds * (loadings | !held), factor) - pull < 6
  })
}

#' The reflections that lead to no other mode
#'
#' Under neutral priors the sampler passes freely through a marker's 0.
#'
#' @param model An `ogive_model`.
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
#' @param height Numeric vector.
#' @return An integer vector.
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

#' The modes that are worth weighing
#'
#' The margin allows for their widths, and for the noise in their heights.
#'
#' @param height,label Vectors, as for `label_modes()`.
#' @param wanted Integer vector: labels to keep however low they are.
#' @param persons Integer.
#' @return An integer vector of labels.
#' @noRd
contenders <- function(height, label, wanted, persons) {
  modes <- intersect(order(-height), label)
  near <- modes[height[modes] > max(height) - 20 - sqrt(persons) / 2]
  union(utils::head(near, 4), wanted)
}

#' Each mode's mass, by Laplace's approximation
#'
#' @param points Numeric matrix: modes by free rows of the table.
#' @inheritParams find_modes
#' @inheritParams explore_starts
#' @return A list: the `order` of the modes that are still distinct, the largest
#'   first, and their `share` and `estimates`.
#' @noRd
weigh_modes <- function(points, model, input, settings, hardware, climb) {
  modes <- climb(points, precise = TRUE)
  distinct <- parameter_points(model, modes$points)
  integrals <- call_engine(cpp_integrate(input, hardware, list(
    method = settings$method, gradient = FALSE, seed = settings$seed,
    samples = 256L
  ), distinct, distinct))
  log_mass <- vapply(integrals$points, `[[`, 0, "log_lik") + modes$log_prior +
    modes$log_width
  log_mass[is.na(log_mass)] <- -Inf
  order <- intersect(
    order(-log_mass), label_modes(model, modes$points, log_mass)
  )
  list(
    order = order, estimates = modes$points[order, , drop = FALSE],
    share = proportions(exp(log_mass[order] - max(log_mass)))
  )
}
