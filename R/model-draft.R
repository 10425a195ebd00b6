# A draft is a model whose table can still be edited: its ties are not yet
# resolved, and it has no priors or starting values.

#' @param text Character vector: the syntax, as the model will show it.
#' @param syntax List from `parse_syntax()`.
#' @param sample List from `read_responses()`.
#' @return A list of those, and of the `table` from `parameter_table()`.
#' @noRd
model_draft <- function(text, syntax, sample, options) {
  table <- parameter_table(
    syntax, variable_roles(syntax), sample$variables, length(sample$groups),
    options, unseen_items(sample)
  )
  if (!is.null(sample$moments) && is.null(sample$moments$sample.mean)) {
    table <- leave_out_means(table, options)
  }
  list(
    text = text, syntax = syntax, sample = sample, options = options,
    table = table
  )
}

# Take the intercepts out of a model of covariances alone.
leave_out_means <- function(table, options) {
  means <- table$op == "~1"
  if (any(means & table$user & !table$fixed %in% 0) || options$int.lv.free ||
    any(c("intercepts", "means") %in% options$group.equal)) {
    abort("The model describes means; give them in {.arg sample.mean}.")
  }
  leave_unused(table, means)
}

#' The draft of a model that is already built
#'
#' @param terms Data frame of `lhs`, `op` and `rhs`: free parameters to add.
#' @noRd
reopen_model <- function(model, terms = NULL) {
  syntax <- model_syntax(model)
  syntax$terms <- rbind(syntax$terms, terms)
  syntax$block <- c(syntax$block, integer(NROW(terms)))
  own <- c(
    "format_version", "syntax", "options", "table", "defined", "constraints",
    "triads", "unrotated"
  )
  model_draft(
    append_syntax(model$syntax, do.call(paste, as.list(terms))), syntax,
    unclass(model)[setdiff(names(model), own)], model$options
  )
}

#' Tie some rows of a draft to others, and free some
#'
#' The text gains statements that say the same, and the rows take the order that
#' those give them, so that the model's syntax builds this very model.
#'
#' @param tied,to Integer vectors: rows, and the rows that they are to equal.
#' @param freed Integer vector of rows.
#' @noRd
edit_draft <- function(draft, tied, to, freed) {
  table <- draft$table
  partners <- replace(character(nrow(table)), tied, table$name[to])
  table$equal[tied] <- partners[tied]
  table$fixed[freed] <- NA

  # A statement gives a value for each group, so each needs all its rows.
  stems <- paste(table$lhs, table$op, table$rhs)
  write <- function(rows, settings, template) {
    rows <- match(unique(stems[rows]), stems)
    values <- vapply(split(settings, stems)[stems[rows]], toString, "")
    if (max(table$group) > 1) values <- sprintf("c(%s)", values)
    intercept <- table$op[rows] == "~1"
    sprintf(
      "%s %s %s*%s", table$lhs[rows], replace(table$op[rows], intercept, "~"),
      sprintf(template, values), replace(table$rhs[rows], intercept, "1")
    )
  }
  draft$text <- append_syntax(draft$text, c(
    write(tied, sprintf("\"%s\"", partners), "equal(%s)"),
    write(freed, as.character(table$fixed), "%s")
  ))
  place <- match(stems, c(stems[c(which(table$user), tied, freed)], stems))
  draft$table <- table[order(table$group, place), ]
  rownames(draft$table) <- NULL
  draft
}

complete_model <- function(draft) {
  if (length(draft$syntax$efa) > 0) {
    return(complete_exploratory(draft))
  }
  with_rankings(settle_draft(draft), draft)
}

# The columns that a model's table has only if some row needs them.
optional_columns <- c("unused", "added", "shrunk", "pool", "by")

#' Resolve a draft's ties and constraints, and give it priors and a start
#'
#' @param further List of constraints, as from [read_constraints()].
#' @noRd
settle_draft <- function(draft, further = NULL) {
  syntax <- draft$syntax
  stated <- c(read_constraints(draft$table, syntax, draft$options), further)
  table <- tie_parameters(
    draft$table, syntax, variable_roles(syntax), draft$options, stated
  )
  check_limit("parameters", max(table$parameter))
  constraints <- solve_constraints(table, stated)
  residuals <- ranking_residuals(table, constraints)
  if (length(residuals$equalities) > 0) {
    announce_equalities(residuals$equalities)
    return(settle_draft(draft, c(further, residuals$equalities)))
  }
  if (length(residuals$rows) > 0) {
    constraints <- solve_with_uniquenesses(table, stated, residuals)
  }
  announce_derived(table, constraints)
  derived <- dependent_rows(table, constraints, derived = TRUE)
  table <- assign_priors(table, draft$sample, draft$options, derived)
  check_logistic_items(table, draft$sample$variables)
  check_moderation(table, draft$sample$variables)
  table <- label_cited_rows(table, syntax$defined)
  check_definitions(syntax$defined, table)
  check_reserved_names(syntax$defined$name)
  table$shrunk <- find_shrunk(table, draft$sample)
  table$value <- start_values(table, draft$sample, constraints)
  columns <- c(
    "lhs", "op", "rhs", "group", "label", "name", "kind", "row", "col",
    "parameter", "value", "class", "prior", "family", "prior_a", "prior_b",
    "prior_c", "power", "anchor", "block",
    Filter(function(x) any(table[[x]] > 0), optional_columns)
  )
  description <- list(
    format_version = current_format,
    syntax = paste(draft$text, collapse = "\n"), options = draft$options,
    table = table[columns], defined = syntax$defined
  )
  description$constraints <- constraints
  structure(c(description, draft$sample), class = "ogive_model")
}

#' Let definitions find the rows that they name as lavaan does, by `.p2.`
#'
#' @param defined Data frame of `name` and `expression`.
#' @noRd
label_cited_rows <- function(table, defined) {
  cited <- setdiff(defined_labels(defined), table$label)
  for (row in which(table$plabel %in% cited)) {
    if (table$label[row] != "") {
      abort("In a definition, write the label {.val {table$label[row]}} in place
             of {.val {table$plabel[row]}}.")
    }
    table$label[row] <- table$plabel[row]
  }
  table
}
