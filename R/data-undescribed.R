# What a model leaves out of some groups: see `drop_unseen()`.

# Which rows of a model's table stand for nothing, and are never shown.
is_unused <- function(table) table[["unused"]] %||% logical(nrow(table))

#' Which variables a model does not describe in each group
#'
#' @return A logical matrix: variables by groups.
#' @noRd
undescribed <- function(model) {
  table <- model$table
  rows <- table$op == "~~" & table$row == table$col & is_unused(table)
  absent <- matrix(FALSE, nrow(model$variables), length(model$groups))
  replace(absent, cbind(table$row, table$group)[rows, , drop = FALSE], TRUE)
}

#' Blank what a model cannot say of some persons' items
#'
#' @param responses Numeric matrix with the columns of `model$responses`.
#' @param group Integer vector: each row's group.
#' @noRd
only_described <- function(model, responses, group) {
  absent <- undescribed(model)[seq_len(ncol(responses)), , drop = FALSE]
  if (any(absent)) responses[t(absent)[group, , drop = FALSE]] <- NA
  responses
}

# Whether a model was fitted to covariances alone.
lacks_means <- function(model) {
  !is.null(model[["moments"]]) && is.null(model$moments$sample.mean)
}
