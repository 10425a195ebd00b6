# The options of `ogive_model()`, checked.

group_equal_keywords <- c(
  "loadings", "thresholds", "intercepts", "means", "regressions", "residuals",
  "residual.covariances", "lv.variances", "lv.covariances"
)

#' Check the model options, and complete the priors
#'
#' @param options Named list: the arguments of [ogive_model()] after `...`.
#' @param syntax List from `parse_syntax()`.
#' @return `options`, with character vectors in place of `NULL`.
#' @noRd
check_model_options <- function(options, syntax) {
  exploratory <- length(syntax$efa) > 0
  texts <- c("group", "group.equal", "group.partial", "wiggle")
  others <- c(
    "group.label", "dp", "wiggle.sd", "parameterization", "effect.coding",
    "rotation", "rotation.args", "itemtype", survey_options,
    names(added_classes)
  )
  options <- check_survey_options(options)
  flags <- setdiff(names(options), c(texts, others))
  for (name in flags) check_flag(options[[name]], name)
  for (name in texts) {
    options[[name]] <- check_text_option(options[[name]], name)
  }
  all <- if ("all" %in% options$group.equal) group_equal_keywords
  options$group.equal <- setdiff(c(options$group.equal, all), c("none", "all"))
  check_group_options(options)
  sd <- options$wiggle.sd
  sizes <- c(1, max(1, length(options[["wiggle"]])))
  if (!is.numeric(sd) || !length(sd) %in% sizes ||
    !isTRUE(all(is_usable_scale(sd)))) {
    abort("{.arg wiggle.sd} must be one positive number, from 1e-50 to 1e50, or
           one for each element of {.arg wiggle}.")
  }
  if (is.character(options$parameterization)) {
    options$parameterization <- tolower(options$parameterization)
  }
  check_choice(
    options$parameterization, c("default", "theta", "delta"), "parameterization"
  )
  options$effect.coding <- check_effect_coding(options)
  options$itemtype <- check_itemtype(options[["itemtype"]])
  options$dp <- read_dp(options$dp, default_prior_set(syntax, options))
  options <- check_shrinkage_options(options)
  rule <- check_rotation(options[["rotation"]], options$rotation.args)
  options[names(rule)] <- if (exploratory) rule
  options
}

# blavaan's priors are the default for the models that it fits.
default_prior_set <- function(syntax, options) {
  is_new <- length(syntax$efa) > 0 || !is.null(syntax[["parts"]]) ||
    moderates(syntax) || any(options[["itemtype"]] != "probit")
  if (is_new) "neutral" else "blavaan"
}

# What `effect.coding` applies to, as a character vector.
check_effect_coding <- function(options) {
  both <- c("loadings", "intercepts")
  coding <- options$effect.coding
  if (rlang::is_bool(coding)) coding <- if (coding) both
  coding <- check_text_option(coding, "effect.coding")
  if (any(coding %in% c("all", "both"))) coding <- both
  for (x in coding) check_choice(x, both, "effect.coding")
  if ("loadings" %in% coding && options$std.lv) {
    abort("{.arg effect.coding} and {.arg std.lv} both set the factors' scales;
           keep one.")
  }
  coding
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
