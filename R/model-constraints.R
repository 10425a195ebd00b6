# A model's equalities and inequalities, as formulas of the table's rows.

#' Read the constraints of the syntax, the bounds and effects coding
#'
#' @param table Data frame from `parameter_table()`.
#' @param syntax List from `parse_syntax()`.
#' @return A list with a list for each: its `text`; its `left` and `right`
#'   formulas; and `equal`, which is `FALSE` if the left is to be the greater.
#' @noRd
read_constraints <- function(table, syntax, options) {
  look_up <- formula_finder(table, syntax$defined)
  read <- function(lhs, op, rhs) {
    sides <- lapply(c(lhs, rhs), function(text) {
      if (is_name(text)) look_up(text, op) else
        as_formula(parse_expression(text), function(name) look_up(name, op))
    })
    if (op == "<") sides <- rev(sides)
    constraint(paste(lhs, op, rhs), sides[[1]], sides[[2]], op == "==")
  }
  bound <- function(rows, op, limit) {
    lapply(rows[is.na(table$fixed[rows])], function(i) {
      sides <- list(formula_step("row", i), formula_step("number", limit[i]))
      if (op == "<") sides <- rev(sides)
      constraint(paste(table$name[i], op, limit[i]), sides[[1]], sides[[2]])
    })
  }
  c(
    unname(do.call(Map, c(read, syntax$constraints))),
    bound(which(table$lower > -Inf), ">", table$lower),
    bound(which(table$upper < Inf), "<", table$upper),
    effects_constraints(table, options)
  )
}

constraint <- function(text, left, right, equal = FALSE) {
  list(text = text, left = left, right = right, equal = equal)
}

# A constraint's formula that is 0, or positive.
slack_of <- function(constraint) {
  combine_steps("-", constraint$left, constraint$right)
}

#' A function from a label or a definition's name to its formula
#'
#' @param defined Data frame of `name` and `expression`.
#' @return A function of the name, and of the operator beside which it stands.
#' @noRd
formula_finder <- function(table, defined) {
  known <- vector("list", nrow(defined))
  look_up <- function(name, where, before = Inf) {
    row <- match(name, table$label)
    i <- match(name, defined$name)
    if (is.na(row) && !is.na(i) && i < before) {
      known[[i]] <<- known[[i]] %||% as_formula(
        parse_expression(defined$expression[i]), \(x) look_up(x, ":=", i)
      )
      return(known[[i]])
    }
    if (is.na(row) && name == "pi") {
      return(formula_step("number", pi))
    }
    if (is.na(row)) row <- require_rows(name, table, where)
    formula_step("row", row)
  }
  look_up
}

#' The factors whose means effects coding frees
#'
#' @param rows Data frame: one group's rows, with their fixed values.
#' @return An integer vector: the variables whose indicators' intercepts are all
#'   free, or are so once these are.
#' @noRd
effects_coded_means <- function(rows) {
  loadings <- rows[rows$op == "=~", ]
  means <- rows[rows$op == "~1", ]
  free <- means$row[is.na(means$fixed)]
  coded <- integer()
  repeat {
    held <- loadings$col[!loadings$row %in% c(free, coded)]
    found <- setdiff(loadings$col, c(held, means$row[means$user]))
    if (setequal(found, coded)) {
      return(coded)
    }
    coded <- found
  }
}

# Under `effect.coding`, loadings average 1 and intercepts 0.
effects_constraints <- function(table, options) {
  loadings <- which(table$op == "=~" & length(options$effect.coding) > 0)
  intercepts <- which(table$op == "~1")
  place <- paste(table$group, table$row)
  sums_to <- function(rows, total) {
    if (anyNA(rows) || !all(is.na(table$fixed[rows]))) {
      return(NULL)
    }
    list(constraint(
      sprintf("%s == %d", paste(table$name[rows], collapse = " + "), total),
      linear_formula(c(rep(1, length(rows)), 0), rows),
      formula_step("number", total), TRUE
    ))
  }
  factors <- split(loadings, paste(table$group, table$col)[loadings])
  unlist(use.names = FALSE, recursive = FALSE, lapply(factors, function(rows) {
    mean <- intercepts[place[intercepts] ==
      paste(table$group[rows[1]], table$col[rows[1]])]
    c(
      if ("loadings" %in% options$effect.coding) sums_to(rows, length(rows)),
      if ("intercepts" %in% options$effect.coding && is.na(table$fixed[mean])) {
        sums_to(intercepts[match(place[rows], place[intercepts])], 0L)
      }
    )
  }))
}

#' Solve the linear ones among some equalities
#'
#' @param equalities List of constraints, whose rows are free and distinct.
#' @param rows Integer vector: all their rows, the best to solve for first.
#' @param given Integer vector: rows that must not be solved for.
#' @return A list of `forms`, a matrix whose rows give each of `rows` as
#'   `linear_form()` does; the logical `solved`, along `rows`; and the `rest`:
#'   the equalities that are not linear, or hold only `given` rows.
#' @noRd
solve_linear <- function(equalities, rows, given = integer()) {
  size <- length(rows)
  forms <- diag(1, size, size + 1)
  solved <- logical(size)
  rest <- list()
  for (equality in equalities) {
    form <- linear_form(slack_of(equality), rows, \(i) forms[match(i, rows), ])
    open <- which(form[seq_len(size)] != 0)
    pivot <- setdiff(open, which(rows %in% given))[1]
    if (!is.null(form) && (!all(is.finite(form)) ||
      (length(open) == 0 && form[size + 1] != 0))) {
      abort_impossible(equality)
    }
    if (is.na(pivot)) {
      if (is.null(form) || length(open) > 0) rest <- c(rest, list(equality))
      next
    }
    readers <- which(forms[, pivot] != 0)
    forms[readers, ] <- add_forms(
      forms[readers, , drop = FALSE],
      outer(forms[readers, pivot], -form / form[pivot])
    )
    solved[pivot] <- TRUE
  }
  list(forms = forms, solved = solved, rest = rest)
}

abort_impossible <- function(constraint) {
  abort(c(
    "The constraint {.code {constraint$text}} cannot hold.",
    i = "Check it against the fixed values, the ties and the other constraints."
  ))
}

#' Rewrite constraints in other rows, and in numbers for those that are fixed
#'
#' @inheritParams replace_rows
#' @noRd
restate <- function(constraints, rows, fixed) {
  lapply(constraints, function(x) {
    x[c("left", "right")] <- lapply(
      x[c("left", "right")], replace_rows, rows, fixed
    )
    x
  })
}

constraint_rows <- function(constraints) {
  unique(unlist(lapply(constraints, function(x) formula_rows(slack_of(x)))))
}

#' The plain ties and fixed values that equalities come to, however spelt
#'
#' @param equalities List of constraints, whose rows are free and distinct.
#' @return A list: `links`, a two-column matrix of rows, and `values`, a data
#'   frame of `row` and `value`.
#' @noRd
implied_ties <- function(equalities) {
  rows <- as.integer(constraint_rows(equalities))
  forms <- solve_linear(equalities, rows)$forms
  fixed <- rowSums(forms[, seq_along(rows), drop = FALSE] != 0) == 0
  keys <- apply(forms, 1, function(x) {
    paste(which(x != 0), signif(x[x != 0], 13), collapse = " ")
  })
  copies <- which(duplicated(keys) & !fixed)
  list(
    links = cbind(rows[copies], rows[match(keys[copies], keys)]),
    values = data.frame(row = rows[fixed], value = forms[fixed, ncol(forms)])
  )
}
