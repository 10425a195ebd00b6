#' Fit a factor or structural equation model
#'
#' Samples the posterior of a model of ordinal, binary and continuous responses,
#' written in lavaan syntax. `ocfa()` and `osem()` are the same function, and
#' stand in for blavaan's `bcfa()` and `bsem()`, whose priors are the default.
#' For new work use `dp = "neutral"`; see [ogive_priors()]. [ogive_model()]
#' describes the syntax, the data and the model options.
#'
#' @section The sampler:
#' Hamiltonian Monte Carlo moves the parameters alone. Each person's likelihood
#' is an integral, which is replaced by an unbiased estimate whose random
#' numbers are sampled too. The posterior is exact however noisy the estimate
#' is, so `control` changes the speed and not the answer. It takes
#' * `transition`: `"split"` follows the posterior's normal approximation
#'   exactly and corrects for the rest, which takes as few as two gradients an
#'   iteration. `"nuts"`, the No-U-Turn sampler, takes more and copes with any
#'   shape. The default, `"auto"`, tries the first during the warm-up, and turns
#'   to NUTS if it needs many steps or diverges. A `burnin` under 100 is too
#'   short to tell, and keeps NUTS.
#' * `method`: `"scores"` integrates over the factors, and suits many items a
#'   factor or many persons. `"sequential"` integrates over one item after
#'   another, and fits any model. The default is `"auto"`.
#' * `replicates`: how many estimates are averaged for each person, from 1 to
#'   64. More cost time and give less correlated draws. By default the warm-up
#'   chooses.
#' * `adapt_delta`: the acceptance rate that the step size is tuned to, between
#'   0 and 1. By default it is 0.8 for NUTS and 0.8 to 0.9 for the split
#'   transition, and the warm-up raises it if it meets divergences.
#' * `max_treedepth`: an iteration takes fewer than `2^max_treedepth` steps.
#'   From 1 to 20; the default is 10.
#'
#' A seed fixes the draws for one build of the package, device, vector width and
#' BLAS, whatever `cores` is. [ogive_diagnostics] explains the warnings.
#'
#' @section Modes:
#' A posterior can have several modes, as when one factor is fitted to two
#' clusters of items. Chains that start around one mode agree with each other,
#' so R-hat cannot show a higher one. The fit therefore first climbs from
#' several starts: each factor along its principal axis, along each tight
#' cluster of its items, along what they share with the other variables, and
#' turned round where a marker or a prior leaves its sign in doubt. It samples
#' the mode with the most mass by Laplace's approximation, and warns if another
#' may hold 1% or more, or fits the data better. No such search can prove that
#' it has found them all.
#'
#' @section Signs:
#' Where nothing sets a factor's direction, as under `std.lv`, each draw is
#' turned towards the common direction of all that factor's loadings, with its
#' paths, covariances and mean. The first item that clearly loads, by three
#' posterior standard deviations, is then positive. Factors that ties link turn
#' together. A factor is never turned if a fixed value or a prior tells its two
#' directions apart.
#'
#' @section Imputed data:
#' If `data` is a `mids` object of the mice package, or a list of imputed data
#' frames, each is fitted with `n.chains` chains and the draws are pooled. All
#' get the same categories, contrasts and priors. The element `imputations`
#' holds the single fits, and a `checkpoint` is one numbered file for each.
#'
#' Reports on the parameters, and predictions for `newdata`, use all the draws.
#' Those that need the fitted answers, such as `loo()` and [fit_indices()], are
#' for the single fits. R-hat is the largest within an imputation and the ESS
#' their sum, which leaves out the error of having few imputations: take 20 or
#' more for intervals. Missing answers need no imputing, as every observed one
#' is used.
#'
#' @section Surveys:
#' With `cluster`, `sampling.weights`, `strata` or `design` the draws are from a
#' design-adjusted pseudo-posterior; see [ogive_surveys].
#'
#' @section Fixed parameters:
#' If every parameter is fixed, as at published values, nothing is sampled.
#' [predict()][predict.ogive_fit] then scores persons from those values.
#'
#' @section Long fits:
#' Ctrl-C ends the sampling and returns a fit with the draws so far, all but the
#' last second or so, and a warning of class `ogive_interrupted`. To have it end
#' a loop of fits too, catch that warning. During the warm-up there are no
#' draws, and Ctrl-C does what it always does. [extend_fit()] adds draws to any
#' fit.
#'
#' With `checkpoint = "fit.rds"` the fit saves its draws and its sampler's state
#' as it goes, and the same call takes them up again after Ctrl-C, a crash or a
#' cluster's time limit, with the draws of an unbroken run. `sample`, `device`
#' and `cores` may change between calls, and `seed = NULL` takes the saved seed.
#' A file of anything else is never overwritten. The warm-up can be saved only
#' between its stages, of which the longest is about half of it. The file
#' stays when the fit has finished, and the call then returns at once. A process
#' that is killed while saving can leave a `partial-` file, which may be
#' deleted.
#'
#' @section blavaan's other arguments:
#' `adapt_delta`, `max_treedepth` and `refresh` (0 hides the progress bar) may
#' be given directly or in `bcontrol`. `do.fit = FALSE` returns the
#' [ogive_model()].
#'
#' Those that have no meaning here are named in one message: `target`, `test`,
#' `save.lvs`, `mcmcfile`, `mcmcextra`, `convergence`, `cp`, `adapt`, `jags.ic`
#' and Stan's other settings. The parts of `mcmcextra` that ask for another
#' posterior (`syntax`, `dosam = TRUE`, `doblocks = FALSE`) are errors, and so
#' is any unknown or abbreviated argument.
#'
#' @inheritParams ogive_model
#' @param model Character vector: the model, in lavaan syntax. Or an
#'   [ogive_model()], which already holds the data, options and priors, or
#'   another object that it takes, such as a fit of lavaan's.
#' @param ... Options of [ogive_model()], such as `group` and `std.lv`, and
#'   blavaan's other arguments.
#' @param n.chains Integer: the number of chains.
#' @param burnin Integer: warm-up iterations of each chain. By default the
#'   warm-up goes on until its tuning has settled.
#' @param sample Integer: iterations of each chain after the warm-up.
#' @param seed Integer, or `NULL` to draw one from R's generator.
#' @param device String: where to compute; see [ogive_devices()].
#' @param cores Integer: the most threads to use.
#' @param control Named list: see "The sampler".
#' @param thin Integer: keep one iteration in `thin`, which leaves
#'   `ceiling(sample / thin)` draws a chain.
#' @param inits The chains' starting values. By default they are dispersed
#'   around the highest mode; blavaan's other strings do the same. Otherwise a
#'   numeric vector named as [coef()] of a fit is, for all chains, or a list of
#'   such vectors or a matrix of such rows, one for each chain. The chains
#'   then sample the mode that these lead to, with a warning if a higher one is
#'   known.
#' @param prisamp Logical: sample the prior instead of the posterior?
#' @param bcontrol Named list, as in blavaan: `cores`, `seed`, `thin`,
#'   `refresh`, `adapt_delta` and `max_treedepth`, the last two also within a
#'   list `control`.
#' @param checkpoint String: a file to save to and to resume from; see "Long
#'   fits" in [ocfa()].
#' @param checkpoint_seconds Number: the least time between two saves. It is
#'   lengthened where saving would take over a tenth of the time.
#' @return A list of class `ogive_fit`, which holds plain data and can be saved
#'   with [saveRDS()]. Read it with [summary()][summary.ogive_fit],
#'   [coef()][coef.ogive_fit], [as_draws()][as_draws.ogive_fit] and [timings()].
#'   It includes
#'   * `model`: the [ogive_model()];
#'   * `diagnostics`: a data frame of each `variable`'s `rhat`, `ess_bulk` and
#'     `ess_tail`;
#'   * `modes`: if several were weighed, each one's `share` of the posterior,
#'     its `log_lik`, and its row of `estimates`, which can serve as `inits`;
#'   * `settings`: what was asked for, with the `seed`;
#'   * `tuning`: the `method`, `replicates`, `transition`, `burnin`,
#'     `step_size` and `adapt_delta` that were used;
#'   * `hardware`: the device's `name`, `type` and `driver`, the `reason` for
#'     choosing it, and the processor's `vectors` and `threads`;
#'   * `package_version` and `format_version`.
#' @examples
#' model <- "f =~ x1 + x2 + x3 + x4"
#' data <- ordinalize(simulate_sem(model, 300, seed = 1), ncat = 4, seed = 1)
#' fit <- ocfa(model, data, ordered = TRUE, seed = 1, device = "cpu", cores = 2)
#' summary(fit)
#' @export
# nolint start: object_name_linter.
ocfa <- function(model, data, ordered = NULL, ..., dp = NULL, n.chains = 4,
                 burnin = NULL, sample = 1000, seed = NULL, device = "auto",
                 cores = parallelly::availableCores(), control = list(),
                 thin = 1, inits = "simple", prisamp = FALSE,
                 bcontrol = list(), checkpoint = NULL,
                 checkpoint_seconds = 30) {
  # nolint end
  started <- now()
  typed <- names(match.call(function(...) NULL))
  check_not_abbreviated(typed, ...names())
  own <- setdiff(names(formals()), c("model", "data", "ordered", "...", "dp"))
  arguments <- sort_arguments(list(...), mget(own, environment()), typed)
  options <- c(arguments$model, list(ordered = ordered, dp = dp))
  data_name <- if (!missing(data)) plain_name(substitute(data))
  model <- model_to_fit(model, data, options)
  warn_forgotten_ordered(model, ordered, arguments$ordinal)
  if (!arguments$do.fit) {
    return(model)
  }
  settings <- fit_settings(arguments$fit, model)
  fit <- if (count_imputations(model) == 1) {
    start_fit(model, settings, arguments$fit, started)
  } else {
    fit_imputations(model, function(number) {
      given <- arguments$fit
      file <- numbered_checkpoint(given[["checkpoint"]], number)
      given["checkpoint"] <- list(file)
      if (number > 1) settings$seed <- derive_seed(settings$seed, number)
      start_fit(one_imputation(model, number), settings, given, now())
    })
  }
  fit["data_name"] <- list(data_name)
  fit
}

