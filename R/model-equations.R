# The constraints that are left when ties and fixed values are taken out, in the
# form in which the core takes them.

#' Solve a model's constraints
#'
#' @param table Data frame from `tie_parameters()`.
#' @param constraints List from `read_constraints()`.
#' @return `NULL` if none is left. Otherwise a list of
#'   * `text`: those that are left, as they were written;
#'   * `equations`: each with the `row` that it sets, the `formula` for that,
#'     and `derived`, which tells that the row has no prior. None reads a later
#'     one's row;
#'   * `inequalities`: formulas that are positive;
#'   * `bounds`: the linear ones again, as the `rows`, `weights` and `constant`
#'     of a sum of rows that no equation sets;
#'   * `signs`: from `constrained_signs()`.
#' @noRd
solve_constraints <- function(table, constraints) {
  equal <- vapply(constraints, `[[`, TRUE, "equal")
  first <- match(table$parameter, table$parameter)
  leaders <- tie_leaders(table)
  leaders[table$follows > 0] <- table$follows[table$follows > 0]
  # Ties are done with, and under `wiggle` they are not to hold exactly.
  done <- vapply(restate(constraints, leaders, table$fixed), is_settled, TRUE)
  constraints <- restate(constraints[!done], first, table$fixed)
  equal <- equal[!done]
  copies <- lapply(which(table$follows > 0 & first == seq_along(first)), \(i) {
    equation(i, formula_step("row", first[table$follows[i]]), TRUE)
  })
  if (length(constraints) + length(copies) == 0) {
    return(NULL)
  }
  equations <- solve_equalities(table, constraints[equal], copies)
  inequalities <- lapply(constraints[!equal], slack_of)
  list(
    text = vapply(constraints, `[[`, "", "text"), equations = equations,
    inequalities = inequalities,
    bounds = linear_bounds(table, equations, inequalities),
    signs = constrained_signs(table, equations, inequalities)
  )
}

equation <- function(row, formula, derived) {
  list(row = row, formula = formula, derived = derived)
}

equation_rows <- function(equations) vapply(equations, `[[`, 0L, "row")

# Whether a constraint holds whatever its rows are. It stops if it never does.
is_settled <- function(constraint) {
  slack <- slack_of(constraint)
  form <- linear_form(slack, formula_rows(slack))
  if (is.null(form) || any(form[-length(form)] != 0, na.rm = TRUE)) {
    return(FALSE)
  }
  gap <- form[length(form)]
  if (anyNA(form) || gap < 0 || (constraint$equal && gap > 0)) {
    abort_impossible(constraint)
  }
  TRUE
}

