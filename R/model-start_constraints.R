# Moving a start to where the constraints hold.

#' All rows that some constraints mention
#'
#' @param constraints List from `solve_constraints()`, or `NULL`.
#' @noRd
involved_rows <- function(constraints) {
  formulas <- c(
    constraints$inequalities, lapply(constraints$equations, `[[`, "formula")
  )
  as.integer(union(
    equation_rows(constraints$equations), unlist(lapply(formulas, formula_rows))
  ))
}

#' Fix a loading for the first guess, where a constraint sets a factor's scale
#'
#' @param table Data frame: the parameter table, with `tie`.
#' @inheritParams involved_rows
#' @return `table`, with that loading fixed at the value that all in its
#'   constraint would have if they were equal.
#' @noRd
with_scale_hints <- function(table, constraints) {
  for (equation in constraints$equations) {
    rows <- formula_rows(equation$formula)
    form <- linear_form(equation$formula, rows)
    if (is.null(form) || any(table$op[c(equation$row, rows)] != "=~")) next
    value <- form[length(form)] / (1 - sum(form[-length(form)]))
    if (is.finite(value) && value != 0) {
      table$fixed[table$tie == table$tie[equation$row]] <- value
    }
  }
  table
}

#' Run the equations at some points
#'
#' @param values Numeric matrix: points by `rows`.
#' @inheritParams involved_rows
#' @return A list of those `values`, and the `slacks`: a matrix of points by all
#'   that must be positive, the arguments of roots and logarithms included.
#' @noRd
run_constraints <- function(values, rows, constraints) {
  slacks <- matrix(0, nrow(values), 0)
  operate <- function(op, x, ...) {
    if (op %in% c("sqrt", "log")) {
      slacks <<- cbind(slacks, x)
      x <- pmax(x, 1e-12)
    }
    calculate(op, x, ...)
  }
  run <- function(formula) {
    run_formula(formula, \(i) values[, match(i, rows)], identity, operate)
  }
  for (equation in constraints$equations) {
    values[, match(equation$row, rows)] <- run(equation$formula)
  }
  for (formula in constraints$inequalities) {
    slack <- run(formula)
    slacks <- cbind(slacks, slack)
  }
  list(values = values, slacks = slacks)
}

#' The values near a guess at which the constraints hold with room to spare
#'
#' @param table Data frame: the parameter table, with `tie`, `positive` and a
#'   `value`, which may be `NA` for intercepts and thresholds.
#' @inheritParams involved_rows
#' @return A numeric vector along the table, `NA` on rows that no constraint
#'   mentions.
#' @noRd
meet_constraints <- function(table, constraints) {
  rows <- involved_rows(constraints)
  table$value[is.na(table$value)] <- 0
  guess <- table$value[rows]
  unit <- start_units(table)[rows]
  open <- !rows %in% equation_rows(constraints$equations)
  ranges <- natural_slacks(table, rows)
  # Each row of `z` is a move of the open rows, in their units.
  visit <- function(z) {
    values <- matrix(guess, nrow(z), length(rows), byrow = TRUE)
    values[, open] <- t(guess[open] + unit[open] * t(z))
    found <- run_constraints(values, rows, constraints)
    found$needed <- cbind(
      found$slacks, found$values[, table$positive[rows], drop = FALSE]
    )
    found$slacks <- cbind(found$needed, ranges(found$values))
    found$moves <- t((t(found$values) - guess) / unit)
    found
  }
  # A guess of 0 may be divided by, or be where a square has no slope.
  z <- 0.01 * sin(seq_len(sum(open)))
  slopes <- sqrt(rowSums(jacobian(function(z) visit(z)$slacks, z)^2))
  slopes[!is.finite(slopes) | slopes < 1e-6] <- Inf
  for (margin in c(0.1, 1e-3, 1e-5)) {
    misses <- function(z) {
      found <- visit(z)
      short <- pmin(t(t(found$slacks) / slopes) / margin - 1, 0)
      misses <- cbind(found$moves, 30 * short)
      pmin(pmax(replace(misses, is.na(misses), 1e20), -1e20), 1e20)
    }
    z <- least_squares(\(z) misses(rbind(z))[1, ], z, \(z) jacobian(misses, z))
    found <- visit(rbind(z))
    if (all(is.finite(found$values)) && isTRUE(all(found$needed > 0))) {
      return(found$values[1, match(table$parameter, table$parameter[rows])])
    }
  }
  abort(c(
    "No values were found at which all constraints hold:
     {first_few(constraints$text)}.",
    i = "Check that they agree with each other and leave variances positive, or
         give {.fn start} values at which they hold."
  ))
}

# The size of each row of a `table` with values, as far as a start needs it.
start_units <- function(table) {
  sd <- sqrt(table$value[variance_rows(table, table$row)])
  other <- sqrt(table$value[variance_rows(table, table$col)])
  unit <- ifelse(table$kind == "covariance", sd * other, sd)
  path <- table$kind == "path"
  unit[path] <- pmax(abs(table$value), sd / other, na.rm = TRUE)[path]
  replace(unit, !is.finite(unit) | unit <= 0, 1)
}

# For each row of a table, the row of the variance of a `variable` in its group.
variance_rows <- function(table, variable) {
  rows <- which(is_variance(table))
  rows[match(paste(table$group, variable), paste(table$group, table$row)[rows])]
}

#' What keeps some rows' correlations below 1 and their thresholds in order
#'
#' @param table Data frame: the parameter table, with all values.
#' @return A function from a matrix of points by `rows` to a matrix of points by
#'   quantities that should be positive.
#' @noRd
natural_slacks <- function(table, rows) {
  column <- match(table$parameter, table$parameter[rows])
  pairs <- which(is_covariance(table) & !is.na(column))
  ends <- lapply(table[c("row", "col")], \(x) variance_rows(table, x)[pairs])
  held <- which(table$ordered & (!is.na(column) | table$parameter == 0))
  held <- held[order(table$group[held], table$row[held], table$col[held])]
  later <- which(duplicated(paste(table$group, table$row)[held]))
  function(values) {
    at <- function(i) {
      x <- values[, column[i], drop = FALSE]
      still <- is.na(column[i])
      x[, still] <- rep(table$value[i[still]], each = nrow(x))
      x
    }
    cbind(
      at(ends$row) * at(ends$col) - at(pairs)^2,
      at(held[later]) - at(held[later - 1L])
    )
  }
}

#' @param f Function from a matrix of points to a matrix with a row for each.
#' @param z Numeric vector: one point.
#' @return A matrix: the columns of `f` by the elements of `z`.
#' @noRd
jacobian <- function(f, z) {
  steps <- diag(1e-6, length(z))
  t(f(t(z + steps)) - f(t(z - steps))) / 2e-6
}
