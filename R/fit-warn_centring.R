# The warning of predictors whose origin lets the thresholds' priors interfere.

# Warn of slopes that the default prior of the thresholds shrinks.
warn_of_centring <- function(fit) {
  shrunk <- fit$model$table[shrunk_slopes(fit$model, free_draws(fit)), ]
  if (nrow(shrunk) > 0) {
    warn_with_remedy(
      "A predictor is far from 0, so the thresholds' default prior shrinks
       {first_few(shrunk$name)}.",
      "Centre {first_few(unique(shrunk$rhs))}, or use
       {.code dp = \"neutral\"}.",
      "ogive_uncentred"
    )
  }
}

#' The slopes of uncentred predictors that the thresholds' priors constrain
#'
#' A normal prior on a threshold adds to a slope's precision in proportion to
#' the square of their posterior covariance. A slope counts if the first
#' thresholds' priors together supply over a fifth of its precision.
#'
#' @return An integer vector: rows of the table.
#' @noRd
shrunk_slopes <- function(model, draws) {
  table <- model$table
  cuts <- table$op == "|" & table$col == 1 &
    table$prior == ogive_priors()[["tau"]]
  scores <- t(t(draws[, table$name[cuts], drop = FALSE]) / table$prior_b[cuts])
  numeric <- setdiff(colnames(model$responses), names(model$codes))
  rows <- which(table$op == "~" & table$parameter > 0 & table$rhs %in% numeric)
  members <- group_respondents(model)
  Filter(x = rows, function(i) {
    x <- model$responses[members[[table$group[i]]], table$rhs[i]]
    slope <- draws[, table$name[i]]
    isTRUE(
      abs(mean(x, na.rm = TRUE)) > 2 * stats::sd(x, na.rm = TRUE) &&
        sum(stats::cov(slope, scores)^2) > 0.2 * stats::var(slope)
    )
  })
}
