# Whether the persons have the sum scores whose reliability is reported.

#' Which of a scale's scores have an omega in a group, with a warning if its
#' persons mostly answered other sets of items
#'
#' @param scale List from [key_scales()].
#' @param chosen Logical: did the user name the scale's items?
#' @return A character vector: some of `scale$scores`.
#' @noRd
reported_scores <- function(model, scale, group, chosen) {
  if (is_two_level(model)) {
    return(scale$scores)
  }
  rows <- group_members(model)[[group]]
  seen <- !is.na(model$responses[rows, scale$items, drop = FALSE])
  seen <- seen[rowSums(seen) > 0, , drop = FALSE]
  complete <- sum(rowSums(!seen) == 0)
  if (complete > 0 && complete >= nrow(seen) / 2) {
    return(scale$scores)
  }
  unseen <- scale$items[colSums(seen) == 0]
  withheld <- if (length(unseen) > 0) {
    scale$scores
  } else if (complete == 0 && !chosen) {
    "sum"
  }
  where <- if (length(model$groups) > 1) {
    "In group {.val {model$groups[group]}},"
  }
  warn(class = "ogive_incomplete_scale", c(
    paste(
      where %||% "In the data,",
      if (length(unseen) > 0) {
        "nobody answered {first_few(unseen)}, so the scale {.val {scale$name}}
         has no omega there."
      } else if (length(withheld) > 0) {
        "nobody answered all items of {.val {scale$name}}, so nobody has its sum
         score, whose omega is {.code NA}."
      } else {
        "{complete} of {count_of(nrow(seen), 'person')} answered all items of
         {.val {scale$name}}. Its omega is that of the whole scale, and not of
         the others' sums."
      }
    ),
    i = if (nrow(seen) > 0) {
      "Give each set of items that is summed in {.arg scales}. The commonest
       shorter set is {first_few(commonest_items(seen), 12)}."
    }
  ))
  setdiff(scale$scores, withheld)
}

#' @param seen Logical matrix: persons by named items.
#' @return A character vector: the items of the commonest incomplete pattern.
#' @noRd
commonest_items <- function(seen) {
  seen <- seen[rowSums(!seen) > 0, , drop = FALSE]
  patterns <- apply(seen + 0L, 1, paste, collapse = "")
  colnames(seen)[seen[which.max(tabulate(match(patterns, patterns))), ]]
}
