# Comparisons of marginal likelihoods, and the checks that they mean something.

# nolint start: object_name_linter.

#' @rdname ogive_bayes_factors
#' @param x,x1,x2 Results of `bridge_sampler()`, or fits.
#' @param log Logical: give the Bayes factor's logarithm?
#' @exportS3Method bridgesampling::bf
bf.ogive_bridge <- function(x1, x2, log = FALSE, ...) {
  check_format(x1)
  check_no_more(...)
  check_flag(log)
  if (missing(x2)) x2 <- NULL
  models <- comparable_marginals(list(x1, x2), substitute(list(x1, x2)), "bf")
  result <- bridgesampling::bf(plain_bridge(models[[1]]), models[[2]], log)
  result$se <- sqrt(sum(vapply(models, function(x) x[["se"]] %||% NA, 0)^2))
  structure(
    result,
    model_names = names(models), class = c("ogive_bf", class(result))
  )
}

#' @exportS3Method bridgesampling::bf
bf.ogive_fit <- bf.ogive_bridge

#' @rdname ogive_bayes_factors
#' @param prior_prob Numeric vector: the models' prior probabilities, equal by
#'   default.
#' @param model_names Character vector: their names.
#' @exportS3Method bridgesampling::post_prob
post_prob.ogive_bridge <- function(x, ..., prior_prob = NULL,
                                   model_names = NULL) {
  check_format(x)
  models <- comparable_marginals(
    list(x, ...), substitute(list(x, ...)), "post_prob"
  )
  bridgesampling::post_prob(
    unname(vapply(models, bridgesampling::logml, 0)),
    prior_prob = prior_prob, model_names = model_names %||% names(models)
  )
}

#' @exportS3Method bridgesampling::post_prob
post_prob.ogive_fit <- post_prob.ogive_bridge

# nolint end

#' @export
print.ogive_bf <- function(x, ...) {
  check_format(x)
  NextMethod()
  if (!is.na(x$se)) cat(sprintf("SE of the log Bayes factor: %.2g\n", x$se))
  invisible(x)
}

plain_bridge <- function(x) structure(x, class = "bridge")

#' The marginal likelihoods of some models, with warnings of their comparison
#'
#' @param models List of fits and of bridgesampling's results.
#' @param call The call `list(...)` that gave them, for their names.
#' @param what String: the function that compares them.
#' @return A named list of such results.
#' @noRd
comparable_marginals <- function(models, call, what) {
  known <- c("ogive_fit", "bridge", "bridge_list")
  if (length(models) < 2 || !all(vapply(models, inherits, TRUE, known))) {
    abort("{.fn {what}} needs two fits, or results of {.fn bridge_sampler}.")
  }
  names <- vapply(seq_along(models), function(i) {
    given <- rlang::names2(models)[i]
    own <- plain_name(call[[i + 1]]) %||% paste0("model", i)
    if (given != "") given else own
  }, "")
  models <- stats::setNames(nm = make.unique(names), lapply(models, \(x) {
    check_format(x)
    if (inherits(x, "ogive_fit")) bridgesampling::bridge_sampler(x) else x
  }))
  own <- Filter(function(x) inherits(x, "ogive_bridge"), models)
  if (length(own) > 1 && !warn_of_data(own) && !warn_of_prior_sets(own)) {
    logml <- vapply(own, `[[`, 0, "logml")
    best <- which.max(logml)
    for (i in seq_along(own)[-best]) warn_of_vague_pair(own[c(best, i)])
  }
  models
}

#' Hashes of a model's answers that no order of the rows changes
#'
#' @return A list of two results of [answer_hashes()]. The first, of the rows as
#'   they are, does not change with the coding of the categories.
#' @noRd
unordered_hashes <- function(model) {
  hashes <- answer_hashes(model)
  columns <- unname(asplit(model$responses[, names(hashes), drop = FALSE], 2))
  list(hashes, answer_hashes(take_persons(model, do.call(order, columns))))
}

