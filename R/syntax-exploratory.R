# `efa("label")*f =~ ...`, which puts a factor in an exploratory block.

#' The label of the block that the left of a formula names
#'
#' @param left List from `read_operand()`.
#' @param right List of those.
#' @param statement List from `split_at_operator()`.
#' @return A string, or `NULL`.
#' @noRd
efa_label <- function(left, right, statement) {
  is_efa <- function(settings) settings[[1]]$type == "efa"
  own <- Filter(is_efa, left$modifiers)
  others <- unlist(lapply(right, `[[`, "modifiers"), recursive = FALSE)
  if (length(Filter(is_efa, others)) > 0 ||
    (length(own) > 0 && statement$op != "=~")) {
    abort(c(
      "{.fn efa} is misplaced in {.code {statement$text}}.",
      i = "Write it before a factor, as in {.code efa(\"a\")*f =~ x1 + x2}."
    ))
  }
  if (length(own) > 0) own[[1]][[1]]$text
}

#' The factors that are in blocks
#'
#' @param terms List of terms from `read_formula()`.
#' @return A character vector: their labels, named by the factors.
#' @noRd
exploratory_factors <- function(terms) {
  terms <- Filter(function(term) !is.null(term$efa), terms)
  factors <- vapply(terms, `[[`, "", "lhs")
  labels <- vapply(terms, `[[`, "", "efa")
  for (name in factors[labels != labels[match(factors, factors)]]) {
    abort("The factor {.val {name}} is in two {.fn efa} blocks; keep one.")
  }
  stats::setNames(labels, factors)[!duplicated(factors)]
}

# A term for each covariance within the blocks of `exploratory_factors()`.
block_covariances <- function(efa) {
  pairs <- which(outer(efa, efa, "==") & lower.tri(diag(length(efa))), TRUE)
  unname(Map(names(efa)[pairs[, 2]], names(efa)[pairs[, 1]], f = \(lhs, rhs) {
    list(lhs = lhs, op = "~~", rhs = rhs, modifiers = list())
  }))
}
