# LOO and WAIC of a survey, which leave out one sampled unit at a time. A unit's
# term is the weighted sum of its persons' log predictive densities.

#' Stop unless a model says which persons were sampled together
#'
#' @param what String: the function that needs LOO.
#' @noRd
check_known_units <- function(model, what) {
  if (has_replicates(model$options[["design"]])) {
    check_simple_sample(model, what, paste(
      "They do not say which persons LOO is to leave out together; give",
      "`sampling.weights` and `cluster` for that."
    ))
  }
}

#' The fit whose draws a criterion reweights
#'
#' Only the unadjusted draws have the density that importance sampling needs.
#'
#' @inheritParams check_known_units
#' @noRd
fit_to_reweight <- function(fit, what) {
  check_known_units(fit$model, what)
  if (is_adjusted(fit$model)) unadjusted_fit(fit) else fit
}

#' A criterion's terms for each unit
#'
#' @param plan List from `likelihood_plan()`.
#' @param chains Integer: how many the draws fall into.
#' @inheritParams criterion
#' @return A list: the matrix of `terms`, and each unit's first row in `rows`.
#' @noRd
unit_terms <- function(plan, kind, chains, device) {
  check_host_memory(
    prod(16, plan$draws, length(plan$patterns$rows)), "A survey's criterion",
    "Lower `ndraws`."
  )
  blocks <- cli::cli_progress_along(plan$blocks, "Integrating")
  log_lik <- do.call(cbind, lapply(blocks, function(block) {
    block_likelihoods(plan, block, device)
  }))
  column <- match(plan$patterns$of, unlist(plan$blocks))
  weights <- person_weights(plan$model)
  rows <- plan$rows
  units <- sampling_units(plan$model)$of[rows]
  members <- unname(split(rows, match(units, units)))
  size <- plan$draws * length(rows) / length(members)
  terms <- lapply(in_blocks(members, size), function(block) {
    own <- unlist(block)
    weigh_units(
      log_lik[, column[own], drop = FALSE], weights[own],
      rep(seq_along(block), lengths(block)), kind, chains, plan$cores
    )
  })
  list(terms = do.call(rbind, terms), rows = rows[!duplicated(units)])
}

#' @param log_lik Numeric matrix: draws by the persons of some whole units.
#' @param weights,unit Vectors: each person's weight, and unit from 1 on.
#' @inheritParams unit_terms
#' @noRd
weigh_units <- function(log_lik, weights, unit, kind, chains, cores) {
  totals <- unname(t(rowsum(weights * t(log_lik), unit)))
  terms <- kind$terms(totals, chains, cores)
  predicted <- function(log_shares) {
    x <- log_lik + log_shares
    largest <- apply(x, 2, max)
    each <- largest + log(colSums(exp(x - rep(largest, each = nrow(x)))))
    c(rowsum(weights * each, unit))
  }
  fitted <- predicted(-log(nrow(log_lik)))
  if ("p_waic" %in% colnames(terms)) {
    elpd <- fitted - terms[, "p_waic"]
    terms[, c("elpd_waic", "waic")] <- c(elpd, -2 * elpd)
    return(terms)
  }
  # The caller warns of high Pareto k.
  smoothed <- suppressWarnings(
    loo::psis(-totals, r_eff = terms[, "r_eff"], cores = 1)
  )
  elpd <- predicted(stats::weights(smoothed)[, unit, drop = FALSE])
  terms[, c("elpd_loo", "p_loo", "looic")] <- c(elpd, fitted - elpd, -2 * elpd)
  terms
}

# What a criterion of a `model` leaves out, for its print; or `NULL`.
criterion_note <- function(model, unit) {
  if (is_adjusted(model)) {
    sprintf(
      "Of a pseudo-posterior (%s), leaving out one %s at a time.",
      describe_survey(model),
      if (sampling_units(model)$clustered) "cluster" else "person"
    )
  } else if (is_two_level(model)) {
    sprintf("Leaving out one %s at a time.", unit)
  }
}

# What `answer_hashes()` adds for a `model` of a survey.
survey_hash <- function(model) {
  if (!is_adjusted(model)) {
    return(NULL)
  }
  rows <- which(has_answer(model))
  units <- sampling_units(model)$of[rows]
  sums <- c(
    fingerprint(match(units, units)), fingerprint(person_weights(model)[rows])
  )
  c("the survey's design" = paste(signif(sums, 6), collapse = " "))
}

# What it adds if a two-level `model`'s clusters are left out.
cluster_hash <- function(model) {
  cluster <- model$cluster[has_answer(model)]
  sums <- signif(fingerprint(match(cluster, cluster)), 6)
  c("the clusters" = paste(sums, collapse = " "))
}
