# Guesses at one group's paths, variances and covariances.
#
# Every variable gets a column of proxies whose mean products estimate the
# correlations between variables; a factor's is a weighted sum of its
# indicators'. So no items-by-items matrix is formed, and the cost is linear in
# the number of answers.

max_proxy_rows <- 5000L

#' @param sample List from `read_responses()`.
#' @return A list by group of what `summarize_group()` gives.
#' @noRd
summarize_groups <- function(sample) {
  persons <- setdiff(seq_along(sample$group), sample$empty_rows)
  lapply(group_members(sample, persons), summarize_group, sample)
}

#' Summarize one group's responses
#'
#' @param persons Integer vector: the group's rows.
#' @param sample List from `read_responses()`.
#' @return A list, by observed variable: numeric vectors `mean`, `sd` and
#'   `gain`, the lists `cuts` of normal quantiles and `own`, and the matrix
#'   `proxies`.
#' @noRd
summarize_group <- function(persons, sample) {
  # The golden ratio spreads a subsample without aliasing periodic row orders.
  kept <- utils::head(
    order((seq_along(persons) * (sqrt(5) - 1) / 2) %% 1),
    if (is_two_level(sample)) Inf else max_proxy_rows
  )
  families <- item_families(sample$variables)
  columns <- lapply(seq_len(ncol(sample$responses)), function(j) {
    x <- sample$responses[persons, j]
    # An item that the group never saw has the margins of those who did.
    if (all(is.na(x))) x <- c(x, sample$responses[, j])
    column <- families[[j]]$summarize(
      x, sample$variables$categories[j], kept,
      coded_neighbours(
        sample$responses[persons[kept], , drop = FALSE], j,
        family_names(sample$variables) == "nominal"
      )
    )
    seen <- !is.na(column$proxy)
    column$proxy <- ifelse(seen, column$proxy / mean(seen), 0)
    column
  })
  summary <- list(
    mean = vapply(columns, `[[`, 0, "mean"),
    sd = vapply(columns, `[[`, 0, "sd"),
    cuts = lapply(columns, `[[`, "cuts"),
    own = lapply(columns, `[[`, "own"),
    gain = vapply(columns, function(column) column[["gain"]] %||% 1, 0),
    proxies = do.call(cbind, lapply(columns, `[[`, "proxy"))
  )
  if (!is_two_level(sample)) {
    return(summary)
  }
  split_summary(summary, sample$cluster[persons][kept], sample$variables)
}

#' Guess one group's paths, variances and covariances
#'
#' @param table Data frame: the group's rows.
#' @param summary List from `summarize_group()`.
#' @param measured List from `measure_factors()`.
#' @return A numeric vector, `NA` for intercepts and thresholds.
#' @noRd
guess_structure <- function(table, summary, measured) {
  standard <- standardized_paths(table, measured)
  gain <- summary$gain[table$row]
  standard$paths <- standard$paths * replace(gain, is.na(gain), 1)
  sd <- total_sds(table, measured$factors, summary$sd, standard)

  guess <- rep(NA_real_, nrow(table))
  path <- table$kind == "path"
  guess[path] <- standard$paths[path] *
    sd[table$row[path]] / sd[table$col[path]]
  residual <- sd^2 * standard$unexplained
  variance <- is_variance(table)
  guess[variance] <- residual[table$row[variance]]
  fixed <- variance & !is.na(table$fixed)
  residual[table$row[fixed]] <- table$fixed[fixed]

  guess[table$kind == "scale"] <- 1
  guess[is_covariance(table) | table$kind %in% moderating_kinds] <- 0
  own <- table$kind %in% c("asymptote", "score")
  offset <- cumsum(c(0L, lengths(summary$own)))
  guess[own] <- unlist(summary$own)[offset[table$row[own]] + table$col[own]]
  exogenous <- is_covariance(table) & !table$row %in% table$row[path] &
    !table$col %in% table$row[path]
  i <- table$row[exogenous]
  j <- table$col[exogenous]
  members <- union(i, j)
  correlation <- proxy_correlations(measured$proxies, members, members)
  guess[exogenous] <- 0.8 * sqrt(residual[i] * residual[j]) *
    correlation[cbind(match(i, members), match(j, members))]
  guess
}

