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
    describe_columns(pooled_draws(fit), level, hpd),
    fit$diagnostics[c("rhat", "ess_bulk", "ess_tail")]
  )
  statistics <- statistics[replace(cumsum(!rows$fixed), rows$fixed, NA), ]
  statistics$estimate[rows$fixed] <- table$value[table$parameter == 0]
  derived <- dependent_rows(table, fit$model[["constraints"]], derived = TRUE)
  table$prior[derived] <- "none: derived"
  statistics$prior <- c(table$prior, each(""))
  data.frame(rows, statistics, row.names = NULL)
}

#' Summarize the draws of many variables
#'
#' @param draws Numeric matrix: draws by variables. A definition such as
#'   `sqrt(a)` may hold `NaN`, and is then all `NA`.
#' @inheritParams summary.ogive_fit
#' @param medians Logical vector, recycled: for which are `estimate` and `sd`
#'   the median and the scaled median absolute deviation?
#' @return A data frame of `estimate`, `sd`, `lower`, `upper` and `median`.
#' @noRd
describe_columns <- function(draws, level, hpd,
                             medians = choose_medians(draws), cores = 1L) {
  medians <- rep_len(medians, ncol(draws))
  table <- as.data.frame(call_engine(cpp_describe(draws, level, cores)))
  known <- !is.na(table$median)
  table[!known, ] <- NA_real_
  if (nrow(draws) < 2) table$sd[] <- NA_real_
  for (j in which(known & medians)) {
    table$estimate[j] <- table$median[j]
    table$sd[j] <- stats::mad(draws[, j])
  }
  if (hpd) {
    ends <- vapply(which(known), function(j) {
      shortest_interval(draws[, j], level)
    }, numeric(2))
    table$lower[known] <- ends[1, ]
    table$upper[known] <- ends[2, ]
  }
  table
}

#' The shortest interval that holds a share of the draws
#'
#' @param x Numeric vector.
#' @return Two numbers.
#' @noRd
shortest_interval <- function(x, level) {
  x <- sort(x, na.last = TRUE)
  span <- ceiling(level * length(x)) - 1
  starts <- seq_len(length(x) - span)
  x[order(x[starts + span] - x[starts])[1] + c(0, span)]
}
