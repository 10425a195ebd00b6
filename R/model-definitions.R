#' Compute the parameters defined with `:=`, draw by draw
#'
#' @return A numeric matrix: draws by definitions.
#' @noRd
defined_draws <- function(model, draws) {
  table <- model$table
  defined <- model$defined
  column <- cumsum(table$parameter > 0)
  labelled <- which(table$label != "" & !duplicated(table$label))
  values <- lapply(labelled, function(i) {
    if (table$parameter[i] > 0) draws[, column[i]] else table$value[i]
  })
  names(values) <- table$label[labelled]
  result <- matrix(
    NA_real_, nrow(draws), nrow(defined),
    dimnames = list(NULL, defined$name)
  )
  for (i in seq_len(nrow(defined))) {
    expression <- parse_expression(defined$expression[i])
    result[, i] <- evaluate_arithmetic(expression, values)
    values[[defined$name[i]]] <- result[, i]
  }
  result
}

#' Stop at definitions that could not be computed after sampling
#'
#' @param defined Data frame of `name` and `expression`.
#' @noRd
check_definitions <- function(defined, table) {
  labels <- setdiff(table$label, "")
  values <- stats::setNames(as.list(rep(0.5, length(labels))), labels)
  for (i in seq_len(nrow(defined))) {
    name <- defined$name[i]
    if (!is_name(name) || name %in% names(values)) {
      abort("The left of {.code {name} := {defined$expression[i]}} must be one
             name that no label or other definition has.")
    }
    evaluate_arithmetic(parse_expression(defined$expression[i]), values)
    values[[name]] <- 0.5
  }
}

warn_undefined_draws <- function(fit) {
  names <- fit$model$defined$name
  share <- vapply(names, function(name) {
    mean(!is.finite(fit$draws[, , name]))
  }, 0)
  shown <- sprintf("%s (%g%%)", names, signif(100 * share, 2))[share > 0]
  if (length(shown) > 0) {
    warn(class = "ogive_undefined_draws", c(
      "Some definitions are NaN or infinite at some draws: {first_few(shown)}.",
      i = "Look for a division by zero, or a logarithm or root of a parameter
           that can be negative."
    ))
  }
}

# The names that some definitions, a data frame, read.
defined_labels <- function(defined) {
  unlist(lapply(defined$expression, function(x) all.vars(parse_expression(x))))
}
