# Items that a group never saw, as in a booklet design.

#' Which items have no answer in each group
#'
#' @param sample List from `read_responses()`.
#' @return A logical matrix: variables by groups.
#' @noRd
unseen_items <- function(sample) {
  unseen <- matrix(FALSE, nrow(sample$variables), length(sample$groups))
  for (j in if (ncol(unseen) > 1) item_columns(sample)) {
    answered <- sample$group[!is.na(sample$responses[, j])]
    unseen[j, ] <- tabulate(answered, ncol(unseen)) == 0
  }
  unseen
}

#' Drop an unseen item from a group in which it has parameters of its own
#'
#' Its rows there are fixed at values that mean nothing, and marked `unused`.
#'
#' @param table Data frame from `parameter_table()`, with all fixed values.
#' @param first Integer vector: the first row of each row's tie.
#' @param needed Integer vector: the rows that constraints or definitions read.
#' @noRd
drop_unseen <- function(table, first, needed) {
  place <- function(variable) paste(table$group, variable)
  rows_of <- function(items) {
    place(table$row) %in% items |
      (is_covariance(table) & place(table$col) %in% items)
  }
  unseen <- rows_of(place(table$row)[table$unseen])
  own <- unseen & is.na(table$fixed) & !first %in% first[!unseen]
  if (!any(own | (unseen & table$unused))) {
    return(table)
  }
  items <- unique(place(table$row)[table$unseen & (own | table$unused) &
    !is_covariance(table) & !is_remainder(table)])
  dropped <- rows_of(items) | (own & is_covariance(table))
  predicts <- table$kind == "path" & place(table$col) %in% items &
    !dropped & !table$fixed %in% 0
  for (i in c(which(predicts), intersect(needed, which(dropped & own)))) {
    abort(c(
      "{.code {table$name[i]}} needs a variable that has no observed value in
       group {table$group[i]}.",
      i = "Tie that variable's parameters to those of a group that has it, as
           with {.arg group.equal}, or remove it from the model."
    ))
  }
  told <- table$name[own & dropped & !table$unused]
  if (length(told) > 0) {
    inform(class = "ogive_unseen_items", "Some groups never saw some items, so
      these parameters are dropped: {first_few(told)}.")
  }
  leave_unused(table, dropped)
}

#' Fix some rows at values that make them harmless
#'
#' @param rows Logical vector along the table.
#' @noRd
leave_unused <- function(table, rows) {
  value <- ifelse(
    table$kind == "threshold", table$col / 10,
    is_variance(table) | table$kind == "scale"
  )
  rows <- rows | (is_remainder(table) & paste(table$group, table$row) %in%
    paste(table$group, table$row)[rows & table$kind == "scale"])
  table$fixed[rows] <- replace(value, is_remainder(table), NA)[rows]
  table$unused[rows] <- TRUE
  table$label[rows] <- table$prior[rows] <- table$equal[rows] <- ""
  table
}
