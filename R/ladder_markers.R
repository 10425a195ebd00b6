# Keeping the marker's prior out of a ladder's differences.

#' A configural fit in which no item has a special place
#'
#' @param fit The configural `ogive_fit`.
#' @param refit Function of the logical `do.fit`, which calls [ocfa()] for the
#'   same syntax under `std.lv`.
#' @return `fit`, or that of `refit` if the default priors pull a marker and
#'   `std.lv` leaves the model the same.
#' @noRd
unmarked_fit <- function(fit, refit) {
  if (!pulls_marker(fit)) {
    return(fit)
  }
  table <- suppressMessages(suppressWarnings(refit(FALSE)))$table
  free <- table$parameter[table$parameter > 0]
  stated <- table$parameter == 0 & table$value != 0 &
    table$kind %in% c("path", "covariance") & !is_variance(table)
  same <- !any(stated) && anyDuplicated(free) == 0 &&
    max(free) == max(fit$model$table$parameter)
  if (same) whole_fit(refit(TRUE)) else fit
}

#' Do the default priors move a marker by over a posterior standard deviation?
#'
#' Flat priors on k loadings relative to the marker's put a density of `s^-k` on
#' the factor's standard deviation `s`. That lowers `log(s)` by k times its
#' posterior variance. A user's own priors are meant for the marker's scale.
#'
#' @inheritParams unmarked_fit
#' @return A logical.
#' @noRd
pulls_marker <- function(fit) {
  table <- fit$model$table
  if (any(has_own_prior(table) & table$class %in% c("lambda", "beta", "psi"))) {
    return(FALSE)
  }
  factor <- paste(table$group, table$lhs)
  flat <- table$op == "=~" & table$prior == ogive_priors()[["lambda"]]
  variances <- which(
    is_variance(table) & table$parameter > 0 & factor %in% factor[flat]
  )
  k <- vapply(factor[variances], function(x) sum(flat & factor == x), 0)
  log_sd <- log(free_draws(fit)[, table$name[variances], drop = FALSE]) / 2
  any(k * sqrt(column_variances(log_sd)) > 1)
}
