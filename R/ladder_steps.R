# The steps of an invariance ladder: what each ties and frees, as syntax.

ladder_kinds <- c("thresholds", "loadings", "intercepts", "residuals")

#' The cells that `group.partial` exempts
#'
#' @param partial The argument's value.
#' @param table Data frame: the configural model's table.
#' @param design List from `ladder_design()`.
#' @return A logical vector along the cells.
#' @noRd
exempt_cells <- function(partial, table, design) {
  partial <- check_text_option(partial, "group.partial")
  cells <- design$cells
  names <- design$names[rownames(design$names) %in% cells$item, , drop = FALSE]
  items <- rownames(names)[row(names)[names %in% partial]]
  parameters <- setdiff(partial, names)
  rows <- require_rows(parameters, table, "group.partial")
  named <- row(design$rows)[match(rows, design$rows)]
  stray <- parameters[!cells$kind[named] %in% ladder_kinds]
  if (length(stray) > 0) {
    abort(c(
      "The ladder never ties {.val {stray[1]}}; remove it from
       {.arg group.partial}.",
      i = "Name an item, or its threshold, loading, intercept or variance."
    ))
  }
  seq_len(nrow(cells)) %in% named | cells$item %in% items
}

#' What one step ties, and what that lets it free in the later samples
#'
#' Two equal thresholds give an item's latent response one origin and unit in
#' all samples. With one only, the unit comes from equal loadings, which then
#' restrict nothing until the intercepts are equal too; or from equal residual
#' variances.
#'
#' @param cells Data frame from `ladder_design()`.
#' @param exempt Logical vector from `exempt_cells()`.
#' @param height Integer: how many of the `ladder_kinds` are equal.
#' @return A list of the logical vectors `tied` and `freed`, along the cells.
#' @noRd
step_constraints <- function(cells, exempt, height) {
  is <- function(...) cells$kind %in% c(...)
  # How many of the cells with each cell's item, or factor, are among `which`.
  count <- function(which, by = cells$item) {
    vapply(by, function(name) sum(which & by == name, na.rm = TRUE), 0)
  }
  ordinal <- !is.na(cells$item) & cells$categories > 0
  cuts <- count(is("thresholds") & !exempt)
  scaled <- !is.na(cells$item) & (!ordinal | cuts >= 2)
  metric <- scaled | (height >= 4 & count(is("residuals") & !exempt) > 0)
  whole <- height >= 3 & cuts == 1 &
    count(is("loadings", "intercepts") & exempt) == 0
  loads <- is("loadings") & !exempt & height >= 2
  linked <- count(loads & metric, cells$factor) > 0 |
    count(loads & whole, cells$factor) > 1
  whole <- whole & count(is("loadings") & !linked) == 0
  placed <- !ordinal | (cuts > 0 & count(is("intercepts") & exempt) == 0)

  tied <- !exempt & is(ladder_kinds[seq_len(height)]) & (
    is("residuals") | scaled | whole | (metric & (is("loadings") | placed))
  )
  located <- is("loadings") & count(is("intercepts") & tied) > 0
  freed <- (is("intercepts") & ordinal & scaled) |
    (is("residuals") & ordinal & (scaled | whole)) |
    (is("loadings", "variances") & linked) |
    (is("means") & count(located, cells$factor) > 0)
  list(tied = unname(tied), freed = unname(freed & !tied))
}

#' The statements that turn the configural model into a step
#'
#' @param constraints List from `step_constraints()`.
#' @param model The configural `ogive_model`.
#' @param design List from `ladder_design()`.
#' @return A character vector of lavaan syntax.
#' @noRd
step_statements <- function(constraints, model, design) {
  table <- model$table
  first <- design$rows[, 1]
  fixed <- table$parameter[first] == 0
  later <- function(cells) c(design$rows[cells, -1])
  tied <- constraints$tied & !fixed
  freed <- later(constraints$freed & fixed)
  check_not_stated(model, freed)

  # A statement gives a value for each group, so each needs all its rows.
  stems <- paste(table$lhs, table$op, table$rhs)
  write <- function(rows, settings, template) {
    rows <- match(unique(stems[rows]), stems)
    values <- vapply(split(settings, stems)[stems[rows]], toString, "")
    if (length(model$groups) > 1) values <- sprintf("c(%s)", values)
    intercept <- table$op[rows] == "~1"
    sprintf(
      "%s %s %s*%s", table$lhs[rows], replace(table$op[rows], intercept, "~"),
      sprintf(template, values), replace(table$rhs[rows], intercept, "1")
    )
  }
  partners <- character(nrow(table))
  partners[later(tied)] <- table$name[first][tied]
  values <- replace(table$value, c(which(table$parameter > 0), freed), NA)
  c(
    write(later(tied), sprintf("\"%s\"", partners), "equal(%s)"),
    write(freed, as.character(values), "%s")
  )
}

#' Stop if the syntax states a value that a step has to free
#'
#' @param model The configural `ogive_model`.
#' @param freed Integer vector: rows of its table.
#' @noRd
check_not_stated <- function(model, freed) {
  syntax <- parse_syntax(model$syntax)
  modifiers <- syntax$modifiers
  valued <- modifiers$term[modifiers$type == "fixed" & !is.na(modifiers$number)]
  stems <- function(rows) paste0(rows$lhs, rows$op, rows$rhs)
  clash <- intersect(stems(model$table[freed, ]), stems(syntax$terms[valued, ]))
  if (length(clash) > 0) {
    abort(c(
      "The syntax fixes {.code {clash[1]}}, which the ladder has to free.",
      i = "Leave the value out: a factor's first item is its marker, and
           {.code std.lv = TRUE} gives it a variance of 1 instead."
    ))
  }
}

#' The models of a ladder, without steps that restrict nothing
#'
#' A step with as many parameters as the one below is the same model in other
#' coordinates, and is merged with the next.
#'
#' @param model The configural `ogive_model`.
#' @param design List from `ladder_design()`.
#' @param exempt Logical vector from `exempt_cells()`.
#' @param height Integer: how many of the `ladder_kinds` to make equal.
#' @return A list of `syntax`, a character vector named by step, and `step`, the
#'   step that tests each kind of parameter (`NA` if none does).
#' @noRd
ladder_steps <- function(model, design, exempt, height) {
  fixed <- model$table$parameter[design$rows[, 1]] == 0
  constraints <- lapply(seq_len(height), function(h) {
    step_constraints(design$cells, exempt, h)
  })
  saved <- vapply(constraints, function(x) {
    sum(x$tied & !fixed) - sum(x$freed & fixed)
  }, 0)
  tops <- which(saved > cummax(c(0, saved))[seq_len(height)])
  if (length(tops) == 0) {
    abort(c(
      "No step of the ladder restricts this model.",
      i = "It needs more items for each factor, or fewer exemptions in
           {.arg group.partial}."
    ))
  }
  kinds <- ladder_kinds[seq_len(height)]
  place <- findInterval(seq_len(height), tops + 1) + 1
  present <- kinds %in% design$cells$kind
  names <- vapply(seq_along(tops), function(i) {
    paste(kinds[present & place == i], collapse = " + ")
  }, "")
  syntax <- vapply(constraints[tops], function(x) {
    paste(c(model$syntax, step_statements(x, model, design)), collapse = "\n")
  }, "")
  list(
    syntax = c(configural = model$syntax, stats::setNames(syntax, names)),
    step = stats::setNames(names[place], kinds)[present]
  )
}
