#' @rdname loo.ogive_fit
#' @importFrom loo loo_compare
#' @export
loo_compare.ogive_fit <- function(x, ...) { # nolint: object_name_linter.
  compare_criteria(list(x, ...), substitute(list(x, ...)))
}

#' @export
loo_compare.ogive_criterion <- loo_compare.ogive_fit

# loo also takes its models in a list. One without any of ours is left to it.
#' @export
loo_compare.list <- function(x, ...) { # nolint: object_name_linter.
  if (...length() > 0 || !any(vapply(x, is_fit_or_criterion, TRUE))) {
    return(NextMethod())
  }
  compare_criteria(x, NULL)
}

#' @return A logical: is it a fit or a criterion of ogive's?
#' @noRd
is_fit_or_criterion <- function(x) {
  inherits(x, c("ogive_fit", "ogive_criterion"))
}

#' Compare criteria of the same answers
#'
#' @param models List of fits or criteria.
#' @param call The call `list(...)` that gave them, for their names, or `NULL`.
#' @return What [loo::loo_compare()] does.
#' @noRd
compare_criteria <- function(models, call) {
  for (model in Filter(is_fit_or_criterion, models)) check_format(model)
  is_fit <- vapply(models, inherits, TRUE, "ogive_fit")
  if (length(models) < 2 ||
        !all(is_fit | vapply(models, inherits, TRUE, "loo"))) {
    abort("{.fn loo_compare} needs two or more fits, or results of {.fn loo} or
           {.fn waic}.")
  }
  names <- vapply(seq_along(models), function(i) {
    given <- rlang::names2(models)[i]
    own <- attr(models[[i]], "model_name") %||% plain_name(call[[i + 1]])
    if (given != "") given else own %||% paste0("model", i)
  }, "")
  hashes <- lapply(models, function(x) {
    if (inherits(x, "ogive_fit")) answer_hashes(x$model) else attr(x, "yhash")
  })
  hashes <- Filter(rlang::is_named, hashes)
  for (other in hashes[-1]) check_same_answers(hashes[[1]], other)
  models[is_fit] <- suppressWarnings(
    lapply(models[is_fit], loo),
    classes = "ogive_unconverged"
  )
  names(models) <- make.unique(names)
  warn_of_ranking(Filter(is_fit_or_criterion, models))
  loo_compare(lapply(models, function(x) {
    class(x) <- setdiff(class(x), "ogive_criterion")
    structure(x, model_name = NULL)
  }))
}

#' Warn if any of the fits that are ranked may not have converged
#'
#' @param criteria Named list of `ogive_criterion` objects.
#' @noRd
warn_of_ranking <- function(criteria) {
  doubts <- vapply(criteria, function(x) convergence_doubts(x$convergence), "")
  doubts <- sprintf("%s (%s)", names(criteria), doubts)[nzchar(doubts)]
  if (length(doubts) > 0) {
    warn_unconverged("The ranking is unreliable, as {first_few(doubts)} may not
                      have converged.")
  }
}

#' Stop unless two fits are of the same answers
#'
#' @param first,second Character vectors from [answer_hashes()].
#' @noRd
check_same_answers <- function(first, second) {
  both <- intersect(names(first), names(second))
  lone <- setdiff(c(names(first), names(second)), both)
  if (length(lone) > 0) {
    abort(c(
      "These fits cannot be compared, because only one of them models
       {first_few(lone)}.",
      i = "Keep the same items in both. A covariate is modelled under
           {.code fixed.x = FALSE} or if any has missing values, and must then
           be modelled in both."
    ))
  }
  if (any(first != second)) {
    abort(c(
      "These fits cannot be compared, because their answers differ in
       {first_few(both[first != second])}.",
      i = "Fit both to the same rows, in the same order, with the same
           {.arg ordered} and {.arg std.ov}."
    ))
  }
}
