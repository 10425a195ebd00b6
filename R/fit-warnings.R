#' The warnings after a fit, and what to do about them
#'
#' [ocfa()] checks its draws and gives each warning a class of its own, beside
#' `ogive_warning`, so that one kind can be caught or muffled. The figures for
#' each parameter are in `fit$diagnostics` and in [summary.ogive_fit()].
#'
#' @section Divergences (`ogive_divergences`):
#' A trajectory met curvature too sharp for its step size, so the draws may miss
#' a part of the posterior, usually a tail. Use smaller steps, with
#' `control = list(adapt_delta = 0.95)`, and a less noisy likelihood, with more
#' `replicates`. If they remain, the data say little about some parameter: give
#' it a tighter prior.
#'
#' @section Maximum tree depth (`ogive_treedepth`):
#' Trajectories of NUTS were cut short. This costs efficiency and not validity.
#' Raise `max_treedepth` in `control`, and check that the model is identified.
#'
#' @section R-hat above 1.01 (`ogive_rhat`):
#' The chains, or their halves, disagree, and the estimates cannot be relied on.
#' Raise `sample` and `burnin`. If R-hat stays well above 1, look for a weak
#' marker or an unidentified parameter.
#'
#' @section Effective sample size below 400 (`ogive_low_ess`):
#' The draws are too few or too correlated for accurate means (bulk ESS) or
#' interval limits (tail ESS). Raise `sample`, or `replicates` in `control`. If
#' the fit took the split transition, a long tail may be the cause, which
#' `control = list(transition = "nuts")` explores better.
#'
#' @section A tail that the prior decides (`ogive_prior_tail`):
#' With few items and persons, the data cannot tell a large loading of an
#' ordinal item from a huge one. The default `normal(0,10)` then sets the
#' interval's far limit and pulls the mean, although a loading of 10 on a factor
#' of unit variance describes an item almost free of error. The warning comes if
#' halving that prior's standard deviation would lower the 97.5% quantile of the
#' loading's size by more than a tenth. Use `dp = "neutral"`, or state what is
#' plausible, as with `prior("normal(0,2)")*x2` in the syntax or
#' `dp = ogive_priors(lambda = "normal(0,2)")`.
#'
#' @section A second mode (`ogive_modes`):
#' The posterior has a mode apart from the sampled one that may hold 1% of its
#' mass or more, or that has a higher likelihood. The summary may then be only a
#' part of the answer. The warning gives the standardized values in which the
#' two differ most. Usually a factor can follow either of two clusters of its
#' items, and the model needs another factor or a residual covariance; or a weak
#' marker can take either sign. To see the other mode, fit again with its row of
#' `fit$modes$estimates` as `inits`. The shares are Laplace approximations; see
#' "Modes" in [ocfa()].
#'
#' @section A weak marker (`ogive_weak_marker`):
#' The item whose fixed loading sets a factor's scale hardly measures it: its
#' standardized loading is below 0.25 and a third of another item's, or its sign
#' is in doubt. The factor's variance is then near 0. The other loadings are
#' ratios to the marker's, which are huge, may change sign, and then have no
#' mean. Put a strong item first, or use `std.lv = TRUE`. ogive never changes a
#' model's identification by itself.
#'
#' @section A marker that the priors pull down (`ogive_pulled_marker`):
#' Wide priors on the other loadings leave them more room the smaller the
#' factor's standard deviation is, so the posterior favours a small one. That
#' lowers the marker's standardized loading, and no other item's. With 400
#' persons and 30 binary items, a true 0.6 comes out as 0.1. The warning comes
#' if the loading is over one posterior standard deviation below its mode under
#' neutral priors. Use `dp = "neutral"`.
#'
#' @section Priors too narrow for the data (`ogive_prior_scale`):
#' The default priors suit variables whose means and standard deviations are
#' below a few tens. On incomes or milliseconds they pull intercepts, paths and
#' variances towards 0, and the other parameters make up for it. The warning
#' comes if an estimate lies far out in its default prior, which moves it by
#' more than about one posterior standard deviation. Use `dp = "neutral"`, which
#' follows the variables' units, or centre and rescale them.
#'
#' @section An uncentred predictor (`ogive_uncentred`):
#' Thresholds refer to a person whose predictors are all 0. If that is far from
#' the data, as with age in years, a sizeable slope needs large thresholds,
#' which their default prior resists. The warning comes if a predictor's mean is
#' over two standard deviations from 0 and that prior supplies over a fifth of
#' its slope's precision. Subtract the predictor's mean, or use
#' `dp = "neutral"`.
#'
#' @section A factor too many (`ogive_empty_factor`, `ogive_blurred_factor`):
#' Fewer than two items clearly load on an exploratory factor, or its rotation
#' gives other loadings from draw to draw, or from one minimum to another
#' (`ogive_ambiguous_factor`). Usually there is a factor too many; see
#' "Rotations" in [oefa()].
#'
#' @references Vehtari, A., Gelman, A., Simpson, D., Carpenter, B. and Bürkner,
#'   P.-C. (2021). Rank-normalization, folding, and localization: An improved
#'   R-hat for assessing convergence of MCMC. *Bayesian Analysis*, 16(2),
#'   667-718.
#' @seealso [posterior::rhat()], [posterior::ess_bulk()] and
#'   [posterior::ess_tail()], whose values `fit$diagnostics` holds.
#' @name ogive_diagnostics
NULL

