#' The data that a model holds, in a form that can be fitted again
#'
#' @param model An `ogive_model`.
#' @return A data frame from which `read_responses()` reads the same variables,
#'   codes and groups. `std.ov` is undone, to within rounding.
#' @noRd
stored_data <- function(model) {
  data <- decode_rows(model)
  # Labels declare the categories that nobody chose.
  for (name in names(Filter(is.numeric, model$codes))) {
    data[[name]] <- structure(
      data[[name]],
      labels = model$codes[[name]], class = "labelled"
    )
  }
  # Whole numbers must come back whole, in case they are made ordinal.
  scaled <- setdiff(colnames(model$scaling$center), names(model$dummy_codes))
  for (name in scaled) {
    x <- data[[name]]
    noise <- 1e-13 * max(abs(x), na.rm = TRUE)
    if (all(abs(x - round(x)) <= noise, na.rm = TRUE)) data[[name]] <- round(x)
  }
  data
}
