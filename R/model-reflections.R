# Reflections: changes of sign that leave a model as it is.
#
# Negating a factor in one group negates its paths, covariances and mean. A set
# of such negations is a vector over GF(2), and the sets that keep every
# constraint and prior form a subspace.

# The rows whose sign is set by a fixed value, or by a prior's range.
pinned_by_value <- function(table) {
  (table$parameter == 0 & table$value != 0) |
    table$family %in% positive_families
}

# The rows that cannot change sign without changing the posterior density.
pinned_rows <- function(table) {
  pinned_by_value(table) |
    (table$family %in% c("normal", "student_t") & table$prior_a != 0) |
    (table$family == "beta" & table$prior_a != table$prior_b)
}

# The rows that are the only fixed loading of a factor with a free variance.
is_marker <- function(table) {
  factor <- paste(table$group, table$lhs)
  free <- table$parameter > 0
  fixed <- is_loading(table) & !free
  fixed & !factor %in% factor[fixed][duplicated(factor[fixed])] &
    factor %in% factor[is_loading(table) & free] &
    factor %in% factor[is_variance(table) & free]
}

#' A basis of a model's reflections
#'
#' Each is led by a factor that no other one turns, and lower-order factors come
#' first. So they can be settled in order, each by loadings that the later ones
#' leave alone.
#'
#' @param pinned Logical vector: the rows that must keep their sign.
#' @return A list with a list for each reflection: the `factors` that it turns,
#'   by [stacked_index()]; the `rows` of the table that it negates; and those
#'   loadings among them, the `guides`.
#' @noRd
model_reflections <- function(model, pinned = pinned_rows(model$table)) {
  table <- model$table
  factors <- factor_order(
    table[table$group == 1L, ], which(is_factor(model$variables))
  )
  factors <- c(outer(seq_along(model$groups), factors, function(g, f) {
    stacked_index(model, f, g)
  }))
  ends <- row_ends(model)
  ends[!ends %in% factors] <- 0L
  signs <- model[["constraints"]]$signs
  pinned[signs$pinned] <- TRUE
  lone <- pinned & rowSums(ends > 0) < 2
  factors <- setdiff(factors, ends[lone, ])
  ends[] <- match(ends, factors, nomatch = 0L)

  leaders <- tie_leaders(table)
  links <- unique(rbind(
    cbind(ends, 0L, 0L, 0L)[pinned, , drop = FALSE],
    cbind(ends, ends[leaders, , drop = FALSE])[leaders != seq_along(leaders), ],
    matrix(ends[c(signs$links), ], ncol = 6)
  ))
  negated <- function(k) outer(links[, k], seq_along(factors), "==")
  symmetries <- null_space_gf2(Reduce(xor, lapply(1:6, negated)))
  symmetries <- reduce_gf2(symmetries)$rows

  reflections <- list()
  later <- FALSE
  for (k in rev(seq_len(nrow(symmetries)))) {
    turned <- c(FALSE, symmetries[k, ])
    rows <- rowSums(array(turned[ends + 1L], dim(ends))) %% 2 == 1 &
      is_live(table)
    # A phantom variable has regressions, and no loadings.
    guiding <- if (any(rows & table$op == "=~")) "=~" else "~"
    reflections[[k]] <- list(
      factors = factors[symmetries[k, ]], rows = which(rows),
      guides = which(rows & !later & table$op == guiding)
    )
    later <- later | rows
  }
  reflections
}

#' The variables whose signs multiply each row of the table
#'
#' @return A three-column integer matrix of [stacked_index()], with 0 for none.
#' @noRd
row_ends <- function(model) {
  table <- model$table
  paired <- table$kind %in% c("path", "product") | is_covariance(table)
  ends <- cbind(table$row, table$col, second_sources(table)) *
    cbind(paired | table$kind == "intercept", paired, paired)
  # A random part turns with its target.
  variables <- model$variables
  part <- which(is_part(variables))
  at <- match(ends, part, nomatch = 0L)
  ends[at > 0] <- match(variables[["part_of"]][part[at]], variables$name)
  stacked_index(model, ends, table$group) * (ends > 0)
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
