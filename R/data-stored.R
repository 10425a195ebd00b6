#' The data that a model holds, in a form that can be fitted again
#'
#' @return A data frame from which `read_responses()` reads the same variables,
#'   codes and groups. `std.ov` is undone, to within rounding.
#' @noRd
stored_data <- function(model) {
  model$sources <- with_codings(model[["sources"]], model[["design"]])
  data <- decode_rows(model)
  # Labels and levels declare the categories that nobody chose. Those that came
  # with a tie go with it.
  for (name in names(Filter(Negate(is.logical), model$codes))) {
    own <- setdiff(model$codes[[name]], model[["borrowed_codes"]][[name]])
    data[[name]] <- if (is.numeric(own)) {
      structure(data[[name]], labels = own, class = "labelled")
    } else {
      ordered(data[[name]], own)
    }
  }
  # Whole numbers must come back whole, in case they are made ordinal.
  scaled <- setdiff(colnames(model$scaling$center), names(model$dummy_codes))
  for (name in intersect(scaled, names(data))) {
    x <- data[[name]]
    noise <- 1e-13 * max(abs(x), na.rm = TRUE)
    if (all(abs(x - round(x)) <= noise, na.rm = TRUE)) data[[name]] <- round(x)
  }
  survey <- stored_survey(model)
  added <- setdiff(names(survey), names(data))
  data[added] <- survey[added]
  data
}
