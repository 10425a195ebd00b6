# The fit of a two-level model: the answers' correlations within and between
# clusters, beside those of replicates with new clusters.

#' The statistics of one group's answers, as numbers from 1 up
#'
#' Between clusters they are correlations of the clusters' means. An item's with
#' itself is the share of its variance that lies between those means.
#'
#' @param x Numeric matrix: persons by items.
#' @param cluster Integer vector.
#' @param cells Data frame from `level_cells()`.
#' @noRd
level_correlations <- function(x, cluster, cells) {
  cluster <- match(cluster, unique(cluster))
  means <- rowsum(x, cluster, na.rm = TRUE) / rowsum(1 - is.na(x), cluster)
  rest <- x - means[cluster, , drop = FALSE]
  # An item may be constant in a replicate, whose correlations are then NA.
  correlate <- function(x) {
    suppressWarnings(stats::cor(x, use = "pairwise.complete.obs"))
  }
  spread <- function(x) colSums(scale(x, scale = FALSE)^2, na.rm = TRUE)
  between <- correlate(means)
  diag(between) <- 1 - spread(rest) / spread(x)
  at <- cbind(cells$first, cells$second)
  ifelse(cells$level == 1, correlate(rest)[at], between[at])
}

# A data frame of the `first` and `second` item and the `level` of each of
# those.
level_cells <- function(model) {
  items <- item_columns(model)
  own <- model$variables$level[items] == 1
  cells <- expand.grid(second = items, first = items, level = 1:2)
  persons <- own[cells$first] & own[cells$second]
  pair <- cells$first < cells$second
  single <- cells$first == cells$second
  cells[ifelse(cells$level == 1, pair & persons, pair | (single & persons)), ]
}

#' Those statistics in the data and in replicates
#'
#' @return A list: a data frame of `rows` with the `observed` values, and the
#'   matrix of draws by rows that are `replicated`.
#' @noRd
replicate_levels <- function(model, draws, seed) {
  cells <- level_cells(model)
  members <- group_respondents(model)
  compute <- function(responses) {
    unlist(lapply(members, function(rows) {
      x <- responses[rows, item_columns(model), drop = FALSE]
      level_correlations(x, model$cluster[rows], cells)
    }))
  }
  replicate_at <- response_simulator(model)
  replicated <- with_optional_seed(seed, do.call(rbind, lapply(
    seq_len(nrow(draws)), function(i) compute(replicate_at(draws[i, ]))
  )))
  names <- model$variables$name
  rows <- data.frame(
    lhs = names[cells$first], rhs = names[cells$second],
    group = rep(seq_along(members), each = nrow(cells)), level = cells$level,
    observed = compute(model$responses)
  )
  kept <- is.finite(rows$observed) & colSums(is.finite(replicated)) > 1
  list(rows = rows[kept, ], replicated = replicated[, kept, drop = FALSE])
}

# What `residuals()` gives for two levels.
level_residuals <- function(model, draws, level, seed) {
  if (!is_two_level(model)) {
    abort("{.code type = \"levels\"} needs a model with {.code level:} blocks.")
  }
  check_simple_sample(model, "residuals", "Fit it without weights for that.")
  found <- replicate_levels(model, draws, seed)
  gaps <- t(found$rows$observed - t(found$replicated))
  describe <- function(f, ...) apply(gaps, 2, f, ..., na.rm = TRUE)
  end <- function(p) describe(stats::quantile, p, names = FALSE)
  data.frame(
    found$rows,
    implied = colMeans(found$replicated, na.rm = TRUE),
    estimate = describe(mean), sd = describe(stats::sd),
    lower = end((1 - level) / 2), upper = end((1 + level) / 2), row.names = NULL
  )
}

#' Predictive p-values of the sums of those statistics' squared z-scores
#'
#' The data count as one more replicate in the means and SDs, so that they are
#' treated alike.
#'
#' @param checks Character vector: some of `level_checks`.
#' @noRd
level_check <- function(model, draws, seed, checks) {
  found <- replicate_levels(model, draws, seed)
  squares <- scale(rbind(found$rows$observed, found$replicated))^2
  rows <- found$rows
  kind <- level_checks[rows$level + (rows$lhs == rows$rhs)]
  do.call(rbind, lapply(intersect(checks, kind), function(check) {
    sums <- rowSums(squares[, kind == check, drop = FALSE], na.rm = TRUE)
    values <- lapply(sums[-1], function(sum) cbind(sums[1], sum))
    data.frame(check, compare_discrepancies(values))
  }))
}

level_checks <- c("within", "between", "icc")
