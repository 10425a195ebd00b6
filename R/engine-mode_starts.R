# The starts of the search for modes, which differ in kind.

# How many of the highest modes are weighed.
most_contenders <- 4

#' Climb from every start that may lead to a mode of its own
#'
#' All factors first try their other axes together, so that a sound model costs
#' a few climbs however large it is.
#'
#' @param inits Numeric matrix of the user's starts, or `NULL`.
#' @param climb Function of a matrix of starts, as `climb_from()`.
#' @return A list of the `points` reached, their `height`, its `parts` and
#'   their `log_prior`: from the model's own start, then from `inits`, then from
#'   the rest. It is `NULL` if there is no start but the first.
#' @noRd
explore_starts <- function(model, inits, climb) {
  guess <- start_guesser(model)
  usual <- guess()
  own <- model$table$value[model$table$parameter > 0]
  if (is.null(usual$point)) {
    return(if (!is.null(inits)) climb(rbind(own, inits)))
  }
  others <- lapply(seq_len(max(usual$axes)), function(k) {
    guess(axis = k * (usual$axes >= k))
  })
  tried <- c(list(usual), Filter(function(x) !is.null(x$point), others))
  starts <- do.call(rbind, c(list(own, inits), lapply(tried, `[[`, "point")))
  places <- 1 + NROW(inits) + seq_along(tried)
  # Without start() values, the model's own start is the usual one.
  if (isTRUE(all.equal(usual$point, own))) {
    starts <- starts[-places[1], , drop = FALSE]
    places <- c(1, places[-1] - 1)
  }
  if (nrow(starts) == 1 && length(doubtful_signs(model, usual)) == 0) {
    return(NULL)
  }
  found <- climb(starts)
  for (i in seq_along(tried)) {
    tried[[i]]$reached <- found$points[places[i], ]
    tried[[i]]$height <- found$height[places[i]]
    tried[[i]]$parts <- found$parts[places[i], ]
  }
  later <- vary_each_factor(model, tried, guess, climb)[-seq_along(tried)]
  list(
    points = rbind(found$points, field_rows(later, "reached")),
    height = c(found$height, field_rows(later, "height")),
    parts = rbind(found$parts, field_rows(later, "parts")),
    log_prior = c(found$log_prior, field_rows(later, "log_prior"))
  )
}

#' @param x List of lists.
#' @param name String: an element of each, which is a numeric vector.
#' @return A numeric matrix with a row for each.
#' @noRd
field_rows <- function(x, name) do.call(rbind, lapply(x, `[[`, name))

#' Change one factor at a time in the best start so far
#'
#' A factor tries each axis from which it has ended elsewhere, and then its
#' other sign if that is in doubt.
#'
#' @inheritParams explore_starts
#' @param tried List of starts from `guess`, the usual one first, each with the
#'   point `reached` from it, its `height` and that height's `parts`.
#' @param guess Function from `start_guesser()`.
#' @return `tried`, with more such starts.
#' @noRd
vary_each_factor <- function(model, tried, guess, climb) {
  best <- function() tried[[which.max(field_rows(tried, "height"))]]
  attempt <- function(part, factor, value) {
    choice <- best()$choice
    choice[[part]][factor] <- value
    is_new <- !any(vapply(tried, function(x) identical(x$choice, choice), TRUE))
    start <- if (is_new) guess(choice$axis, choice$flip)
    if (!is.null(start$point)) {
      found <- climb(rbind(start$point))
      start$reached <- found$points[1, ]
      start <- c(start, found[c("height", "parts", "log_prior")])
      tried <<- c(tried, list(start))
    }
  }
  moved <- moved_factors(model, field_rows(tried, "reached"))
  moved <- promising_moves(moved, field_rows(tried, "parts"))
  for (factor in which(colSums(moved) > 0 & tried[[1]]$axes > 0)) {
    for (start in tried[c(1, which(moved[, factor]))]) {
      attempt("axis", factor, start$choice$axis[factor])
    }
  }
  for (factor in doubtful_signs(model, best())) attempt("flip", factor, TRUE)
  tried
}

#' Leave out the moves that cannot lead to one of the highest modes
#'
#' An independent group in which one factor alone has moved shows what that
#' move is worth. Trying every loss would cost the square of the groups.
#'
#' @param moved Logical matrix from `moved_factors()`.
#' @param parts Numeric matrix: the same points by independent groups.
#' @return `moved`, with fewer moves.
#' @noRd
promising_moves <- function(moved, parts) {
  if (ncol(parts) == 1) {
    return(moved)
  }
  group <- rep(seq_len(ncol(parts)), each = ncol(moved) / ncol(parts))
  gain <- parts - rep(parts[1, ], each = nrow(parts))
  losses <- which(t(rowsum(t(moved) + 0, group)) == 1 & gain < 0)
  kept <- array(TRUE, dim(parts))
  kept[losses[order(-gain[losses])][-seq_len(most_contenders)]] <- FALSE
  moved & kept[, group, drop = FALSE]
}

#' A function that makes any of a model's starts
#'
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
      guess_start(
        table, model$variables, summaries, model[["constraints"]], choice
      ),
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
#' @param start List from the function that `start_guesser()` gives.
#' @return An integer vector of [stacked_index()]: up to 16, the most doubtful
#'   first.
#' @noRd
doubtful_signs <- function(model, start) {
  table <- model$table
  value <- drop(row_values(model, rbind(start$point)))
  standard <- standard_paths(model, rbind(start$point))[1, ]
  persons <- group_sizes(model)[table$group]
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
  factors <- setdiff(which(start$leads), open)
  support <- vapply(factors, function(factor) {
    loadings <- ends[, 2] == factor
    pull <- 1.5 * sum(wide & loadings) * any(held & loadings)
    total(odds * (loadings | !held), factor) - pull
  }, 0)
  utils::head(factors[intersect(order(support), which(support < 6))], 16)
}
