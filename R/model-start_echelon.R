# The items that lead an exploratory block's triangle of loadings, and its
# start.
#
# The posterior is the same whichever items lead, but it is close to normal only
# if they load strongly, and on different factors.

#' Choose each block's leading items from a first solution
#'
#' @inheritParams leading_blocks
#' @param leaders Integer vector from `leading_blocks()`.
#' @param sample List from `read_responses()`.
#' @return A list of vectors along the table: the loadings that are `zero`; a
#'   starting `value` for the others, or `NA`; and `pivot`, the power of a
#'   leading item's last loading that the prior needs if the order is not to
#'   matter (Leung and Drton, 2016).
#' @noRd
echelon_start <- function(table, bundles, leaders, sample, options) {
  summaries <- summarize_groups(sample)
  start <- list(
    zero = logical(nrow(table)), value = rep(NA_real_, nrow(table)),
    pivot = integer(nrow(table))
  )
  for (block in unique(leaders)) {
    rows <- block_loadings(table, bundles, block)
    items <- table$row[rows[, 1]]
    shared <- tabulate(table$parameter)[table$parameter[rows[, 1]]] >=
      sum(leaders == block)
    check_block_size(table, rows, shared, sample$variables)
    summary <- summaries[[table$group[rows[1]]]]
    loadings <- first_solution(summary$proxies[, items], ncol(rows))
    unique <- sqrt(1 - rowSums(loadings^2))
    # Pivoting takes the strongest item, then the strongest in what is left.
    decomposition <- qr(t(shared * loadings / unique), LAPACK = TRUE)
    leading <- decomposition$pivot[seq_len(ncol(rows))]
    loadings <- loadings %*% qr.Q(decomposition)
    loadings <- t(t(loadings) * sign(diag(loadings[leading, , drop = FALSE])))
    sds <- summary$sd[items]
    sds[is.na(sds)] <- if (is_delta(options)) 1 else 1 / unique[is.na(sds)]
    triangle <- rows[leading, , drop = FALSE]
    start$value[rows] <- loadings * sds
    start$zero[triangle[upper.tri(triangle)]] <- TRUE
    start$pivot[diag(triangle)] <- rev(seq_len(ncol(rows))) - 1L
  }
  start$zero <- table$parameter %in% table$parameter[start$zero]
  start$value[start$zero] <- NA
  start
}

#' Stop at a block that has too many factors for its indicators
#'
#' @param rows Integer matrix from `block_loadings()`.
#' @param shared Logical vector: the indicators that can lead.
#' @noRd
check_block_size <- function(table, rows, shared, variables) {
  latent <- table$rhs[rows[variables$kind[table$row[rows]] == "latent"]]
  if (length(latent) > 0) {
    abort("The indicators of exploratory factors must be observed, which
           {.val {latent[1]}} is not.")
  }
  size <- nrow(rows)
  most <- sum((size - seq_len(size))^2 >= size + seq_len(size))
  most <- min(max(most, 1), sum(shared), 50)
  if (ncol(rows) > most) {
    abort(c(
      "{count_of(ncol(rows), 'exploratory factor')} {?is/are} too many for
       {count_of(size, 'item')}{if (!all(shared)) ' with so few tied'}.",
      i = "These items can identify {most} at most."
    ))
  }
}

#' Standardized loadings by iterated principal axes
#'
#' @param proxies Numeric matrix: persons by items, from `summarize_group()`.
#' @noRd
first_solution <- function(proxies, factors) {
  items <- seq_len(NCOL(proxies))
  reduced <- proxy_correlations(as.matrix(proxies), items, items)
  diag(reduced) <- 0
  diag(reduced) <- apply(abs(reduced), 1, max)
  for (sweep in seq_len(if (length(items) > 300) 2 else 10)) {
    spectrum <- eigen(reduced, symmetric = TRUE)
    sizes <- sqrt(pmax(spectrum$values[seq_len(factors)], 0.05))
    loadings <- t(t(spectrum$vectors[, seq_len(factors), drop = FALSE]) * sizes)
    loadings <- loadings * sqrt(pmin(0.85 / rowSums(loadings^2), 1))
    diag(reduced) <- rowSums(loadings^2)
  }
  loadings
}
