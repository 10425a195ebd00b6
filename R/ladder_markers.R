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

# A user's own priors are meant for the marker's scale, and so stay.
pulls_marker <- function(fit) {
  table <- fit$model$table
  !any(has_own_prior(table) & table$class %in% c("lambda", "beta", "psi")) &&
    any(describe_markers(fit$model, free_draws(fit))$pull > 1)
}
