# The steps of an invariance ladder: what each ties and frees.

ladder_kinds <- c("thresholds", "loadings", "intercepts", "residuals")

#' The cells that `group.partial` exempts
#'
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
#' These are the conditions of Wu and Estabrook (2016), as
#' `?semTools::measEq.syntax` states them.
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

#' The draft of one step
#'
#' @param constraints List from `step_constraints()`.
#' @param draft The configural model's, from `reopen_model()`.
#' @param design List from `ladder_design()`.
#' @param fixed Logical vector: the cells that are fixed in the first sample.
#' @noRd
step_draft <- function(constraints, draft, design, fixed) {
  later <- function(cells) c(design$rows[cells, -1])
  tied <- constraints$tied & !fixed
  freed <- later(constraints$freed & fixed)
  check_not_stated(draft, freed)
  to <- rep(design$rows[tied, 1], ncol(design$rows) - 1)
  edit_draft(draft, later(tied), to, freed)
}

#' Stop if the syntax states a value that a step has to free
#'
#' @param freed Integer vector: rows of the draft's table.
#' @noRd
check_not_stated <- function(draft, freed) {
  syntax <- draft$syntax
  modifiers <- syntax$modifiers
  valued <- modifiers$term[modifiers$type == "fixed" & !is.na(modifiers$number)]
  stems <- function(rows) paste0(rows$lhs, rows$op, rows$rhs)
  clash <- intersect(stems(draft$table[freed, ]), stems(syntax$terms[valued, ]))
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
#' @param start List from `configural_start()`.
#' @param design List from `ladder_design()`.
#' @param exempt Logical vector from `exempt_cells()`.
#' @param height Integer: how many of the `ladder_kinds` to make equal.
#' @return A list of the `drafts`, named by step, and of `step`, the step
#'   that tests each kind of parameter (`NA` if none does).
#' @noRd
ladder_steps <- function(start, design, exempt, height) {
  fixed <- start$model$table$parameter[design$rows[, 1]] == 0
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
  drafts <- lapply(constraints[tops], step_draft, start$draft, design, fixed)
  list(
    drafts = c(list(configural = start$draft), stats::setNames(drafts, names)),
    step = stats::setNames(names[place], kinds)[present]
  )
}