# Stop at a constraint on what the delta parameterization leaves over.
check_no_residuals <- function(table, constraints) {
  rows <- intersect(constraint_rows(constraints), which(is_remainder(table)))
  if (length(rows) > 0) {
    abort(c(
      "{.code {table$name[rows[1]]}} cannot be constrained: under the delta
       parameterization it follows from the other parameters.",
      i = "Constrain the scale factor ({.code ~*~}), or use
           {.code parameterization = \"theta\"}."
    ))
  }
}

#' One equation for each equality that says something new
#'
#' @param equalities List of constraints, whose rows are free and distinct.
#' @param equations List: those that there are already.
#' @noRd
solve_equalities <- function(table, equalities, equations) {
  rows <- as.integer(constraint_rows(equalities))
  # The core sets parameters in about this order, and the last is best left out.
  stage <- match(table$kind, c("scale", "path", "covariance", "intercept"), 5L)
  stage[is_variance(table)] <- 0L
  rows <- rows[order(stage[rows], rows, decreasing = TRUE)]
  is_linear <- vapply(equalities, function(x) {
    !is.null(linear_form(slack_of(x), rows))
  }, TRUE)
  for (equality in equalities[!is_linear]) {
    equations <- c(equations, list(derive_row(table, equality, equations)))
  }
  linear <- solve_linear(equalities[is_linear], rows, equation_rows(equations))
  for (equality in linear$rest) derive_row(table, equality, equations)
  for (i in which(linear$solved)) {
    form <- linear$forms[i, ]
    sources <- c(rows, NA)[form != 0]
    # Two densities that are both infinite at 0 would have no integral.
    multiple <- table$kind[rows[i]] == "covariance" &&
      identical(is_variance(table)[sources], TRUE)
    solved <- equation(rows[i], linear_formula(form, rows), multiple)
    equations <- c(equations, list(solved))
  }
  in_reading_order(table, equations)
}

#' Solve a nonlinear equality for the label on its left, or else the first other
#'
#' @inheritParams solve_equalities
#' @noRd
derive_row <- function(table, equality, equations) {
  taken <- equation_rows(equations)
  sides <- equality[c("left", "right")]
  for (k in 1:2) {
    row <- setdiff(
      formula_rows(sides[[k]]), c(taken, formula_rows(sides[[3 - k]]))
    )
    if (length(sides[[k]]$op) == 1 && length(row) == 1) {
      return(equation(row, sides[[3 - k]], TRUE))
    }
  }
  rows <- setdiff(formula_rows(slack_of(equality)), taken)
  # Of a sum of squares, as in twin models, the last is usually the residual.
  tries <- Map(list, c(rows, rev(rows)), rep(1:2, each = length(rows)))
  for (each in tries) {
    formula <- solve_formula(slack_of(equality), each[[1]], each[[2]])
    if (!is.null(formula)) {
      return(equation(each[[1]], formula, TRUE))
    }
  }
  abort(c(
    "The constraint {.code {equality$text}} cannot be solved for a parameter.",
    i = "Put one label alone on its left, as in {.code e == sqrt(1 - a^2)}. It
         must be one that no other such constraint sets."
  ))
}

# Sort equations so that each follows those whose rows it reads.
in_reading_order <- function(table, equations) {
  sorted <- list()
  while (length(equations) > 0) {
    waiting <- equation_rows(equations)
    ready <- !vapply(equations, function(x) {
      any(formula_rows(x$formula) %in% waiting)
    }, TRUE)
    if (!any(ready)) {
      abort(c(
        "The constraints define {first_few(table$name[waiting])} by each
         other.",
        i = "Write each in terms of parameters that stay free."
      ))
    }
    sorted <- c(sorted, equations[ready])
    equations <- equations[!ready]
  }
  sorted
}

#' The inequalities that are linear in the rows that no equation sets
#'
#' Variances add their own, where they meet other rows.
#'
#' @param equations,inequalities Lists, as `solve_constraints()` gives them.
#' @noRd
linear_bounds <- function(table, equations, inequalities) {
  set <- equation_rows(equations)
  formulas <- c(inequalities, lapply(equations, `[[`, "formula"))
  rows <- setdiff(unlist(lapply(formulas, formula_rows)), set)
  forms <- vector("list", length(set))
  form_of <- function(formula) {
    linear_form(formula, rows, function(i) {
      if (i %in% set) forms[[match(i, set)]] else c(rows == i, 0)
    })
  }
  for (i in seq_along(set)) forms[i] <- list(form_of(equations[[i]]$formula))
  positive <- c(rows, set)[is_variance(table)[c(rows, set)]]
  bounds <- lapply(
    c(inequalities, lapply(positive, formula_step, op = "row")), form_of
  )
  bounds <- lapply(Filter(Negate(is.null), bounds), function(form) {
    used <- which(form[seq_along(rows)] != 0)
    list(rows = rows[used], weights = form[used], constant = form[length(form)])
  })
  shared <- unlist(lapply(bounds, function(x) if (length(x$rows) > 1) x$rows))
  Filter(x = unique(bounds), function(x) {
    always <- all(x$weights > 0 & x$rows %in% positive) && x$constant >= 0
    !always || (length(x$rows) == 1 && x$rows %in% shared)
  })
}

#' What constraints ask of a factor that is to be turned round
#'
#' Rows whose signs do not matter to a constraint are left alone. The others
#' change sign together if that keeps it true, and otherwise never.
#'
#' @inheritParams linear_bounds
#' @return A list of the `pinned` rows, and `links`, a matrix of pairs of rows.
#' @noRd
constrained_signs <- function(table, equations, inequalities) {
  slacks <- lapply(equations, function(x) {
    combine_steps("-", formula_step("row", x$row), x$formula)
  })
  signed <- table$kind %in% c("path", "intercept") | is_covariance(table)
  signs <- list(pinned = integer(), links = matrix(0L, 0, 2))
  for (k in seq_along(c(slacks, inequalities))) {
    formula <- c(slacks, inequalities)[[k]]
    at <- function(turned) {
      run_formula(formula, function(i) {
        # Small irregular numbers are inside most domains.
        (1 - 2 * (i %in% turned)) * (1.5 + sin(i * 1:3)) / 10
      })
    }
    keeps <- function(turned, sign = 1) {
      isTRUE(all(abs(at(turned) - sign * at(NULL)) < 1e-12))
    }
    rows <- formula_rows(formula)
    odd <- Filter(Negate(keeps), rows[signed[rows]])
    if (keeps(odd) || (k <= length(slacks) && keeps(odd, -1))) {
      signs$links <- rbind(signs$links, cbind(odd[-1], utils::head(odd, -1)))
    } else {
      signs$pinned <- union(signs$pinned, odd)
    }
  }
  signs
}

#' Which rows follow from others, and which of those have no prior
#'
#' @param constraints List from `solve_constraints()`, or `NULL`.
#' @param derived Logical: only those that have no prior?
#' @return A logical vector along the table.
#' @noRd
dependent_rows <- function(table, constraints, derived = FALSE) {
  equations <- Filter(function(x) x$derived || !derived, constraints$equations)
  set <- table$parameter[equation_rows(equations)]
  table$parameter %in% set | is_remainder(table)
}

# How many parameters are free when ties and equations are taken out.
count_free <- function(model) {
  table <- sampled_model(model)$table
  open <- table$parameter > 0 & !dependent_rows(table, model[["constraints"]])
  length(unique(table$parameter[open]))
}

# Say which parameters a nonlinear equality leaves without a prior.
announce_derived <- function(table, constraints) {
  rows <- equation_rows(Filter(function(x) x$derived, constraints$equations))
  rows <- rows[table$follows[rows] == 0]
  if (length(rows) > 0) {
    inform(class = "ogive_derived", "Derived from other parameters, and so
      without a prior: {first_few(table$name[rows])}.")
  }
}

#' Set the parameters that follow from others
#'
#' @param points Numeric matrix: points by free rows of the table.
#' @noRd
complete_points <- function(model, points) {
  if (!any(dependent_rows(model$table, model[["constraints"]]))) {
    return(points)
  }
  free <- free_parameters(model)
  distinct <- call_engine(cpp_complete(
    engine_input(model, rows = NULL),
    t(points[, !duplicated(free), drop = FALSE])
  ))
  replace(points, TRUE, t(distinct[free, , drop = FALSE]))
}
