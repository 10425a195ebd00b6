# Carrying two samples' standardized parameters to one scale, which favours
# neither: on it, the root mean square of their standard deviations is 1.
#
# Invariance implies three links: an item's thresholds give its latent
# response's means and spreads, the loadings give the factor's spreads, and the
# responses' means give the factor's means. What a link leaves over is a
# difference.
#
# No draw is divided by another. A ratio such as a weak item's difficulty has
# heavy tails, so `a / b = c / d` is tested as `a * d - c * b = 0`.

#' How one sample differs from another
#'
#' @param first,second Lists from `standardized_cells()`.
#' @param cells Data frame from `ladder_design()`.
#' @param equal Logical vector: the cells that the ladder ties.
#' @return A numeric matrix of cells by `estimate` and `sd`, for the second less
#'   the first. It is `NA` where there is nothing to compare.
#' @noRd
sample_differences <- function(first, second, cells, equal) {
  pair <- list(
    first = first$value, second = second$value, cells = cells, equal = equal
  )
  pair$main <- main_loadings(pair)
  state <- link_responses(pair, first$sd, second$sd)
  for (factor in unique(cells$factor[cells$kind == "loadings"])) {
    state <- link_factor(state, pair, factor)
  }
  for (items in items_sharing_factors(cells)) {
    state <- link_intercepts(state, pair, items)
  }
  open <- cells$item[pair$main[cells$factor[pair$main] %in% names(state$open)]]
  at <- which(cells$kind == "residuals" & !cells$item %in% open)
  both <- carried(pair, at, state$spreads)
  state$found[at, ] <- mean_and_sd(both$second - both$first)
  at <- pair$main[is_reversed(pair, pair$main)]
  state$found[at, ] <- mean_and_sd(columns_of(pair$second - pair$first, at))
  state$found
}

# The prior standard deviations of log ratios between two samples. That of `any`
# spread only keeps it finite. With probability 0.95, the residual standard
# deviations of a factor's binary items are within a factor of 2 on the whole,
# and each is within a factor of 2.7 of that.
ratio_sds <- list(any = 2, all_residuals = 0.35, one_residual = 0.5)

columns_of <- function(x, at) x[, at, drop = FALSE]

mean_and_sd <- function(x) cbind(colMeans(x), sqrt(column_variances(x)))

#' The cells of one kind that belong to some items
#'
#' @inheritParams sample_differences
#' @param kind String, of a kind that these items have one of.
#' @return An integer vector along `items`.
#' @noRd
item_cells <- function(cells, kind, items) {
  match(items, ifelse(cells$kind == kind, cells$item, NA))
}

#' Some cells' values, in units of their items' pooled spread
#'
#' @inheritParams link_responses
#' @param at Integer vector: the cells.
#' @param spreads List of `first` and `second`: numeric matrices of draws by
#'   items, which name their columns.
#' @return A list like `spreads`, of draws by those cells.
#' @noRd
carried <- function(pair, at, spreads) {
  Map(pair[names(spreads)], spreads, f = function(values, spread) {
    columns_of(values, at) * columns_of(spread, pair$cells$item[at])
  })
}

#' Find each latent response's spreads, and the difference of its means
#'
#' @param pair List of the `first` and `second` sample's standardized values, of
#'   `cells` and `equal` as in `sample_differences()`, and of the cells `main`
#'   from `main_loadings()`.
#' @param first_sd,second_sd Numeric matrices from `standardized_cells()`.
#' @return A list of `found`, as `sample_differences()` gives it; `spreads`, as
#'   in `carried()`; and `mean`, a matrix like those. Binary items' are `NA`.
#' @noRd
link_responses <- function(pair, first_sd, second_sd) {
  cells <- pair$cells
  at <- which(cells$kind == "intercepts")
  by_item <- function(x) `colnames<-`(columns_of(x, at), cells$item[at])
  spreads <- pooled_spreads(by_item(first_sd), by_item(second_sd))
  state <- list(
    found = matrix(NA_real_, nrow(cells), 2), spreads = spreads,
    mean = by_item((pair$second - pair$first) / first_sd) * spreads$first
  )
  cuts <- which(cells$kind == "thresholds")
  for (own in split(cuts, cells$item[cuts])) {
    link <- list(first = NA, second = NA, mean = NA)
    if (length(own) > 1) {
      link <- link_thresholds(
        columns_of(pair$first, own), columns_of(pair$second, own),
        pair$equal[own] | sum(pair$equal[own]) < 2
      )
      state$found[own, ] <- cbind(link$estimate, link$sd)
    }
    item <- cells$item[own[1]]
    state$spreads <- set_spreads(state$spreads, item, link)
    state$mean[, item] <- link$mean
  }
  state
}

