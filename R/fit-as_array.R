#' The draws of a fit as a plain array, matrix or data frame
#'
#' The variables are the free and `:=` parameters, named as in
#' [as_draws()][as_draws.ogive_fit].
#'
#' @param x An `ogive_fit`, from [ocfa()].
#' @param row.names,optional As in [as.data.frame()]. The variables' names are
#'   never changed.
#' @param ... Must be empty, except in `as.data.frame()`, which passes it to the
#'   method for matrices.
#' @param pars Character vector: the variables wanted. By default, all.
#' @return An array of iterations by chains by variables; or a matrix or data
#'   frame of draws by variables, one chain after another.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 5)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' dim(as.array(fit))
#' head(as.data.frame(fit, pars = c("f=~b", "f~~f")))
#' @export
as.array.ogive_fit <- function(x, ..., pars = NULL) {
  check_format(x)
  check_no_more(..., .known = "pars")
  x$draws[, , check_pars(pars, dimnames(x$draws)$variable), drop = FALSE]
}

#' @rdname as.array.ogive_fit
#' @export
as.matrix.ogive_fit <- function(x, ..., pars = NULL) {
  x$draws <- as.array(x, ..., pars = pars)
  pooled_draws(x)
}

#' @rdname as.array.ogive_fit
#' @export
# nolint start: object_name_linter.
as.data.frame.ogive_fit <- function(x, row.names = NULL, optional = FALSE, ...,
                                    pars = NULL) {
  # nolint end
  as.data.frame(as.matrix(x, pars = pars), row.names, optional, ...)
}

#' Read an argument that picks variables by name
#'
#' @param pars The argument's value; `NULL` picks all.
#' @param names Character vector: the variables.
#' @noRd
check_pars <- function(pars, names) {
  if (is.null(pars)) {
    return(names)
  }
  if (!is.character(pars) || length(pars) == 0 || anyNA(pars)) {
    abort("{.arg pars} must hold names, such as {.val {names[1]}}.")
  }
  unknown <- setdiff(pars, names)
  if (length(unknown) > 0) {
    abort(c(
      "{.val {unknown[1]}} in {.arg pars} is not known.",
      suggest(unknown[1], names)
    ))
  }
  unique(pars)
}
