# One list of categories for items whose thresholds are tied. A threshold is
# numbered among its item's categories, so an item that lacks a code would
# otherwise have other cuts under the same numbers.

#' The sets of items whose thresholds the syntax ties, number for number
#'
#' A tie between different numbers, such as `t1` and `t2`, shows that the user
#' has counted each item's own categories. Such a set is left out.
#'
#' @param syntax List from `parse_syntax()`.
#' @return A list of character vectors, each with two items or more.
#' @noRd
tied_items <- function(syntax) {
  terms <- syntax$terms
  names <- paste0(terms$lhs, terms$op, terms$rhs)
  ties <- syntax$modifiers[syntax$modifiers$type %in% c("label", "equal"), ]
  ties <- ties[terms$op[ties$term] == "|" & ties$text != "", ]
  equal <- syntax$constraints[syntax$constraints$op == "==", ]
  equal <- equal[is_name(equal$lhs) & is_name(equal$rhs), ]
  target <- gsub("[[:space:]]", "", plain_symbols(ties$text))
  pattern <- "^(.+)\\|(t[0-9]+)(\\.g[0-9]+)?$"
  from <- c(names[ties$term], equal$lhs)
  to <- c(sub(pattern, "\\1|\\2", target), equal$rhs)
  nodes <- unique(c(from, to))
  tie <- connected_components(
    length(nodes), match(from, nodes), match(to, nodes)
  )

  cuts <- grepl(pattern, nodes)
  item <- sub(pattern, "\\1", nodes[cuts])
  number <- sub(pattern, "\\2", nodes[cuts])
  leader <- match(tie[cuts], tie[cuts])
  items <- unique(item)
  set <- connected_components(
    length(items), match(item, items), match(item[leader], items)
  )
  counted <- set[match(item[number != number[leader]], items)]
  sets <- split(items[!set %in% counted], set[!set %in% counted])
  unname(sets[lengths(sets) > 1])
}

#' Give tied items the codes that they lack
#'
#' @param codes Named list: the codes of the ordinal items.
#' @param sets List from `tied_items()`.
#' @param unordered Character vector: the items that came as text, whose order
#'   is only that of the alphabet.
#' @noRd
share_tied_codes <- function(codes, sets, unordered) {
  for (items in sets) {
    items <- intersect(items, names(codes))
    waiting <- items[order(items %in% unordered, -lengths(codes[items]))]
    scales <- character()
    while (length(waiting) > 0) {
      scale <- widest_scale(codes[waiting], unordered)
      codes[scale$items] <- lapply(codes[scale$items], in_own_type, scale$codes)
      scales <- c(scales, waiting[1])
      waiting <- setdiff(waiting, scale$items)
    }
    warn_different_scales(codes[scales])
  }
  codes
}

#' The items that are on the first one's scale
#'
#' An item joins if all its codes are there, or more than half of them and their
#' order settles the place of the others.
#'
#' @inheritParams share_tied_codes
#' @return A list of the `items` and all their `codes`.
#' @noRd
widest_scale <- function(codes, unordered) {
  scale <- list(items = names(codes)[1], codes = codes[[1]])
  repeat {
    before <- scale
    for (item in setdiff(names(codes), scale$items)) {
      known <- as_labels(codes[[item]]) %in% as_labels(scale$codes)
      all <- if (item %in% unordered) {
        if (all(known)) scale$codes
      } else if (mean(known) > 0.5) {
        code_union(list(scale$codes, codes[[item]]))
      }
      if (is.null(all)) next
      scale <- list(items = c(scale$items, item), codes = all)
    }
    if (identical(scale, before)) {
      return(scale)
    }
  }
}

#' The one order of codes that keeps the order of each item's
#'
#' @param codes List of vectors: the codes of some items.
#' @return A vector, numeric if all are. `NULL` if an item has no codes, if the
#'   orders conflict or leave a choice, or if there would be too many.
#' @noRd
code_union <- function(codes) {
  if (length(codes) == 0 || any(lengths(codes) == 0)) {
    return(NULL)
  }
  labels <- lapply(unname(codes), as_labels)
  left <- unique(unlist(labels))
  if (length(left) > max_categories) {
    return(NULL)
  }
  if (all(vapply(codes, is.numeric, TRUE))) {
    return(sort(unique(unlist(codes, use.names = FALSE))))
  }
  numbers <- lapply(labels, parse_numbers)
  if (!anyNA(unlist(numbers)) && !any(vapply(numbers, is.unsorted, TRUE))) {
    return(left[order(parse_numbers(left))])
  }
  all <- character()
  while (length(left) > 0) {
    later <- unlist(lapply(labels, function(x) setdiff(x, all)[-1]))
    lowest <- setdiff(left, later)
    if (length(lowest) != 1) {
      return(NULL)
    }
    all <- c(all, lowest)
    left <- setdiff(left, lowest)
  }
  all
}

#' Write shared codes as an item writes its own, where that can be done
#'
#' @param own,shared Vectors of codes.
#' @return A vector as long as `shared`.
#' @noRd
in_own_type <- function(own, shared) {
  labels <- as_labels(shared)
  if (identical(as_labels(own), labels)) {
    return(own)
  }
  numbers <- parse_numbers(labels)
  plain <- identical(as_labels(numbers), labels) && !is.unsorted(numbers)
  if (is.numeric(own) && plain) numbers else labels
}

#' Warn that tied items could not be put on one scale
#'
#' Equally many codes, none of them in common, are one scale in other words.
#'
#' @param codes Named list: the codes of one item on each scale.
#' @noRd
warn_different_scales <- function(codes) {
  if (length(unique(lengths(codes))) > 1 ||
    anyDuplicated(unlist(lapply(codes, as_labels))) > 0) {
    warn(class = "ogive_different_codes", c(
      "Items with tied thresholds have different codes:
       {first_few(list_codes(codes), 3)}.",
      i = "Their categories are matched by place, lowest with lowest. If that
           joins different cuts, make them ordered factors with the same
           levels."
    ))
  }
}

#' The codes that items have only from those they are tied to
#'
#' @param codes,own Named lists: the items' codes, after and before sharing.
#' @return A named list without empty elements, or `NULL`.
#' @noRd
borrowed_codes <- function(codes, own) {
  borrowed <- Filter(length, Map(function(all, own) {
    all[!as_labels(all) %in% as_labels(own)]
  }, codes, own))
  if (length(borrowed) > 0) borrowed
}
