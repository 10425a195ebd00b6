#' Marginal likelihoods and Bayes factors
#'
#' Methods for the bridgesampling package. `bridge_sampler()` estimates the log
#' of a model's marginal likelihood: the probability of the answers, given the
#' groups and covariates, averaged over the prior. `bf()` and `post_prob()`
#' compare such results, or fits, and `error_measures()` gives the error.
#'
#' **A Bayes factor depends on the prior however much data there is.** A prior
#' ten times as wide costs its model a factor of ten for each parameter. So use
#' `dp = "neutral"` or priors that you believe, and not blavaan's defaults.
#'
#' @section The error:
#' The standard error has four parts, which are listed in `errors`.
#'
#' * `bridge`: that of bridge sampling, with a normal proposal in the sampler's
#'   coordinates. It grows with the number of parameters, and [extend_fit()]
#'   lowers it. The noise in each point's likelihood is a part of it.
#' * `integration`: the likelihood is estimated as in
#'   [log_lik()][log_lik.ogive_fit], whose logarithm is biased. The bias is
#'   measured at 48 draws and removed, and this is the error of that.
#' * `prior`: that of the prior's normalizing constant, where it is measured.
#' * `mirrors`: that of the mass at other signs of the factors.
#'
#' @section Signs:
#' The integral is over all signs that the prior allows, however the draws were
#' turned. Under neutral priors it is the same with any marker as with `std.lv`.
#' A prior such as `normal(1, 2)` on the loadings of a factor without a marker
#' leaves mass at the factor's mirror image, which is added.
#'
#' @section Priors:
#' The families of [ogive_priors()] integrate to 1. Some models cut a part of
#' them off: those with linear constraints or bounds, the delta
#' parameterization, partly tied or fixed thresholds, a normal prior on a
#' correlation, or covariances that are tied or link three variables without an
#' LKJ prior. So may neutral priors beside fixed paths, and those of exploratory
#' factors lack their constant. There the prior is sampled too, and its integral
#' is measured and divided out.
#'
#' These are refused, with an error of class `ogive_unknown_prior`:
#'
#' * `shrink_t` and `horseshoe`, whose scales are not among the draws;
#' * nonlinear constraints, rankings, and linear equalities other than of paths
#'   and intercepts with normal priors;
#' * under the delta parameterization, loadings that are not neutral on a factor
#'   whose variance is free.
#'
#' So are imputed data sets, clusters and sampling weights.
#'
#' Neutral priors of continuous variables take their units from the sample,
#' unless [ogive_priors()] is given `scales`.
#'
#' @section Warnings:
#' * `ogive_vague_prior`: the verdict rests on the width of blavaan's default
#'   priors. It comes if the Bayes factor would change by more than a factor of
#'   2, and pass 3, 10 or their inverse, were the normal priors that only one
#'   model has no wider than one unit or than their parameter's size. The unit
#'   is as under "Identification" in [ogive_model()].
#' * `ogive_prior_sets`: one model has neutral priors and another blavaan's.
#' * `ogive_different_data`: the models describe different answers, and the
#'   comparison means nothing.
#' * `ogive_imprecise`: the standard error is over 0.3, and may itself be too
#'   low.
#' * `ogive_modes` and `ogive_unconverged`: the draws may miss some of the mass.
#'
#' @param samples An `ogive_fit`, from [ocfa()].
#' @param ... For `post_prob()`, further fits or results. Otherwise empty.
#' @param person_samples Integer: the `samples` of
#'   [log_lik()][log_lik.ogive_fit].
#' @param seed Integer, or `NULL` for the fit's.
#' @param silent Accepted as for other models; nothing is printed.
#' @inheritParams ocfa
#' @return `bridge_sampler()` gives a list of bridgesampling's class `bridge`,
#'   with the estimate `logml`, its standard error `se`, and that error's parts
#'   in `errors`. The others give what they do for other models, and `bf()` adds
#'   the `se` of the log Bayes factor.
#' @references Gronau, Q. F., Singmann, H. and Wagenmakers, E.-J. (2020).
#'   bridgesampling: An R package for estimating normalizing constants. *Journal
#'   of Statistical Software*, 92(10), 1-29.
#' @seealso [savage_dickey()] for one parameter, from one fit;
#'   [loo()][loo.ogive_fit] for a comparison that hardly depends on the prior.
#' @examplesIf rlang::is_installed("bridgesampling")
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 150, seed = 1), 3)
#' plain <- ocfa(
#'   "f =~ a + b + c + d", data, TRUE,
#'   dp = "neutral", sample = 500, device = "cpu", cores = 2
#' )
#' wider <- update(plain, add = "a ~~ b")
#' (evidence <- bridgesampling::bridge_sampler(plain, cores = 2))
#' bridgesampling::bf(evidence, wider)
#' @name ogive_bayes_factors
NULL

