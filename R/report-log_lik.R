#' Each person's log-likelihood at each draw
#'
#' The likelihood is marginal: factors and latent responses are integrated out.
#' It is that of a person's observed answers, given their group and any
#' covariates that the model conditions on.
#'
#' @section Precision:
#' Each integral is estimated by importance sampling on a randomly shifted
#' lattice, afresh at each draw. Persons with the same answers share one
#' estimate, whose error is then multiplied by their number. So by default each
#' pattern of answers starts with 16 samples, and those that add most to the
#' error get more, until a draw's summed log-likelihood has a standard error of
#' 0.05, or of 0.02 in problems so small that this costs little. In large ones
#' the work stops earlier, at 24 samples a person (64 with up to two factors),
#' or at up to 16 times that while the standard error is over 1.
#'
#' From 512 draws on, the default also tries expectation propagation, which is
#' many times quicker. It is an approximation, so each pattern's values are
#' corrected by their mean difference from a lattice of eight times the samples,
#' at 16 draws. It is used only if the error that is left is less than the
#' lattice's, as is usual with several factors and many persons. It runs on the
#' CPU, whatever the `device`. Give `samples` to insist on the lattice.
#'
#' The error is measured on a few draws and is always reported. That of the
#' lattice lowers `elpd_loo` and raises `p_loo` by about `bias`, the sum of the
#' persons' error variances. That of expectation propagation can move them
#' either way, and its `bias` includes its covariance with the log-likelihoods.
#'
#' @param object An `ogive_fit`, from [ocfa()].
#' @param ... Must be empty.
#' @param newdata Data frame: other persons, coded as the fitted ones were. A
#'   missing answer is `NA`; covariates and the group are needed.
#' @param ndraws Integer: use this many evenly spaced draws, and not all.
#' @param unit String, for two levels: a term for each `"cluster"`, the default,
#'   or for each `"person"` given their cluster? See [ogive_levels].
#' @param samples Integer: samples for every pattern, rounded up to a power of
#'   2, from 4 to 65,536. See "Precision" for the default.
#' @param seed Integer, or `NULL` for the fit's.
#' @inheritParams ocfa
#' @return A numeric matrix, with the rows of
#'   [`as_draws_matrix(object)`][as_draws.ogive_fit] and a column for each row
#'   of the data. A row without an answer has a column of zeros. The attribute
#'   `integration` holds the `se` of a draw's sum, the `bias`, and the mean
#'   number of `samples` a pattern, which is 0 under expectation propagation.
#' @seealso [loo.ogive_fit()], which never holds the whole matrix.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 3)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' pointwise <- log_lik(fit, cores = 2)
#' summary(rowSums(pointwise))
#' attr(pointwise, "integration")
#' @export
# nolint start: object_name_linter.
log_lik.ogive_fit <- function(object, ..., newdata = NULL, ndraws = NULL,
                              samples = NULL, seed = NULL, device = "auto",
                              cores = parallelly::availableCores(),
                              unit = NULL) {
  # nolint end
  check_format(object)
  check_no_more(..., .known = names(formals()))
  persons <- persons_to_score(object$model, newdata, "log_lik")
  draws <- spaced_draws(object, ndraws)
  check_result_size(as.numeric(nrow(draws)) * length(persons$group))
  plan <- likelihood_plan(object, persons, draws, samples, seed, cores, unit)
  kept <- if (plan$unit == "cluster") cluster_leaders(persons) else
    seq_along(persons$group)
  result <- matrix(0, nrow(draws), length(kept))
  if (plan$unit == "cluster") colnames(result) <- cluster_names(persons, kept)
  for (block in cli::cli_progress_along(plan$blocks, "Integrating")) {
    column <- match(plan$patterns$of[kept], plan$blocks[[block]])
    rows <- which(!is.na(column))
    result[, rows] <- block_likelihoods(plan, block, device)[, column[rows]]
  }
  attr(result, "integration") <- plan$integration
  result
}

#' @importFrom rstantools log_lik
#' @export
rstantools::log_lik

#' Decide how to integrate, and measure the error that leaves
#'
#' @param persons An `ogive_model` that holds the rows.
#' @inheritParams log_lik.ogive_fit
#' @return A list of the `model`, the `pass`, the number of `draws`, `seed`,
#'   `cores`, the `patterns` and each one's `samples`, the `blocks` of patterns
#'   that have an answer, and `integration`; see also [try_propagation()].
#' @noRd
likelihood_plan <- function(fit, persons, draws, samples, seed, cores,
                            unit = NULL) {
  plan <- list(
    model = fit$model, draws = nrow(draws), seed = report_seed(fit, seed),
    cores = check_cores(cores), unit = check_unit(fit$model, unit, "cluster"),
    rows = which(has_answer(persons))
  )
  if (!is_two_level(fit$model)) {
    plan$pass <- casewise_pass(fit$model, draws, persons)
    plan$patterns <- response_patterns(persons)
  } else if (plan$unit == "cluster") {
    plan <- with_cluster_patterns(plan, draws, persons)
  } else {
    return(conditional_plan(plan, draws, persons, samples))
  }
  probes <- probe_draws(draws)
  count <- plan$patterns$count
  answered <- which(has_answer(persons)[plan$patterns$rows])
  variances <- function(which, samples, seed) {
    tiers <- split(plan$patterns$rows[which], samples)
    unsplit(Map(function(rows, size) {
      integration_variance(plan$pass, probes, rows, size, seed, plan$cores)
    }, tiers, as.integer(names(tiers))), samples)
  }
  plan$samples <- integer(length(count))
  plan$samples[answered] <- if (is.null(samples)) {
    allot_samples(
      count[answered],
      function(which, samples) variances(answered[which], samples, plan$seed),
      sample_budget(persons) * (plan[["share"]] %||% 1)
    )
  } else {
    2^ceiling(log2(check_count(samples, 4, 65536)))
  }
  tiers <- split(answered, plan$samples[answered])
  plan$blocks <- unlist(lapply(unname(tiers), in_blocks, plan$draws), FALSE)
  # The allotment stops where its own measurements happen to be low.
  error <- if (length(answered) > 0) {
    variances(answered, plan$samples[answered], derive_seed(plan$seed, NULL))
  }
  plan$integration <- c(
    se = sqrt(sum(count[answered]^2 * error)),
    bias = sum(count[answered] * error),
    samples = sum(plan$samples) / max(1, length(answered))
  )
  if (is.null(samples) && length(answered) > 0) {
    plan <- try_propagation(plan, propagation_pass(fit$model, draws, persons))
  }
  plan
}

