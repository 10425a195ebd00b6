# What a model's table says about its variables, whatever the draws are.

# Which rows of a table can differ from zero.
is_live <- function(table) table$parameter > 0 | table$value != 0

#' The variables that some rows of the table join
#'
#' @param ops Character vector: the rows' operators, of `=~`, `~` and `~~`.
#' @param groups Integer vector: the groups whose rows count.
#' @param shrunk Logical: do shrunk rows count?
#' @return A logical matrix over `model$variables`, in which paths run from
#'   columns to rows. Rows that are fixed at zero join nothing.
#' @noRd
joined_variables <- function(model, ops, groups = seq_along(model$groups),
                             shrunk = TRUE) {
  table <- model$table[shrunk | !is_shrunk(model$table), ]
  table <- table[is_live(table) & table$op %in% ops & table$group %in% groups, ]
  names <- model$variables$name
  size <- length(names)
  joined <- matrix(FALSE, size, size, dimnames = list(names, names))
  joined[cbind(table$row, table$col)] <- TRUE
  joined[cbind(table$col, table$row)[table$op == "~~", , drop = FALSE]] <- TRUE
  joined
}

#' The first row that each row is tied to, exactly or by `wiggle`
#'
#' @return An integer vector. A fixed or untied row gives itself.
#' @noRd
tie_leaders <- function(table) {
  leaders <- match(table$parameter, table$parameter)
  leaders[table$parameter == 0] <- which(table$parameter == 0)
  ifelse(table$anchor > 0, table$anchor, leaders)
}

#' Number the variables of all groups, one group after another
#'
#' @param variable,group Integer vectors: rows of `model$variables`, and groups.
#' @noRd
stacked_index <- function(model, variable, group) {
  variable + (group - 1L) * nrow(model$variables)
}

# Which rows are loadings that are neither fixed at zero nor shrunk towards it.
is_loading <- function(table) {
  table$op == "=~" & is_live(table) & !is_shrunk(table)
}

#' The names of the free parameters, tied copies included
#'
#' @return A named integer vector: for each name, the parameter's number.
#' @noRd
free_parameters <- function(model) {
  free <- model$table[model$table$parameter > 0, ]
  stats::setNames(free$parameter, free$name)
}

# A model's syntax as `parse_syntax()` gives it, in terms of its own variables.
model_syntax <- function(model) {
  expand_terms(parse_syntax(model$syntax), model[["design"]])
}

# The columns of all covariates, whether they are conditioned on or modelled.
exogenous_columns <- function(model) {
  roles <- variable_roles(model_syntax(model))
  which(model$variables$name %in% roles$exogenous)
}

#' Which of some paths are in a feedback loop, or lead from one to another
#'
#' @param paths Logical vector along the table.
#' @noRd
in_feedback_loop <- function(table, paths) {
  repeat {
    inner <- paths & table$row %in% table$col[paths] &
      table$col %in% table$row[paths]
    if (identical(inner, paths)) {
      return(paths)
    }
    paths <- inner
  }
}