# nolint start: object_name_linter.

#' @rdname ogive_bayes_factors
#' @exportS3Method bridgesampling::bridge_sampler
bridge_sampler.ogive_fit <- function(samples, ..., person_samples = NULL,
                                     seed = NULL, silent = TRUE,
                                     device = "auto",
                                     cores = parallelly::availableCores()) {
  # nolint end
  check_format(samples)
  check_no_more(..., .known = names(formals()))
  fit <- sampled_fit(samples)
  model <- fit$model
  check_evidence(fit, "bridge_sampler")
  check_measurable_prior(model, "bridge_sampler")
  if (!is.null(person_samples)) check_count(person_samples, 4, 65536)
  seed <- report_seed(fit, seed)
  cores <- check_cores(cores)
  if (count_free(model) == 0) {
    return(as_marginal(fit, fixed_bridge(fit, seed, device, cores)))
  }
  check_enough_draws(fit)
  draws <- free_draws(fit)
  mirrors <- unvisited_mirrors(model, draws)
  prior <- prior_integral(model, seed)
  integration <- NULL
  bridge <- bridge_integral(fit, seed, function(points, own) {
    attr(points, "rows") <- seq_along(own)
    plan <- likelihood_plan(fit, model, points, person_samples, seed, cores)
    integration <<- integration_shortfall(
      plan, which(own)[evenly_spaced(sum(own), 48)]
    )
    # Bridge sampling is exact with noise if that has a mean of 1 under the
    # proposal, and is weighted by its own size under the posterior.
    total_log_lik(plan, device) + integration$shortfall +
      ifelse(own, 0.5, -0.5) * integration$variance
  })
  shift <- mirrors$log_ratio - prior$logml
  moved <- c("logml", "q11", "q21")
  bridge[moved] <- lapply(bridge[moved], `+`, shift)
  # That correction is for normal noise of one size, and a tenth is allowed for
  # its being neither.
  bridge$errors <- c(
    bridge = bridge$se,
    integration = sqrt(integration$se^2 + (integration$variance / 10)^2),
    prior = prior$se, mirrors = mirrors$se
  )
  warn_of_missed_mass(fit, mirrors$log_ratio > 0)
  as_marginal(fit, bridge)
}

#' Stop unless a fit's draws are from its prior times its likelihood
#'
#' @param fit An `ogive_fit` from `sampled_fit()`.
#' @param what String: the function that needs that.
#' @noRd
check_evidence <- function(fit, what) {
  check_posterior(fit, what)
  check_one_data_set(fit$model, what)
  if (is_adjusted(fit$model)) {
    abort(class = "ogive_no_evidence", c(
      "{.fn {what}} needs a posterior that is the prior times the likelihood,
       and these draws are adjusted for clusters or a survey's design.",
      i = "Judge the model by its intervals, and the prior by fitting again
           with another."
    ))
  }
  check_closed_priors(fit$model, what)
}

# The proposal's covariance matrix comes from half of the draws.
check_enough_draws <- function(fit) {
  size <- count_free(fit$model)
  needed <- max(100, 4 * size)
  if (length(halved_rows(fit)) < needed) {
    abort(class = "ogive_unbridged", c(
      "The marginal likelihood of {count_of(size, 'parameter')} needs at least
       {with_commas(needed)} draws, and many more to be precise.",
      i = "Add draws with {.fn extend_fit}."
    ))
  }
}

# With nothing free, the marginal likelihood is the likelihood.
fixed_bridge <- function(fit, seed, device, cores) {
  found <- log_density(
    fit$model, free_draws(fit, 1), device,
    gradient = FALSE, seed = seed, cores = cores
  )
  list(
    logml = found$log_lik, niter = 0, method = "normal",
    errors = c(bridge = 0, integration = found$se, prior = 0, mirrors = 0)
  )
}