#' Match an item's thresholds
#'
#' The further they lie apart in one sample's standard deviations, the larger is
#' the other's spread.
#'
#' @param first,second Numeric matrices: draws by standardized thresholds.
#' @inheritParams anchored_link
#' @return The list of `anchored_link()`, with the draws of the response's
#'   `first` and `second` spread and of the difference of its `mean`.
#' @noRd
link_thresholds <- function(first, second, anchors) {
  link <- anchored_link(function(x) {
    spreads <- spreads_in_ratio(x[1])
    spreads$second * second - spreads$first * first + x[2]
  }, anchors, c(ratio_sds$any, Inf))
  average <- link$weight / sum(link$weight)
  place <- colMeans(first + second)
  slope <- average * (place - sum(average * place))
  spreads <- pooled_spreads(second %*% slope, first %*% slope)
  mean <- spreads$first * first %*% average -
    spreads$second * second %*% average
  c(link, spreads, list(mean = mean))
}

#' Find a factor's spreads, and through them those of its binary items
#'
#' If only such items measure a factor, its spreads stay open, and their
#' residuals are compared with each other.
#'
#' @param state List from `link_responses()`.
#' @inheritParams link_responses
#' @return `state`, with more `found` and `spreads`, and with the list `open`:
#'   by factor, the log ratio of spreads that would make those residuals equal.
#' @noRd
link_factor <- function(state, pair, factor) {
  cells <- pair$cells
  binary <- pair$main[cells$factor[pair$main] == factor]
  items <- cells$item[binary]
  spreads_at <- binary_spreads(pair, binary)
  at <- which(
    cells$kind == "loadings" & cells$factor == factor & cells$categories != 2
  )
  if (any(pair$equal[at])) {
    both <- carried(pair, at, state$spreads)
    link <- anchored_link(function(x) {
      spreads <- spreads_in_ratio(x)
      both$second / spreads$second - both$first / spreads$first
    }, pair$equal[at], ratio_sds$any)
    size <- link$weight * colMeans(both$first + both$second)
    spreads <- pooled_spreads(both$first %*% size, both$second %*% size)
  } else if (length(binary) > 0) {
    at <- item_cells(cells, "residuals", items)
    link <- anchored_link(function(x) {
      both <- carried(pair, at, spreads_at(spreads_in_ratio(x)))
      both$second - both$first
    }, pair$equal[at] | !any(pair$equal[at]), ratio_sds$any)
    state$open[[factor]] <- link$coefficients
    spreads <- spreads_in_ratio(link$coefficients)
  } else {
    return(state)
  }
  state$spreads <- set_spreads(state$spreads, items, spreads_at(spreads))
  state$found[at, ] <- cbind(link$estimate, link$sd)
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
#' A binary item's means are what make its thresholds equal. Where its factor's
#' spreads are open, their ratio is one more coefficient of the link. Items of
#' like difficulty say little about it, so its prior is that their residuals are
#' roughly equal on the whole.
#'
#' @param state List from `link_factor()`.
#' @inheritParams link_responses
#' @param items Character vector: an element of `items_sharing_factors()`.
#' @return `state`, with the intercepts `found`.
#' @noRd
link_intercepts <- function(state, pair, items) {
  cells <- pair$cells
  loadings <- which(cells$kind == "loadings" & cells$item %in% items)
  factors <- unique(cells$factor[loadings])
  open <- intersect(factors, names(state$open))
  mains <- lapply(open, function(x) pair$main[cells$factor[pair$main] == x])
  spreads_at <- lapply(mains, binary_spreads, pair = pair)
  binary <- intersect(items, cells$item[pair$main])
  residuals <- item_cells(cells, "residuals", binary)
  conditioned <- given_like_residuals(
    carried(pair, residuals, state$spreads),
    ifelse(pair$equal[residuals], ratio_sds$one_residual, Inf)
  )
  gaps <- function(x) {
    spreads <- state$spreads
    for (k in seq_along(open)) {
      spreads <- set_spreads(
        spreads, cells$item[mains[[k]]], spreads_at[[k]](spreads_in_ratio(x[k]))
      )
    }
    means <- columns_of(state$mean, items)
    cuts <- carried(pair, item_cells(cells, "thresholds", binary), spreads)
    means[, binary] <- cuts$first - cuts$second
    for (k in seq_along(factors)) {
      at <- loadings[cells$factor[loadings] == factors[k]]
      both <- carried(pair, at, spreads)
      means[, cells$item[at]] <- means[, cells$item[at]] -
        x[length(open) + k] * (both$first + both$second) / 2
    }
    means[, binary] <- conditioned(columns_of(means, binary))
    means
  }
  at <- item_cells(cells, "intercepts", items)
  link <- anchored_link(
    gaps, pair$equal[at],
    rep(c(ratio_sds$all_residuals, Inf), lengths(list(open, factors))),
    c(unlist(state$open[open], use.names = FALSE), numeric(length(factors)))
  )
  state$found[at, ] <- cbind(link$estimate, link$sd)
  state
}
