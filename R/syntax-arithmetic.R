# Users' arithmetic, in modifiers and `:=`, computed without running their code.

#' The only functions that an expression in a model can reach
#'
#' @return A named list of functions, all elementwise.
#' @noRd
arithmetic_functions <- function() {
  elementary <- c(
    "(", "+", "-", "*", "/", "^", "abs", "sign", "sqrt", "exp", "expm1", "log",
    "log1p", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan",
    "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"
  )
  c(
    mget(elementary, envir = baseenv()),
    min = pmin, max = pmax, pnorm = stats::pnorm, qnorm = stats::qnorm,
    dnorm = stats::dnorm, plogis = stats::plogis, qlogis = stats::qlogis
  )
}

#' Parse one expression, without evaluating it
#'
#' @return A call, a name or a constant.
#' @noRd
parse_expression <- function(text) {
  expression <- tryCatch(str2lang(text), error = function(error) {
    abort(c(
      "Cannot read {.code {text}} in the model.",
      i = "Look for a missing operator, bracket or quote."
    ))
  })
  spell_out(expression)
}

summaries <- c("sum", "prod", "mean", "min", "max")

#' Write `sum()`, `prod()` and `mean()` as arithmetic, which acts on each draw
#'
#' @param expression A call, a name or a constant.
#' @noRd
spell_out <- function(expression) {
  # A long sum is a deep chain of first operands, too deep to recurse into.
  chain <- list()
  while (has_summary(expression)) {
    chain <- c(list(expression), chain)
    expression <- expression[[2]]
  }
  for (link in chain) {
    operands <- c(list(expression), lapply(as.list(link)[-(1:2)], spell_out))
    names(operands) <- names(link)[-1]
    expression <- spell_out_call(link[[1]], operands)
  }
  expression
}

# Whether an expression is a call, with all its operands, that holds a summary.
has_summary <- function(expression) {
  is.call(expression) && length(expression) > 1 &&
    !any(vapply(as.list(expression), rlang::is_missing, TRUE)) &&
    any(all.names(expression) %in% summaries)
}

#' @param head What is called: usually a name.
#' @param operands List of expressions that are spelt out already.
#' @noRd
spell_out_call <- function(head, operands) {
  name <- deparse1(head)
  flatten <- function(x) {
    if (rlang::is_call(x, "c")) unlist(lapply(as.list(x)[-1], flatten)) else x
  }
  terms <- if (name %in% summaries) as.list(unlist(lapply(operands, flatten)))
  if (length(terms) == 0 || any(rlang::names2(operands) != "")) {
    return(as.call(c(head, operands)))
  }
  # R takes the second argument of `mean()` for something else.
  if (name == "mean" && length(operands) > 1) {
    abort("{.fn mean} takes one vector, as in {.code mean(c(a, b))}.")
  }
  fold <- function(op, x = terms) {
    if (length(x) == 1) {
      return(x[[1]])
    }
    half <- seq_len(length(x) %/% 2)
    call(op, fold(op, x[half]), fold(op, x[-half]))
  }
  switch(name,
    sum = fold("+"),
    prod = fold("*"),
    mean = call("/", fold("+"), length(terms)),
    as.call(c(head, terms))
  )
}

#' Evaluate arithmetic in a scope that holds nothing else
#'
#' @param expression A call, a name or a constant.
#' @param values Named list of numeric vectors: the names it may use.
#' @return A numeric vector; `NaN` outside a function's domain.
#' @noRd
evaluate_arithmetic <- function(expression, values = list()) {
  if (is.numeric(expression)) {
    return(as.double(expression))
  }
  functions <- arithmetic_functions()
  variables <- all.vars(expression)
  forbidden <- setdiff(all.names(expression), c(variables, names(functions)))
  if (length(forbidden) > 0) {
    abort(c(
      "{.code {forbidden[1]}} cannot be used in a model.",
      i = "Use arithmetic and elementary functions such as {.fn sqrt},
           {.fn exp}, {.fn log} and {.fn pnorm}."
    ))
  }
  unknown <- setdiff(variables, c(names(values), "pi"))
  if (length(unknown) > 0) {
    abort(c(
      "{.val {unknown[1]}} in {.code {deparse1(expression)}} is not a number,
       nor a label or an earlier definition that can be used there.",
      suggest(unknown[1], names(values))
    ))
  }
  scope <- list2env(c(functions, pi = pi), parent = emptyenv())
  result <- tryCatch(
    suppressWarnings(eval(expression, values, scope)),
    error = function(error) NULL
  )
  if (!is.numeric(result)) {
    abort(c(
      "{.code {deparse1(expression)}} does not give a number.",
      i = "Check its functions and their arguments."
    ))
  }
  as.double(result)
}
