# The statistics that a model should reproduce, as the data and the draws give
# them. In each group they are one vector: the items' cuts, their slopes on the
# covariates, and the lower triangle of their residual covariances. An ordinal
# item's unit is its latent response's residual standard deviation, and a
# continuous item's is the one in the sample.

#' Each group's statistics, estimated without the model
#'
#' @param seed Integer: for [person_pooler()].
#' @param most Number: about how many influence values to keep.
#' @return A list by group of lists:
#'   * `layout`: a data frame of each statistic's `part` (`"cut"`, `"slope"` or
#'     `"covariance"`), `item`, and for a covariance the `other` item;
#'   * `value`: a numeric vector, `NA` where the data give no estimate;
#'   * `influence`: a matrix with a row for each statistic, whose [tcrossprod()]
#'     is their sampling covariance matrix, and `wlsmv`, each row's factor from
#'     [sample_correlation()];
#'   * the `persons` with an answer, and `n`, their weight; each item's `unit`
#'     and `information`, as in [sample_margin()]; and `loadings`, which turn
#'     uncorrelated standardized covariates into the model's.
#' @noRd
sample_statistics <- function(model, seed, most = 4e6) {
  with_optional_seed(seed, lapply(group_respondents(model), function(rows) {
    group_statistics(
      model$responses[rows, item_columns(model), drop = FALSE],
      model$variables$categories[item_columns(model)],
      model$responses[rows, covariate_columns(model), drop = FALSE],
      most / length(model$groups), person_weights(model)[rows],
      variance_root(model, rows)
    )
  }))
}

#' The sample's statistics, with the sampling errors that the model expects
#'
#' They come from copies of the persons, with simulated answers and the same
#' gaps. A statistic that those do not measure keeps its own, and so do all
#' under a survey's design, of which the model knows nothing.
#'
#' @param linear List from [linearize_fit()].
#' @return Its `sample`, with other `influence`.
#' @noRd
expected_errors <- function(model, linear, seed) {
  if (is_adjusted(model)) {
    return(linear$sample)
  }
  wanted <- 4000 * min(length(model$groups), 4)
  copies <- ceiling(wanted / length(unlist(group_respondents(model))))
  simulate <- response_simulator(model)
  model$responses <- with_optional_seed(seed, do.call(
    rbind, replicate(copies, simulate(linear$point), simplify = FALSE)
  ))
  model$group <- rep(model$group, copies)
  Map(linear$sample, sample_statistics(model, seed), f = function(own, copied) {
    lost <- is.na(copied$value) & !is.na(own$value)
    own$influence <- cbind(
      sqrt(copies) * narrow_influence(copied)$influence,
      if (any(lost)) lost * own$influence
    )
    own
  })
}

#' @inheritParams sample_statistics
#' @param y,x Numeric matrices: persons by items, and by covariates.
#' @param categories Integer vector: 0 for continuous items, which come first.
#' @param weights Numeric vector: the persons' sampling weights.
#' @param root Function from `variance_root()`.
#' @return One element of the list of [sample_statistics()].
#' @noRd
group_statistics <- function(y, categories, x, most, weights = rep(1, nrow(y)),
                             root = identity) {
  n <- sum(weights)
  check_host_memory(
    24 * n * sum(pmax(categories, 2) + ncol(x)) + 2000 * ncol(y)^2,
    "Estimating the correlations", "Check a fit to fewer persons or items."
  )
  decomposition <- qr(sqrt(weights) * cbind(1, x))
  kept <- seq_len(decomposition$rank)[-1]
  # With these signs, copies of the same persons have the same basis.
  basis <- sqrt(n / weights) * qr.Q(decomposition)[, kept, drop = FALSE] *
    rep(sign(diag(decomposition$qr)[kept]), each = nrow(y))
  # Equal covariates must give equal rows, whatever the rounding.
  basis <- round(basis, 10)
  margins <- lapply(seq_along(categories), function(j) {
    sample_margin(y[, j], categories[j], basis, weights)
  })
  layout <- statistic_layout(categories, ncol(basis))
  terms <- length(root(weights))
  shorten <- person_pooler(terms, max(500, most %/% nrow(layout)))
  pool <- function(influence) shorten(root(influence))
  value <- rep(NA_real_, nrow(layout))
  wlsmv <- rep(1, nrow(layout))
  influence <- matrix(0, nrow(layout), length(pool(weights)))

  usable <- which(lengths(margins) > 0)
  for (j in usable) {
    margin <- margins[[j]]
    own <- which(layout$item == j & layout$other %in% c(NA, j))
    value[own] <- c(margin$cuts, margin$slopes, if (categories[j]) NA else 1)
    influence[own[!is.na(value[own])], ] <- t(pool(margin$influence))
  }
  pairs <- layout$item > layout$other &
    layout$item %in% usable & layout$other %in% usable
  for (k in which(pairs)) {
    pair <- sample_covariance(
      margins[[layout$other[k]]], margins[[layout$item[k]]]
    )
    if (!is.null(pair)) {
      value[k] <- pair$estimate
      wlsmv[k] <- pair$wlsmv
      influence[k, ] <- pool(pair$influence)
    }
  }
  list(
    layout = layout, value = value, influence = influence, wlsmv = wlsmv, n = n,
    persons = nrow(y),
    unit = vapply(margins, function(margin) margin$unit %||% NA_real_, 0),
    information = lapply(margins, `[[`, "information"),
    loadings = crossprod(weights * x, basis) / n
  )
}

