# The two sides of a constraint as a formula: steps of arithmetic in postfix
# order, which R and the core both run. It is a list of the vectors `op` and
# `value`. The step "row" stands for a row of the table.

formula_step <- function(op, value = 0) list(op = op, value = as.double(value))

# The steps of some operands, and then of the operation `op` on them.
combine_steps <- function(op, ...) {
  steps <- Map(c, ..., formula_step(op))
  check_limit("steps", length(steps$op))
  steps
}

# Each function that a constraint may hold, in terms of those the core has.
formula_functions <- alist(
  "(" = x, abs = max(x, -x), expm1 = exp(x) - 1, log1p = log(1 + x),
  log2 = log(x) / log(2), log10 = log(x) / log(10),
  sinh = (exp(x) - exp(-x)) / 2, cosh = (exp(x) + exp(-x)) / 2,
  tanh = 1 - 2 / (1 + exp(2 * x)), atanh = log((1 + x) / (1 - x)) / 2,
  plogis = 1 / (1 + exp(-x)), qlogis = log(x / (1 - x)),
  dnorm = exp(-x * x / 2) / sqrt(2 * pi)
)

#' Turn an expression into a formula
#'
#' @param expression A call, a name or a constant, from `parse_expression()`.
#' @param look_up Function from a name to its formula.
#' @noRd
as_formula <- function(expression, look_up) {
  if (length(setdiff(all.vars(expression), "pi")) == 0 &&
    !identical(expression, quote(pi))) {
    return(formula_step("number", evaluate_arithmetic(expression)))
  }
  if (is.name(expression)) {
    return(look_up(as.character(expression)))
  }
  head <- deparse1(expression[[1]])
  operands <- lapply(unname(as.list(expression)[-1]), as_formula, look_up)
  apply_function(head, operands)
}

#' @param head String: a function's name.
#' @param operands List of formulas.
#' @noRd
apply_function <- function(head, operands) {
  using <- function(template) {
    as_formula(template, function(name) operands[[match(name, c("x", "y"))]])
  }
  if (length(operands) > 2 && head %in% c("min", "max")) {
    first <- apply_function(head, operands[1:2])
    return(apply_function(head, c(list(first), operands[-(1:2)])))
  }
  switch(paste0(head, length(operands)),
    "+1" = ,
    min1 = ,
    max1 = operands[[1]],
    "-1" = using(quote(0 - x)),
    min2 = using(quote(-max(-x, -y))),
    "^2" = using(power_template(operands[[2]])),
    "+2" = ,
    "-2" = ,
    "*2" = ,
    "/2" = ,
    max2 = ,
    exp1 = ,
    log1 = ,
    sqrt1 = ,
    pnorm1 = do.call(combine_steps, c(head, operands)),
    if (length(operands) == 1 && head %in% names(formula_functions)) {
      using(formula_functions[[head]])
    } else {
      abort(c(
        "{.code {head}} with {length(operands)} argument{?s} cannot be used in a
         constraint.",
        i = "Use arithmetic and functions such as {.fn sqrt}, {.fn exp},
             {.fn log}, {.fn abs} and {.fn pnorm}."
      ))
    }
  )
}

# What `x^y` is. A whole power keeps its meaning where `x` is negative.
power_template <- function(y) {
  power <- if (identical(y$op, "number")) y$value else NA
  if (power %in% 0.5) {
    return(quote(sqrt(x)))
  }
  if (!power %in% -20:20) {
    return(quote(exp(y * log(x))))
  }
  times <- function(product, i) call(if (power < 0) "/" else "*", product, x)
  x <- quote(x)
  if (power > 0) Reduce(times, seq_len(power - 1), x) else
    Reduce(times, seq_len(-power), 1)
}

