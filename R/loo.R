#' Leave-one-person-out cross-validation and WAIC
#'
#' Methods for the loo package's generics. They work from the marginal
#' likelihoods of [log_lik()][log_lik.ogive_fit], so they judge how well a model
#' predicts all the answers of a new person. Persons go through in blocks, equal
#' patterns once, so memory does not grow with draws times persons. The Pareto
#' smoothing is the loo package's, and takes one core whatever `cores` is.
#'
#' `loo_compare()` takes two or more results, or the fits themselves. They must
#' be of the same answers. A covariate that is modelled (under
#' `fixed.x = FALSE`, or because some values are missing) counts as an answer,
#' so such a fit cannot be compared with one that conditions on it.
#'
#' @inheritSection log_lik.ogive_fit Precision
#' @param x An `ogive_fit`, from [ocfa()]. For `loo_compare()`, also a result of
#'   `loo()` or `waic()`.
#' @param ... For `loo_compare()`, more fits or results, which may be named.
#'   Otherwise it must be empty.
#' @inheritParams log_lik.ogive_fit
#' @return What [loo::loo()], [loo::waic()] and [loo::loo_compare()] return. The
#'   first two also have the class `ogive_criterion`, and the elements `rows`,
#'   the row of the data behind each row of `pointwise`, and `integration`, as
#'   in [log_lik()][log_lik.ogive_fit]. Rows without an answer are left out.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 3)
#' free <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' equal <- update(free, "f =~ a + 1*b + 1*c + 1*d")
#' criterion <- loo::loo(free, cores = 2)
#' criterion
#' loo::loo_compare(criterion, loo::loo(equal, cores = 2))
#' @importFrom loo loo
#' @export
# nolint start: object_name_linter.
loo.ogive_fit <- function(x, ..., ndraws = NULL, samples = NULL, seed = NULL,
                          device = "auto",
                          cores = parallelly::availableCores()) {
  # nolint end
  check_no_more(..., .known = names(formals()))
  check_posterior(x, "loo")
  chains <- x$settings$chains
  result <- criterion(x, ndraws, samples, seed, device, cores, function(block) {
    # Evenly spaced draws do not fall into chains of one length.
    thinned <- nrow(block) < chains * x$settings$sample
    efficiency <- relative_efficiency(block, if (thinned) 1 else chains, cores)
    loo::loo(block, r_eff = efficiency, cores = 1)
  })
  doubtful <- result$rows[loo::pareto_k_ids(result, 0.7)]
  if (length(doubtful) > 0) {
    warn(class = "ogive_pareto_k", c(
      "Pareto k is over 0.7 for {length(doubtful)} row{?s}, whose estimate{?s}
       {?is/are} unreliable: {first_few(doubtful)}.",
      i = "Look at those answers, and use more draws if you can. See
           {.code help(\"pareto-k-diagnostic\", \"loo\")}."
    ))
  }
  structure(result, model_name = plain_name(substitute(x)))
}

#' @rdname loo.ogive_fit
#' @importFrom loo waic
#' @export
# nolint start: object_name_linter.
waic.ogive_fit <- function(x, ..., ndraws = NULL, samples = NULL, seed = NULL,
                           device = "auto",
                           cores = parallelly::availableCores()) {
  # nolint end
  check_no_more(..., .known = names(formals()))
  check_posterior(x, "waic")
  result <- criterion(x, ndraws, samples, seed, device, cores, loo::waic)
  doubtful <- sum(result$pointwise[, "p_waic"] > 0.4)
  if (doubtful > 0) {
    warn(class = "ogive_p_waic", c(
      "p_waic is over 0.4 for {doubtful} row{?s}, so WAIC is unreliable.",
      i = "Use {.fn loo::loo}."
    ))
  }
  structure(result, model_name = plain_name(substitute(x)))
}

#' @rdname loo.ogive_fit
#' @importFrom loo loo_compare
#' @export
loo_compare.ogive_fit <- function(x, ...) { # nolint: object_name_linter.
  compare_criteria(list(x, ...), substitute(list(x, ...)))
}

#' @export
loo_compare.ogive_criterion <- loo_compare.ogive_fit

#' @export
print.ogive_criterion <- function(x, ...) {
  NextMethod()
  cat(sprintf(
    "Integration error: SE %.2g in a draw's log-likelihood, %.2g off elpd.\n",
    x$integration[["se"]], x$integration[["bias"]]
  ))
  invisible(x)
}

#' Compute a criterion block by block
#'
#' @param fit An `ogive_fit`.
#' @inheritParams log_lik.ogive_fit
#' @param compute Function from a matrix of draws by patterns to a `loo` object.
#'   Its warnings, which speak of patterns, are left to the caller to give.
#' @return An `ogive_criterion`.
#' @noRd
criterion <- function(fit, ndraws, samples, seed, device, cores, compute) {
  draws <- spaced_draws(fit, ndraws)
  if (nrow(draws) < 50) {
    abort("At least 50 draws are needed; raise {.arg sample} or {.arg ndraws}.")
  }
  plan <- likelihood_plan(fit, fit$model, draws, samples, seed, cores)
  parts <- list()
  for (block in cli::cli_progress_along(plan$blocks, "Integrating")) {
    likelihoods <- block_likelihoods(plan, block, device)
    parts[[block]] <- suppressWarnings(compute(likelihoods))
  }
  rows <- which(has_answer(fit$model))
  result <- join_criteria(
    parts, match(plan$patterns$of[rows], unlist(plan$blocks))
  )
  result[c("rows", "integration", "format_version")] <-
    list(rows, plan$integration, 1L)
  structure(
    result,
    dims = c(nrow(draws), length(rows)), yhash = answer_hashes(fit$model),
    class = c("ogive_criterion", class(parts[[1]]))
  )
}

#' Join the blocks' `loo` objects into one for all persons
#'
#' @param parts List of `loo` objects.
#' @param index Integer vector: each person's place among all their rows.
#' @return A list with the elements of a `loo` object.
#' @noRd
join_criteria <- function(parts, index) {
  parts <- lapply(parts, unclass)
  result <- parts[[1]]
  pointwise <- do.call(rbind, lapply(parts, `[[`, "pointwise"))
  result$pointwise <- pointwise[index, , drop = FALSE]
  for (name in names(result$diagnostics)) {
    values <- lapply(parts, function(part) part$diagnostics[[name]])
    result$diagnostics[[name]] <- unlist(values)[index]
  }
  names <- rownames(result$estimates)
  terms <- result$pointwise[, names, drop = FALSE]
  result$estimates[] <-
    c(colSums(terms), sqrt(nrow(terms)) * apply(terms, 2, stats::sd))
  result[c(names, paste0("se_", names))] <- as.list(result$estimates)
  result
}

#' Each column's bulk effective sample size, as a share of the draws
#'
#' @param x Numeric matrix whose rows run through one chain after another.
#' @param chains,cores Integers.
#' @return A numeric vector, which is 1 where the size is unknown.
#' @noRd
relative_efficiency <- function(x, chains, cores) {
  draws <- array(
    x, c(nrow(x) / chains, chains, ncol(x)), list(NULL, NULL, seq_len(ncol(x)))
  )
  size <- convergence_table(draws, integer(), cores)$ess_bulk
  ifelse(is.na(size), 1, size / nrow(x))
}

#' A fingerprint of each modelled variable's answers
#'
#' An ordinal item's is the same however its categories are coded.
#'
#' @param model An `ogive_model`.
#' @return A character vector, sorted by its names, the variables'.
#' @noRd
answer_hashes <- function(model) {
  names <- sort(model$variables$name[item_columns(model)], method = "radix")
  answered <- has_answer(model)
  vapply(names, function(name) {
    x <- model$responses[answered, name]
    if (name %in% names(model$codes)) x <- match(x, unique(x[!is.na(x)]))
    paste(signif(fingerprint(x), 9), collapse = " ")
  }, "")
}

#' Compare criteria of the same answers
#'
#' @param models List of fits or criteria.
#' @param call The call `list(...)` that gave them, for their names.
#' @return What [loo::loo_compare()] does.
#' @noRd
compare_criteria <- function(models, call) {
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
  models[is_fit] <- lapply(models[is_fit], loo)
  models <- lapply(models, structure, model_name = NULL)
  loo_compare(stats::setNames(models, make.unique(names)))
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
