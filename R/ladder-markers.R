# Keeping the marker's prior out of a ladder's differences.

#' A configural fit in which no item has a special place
#'
#' @param fit The configural `ogive_fit`.
#' @param fit_model Function from a model to its fit.
#' @param unmarked Function that builds the same model under `std.lv`.
#' @return `fit`, or that model's fit if the default priors pull a marker and
#'   `std.lv` leaves the model the same.
#' @noRd
unmarked_fit <- function(fit, fit_model, unmarked) {
  if (!pulls_marker(fit$model, free_draws(fit))) {
    return(fit)
  }
  model <- suppressMessages(suppressWarnings(unmarked()))
  table <- model$table
  free <- table$parameter[table$parameter > 0]
  stated <- table$parameter == 0 & table$value != 0 &
    table$kind %in% c("path", "covariance") & !is_variance(table)
  same <- !any(stated) && anyDuplicated(free) == 0 &&
    max(free) == max(fit$model$table$parameter)
  if (same) fit_model(model) else fit
}

# A user's own priors are meant for the marker's scale, and so stay.
pulls_marker <- function(model, draws) {
  table <- model$table
  !any(has_own_prior(table) & table$class %in% c("lambda", "beta", "psi")) &&
    any(describe_markers(model, draws)$pull > 1)
}
