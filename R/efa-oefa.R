#' Exploratory factor analysis
#'
#' Fits factors `f1`, `f2` and so on, on each of which every item loads, and
#' rotates every draw. The items may be ordinal, continuous or both, with
#' missing answers. [summary()][summary.ogive_fit] shows the sorted standardized
#' loadings, the communalities, the factors' correlations and the variance
#' explained, and `plot()` a map of the loadings.
#'
#' @section How many factors:
#' Several `nfactors` are compared by [loo()][loo.ogive_fit] and
#' [fit_indices()]. The advice is the fewest factors whose `elpd_loo` is within
#' 4, or two standard errors, of the best, among the fits without an empty
#' factor. In a large sample LOO also rewards minor factors, so the advice names
#' a smaller number too if that has an RMSEA and an SRMR of 0.05 or less.
#' `plot()` draws the comparison. Indices that an `itemtype` lacks are `NA`.
#'
#' @section Rotations:
#' These are lavaan's names, each with its arguments in `rotation.args`:
#' * `"geomin"`, and `"bi-geomin"` or `"bifactor"`, with
#'   `geomin.epsilon = 0.001`;
#' * `"oblimin"` with `oblimin.gamma = 0`, `"quartimin"` and `"bi-quartimin"`;
#' * the orthogonal `"varimax"`, `"quartimax"`, and `"orthomax"` with
#'   `orthomax.gamma = 1`;
#' * `"promax"` with `promax.kappa = 4`;
#' * Crawford and Ferguson's `"cf"` with `cf.gamma = 0`, `"cf-quartimax"`,
#'   `"cf-varimax"`, `"cf-equamax"`, `"cf-parsimax"` and `"cf-facparsim"`;
#' * `"target"` or `"pst"`, with `target`, a matrix of items by factors. It has
#'   `NA` where any loading will do, or `target.mask` has 0 there.
#'
#' All take `orthogonal = FALSE`, `row.weights` (`"none"`, `"kaiser"` or
#' `"cureton-mulaik"`), `std.ov = TRUE`, `rstarts = 30`, `order.lv.by` and
#' `reflect = TRUE`, which mean what they do in lavaan. `oefa()` orders the
#' factors by their sums of squares. [rotate_fit()] changes the rotation.
#'
#' A criterion can have many minima. The lowest is searched once, from `rstarts`
#' starts, for the posterior mean of the items' common covariances. Each draw
#' goes to the minimum nearest to that one, and takes its order and signs. The
#' fit's element `rotation` gives, for each factor, the number of `items` that
#' clearly load, the share of draws whose loadings are `unlike` that solution's
#' (a congruence below 0.85), the share in which another minimum is `lower` and
#' gives it such other loadings, and the share for which the search `failed`.
#' The summary and the plot repeat these warnings:
#' * `ogive_empty_factor`: fewer than two items clearly load;
#' * `ogive_blurred_factor`: over a tenth of the draws are unlike, or over a
#'   twentieth failed;
#' * `ogive_ambiguous_factor`: over a tenth have a lower minimum, which the
#'   intervals ignore.
#'
#' @section Exploratory SEM:
#' In [ocfa()] and [osem()], `efa("a")*f1 + efa("a")*f2 =~ x1 + x2 + ...` makes
#' a block of exploratory factors. It may stand beside confirmatory factors and
#' in regressions, if each path, covariance or mean is written for all its
#' factors. All those are rotated along. Blocks whose loadings are tied, across
#' groups by `group.equal` or across occasions by labels, share one rotation,
#' and the later ones have free variances and covariances.
#'
#' @section Priors:
#' The default is `dp = "neutral"`, under which an item's standardized loadings
#' on uncorrelated factors are uniform among all that leave it a residual. No
#' rotation and no order of the items changes that. Other paths to and from a
#' block are treated alike. A normal prior with a mean of 0 may be given in
#' their place.
#'
#' The sampler works on uncorrelated factors with a triangle of zeros, under the
#' prior that makes those zeros immaterial (Leung and Drton, 2016). The prior
#' and the gradient of [log_density()], and `fit$modes`, are of those
#' parameters.
#'
#' @inheritParams ogive_model
#' @param data Data frame or matrix with a column for each item, or anything
#'   else that [ocfa()] takes as `data`.
#' @param nfactors Integer vector: the number of factors, or several to compare.
#' @param ... Other arguments of [ocfa()] and [ogive_model()]. For `plot()`,
#'   those of [plot.ogive_fit()].
#' @param ov.names Character vector: the items. By default, all columns but the
#'   `group`.
#' @param level Number between 0 and 1: the intervals' probability.
#' @return An `ogive_fit`. For several `nfactors`, a list of class
#'   `ogive_efa_comparison`: the `fits`, named `nf1`, `nf2` and so on; a data
#'   frame `table` with a row for each; the `suggested` number; and the
#'   `advice`.
#' @references Leung, D. and Drton, M. (2016). Order-invariant prior
#'   specification in Bayesian factor analysis. *Statistics & Probability
#'   Letters*, 111, 60-66.
#' @examples
#' data <- simulate_sem("f =~ a + b + c; g =~ d + e + h; f ~~ 0.3*g", 400, 1)
#' data <- ordinalize(data, 5, seed = 1)
#' fit <- oefa(data, 2, TRUE, seed = 1, device = "cpu", cores = 2)
#' summary(fit, estimates = FALSE)
#' @export
# nolint start: object_name_linter.
oefa <- function(data, nfactors = 1, ordered = NULL, rotation = "geomin", ...,
                 rotation.args = list(), ov.names = NULL) {
  # nolint end
  arguments <- list(...)
  names(arguments) <- sub("^(rotation|ov)_", "\\1.", rlang::names2(arguments))
  rule <- check_rotation(
    rotation,
    c(
      arguments[["rotation.args"]], rotation.args,
      list(order.lv.by = "sumofsquares")
    )
  )
  arguments <- c(
    if (!missing(data)) list(data = data), with_dotted_names(arguments)
  )
  items <- efa_items(ov.names %||% arguments[["ov.names"]], arguments)
  arguments[c("ov.names", "rotation.args")] <- NULL
  if (!are_whole_numbers(nfactors, 1) || max(nfactors) > 50) {
    abort("{.arg nfactors} must hold whole numbers from 1 to 50.")
  }
  nfactors <- sort(unique(as.integer(nfactors)))
  clash <- intersect(paste0("f", seq_len(max(nfactors))), items)
  if (length(clash) > 0) {
    abort("{.val {clash[1]}} is the name of an item and of a factor; rename the
           item.")
  }
  name <- if (!missing(data)) plain_name(substitute(data))
  fit_factors <- function(count, ...) {
    factors <- paste0("efa(\"efa\")*f", seq_len(count), collapse = " + ")
    syntax <- paste(factors, "=~", paste(items, collapse = " + "))
    given <- c(list(model = syntax, ordered = ordered), rule, arguments)
    fit <- do.call(ocfa, utils::modifyList(given, list(...)), quote = TRUE)
    if (inherits(fit, "ogive_fit")) fit["data_name"] <- list(name)
    fit
  }
  if (length(nfactors) == 1) fit_factors(nfactors) else
    compare_factors(nfactors, fit_factors, arguments)
}

#' @param names What the user gave as `ov.names`.
#' @param arguments Named list: the other arguments for [ocfa()].
#' @noRd
efa_items <- function(names, arguments) {
  data <- with_design_data(arguments)[["data"]]
  if (is.null(names)) {
    names <- if (is.null(data) && !is.null(arguments[["sample.cov"]])) {
      colnames(check_moments(arguments)$sample.cov[[1]])
    } else {
      column_headers(check_data_frame(stack_imputations(data)$data %||% data))
    }
    names <- setdiff(names, unlist(arguments[c("group", survey_columns)]))
  }
  names <- check_text_option(names, "ov.names")
  if (length(names) < 3 || !all(is_name(names))) {
    abort(c(
      "{.fn oefa} needs three items or more, with names that syntax can hold.",
      i = if (!all(is_name(names))) "Rename {.val {names[!is_name(names)][1]}}."
    ))
  }
  names
}

#' Fit several numbers of factors, and say which to keep
#'
#' @param fit_factors Function of a number of factors, and of changes to the
#'   arguments.
#' @inheritParams efa_items
#' @noRd
compare_factors <- function(nfactors, fit_factors, arguments) {
  if (isTRUE(arguments[["prisamp"]])) {
    abort(c(
      "Numbers of factors are compared by their posteriors, and
       {.code prisamp = TRUE} samples the prior.",
      i = "Give one number as {.arg nfactors}, or leave out {.arg prisamp}."
    ))
  }
  largest <- suppressMessages(
    suppressWarnings(fit_factors(max(nfactors), do.fit = FALSE))
  )
  check_real_persons(largest, "oefa", "Or give one number as `nfactors`.")
  check_known_units(largest, "oefa")
  if (!is.null(arguments[["checkpoint"]]) || isFALSE(arguments[["do.fit"]])) {
    abort("{.arg checkpoint} and {.arg do.fit} need one number as
           {.arg nfactors}.")
  }
  # The comparison shows these for each fit.
  shown <- paste0("ogive_", c(
    "rhat", "low_ess", "divergences", "treedepth", "modes", "empty_factor",
    "blurred_factor", "ambiguous_factor", "unconverged", "pareto_k"
  ))
  fits <- suppressWarnings(classes = shown, lapply(nfactors, function(count) {
    quietly <- if (count == nfactors[1]) identity else suppressMessages
    whole_fit(quietly(fit_factors(count)))
  }))
  names(fits) <- paste0("nf", nfactors)
  hardware <- fits[[1]]$settings[c("device", "cores")]
  elpd <- suppressWarnings(classes = shown, lapply(fits, function(fit) {
    rlang::inject(loo(fit, ndraws = 1000, !!!hardware))$pointwise[, "elpd_loo"]
  }))
  elpd <- do.call(cbind, elpd)
  gaps <- elpd - elpd[, which.max(colSums(elpd))]
  table <- data.frame(
    nfactors,
    elpd_loo = colSums(elpd), elpd_diff = colSums(gaps),
    se_diff = sqrt(nrow(gaps)) * apply(gaps, 2, stats::sd),
    do.call(rbind, lapply(fits, describe_efa)), row.names = NULL
  )
  structure(class = "ogive_efa_comparison", c(
    list(format_version = current_format, fits = fits, table = table),
    advise_factors(table)
  ))
}

# One row of the comparison.
describe_efa <- function(fit) {
  indices <- tryCatch(
    suppressMessages(fit_indices(fit)),
    ogive_nonlinear = function(e) list(estimate = NA_real_)
  )
  faults <- factor_faults(fit)
  kept <- c("srmr", "rmsea", "cfi", "tli")
  values <- indices$estimate[match(kept, indices$index)]
  data.frame(
    as.list(stats::setNames(values, kept)),
    rhat = worst_convergence(fit)$rhat,
    divergent = sum(fit$transitions$divergent),
    empty = sum(faults == "empty"), blurred = sum(faults == "blurred"),
    ambiguous = sum(faults == "ambiguous")
  )
}

#' @param table Data frame: the comparison.
#' @return A list of the `suggested` number and the sentences of `advice`.
#' @noRd
advise_factors <- function(table) {
  sound <- table[table$empty == 0 | all(table$empty > 0), ]
  best <- max(sound$elpd_diff)
  chosen <- sound[sound$elpd_diff >= best - pmax(4, 2 * sound$se_diff), ][1, ]
  close <- sound$nfactors[which(sound$rmsea <= 0.05 & sound$srmr <= 0.05)][1]
  factors <- function(count) count_of(count, "factor")
  doubts <- chosen$empty + chosen$blurred + chosen$ambiguous + chosen$divergent
  advice <- c(
    sprintf("Keep %s, the fewest that predict new persons about as well as any
             that were tried.", factors(chosen$nfactors)),
    if (chosen$nfactors == max(table$nfactors)) {
      "No more were tried, and more may do better."
    },
    if (isTRUE(close < chosen$nfactors)) {
      sprintf("With %s the RMSEA and the SRMR are already 0.05 or less, so keep
               the others only if they have a meaning.", factors(close))
    },
    if (doubts > 0 || !isTRUE(chosen$rhat <= 1.01)) {
      "That fit has an empty, blurred or ambiguous factor, or has not converged;
       look at it before you rely on it."
    }
  )
  list(suggested = chosen$nfactors, advice = gsub("\\s+", " ", advice))
}

#' @rdname oefa
#' @export
print.ogive_efa_comparison <- function(x, ...) {
  check_format(x)
  table <- x$table
  table[2:4] <- round(table[2:4], 1)
  table[5:9] <- round(table[5:9], 3)
  writeLines(strwrap(survey_note(x$fits[[1]]$model)))
  print(table[1:10], row.names = FALSE)
  faults <- unlist(Map(x$fits, table$nfactors, f = function(fit, count) {
    sprintf("With %s, %s", count_of(count, "factor"), fault_sentences(fit))
  }))
  writeLines(c(
    if (length(faults) > 0) c("", strwrap(faults)), "", strwrap(x$advice),
    sprintf("Its fit is $fits$nf%d.", x$suggested)
  ))
  invisible(x)
}
