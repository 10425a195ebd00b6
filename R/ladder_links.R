# Carrying one sample's standardized parameters to the first sample's scale.
#
# Invariance implies three links: an item's thresholds give its latent
# response's mean and spread, the loadings give the factor's spread, and the
# responses' means give the factor's mean. What a link leaves over is a
# difference.

#' The draws of one sample's differences from the first
#'
#' @param reference,own Lists from `standardized_cells()`.
#' @param cells Data frame from `ladder_design()`.
#' @param equal Logical vector: the cells that the ladder ties.
#' @return A numeric matrix of draws by cells, `NA` where there is nothing to
#'   compare.
#' @noRd
sample_differences <- function(reference, own, cells, equal) {
  pair <- list(
    first = reference$value, own = own$value, cells = cells, equal = equal
  )
  state <- link_responses(pair, reference$sd, own$sd)
  state$open <- character()
  for (factor in unique(cells$factor[cells$kind == "loadings"])) {
    state <- link_factor(state, pair, factor)
  }
  for (items in items_sharing_factors(cells)) {
    state <- link_intercepts(state, pair, items)
  }
  at <- which(cells$kind == "residuals" & !cells$item %in% names(state$open))
  state$gaps[, at] <- state$spread[, cells$item[at]] * pair$own[, at] -
    pair$first[, at]
  columns <- match(cells$item, colnames(state$spread))
  state$gaps / pooled_sd(state$spread[, columns])
}

#' The unit of an item's differences
#'
#' With one sample's standard deviation alone, the differences' posteriors would
#' be too skewed for normal intervals.
#'
#' @param spread Numeric matrix: its response's standard deviation, where the
#'   first sample's is 1.
#' @return A numeric matrix.
#' @noRd
pooled_sd <- function(spread) sqrt((1 + spread^2) / 2)

#' The cells of one kind that belong to some items
#'
#' @inheritParams sample_differences
#' @param kind String, of a kind that these items have one of.
#' @param items Character vector.
#' @return An integer vector along `items`.
#' @noRd
item_cells <- function(cells, kind, items) {
  match(items, ifelse(cells$kind == kind, cells$item, NA))
}

#' Find each latent response's mean and spread, on the first sample's scale
#'
#' @param pair List of the `first` and the sample's `own` standardized values,
#'   and of `cells` and `equal`, as in `sample_differences()`.
#' @param first_sd,own_sd Numeric matrices from `standardized_cells()`.
#' @return A list of numeric matrices: `gaps`, draws by cells, and `mean` and
#'   `spread`, draws by items. Those of binary items are `NA`.
#' @noRd
link_responses <- function(pair, first_sd, own_sd) {
  cells <- pair$cells
  at <- which(cells$kind == "intercepts")
  relative <- function(x) {
    x <- x[, at, drop = FALSE] / first_sd[, at]
    colnames(x) <- cells$item[at]
    x
  }
  state <- list(
    gaps = NA * pair$first, mean = relative(pair$own - pair$first),
    spread = relative(own_sd)
  )
  cuts <- which(cells$kind == "thresholds")
  for (own in split(cuts, cells$item[cuts])) {
    item <- cells$item[own[1]]
    state$mean[, item] <- state$spread[, item] <- NA
    if (length(own) == 1) next
    link <- anchored_link(
      pair$first[, own], list(1 + 0 * pair$own[, own], pair$own[, own]),
      pair$equal[own] | sum(pair$equal[own]) < 2
    )
    state$gaps[, own] <- -link$left
    state$mean[, item] <- link$coefficients[, 1]
    state$spread[, item] <- link$coefficients[, 2]
  }
  state
}