#' @param models Named list of `ogive_bridge` objects.
#' @return A logical: was there a warning?
#' @noRd
warn_of_data <- function(models) {
  first <- models[[1]]$answers
  same <- vapply(models, \(x) any(mapply(identical, x$answers, first)), TRUE)
  if (all(same)) {
    return(FALSE)
  }
  pair <- names(models)[c(1, which(!same)[1])]
  items <- list(names(first[[1]]), names(models[[pair[2]]]$answers[[1]]))
  lone <- setdiff(unlist(items), Reduce(intersect, items))
  warn(class = "ogive_different_data", c(
    "This comparison means nothing: {pair[1]} and {pair[2]} describe different
     data.",
    i = if (length(lone) > 0) {
      "Only one of them models {first_few(lone)}. Keep the same variables in
       both, and fix a path at 0 to leave it out."
    } else {
      "Fit both to the same rows, with the same {.arg ordered} and
       {.arg std.ov}."
    }
  ))
  TRUE
}

#' @inherit warn_of_data
#' @noRd
warn_of_prior_sets <- function(models) {
  neutral <- vapply(models, `[[`, TRUE, "neutral")
  mixed <- any(neutral) && !all(neutral)
  if (mixed) {
    warn(class = "ogive_prior_sets", c(
      "This compares priors as much as models: those of
       {first_few(names(models)[neutral])} are neutral, and those of
       {first_few(names(models)[!neutral])} are blavaan's.",
      i = "Fit all with {.code dp = \"neutral\"}."
    ))
  }
  mixed
}

#' What each wide default prior costs a model in log marginal likelihood
#'
#' It is measured against a normal prior as wide as one unit, or as the
#' parameter is large.
#'
#' @return A numeric vector, named by the rows that have such a prior.
#' @noRd
vagueness <- function(fit) {
  model <- fit$model
  table <- model$table
  rows <- which(
    table$family == "normal" & table$kind != "threshold" & table$anchor == 0 &
      gsub("\\s", "", table$prior) == ogive_priors()[table$class]
  )
  units <- variable_units(model)
  values <- row_values(model, free_draws(fit), rows)
  stats::setNames(nm = table$name[rows], vapply(seq_along(rows), function(j) {
    row <- table[rows[j], ]
    x <- values[, j]
    sources <- c(row$col, second_sources(row)) *
      row$kind %in% c("path", "product")
    unit <- units[row$row] / prod(units[sources])
    narrow <- min(row$prior_b, max(unit, sqrt(mean(x^2))))
    log(mean(exp(
      stats::dnorm(x, 0, narrow, TRUE) - stats::dnorm(x, 0, row$prior_b, TRUE)
    )))
  }, 0))
}

#' @param pair Named list of two `ogive_bridge` objects.
#' @noRd
warn_of_vague_pair <- function(pair) {
  costs <- lapply(pair, `[[`, "vagueness")
  shared <- intersect(names(costs[[1]]), names(costs[[2]]))
  costs <- lapply(costs, function(x) x[!names(x) %in% shared])
  warn_of_vague_prior(
    pair[[1]]$logml - pair[[2]]$logml, c(costs[[1]], -costs[[2]]),
    sprintf("%s over %s", names(pair)[1], names(pair)[2])
  )
}

#' Warn if narrower priors would give another verdict
#'
#' @param log_bf Number: the log Bayes factor.
#' @param changes Named numeric vector: what each such prior would add to it.
#' @param subject String: what it is in favour of.
#' @noRd
warn_of_vague_prior <- function(log_bf, changes, subject) {
  both <- log_bf + c(0, sum(changes))
  verdicts <- findInterval(both, log(c(1 / 10, 1 / 3, 3, 10)))
  if (abs(sum(changes)) > log(2) && verdicts[1] != verdicts[2]) {
    changes <- sort(-changes * sign(sum(changes)))
    both <- sprintf("%.2g", exp(both))
    warn(class = "ogive_vague_prior", c(
      "A vague default prior decides this answer: the Bayes factor for {subject}
       is {both[1]}, and about {both[2]} with a narrower prior on
       {first_few(names(changes), 3)}.",
      i = "Use {.code dp = \"neutral\"}, or state what is plausible with
           {.code prior()}."
    ))
  }
}
