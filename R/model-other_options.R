# lavaan's other options: answered with a message, or refused.

#' Read lavaan 0.7's `group_equal` as `group.equal`, and so on
#'
#' @param arguments List: the `...` of a call.
#' @noRd
with_dotted_names <- function(arguments) {
  known <- c(
    names(formals(ogive_model)), names(inert_options()),
    names(refused_options()), "do.fit"
  )
  names <- rlang::names2(arguments)
  dotted <- match(names, chartr(".", "_", tolower(known)))
  renamed <- !is.na(dotted) & !names %in% known
  if (any(renamed)) names(arguments)[renamed] <- known[dotted[renamed]]
  arguments
}

#' One reason for several options
#'
#' @param ... Strings: their names.
#' @noRd
because <- function(reason, ...) {
  names <- c(...)
  stats::setNames(rep(reason, length(names)), names)
}

#' Why each of lavaan's options that changes nothing here does not
#'
#' @return A named character vector.
#' @noRd
inert_options <- function() {
  family <- function(stem, ...) paste(stem, c(...), sep = ".")
  c(
    missing = "every observed answer is used",
    link = "`itemtype` picks the link",
    meanstructure = "a mean structure is always present",
    conditional.x = "fixed.x decides how covariates are treated",
    auto.th = "every ordinal item has its thresholds",
    auto.delta = "`parameterization` decides on scale factors",
    auto.efa = "exploratory blocks are always identified",
    mimic = "no other program is imitated, and `group.equal` alone ties groups",
    sample.cov.rescale = "`sample.cov` is taken to have the divisor N - 1",
    parser = "there is one parser",
    start = "chains start dispersed around the mode",
    bounds = "priors keep the parameters in range",
    because("the other options decide the model", "model.type", "cmd"),
    because(
      "estimation is always Bayesian",
      "estimator", "estimator.args", "likelihood", "ridge", "ridge.constant",
      "sample.cov.robust", "sample.icov", "samplestats",
      "cat.wls.w", "integration.ngh", "fit.by.level"
    ),
    because(
      "uncertainty comes from the posterior",
      "rotation.se", "se", "se.def", "se.delta.second.order", "bootstrap",
      "monte.carlo",
      "store.vcov", "information", "information.meat", "observed.information",
      "information.expected.mplus", "parallel", "ncpus", "cl", "iseed",
      family(c("h1", "omega", "omega.h1"), "information"),
      family(c("h1", "omega", "omega.h1"), "information.meat"),
      family("gamma", "n.minus.one", "unbiased", "vcov.mplus", "wls.mplus")
    ),
    because(
      "no fit measure is computed while sampling",
      "test", "scaled.test", "standard.test", "h1", "h1.missing.method",
      "baseline", "baseline.type", "baseline.conditional.x.free.slopes",
      "baseline.fixed.x.free.cov", "implied", "loglik", "ug2.old.approach",
      "rmsea.scaled.mplus", "gls.v11.mplus"
    ),
    because(
      "lavaan's optimizer is not used",
      "rstarts", "em.args", "em.h1.args", "gn.args", "bad.marker.crit",
      family(
        "optim", "method", "attempts", "force.converged", "gradient", "bounds",
        "init_nelder_mead", "var.transform", "parscale", "partrace", "dx.tol",
        "fix.saturated", "gn.iter.max", "gn.stephalf.max", "gn.tol.x"
      ),
      family(
        "em", "iter.max", "fx.tol", "dx.tol", "zerovar.offset", "h1.iter.max",
        "h1.tol", "h1.warn"
      )
    ),
    because(
      "ogive makes its own checks",
      "verbose", "warn", "debug", family(
        "check", "start", "post", "gradient", "vcov", "lv.names", "sigma.pd",
        "lv.interaction", "delta.cat.mediator"
      )
    ),
    because("there are no composites", "composites", "composites.cov"),
    sampling.weights.type = "weights are those of a survey's design",
    because(
      "the model is stored in one way",
      "representation", "ceq.simple", "ov.order"
    ),
    because(
      "no frequency tables are used",
      "zero.add", "zero.keep.margins", "zero.cell.warn", "allow.empty.cell"
    )
  )
}

#' What to do in place of each of lavaan's options that is not supported
#'
#' @return A named character vector.
#' @noRd
refused_options <- function() {
  c(
    level.label = "Levels are called 1 and 2, or within and between.",
    because(
      "Give the persons' responses in `data`.", "sample.th", "WLS.V", "NACOV"
    ),
    correlation = "Standardize with `std.ov`, or use `standardized()`.",
    aux = "Let the auxiliary variables covary with the others in the model.",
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
  unasked <- names(others) %in% names(refused) & vapply(others, isFALSE, TRUE)
  others <- Filter(Negate(is.null), others[!unasked])
  for (name in names(others)) {
    refuse_option(name, others[[name]])
  }
  if (isTRUE(others[["meanstructure"]])) {
    others[["meanstructure"]] <- NULL
  }
  if (is_instrumental(others[["estimator"]])) {
    inert[["estimator"]] <- paste0(
      inert[["estimator"]], "; it only makes `marker.int.zero` the default"
    )
  }
  if (length(others) > 0) {
    inform("Without effect here:
            {sprintf('`%s` (%s)', names(others), inert[names(others)])}.")
  }
}

# Whether lavaan's `estimator` is the one that also changes the model.
is_instrumental <- function(estimator) {
  spellings <- c("iv", "miiv", "miiv.2sls")
  rlang::is_string(estimator, c(spellings, toupper(spellings)))
}

#' Add the model options that lavaan's other options imply
#'
#' @param given Named list: arguments of [ogive_model()].
#' @param others Named list: the other options.
#' @noRd
with_implied_options <- function(given, others) {
  if (is_instrumental(others[["estimator"]])) {
    given[["marker.int.zero"]] <- given[["marker.int.zero"]] %||% TRUE
  }
  given
}

# Stop at an option, or a value of one, that asks for a different model.
refuse_option <- function(name, value) {
  if (name %in% names(refused_options())) {
    abort(c(
      "{.arg {name}} is not supported.",
      i = "{refused_options()[[name]]}"
    ))
  }
  if (name == "model.type" && identical(value, "growth")) {
    abort("For {.code model.type = \"growth\"}, call {.fn ogrowth}.")
  }
  only <- list(
    link = "probit", auto.th = TRUE, sampling.weights.type = "design"
  )
  if (name %in% names(only) && !identical(value, only[[name]]) &&
    !identical(value, "default")) {
    value <- if (is.atomic(value)) deparse1(as.vector(value)) else "..."
    abort(c(
      "{.code {name} = {value}} is not supported.",
      i = "Leave it out: {inert_options()[[name]]}."
    ))
  }
}

#' Stop at a setting that is given in two places
#'
#' @param names Character vector: of arguments and nested settings.
#' @noRd
check_given_once <- function(names) {
  twice <- names[duplicated(names, incomparables = "")]
  if (length(twice) > 0) {
    abort(c(
      "{.arg {twice[1]}} is given more than once.",
      i = "Look for another spelling, and in {.arg control} and {.arg bcontrol}
           too, and keep one."
    ))
  }
}
