#' Point estimates, their uncertainty and the sample size
#'
#' @param object An `ogive_fit`, from [ocfa()].
#' @param parm Character or integer vector: names or positions in `coef()`,
#'   labels, or the names of `:=` parameters. By default, all of `coef()`.
#' @param level Number between 0 and 1: the intervals' probability.
#' @param ... Must be empty, except in `nobs()`, which does not use it.
#' @return
#' * `coef()`: the posterior means of the free parameters, tied copies included,
#'   named as in [as_draws.ogive_fit()]. The `:=` parameters are in the draws
#'   and in [summary()][summary.ogive_fit], whose "Means and medians" says when
#'   a median stands in for a mean.
#' * `vcov()`: their posterior covariance matrix.
#' * `confint()`: a matrix of their equal-tailed credible intervals.
#' * `nobs()`: the number of persons with at least one answer.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 5)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' coef(fit)
#' sqrt(diag(vcov(fit)))
#' confint(fit, "f~~f")
#' nobs(fit)
#' @importFrom stats coef
#' @export
coef.ogive_fit <- function(object, ...) {
  check_format(object)
  check_no_more(...)
  point_estimates(coefficient_draws(object))
}

#' @rdname coef.ogive_fit
#' @importFrom stats vcov
#' @export
vcov.ogive_fit <- function(object, ...) {
  check_format(object)
  check_no_more(...)
  stats::cov(coefficient_draws(object))
}

#' @rdname coef.ogive_fit
#' @importFrom stats confint
#' @export
confint.ogive_fit <- function(object, parm, level = 0.95, ...) {
  check_format(object)
  check_no_more(..., .known = c("parm", "level"))
  check_proportion(level)
  draws <- if (missing(parm)) coefficient_draws(object) else
    chosen_draws(object, parm)
  ends <- c(1 - level, 1 + level) / 2
  limits <- as.matrix(interval_table(draws, level)[c("lower", "upper")])
  dimnames(limits) <- list(colnames(draws), names(stats::quantile(0, ends)))
  limits
}

# The draws of what lavaan counts as free.
coefficient_draws <- function(fit) {
  table <- fit$model$table
  left_over <- is_remainder(table)[table$parameter > 0]
  draws <- free_draws(fit)
  if (any(left_over)) draws[, !left_over, drop = FALSE] else draws
}

#' The draws of some parameters
#'
#' @inheritParams coef.ogive_fit
#' @return A numeric matrix, whose columns are named as in `parm`.
#' @noRd
chosen_draws <- function(fit, parm) {
  draws <- pooled_draws(fit)
  table <- fit$model$table
  free <- table[table$parameter > 0, ]
  names <- setdiff(free$name, table$name[is_remainder(table)])
  if (is.numeric(parm) && all(parm %in% seq_along(names))) parm <- names[parm]
  if (!is.character(parm) || length(parm) == 0 || anyNA(parm)) {
    abort("{.arg parm} must hold labels, definitions, or names or positions in
           {.code coef(object)}.")
  }
  columns <- match(parm, colnames(draws))
  columns[is.na(columns)] <- find_rows(parm[is.na(columns)], free)
  for (name in parm[is.na(columns)]) {
    abort(c(
      "{.val {name}} in {.arg parm} is not a free parameter, the label of one,
       or a definition.",
      suggest(name, setdiff(c(colnames(draws), free$label), ""))
    ))
  }
  structure(draws[, columns, drop = FALSE], dimnames = list(NULL, parm))
}

#' @rdname coef.ogive_fit
#' @importFrom stats nobs
#' @export
nobs.ogive_fit <- function(object, ...) { # nolint: object_name_linter.
  check_format(object)
  sum(group_sizes(object$model)) %/% count_imputations(object$model)
}
