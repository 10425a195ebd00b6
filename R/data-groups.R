# Each row's group.

#' Assign each row to a group; groups are in order of appearance, as in lavaan
#'
#' @param columns Named list of vectors from `plain_column()`.
#' @param empty Integer vector from `empty_rows()`.
#' @return A list: the integer vector `group` and the character vector `labels`.
#' @noRd
read_groups <- function(columns, empty, options) {
  name <- options[["group"]]
  if (length(name) == 0) {
    return(list(group = rep(1L, length(columns[[1]])), labels = ""))
  }
  values <- as_labels(columns[[name]])
  absent <- setdiff(which(is.na(values)), empty)
  if (length(absent) > 0) {
    abort(c(
      "The group {.val {name}} is missing in {length(absent)} row{?s}:
       {first_few(absent)}.",
      i = "Give every person a group, or remove those rows. Blank text,
           {.val NA} and {.val .} count as missing."
    ))
  }
  labels <- unique(values[!is.na(values)])
  check_limit("groups", length(labels))
  alike <- labels[tolower(labels) %in% tolower(labels)[
    duplicated(tolower(labels))
  ]]
  if (length(alike) > 0) {
    warn(class = "ogive_alike_groups", c(
      "Some groups differ only in case: {first_few(alike)}.",
      i = "They are fitted apart; recode {.val {name}} if they are one group."
    ))
  }
  labels <- order_groups(labels, options$group.label)
  list(group = match(values, labels, nomatch = 1L), labels = labels)
}

#' Put the groups in the order of `group.label`
#'
#' @param labels Character vector: the groups in the data.
#' @noRd
order_groups <- function(labels, chosen) {
  if (length(chosen) == 0) {
    return(labels)
  }
  chosen <- if (is.atomic(chosen) || is.list(chosen)) {
    plain_text(as_labels(chosen), "group.label")
  }
  if (!setequal(chosen, labels) || anyDuplicated(chosen) > 0) {
    abort(c(
      "{.arg group.label} must list each group once: {first_few(labels)}.",
      i = "To leave a group out, remove its rows from {.arg data}."
    ))
  }
  chosen
}
