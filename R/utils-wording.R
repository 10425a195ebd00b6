# Numbers and lists as text.

with_commas <- function(n) {
  formatC(n, big.mark = ",", decimal.mark = ".", format = "f", digits = 0)
}

# A number of decimals, without a sign on 0.
fixed_digits <- function(x, digits) {
  sprintf("%.*f", digits, round(x, digits) + 0)
}

# Three significant digits, without an exponent.
three_digits <- function(x) {
  trimws(formatC(signif(x, 3), digits = 3, format = "fg", big.mark = ","))
}

#' A count with its noun
#'
#' @param noun String, whose plural adds an s.
#' @noRd
count_of <- function(n, noun) {
  paste0(with_commas(n), " ", noun, if (n != 1) "s")
}

#' The first few of many values, for a message
#'
#' @param n Integer: how many to show.
#' @noRd
first_few <- function(x, n = 6L) {
  shown <- paste(utils::head(x, n), collapse = ", ")
  if (length(x) > n) paste(shown, "and", length(x) - n, "more") else shown
}

#' @return A string such as `"a, b and c"`.
#' @noRd
in_words <- function(x) {
  last <- length(x)
  if (last == 1) x else paste(toString(x[-last]), "and", x[last])
}