#' The order of one group's statistics
#'
#' @inheritParams group_statistics
#' @param covariates Integer: how many there are.
#' @return The `layout` of [sample_statistics()].
#' @noRd
statistic_layout <- function(categories, covariates) {
  items <- seq_along(categories)
  cuts <- rep(items, pmax(categories - 1, 1))
  slopes <- rep(items, covariates)
  cells <- which(lower.tri(diag(length(items)), diag = TRUE), arr.ind = TRUE)
  sizes <- c(length(cuts), length(slopes), nrow(cells))
  data.frame(
    part = rep(c("cut", "slope", "covariance"), sizes),
    item = c(cuts, slopes, cells[, 1]),
    other = c(rep(NA, sizes[1] + sizes[2]), cells[, 2])
  )
}

#' A correlation as a covariance, which varies with a continuous item's variance
#'
#' @inheritParams sample_correlation
#' @return As [sample_correlation()].
#' @noRd
sample_covariance <- function(first, second) {
  pair <- sample_correlation(first, second)
  for (margin in list(first, second)) {
    if (!is.null(pair) && !is.na(margin$unit)) {
      pair$influence <- pair$influence +
        pair$estimate / 2 * margin$influence[, ncol(margin$influence)]
    }
  }
  pair
}

#' A function that adds up persons' influences in pools, to bound the memory
#'
#' With random signs, sums of squares and products keep their expectations.
#'
#' @param n Integer: the number of persons.
#' @param pools Integer: the most pools.
#' @return A function of a vector or matrix by persons, giving one by pools.
#' @noRd
person_pooler <- function(n, pools) {
  if (n <= pools) {
    return(identity)
  }
  signs <- sample(c(-1, 1), n, replace = TRUE)
  pool <- rep_len(seq_len(pools), n)
  function(x) rowsum(signs * x, pool, reorder = FALSE)
}

#' The statistics that draws imply for one group
#'
#' @param sample List from [sample_statistics()].
#' @return A numeric matrix: statistics by draws.
#' @noRd
implied_statistics <- function(model, draws, sample, group) {
  own <- sample[[group]]
  layout <- split(own$layout, own$layout$part)
  parts <- c(
    "mean", "slopes", "conditional", "conditional_variance", "thresholds"
  )
  moments <- implied_moments(model, group, parts, item_columns(model))(draws)
  by_item <- function(x, item) x[item, , drop = FALSE]
  unit <- sqrt(moments$conditional_variance)
  unit[!is.na(own$unit), ] <- own$unit[!is.na(own$unit)]
  continuous <- sum(model$variables$kind == "continuous")
  cuts <- rbind(
    matrix(0, continuous, nrow(draws)), do.call(rbind, moments$thresholds)
  )
  slopes <- (t(own$loadings) %x% diag(nrow(unit))) %*%
    matrix(moments$slopes, ncol = nrow(draws))
  pairs <- layout$covariance
  cells <- pairs$item + nrow(unit) * (pairs$other - 1)
  unname(rbind(
    cuts - by_item(moments$mean, layout$cut$item), slopes,
    by_item(matrix(moments$conditional, ncol = nrow(draws)), cells) /
      by_item(unit, pairs$other)
  ) / by_item(unit, own$layout$item))
}

#' Where each covariance is among a group's statistics
#'
#' @param layout Data frame from [statistic_layout()].
#' @return A symmetric matrix of positions: items by items.
#' @noRd
covariance_places <- function(layout) {
  at <- which(layout$part == "covariance")
  places <- diag(max(layout$item))
  places[cbind(layout$item[at], layout$other[at])] <- at
  places[cbind(layout$other[at], layout$item[at])] <- at
  places
}