#' Put expectation propagation in a plan, if it errs less than the lattice rule
#'
#' It is compared with a finer rule at a few draws. Each pattern's mean
#' difference is its `offset`, and what is left is the error, which includes
#' that of the finer rule.
#'
#' @param plan List from [likelihood_plan()].
#' @param propagate Function from [propagation_pass()], or `NULL`.
#' @return The plan, perhaps with `propagate`, `offset` and a new `integration`.
#' @noRd
try_propagation <- function(plan, propagate) {
  checks <- 16
  finer <- 8L
  if (is.null(propagate) || plan$draws < 4 * checks * finer) {
    return(plan)
  }
  at <- evenly_spaced(plan$draws, checks)
  hardware <- choose_hardware("cpu", plan$cores)
  patterns <- unlist(plan$blocks)
  tiers <- split(patterns, plan$samples[patterns])
  exact <- t(do.call(rbind, lapply(tiers, function(tier) {
    samples <- min(finer * plan$samples[tier[1]], 65536L)
    seed <- derive_seed(plan$seed, c(1L, samples))
    plan$pass(plan$patterns$rows[tier], at, samples, seed, hardware)
  })))
  patterns <- unlist(tiers, use.names = FALSE)
  approximate <- propagate(plan$patterns$rows[patterns], at, plan$cores)
  offset <- colMeans(exact - approximate)
  left <- sweep(exact - approximate, 2, offset)
  count <- plan$patterns$count[patterns]
  # The offsets have an error of their own.
  unit <- (1 + 1 / checks) / (checks - 1)
  error <- c(
    se = sqrt(unit * max(sum((left %*% count)^2), sum(left^2 %*% count^2))),
    bias = unit *
      (sum(left^2 %*% count) + 2 * abs(sum((left * approximate) %*% count)))
  )
  if (isTRUE(all(error <= plan$integration[names(error)]))) {
    plan$propagate <- propagate
    plan$offset <- replace(numeric(length(plan$samples)), patterns, offset)
    plan$integration[] <- c(error, 0)
  }
  plan
}

# The samples to spend on all patterns together, at one draw.
#
# With one or two factors the error falls so steeply that a few more samples
# all but remove it.
sample_budget <- function(model) {
  each <- if (sum(model$variables$kind == "latent") <= 2) 64 else 24
  max(each * length(model$group), 5e5 / length(item_columns(model)))
}

#' Double the samples of the patterns where that removes most error for its cost
#'
#' @param count Integer vector: the persons with each pattern.
#' @param variances Function of patterns' numbers and of their samples, which
#'   gives their error variances.
#' @param budget Number: the samples to spend on all patterns together.
#' @return An integer vector: each pattern's samples.
#' @noRd
allot_samples <- function(count, variances, budget) {
  samples <- rep(16L, length(count))
  error <- numeric(length(count))
  raised <- seq_along(count)
  while (length(raised) > 0) {
    error[raised] <- count[raised]^2 * variances(raised, samples[raised])
    if (sum(error) <= 0.02^2) break
    allowed <- budget * c(1 / 8, 1, 16)[1 + sum(sum(error) > c(0.05^2, 1))]
    gain <- ifelse(samples < 16384, error / samples, 0)
    raised <- order(gain, decreasing = TRUE)
    raised <- raised[
      gain[raised] > max(gain) / 8 &
        sum(samples) + cumsum(as.numeric(samples[raised])) <= allowed
    ]
    samples[raised] <- 2L * samples[raised]
  }
  samples
}

#' The log-likelihoods of one block of patterns
#'
#' @param plan List from [likelihood_plan()].
#' @param block Integer: the block's number.
#' @return A numeric matrix: draws by patterns.
#' @noRd
block_likelihoods <- function(plan, block, device) {
  if (!is.null(plan[["conditional"]])) {
    return(plan$conditional(device))
  }
  patterns <- plan$blocks[[block]]
  rows <- plan$patterns$rows[patterns]
  if (!is.null(plan$propagate)) {
    # A bad `device` is refused even where none is needed.
    choose_hardware(device, plan$cores)
    found <- plan$propagate(rows, seq_len(plan$draws), plan$cores) +
      rep(plan$offset[patterns], each = plan$draws)
    if (is.finite(sum(found))) {
      return(found)
    }
  }
  samples <- plan$samples[patterns[1]]
  # One device serves all blocks, so their whole work counts.
  work <- sum(as.numeric(plan$samples)) * plan$draws / length(rows)
  t(plan$pass(
    rows, seq_len(plan$draws), samples, derive_seed(plan$seed, block),
    casewise_hardware(plan$model, length(rows), work, device, plan$cores)
  ))
}
