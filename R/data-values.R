# One column's values, as files deliver them, reduced to plain vectors.

# How R, Stata, SAS, SPSS and spreadsheets write a missing value as text.
missing_marks <- c("", ".", "NA", "NaN", "N/A", "n/a", "#N/A", "#NULL!")

#' Reduce a column to numbers, logicals, text or a factor
#'
#' Text among `missing_marks` and the missing values that SPSS files declare
#' become `NA`. The other labelled codes of a labelled column are kept as the
#' attribute `declared`.
#'
#' @param x Vector: a column of the data.
#' @param rows Integer: the number of rows of the data.
#' @noRd
plain_column <- function(x, name, rows) {
  if (is.factor(x)) {
    return(plain_factor(x, name))
  }
  labelled <- inherits(x, c("haven_labelled", "labelled"))
  values <- column_vector(if (labelled) unclass(x) else x, name, rows)
  if (labelled) {
    values[is_declared_missing(values, x)] <- NA
  }
  if (is.character(values)) {
    return(text_values(values, name))
  }
  labels <- if (labelled) unname(attr(x, "labels", exact = TRUE))
  if (is.numeric(labels)) {
    attr(values, "declared") <-
      labels[is.finite(labels) & !is_declared_missing(labels, x)]
  }
  values
}

#' A column's values without its class, if it has one plain value a row
#'
#' @inheritParams plain_column
#' @return A numeric, logical or character vector.
#' @noRd
column_vector <- function(x, name, rows) {
  if (NCOL(x) != 1 || (is.array(x) && length(x) != rows)) {
    abort("The column {.val {name}} holds a matrix or a table; give each of its
           columns a name of its own.")
  }
  if (rlang::is_bare_list(x) || (is.list(x) && inherits(x, "AsIs"))) {
    x <- unlist_cells(unclass(x), name)
  }
  # Without its package's methods, the bits would be read as tiny doubles.
  if (inherits(x, "integer64") && !isNamespaceLoaded("bit64")) {
    abort("The column {.val {name}} is of class {.cls integer64}; call
           {.code library(bit64)} first, so that it can be read.")
  }
  if (!is_plain_vector(x) || length(x) != rows) {
    abort("The column {.val {name}} is of class {.cls {class(x)}}; convert it
           to numbers or a factor.")
  }
  if (is.numeric(x)) as.double(x) else as.vector(x)
}

# Whether a value holds numbers, logicals or text; dates and factors do not.
is_plain_vector <- function(x) is.numeric(x) || is.logical(x) || is.character(x)

#' Turn a list of single values into a vector
#'
#' @param cells List; an empty element is a missing value.
#' @param name String: the column.
#' @noRd
unlist_cells <- function(cells, name) {
  cells[lengths(cells) == 0] <- NA
  unusable <- which(lengths(cells) > 1 | !vapply(cells, is_plain_vector, TRUE))
  if (length(unusable) > 0) {
    abort("The column {.val {name}} is a list, and its row {unusable[1]} is not
           one number or word; convert it to numbers or a factor.")
  }
  unlist(cells, use.names = FALSE)
}

#' Trim text, and make the marks of missing values `NA`
#'
#' @param name String: the column.
#' @noRd
text_values <- function(x, name) {
  distinct <- unique(x)
  text <- plain_text(distinct, name)
  replace(text, text %in% missing_marks, NA)[match(x, distinct)]
}

#' Clean a factor's levels, and undo what the alphabet did to their order
#'
#' Levels that R sorted as text put `" 3"` before `"1"`, and `"10"` before
#' `"2"`. Any other order is the user's, and stays.
#'
#' @param x Factor.
#' @param name String: the column.
#' @return A factor.
#' @noRd
plain_factor <- function(x, name) {
  text <- text_values(levels(x), name)
  levels <- unique(text[!is.na(text)])
  written <- enc2utf8(levels(x)[!is.na(text)])
  if (is_sorted_text(written)) {
    numbers <- parse_numbers(levels)
    if (!anyNA(numbers)) {
      levels <- levels[order(numbers)]
    } else if (!identical(levels, written)) {
      levels <- sort_text(levels)
    }
  }
  factor(text[x], levels, ordered = is.ordered(x))
}

#' Whether text is in the order of this locale's alphabet, or of its bytes
#'
#' @param x Character vector without `NA`.
#' @noRd
is_sorted_text <- function(x) {
  identical(x, sort(x, method = "radix")) || isFALSE(is.unsorted(x))
}

# Sort text alike in all locales.
sort_text <- function(x) x[order(tolower(x), x, method = "radix")]

#' Which values a labelled column declares to be missing
#'
#' @param column The labelled column.
#' @noRd
is_declared_missing <- function(values, column) {
  declared <- values %in% attr(column, "na_values")
  range <- attr(column, "na_range")
  if (is.null(range)) {
    return(declared)
  }
  declared | (!is.na(values) & values >= range[1] & values <= range[2])
}

#' Read text as numbers, with a decimal point or a decimal comma
#'
#' @param x Character vector from `plain_text()`.
#' @return A double vector, `NA` where the text is not a number.
#' @noRd
parse_numbers <- function(x) {
  x <- sub(",", ".", plain_symbols(x), fixed = TRUE)
  pattern <- "^[-+]?(([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?|Inf)$"
  as.double(replace(x, !grepl(pattern, x), NA))
}

#' Turn a column of numbers that were saved as text into numbers
#'
#' @param x Vector from `plain_column()`.
#' @return A double vector; or `x`, unless it is text and mostly numbers.
#' @noRd
numbers_from_text <- function(x, name) {
  if (!is.character(x)) {
    return(x)
  }
  distinct <- unique(x[!is.na(x)])
  numbers <- parse_numbers(distinct)[match(x, distinct)]
  words <- which(is.na(numbers) & !is.na(x))
  if (length(words) == 0) {
    check_decimal_mark(distinct, name)
    return(numbers)
  }
  if (length(distinct) > 2 && length(words) < sum(!is.na(numbers))) {
    abort(c(
      "{.val {name}} holds numbers, but also text:
       {first_few(encodeString(unique(x[words]), quote = '\"'))} (first in row
       {words[1]}).",
      i = "Correct those cells, or set them to {.code NA} if they mark missing
           answers, as {.arg na.strings} of {.fn read.csv} does."
    ))
  }
  x
}

#' Stop where a comma may separate thousands and not decimals
#'
#' @param x Character vector: numbers as text.
#' @param name String: the column.
#' @noRd
check_decimal_mark <- function(x, name) {
  commas <- grep(",", x, fixed = TRUE, value = TRUE)
  if (length(commas) > 0 && (any(grepl(".", x, fixed = TRUE)) ||
    all(grepl("^[^0-9]?[1-9][0-9]{0,2},[0-9]{3}$", commas)))) {
    abort(c(
      "{.val {name}} is text such as {.val {commas[1]}}, whose comma may mark
       decimals or thousands.",
      i = "Convert it to numbers, or read the file with the right {.arg dec}."
    ))
  }
}