#' Match values that differ by one ratio, given their items' spreads
#'
#' @inheritParams link_responses
#' @param at Integer vector: the cells.
#' @param spread Numeric matrix: draws by those cells.
#' @param anchors Logical vector along those cells.
#' @return A list of the draws of the `ratio`, own to first, and the `gaps`.
#' @noRd
link_ratio <- function(pair, at, spread, anchors) {
  unit <- pooled_sd(spread)
  link <- anchored_link(
    pair$first[, at] / unit, list(spread * pair$own[, at] / unit), anchors
  )
  list(ratio = 1 / link$coefficients[, 1], gaps = -link$left * unit)
}

#' Find a factor's spread, and through it those of its binary items
#'
#' A binary item's spread is that of the factor on which it loads most, times
#' the ratio of its standardized loadings. If only such items measure a factor,
#' its spread stays open, and their residuals are compared with each other.
#'
#' @param state List from `link_responses()`.
#' @inheritParams link_responses
#' @param factor String.
#' @return `state`, with more `gaps` and `spread`, and with `open`: the factors
#'   whose spread is open, named by their binary items.
#' @noRd
link_factor <- function(state, pair, factor) {
  cells <- pair$cells
  loadings <- which(cells$kind == "loadings")
  loadings <- loadings[order(-abs(colMeans(pair$first))[loadings])]
  own <- cells$factor[loadings] == factor
  is_binary <- cells$categories[loadings] == 2
  binary <- loadings[own & is_binary & !duplicated(cells$item[loadings])]
  items <- cells$item[binary]
  spread <- pair$first[, binary, drop = FALSE] / pair$own[, binary]
  at <- loadings[own & !is_binary]
  if (any(pair$equal[at])) {
    known <- state$spread[, cells$item[at], drop = FALSE]
    link <- link_ratio(pair, at, known, pair$equal[at])
    state$spread[, items] <- spread * link$ratio
  } else if (length(binary) > 0) {
    at <- item_cells(cells, "residuals", items)
    link <- link_ratio(pair, at, spread, pair$equal[at] | !any(pair$equal[at]))
    state$spread[, items] <- spread / link$ratio
    state$open[items] <- factor
  } else {
    return(state)
  }
  state$gaps[, at] <- link$gaps
  state
}

#' The sets of items that factors connect
#'
#' @inheritParams sample_differences
#' @return A list of character vectors.
#' @noRd
items_sharing_factors <- function(cells) {
  loadings <- cells[cells$kind == "loadings", ]
  items <- match(loadings$item, loadings$item)
  set <- connected_components(
    nrow(loadings), items, items[match(loadings$factor, loadings$factor)]
  )
  lapply(split(loadings$item, set[items]), unique)
}

#' Find the factors' means, from the means of their items' responses
#'
#' A binary item's mean is what makes its thresholds equal. Where its factor's
#' spread is open, that is one more coefficient of the link.
#'
#' @param state List from `link_factor()`.
#' @inheritParams link_responses
#' @param items Character vector: an element of `items_sharing_factors()`.
#' @return `state`, with the intercepts' `gaps`.
#' @noRd
link_intercepts <- function(state, pair, items) {
  cells <- pair$cells
  means <- state$mean[, items, drop = FALSE]
  term <- function(items, values) {
    x <- array(0, dim(means), dimnames(means))
    x[, items] <- values
    x
  }
  carried <- function(items) {
    state$spread[, items] * pair$own[, item_cells(cells, "thresholds", items)]
  }
  binary <- intersect(items, cells$item[cells$categories %in% 2])
  means[, binary] <- pair$first[, item_cells(cells, "thresholds", binary)] -
    carried(binary)
  loadings <- which(cells$kind == "loadings" & cells$item %in% items)
  open <- items[items %in% names(state$open)]
  terms <- c(
    lapply(split(loadings, cells$factor[loadings]), function(at) {
      term(cells$item[at], pair$first[, at])
    }),
    lapply(split(open, state$open[open]), function(items) {
      term(items, carried(items))
    })
  )
  at <- item_cells(cells, "intercepts", items)
  state$gaps[, at] <- anchored_link(means, terms, pair$equal[at])$left
  state
}
