# Guesses at one group's paths, variances and covariances.
#
# Every variable gets a column of proxies whose mean products estimate the
# correlations between variables; a factor's is a weighted sum of its
# indicators'. So no items-by-items matrix is formed, and the cost is linear in
# the number of answers.

max_proxy_rows <- 5000L

#' Summarize one group's responses
#'
#' @param persons Integer vector: the group's rows.
#' @param sample List from `read_responses()`.
#' @return A list, by observed variable: numeric vectors `mean` and `sd`, the
#'   list `cuts` of normal quantiles, and the matrix `proxies`.
#' @noRd
summarize_group <- function(persons, sample) {
  # The golden ratio spreads a subsample without aliasing periodic row orders.
  kept <- utils::head(
    order((seq_along(persons) * (sqrt(5) - 1) / 2) %% 1), max_proxy_rows
  )
  columns <- lapply(seq_len(ncol(sample$responses)), function(j) {
    x <- sample$responses[persons, j]
    categories <- sample$variables$categories[j]
    column <- if (categories > 0) {
      summarize_ordinal(x, categories, kept)
    } else {
      summarize_continuous(x, kept)
    }
    seen <- !is.na(column$proxy)
    column$proxy <- ifelse(seen, column$proxy / mean(seen), 0)
    column
  })
  list(
    mean = vapply(columns, `[[`, 0, "mean"),
    sd = vapply(columns, `[[`, 0, "sd"),
    cuts = lapply(columns, `[[`, "cuts"),
    proxies = do.call(cbind, lapply(columns, `[[`, "proxy"))
  )
}

#' Summarize an ordinal item
#'
#' The proxy is the mean latent response in the chosen category, divided by its
#' variance, which undoes the attenuation of correlations to first order.
#'
#' @param x Double vector of categories.
#' @param categories Integer.
#' @param kept Integer vector: the elements that get a proxy.
#' @return A list of `mean`, `sd`, `cuts` and `proxy`.
#' @noRd
summarize_ordinal <- function(x, categories, kept) {
  share <- proportions(tabulate(x, categories) + 0.5)
  cuts <- stats::qnorm(cumsum(share)[-categories])
  score <- -diff(c(0, stats::dnorm(cuts), 0)) / share
  proxy <- score[x[kept]] / sum(share * score^2)
  list(mean = NA_real_, sd = NA_real_, cuts = cuts, proxy = proxy)
}

#' Summarize a continuous variable
#'
#' @inheritParams summarize_ordinal
#' @return A list of `mean`, `sd` and `proxy`.
#' @noRd
summarize_continuous <- function(x, kept) {
  mean <- mean(x, na.rm = TRUE)
  sd <- stats::sd(x, na.rm = TRUE)
  if (!isTRUE(sd > 1e-100)) {
    sd <- 1
  }
  list(mean = mean, sd = sd, proxy = (x[kept] - mean) / sd)
}

#' Guess one group's paths, variances and covariances
#'
#' @param table Data frame: the group's rows.
#' @param variables Data frame of `name`, `kind` and `categories`.
#' @param summary List from `summarize_group()`.
#' @param earlier Numeric vector: each row's guess from a tie to earlier groups.
#' @return A numeric vector, `NA` for intercepts and thresholds.
#' @noRd
guess_structure <- function(table, variables, summary, earlier) {
  factors <- factor_order(table, which(variables$kind == "latent"))
  measured <- measure_factors(table, factors, summary$proxies, earlier)
  standard <- standardized_paths(table, measured)
  sd <- total_sds(table, factors, summary$sd, standard)

  guess <- rep(NA_real_, nrow(table))
  path <- table$kind == "path"
  guess[path] <- standard$paths[path] *
    sd[table$row[path]] / sd[table$col[path]]
  residual <- sd^2 * standard$unexplained
  variance <- is_variance(table)
  guess[variance] <- residual[table$row[variance]]
  fixed <- variance & !is.na(table$fixed)
  residual[table$row[fixed]] <- table$fixed[fixed]

  guess[is_covariance(table)] <- 0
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
  products <- crossprod(proxies[, i, drop = FALSE], proxies[, j, drop = FALSE])
  pmin(pmax(products / nrow(proxies), -0.9), 0.9)
}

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
#' @param variable Integer.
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
#' @inheritParams guess_structure
#' @param factors Integer vector from `factor_order()`.
#' @param proxies Numeric matrix: persons by observed variables.
#' @return A list: `proxies` with the factors' added, `correlations` by row
#'   (`NA` except on loadings), and `factors`.
#' @noRd
measure_factors <- function(table, factors, proxies, earlier) {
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
    loading <- principal_axis(
      proxies[, items, drop = FALSE], loadings[items, rivals, drop = FALSE]
    )
    tied <- ifelse(is.na(earlier), tie_means(correlations, table$tie), earlier)
    loading <- loading * orientation(table[rows, ], loading, tied[rows])
    correlations[rows] <- loading
    loadings[items, f - n_observed] <- loading
    proxies[, f] <- proxies[, items, drop = FALSE] %*% loading / sum(loading^2)
  }
  list(proxies = proxies, correlations = correlations, factors = factors)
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
  ifelse(loading < 0, -1, 1) * pmax(abs(loading), 0.05)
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
#' @inheritParams measure_factors
#' @param observed Numeric vector: sample standard deviations, `NA` for ordinal
#'   items.
#' @param standard List from `standardized_paths()`.
#' @return A numeric vector.
#' @noRd
total_sds <- function(table, factors, observed, standard) {
  residual <- rep(1, length(standard$unexplained))
  fixed <- which(is_variance(table) & table$fixed > 0)
  residual[table$row[fixed]] <- table$fixed[fixed]
  sd <- sqrt(residual / standard$unexplained)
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
