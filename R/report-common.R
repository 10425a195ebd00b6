# What the reports on a fit have in common.

#' Summarize the draws of many quantities
#'
#' @param draws Numeric matrix: draws by quantities.
#' @inheritParams describe_columns
#' @return A data frame of `estimate`, `sd`, `lower` and `upper`.
#' @noRd
interval_table <- function(draws, level, medians = FALSE, cores = 1L) {
  table <- describe_columns(draws, level, hpd = FALSE, medians, cores)
  table[c("estimate", "sd", "lower", "upper")]
}

#' The seed of a report, which by default is the fit's
#'
#' @param seed Whole number, or `NULL`.
#' @noRd
report_seed <- function(fit, seed) check_seed(seed %||% fit$settings$seed)

#' Stop if a fit holds draws from the prior
#'
#' @param what String: the function that needs the posterior.
#' @noRd
check_posterior <- function(fit, what) {
  if (fit$settings$prisamp) {
    abort(c(
      "{.fn {what}} needs the posterior, and these draws are from the prior.",
      i = "Fit the model again without {.code prisamp = TRUE}."
    ))
  }
}

#' Intervals from estimates and their standard errors
#'
#' @return A data frame of `estimate`, `sd`, `lower` and `upper`.
#' @noRd
normal_intervals <- function(estimate, sd, level) {
  margin <- stats::qnorm((1 + level) / 2) * sd
  data.frame(estimate, sd, lower = estimate - margin, upper = estimate + margin)
}

#' Leave out the parameters that stand for nothing
#'
#' @param rows Data frame with `lhs`, `group` and `name`.
#' @noRd
shown_rows <- function(model, rows) {
  hidden <- is_hidden(model, rows)
  if (any(hidden)) rows <- data.frame(rows[!hidden, ], row.names = NULL)
  with_level_column(rows, model)
}

# Which of some `rows` are unused, or of a variable that their group lacks.
is_hidden <- function(model, rows) {
  absent <- which(undescribed(model), arr.ind = TRUE)
  absent <- paste(model$variables$name[absent[, 1]], absent[, 2])
  rows$name %in% model$table$name[is_unused(model$table)] |
    paste(rows[["lhs"]], rows[["group"]]) %in% absent
}

#' Put `NA` wherever some arrays speak of what a model does not describe
#'
#' @param parts Named list of vectors and arrays of one group, whose names are
#'   those of variables or thresholds.
#' @noRd
blank_undescribed <- function(parts, group, model) {
  absent <- model$variables$name[undescribed(model)[, group]]
  if (lacks_means(model)) {
    means <- intersect(names(parts), c("mean", "nu", "alpha", "mu"))
    parts[means] <- lapply(parts[means], `*`, NA)
  }
  lapply(parts, function(x) {
    names <- if (is.null(dim(x))) list(names(x)) else dimnames(x)
    for (k in seq_along(names)[length(absent) > 0]) {
      out <- which(sub("\\|t[0-9]+$", "", names[[k]]) %in% absent)
      x[slice.index(as.array(x), k) %in% out] <- NA
    }
    x
  })
}