#' Run a formula on any kind of value
#'
#' @param row,number Functions from a step's `value` to such a value.
#' @param operate Function of an operation's name and its one or two operands.
#' @noRd
run_formula <- function(formula, row, number = identity, operate = calculate) {
  stack <- vector("list", length(formula$op))
  top <- 0L
  for (i in seq_along(formula$op)) {
    op <- formula$op[i]
    top <- top + (op %in% c("row", "number")) - is_binary(op)
    stack[top] <- list(if (op == "row") {
      row(formula$value[i])
    } else if (op == "number") {
      number(formula$value[i])
    } else if (is_binary(op)) {
      operate(op, stack[[top]], stack[[top + 1L]])
    } else {
      operate(op, stack[[top]])
    })
  }
  stack[[1]]
}

is_binary <- function(op) op %in% c("+", "-", "*", "/", "max")

# One of a formula's operations on numbers; `NaN` outside its domain.
calculate <- function(op, ...) {
  operation <- switch(op,
    max = pmax, pnorm = stats::pnorm, get(op, baseenv())
  )
  suppressWarnings(operation(...))
}

formula_rows <- function(formula) {
  unique(as.integer(formula$value[formula$op == "row"]))
}

#' Put other rows, or numbers, in the place of a formula's rows
#'
#' @param rows Integer vector along the table: what stands for each row.
#' @param fixed Numeric vector along the table, `NA` where a row stays one.
#' @noRd
replace_rows <- function(formula, rows, fixed) {
  at <- which(formula$op == "row")
  old <- formula$value[at]
  formula$op[at[!is.na(fixed[old])]] <- "number"
  formula$value[at] <- ifelse(is.na(fixed[old]), rows[old], fixed[old])
  formula
}

#' A formula as a weighted sum of some rows plus a constant
#'
#' @param rows Integer vector: at least the formula's rows.
#' @param row Function from a row to its own such form.
#' @return A numeric vector of the weights and then the constant, or `NULL` if
#'   the formula is not linear.
#' @noRd
linear_form <- function(formula, rows, row = function(i) c(rows == i, 0)) {
  last <- length(rows) + 1L
  number <- function(x) c(numeric(length(rows)), x)
  run_formula(formula, row, number, function(op, a, b = a) {
    if (is.null(a) || is.null(b)) {
      return(NULL)
    }
    known <- c(isTRUE(all(a[-last] == 0)), isTRUE(all(b[-last] == 0)))
    if (all(known)) {
      operands <- c(a[last], if (is_binary(op)) b[last])
      return(number(do.call(calculate, c(op, as.list(operands)))))
    }
    switch(op,
      "+" = add_forms(a, b),
      "-" = add_forms(a, -b),
      "*" = if (known[1]) a[last] * b else if (known[2]) a * b[last],
      "/" = if (known[2]) a / b[last]
    )
  })
}

# A sum of two numeric arrays, in which what cancels is exactly 0.
add_forms <- function(a, b) {
  total <- a + b
  replace(total, which(abs(total) < 1e-12 * abs(a)), 0)
}

# The formula of a result of `linear_form()` on these `rows`.
linear_formula <- function(form, rows) {
  used <- which(form[seq_along(rows)] != 0)
  list(
    op = c("number", rep(c("number", "row", "*", "+"), length(used))),
    value = c(
      form[length(form)], if (length(used)) rbind(form[used], rows[used], 0, 0)
    )
  )
}

#' The formula for the value of a row at which another formula is 0
#'
#' @param power Integer: 1, or 2 for the positive root.
#' @return `NULL` unless that formula is linear in that power of the row, given
#'   its others.
#' @noRd
solve_formula <- function(formula, row, power) {
  powers <- run_formula(
    formula, function(i) as.double(i == row), function(x) 0,
    function(op, a, b = a) {
      unique(switch(op,
        "+" = ,
        "-" = c(a, b),
        "*" = pmin(c(outer(a, b, "+")), 3),
        "/" = if (all(b == 0)) a else 3,
        3 * any(c(a, b) > 0)
      ))
    }
  )
  if (!identical(setdiff(powers, 0), as.double(power))) {
    return(NULL)
  }
  at <- function(value) {
    all <- seq_len(max(formula_rows(formula)))
    replace_rows(formula, all, ifelse(all == row, value, NA))
  }
  solved <- combine_steps("/", at(0), combine_steps("-", at(0), at(1)))
  if (power == 2) combine_steps("sqrt", solved) else solved
}
