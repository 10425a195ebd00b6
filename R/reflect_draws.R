# The reflection of `std.lv`: changes of sign that leave a model as it is.
#
# Negating a factor in one group negates its paths, covariances and mean. A set
# of such negations is a vector over GF(2), and the sets that keep every
# constraint form a subspace.

#' Fold draws so that each factor's first free loading is positive
#'
#' Factors that constraints link turn together, led by the first free loading
#' among them. A factor whose sign a constraint decides is left alone.
#'
#' @param model An `ogive_model`.
#' @param draws Numeric matrix: draws by free rows of the table, in its order.
#' @return `draws`, each with the same implied distribution as before.
#' @noRd
reflect_draws <- function(model, draws) {
  if (!model$options$std.lv) {
    return(draws)
  }
  reflections <- model_reflections(model)
  # No reflection touches another's pivot, so their order does not matter.
  for (k in seq_along(reflections$pivots)) {
    negative <- which(draws[, reflections$pivots[k]] < 0)
    negated <- reflections$rows[k, ]
    draws[negative, negated] <- -draws[negative, negated]
  }
  draws
}

#' A basis of a model's reflections
#'
#' @param model An `ogive_model`.
#' @return A list: `rows`, a logical matrix of reflections by free rows that
#'   says what each negates, and `pivots`, the loading that leads each.
#' @noRd
model_reflections <- function(model) {
  table <- model$table
  free <- table$parameter > 0
  negates <- sign_dependence(model)
  partner <- tie_leaders(table)
  pinned <- (!free & table$value != 0) | table$family %in% positive_families
  constraints <- rbind(
    negates[pinned, , drop = FALSE],
    xor(negates, negates[partner, , drop = FALSE])[free, , drop = FALSE]
  )
  symmetries <- null_space_gf2(constraints)
  effects <- tcrossprod(symmetries, negates[free, , drop = FALSE]) %% 2 == 1
  reduce_gf2(effects, which(table$op[free] == "=~"))
}

#' Which rows of the table change sign with each factor of each group
#'
#' @param model An `ogive_model`.
#' @return A logical matrix: rows of the table by factors within groups.
#' @noRd
sign_dependence <- function(model) {
  table <- model$table
  factors <- which(model$variables$kind == "latent")
  signs <- seq_len(length(factors) * length(model$groups))
  depends <- function(variable) {
    index <- match(variable, factors) + (table$group - 1L) * length(factors)
    outer(replace(index, is.na(index) | table$op == "|", 0L), signs, "==")
  }
  xor(depends(table$row), depends(table$col))
}

#' Gauss-Jordan elimination over GF(2)
#'
#' @param rows Logical matrix.
#' @param columns Integer vector: the columns that may be pivots, best first.
#' @return A list: `rows`, the reduced rows that have a pivot, and `pivots`.
#' @noRd
reduce_gf2 <- function(rows, columns = seq_len(ncol(rows))) {
  leaders <- integer()
  pivots <- integer()
  for (column in columns) {
    ones <- which(rows[, column])
    leader <- setdiff(ones, leaders)[1]
    if (!is.na(leader)) {
      others <- setdiff(ones, leader)
      support <- rows[leader, ]
      rows[others, support] <- !rows[others, support]
      leaders <- c(leaders, leader)
      pivots <- c(pivots, column)
    }
  }
  list(rows = rows[leaders, , drop = FALSE], pivots = pivots)
}

#' The solutions of homogeneous equations over GF(2)
#'
#' @param equations Logical matrix, one equation a row.
#' @return A logical matrix whose rows are a basis.
#' @noRd
null_space_gf2 <- function(equations) {
  reduced <- reduce_gf2(equations[rowSums(equations) > 0, , drop = FALSE])
  open <- setdiff(seq_len(ncol(equations)), reduced$pivots)
  basis <- outer(open, seq_len(ncol(equations)), "==")
  basis[, reduced$pivots] <- t(reduced$rows[, open, drop = FALSE])
  basis
}
