#' Read values of a model's parameters
#'
#' @param par Named numeric vector, or a matrix with a named column for each
#'   parameter and a row for each point.
#' @return A matrix with a named row for each distinct free parameter, in the
#'   core's order, and a column for each point. Those that follow from others
#'   are computed, whatever `par` has for them.
#' @noRd
parameter_points <- function(model, par, arg = "par") {
  if (missing(par)) par <- NULL
  if (!is.numeric(par) || length(dim(par)) > 2) {
    abort(c(
      "{.arg {arg}} must be a named numeric vector, or a matrix.",
      i = if (posterior::is_draws(par)) {
        "Convert the draws with {.fn posterior::as_draws_matrix}."
      }
    ))
  }
  points <- if (is.matrix(par)) t(unclass(par)) else cbind(par)
  free <- free_parameters(model)
  follows <- dependent_rows(model$table, model[["constraints"]])
  follows <- model$table$name[follows]
  given <- rownames(points) %||% character(nrow(points))
  points <- rbind(
    points[!given %in% follows, , drop = FALSE],
    matrix(0, length(follows), ncol(points), dimnames = list(follows, NULL))
  )
  check_parameter_names(rownames(points), free, model$defined$name, arg)
  points <- points[rownames(points) %in% names(free), , drop = FALSE]
  bad <- rownames(points)[rowSums(!is.finite(points)) > 0]
  if (length(bad) > 0) {
    abort("{.arg {arg}} must be finite, which {first_few(bad)} is not.")
  }
  number <- free[rownames(points)]
  distinct <- points[match(seq_len(max(0, free)), number), , drop = FALSE]
  unequal <- rowSums(points != distinct[number, , drop = FALSE]) > 0
  if (any(unequal)) {
    abort(c(
      "Tied parameters differ in {.arg {arg}}:
       {first_few(names(number)[number %in% number[unequal]])}.",
      i = "Make them equal, or give only one of each tie."
    ))
  }
  whole <- complete_points(model, t(distinct[free, , drop = FALSE]))
  rownames(distinct) <- names(free)[!duplicated(free)]
  replace(distinct, TRUE, t(whole[, !duplicated(free), drop = FALSE]))
}

#' Check that names cover the free parameters, and nothing else
#'
#' @param given Character vector, or `NULL`.
#' @param free Named integer vector from [free_parameters()].
#' @param defined Character vector: the names of `:=` parameters.
#' @noRd
check_parameter_names <- function(given, free, defined, arg) {
  unknown <- setdiff(enc2utf8(as.character(given)), c(names(free), defined))
  if (length(unknown) > 0) {
    abort(c(
      "{.val {unknown[1]}} in {.arg {arg}} is not a free parameter.",
      suggest(unknown[1], names(free))
    ))
  }
  absent <- names(free)[!duplicated(free) & !free %in% free[given]]
  if (length(absent) > 0) {
    abort(c(
      "{.arg {arg}} has no value for {first_few(absent)}.",
      i = "Name its values as {.fn coef} names those of a fit."
    ))
  }
}
