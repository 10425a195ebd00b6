# `group:` blocks, which give each group a model of its own. As in lavaan, they
# go to the groups by their order, whatever they are called. The block `0` is
# part of all the others.

#' Take the blocks' headers out of the statements
#'
#' @param statements List of character vectors of tokens.
#' @return A list of the other `statements`, each one's `block`, with 0 for all
#'   groups, and its `level` if there are any; and the blocks' `labels`.
#' @noRd
split_blocks <- function(statements) {
  word <- tolower(vapply(statements, `[`, "", 1L))
  is_header <- word %in% c("group", "block", "level", "class") &
    vapply(statements, function(tokens) {
      identical(tokens[2], ":") && !any(tokens %in% syntax_operators)
    }, TRUE)
  if ("class" %in% word[is_header]) {
    abort(c(
      "{.code class:} blocks are not supported.",
      i = "Models have no mixtures. For known groups, use the {.arg group}
           argument."
    ))
  }
  headers <- vapply(statements[is_header], function(tokens) {
    gsub("[\"']", "", paste(tokens[-(1:2)], collapse = ""))
  }, "")
  level <- statement_levels(
    word, replace(rep(NA, length(word)), is_header, headers)
  )
  is_group <- is_header & word != "level"
  headers <- headers[is_group[is_header]]
  # Data often call their groups 0 and 1.
  shared <- headers == "0" & seq_along(headers) > 2
  labels <- unique(headers[!shared])
  check_limit("groups", length(labels))
  block <- c(0L, match(headers, labels, 0L) * !shared)[cumsum(is_group) + 1L]
  list(
    statements = statements[!is_header], block = block[!is_header],
    level = level[!is_header], labels = labels
  )
}

#' Some of the terms, each as often as it is listed
#'
#' @param syntax List from `parse_syntax()`.
#' @param kept Integer vector of terms.
#' @noRd
take_terms <- function(syntax, kept) {
  own <- split(
    seq_len(nrow(syntax$modifiers)),
    factor(syntax$modifiers$term, seq_len(nrow(syntax$terms)))
  )[kept]
  syntax$modifiers <- syntax$modifiers[unlist(own, use.names = FALSE), ]
  syntax$modifiers$term <- rep(seq_along(kept), lengths(own))
  syntax$terms <- syntax$terms[kept, ]
  syntax$block <- syntax$block[kept]
  syntax$level <- syntax[["level"]][kept]
  syntax
}

#' One group's syntax
#'
#' @inheritParams take_terms
#' @noRd
block_syntax <- function(syntax, group) {
  syntax <- take_terms(syntax, which(syntax$block %in% c(0L, group)))
  named <- unlist(syntax$terms[c("lhs", "rhs")])
  slopes <- syntax$modifiers$text[syntax$modifiers$type == "rv"]
  syntax$latent <- intersect(syntax$latent, c(named, slopes))
  syntax
}

#' Stop unless there is a block for each group, and warn if they seem mixed up
#'
#' @inheritParams take_terms
#' @param groups Character vector: the groups' labels.
#' @noRd
check_blocks <- function(syntax, groups) {
  blocks <- syntax$blocks
  if (length(blocks) > 0 && length(blocks) != length(groups)) {
    abort(c(
      "The model has {length(blocks)} {.code group:} block{?s}, but the data
       have {length(groups)} group{?s}.",
      i = "Name the groups' column in {.arg group}, and write one block for
           each."
    ))
  }
  if (setequal(blocks, groups) && any(blocks != groups)) {
    warn(class = "ogive_block_order", c(
      "As in lavaan, blocks go to the groups in order, so
       {.code group: {blocks[blocks != groups][1]}} describes the group
       {.val {groups[blocks != groups][1]}}.",
      i = "To match them by name, give the blocks' order in {.arg group.label}."
    ))
  }
}

#' Syntax with more statements, which hold for all groups
#'
#' @param text,more Character vectors of syntax.
#' @noRd
append_syntax <- function(text, more) {
  has_blocks <- function(x) {
    length(split_blocks(split_statements(tokenize(x)))$labels)
  }
  blocks <- if (length(more) > 0 && has_blocks(more) == 0) has_blocks(text)
  # New formulas must say their level, and not fall into the last one.
  has_levels <- length(more) > 0 &&
    !is.null(split_blocks(split_statements(tokenize(text)))$level)
  header <- if (isTRUE(blocks > 1)) "group: 0" else "level: none"[has_levels]
  c(text, header, more)
}
