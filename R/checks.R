# Checks of single arguments. Each returns the value in the form that is used.

#' @param x The argument's value.
#' @param lowest,highest Numbers: the range allowed.
#' @param arg String: the argument's name.
#' @noRd
check_count <- function(x, lowest = 1, highest = .Machine$integer.max,
                        arg = rlang::caller_arg(x)) {
  if (length(x) != 1 || !are_whole_numbers(x, lowest) || x > highest) {
    if (highest < .Machine$integer.max) {
      abort("{.arg {arg}} must be one whole number from {lowest} to {highest}.")
    }
    abort("{.arg {arg}} must be one whole number of at least {lowest}.")
  }
  as.integer(x)
}

#' @inheritParams check_count
#' @noRd
check_flag <- function(x, arg = rlang::caller_arg(x)) {
  if (!rlang::is_bool(x)) {
    abort("{.arg {arg}} must be {.code TRUE} or {.code FALSE}.")
  }
  x
}

#' @inheritParams check_count
#' @param choices Character vector: the values allowed.
#' @noRd
check_choice <- function(x, choices, arg = rlang::caller_arg(x)) {
  if (!rlang::is_string(x) || !x %in% choices) {
    abort("{.arg {arg}} must be one of {.val {choices}}.")
  }
  x
}

#' @param cores Number of threads.
#' @noRd
check_cores <- function(cores) check_count(cores, highest = 1024)

#' @param seed Whole number, or `NULL` to draw one from R's generator.
#' @noRd
check_seed <- function(seed) {
  if (is.null(seed)) {
    return(sample.int(.Machine$integer.max, 1))
  }
  if (length(seed) != 1 || !are_whole_numbers(seed)) {
    abort("{.arg seed} must be one whole number, or {.code NULL}.")
  }
  as.integer(seed)
}
