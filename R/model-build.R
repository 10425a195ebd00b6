#' Build a model without fitting it
#'
#' Reads lavaan syntax and data into a checked model. Print it to see what is
#' free, fixed and tied, and with which priors. The defaults are those of
#' lavaan's `cfa()` and `sem()` under the theta parameterization, and blavaan's
#' priors.
#'
#' @section Syntax:
#' The operators are `=~`, `~`, `~~`, `~ 1`, `|`, `:=`, and `==` between a label
#' and another label or a number. The modifiers are numbers, `NA`, labels,
#' `equal()`, `start()` and `prior()`, with `c()` for one value in each group.
#' Anything else is an error that names it. Syntax is never run as R code: `:=`
#' takes arithmetic and elementary functions only. A word processor's quotes,
#' dashes, tildes and spaces are read as the plain ones.
#'
#' @section Data:
#' An ordinal item's categories are the levels of a factor, or the distinct
#' whole numbers of a numeric column (at most 21; a factor may have 50).
#' Ordered factors, logicals, and factors or text with two values are ordinal
#' without being named in `ordered`.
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
#' @section Growth:
#' With continuous waves, `int.ov.free = FALSE, int.lv.free = TRUE` gives
#' lavaan's `growth()`. Ordinal waves have thresholds in place of intercepts.
#' Leave those options alone, tie the thresholds, and free the slope's mean:
#'
#' ```
#' i =~ 1*y1 + 1*y2 + 1*y3
#' s =~ 0*y1 + 1*y2 + 2*y3
#' y1 + y2 + y3 | a*t1 + b*t2
#' s ~ 1
#' ```
#'
#' With three categories or more, the later waves' residual variances may be
#' freed too, as by `y2 ~~ NA*y2`.
#'
#' @param model Character vector: the model, in lavaan syntax.
#' @param data Data frame, or matrix with column names: one row a person.
#' @param ordered Character vector naming the ordinal variables, or `TRUE` for
#'   all but the covariates.
#' @param ... Other options of lavaan's. Those that change nothing here, such as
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
#'   `"lv.covariances"`. In groups after the first, `"thresholds"` frees the
#'   intercepts of ordinal items and the residual variances of those with three
#'   or more categories, `"intercepts"` frees the latent means, and `"loadings"`
#'   with `std.lv` frees the factor variances.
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
#'   responses, and those of factors? See "Growth" in [ogive_model()].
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
#' @param wiggle.sd Number: the standard deviation of that normal.
#' @param allow_constant Logical: accept a variable with one observed value in a
#'   group, as may happen in a simulation? An ordinal one must have other
#'   categories, declared as levels or chosen in another group.
#' @return A list of class `ogive_model`, which includes
#'   * `table`: a data frame with a row for each parameter and group. `name` is
#'     its name in the draws; `parameter` is 0 if it is fixed and is shared by
#'     tied rows; `value` is the fixed or starting value. Names end in `.g2` in
#'     the second group, and so on. One in the first group ends in `.g1` only
#'     where it would be another group's too, as with variables `x` and `x.g2`.
#'   * `variables`: a data frame of each variable's `name`, `kind` and number of
#'     `categories`.
#'   * `responses` and `group`: the data as numbers, one row for each input row;
#'     `empty_rows` lists those that had no value.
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
                        allow_constant = FALSE) {
  # nolint end
  arguments <- setdiff(names(formals()), "...")
  answer_other_options(list(...), arguments)
  if (missing(model) || missing(data)) {
    abort("Both {.arg model} and {.arg data} are needed.")
  }
  options <- check_model_options(
    mget(setdiff(arguments, c("model", "data", "ordered")), environment())
  )
  syntax <- parse_syntax(model)
  roles <- variable_roles(syntax)
  sample <- read_responses(data, ordered, roles, options, tied_items(syntax))
  sample$prior_scales <- prior_scales(sample, attr(options$dp, "scales"))
  model <- complete_model(model_draft(model, syntax, sample, options))
  warn_forgotten_ordered(model, ordered, ordinal_options(list(...)))
  warn_unidentified(model)
  model
}
