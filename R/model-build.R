#' Build a model without fitting it
#'
#' Reads lavaan syntax and data into a checked model. Print it to see what is
#' free, fixed and tied, and with which priors. The defaults are those of
#' lavaan's `cfa()` and `sem()` under the theta parameterization, and blavaan's
#' priors.
#'
#' @section Syntax:
#' The operators are `=~`, `~`, `~~`, `~ 1`, `|`, `~*~`, `:=`, `==`, `<` and
#' `>`; see [ogive_constraints] for the last three and for `~*~`. The modifiers
#' are numbers, `NA`, labels, `equal()`, `start()`, `lower()`, `upper()` and
#' `prior()`, with `c()` or `rep()` for one value in each group. lavaan's own
#' labels, such as `.p2.`, name the rows that they name there. Anything else is
#' an error that names it. Syntax is never run as R code: `:=` takes arithmetic,
#' elementary functions, `sum()`, `prod()` and `mean()` only. A word processor's
#' quotes, dashes, tildes and spaces are read as the plain ones.
#'
#' `efa()` on the left of `=~` makes exploratory factors; see [oefa()].
#' `level:` blocks and `rv()` make a two-level model; see [ogive_levels].
#' Products with a factor, as in `y ~ f:g`, and `~sd~` make a moderated one; see
#' [ogive_moderation].
#'
#' `group:` blocks give each group a model of its own. As in lavaan, they go to
#' the groups by their order, whatever they are called. What follows them under
#' `group: 0` holds for all. `group.equal` ties their parameters, but frees
#' none.
#'
#' @section Other ways to give a model:
#' `model` may be a parameter table, a `measEq.syntax` object of semTools, or a
#' fit of lavaan's. A fit also gives its parameterization, ordinal items and
#' groups, and without `data` the rows that it used.
#'
#' For continuous variables, `sample.cov` and `sample.nobs` can stand in for
#' `data`, and give the posterior that the data would. Without `sample.mean` the
#' model has no intercepts. Reports on persons then need `newdata`, and
#' [fit_indices()] and [residuals()][residuals.ogive_fit] take the data to be
#' normal.
#'
#' @section Covariates:
#' A factor or text with three values or more enters through its
#' [contrasts()][stats::contrasts], so `f ~ site` gives `f~sitesouth` and
#' `f~sitewest`. To label one, add `f ~ b*sitesouth`. With two values it is
#' coded 0 and 1, and keeps its name. `x:z` is the product of two observed
#' variables, or of their contrasts; nothing is centred. `newdata` is coded in
#' the same way.
#'
#' @section Booklets:
#' A group need not have seen every item. If all of the item's parameters there
#' are fixed or tied to other groups', the model describes it there all the
#' same. Otherwise they are dropped, with a message of class
#' `ogive_unseen_items`, and reports leave the item out of that group.
#'
#' @section Data:
#' An ordinal item's categories are the levels of a factor, or the distinct
#' whole numbers of a numeric column (at most 21; a factor may have 50).
#' Ordered factors, logicals, and factors or text with two values are ordinal
#' without being named in `ordered`, and so is a variable that is given
#' thresholds.
#'
#' Numbers saved as text are read as numbers, with a decimal point or comma.
#' Blanks around values and headers, byte-order marks, and what [read.csv()]
#' makes of them in a header (`X.x2`, `x2.`) do not matter. Missing values are
#' `NA`, `NaN`, those declared in labelled columns, and the texts `""`, `"."`,
#' `"NA"`, `"NaN"`, `"N/A"`, `"n/a"`, `"#N/A"` and `"#NULL!"`. Text is read in
#' its declared encoding, which is never guessed.
#'
#' No row is dropped. One without any value in the model's columns adds nothing
#' to the fit; in output by person it stands for someone in the first group with
#' average covariates. See [ogive_limits] for the largest models.
#'
#' Items whose thresholds are tied, by labels, `equal()`, `==` or `wiggle`,
#' share their categories, so that `t1` is the same cut in each although one
#' lacks a code. They keep their own if a tie joins different numbers, as `t1`
#' and `t2`, or if they are on different scales: no more than half of an item's
#' codes are among the others', or their orders conflict or leave a choice.
#' Categories are then matched by place, with a warning of class
#' `ogive_different_codes` unless they are equally many and have no code in
#' common.
#'
#' @section Identification:
#' A warning of class `ogive_unidentified` names the parameters that can change
#' together without changing what the data can show. The priors alone then
#' decide among their values, whatever R-hat says. The warning gives constraints
#' that would identify the model; it is for you to judge whether they are true.
#' It is given again whenever the model is fitted.
#'
#' In each group the data show the means and variances of continuous variables,
#' the thresholds of ordinal ones in their own standard deviations, the slopes
#' on covariates as far as these vary, and the correlation of each pair that
#' someone answered. The check takes the rank of the Jacobian of all these at a
#' generic point. So it does not see a model that is unidentified only at
#' particular values, such as a correlation of 0 between two factors with two
#' items each.
#'
#' A prior of your own, or `wiggle`, counts as a constraint if it is narrow. Its
#' central 68% must be no wider than
#' * one unit, for an intercept, a threshold or a path. The unit of a continuous
#'   variable is its standard deviation, that of an ordinal item is its residual
#'   one, and a factor has its marker's, or 1 under `std.lv`. For a path, the
#'   prior's centre counts as the unit if it is larger. So `normal(1, 0.5)`
#'   holds an ordinal item's loading, and `normal(0, 1)` does not;
#' * 2/3, for a correlation;
#' * half a unit, or a ratio of 2.7 between its ends, for a standard deviation.
#'
#' A model with very many connected paths, such as a chain of 1,200 regressions,
#' is not checked. A message of class `ogive_identification_unchecked` says so.
#'
#' @param model Character vector: the model, in lavaan syntax. Or one of the
#'   objects under "Other ways to give a model" in [ogive_model()].
#' @param data Data frame, or matrix with column names: one row a person. Or
#'   imputations of one, as a list or a `mids` object; see "Imputed data" in
#'   [ocfa()].
#' @param ordered Character vector naming the ordinal variables, or `TRUE` for
#'   all but the covariates.
#' @param ... Other options of lavaan's. Any may be spelt as in lavaan 0.7, with
#'   underscores. Those that change nothing here, such as
#'   `missing` and `estimator`, get a message; all others are errors. One that
#'   is meant for ordinal items, as `estimator = "WLSMV"` is, gets a warning of
#'   class `ogive_forgotten_ordered` if such items are fitted as continuous for
#'   want of `ordered`.
#' @param group String: the column that holds the groups.
#' @param group.label Vector: all groups, in the order wanted. By default they
#'   are in order of appearance.
#' @param group.equal Character vector: what is equal across groups, of
#'   `"loadings"`, `"thresholds"`, `"intercepts"`, `"means"`, `"regressions"`,
#'   `"residuals"`, `"residual.covariances"`, `"lv.variances"` and
#'   `"lv.covariances"`; or `"all"` or `"none"`. In groups after the first,
#'   `"thresholds"` frees the intercepts of ordinal items and the residual
#'   variances of those with three or more categories, `"intercepts"` frees the
#'   latent means, and `"loadings"` with `std.lv` frees the factor variances.
#' @param group.partial Character vector: parameters exempt from `group.equal`,
#'   such as `"f =~ x2"`.
#' @param std.lv Logical: fix factor variances at 1, and not first loadings?
#' @param std.ov Logical: standardize the variables that are not ordinal, within
#'   each group?
#' @param orthogonal,orthogonal.x,orthogonal.y Logical: fix at 0 the default
#'   covariances of all factors, of exogenous ones, or of dependent ones?
#' @param fixed.x Logical: condition on the covariates? If `FALSE`, or if any
#'   has missing values, they are modelled as jointly normal.
#' @param int.ov.free,int.lv.free Logical: free the intercepts of continuous
#'   responses, and those of factors? See [ogrowth()].
#' @param auto.fix.first Logical: fix each factor's first loading at 1?
#' @param auto.fix.single Logical: fix at 0 the residual variance of a factor's
#'   only indicator, unless it is ordinal?
#' @param auto.var Logical: free the variances that the syntax does not name?
#' @param auto.cov.lv.x,auto.cov.y Logical: free the covariances of exogenous
#'   factors, and of dependent variables that predict nothing?
#' @param dp `"neutral"`, which is best for new work, or `NULL` for blavaan's
#'   priors. Or a named character vector or list: priors by class, from
#'   [ogive_priors()] or blavaan's `dpriors()`, or only those to override.
#' @param wiggle Character vector: labels, or keywords of `group.equal`, whose
#'   ties are approximate. Each later member is normal around the first.
#' @param wiggle.sd Numeric vector: the standard deviation of that normal, for
#'   all of `wiggle` or for each element.
#' @param allow_constant Logical: accept a variable with one observed value in a
#'   group, as may happen in a simulation? An ordinal one must have other
#'   categories, declared as levels or chosen in another group.
#' @param parameterization String: `"theta"` or `"delta"`. By default it is
#'   delta if the syntax has `~*~`; see [ogive_constraints].
#' @param constraints Character vector: more syntax, usually constraints.
#' @param effect.coding Logical, or a character vector of `"loadings"` and
#'   `"intercepts"`: make each factor's loadings average 1, in place of a
#'   marker, and its indicators' intercepts 0, in place of its mean?
#' @param marker.int.zero Logical: fix the intercept of each continuous marker
#'   at 0, and free its factor's mean? As in lavaan, `estimator = "IV"` makes
#'   this the default.
#' @param sample.cov Numeric matrix with names, or a list with one for each
#'   group: covariances with the divisor N - 1. One triangle is enough.
#' @param sample.mean Numeric vector, or a list of them: the means.
#' @param sample.nobs Integer vector: the number of persons in each group.
#' @param rotation String: how exploratory factors are rotated; see [oefa()].
#' @param rotation.args Named list: the rotation's arguments, as in lavaan.
#' @param cluster String: the column that holds the clusters, such as schools.
#'   Its ids may be numbers or text, in any order. See [ogive_surveys].
#' @param sampling.weights,strata Strings: the columns that hold a survey's
#'   weights and strata.
#' @param design A design of the survey package, in place of those three and of
#'   `data`.
#' @param sampling.weights.normalization String: scale the weights to the size
#'   of the `"total"` sample, or of each `"group"`?
#' @param cross_loadings,residual_covariances String: a prior that is centred on
#'   0, such as `"normal(0, 0.1)"` or `"horseshoe"`. It frees all the loadings,
#'   or all the indicators' residual covariances, that the syntax does not name;
#'   see [ogive_shrinkage].
#' @param itemtype String, or a character vector named by item: `"probit"`,
#'   `"graded"`, `"2PL"`, `"3PL"`, `"4PL"`, `"Rasch"`, `"gpcm"` or `"nominal"`.
#'   See [ogive_items].
#' @param scale List of one-sided formulas, named by factor or item: the
#'   covariates of its log residual SD. See [ogive_moderation].
#' @return A list of class `ogive_model`, which includes
#'   * `table`: a data frame with a row for each parameter and group. `name` is
#'     its name in the draws; `parameter` is 0 if it is fixed and is shared by
#'     tied rows; `value` is the fixed or starting value. Names end in `.g2` in
#'     the second group, and so on. One in the first group ends in `.g1` only
#'     where it would be another group's too, as with variables `x` and `x.g2`.
#'     A column `unused`, if there is one, marks rows that stand for nothing.
#'   * `variables`: a data frame of each variable's `name`, `kind` and number of
#'     `categories`, and its `itemtype` if some item is not probit.
#'   * `responses` and `group`: the data as numbers, one row for each input row;
#'     `empty_rows` lists those that had no value.
#'   * `cluster`, if there are clusters: each row's place in `clusters`, a data
#'     frame of their `label` and `group`. It is `NA` in empty rows at most.
#'   * `sampling`, if there are weights or strata: a data frame of each row's
#'     `given` weight, its scaled `weight` and its `stratum`.
#'   * `codes`: each ordinal item's own codes for categories 1, 2 and so on;
#'     `borrowed_codes`, if there are any, those that it has only through a tie.
#'     `dummy_codes` has those for 0 and 1 of binary covariates, and `scaling`
#'     the means and standard deviations used by `std.ov`.
#'   * `prior_scales`: the `mean` and `sd` by which neutral priors scale each
#'     continuous variable.
#'   * `groups`, `defined`, `syntax` and `options`.
#' @examples
#' data <- simulate_sem("f =~ x1 + x2 + x3 + x4", n = 200, seed = 1)
#' data <- ordinalize(data, ncat = 3, seed = 1)
#' ogive_model("f =~ x1 + a*x2 + a*x3 + x4", data, ordered = TRUE)
#' @export
# nolint start: object_name_linter.
ogive_model <- function(model, data, ordered = NULL, ..., group = NULL,
                        group.label = NULL, group.equal = NULL,
                        group.partial = NULL, std.lv = FALSE, std.ov = FALSE,
                        orthogonal = FALSE, orthogonal.x = FALSE,
                        orthogonal.y = FALSE, fixed.x = TRUE,
                        int.ov.free = TRUE, int.lv.free = FALSE,
                        auto.fix.first = !isTRUE(std.lv),
                        auto.fix.single = TRUE, auto.var = TRUE,
                        auto.cov.lv.x = TRUE, auto.cov.y = TRUE, dp = NULL,
                        wiggle = NULL, wiggle.sd = 0.1,
                        allow_constant = FALSE, parameterization = "default",
                        constraints = NULL, effect.coding = FALSE,
                        marker.int.zero = FALSE, sample.cov = NULL,
                        sample.mean = NULL, sample.nobs = NULL,
                        rotation = "geomin", rotation.args = list(),
                        cluster = NULL, sampling.weights = NULL, strata = NULL,
                        design = NULL,
                        sampling.weights.normalization = "total",
                        cross_loadings = NULL, residual_covariances = NULL,
                        itemtype = NULL, scale = NULL) {
  # nolint end
  arguments <- setdiff(names(formals()), "...")
  frame <- environment()
  dots <- with_dotted_names(list(...))
  others <- dots[!rlang::names2(dots) %in% arguments]
  answer_other_options(others, arguments)
  typed <- Filter(function(x) !eval(call("missing", x), frame), arguments)
  given <- c(mget(typed, frame), dots[names(dots) %in% arguments])
  check_given_once(names(given))
  asked <- ordinal_options(c(others, given))
  given <- with_implied_options(given, others)
  given <- unpack_model(with_design_data(Filter(Negate(is.null), given)))
  check_model_and_data(names(given))
  # Defaults that depend on other arguments are found only now.
  list2env(given, frame)
  not_options <- c(
    "model", "data", "ordered", "constraints", "scale", moment_arguments
  )
  built <- build_model(given, mget(setdiff(arguments, not_options), frame))
  warn_forgotten_ordered(built, ordered, asked)
  announce_shrinkage_units(built)
  warn_unidentified(built)
  built
}