#' @rdname ocfa
#' @export
osem <- ocfa

#' The name by which the caller knows the data
#'
#' A whole call is never kept: under [do.call()] it holds the data themselves.
#'
#' @param expression The `data` argument, unevaluated.
#' @return A string such as `"survey"` or `"psych::bfi"`, or `NULL`.
#' @noRd
plain_name <- function(expression) {
  if (is.symbol(expression) || rlang::is_call(expression, "::")) {
    deparse1(expression, backtick = TRUE)
  }
}

#' Build the model, unless the user has done so
#'
#' @inheritParams ocfa
#' @param options Named list: other arguments of [ogive_model()].
#' @noRd
model_to_fit <- function(model, data, options) {
  options <- Filter(Negate(is.null), options)
  if (missing(model) || !inherits(model, "ogive_model")) {
    # Passed as names, a missing `model` or `data` is still seen to be missing.
    arguments <- c(alist(model, data), lapply(options, enquote))
    return(do.call(ogive_model, arguments))
  }
  check_format(model)
  given <- c(if (!missing(data)) "data", names(options))
  if (length(given) > 0) {
    abort(c(
      "{.arg {given}} cannot be used with a model that is already built.",
      i = "Give {cli::qty(given)}{?it/them} to {.fn ogive_model}, or give syntax
           as {.arg model}."
    ))
  }
  warn_unidentified(model)
  model
}

#' Fit a model of one data set, from its checkpoint if there is one
#'
#' @inheritParams fit_settings
#' @inheritParams run_fit
#' @noRd
start_fit <- function(model, settings, given, started) {
  checkpoint <- open_checkpoint(given, model, settings)
  settings$seed <- checkpoint$fit$seed %||% settings$seed
  run_fit(model, settings, checkpoint$run, checkpoint, started)
}
