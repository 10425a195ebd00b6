# Rest scores: what a person scored on the other items of an item's scale.

#' The keyed scale of each item
#'
#' Of the scales that hold it, this is the longest, though a factor that it
#' loads on comes before one of a higher order. An item in no scale, or alone in
#' its own, takes all items.
#'
#' @inheritParams item_fit
#' @return A list by [judged_items()] of signs, named by the scale's items.
#' @noRd
item_keys <- function(fit, scales, reverse) {
  model <- fit$model
  items <- model$variables$name[judged_items(model)]
  measures <- reached_variables(joined_variables(model, "=~", shrunk = FALSE))
  sizes <- colSums(measures[items, is_factor(model$variables), drop = FALSE])
  found <- if (!is.null(scales) || any(sizes > 1)) read_scales(fit, scales)
  found <- key_scales(fit, found, reverse)
  found <- Filter(function(scale) length(scale$items) > 1, found)
  found <- found[order(
    vapply(found, function(scale) !scale$name %in% scale$factors$total, TRUE),
    -vapply(found, function(scale) length(scale$items), 0)
  )]
  keys <- lapply(found, \(scale) stats::setNames(scale$signs, scale$items))
  whole <- ifelse(items %in% if (is.character(reverse)) reverse, -1, 1)
  keys <- c(keys, list(stats::setNames(whole, items)))
  lapply(rlang::set_names(items), function(item) {
    Find(function(key) item %in% names(key), keys)
  })
}

#' The rest scores of one group
#'
#' Items that nobody answered are left out. Among ordinal items, a continuous
#' one is divided by its standard deviation.
#'
#' @param responses Numeric matrix like a model's: the group's rows.
#' @param completed The same, with draws in place of the missing answers.
#' @param keys List from [item_keys()].
#' @return A list by item of numeric vectors, with an element for each person
#'   who answered it. It is empty if the scale has no other item.
#' @noRd
rest_scores <- function(model, responses, completed, keys) {
  seen <- !is.na(responses)
  answered <- colnames(responses)[colSums(seen) > 0]
  rests <- lapply(keys, function(key) numeric())
  for (key in unique(keys)) {
    owners <- intersect(names(keys)[vapply(keys, identical, NA, key)], answered)
    key <- key[names(key) %in% answered]
    if (length(key) < 2) next
    mixed <- any(names(key) %in% names(model$codes))
    scores <- Map(names(key), key, f = function(item, sign) {
      y <- unname(completed[, item])
      own <- answer_scores(model$codes[[item]])
      if (length(own) > 0) {
        return((if (sign > 0) own else sum(range(own)) - own)[y])
      }
      unit <- if (mixed) stats::sd(responses[, item], na.rm = TRUE)
      sign * y / if (isTRUE(unit > 0)) unit else 1
    })
    total <- Reduce(`+`, scores)
    for (item in owners) rests[[item]] <- (total - scores[[item]])[seen[, item]]
  }
  rests
}

#' Where to cut rest scores into bands of about equal size, keeping ties whole
#'
#' @param rest Numeric vector, from [rest_scores()].
#' @param bands Integer: the most bands. There is at most one for 20 persons.
#' @noRd
rest_cuts <- function(rest, bands) {
  bands <- max(1, min(bands, length(rest) %/% 20))
  rest <- sort(rest)
  # Rounding errors must not break ties.
  ranks <- rank(round(rest / max(abs(rest), 1e-300), 10))
  ends <- which(diff(ceiling(bands * (ranks - 0.5) / length(rest))) > 0)
  (rest[ends] + rest[ends + 1]) / 2
}

#' A function that sorts one group's persons into bands, for each item
#'
#' Missing answers are drawn anew at each draw. A score of the given answers
#' alone would not do: in an adaptive test, which those are betrays the item's
#' own answer. The first draw sets the bands' limits.
#'
#' @inheritParams rest_scores
#' @inheritParams rest_cuts
#' @return A function of `completed`. It gives a list by item of each person's
#'   `rest` score and `band`, and the `count` of bands, which may be 0.
#' @noRd
rest_banding <- function(model, responses, keys, bands) {
  cuts <- last <- NULL
  varies <- anyNA(responses)
  function(completed) {
    if (varies || is.null(last)) {
      rests <- rest_scores(model, responses, completed, keys)
      cuts <<- cuts %||% lapply(rests, rest_cuts, bands)
      last <<- Map(rests, cuts, f = function(rest, cuts) {
        list(
          rest = rest, band = findInterval(rest, cuts) + 1L,
          count = length(cuts) + (length(rest) > 0)
        )
      })
    }
    last
  }
}

#' Sum the columns of a matrix in each band
#'
#' @param banded One item's list, from the function of [rest_banding()].
#' @noRd
band_sums <- function(x, banded) {
  sums <- matrix(0, banded$count, ncol(x))
  if (banded$count > 0) {
    found <- rowsum(x, banded$band)
    sums[as.integer(rownames(found)), ] <- found
  }
  sums
}
