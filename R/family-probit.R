# Ordinal items, whose normal latent responses are cut at thresholds.

probit_family <- list(
  name = "probit",
  parameters = function(categories) threshold_names(categories),
  summarize = function(...) summarize_ordinal(...),
  simulate = function(latent, own, ...) 1 + findInterval(latent, own),
  probabilities = function(...) between_cuts(standard_cuts(...)),
  information = function(...) kept_information(standard_cuts(...)),
  score_series = function(mean, sd, own, correlation) {
    probit_series(standard_cuts(mean, sd, own), correlation)
  }
)

# The `cuts` of the functions below: a row of increasing z-scores for each mean.
standard_cuts <- function(mean, sd, own, ...) outer(-mean, own, "+") / sd

between_cuts <- function(cuts) normal_mass(cbind(-Inf, cuts), cbind(cuts, Inf))

# These means are the answers' scores. They are 0 where a probability
# underflows.
means_between_cuts <- function(cuts) {
  density <- stats::dnorm(cuts)
  means <- (cbind(0, density) - cbind(density, 0)) / between_cuts(cuts)
  replace(means, !is.finite(means), 0)
}

kept_information <- function(cuts) {
  rowSums(between_cuts(cuts) * means_between_cuts(cuts)^2)
}

# A score is a sum of steps, one at each cut.
probit_series <- function(cuts, correlation) {
  means <- means_between_cuts(cuts)
  jumps <- means[, -1, drop = FALSE] - means[, -ncol(means), drop = FALSE]
  jumps <- jumps / sqrt(pmax(kept_information(cuts), 1e-100))
  t(rowsum(c(jumps) * t(cpp_step_series(cuts, correlation)), c(row(cuts))))
}

# P(X <= a, Y <= b) for standard normals. The arguments are recycled.
bivariate_normal <- function(a, b, rho) {
  size <- length(a + c(b) + c(rho))
  cpp_bivariate_normal(rep_len(a, size), rep_len(b, size), rep_len(rho, size))
}

#' Summarize an ordinal item
#'
#' The proxy is the mean latent response in the chosen category, divided by its
#' variance, which undoes the attenuation of correlations to first order.
#'
#' @param x Double vector of categories.
#' @param kept Integer vector: the elements that get a proxy.
#' @return A list of `mean`, `sd`, `cuts` and `proxy`.
#' @noRd
summarize_ordinal <- function(x, categories, kept, ...) {
  share <- proportions(tabulate(x, categories) + 0.5)
  cuts <- stats::qnorm(cumsum(share)[-categories])
  score <- -diff(c(0, stats::dnorm(cuts), 0)) / share
  proxy <- score[x[kept]] / sum(share * score^2)
  list(mean = NA_real_, sd = NA_real_, cuts = cuts, proxy = proxy)
}

# The standard normal probability of an interval, accurate in both tails.
normal_mass <- function(lower, upper) {
  side <- 1 - 2 * (lower > 0)
  side * (stats::pnorm(side * upper) - stats::pnorm(side * lower))
}

# Replace infinite bounds by ones at which the normal density is zero.
finite_bound <- function(bound) pmin(pmax(bound, -1e3), 1e3)
