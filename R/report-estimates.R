# The table of estimates behind `summary()` and `tidy()`.

#' Describe every fixed, free and defined parameter
#'
#' @return A data frame of `lhs`, `op`, `rhs`, `group`, `label` and `name`.
#' @noRd
parameter_rows <- function(model) {
  table <- model$table
  defined <- model$defined
  each <- function(value) rep(value, nrow(defined))
  data.frame(
    lhs = c(table$lhs, defined$name), op = c(table$op, each(":=")),
    rhs = c(table$rhs, defined$expression), group = c(table$group, each(0L)),
    label = c(table$label, each("")), name = c(table$name, defined$name)
  )
}

#' The estimates of every fixed, free and defined parameter
#'
#' @inheritParams summary.ogive_fit
#' @return A data frame, as [summary.ogive_fit()] describes.
#' @noRd
estimate_table <- function(fit, level, hpd) {
  table <- fit$model$table
  each <- function(value) rep(value, nrow(fit$model$defined))
  rows <- parameter_rows(fit$model)
  rows$fixed <- c(table$parameter == 0, each(FALSE))
  statistics <- data.frame(
    describe_columns(pooled_draws(fit), level, hpd), fit$diagnostics[-1]
  )
  statistics <- statistics[replace(cumsum(!rows$fixed), rows$fixed, NA), ]
  statistics$estimate[rows$fixed] <- table$value[table$parameter == 0]
  statistics$prior <- c(table$prior, each(""))
  data.frame(rows, statistics, row.names = NULL)
}

#' Summarize the draws of many variables
#'
#' @param draws Numeric matrix: draws by variables.
#' @inheritParams summary.ogive_fit
#' @param medians Logical vector, recycled: which are to be described by their
#'   medians?
#' @return A data frame with the columns of [describe_draws()].
#' @noRd
describe_columns <- function(draws, level, hpd,
                             medians = choose_medians(draws)) {
  medians <- rep_len(medians, ncol(draws))
  rows <- vapply(seq_len(ncol(draws)), function(j) {
    describe_draws(draws[, j], level, hpd, medians[j])
  }, c(estimate = 0, sd = 0, lower = 0, upper = 0, median = 0))
  as.data.frame(t(rows))
}

#' Summarize the draws of one variable
#'
#' @param x Numeric vector. A definition such as `sqrt(a)` may hold `NaN`.
#' @inheritParams summary.ogive_fit
#' @param median Logical: are `estimate` and `sd` the median and the scaled
#'   median absolute deviation?
#' @return A named numeric vector.
#' @noRd
describe_draws <- function(x, level, hpd, median) {
  missing <- anyNA(x)
  if (missing) x <- NA_real_
  probs <- c((1 - level) / 2, (1 + level) / 2, 0.5)
  cuts <- stats::quantile(x, probs, names = FALSE, na.rm = missing)
  if (hpd) cuts[1:2] <- shortest_interval(x, level)
  c(
    estimate = if (median) cuts[3] else mean(x),
    sd = if (median) stats::mad(x) else stats::sd(x),
    lower = cuts[1], upper = cuts[2], median = cuts[3]
  )
}

#' The shortest interval that holds a share of the draws
#'
#' @inheritParams describe_draws
#' @return Two numbers.
#' @noRd
shortest_interval <- function(x, level) {
  x <- sort(x, na.last = TRUE)
  span <- ceiling(level * length(x)) - 1
  starts <- seq_len(length(x) - span)
  x[order(x[starts + span] - x[starts])[1] + c(0, span)]
}
