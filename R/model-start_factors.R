# Guesses at each factor's standardized loadings, from the proxies of its
# indicators.

#' Order factors so that each follows its indicators, and broad ones come first
#'
#' @param table Data frame: one group's rows.
#' @param factors Integer vector: the latent variables.
#' @return `factors`, reordered.
#' @noRd
factor_order <- function(table, factors) {
  loadings <- table[table$op == "=~", c("row", "col")]
  breadth <- tabulate(loadings$col, max(factors, 1L))[factors]
  waiting <- factors[order(breadth, decreasing = TRUE)]
  done <- integer()
  while (length(waiting) > 0) {
    ready <- setdiff(waiting, loadings$col[loadings$row %in% waiting])
    if (length(ready) == 0) {
      abort("Some factors are indicators of each other; write such a loop with
             {.code ~}.")
    }
    done <- c(done, ready)
    waiting <- setdiff(waiting, ready)
  }
  done
}

#' Which variables the model keeps uncorrelated with a given one
#'
#' @param table Data frame: one group's rows.
#' @param others Integer vector of factors.
#' @return A logical vector along `others`.
#' @noRd
is_orthogonal <- function(table, variable, others) {
  active <- !table$fixed %in% 0
  dependent <- table$row[active & table$kind == "path"]
  pair <- active & table$kind == "covariance" &
    (table$row == variable | table$col == variable)
  !variable %in% dependent &
    !others %in% c(dependent, table$row[pair], table$col[pair])
}

#' Estimate each factor's correlations with its indicators, and its proxy
#'
#' @param table Data frame: one group's rows.
#' @param proxies Numeric matrix: persons by observed variables.
#' @param earlier Numeric vector: each row's guess from a tie to earlier groups.
#' @param choice The group's part of the `choice` of `guess_start()`, or `NULL`.
#' @return A list: `proxies` with the factors' added, `correlations` by row
#'   (`NA` except on loadings), the `factors` in order, and the group's `axes`
#'   and `leads`, as in `guess_start()`.
#' @noRd
measure_factors <- function(table, variables, proxies, earlier, choice) {
  factors <- factor_order(table, which(variables$kind == "latent"))
  axes <- integer(nrow(variables))
  leads <- logical(nrow(variables))
  n_observed <- ncol(proxies)
  proxies <- cbind(proxies, matrix(0, nrow(proxies), length(factors)))
  loadings <- matrix(0, ncol(proxies), length(factors))
  correlations <- rep(NA_real_, nrow(table))
  for (f in factors) {
    rows <- which(table$op == "=~" & table$col == f & !table$fixed %in% 0)
    if (length(rows) == 0) {
      next
    }
    items <- table$row[rows]
    rivals <- factors[is_orthogonal(table, f, factors)] - n_observed
    explained <- loadings[items, rivals, drop = FALSE]
    loading <- principal_axis(proxies[, items, drop = FALSE], explained)
    tied <- ifelse(is.na(earlier), tie_means(correlations, table$tie), earlier)
    tied <- tied[rows]
    leads[f] <- all(is.na(tied))
    if (!is.null(choice)) {
      others <- other_axes(proxies, items, n_observed, explained, loading)
      axes[f] <- ncol(others) * leads[f]
      loading <- pick_axis(cbind(loading, others), choice$axis[f], tied)
    }
    loading <- loading * orientation(table[rows, ], loading, tied)
    if (leads[f] && isTRUE(choice$flip[f])) loading <- -loading
    correlations[rows] <- loading
    loadings[items, f - n_observed] <- loading
    proxies[, f] <- proxies[, items, drop = FALSE] %*% loading / sum(loading^2)
  }
  list(
    proxies = proxies, correlations = correlations, factors = factors,
    axes = axes, leads = leads
  )
}

#' One factor's standardized loadings, by power iteration with communalities
#'
#' @param proxies Numeric matrix: persons by indicators.
#' @param explained Numeric matrix: the indicators' loadings on factors that are
#'   orthogonal to this one.
#' @return A numeric vector without zeros, of arbitrary overall sign.
#' @noRd
principal_axis <- function(proxies, explained) {
  if (ncol(proxies) == 1) {
    return(0.8)
  }
  diagonal <- colMeans(proxies^2) - rowSums(explained^2)
  off_diagonal_times <- function(x) {
    drop(crossprod(proxies, proxies %*% x) / nrow(proxies) -
      explained %*% crossprod(explained, x)) - diagonal * x
  }
  # Irregular weights cannot be orthogonal to a balanced pattern of keys.
  loading <- 0.3 + 0.4 / seq_along(diagonal)
  for (sweep in seq_len(20)) {
    # A unit diagonal keeps the first sweeps away from negative eigenvalues.
    communality <- if (sweep <= 12) 1 else loading^2
    image <- off_diagonal_times(loading) + communality * loading
    loading <- image / sqrt(max(sum(image * loading), 1e-3))
    loading <- pmin(pmax(loading, -0.95), 0.95)
  }
  usable_loadings(loading)
}

#' @param x Numeric vector or matrix of standardized loadings.
#' @return `x`, kept away from 0 and 1 in size.
#' @noRd
usable_loadings <- function(x) {
  ifelse(x < 0, -1, 1) * pmin(pmax(abs(x), 0.05), 0.95)
}

#' Other directions in which a factor may lie
#'
#' A factor whose items form clusters can follow any one of them, or follow what
#' its items share with the rest of the model. Directions that are nearly an
#' earlier one are left out.
#'
#' @param proxies Numeric matrix: persons by variables.
#' @param items Integer vector: the factor's indicators.
#' @param n_observed Integer: how many of the variables are observed.
#' @inheritParams principal_axis
#' @param principal Numeric vector from `principal_axis()`.
#' @return A numeric matrix: indicators by directions.
#' @noRd
other_axes <- function(proxies, items, n_observed, explained, principal) {
  axes <- cbind(principal)
  if (length(items) > 2) {
    correlations <- proxy_correlations(proxies, items, items) -
      tcrossprod(explained)
    outside <- proxy_correlations(
      proxies, items, setdiff(seq_len(n_observed), items)
    )
    candidates <- cbind(
      cluster_axes(correlations, 3 / sqrt(nrow(proxies))),
      if (ncol(outside) > 0) 0.6 * leading_direction(t(outside))
    )
    for (axis in asplit(usable_loadings(candidates), 2)) {
      if (all(congruence(axes, axis) < 0.99)) axes <- cbind(axes, axis)
    }
  }
  unname(axes[, -1, drop = FALSE])
}

#' The loadings on each tight cluster of some items
#'
#' The closest pair stands for a cluster. What it explains is taken out, and the
#' closest pair that is left stands for the next.
#'
#' @param noise Number: correlations below this mark no cluster.
#' @return A numeric matrix: items by up to eight clusters.
#' @noRd
cluster_axes <- function(correlations, noise) {
  through_pair <- function(r, pair) {
    link <- r[pair[1], pair[2]]
    size <- sqrt(max(abs(link), 0.01)) * c(1, if (link < 0) -1 else 1)
    replace(drop(r[, pair] %*% (0.5 / size)), pair, size)
  }
  left <- correlations
  axes <- NULL
  for (cluster in seq_len(8)) {
    diag(left) <- 0
    pair <- arrayInd(which.max(abs(left)), dim(left))[1, ]
    if (cluster > 1 && max(abs(left)) < noise) break
    axes <- cbind(axes, through_pair(correlations, pair))
    left <- left - tcrossprod(through_pair(left, pair))
  }
  axes
}

#' The axis that was chosen, or else the one that agrees best with a tie
#'
#' @param axes Numeric matrix: indicators by axes, the principal one first.
#' @param chosen Integer: how many axes after the first.
#' @param tied Numeric vector: guesses for the loadings' ties, or `NA`.
#' @noRd
pick_axis <- function(axes, chosen, tied) {
  known <- !is.na(tied)
  if (any(known)) {
    agreement <- congruence(axes[known, , drop = FALSE], tied[known])
    return(axes[, order(-agreement)[1]])
  }
  axes[, if (chosen < ncol(axes)) chosen + 1 else 1]
}

#' Choose a factor's sign
#'
#' The first of these to have a preference decides: ties to loadings already
#' guessed, fixed loadings, positive-only priors, `start()` values, the centres
#' of the priors, and a positive first loading.
#'
#' @param rows Data frame: the factor's loadings.
#' @param loading Numeric vector: their standardized values, under either sign.
#' @param tied Numeric vector: guesses for the rows' ties, or `NA`.
#' @return 1 or -1.
#' @noRd
orientation <- function(rows, loading, tied) {
  located <- rows$family %in% c("normal", "student_t")
  preferences <- cbind(
    sign(tied), rows$fixed, rows$positive, rows$start,
    located * rows$prior_a / rows$prior_b^2, seq_along(loading) == 1
  )
  votes <- colSums(preferences * loading, na.rm = TRUE)
  sign(votes[votes != 0][1])
}
