# A model's responses, turned back into the columns that they were read from.

#' The data that a model holds
#'
#' @param model An `ogive_model`.
#' @return A data frame from which `read_responses()` reads the same variables,
#'   codes and groups. `std.ov` is undone, to within rounding.
#' @noRd
stored_data <- function(model) {
  columns <- lapply(rlang::set_names(colnames(model$responses)), function(name) {
    x <- original_units(model, name)
    if (name %in% names(model$codes)) {
      coded_column(x, model$codes[[name]], ordered = TRUE)
    } else if (name %in% names(model$dummy_codes)) {
      coded_column(x + 1, model$dummy_codes[[name]], ordered = FALSE)
    } else {
      x
    }
  })
  for (name in model$options[["group"]]) {
    columns[[name]] <- model$groups[model$group]
  }
  list2DF(columns)
}

#' One column of the responses, as it was before `std.ov`
#'
#' @param model An `ogive_model`.
#' @param name String: the column.
#' @return A double vector.
#' @noRd
original_units <- function(model, name) {
  x <- unname(model$responses[, name])
  if (!name %in% colnames(model$scaling$center)) {
    return(x)
  }
  x <- x * unname(model$scaling$scale[model$group, name]) +
    unname(model$scaling$center[model$group, name])
  # Whole numbers must come back whole, to serve as codes.
  noise <- 1e-13 * max(abs(x), na.rm = TRUE)
  if (all(abs(x - round(x)) <= noise, na.rm = TRUE)) round(x) else x
}

#' A column of codes that also declares the unused ones
#'
#' @param index Numeric vector of places in `codes`.
#' @param codes Numeric, logical or character vector.
#' @param ordered Logical: do codes that are text have an order?
#' @return A labelled numeric vector, a logical vector or a factor.
#' @noRd
coded_column <- function(index, codes, ordered) {
  x <- codes[index]
  if (is.character(codes)) {
    return(factor(x, codes, ordered = ordered))
  }
  if (is.numeric(codes)) structure(x, labels = codes, class = "labelled") else x
}
