#' Point estimates, their uncertainty and the sample size
#'
#' @param object An `ogive_fit`, from [ocfa()].
#' @param parm Character or integer vector: names or positions in `coef()`. By
#'   default, all.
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
  point_estimates(free_draws(object))
}

#' @rdname coef.ogive_fit
#' @importFrom stats vcov
#' @export
vcov.ogive_fit <- function(object, ...) {
  check_format(object)
  check_no_more(...)
  stats::cov(free_draws(object))
}

#' @rdname coef.ogive_fit
#' @importFrom stats confint
#' @export
confint.ogive_fit <- function(object, parm, level = 0.95, ...) {
  check_format(object)
  check_no_more(..., .known = c("parm", "level"))
  check_proportion(level)
  draws <- free_draws(object)
  if (!missing(parm)) {
    known <- if (is.numeric(parm)) seq_len(ncol(draws)) else colnames(draws)
    if (length(parm) == 0 || !all(parm %in% known)) {
      abort("{.arg parm} must hold names or positions in {.code coef(object)}.")
    }
    draws <- draws[, match(parm, known), drop = FALSE]
  }
  t(apply(draws, 2, stats::quantile, c(1 - level, 1 + level) / 2))
}

#' @rdname coef.ogive_fit
#' @importFrom stats nobs
#' @export
nobs.ogive_fit <- function(object, ...) { # nolint: object_name_linter.
  check_format(object)
  sum(group_sizes(object$model))
}
