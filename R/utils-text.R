# Users' text, without what files and word processors add to it.
#
# Characters are listed, because R's regular expressions take quadratic time
# over many matches in text that is not ASCII.

#' Text in UTF-8, without invisible characters and surrounding blanks
#'
#' The invisible ones include byte-order marks and soft hyphens.
#'
#' @param what String: what holds the text, for the message.
#' @noRd
plain_text <- function(x, what) {
  x <- enc2utf8(x)
  if (!all(is_utf8(x))) {
    abort(c(
      "{.code {what}} holds text that is not valid in its declared encoding.",
      i = "Read the file again with its real encoding, such as {.val latin1}."
    ))
  }
  x <- translate(x, list(
    c(0xad, 0x200b:0x200f, 0x202a:0x202e, 0x2060),
    c(0xa0, 0x2000:0x200a, 0x202f, 0x205f, 0x3000)
  ), c("\ufeff", " "))
  x <- gsub("\ufeff", "", x, fixed = TRUE)
  gsub("^\\s++|(?<!\\s)\\s++$", "", x, perl = TRUE)
}

#' Which strings can be searched as UTF-8
#'
#' @param x Character vector from [enc2utf8()].
#' @noRd
is_utf8 <- function(x) validUTF8(x) & Encoding(x) != "bytes"

#' Replace typographic and full-width symbols with those of the keyboard
#'
#' @param x Character vector from `plain_text()`.
#' @noRd
plain_symbols <- function(x) {
  full_width <- strsplit("!\"#'()*+,./:;<=>?[]^|~", "")[[1]]
  look_alikes <- c(
    lapply(rlang::set_names(full_width), function(x) utf8ToInt(x) + 0xfee0),
    list(
      "~" = c(0x2dc, 0x2053, 0x223c, 0x301c), "*" = c(0xd7, 0x2217),
      "|" = 0x2223, "'" = 0x2018:0x201a, "\"" = c(0x201c:0x201e, 0xab, 0xbb),
      "\n" = c(0xb:0xd, 0x85, 0x2028, 0x2029)
    )
  )
  x <- translate(x, look_alikes, names(look_alikes))
  # Among other characters, `chartr()` would read a hyphen as a range.
  chartr("\u2212", "-", translate(x, list(c(0x2010:0x2014, 0xff0d)), "\u2212"))
}

#' Replace sets of characters
#'
#' @param from List of numeric vectors: code points.
#' @param to Character vector: the character that replaces each set.
#' @noRd
translate <- function(x, from, to) {
  chartr(
    intToUtf8(unlist(from)), paste(rep(to, lengths(from)), collapse = ""), x
  )
}

#' Numbers as a keyboard writes them, and anything else as text
#'
#' @param x Atomic vector or factor.
#' @return A character vector, alike for integers and doubles.
#' @noRd
as_labels <- function(x) {
  if (!is.numeric(x)) {
    return(as.character(x))
  }
  replace(sprintf("%.15g", as.double(x) + 0), is.na(x), NA)
}