#' Estimate correlations from proxies
#'
#' @param proxies Numeric matrix: persons by variables.
#' @param i,j Integer vectors of variables.
#' @return A matrix, `i` by `j`, with entries well inside (-1, 1).
#' @noRd
proxy_correlations <- function(proxies, i, j) {
  x <- proxies[, i, drop = FALSE]
  y <- proxies[, j, drop = FALSE]
  # The proxy of a missing answer is 0.
  sparse <- min(length(i), length(j)) > 100 && mean(x != 0) * mean(y != 0) < 0.1
  products <- if (sparse) sparse_crossprod(x, y) else crossprod(x, y)
  pmin(pmax(products / nrow(proxies), -0.9), 0.9)
}

#' `crossprod()` of two numeric matrices, which skips their zeros
#' @noRd
sparse_crossprod <- function(x, y) {
  products <- matrix(0, ncol(x), ncol(y))
  x <- t(x)
  y <- t(y)
  for (person in seq_len(ncol(x))) {
    i <- which(x[, person] != 0)
    j <- which(y[, person] != 0)
    products[i, j] <- products[i, j] + tcrossprod(x[i, person], y[j, person])
  }
  products
}

#' Regress every variable on its parents, in standardized form
#'
#' @param table Data frame: one group's rows.
#' @param measured List from `measure_factors()`.
#' @return A list: `paths`, by row, and `unexplained`, each variable's share of
#'   residual variance.
#' @noRd
standardized_paths <- function(table, measured) {
  active <- which(table$kind == "path" & !table$fixed %in% 0)
  sources <- unique(table$col[active])
  among <- proxy_correlations(measured$proxies, sources, sources)
  latent <- which(sources %in% measured$factors)
  for (k in latent) {
    among[k, latent[is_orthogonal(table, sources[k], sources[latent])]] <- 0
  }
  diag(among) <- 1

  paths <- numeric(nrow(table))
  unexplained <- rep(1, ncol(measured$proxies))
  for (rows in split(active, table$row[active])) {
    child <- table$row[rows[1]]
    parents <- table$col[rows]
    target <- measured$correlations[rows]
    unknown <- is.na(target)
    target[unknown] <- proxy_correlations(
      measured$proxies, parents[unknown], child
    )
    k <- match(parents, sources)
    spectrum <- eigen(among[k, k, drop = FALSE], symmetric = TRUE)
    slopes <- spectrum$vectors %*%
      (crossprod(spectrum$vectors, target) / pmax(spectrum$values, 0.3))
    explained <- sum(slopes * target)
    paths[rows] <- slopes * sqrt(0.85 / max(explained, 0.85))
    unexplained[child] <- 1 - min(explained, 0.85)
  }
  list(paths = paths, unexplained = unexplained)
}

#' Each variable's standard deviation, on the scale that the fixed values set
#'
#' @param table Data frame: one group's rows.
#' @param factors Integer vector from `factor_order()`.
#' @param observed Numeric vector: sample standard deviations, `NA` for ordinal
#'   items.
#' @param standard List from `standardized_paths()`.
#' @noRd
total_sds <- function(table, factors, observed, standard) {
  residual <- rep(1, length(standard$unexplained))
  fixed <- which(is_variance(table) & table$fixed > 0)
  residual[table$row[fixed]] <- table$fixed[fixed]
  sd <- sqrt(residual / standard$unexplained)
  scales <- table[table$kind == "scale", ]
  sd[scales$row] <- ifelse(is.na(scales$fixed), 1, 1 / scales$fixed)
  sd[which(!is.na(observed))] <- observed[!is.na(observed)]
  for (f in setdiff(factors, table$row[fixed])) {
    markers <- which(table$op == "=~" & table$col == f & table$fixed != 0)
    if (length(markers) > 0) {
      weight <- abs(table$fixed[markers])
      effect <- pmax(abs(standard$paths[markers]), 0.2) * sd[table$row[markers]]
      sd[f] <- sum(weight * effect) / sum(weight^2)
    }
  }
  sd
}
