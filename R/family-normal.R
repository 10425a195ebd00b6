# Continuous items, which are their own latent responses.

normal_family <- list(
  name = "normal",
  parameters = function(categories) character(),
  summarize = function(x, categories, kept, ...) summarize_continuous(x, kept),
  simulate = function(latent, ...) latent,
  information = function(mean, ...) rep(1, length(mean)),
  score_series = function(mean, sd, own, correlation) {
    series <- 0 * cpp_step_series(mean, correlation)
    replace(series, row(series) == 1, 1)
  }
)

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
