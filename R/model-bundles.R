# The parameters that a rotation of exploratory factors mixes.
#
# A block is the factors of one `efa()` label in one group. A bundle is all
# paths, covariances or means between a block and one variable or block. A
# rotation keeps the model only if each bundle is free, tied or absent as a
# whole.

#' Where each row stands among the bundles
#'
#' @param efa Character vector: each exploratory factor's label, by its name.
#' @return A data frame along the table: the `bundle`'s number, or 0; the blocks
#'   `to` and `from` at the row's two ends, by number or 0; and `i` and `j`, the
#'   places of those ends within their blocks.
#' @noRd
find_bundles <- function(table, variables, efa) {
  label <- match(efa[variables$name], unique(efa), nomatch = 0L)
  place <- stats::ave(label, label, FUN = seq_along) * (label > 0)
  node <- ifelse(label > 0, -label, seq_along(label))
  col <- replace(table$col, !table$kind %in% c("path", "covariance"), NA)
  block <- function(v) {
    own <- replace(label[v], is.na(v), 0L)
    (own + (table$group - 1L) * max(label)) * (own > 0)
  }
  bundles <- data.frame(
    to = block(table$row), from = block(col), i = place[table$row],
    j = replace(place[col], is.na(col), 0L)
  )
  key <- paste(table$group, table$kind, node[table$row], node[col])
  mixed <- bundles$to + bundles$from > 0
  bundles$bundle <- match(key, unique(key[mixed]), nomatch = 0L)
  bundles
}

# Which rows, of those that `bundles` describe, are a block's own covariances.
is_within_block <- function(table, bundles) {
  table$kind == "covariance" & bundles$to > 0 & bundles$to == bundles$from
}

#' The first block whose loadings each block shares
#'
#' @param table Data frame from `tie_parameters()`.
#' @param bundles Data frame from `find_bundles()`.
#' @return An integer vector along the blocks.
#' @noRd
leading_blocks <- function(table, bundles) {
  rows <- which(table$op == "=~" & bundles$from > 0)
  first <- bundles$from[tie_leaders(table)[rows]]
  connected_components(
    max(bundles$from), bundles$from[rows][first > 0], first[first > 0]
  )
}

#' Stop unless a rotation leaves the model as it is
#'
#' @inheritParams leading_blocks
#' @param constrained Integer vector: the rows that other constraints mention.
#' @noRd
check_bundles <- function(table, bundles, constrained) {
  leaders <- c(0L, leading_blocks(table, bundles))
  sizes <- c(1L, tabulate(bundles$to[is_variance(table)]))
  first <- tie_leaders(table)
  ends <- paste(
    leaders[bundles$to + 1], leaders[bundles$from + 1], bundles$i, bundles$j
  )
  tied <- table$parameter > 0 & first != seq_along(first)
  outer <- !is_within_block(table, bundles)
  refuse <- function(rows, problem) {
    if (length(rows) > 0) {
      abort(c(
        "{.code {table$name[rows[1]]}} {problem}, which a rotation of the
         exploratory factors would undo.",
        i = "Write each path, covariance, mean or tie for all factors of an
             {.fn efa} block or for none, and leave them free."
      ))
    }
  }
  refuse(which(outer & tied & ends != ends[first]), "is tied")
  mixed <- which(bundles$bundle > 0)
  refuse(
    intersect(mixed, c(constrained, which(table$anchor > 0))), "is constrained"
  )
  mixed <- mixed[outer[mixed]]
  for (rows in split(mixed, bundles$bundle[mixed])) {
    if (all(table$fixed[rows] %in% 0)) next
    refuse(rows[!is.na(table$fixed[rows])], "is fixed")
    ends <- bundles[rows[1], c("to", "from")]
    whole <- length(rows) == prod(sizes[unlist(ends) + 1]) &&
      ends$to != ends$from
    refuse(rows[!whole], "involves only some of a block")
    refuse(
      rows[tied[rows] & length(unique(bundles$bundle[first[rows]])) > 1],
      "is tied"
    )
  }
}