warn_of_problems <- function(fit, hardware = choose_hardware("cpu")) {
  warn_of_divergences(fit)
  warn_of_tree_depth(fit)
  warn_of_rhat(fit)
  warn_of_low_ess(fit)
  warn_undefined_draws(fit)
  warn_of_rotation(fit)
  warn_of_adjustment(fit)
  fit <- sampled_fit(fit)
  if (!fit$settings$prisamp) {
    warn_of_modes(fit)
    warn_of_loadings(fit, hardware)
    warn_of_scale(fit)
    warn_of_centring(fit)
  }
}

#' Warn of a problem, with its remedy and the help page
#'
#' @param problem,remedy Strings: literal cli templates, as for `warn()`.
#' @param class String: the warning's class.
#' @param .envir Environment in which the templates are interpolated.
#' @noRd
warn_with_remedy <- function(problem, remedy, class,
                             .envir = rlang::caller_env()) {
  warn(
    c(problem, i = remedy, i = "See {.code ?ogive_diagnostics}."), class, .envir
  )
}

#' @return The number of iterations after the warm-up, in all chains.
#' @noRd
count_iterations <- function(fit) {
  prod(fit$settings$sample, fit$settings$thin, fit$settings$chains)
}

#' @return A logical: can the density be an estimate, which `replicates` helps?
#' @noRd
has_noise <- function(fit) {
  model <- fit$model
  !fit$settings$prisamp &&
    (length(model$codes) > 0 || anyNA(model$responses) || is_moderated(model))
}

# Fits of format 1 name no transition, and used NUTS.
is_split <- function(fit) identical(fit$tuning$transition, "split")

warn_of_divergences <- function(fit) {
  divergent <- sum(fit$transitions$divergent)
  if (divergent > 0) {
    warn_with_remedy(
      "{divergent} of {count_of(count_iterations(fit), 'iteration')} diverged,
       so the draws may miss a part of the posterior.",
      if (has_noise(fit)) {
        "In {.arg control}, raise {.arg adapt_delta} above
         {signif(fit$tuning$adapt_delta, 3)} or {.arg replicates} above
         {fit$tuning$replicates}; or use tighter priors."
      } else {
        "In {.arg control}, raise {.arg adapt_delta} above
         {signif(fit$tuning$adapt_delta, 3)}; or use tighter priors."
      },
      "ogive_divergences"
    )
  }
}

warn_of_tree_depth <- function(fit) {
  limit <- fit$settings$max_treedepth
  depth <- fit$transitions$depth
  if (!is_split(fit) && any(depth >= limit)) {
    warn_with_remedy(
      "{sum(depth >= limit)} of {count_of(length(depth), 'draw')} reached the
       maximum tree depth of {limit}.",
      "Raise {.arg max_treedepth} in {.arg control}, and check that the model is
       identified.",
      "ogive_treedepth"
    )
  }
}

warn_of_rhat <- function(fit) {
  rhat <- fit$diagnostics$rhat
  worst <- intersect(order(-rhat), which(rhat > 1.01))
  if (length(worst) > 0) {
    warn_with_remedy(
      "The chains disagree: R-hat is above 1.01 (up to
       {sprintf('%.3f', rhat[worst[1]])}) for
       {first_few(fit$diagnostics$variable[worst], 3)}.",
      "Raise {.arg sample} and {.arg burnin} before relying on the estimates.",
      "ogive_rhat"
    )
  }
}

warn_of_low_ess <- function(fit) {
  ess <- pmin(fit$diagnostics$ess_bulk, fit$diagnostics$ess_tail)
  # What follows from others may be constant; a parameter without an ESS has
  # none.
  table <- fit$model$table
  own <- !dependent_rows(table, fit$model[["constraints"]])[table$parameter > 0]
  ess[intersect(which(is.na(ess)), which(own))] <- 0
  worst <- intersect(order(ess), which(ess < 400))
  helps <- c(
    if (has_noise(fit)) "raise `replicates`",
    if (is_split(fit)) "set `transition = \"nuts\"`"
  )
  if (length(worst) > 0) {
    warn_with_remedy(
      "The effective sample size is below 400 (down to {floor(ess[worst[1]])})
       for {first_few(fit$diagnostics$variable[worst], 3)}.",
      if (length(helps) > 0) {
        "Raise {.arg sample} or use {.fn extend_fit}, or in {.arg control}
         {paste(helps, collapse = ' or ')}."
      } else {
        "Raise {.arg sample}, or use {.fn extend_fit}."
      },
      "ogive_low_ess"
    )
  }
}