moment_arguments <- c("sample.cov", "sample.mean", "sample.nobs")

#' @param given Character vector: the arguments that have a value.
#' @noRd
check_model_and_data <- function(given) {
  if (!"model" %in% given || !any(c("data", "sample.cov") %in% given)) {
    abort("Both {.arg model} and {.arg data} are needed, or {.arg sample.cov} in
           place of {.arg data}.")
  }
  survey <- intersect(c(survey_columns, "design"), given)
  if ("sample.cov" %in% given && length(survey) > 0) {
    abort("{.arg {survey[1]}} needs the persons' answers; give {.arg data} in
           place of {.arg sample.cov}.")
  }
  moments <- intersect(moment_arguments, given)
  if ("data" %in% given && length(moments) > 0) {
    abort("Give {.arg data} or {.arg {moments[1]}}, but not both.")
  }
}

#' @param given Named list: the arguments of [ogive_model()] that have a value.
#' @param options Named list: all its options, unchecked.
#' @noRd
build_model <- function(given, options) {
  text <- given[["model"]]
  if (is.character(text)) {
    text <- c(
      text, check_text_option(given[["constraints"]], "constraints"),
      scale_statements(given[["scale"]])
    )
  }
  syntax <- parse_syntax(text)
  moments <- if ("sample.cov" %in% names(given)) check_moments(given)
  if (length(moments$sample.nobs) > 1) {
    options$group <- options[["group"]] %||% "group"
  }
  options <- check_model_options(options, syntax)
  undecided <- options$parameterization == "default"
  options$parameterization <- choose_parameterization(
    syntax, options$parameterization
  )
  check_level_options(syntax, options)
  check_nonlinear_options(syntax, options)
  sample <- read_sample(given, moments, syntax, options)
  syntax <- expand_terms(syntax, sample[["design"]])
  sample$prior_scales <- prior_scales(sample, attr(options$dp, "scales"))
  model <- complete_model(model_draft(text, syntax, sample, options))
  if (undecided && !is_delta(options) && length(model$codes) > 0 &&
    !is_two_level(model) && is_linear_normal(model)) {
    announce_theta(model)
  }
  model
}

#' Read the persons, however they are given
#'
#' @inheritParams build_model
#' @param moments List from `check_moments()`, or `NULL`.
#' @param syntax List from `parse_syntax()`.
#' @return A list from `read_responses()`, with whichever of the `moments`, the
#'   rows' `imputation`, and a `design` and its `sources` there are.
#' @noRd
read_sample <- function(given, moments, syntax, options) {
  roles <- variable_roles(syntax)
  ordered <- given[["ordered"]]
  ordinal <- c(roles$cut, ordered[!ordered %in% c(FALSE, "")])
  if (!is.null(moments) &&
    (length(c(ordinal, options[["itemtype"]])) > 0 || moderates(syntax))) {
    abort("Ordinal items need the persons' answers, and so does moderation; give
           {.arg data} in place of {.arg sample.cov}.")
  }
  stack <- stack_imputations(given[["data"]])
  data <- if (is.null(moments)) {
    check_data_frame(stack$data %||% given[["data"]])
  } else {
    moment_data(moments, roles$observed, options[["group"]])
  }
  design <- read_design(data, roles)
  sources <- if (!is.null(design)) design_sources(design, data)
  if (!is.null(design)) data <- add_design_columns(data, design, sources)
  weights <- given_weights(data, options)
  sample <- read_responses(
    data, ordered, expand_terms(syntax, design), options, which(weights == 0)
  )
  sample <- read_survey(data, weights, sample, stack$imputation, options)
  if (is_two_level(sample)) check_level_data(sample)
  c(sample, Filter(Negate(is.null), list(
    moments = moments, imputation = stack$imputation, design = design,
    sources = sources
  )))
}
