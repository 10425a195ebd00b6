# Adding statements to a model's syntax, in place of what they contradict.

#' Append statements, and take out the modifiers that they replace
#'
#' A modifier replaces the earlier ones of its type on the same parameter. A
#' value, or `NA`, also takes the parameter out of its ties.
#'
#' @param text,add Character vectors of syntax.
#' @return A character vector. It starts with `text` if nothing is replaced.
#' @noRd
amend_syntax <- function(text, add) {
  whole <- append_syntax(text, add)
  if (length(add) == 0) {
    return(whole)
  }
  syntax <- parse_syntax(whole)
  modifiers <- syntax$modifiers
  key <- do.call(term_key, syntax$terms)[modifiers$term]
  old <- modifiers$term <= nrow(parse_syntax(text)$terms)
  new <- !old & syntax$block[modifiers$term] == 0
  labels <- replace(modifiers$text, modifiers$type != "label", "")
  ties <- modifiers$type == "equal" |
    labels %in% setdiff(labels[old][duplicated(labels[old])], "")
  place <- paste(key, modifiers$type)
  replaced <- place[old & (place %in% place[new] |
    (ties & key %in% key[new & modifiers$type == "fixed"]))]
  if (length(replaced) == 0) {
    return(whole)
  }
  statements <- split_statements(tokenize(text))
  append_syntax(unlist(lapply(statements, without_modifiers, replaced)), add)
}

# What is the same in all spellings of a term.
term_key <- function(lhs, op, rhs) {
  swap <- op == "~~" & lhs > rhs
  paste(ifelse(swap, rhs, lhs), op, ifelse(swap, lhs, rhs))
}

#' Write a statement again, without some modifiers
#'
#' @param tokens Character vector: the statement.
#' @param replaced Character vector: each a `term_key()` and a type.
#' @return A character vector of statements.
#' @noRd
without_modifiers <- function(tokens, replaced) {
  terms <- if (any(tokens %in% c("=~", "~", "~~", "|", "~*~", "~sd~"))) {
    read_formula(split_at_operator(tokens))
  }
  keys <- vapply(terms, function(x) term_key(x$lhs, x$op, x$rhs), "")
  if (!any(keys %in% sub(" [a-z]+$", "", replaced))) {
    return(join_tokens(tokens))
  }
  unlist(Map(terms, keys, f = function(term, key) {
    kept <- Filter(x = term$modifiers, function(settings) {
      !any(paste(key, vapply(settings, `[[`, "", "type")) %in% replaced)
    })
    right <- c(vapply(kept, write_modifier, ""), sub("^$", "1", term$rhs))
    paste(term$lhs, sub("1", "", term$op), paste(right, collapse = "*"))
  }))
}

# The text of a modifier, from the `settings` that `read_modifier()` gives.
write_modifier <- function(settings) {
  values <- vapply(settings, function(x) {
    is_text <- x$type %in% c("label", "equal", "prior")
    value <- paste(x$number)
    if (is_text) value <- encodeString(x$text, quote = "\"")
    if (x$type == "fixed") value else sprintf("%s(%s)", x$type, value)
  }, "")
  if (length(values) > 1) sprintf("c(%s)", toString(values)) else values
}
