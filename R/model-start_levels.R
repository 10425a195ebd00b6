# Guesses at two levels. Each item's proxies are split into its clusters' means
# and the rest, and the random parts are then guessed as observed variables are.

# A model's `variables`, with the random parts as continuous ones.
with_observed_parts <- function(variables) {
  variables$kind[is_part(variables)] <- "continuous"
  variables
}

#' Split one group's summary between the levels
#'
#' @param summary List from `summarize_group()`, with every person's proxies.
#' @param cluster Integer vector: those persons' clusters.
#' @return `summary`, extended by the random parts.
#' @noRd
split_summary <- function(summary, cluster, variables) {
  cluster <- match(cluster, unique(cluster))
  unit_length <- function(x) x / sqrt(max(mean(x^2), 1e-12))
  # An ordinal item's latent response has about this SD.
  sds <- ifelse(is.na(summary$sd), 1.3, summary$sd)
  for (v in which(is_part(variables))) {
    j <- match(variables$part_of[v], variables$name)
    proxy <- numeric(length(cluster))
    if (is_item_part(variables)[v]) {
      x <- summary$proxies[, j]
      counts <- tabulate(cluster[x != 0], max(cluster))
      proxy <- (rowsum(x, cluster) / pmax(counts, 1))[cluster]
      rest <- (x - proxy) * (x != 0)
      within <- sum(rest^2) / max(sum(counts) - sum(counts > 0), 1) /
        max(mean(x[x != 0]^2), 1e-12, na.rm = TRUE)
      icc <- min(max(1 - within, 0.03), 0.9)
      summary$proxies[, j] <- unit_length(rest)
      summary$sd[j] <- summary$sd[j] * sqrt(1 - icc)
      whole <- if (is.na(summary$sd[j])) sds[j] / sqrt(1 - icc) else sds[j]
      summary$sd[v] <- whole * sqrt(icc)
    } else {
      source <- match(variables$slope_on[v], variables$name)
      items <- which(variables$kind %in% c("continuous", "ordinal"))
      summary$sd[v] <- 0.2 * mean(sds[if (j %in% items) j else items]) /
        sds[source]
    }
    summary$proxies <- cbind(summary$proxies, unit_length(proxy))
  }
  summary
}
