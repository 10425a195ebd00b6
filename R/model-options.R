# The options of `ogive_model()`: checked, answered with a message, or refused.

group_equal_keywords <- c(
  "loadings", "thresholds", "intercepts", "means", "regressions", "residuals",
  "residual.covariances", "lv.variances", "lv.covariances"
)

#' Check the model options, and complete the priors
#'
#' @param options Named list: the arguments of [ogive_model()] after `...`.
#' @return `options`, with character vectors in place of `NULL`.
#' @noRd
check_model_options <- function(options) {
  texts <- c("group", "group.equal", "group.partial", "wiggle")
  flags <- setdiff(names(options), c(texts, "group.label", "dp", "wiggle.sd"))
  for (name in flags) check_flag(options[[name]], name)
  for (name in texts) {
    options[[name]] <- check_text_option(options[[name]], name)
  }
  check_group_options(options)
  sd <- options$wiggle.sd
  if (!is.numeric(sd) || !isTRUE(is_usable_scale(sd))) {
    abort("{.arg wiggle.sd} must be one positive number, from 1e-50 to 1e50.")
  }
  options$dp <- read_dp(options$dp)
  options
}

check_group_options <- function(options) {
  if (length(options[["group"]]) > 1) {
    abort("{.arg group} must name one column; combine several with
           {.fn interaction}.")
  }
  unknown <- setdiff(options$group.equal, group_equal_keywords)
  if (length(unknown) > 0) {
    abort(c(
      "{.val {unknown[1]}} is not supported in {.arg group.equal}.",
      suggest(unknown[1], group_equal_keywords)
    ))
  }
  dependent <- c("group.label", "group.equal", "group.partial")
  given <- dependent[lengths(options[dependent]) > 0]
  if (length(options[["group"]]) == 0 && length(given) > 0) {
    abort("{.arg {given[1]}} needs {.arg group}, the column that holds the
           groups.")
  }
}

#' Why each of lavaan's options that changes nothing here does not
#'
#' @return A named character vector.
#' @noRd
inert_options <- function() {
  c(
    missing = "every observed answer is used",
    estimator = "estimation is always Bayesian",
    parameterization = "the theta parameterization is the only one",
    link = "the probit link is the only one",
    meanstructure = "a mean structure is always present",
    conditional.x = "fixed.x decides how covariates are treated",
    auto.th = "every ordinal item has its thresholds",
    auto.delta = "the theta parameterization has no scaling factors",
    se = "uncertainty comes from the posterior",
    mimic = "no other program is imitated",
    parser = "there is one parser",
    zero.add = "no frequency tables are used",
    zero.keep.margins = "no frequency tables are used",
    zero.cell.warn = "no frequency tables are used"
  )
}

#' What to do in place of each of lavaan's options that is not supported
#'
#' @return A named character vector.
#' @noRd
refused_options <- function() {
  moments <- "Give the persons' responses in `data`."
  scaling <- "Set scales with markers, fixed values or `std.lv`."
  c(
    cluster = "Models have one level; for a few clusters use `group`.",
    sampling.weights = "Every row counts once.",
    sample.cov = moments, sample.mean = moments, sample.th = moments,
    sample.nobs = moments, WLS.V = moments, NACOV = moments,
    constraints = "Write equalities such as `a == b` in the model.",
    effect.coding = scaling, marker.int.zero = scaling, correlation = scaling,
    rotation = "Exploratory factors cannot be fitted.",
    bounds = "Use priors to keep parameters in range.",
    group.w.free = "Group sizes are not modelled.",
    auto.cov.x = "Write the covariances in the model."
  )
}

#' Answer the arguments that are not model options
#'
#' @param others List: the `...` of [ogive_model()].
#' @param known Character vector: the arguments that it does have.
#' @param inert Named character vector: the arguments without effect, and why.
#' @noRd
answer_other_options <- function(others, known, inert = inert_options()) {
  if (any(rlang::names2(others) == "")) {
    abort("Arguments after {.arg ordered} must be named.")
  }
  refused <- refused_options()
  unknown <- setdiff(names(others), c(names(inert), names(refused)))
  if (length(unknown) > 0) {
    abort(c(
      "{.arg {unknown[1]}} is not an argument.",
      suggest(unknown[1], c(known, names(inert), names(refused)))
    ))
  }
  others <- Filter(Negate(is.null), others)
  for (name in names(others)) {
    refuse_option(name, others[[name]])
  }
  if (isTRUE(others[["meanstructure"]])) {
    others[["meanstructure"]] <- NULL
  }
  if (length(others) > 0) {
    inform("Without effect here:
            {sprintf('`%s` (%s)', names(others), inert[names(others)])}.")
  }
}

# Stop at an option, or a value of one, that asks for a different model.
refuse_option <- function(name, value) {
  if (name %in% names(refused_options())) {
    abort(c(
      "{.arg {name}} is not supported.",
      i = "{refused_options()[[name]]}"
    ))
  }
  only <- list(parameterization = "theta", link = "probit", auto.th = TRUE)
  if (name %in% names(only) && !identical(value, only[[name]]) &&
    !identical(value, "default")) {
    value <- if (is.atomic(value)) deparse1(as.vector(value)) else "..."
    abort(c(
      "{.code {name} = {value}} is not supported.",
      i = "Leave it out: {inert_options()[[name]]}."
    ))
  }
}

#' The options of lavaan's in a call that are meant for ordinal items
#'
#' @param others Named list: arguments that have no effect here.
#' @return A character vector: those options, as they were written.
#' @noRd
ordinal_options <- function(others) {
  is_ordinal <- function(name, value) {
    if (name == "estimator") {
      pattern <- "^((W|DW|U)LS(M|MV|MVS)?|[PMF]ML)$"
      return(is.character(value) && any(grepl(pattern, toupper(value))))
    }
    !is.null(value) && !identical(value, "default") && !isFALSE(value)
  }
  others <- others[names(others) %in% c(
    "estimator", "parameterization", "link", "auto.th", "auto.delta",
    "zero.add", "zero.keep.margins", "zero.cell.warn"
  )]
  others <- others[unlist(Map(is_ordinal, names(others), others))]
  written <- vapply(others, function(value) {
    short <- is.atomic(value) && length(value) <= 2
    if (short) deparse1(as.vector(value)) else "..."
  }, "")
  sprintf("%s = %s", names(others), written)
}

#' Warn if options ask for ordinal items, and answers are fitted as continuous
#'
#' @param asked Character vector from `ordinal_options()`.
#' @noRd
warn_forgotten_ordered <- function(model, ordered, asked) {
  chosen <- isFALSE(ordered) || (length(ordered) > 0 && length(model$codes) > 0)
  if (length(asked) == 0 || chosen) {
    return(invisible())
  }
  continuous <- which(model$variables$kind == "continuous")
  items <- model$variables$name[setdiff(continuous, exogenous_columns(model))]
  items <- names(Filter(x = stored_data(model)[items], function(x) {
    values <- unique(without_noise(x[!is.na(x)]))
    length(values) <= max_undeclared_categories &&
      (all(values == round(values)) || 10 * length(values) <= sum(!is.na(x)))
  }))
  if (length(items) > 0) {
    warn(class = "ogive_forgotten_ordered", c(
      "{.code {asked}} {?is/are} meant for ordinal items, but these are fitted
       as continuous: {first_few(items)}.",
      i = "Name the ordinal ones in {.arg ordered}, or use
           {.code ordered = TRUE}. If they are continuous, leave out
           {.code {asked}}."
    ))
  }
}
