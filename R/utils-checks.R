# Checks of single arguments. Each returns the value in the form that is used.

#' @param lowest,highest Numbers: the range allowed.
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

check_flag <- function(x, arg = rlang::caller_arg(x)) {
  if (!rlang::is_bool(x)) {
    abort("{.arg {arg}} must be {.code TRUE} or {.code FALSE}.")
  }
  x
}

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

#' @return `x`, a number strictly between 0 and 1.
#' @noRd
check_proportion <- function(x, arg = rlang::caller_arg(x)) {
  if (!is.numeric(x) || !isTRUE(x > 0 & x < 1)) {
    abort("{.arg {arg}} must be one number between 0 and 1.")
  }
  as.numeric(x)
}

#' Whether a value holds one or more integers, and nothing else
#'
#' @param lowest Number: the least that is allowed.
#' @noRd
are_whole_numbers <- function(x, lowest = -.Machine$integer.max) {
  is.numeric(x) && length(x) > 0 && !anyNA(x) &&
    all(x == round(x) & x >= lowest & x <= .Machine$integer.max)
}

# Whether a value holds finite numbers in strictly increasing order.
is_increasing <- function(x) {
  is.numeric(x) && length(x) > 0 && all(is.finite(x)) && all(diff(x) > 0)
}

# Whether a value is one string that R's file functions accept.
is_path <- function(x) {
  rlang::is_string(x) && nzchar(x) && Encoding(x) != "bytes"
}

# Stop unless an argument is a fit that this version can read.
check_fit <- function(fit, arg = rlang::caller_arg(fit)) {
  if (!inherits(fit, "ogive_fit")) {
    abort("{.arg {arg}} must come from {.fn ocfa} or {.fn osem}.")
  }
  check_format(fit)
}

#' Stop at arguments that a method does not have
#'
#' @param ... The method's `...`.
#' @param .known Character vector: the arguments that it does have.
#' @noRd
check_no_more <- function(..., .known = character()) {
  if (...length() == 0) {
    return(invisible())
  }
  name <- rlang::names2(list(...))[1]
  if (name == "") {
    abort("There are too many unnamed arguments.")
  }
  abort(c("{.arg {name}} is not an argument.", suggest(name, .known)))
}

#' Check an option that holds names
#'
#' @param value The option's value; `NULL` and `""` mean none, as in lavaan.
#' @noRd
check_text_option <- function(value, name) {
  if (!is.null(value) && (!is.character(value) || anyNA(value))) {
    abort("{.arg {name}} must be a character vector without {.code NA}.")
  }
  setdiff(plain_text(as.character(value), name), "")
}

#' Stop at a choice of something that the model does not have
#'
#' @param chosen Vector, or `NULL` for no choice.
#' @param known Vector: what can be chosen.
#' @noRd
check_among <- function(chosen, known, arg) {
  if (is.null(chosen)) {
    return(invisible())
  }
  if (length(chosen) == 0 || !(is.character(chosen) || is.numeric(chosen))) {
    abort("{.arg {arg}} must hold at least one name or number, or be
           {.code NULL}.")
  }
  unknown <- setdiff(chosen, known)
  if (length(unknown) > 0) {
    abort(c(
      "{.val {unknown[1]}} is not among the model's {.arg {arg}}.",
      if (is.character(unknown)) suggest(unknown[1], setdiff(known, c("", NA))),
      i = if (is.numeric(known)) "The numbers run from 1 to {length(known)}."
    ))
  }
}

#' Stop at names that are not a model's items
#'
#' @param x The value to check.
#' @param items Character vector: the model's items.
#' @param arg String: the argument that holds `x`.
#' @noRd
check_item_names <- function(x, items, arg) {
  if (!is.character(x) || anyNA(x)) {
    abort("{.arg {arg}} must give items by their names.")
  }
  unknown <- setdiff(x, items)
  if (length(unknown) > 0) {
    abort(c(
      "{.val {unknown[1]}} in {.arg {arg}} is not an item of the model.",
      suggest(unknown[1], items)
    ))
  }
}

#' Check a list of settings
#'
#' @param x The argument's value; `NULL` is an empty list.
#' @param known Character vector: the names allowed.
#' @noRd
check_named_list <- function(x, known, arg) {
  if (!(is.list(x) || is.null(x)) || any(rlang::names2(x) == "")) {
    abort("{.arg {arg}} must be a list in which every element is named.")
  }
  unknown <- setdiff(names(x), known)
  if (length(unknown) > 0) {
    abort(c(
      "{.val {unknown[1]}} is not a setting in {.arg {arg}}.",
      suggest(unknown[1], known)
    ))
  }
  x
}
