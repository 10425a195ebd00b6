# Imputed data sets. They are read as one stack, so that all get the same
# categories, contrasts and priors.

#' Stack several imputed data sets
#'
#' @param data What the user gave.
#' @return `NULL` if it is not a `mids` object or a list of tables. Otherwise a
#'   list of the stacked `data`, and each row's `imputation`.
#' @noRd
stack_imputations <- function(data) {
  if (inherits(data, "mids")) {
    if (!rlang::is_installed("mice")) {
      abort("Reading a {.cls mids} object needs the mice package; install it.")
    }
    data <- mice::complete(data, "all")
  } else if (inherits(data, c("amelia", "imputationList"))) {
    data <- data$imputations
  }
  is_table <- function(x) is.data.frame(x) || is.matrix(x)
  if (!is.list(data) || is_table(data) || length(data) == 0 ||
    !all(vapply(data, is_table, TRUE))) {
    return(NULL)
  }
  sets <- lapply(unname(unclass(data)), check_data_frame)
  shape <- function(x) list(nrow(x), sort(names(x)))
  odd <- which(!vapply(lapply(sets, shape), identical, TRUE, shape(sets[[1]])))
  if (length(odd) > 0) {
    abort(c(
      "Data set {odd[1]} has other columns or another number of rows than the
       first.",
      i = "A list in {.arg data} must hold imputations of one data set. For
           groups, bind them together and use {.arg group}."
    ))
  }
  numbers <- rep(seq_along(sets), each = nrow(sets[[1]]))
  list(data = do.call(rbind, sets), imputation = if (length(sets) > 1) numbers)
}

count_imputations <- function(model) max(1L, model[["imputation"]])

# The model of one of the imputed data sets.
one_imputation <- function(model, number) {
  rows <- which(model$imputation == number)
  model <- take_persons(model, rows)
  model$empty_rows <- which(rows %in% model$empty_rows)
  model$imputation <- NULL
  model
}

#' Stop if a model holds several imputed data sets
#'
#' @inheritParams check_real_persons
#' @noRd
check_one_data_set <- function(model, what, remedy = NULL) {
  if (count_imputations(model) > 1) {
    abort(class = "ogive_imputed", c(
      "{.fn {what}} needs one data set, and this model has
       {count_imputations(model)} imputed ones.",
      i = "Apply it to each of {.code fit$imputations}, as with {.fn lapply}.
           {remedy}"
    ))
  }
}
