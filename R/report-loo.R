#' Leave-one-person-out cross-validation and WAIC
#'
#' Methods for the loo package's generics. They work from the marginal
#' likelihoods of [log_lik()][log_lik.ogive_fit], so they judge how well a model
#' predicts all the answers of a new person. Persons go through in blocks, equal
#' patterns once, so memory does not grow with draws times persons. The Pareto
#' smoothing is a compiled, threaded version of the loo package's, with each
#' person's relative efficiency taken from the bulk effective sample size.
#'
#' `loo_compare()` takes two or more results, or the fits themselves, singly or
#' in a list. They must be of the same answers. A covariate that is modelled
#' (under `fixed.x = FALSE`, or because some values are missing) counts as an
#' answer, so such a fit cannot be compared with one that conditions on it.
#'
#' With weights or clusters the terms are weighted, and whole clusters are left
#' out; see [ogive_surveys].
#'
#' @section Warnings:
#' * `ogive_unconverged`, from all three: a fit has an R-hat above 1.01, too few
#'   draws to compute it, or divergences; see [ogive_diagnostics].
#' * `ogive_pareto_k`: a row's Pareto k is over loo's limit for the `S` draws
#'   that were used, `min(1 - 1 / log10(S), 0.7)`.
#' * `ogive_p_waic`: a row's `p_waic` is over 0.4.
#'
#' @inheritSection log_lik.ogive_fit Precision
#' @param x An `ogive_fit`, from [ocfa()]. For `loo_compare()`, also a result of
#'   `loo()` or `waic()`.
#' @param ... For `loo_compare()`, more fits or results, which may be named.
#'   Otherwise it must be empty.
#' @param save_psis Logical: keep the smoothed weights as `psis_object`, for
#'   [loo::E_loo()] and bayesplot's `ppc_loo_*()`? They take memory for all
#'   draws and persons.
#' @inheritParams log_lik.ogive_fit
#' @return What [loo::loo()], [loo::waic()] and [loo::loo_compare()] return. The
#'   first two also have the class `ogive_criterion`, and the elements `rows`,
#'   the row of the data behind each row of `pointwise`; `integration`, as in
#'   [log_lik()][log_lik.ogive_fit]; and `convergence`, the fit's largest `rhat`
#'   and its number of `divergent` iterations. Rows without an answer are left
#'   out.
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
                          cores = parallelly::availableCores(),
                          save_psis = FALSE, unit = NULL) {
  # nolint end
  check_format(x)
  check_no_more(..., .known = names(formals()))
  check_posterior(x, "loo")
  check_real_persons(x$model, "loo")
  result <- criterion(
    x, ndraws, samples, seed, device, cores, loo_criterion,
    check_flag(save_psis), unit
  )
  limit <- pareto_k_limit(nrow(result))
  doubtful <- result$rows[loo::pareto_k_ids(result, limit)]
  if (length(doubtful) > 0) {
    warn(class = "ogive_pareto_k", c(
      "Pareto k is over {round(limit, 2)}, the limit for
       {count_of(nrow(result), 'draw')}, for {length(doubtful)} row{?s}, whose
       estimate{?s} {?is/are} unreliable: {first_few(doubtful)}.",
      i = if (is_two_level(x$model) && !identical(unit, "person")) {
        "Each of those rows stands for its cluster. Few or large clusters are
         hard to leave out; try {.code unit = \"person\"}."
      },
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
                           cores = parallelly::availableCores(), unit = NULL) {
  # nolint end
  check_format(x)
  check_no_more(..., .known = names(formals()))
  check_posterior(x, "waic")
  check_real_persons(x$model, "waic")
  result <- criterion(
    x, ndraws, samples, seed, device, cores, waic_criterion,
    unit = unit
  )
  doubtful <- sum(result$pointwise[, "p_waic"] > 0.4)
  if (doubtful > 0) {
    warn(class = "ogive_p_waic", c(
      "p_waic is over 0.4 for {doubtful} row{?s}, so WAIC is unreliable.",
      i = "Use {.fn loo::loo}."
    ))
  }
  structure(result, model_name = plain_name(substitute(x)))
}

#' @export
print.ogive_criterion <- function(x, ...) {
  check_format(x)
  NextMethod()
  writeLines(strwrap(x[["survey"]]))
  if (!is.na(x$integration[["se"]])) {
    cat(sprintf(
      "Integration error: SE %.2g in a draw's log-likelihood, %.2g off elpd.\n",
      x$integration[["se"]], x$integration[["bias"]]
    ))
  }
  doubts <- convergence_doubts(x$convergence)
  if (nzchar(doubts)) {
    cat("The fit may not have converged: ", doubts, ".\n", sep = "")
  }
  invisible(x)
}

#' The largest Pareto k at which importance sampling is reliable
#'
#' It is the rule of loo's `?pareto-k-diagnostic`, which loo does not export.
#'
#' @param draws Integer: their number.
#' @noRd
pareto_k_limit <- function(draws) min(1 - 1 / log10(draws), 0.7)

fit_convergence <- function(fit) {
  c(
    rhat = worst_convergence(fit)$rhat,
    divergent = sum(fit$transitions$divergent)
  )
}

#' What speaks against the draws behind a criterion
#'
#' @param convergence A criterion's element, which the first release did not
#'   store.
#' @return A string, which is empty if nothing does.
#' @noRd
convergence_doubts <- function(convergence) {
  if (is.null(convergence)) {
    return("")
  }
  rhat <- convergence[["rhat"]]
  divergent <- convergence[["divergent"]]
  paste(collapse = " and ", c(
    if (is.na(rhat)) "R-hat cannot be computed",
    if (isTRUE(rhat > 1.01)) sprintf("R-hat is up to %.3f", rhat),
    if (divergent > 0) paste(count_of(divergent, "iteration"), "diverged")
  ))
}

#' @param problem String: a literal cli template.
#' @inheritParams abort
#' @noRd
warn_unconverged <- function(problem, .envir = rlang::caller_env()) {
  warn_with_remedy(
    problem,
    "Use {.fn extend_fit} for R-hat, and a higher {.arg adapt_delta} for
     divergences.",
    "ogive_unconverged", .envir
  )
}

# What a criterion needs: its `terms` for a matrix of draws by persons, and the
# function with which the loo package would make the `object`.
loo_criterion <- list(
  name = "loo",
  terms = function(log_lik, chains, cores) {
    scores <- rank_scores(nrow(log_lik) / chains, chains)
    terms <- call_engine(cpp_loo_terms(log_lik, chains, scores, cores))
    cbind(terms, influence_pareto_k = terms[, "pareto_k"])
  },
  object = function(log_lik) {
    loo::loo(log_lik, r_eff = rep(1, ncol(log_lik)), cores = 1)
  }
)

waic_criterion <- list(
  name = "waic",
  terms = function(log_lik, chains, cores) {
    call_engine(cpp_waic_terms(log_lik, cores))
  },
  object = function(log_lik) loo::waic(log_lik)
)

#' Compute a criterion block by block
#'
#' @inheritParams loo.ogive_fit
#' @param kind `loo_criterion` or `waic_criterion`.
#' @noRd
criterion <- function(fit, ndraws, samples, seed, device, cores, kind,
                      save_psis = FALSE, unit = NULL) {
  reweighted <- fit_to_reweight(fit, kind$name)
  draws <- spaced_draws(reweighted, ndraws)
  if (save_psis) {
    check_simple_sample(fit$model, "loo", "Leave out `save_psis`.")
    check_host_memory(
      prod(40, nrow(draws), length(fit$model$group)), "`save_psis`",
      "Lower `ndraws`."
    )
  }
  if (nrow(draws) < 50) {
    abort("At least 50 draws are needed; raise {.arg sample} or {.arg ndraws}.")
  }
  plan <- likelihood_plan(
    reweighted, reweighted$model, draws, samples, seed, cores, unit
  )
  # Evenly spaced draws do not fall into chains of one length.
  size <- dim(fit$draws)
  chains <- if (nrow(draws) < size[1] * size[2]) 1 else size[2]
  found <- if (is_adjusted(fit$model)) {
    unit_terms(plan, kind, chains, device)
  } else {
    person_terms(plan, kind, chains, device, save_psis)
  }
  rows <- found$rows
  result <- as_loo_object(found$terms, kind)
  if (save_psis) result$psis_object <- found$psis
  result$survey <- criterion_note(fit$model, plan$unit)
  convergence <- fit_convergence(fit)
  doubts <- convergence_doubts(convergence)
  if (nzchar(doubts)) {
    warn_unconverged("The criterion is unreliable, as the fit may not have
                      converged: {doubts}.")
  }
  result[c("rows", "integration", "convergence", "format_version")] <-
    list(rows, plan$integration, convergence, current_format)
  structure(
    result,
    dims = c(nrow(draws), length(rows)),
    yhash = c(
      answer_hashes(fit$model),
      if (plan$unit == "cluster") cluster_hash(fit$model)
    ),
    class = c("ogive_criterion", class(result))
  )
}

#' A criterion's terms for each person
#'
#' @inheritParams unit_terms
#' @inheritParams criterion
#' @return A list of the `terms`, their `rows`, and perhaps the `psis` object.
#' @noRd
person_terms <- function(plan, kind, chains, device, save_psis) {
  parts <- kept <- list()
  for (block in cli::cli_progress_along(plan$blocks, "Integrating")) {
    likelihoods <- block_likelihoods(plan, block, device)
    parts[[block]] <- kind$terms(likelihoods, chains, plan$cores)
    if (save_psis) kept[[block]] <- likelihoods
  }
  rows <- plan$rows
  places <- match(plan$patterns$of[rows], unlist(plan$blocks))
  terms <- do.call(rbind, parts)[places, , drop = FALSE]
  # loo() warns of high Pareto k by itself.
  list(terms = terms, rows = rows, psis = if (save_psis) {
    suppressWarnings(loo::psis(
      -do.call(cbind, kept)[, places, drop = FALSE],
      r_eff = terms[, "r_eff"], cores = 1
    ))
  })
}

#' Put a criterion's terms in an object of the loo package
#'
#' Its elements differ between that package's versions, so they are taken from
#' an object that it makes. A term that only a later version knows is `NA`.
#'
#' @param terms Numeric matrix: persons by named terms.
#' @inheritParams criterion
#' @noRd
as_loo_object <- function(terms, kind) {
  example <- suppressWarnings(kind$object(matrix(sin(1:100), 50)))
  result <- unclass(example)
  take <- function(names) {
    found <- terms[, match(names, colnames(terms)), drop = FALSE]
    structure(found, dimnames = list(NULL, names))
  }
  result$pointwise <- take(colnames(result$pointwise))
  for (name in names(result$diagnostics)) {
    result$diagnostics[[name]] <- c(take(name))
  }
  names <- rownames(result$estimates)
  terms <- result$pointwise[, names, drop = FALSE]
  result$estimates[] <-
    c(colSums(terms), sqrt(nrow(terms)) * apply(terms, 2, stats::sd))
  result[c(names, paste0("se_", names))] <- as.list(result$estimates)
  structure(result, class = class(example))
}

#' A fingerprint of each modelled variable's answers
#'
#' An ordinal item's is the same however its categories are coded.
#'
#' @return A character vector, sorted by its names, the variables'.
#' @noRd
answer_hashes <- function(model) {
  names <- sort(model$variables$name[item_columns(model)], method = "radix")
  answered <- has_answer(model)
  hashes <- vapply(names, function(name) {
    x <- model$responses[answered, name]
    if (name %in% names(model$codes)) x <- match(x, unique(x[!is.na(x)]))
    paste(signif(fingerprint(x), 9), collapse = " ")
  }, "")
  c(hashes, survey_hash(model))
}
