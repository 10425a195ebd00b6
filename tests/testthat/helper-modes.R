# Data on which one factor has several modes, and a slow way to find them.

# Clusters of items with these standardized loadings, whose factors correlate
# `r`, cut into `categories` unless that is 0.
cluster_data <- function(n, sizes, loadings, r, categories = 0) {
  k <- length(sizes)
  factors <- draw_rows(n, diag(1 - r, k) + r)[, rep(seq_len(k), sizes)]
  loadings <- rep(rep_len(loadings, k), sizes)
  noise <- matrix(stats::rnorm(length(factors)), n)
  y <- t(loadings * t(factors) + sqrt(1 - loadings^2) * t(noise))
  if (categories > 0) {
    y[] <- findInterval(y, stats::qnorm(seq_len(categories - 1) / categories))
  }
  stats::setNames(as.data.frame(y), paste0("x", seq_len(ncol(y))))
}

on_one_factor <- function(items, factor = "f") {
  paste(factor, "=~", paste(items, collapse = " + "))
}

# The maximum likelihood loadings of continuous items from one start, and their
# log-likelihood.
factanal_from <- function(data, strong) {
  start <- ifelse(names(data) %in% strong, 0.2, 0.95)
  fit <- stats::factanal(data, 1, start = cbind(start))
  list(
    loadings = abs(fit$loadings[, 1]),
    log_lik = -nrow(data) / 2 * fit$criteria[["objective"]]
  )
}
