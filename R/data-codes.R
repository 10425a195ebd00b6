# The map from a column's own codes to categories, and the signs of a wrong one.

# More distinct numbers than a 0 to 20 scale has suggest a continuous variable.
max_undeclared_categories <- 21L

#' The codes of an ordinal item's categories, lowest first
#'
#' @param x Vector from `plain_column()`.
#' @return A numeric, logical or character vector.
#' @noRd
category_codes <- function(x, name) {
  check_spread(x[!is.na(x)][1], name, "", allow_constant = TRUE)
  codes <- if (is.numeric(x)) numeric_codes(x, name) else named_codes(x)
  if (is.character(x) && length(codes) > 2) {
    abort(c(
      "{.val {name}} is text, whose order is unknown: {first_few(codes)}.",
      i = "Convert it with {.code ordered(x, levels = c(...))}, lowest level
           first."
    ))
  }
  if (length(codes) > max_categories) {
    abort(class = "ogive_limit", c(
      "{.val {name}} has {length(codes)} levels: {first_few(codes)}.",
      i = "The limit is {max_categories}. Merge some, or make it continuous."
    ))
  }
  codes
}

#' The codes of a column that is not numeric
#'
#' @param x Factor, logical or character vector.
#' @return A logical or character vector; text is sorted alike in all locales.
#' @noRd
named_codes <- function(x) {
  if (is.factor(x)) {
    return(levels(x))
  }
  if (is.logical(x)) {
    return(c(FALSE, TRUE))
  }
  sort_text(unique(x[!is.na(x)]))
}

#' Each value's place among an item's codes
#'
#' @return An integer vector, `NA` where there is no such code.
#' @noRd
code_places <- function(x, codes) {
  if (!is.numeric(x)) {
    return(match(x, codes))
  }
  match(if (is.character(codes)) as_labels(x) else without_noise(x), codes)
}

# Remove the rounding error that a spreadsheet's formula leaves in a code.
without_noise <- function(x) {
  whole <- round(as.double(x))
  exact <- which(abs(x - whole) > 1e-9)
  replace(whole, exact, x[exact])
}

#' The codes of a numeric item: those in use, and labelled ones on their scale
#'
#' @inheritParams category_codes
#' @noRd
numeric_codes <- function(x, name) {
  used <- sort(unique(without_noise(x)))
  fractional <- used[!is.finite(used) | used != round(used)]
  if (length(fractional) > 0) {
    abort(c(
      "The ordinal item {.val {name}} has values that are not whole numbers:
       {first_few(signif(fractional, 12))}.",
      i = "Leave a continuous variable out of {.arg ordered}; make categories an
           ordered factor."
    ))
  }
  if (length(used) > max_undeclared_categories) {
    abort(class = "ogive_limit", c(
      "The ordinal item {.val {name}} has {length(used)} distinct values:
       {first_few(used)}.",
      i = "Leave it out of {.arg ordered}, or make it an ordered factor of at
           most {max_categories} levels."
    ))
  }
  codes <- sort(union(used, attr(x, "declared")))
  setdiff(codes, setdiff(stray_codes(codes), used))
}

#' The codes that lie apart from an item's scale, as 99 or -9 do from 1 to 5
#'
#' @param codes Sorted numeric vector.
#' @noRd
stray_codes <- function(codes) {
  if (length(codes) < 3) {
    return(numeric())
  }
  gap <- diff(codes)
  skips_zero <- codes[-1] > 0 & codes[-length(codes)] < 0 & gap > min(gap) &
    sum(codes < 0) < sum(codes > 0)
  # Surveys often code refusals as 8 or 9, just past the end of a short scale.
  skips_to_eight <- codes[-1] >= 8 & max(codes) <= 9 & gap > 1 &
    sum(gap > 1) == 1 & codes[1] <= 1
  run <- cumsum(c(TRUE, gap >= 4 * min(gap) | skips_zero | skips_to_eight))
  codes[run != run[which.min(abs(codes - 1))]]
}

# Whether levels look sorted by the alphabet and not by their meaning.
looks_alphabetical <- function(levels) {
  if (length(levels) < 3 || !is_sorted_text(levels)) {
    return(FALSE)
  }
  number <- regexpr("-?[0-9]+(\\.[0-9]+)?", levels)
  if (all(number > 0)) {
    return(is.unsorted(as.numeric(regmatches(levels, number))))
  }
  !all(grepl("^[[:alpha:]]($|[.):])", levels))
}

#' Warn of codes that are probably missing values or in the wrong order
#'
#' @param codes Named list: the codes of the ordinal items.
#' @noRd
warn_suspect_codes <- function(codes) {
  numbers <- lapply(codes, function(x) {
    if (is.character(x)) parse_numbers(x) else as.double(x)
  })
  whole <- Filter(function(x) all(is.finite(x) & x == round(x)), numbers)
  stray <- lapply(whole, function(x) stray_codes(sort(unique(x))))
  stray <- Filter(length, stray)
  if (length(stray) > 0) {
    warn(class = "ogive_stray_code", c(
      "Some codes lie far from their item's others:
       {first_few(list_codes(stray))}.",
      i = "They are fitted as categories. If they mark missing answers, set them
           to {.code NA}."
    ))
  }
  alphabetical <- Filter(looks_alphabetical, Filter(is.character, codes))
  if (length(alphabetical) > 0) {
    warn(class = "ogive_alphabetical_levels", c(
      "Levels are in alphabetical order:
       {first_few(list_codes(alphabetical), 3)}.",
      i = "If that is not their real order, set it with
           {.code ordered(x, levels = c(...))}."
    ))
  }
}

#' Say how two words were ordered, unless they are no and yes
#'
#' @param codes Named list: the codes of the items that came as text.
#' @noRd
announce_text_order <- function(codes) {
  evident <- c("no, yes", "n, y", "false, true", "f, t")
  codes <- Filter(function(x) !tolower(toString(x)) %in% evident, codes)
  if (length(codes) > 0) {
    inform(class = "ogive_text_order", c(
      "Text is ordered by the alphabet: {first_few(list_codes(codes), 3)}.",
      i = "To reverse it, use {.code ordered(x, levels = c(...))}."
    ))
  }
}

#' Write items with their codes, for a message
#'
#' @param codes Named list of vectors.
#' @noRd
list_codes <- function(codes) {
  sprintf("%s (%s)", names(codes), vapply(codes, toString, ""))
}

#' The two codes of a covariate that is not numeric, for 0 and 1
#'
#' @param x Factor, logical or character vector.
#' @return A logical or character vector.
#' @noRd
covariate_codes <- function(x, name) {
  codes <- named_codes(if (is.factor(x)) droplevels(x) else x)
  if (is.character(codes) && length(codes) == 2) {
    inform("The covariate {.val {name}} is coded 0 for {.val {codes[1]}} and 1
            for {.val {codes[2]}}.")
  }
  codes
}
