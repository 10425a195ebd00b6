#' Cut continuous columns into ordered categories
#'
#' By default each column gets its own, slightly irregular cuts. With
#' `q = (1 + u) / ncat` and `u` uniform between -0.1 and 0.1, they are evenly
#' spaced from the column's `q` quantile to its `1 - q` quantile; with two
#' categories the cut is the `q` quantile.
#'
#' @param data Data frame, or matrix with column names.
#' @param ncat Integer vector: the number of categories, for all columns or for
#'   each of `vars`. Not needed with `thresholds`.
#' @param vars Character vector: the columns to cut. By default, the names of
#'   `thresholds` or `ncat` if it has any, and otherwise all numeric columns.
#' @param thresholds Increasing numeric vector of cuts for all columns, or a
#'   list with one for each of `vars`. A value equal to a cut falls below it.
#' @param seed Integer, or `NULL` to use R's random number stream. A seed leaves
#'   that stream as it was.
#' @return `data` as a data frame, with integers from 1 to `ncat` in the chosen
#'   columns. `NA` stays `NA`.
#' @examples
#' data <- simulate_sem("f =~ x1 + x2 + x3", n = 200, seed = 1)
#' table(ordinalize(data, ncat = 5, seed = 1)$x1)
#' head(ordinalize(data, thresholds = list(x1 = 0, x2 = c(-1, 1))))
#' @export
ordinalize <- function(data, ncat = NULL, vars = NULL, thresholds = NULL,
                       seed = NULL) {
  data <- check_data_frame(data)
  if (!is.null(thresholds) && !is.list(thresholds)) {
    thresholds <- list(thresholds)
  }
  if (is.null(vars)) {
    vars <- names(if (is.null(thresholds)) ncat else thresholds)
  }
  if (is.null(vars)) {
    vars <- column_headers(data)[vapply(data, is.numeric, TRUE)]
  }
  columns <- pull_columns(data, check_text_option(vars, "vars"))
  columns <- Map(numbers_from_text, columns, names(columns))
  for (name in names(columns)) {
    x <- columns[[name]]
    if (!is.numeric(x) || all(is.na(x)) || any(is.infinite(x))) {
      abort("{.val {name}} must hold finite numbers to be cut; leave it out of
             {.arg vars}.")
    }
  }
  cuts <- choose_cuts(columns, ncat, thresholds, seed)
  data[find_columns(data, names(columns))] <- Map(function(x, at) {
    findInterval(x, at, left.open = TRUE) + 1L
  }, columns, cuts)
  data
}

#' The cuts of each column: the user's, checked, or the default ones
#'
#' @param columns Named list of numeric vectors.
#' @param thresholds List of numeric vectors, or `NULL`.
#' @inheritParams ordinalize
#' @return A list of numeric vectors.
#' @noRd
choose_cuts <- function(columns, ncat, thresholds, seed) {
  if (is.null(thresholds) || !is.null(ncat)) {
    if (!are_whole_numbers(ncat, lowest = 2) || any(ncat > max_categories)) {
      abort("{.arg ncat} must hold whole numbers from 2 to {max_categories}.")
    }
    ncat <- one_for_each(ncat, names(columns), "ncat")
  }
  if (is.null(thresholds)) {
    return(with_optional_seed(seed, Map(default_cuts, columns, ncat)))
  }
  cuts <- one_for_each(thresholds, names(columns), "thresholds")
  if (!all(vapply(cuts, is_increasing, TRUE))) {
    abort("{.arg thresholds} must be finite and strictly increasing.")
  }
  if (any(lengths(cuts) + 1L != ncat)) {
    abort("{.arg ncat} must be one more than the number of {.arg thresholds},
           or be left out.")
  }
  cuts
}

#' Draw the default cuts of one column
#'
#' @return A numeric vector of length `ncat - 1`.
#' @noRd
default_cuts <- function(x, ncat) {
  q <- (1 + stats::runif(1, -0.1, 0.1)) / ncat
  ends <- stats::quantile(x, c(q, 1 - q), na.rm = TRUE, names = FALSE)
  seq(ends[1], ends[2], length.out = ncat - 1)
}

#' Match an argument to the columns, by name or by position
#'
#' @param value Vector or list.
#' @param vars Character vector: the columns.
#' @param argument String: the argument's name.
#' @return `value`, with one element for each column.
#' @noRd
one_for_each <- function(value, vars, argument) {
  if (is.null(names(value)) && length(value) %in% c(1L, length(vars))) {
    return(rep_len(value, length(vars)))
  }
  if (!all(vars %in% names(value))) {
    abort("{.arg {argument}} must have one element, or one for each of
           {first_few(vars)}.")
  }
  value[vars]
}