#' The log of the integral of the core's prior density
#'
#' @param model An `ogive_model` from `sampled_model()`.
#' @param measure Logical: measure all of it, even what is known?
#' @return A list of `logml` and its `se`.
#' @noRd
prior_integral <- function(model, seed, measure = FALSE) {
  if (!measure && length(unnormalized_rows(model)) == 0) {
    return(list(logml = 0, se = 0))
  }
  if (!measure) model <- without_plain_thresholds(model)
  prior <- suppressWarnings(
    sample_prior(model, seed, 4, max(2500, 25 * count_free(model))),
    classes = "ogive_unidentified"
  )
  worst <- worst_convergence(prior)
  if (!isTRUE(worst$rhat < 1.02 && worst$ess_bulk > 200)) abort_unbridged(TRUE)
  bridge_integral(prior, derive_seed(seed, 1L))[c("logml", "se")]
}

#' A fit of a model's prior alone, without the warnings of its precision
#'
#' @param chains,sample Integers, as `n.chains` and `sample` in [ocfa()].
#' @noRd
sample_prior <- function(model, seed, chains, sample) {
  suppressWarnings(
    whole_fit(ocfa(
      model,
      prisamp = TRUE, n.chains = chains, sample = sample, adapt_delta = 0.9,
      seed = seed, device = "cpu", cores = 1, refresh = 0
    )),
    classes = c("ogive_low_ess", "ogive_rhat", "ogive_divergences")
  )
}

#' Warn if the draws may leave out some of the posterior
#'
#' @param mirrored Logical: is the mass of mirror images accounted for?
#' @noRd
warn_of_missed_mass <- function(fit, mirrored = FALSE) {
  doubts <- convergence_doubts(fit_convergence(fit))
  if (nzchar(doubts)) {
    warn_unconverged("The estimate is unreliable, as {doubts}.")
  }
  rival <- rival_mode(fit)
  if (!is.null(rival) && rival$share > least_mode_share &&
    !(mirrored && all(abs(abs(rival$own) - abs(rival$other)) < 0.1))) {
    warn_with_remedy(
      "The estimate may leave out a second mode, which holds
       {rough_percent(rival$share)} of the posterior.",
      "Compare it with that of a fit whose {.arg inits} are
       {.code fit$modes$estimates[{rival$number}, ]}.",
      "ogive_modes"
    )
  }
}

#' Complete an estimate with its whole error, and with what comparisons check
#'
#' @param bridge List of bridgesampling's fields, and `errors`.
#' @noRd
as_marginal <- function(fit, bridge) {
  bridge$se <- bridge$mcse_logml <- sqrt(sum(bridge$errors^2))
  if (bridge$se > 0.3) {
    warn(class = "ogive_imprecise", c(
      "The log marginal likelihood has a standard error of
       {signif(bridge$se, 2)} or more.",
      i = switch(names(which.max(bridge$errors)),
        integration = "Raise {.arg person_samples}.",
        prior = "Most of it is from the prior's normalizing constant; use
                 narrower priors or fewer constraints.",
        "Add draws with {.fn extend_fit}."
      )
    ))
  }
  model <- fit$model
  structure(class = c("ogive_bridge", "bridge"), c(unclass(bridge), list(
    format_version = current_format, answers = unordered_hashes(model),
    neutral = any(model$options$dp == "neutral"), vagueness = vagueness(fit)
  )))
}

#' @export
print.ogive_bridge <- function(x, ...) {
  check_format(x)
  cat(sprintf("Log marginal likelihood: %.2f (SE %.2g)\n", x$logml, x$se))
  parts <- x$errors[x$errors > 1e-6]
  if (length(parts) > 1) {
    parts <- toString(sprintf("%s %.2g", names(parts), parts))
    cat("Parts of the SE: ", parts, "\n", sep = "")
  }
  invisible(x)
}

#' @exportS3Method bridgesampling::error_measures
error_measures.ogive_bridge <- function(bridge_object, ...) { # nolint
  check_format(bridge_object)
  se <- bridge_object$se
  list(re2 = se^2, cv = se, percentage = sprintf("%.2g%%", 100 * se))
}
