#' Factor scores, category probabilities and imputed answers
#'
#' What the posterior says of each person, given their answers, their group and
#' their covariates. Uncertainty about the parameters is included.
#'
#' At each draw the compiled pass gives the mean of a person's latent responses
#' and one draw of them, by importance sampling. Given those, every latent
#' variable is normal, higher-order factors included. A logistic item's linear
#' predictor stands for its latent response, and in a moderated model the pass
#' gives the factors themselves. A person's `"scores"`, `"intervals"` and
#' `"probabilities"` are the same alone as among others; the draws of
#' `"plausible"` and `"imputed"` are independent between persons, given the
#' parameters.
#'
#' @section Reliability:
#' `"reliability"` is the squared correlation between the `"scores"` and the
#' true values of the same persons, for which each draw's plausible values
#' stand. So it allows for missing answers, and for what other factors' items
#' and covariates add. It counts a group's persons who gave an answer, by their
#' sampling weights. For the reliability of a sum, see [omega_reliability()];
#' for the standard error along a factor, [plot()][plot.ogive_fit].
#'
#' @section Sum scores:
#' `"sum_scores"` converts the sum of a scale's ordinal items into the factor's
#' posterior, on the scale of the `"scores"`, for a person of whom only that sum
#' and the group are known. Answers count as their codes if those are whole
#' numbers, and otherwise as 1, 2 and so on. A reversed item's scores are
#' mirrored between its lowest and highest in the data. Scales and keys are
#' those of [omega_reliability()]; give each booklet or short form in `scales`.
#' A scale without a factor's name has rows for each factor of its items.
#'
#' If the items have more in common than the factor, as in a bifactor model,
#' that part is sampled, and more `ndraws` lower the error. The effects of
#' covariates are taken as normal. A moderated model's table is simulated, for
#' 250 persons a draw with the group's own covariates, so a rare sum's row needs
#' more `ndraws`. Two-level models have no such table.
#'
#' @section Accuracy:
#' Posterior means vary less than the factors do. An interval is on the scale of
#' its factor, which is itself estimated. Under blavaan's priors that scale is
#' too small in small samples: with markers and 200 persons, 95% intervals hold
#' about 93% of the true scores. The shortfall is smaller under `std.lv`, and
#' shrinks with the sample. An interval of whole categories holds more than its
#' level. The error of integration is far smaller than any of this.
#'
#' @inheritParams log_lik.ogive_fit
#' @param type String:
#'   * `"scores"`: the posterior means of the latent variables;
#'   * `"intervals"`: those, with standard deviations and credible intervals;
#'   * `"plausible"`: draws of the latent variables. Use these in later
#'     analyses, where the means would understate the variances;
#'   * `"probabilities"`: of each ordinal item's categories. For a missing
#'     answer they are the probabilities of that answer, and for an observed one
#'     those of answering again, with the same factor scores and predictors and
#'     a new residual;
#'   * `"imputed"`: the data with draws in place of the missing answers;
#'   * `"reliability"`: that of each factor's scores;
#'   * `"sum_scores"`: a table from sum scores to factor scores.
#' @param ndraws Integer: how many evenly spaced draws to use, or `NULL` for
#'   all. The default is 1,000; 20 for `"plausible"` and `"imputed"`; and 200
#'   for `"reliability"` and `"sum_scores"`.
#' @param unit String, for two levels: score each `"person"`, the default, or
#'   each `"cluster"`? See [ogive_levels].
#' @param level Number between 0 and 1: the intervals' probability.
#' @param scales,reverse For `"sum_scores"`: a named list of each scale's items,
#'   and the items to reverse, as in [omega_reliability()].
#' @return With one row for each row of the data, in their order:
#'   * `"scores"`: a matrix of persons by latent variables;
#'   * `"intervals"`: an array of persons, latent variables, and `estimate`,
#'     `sd`, `lower` and `upper`;
#'   * `"plausible"`: a list of matrices like the scores, one for each draw;
#'   * `"probabilities"`: a list with a matrix of persons by categories for each
#'     ordinal item, whose columns are named by the item's own codes;
#'   * `"imputed"`: a list of data frames of the model's variables on their own
#'     codes, one for each draw.
#'
#'   The other two are data frames with `estimate`, `sd`, `lower` and `upper`:
#'   * `"reliability"`: for each `factor` and `group`, with its `n` persons;
#'   * `"sum_scores"`: for each `scale`, `factor`, `group` and `sum`, with that
#'     sum's `probability`.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 5)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' head(predict(fit, ndraws = 200, cores = 2))
#'
#' person <- data.frame(a = 5, b = 4, c = NA, d = 5)
#' predict(fit, person, "intervals", cores = 2)[1, "f", ]
#' predict(fit, person, "probabilities", cores = 2)$c
#'
#' predict(fit, type = "reliability", cores = 2)
#' predict(fit, type = "sum_scores")
#' @importFrom stats predict
#' @export
predict.ogive_fit <- function(object, newdata = NULL, type = "scores", ...,
                              ndraws, level = 0.95, seed = NULL,
                              device = "auto",
                              cores = parallelly::availableCores(),
                              unit = NULL, scales = NULL, reverse = TRUE) {
  check_format(object)
  check_no_more(..., .known = names(formals()))
  defaults <- c(
    scores = 1000, intervals = 1000, plausible = 20, probabilities = 1000,
    imputed = 20, reliability = 200, sum_scores = 200
  )
  check_choice(type, names(defaults))
  check_proportion(level)
  model <- object$model
  check_predictable(model, type)
  if (missing(ndraws)) ndraws <- defaults[[type]]
  unit <- check_unit(model, unit, "person")
  if (type == "sum_scores") {
    return(sum_score_table(
      object, newdata, scales, reverse, level, spaced_draws(object, ndraws),
      report_seed(object, seed)
    ))
  }
  if (!is.null(scales) || !isTRUE(reverse)) {
    abort("{.arg scales} and {.arg reverse} apply to
           {.code type = \"sum_scores\"} only.")
  }
  persons <- persons_to_score(model, newdata, "predict")
  job <- list(
    model = model, draws = spaced_draws(object, ndraws),
    seed = report_seed(object, seed), device = device,
    cores = check_cores(cores)
  )
  job$samples <- if (is_two_level(model)) {
    cluster_samples(model, job$draws, job$cores)
  } else {
    response_samples(model, job$draws, choose_hardware("cpu", job$cores))
  }
  predicted <- function(type) predict_persons(job, persons, type, level, unit)
  if (type != "reliability") {
    return(predicted(type))
  }
  score_reliability(job, persons, predicted, level, unit)
}

#' The types of [predict.ogive_fit()] that have a row for each person
#'
#' @inheritParams map_persons
#' @inheritParams predict.ogive_fit
#' @noRd
predict_persons <- function(job, persons, type, level, unit) {
  model <- job$model
  if (is_two_level(model)) {
    return(predict_levels(job, persons, type, level, unit))
  }
  result <- switch(type,
    scores = score_means(job, persons),
    intervals = score_intervals(job, persons, level),
    plausible = plausible_values(job, persons),
    probabilities = answer_probabilities(job, persons),
    imputed = imputed_answers(job, persons)
  )
  absent <- t(undescribed(model))[persons$group, , drop = FALSE]
  colnames(absent) <- model$variables$name
  if (any(absent)) blank_predictions(result, type, absent) else result
}

#' Put `NA` where a person's group lacks the variable that is predicted
#'
#' @param result What [predict.ogive_fit()] would return otherwise.
#' @param absent Logical matrix: persons by named variables.
#' @noRd
blank_predictions <- function(result, type, absent) {
  blank <- function(x, names = colnames(x)) {
    replace(x, rep_len(absent[, names], length(x)), NA)
  }
  switch(type,
    imputed = result,
    plausible = lapply(result, blank),
    probabilities = Map(blank, result, names(result)),
    blank(result)
  )
}

#' Stop if a model has nothing of the kind that is asked for
#'
#' @inheritParams predict.ogive_fit
#' @noRd
check_predictable <- function(model, type) {
  if (type == "probabilities" && length(model$codes) == 0) {
    abort("The model has no ordinal item, so there are no categories.")
  }
  if (!type %in% c("probabilities", "imputed") &&
        !any(model$variables$kind == "latent")) {
    abort(c(
      "The model has no latent variable, so there are no scores.",
      i = "{.arg type} can be {.val probabilities} or {.val imputed}."
    ))
  }
}

# Where to run a job on this many persons.
job_hardware <- function(job, persons) {
  samples <- as.numeric(job$samples) * nrow(job$draws)
  casewise_hardware(job$model, persons, samples, job$device, job$cores)
}

#' Run a compiled summary over the draws, on each distinct pattern of answers
#'
#' @inheritParams map_persons
#' @param kind String: `"sums"`, `"intervals"` or `"probabilities"`, as in
#'   `src/report/scoring.h`. The result is as it says, with means for the sums.
#' @param parts Character vector: the moments that `predictions` needs.
#' @param predictions Function of one group's moments at a draw and of the
#'   draw's number. It gives a list of that header's `weights` and `extras`.
#' @return A numeric matrix with a row for each of `persons`.
#' @noRd
score_persons <- function(job, persons, kind, parts, predictions, level = 0.5) {
  patterns <- response_patterns(persons)
  sorted <- order(persons$group[patterns$rows])
  pass <- casewise_pass(job$model, job$draws, persons)
  hardware <- job_hardware(job, length(sorted))
  present <- which(lengths(group_members(persons)) > 0)
  solutions <- group_solutions(job$model, parts)[present]
  each <- seq_len(nrow(job$draws))
  size <- length(job$model$groups) * nrow(job$model$variables)^2
  blocks <- if (kind == "intervals") list(each) else in_blocks(each, size)
  total <- 0
  at_draw <- function(moments, draw) {
    predictions(predictor_moments(job$model, moments), draw)
  }
  for (at in blocks) {
    groups <- vector("list", length(job$model$groups))
    groups[present] <- lapply(
      solutions, stack_predictions, job$draws, at, at_draw, size
    )
    width <- ncol(groups[[present[1]]]$weights)
    number <- match(kind, c("sums", "intervals", "probabilities")) - 1L
    total <- total + pass(
      patterns$rows[sorted], at, job$samples, job$seed, hardware, TRUE, TRUE,
      run = function(call) cpp_score(call, number, groups, width, level)
    )
  }
  sums <- seq_len(if (kind == "intervals") width else ncol(total))
  total[, sums] <- total[, sums] / length(each)
  total[order(sorted)[patterns$of], , drop = FALSE]
}

#' One group's predictions at some draws
#'
#' @inheritParams score_persons
#' @param solve Function from [implied_moments()].
#' @param at Integer vector: rows of `draws`.
#' @param size Number: about how many moments a draw has.
#' @return A list of `weights`, an array with the draws last, and `extras`.
#' @noRd
stack_predictions <- function(solve, draws, at, predictions, size) {
  found <- unlist(recursive = FALSE, lapply(in_blocks(at, size), function(at) {
    moments <- solve(draws[at, , drop = FALSE])
    moments$thresholds <- do.call(rbind, moments$thresholds)
    lapply(seq_along(at), function(k) {
      predictions(lapply(moments, last_slice, k), at[k])
    })
  }))
  joined <- function(name) {
    as.double(unlist(lapply(found, `[[`, name), use.names = FALSE))
  }
  list(
    weights = array(joined("weights"), c(dim(found[[1]]$weights), length(at))),
    extras = joined("extras")
  )
}
