#' Test measurement invariance over groups or occasions
#'
#' Fits a ladder of models that make more and more of the items' parameters
#' equal, compares each step with the one below by leave-one-out
#' cross-validation, and shows which items differ and by how much.
#'
#' @section The steps:
#' The order is Wu and Estabrook's (2016). Each step keeps the ties below it,
#' and frees in the later groups or occasions what they identify.
#'
#' | Step | Makes equal | Frees |
#' |---|---|---|
#' | configural | nothing | |
#' | thresholds | thresholds | ordinal items' intercepts, residual variances |
#' | loadings | loadings | factor variances |
#' | intercepts | intercepts | factor means |
#' | residuals | residual variances | |
#'
#' "Metric" invariance is the loadings step, "scalar" the intercepts step and
#' "strict" the residuals step. A shift of *all* of an item's thresholds is
#' absorbed by its free intercept, and shows only at the intercepts step. A
#' shift of *one* shows at the thresholds step.
#'
#' Equal thresholds restrict only items with four categories or more. A binary
#' item is restricted only when its threshold, loadings and intercept are all
#' equal, so it joins at the intercepts step, with a free residual variance. A
#' step that restricts nothing is merged with the next, as in
#' `"thresholds + loadings"` for three-category items. Continuous items join at
#' the loadings step. Regressions, covariances and the loadings of higher-order
#' factors are never tied.
#'
#' The model needs a factor. A growth model is refused, since it presumes what
#' the ladder tests: give the occasions' factors without the growth factors.
#'
#' `itemtype` may be graded, 2PL or gpcm, whose latent responses are as in
#' [standardized()]. Other types and moderated models are refused.
#'
#' @section Occasions:
#' The data have one row a person, and the model has each occasion's factors,
#' with the same items in the same order. The ladder adds the residual
#' covariance of each item between every two occasions; write `a1 ~~ 0*a3` to
#' leave one out. An item gets the categories of all its occasions. With `group`
#' too, every group at every occasion is compared with the first at the first.
#' Factors that `occasions` does not name are left as they are.
#'
#' @section The differences:
#' Every two groups or occasions are compared, in the draws of the configural
#' model, so a false tie distorts nothing. Differences are in standard
#' deviations of the item's latent response, pooled over the two that are
#' compared, as in Cohen's *d*. Swapping the two changes only the signs.
#' * A *threshold* is compared after the item's other thresholds have been
#'   matched. With four categories, a difference cannot be traced to one of the
#'   three.
#' * A *loading* is compared after the factor's spread has been matched through
#'   the other items, for one pooled standard deviation of the factor.
#' * An *intercept*'s difference is how much higher the latent response is at
#'   the same factor values, between the two factor means. Those are matched
#'   through the other items. Thresholds that are all higher give a negative
#'   one.
#' * The *residual* standard deviation is compared if `residuals = TRUE`.
#'
#' A binary item's lower loading cannot be told from a larger residual, so **set
#' `residuals = TRUE` to compare binary items' slopes**. Its loading has a row
#' only if it is clearly positive in one sample and negative in the other. Its
#' intercept is compared under a weak prior, that its residual standard
#' deviations differ by less than a factor of about 3; exempting the residual
#' lifts that.
#'
#' Matching is by least squares, weighted by posterior precision. It leaves out
#' what `group.partial` names and, worst first, what lies over three standard
#' deviations out, while a majority remains. So it presumes that most items are
#' invariant: a shift that they share is a difference in the factor.
#'
#' The marker item has no special place. If the default priors pull its loading
#' down by over a posterior standard deviation, the differences come from one
#' more configural fit, with `std.lv = TRUE`. That is left out if you set priors
#' on loadings or factor variances, or if the syntax fixes or ties a path.
#'
#' The intervals hold jointly. Each is the estimate plus or minus
#' `qnorm(1 - (1 - level) / (2 * m))` standard deviations, where `m` is the
#' number of comparisons (Bonferroni's rule).
#'
#' @section The verdict:
#' A step is *supported* if the steps below it are, its `elpd_loo` is less than
#' two standard errors below that of the last one, and none of the parameters
#' that it ties differs. That is an absence of evidence: the intervals say how
#' large a difference the data still allow. The order of the groups bears on it
#' only through Monte Carlo error and the steps' priors.
#'
#' @section Error rates and limits:
#' If the items are invariant, a ladder raises an alarm about as often as
#' `1 - level` allows. A difference is reliably found from about five of its
#' posterior standard deviations. With two groups of 400, that is a shift of
#' about 0.35 in a five-point item and 0.5 in a binary one; one of 0.17 is
#' mostly missed. LOO alone would find far fewer.
#' * Most of a factor's items must be invariant. Biased items that stay among
#'   the anchors shrink each other's estimates, and can put the blame on a good
#'   item.
#' * An outer threshold is compared less precisely than an inner one, since the
#'   others predict it by extrapolation.
#' * Without `residuals = TRUE`, a binary item's changed loading shows only as
#'   far as it changes the item's difficulty. One whose residual standard
#'   deviation differs far more than its prior allows can be named for its
#'   intercept.
#' * blavaan's priors treat the first group differently from the others, so
#'   LOO's part of the verdict is only nearly free of their order. Under them, a
#'   marker that the syntax fixes, as in `1*x1`, has differences that are too
#'   wide if the items are many. `dp = "neutral"` avoids both.
#' * The time for the differences grows with the square of the number of groups
#'   and occasions.
#'
#' @inheritParams ogive_model
#' @param model Character vector: the configural model in lavaan syntax, without
#'   ties. Each factor's scale is set by its first item or by `std.lv`.
#' @param ... Passed to [ocfa()] for every step, such as `std.lv`, `dp`,
#'   `group.label`, `sample`, `seed`, `device` and `cores`.
#' @param occasions List with an element for each occasion: the names of its
#'   factors, in matching order. Its names label the occasions. With one factor
#'   an occasion, a character vector will do.
#' @param group.partial Character vector: what stays free in all groups and
#'   occasions. Each is a parameter (`"x2 | t1"`, `"f =~ x2"`, `"x2 ~ 1"` or
#'   `"x2 ~~ x2"`), or an item's name for all of its parameters.
#' @param residuals Logical: add a step with equal residual variances?
#' @param level Number between 0 and 1: the differences' joint probability.
#' @param ndraws Integer: how many evenly spaced draws LOO uses, or `NULL` for
#'   all.
#' @param loo_samples Integer: the `samples` of [loo.ogive_fit()]. By default it
#'   chooses them.
#' @return A list of class `ogive_ladder`, which holds plain data and can be
#'   saved with [saveRDS()]. Read it with [print()] and
#'   [plot()][plot.ogive_ladder]. It includes
#'   * `steps`: a data frame of each `step`'s number of `parameters`, `elpd_loo`
#'     and `p_loo`; `elpd_diff` and `se_diff`, its gain on the step below;
#'     whether it is `supported`; and whether it `warned`.
#'   * `differences`: a data frame with a row for each comparison with the first
#'     group or occasion: the `step` that ties it, its `kind`, `item` and
#'     `parameter` (as `group.partial` takes it), the `group`'s number, the
#'     label of the `sample` (the group or occasion), whether it is `exempt`
#'     from the ties, `estimate`, `sd`, `lower` and `upper`, whether it
#'     `differs`, and the label of the `reference` that is subtracted.
#'   * `later_differences`: the same, among the later groups or occasions.
#'   * `fits` and `loo`: lists by step. A step's syntax is in its
#'     `model$syntax`.
#' @references Wu, H. and Estabrook, R. (2016). Identification of confirmatory
#'   factor analysis models of different levels of invariance for ordered
#'   categorical outcomes. *Psychometrika*, 81(4), 1014-1045. Its rules are used
#'   as semTools' help page for `measEq.syntax()` states them.
#' @seealso `vignette("invariance", package = "ogive")`
#' @examples
#' data <- simulate_sem(
#'   "f =~ a + b + c + d; c ~ c(0, -1)*1", c(north = 150, south = 150),
#'   seed = 1
#' )
#' data <- ordinalize(data, thresholds = c(-0.7, 0.7))
#' invariance_ladder(
#'   "f =~ a + b + c + d", data,
#'   ordered = TRUE, group = "group", dp = c(lambda = "normal(1, 1)"),
#'   n.chains = 2, ndraws = 300, loo_samples = 64,
#'   seed = 1, device = "cpu", cores = 2
#' )
#' @export
# nolint start: object_name_linter.
invariance_ladder <- function(model, data, ordered = NULL, ..., group = NULL,
                              occasions = NULL, group.partial = NULL,
                              residuals = FALSE, level = 0.95, ndraws = 1000,
                              loo_samples = NULL) {
  # nolint end
  data_name <- if (!missing(data)) plain_name(substitute(data))
  if (missing(data)) data <- design_data(list(...)[["design"]])
  if (missing(model) || is.null(data)) {
    abort("Both {.arg model} and {.arg data} are needed.")
  }
  check_flag(residuals)
  check_proportion(level)
  if (!is.null(ndraws)) check_count(ndraws, fewest_ladder_draws)
  if (!is.null(loo_samples)) check_count(loo_samples, 4, 65536)
  check_ladder_arguments(model, list(...))
  options <- list(..., group = group)
  build <- function(data, changes = list()) {
    options[names(changes)] <- changes
    rlang::inject(ocfa(model, data, ordered, !!!options, do.fit = FALSE))
  }
  settings <- options[!names(options) %in% names(formals(ogive_model))]
  fit_model <- function(model) {
    whole_fit(rlang::inject(ocfa(model, !!!settings)))
  }
  data <- check_data_frame(data)
  start <- configural_start(data, occasions, build)
  check_one_level(start$model, "invariance_ladder()", "Give {.arg cluster}
                  without {.code level:}, or compare fits with {.fn loo}.")
  check_known_units(start$model, "invariance_ladder")
  design <- ladder_design(start$model, start$occasions)
  exempt <- exempt_cells(group.partial, start$model$table, design)
  plan <- ladder_steps(start, design, exempt, 3 + residuals)

  runs <- Map(plan$drafts, names(plan$drafts), f = function(draft, step) {
    naming_step(step, start$said, {
      fit <- fit_model(complete_model(draft))
      fit["data_name"] <- list(data_name)
      list(fit = fit, loo = step_loo(fit, ndraws, loo_samples))
    })
  })
  fits <- lapply(runs, `[[`, "fit")
  compared <- naming_step("configural", start$said, list(
    fit = unmarked_fit(fits$configural, fit_model, function() {
      changes <- list(std.lv = TRUE, auto.fix.first = FALSE)
      configural_start(data, occasions, function(x) build(x, changes))$model
    })
  ))
  runs$configural$warned <- runs$configural$warned || compared$warned
  differences <- item_differences(
    compared$fit, ladder_design(compared$fit$model, start$occasions), exempt,
    residuals, level
  )
  differences <- cbind(step = unname(plan$step[differences$kind]), differences)
  first <- differences$reference == design$samples$label[1]
  structure(class = "ogive_ladder", list(
    format_version = current_format, steps = step_table(runs, differences),
    differences = differences[first, ],
    later_differences = data.frame(differences[!first, ], row.names = NULL),
    fits = fits, loo = lapply(runs, `[[`, "loo"),
    samples = design$samples, level = level,
    notes = c(
      survey_note(start$model),
      ladder_notes(start$model, design, exempt, plan$step),
      if (!identical(compared$fit, fits$configural)) unmarked_note
    )
  ))
}

fewest_ladder_draws <- 50L

#' Stop at arguments of [ocfa()] that a ladder cannot pass on
#'
#' @param dots List: the `...` of [invariance_ladder()].
#' @noRd
check_ladder_arguments <- function(model, dots) {
  if (!is.character(model)) {
    abort("{.arg model} must be text in lavaan's model syntax, since each step
           adds to it.")
  }
  reasons <- c(
    group.equal = "the steps set the ties",
    wiggle = "the steps' ties are exact",
    std.ov = "it would remove the differences that are tested",
    prisamp = "the steps are compared on the data",
    do.fit = "the steps are compared on their fits",
    inits = "the steps have different parameters",
    checkpoint = "one file cannot hold several fits"
  )
  harmless <- list(std.ov = FALSE, prisamp = FALSE, inits = "simple")
  for (name in intersect(names(reasons), names(dots))) {
    if (!identical(dots[[name]], harmless[[name]])) {
      abort("Leave {.arg {name}} out of {.fn invariance_ladder}:
             {reasons[[name]]}.")
    }
  }
  own <- setdiff(names(formals(invariance_ladder)), "...")
  passed <- c(names(formals(ocfa)), names(formals(ogive_model)))
  for (name in setdiff(names(dots), c(passed, ""))) {
    if (min(utils::adist(name, own)) <= 2) {
      abort(c("{.arg {name}} is not an argument.", suggest(name, own)))
    }
  }
}

#' Build the configural model, and pass on what building it has to say
#'
#' @param build Function from data to the user's `ogive_model`.
#' @return A list of the `model` and its `draft`, the checked `occasions`, and
#'   the text of the warnings and messages that were `said`.
#' @noRd
configural_start <- function(data, occasions, build) {
  covariances <- NULL
  if (!is.null(occasions)) {
    plain <- suppressMessages(suppressWarnings(build(data)))
    occasions <- check_occasions(occasions, plain)
    names <- match_variables(plain, occasions)
    data <- share_categories(data, plain, names)
    covariances <- occasion_covariances(plain, names)
  }
  said <- character()
  note <- function(condition) said <<- c(said, conditionMessage(condition))
  model <- withCallingHandlers(build(data), warning = note, message = note)
  draft <- suppressMessages(reopen_model(model, covariances))
  if (!is.null(covariances)) {
    model <- suppressMessages(suppressWarnings(complete_model(draft)))
  }
  list(model = model, draft = draft, occasions = occasions, said = said)
}

#' Run one step, and put its name in front of its warnings and errors
#'
#' @param step String: its name.
#' @param said Character vector: conditions that are not to be repeated.
#' @param code An expression that gives a list.
#' @return That list, with the logical `warned` added.
#' @noRd
naming_step <- function(step, said, code) {
  warned <- FALSE
  named <- function(condition) {
    sprintf("In the step \"%s\": %s", step, conditionMessage(condition))
  }
  own_classes <- function(condition) {
    grep("^ogive_", class(condition), value = TRUE)
  }
  result <- withCallingHandlers(
    code,
    warning = function(w) {
      if (!conditionMessage(w) %in% said) {
        warned <<- TRUE
        classes <- union(own_classes(w), "ogive_warning")
        rlang::warn(named(w), classes, step = step)
      }
      invokeRestart("muffleWarning")
    },
    ogive_message = function(m) {
      if (conditionMessage(m) %in% said) invokeRestart("muffleMessage")
    },
    ogive_error = function(e) {
      rlang::abort(named(e), own_classes(e), call = NULL)
    }
  )
  c(result, list(warned = warned))
}

#' LOO of one step, on the hardware that was asked for
#'
#' @inheritParams invariance_ladder
#' @return A `loo` object.
#' @noRd
step_loo <- function(fit, ndraws, loo_samples) {
  settings <- fit$settings
  if (settings$sample * settings$chains < fewest_ladder_draws) {
    abort("A ladder needs at least {fewest_ladder_draws} draws; raise
           {.arg sample}.")
  }
  if (!settings$progress) withr::local_options(cli.progress_show_after = Inf)
  # The step's own warnings have already said if it has not converged.
  result <- suppressWarnings(classes = "ogive_unconverged", loo::loo(
    fit,
    ndraws = ndraws, samples = loo_samples, device = settings$device,
    cores = settings$cores
  ))
  error <- as.list(result$integration)
  if (error$se > 1) {
    warn(class = "ogive_integration", c(
      "A draw's log-likelihood has an integration error of
       {signif(error$se, 2)}, so LOO may find a loss where there is none.",
      i = "Set {.arg loo_samples} above {round(error$samples)}."
    ))
  }
  result
}

#' Compare each step with the one below
#'
#' @param runs List by step, of `fit`, `loo` and `warned`.
#' @param differences Data frame, as [invariance_ladder()] describes.
#' @return The data frame `steps` of [invariance_ladder()].
#' @noRd
step_table <- function(runs, differences) {
  pointwise <- function(what) {
    do.call(cbind, lapply(runs, function(run) run$loo$pointwise[, what]))
  }
  elpd <- pointwise("elpd_loo")
  gains <- elpd - cbind(NA, elpd[, -ncol(elpd)])
  steps <- data.frame(
    step = names(runs),
    parameters = vapply(runs, function(x) max(free_parameters(x$fit$model)), 0),
    elpd_loo = colSums(elpd), p_loo = colSums(pointwise("p_loo")),
    elpd_diff = colSums(gains),
    se_diff = sqrt(nrow(gains) * column_variances(gains)), row.names = NULL
  )
  fails <- predicts_worse(steps) | steps$step %in% broken_ties(differences)$step
  steps$supported <- c(NA, cumsum(fails[-1]) == 0)
  steps$warned <- unname(vapply(runs, `[[`, NA, "warned"))
  steps
}

#' @param steps Data frame with `elpd_diff` and `se_diff`.
#' @return A logical vector: does LOO prefer the step below?
#' @noRd
predicts_worse <- function(steps) steps$elpd_diff < -2 * steps$se_diff

#' @inheritParams step_table
#' @return Its rows that differ although the ladder ties them.
#' @noRd
broken_ties <- function(differences) {
  differences[differences$differs & !differences$exempt, ]
}

#' @param ladder An `ogive_ladder`. A saved one may have no `later_differences`.
#' @return A data frame like its `differences`, for every pair of samples.
#' @noRd
all_differences <- function(ladder) {
  rbind(ladder$differences, ladder$later_differences)
}
