# How each group's aligned parameters differ from those of the other groups.

#' @param items List from `configural_items()`.
#' @param found List from `on_scale_of()`.
#' @return The data frame `parameters` of [align_groups()].
#' @noRd
parameter_differences <- function(items, found, level) {
  cells <- items$cells
  values <- aligned_values(items, found)
  shown <- order(match(cells$kind, ladder_kinds))
  shown <- shown[rowSums(items$weights)[shown] > 0]
  table <- do.call(rbind, lapply(shown, function(i) {
    seen <- items$weights[i, ] > 0
    own <- values[, i, seen] * if (cells$kind[i] == "thresholds") -1 else 1
    data.frame(
      kind = cells$kind[i], item = cells$item[i],
      parameter = paste0(cells$lhs[i], cells$op[i], cells$rhs[i]),
      group = names(which(seen)), aligned = colMeans(own) * cells$unit[i],
      gaps_from_the_rest(own)
    )
  }))
  # A factor's only item is equal in all groups, but for the search's tolerance.
  table[table$sd < 1e-4, c("estimate", "sd")] <- 0
  joint_intervals(table, level)
}

#' The items' parameters, given the groups' factor means and variances
#'
#' @inheritParams parameter_differences
#' @return An array like `items$values`.
#' @noRd
aligned_values <- function(items, found) {
  cells <- items$cells
  values <- items$values
  factor <- match(cells$factor, aligned_factors(cells))
  at <- which(cells$kind == "loadings")
  values[, at, ] <- values[, at, ] / found$sd[, factor[at], ]
  terms <- location_terms(cells)
  for (k in seq_len(nrow(terms))) {
    i <- terms$location[k]
    j <- terms$loading[k]
    values[, i, ] <- values[, i, ] - values[, j, ] * found$mean[, factor[j], ]
  }
  values
}

#' Each column less the weighted mean of the others that are not outliers
#'
#' @param values Numeric matrix: draws by groups.
#' @return A list of the numeric vectors `estimate` and `sd`.
#' @noRd
gaps_from_the_rest <- function(values) {
  means <- colMeans(values)
  covariance <- stats::cov(values)
  variances <- pmax(diag(covariance), 1e-12)
  without_outliers(anchors = rep(TRUE, ncol(values)), function(anchors) {
    weights <- proportions(anchors / variances)
    shared <- drop(covariance %*% weights)
    variance <- pmax(variances - 2 * shared + sum(weights * shared), 0)
    list(
      estimate = (means - sum(weights * means)) / (1 - weights),
      sd = sqrt(variance) / (1 - weights)
    )
  })
}
