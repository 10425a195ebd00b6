# Runs one seeded case of the other helper-fuzz files, and judges the result.
# tools/checks/fuzz.R runs thousands in child processes, and test-fit-fuzz.R a
# few.

fuzz_kinds <- c(
  "model", "syntax", "prior", "data", "argument", "syntax", "data",
  "checkpoint", "constraint", "design", "source", "exploratory", "shrinkage",
  "levels", "alignment", "survey", "items", "moderation"
)

# A one-row data frame. `outcome` is "fit", "refusal" or "fault", and `detail`
# the refusal's message or what is at fault.
fuzz_seed <- function(seed, report_share = 0.15) {
  withr::local_seed(seed)
  withr::local_options(list(cli.condition_width = Inf, ogive_fuzz_ran = NULL))
  withr::local_dir(withr::local_tempdir())
  kind <- fuzz_kinds[1 + seed %% length(fuzz_kinds)]
  case <- get(paste0("fuzz_", kind))()
  result <- fuzz_observe(do.call(case$call %||% ocfa, case$arguments, TRUE))
  faults <- fuzz_faults(result, case)
  fitted <- inherits(result$value, "ogive_fit")
  reported <- fitted && length(faults) == 0 && stats::runif(1) < report_share
  if (reported) {
    faults <- fuzz_reports(result$value, case$arguments[["data"]])
  }
  if (!is.null(getOption("ogive_fuzz_ran"))) faults <- "input was run as code"
  outcome <- if (is.null(result$error)) "fit" else "refusal"
  detail <- if (is.null(result$error)) "" else conditionMessage(result$error)
  data.frame(
    seed = seed, kind = kind, reported = reported,
    outcome = if (length(faults) > 0) "fault" else outcome,
    detail = if (length(faults) > 0) paste(faults, collapse = "; ") else detail
  )
}

# A list of the code's `value` or `error`, and the `warnings` on the way.
fuzz_observe <- function(code) {
  warnings <- list()
  result <- tryCatch(
    withCallingHandlers(
      list(value = suppressMessages(code)),
      warning = function(w) {
        warnings[[length(warnings) + 1]] <<- w
        invokeRestart("muffleWarning")
      }
    ),
    error = function(e) list(error = e)
  )
  c(result, list(warnings = warnings))
}

# What is wrong with a result. A case may give the pattern `cause`, which a
# refusal must match, the `draws` that a fit must have, and constraints that
# each of its draws `holds`.
fuzz_faults <- function(result, case = list()) {
  said <- vapply(result$warnings, conditionMessage, "")
  ours <- vapply(result$warnings, inherits, TRUE, "ogive_warning") |
    grepl("Pareto|tail samples", said)
  faults <- sprintf("foreign warning: %s", unique(said[!ours]))
  if (!is.null(result$error)) {
    message <- conditionMessage(result$error)
    return(c(faults, if (!inherits(result$error, "ogive_error")) {
      paste("foreign error:", message)
    } else if (!grepl(case$cause %||% "[a-z]", message, ignore.case = TRUE)) {
      sprintf("does not name %s: %s", case$cause, message)
    }))
  }
  if (!inherits(result$value, "ogive_fit")) {
    return(c(faults, if (has_nan(result$value) && length(said) == 0) "NaN"))
  }
  draws <- result$value$draws
  undefined <- names(which(!apply(is.finite(draws), 3, all)))
  announced <- vapply(result$warnings, inherits, TRUE, "ogive_undefined_draws")
  c(
    faults,
    if (length(undefined) > 0 && !any(announced)) {
      paste("silent NaN in", toString(undefined))
    },
    if (!is.null(case$draws) && !identical(draws, case$draws)) "other draws",
    sprintf("broken: %s", Filter(\(x) is_broken(x, result$value), case$holds))
  )
}

# Whether some draw of a fit breaks a constraint, which is given as text.
is_broken <- function(constraint, fit) {
  model <- fit$model
  sides <- strsplit(constraint, " (==|<|>) ")[[1]]
  model$defined <- rbind(
    model$defined, data.frame(name = c("left", "right"), expression = sides)
  )
  draws <- fit$draws[, , names(free_parameters(model)), drop = FALSE]
  values <- defined_draws(model, matrix(draws, prod(dim(draws)[1:2])))
  gap <- values[, "left"] - values[, "right"]
  excess <- switch(sub(".* (==|<|>) .*", "\\1", constraint),
    "==" = abs(gap), "<" = gap, ">" = -gap
  )
  any(excess > 1e-6 * (1 + abs(values[, "left"])), na.rm = TRUE)
}

has_nan <- function(x) {
  if (is.list(x)) {
    return(any(vapply(x, has_nan, TRUE)))
  }
  is.double(x) && any(is.nan(x))
}

# What is wrong with the functions that read a fit.
fuzz_reports <- function(fit, data) {
  on_cpu <- function(f, ...) f(fit, ..., seed = 1, device = "cpu", cores = 1)
  if (!is.data.frame(data)) data <- NULL
  mangled <- data %||% fuzz_frame()
  name <- fuzz_one(names(stored_data(fit$model)))
  mangled[[name]] <- fuzz_column(mangled[[name]] %||% mangled[[1]])
  reports <- alist(
    summary = utils::capture.output(summary(fit, standardized = TRUE)),
    loo = on_cpu(loo::loo, samples = 16)$pointwise[, "elpd_loo"],
    predict = on_cpu(
      predict, data,
      fuzz_pick("scores", "intervals", "probabilities", "imputed"),
      ndraws = 10
    ),
    posterior_predict = posterior_predict(fit, ndraws = 2, seed = 1),
    predictive_p_values = on_cpu(predictive_p_values, ndraws = 2),
    scoring = on_cpu(
      predict,
      type = fuzz_pick("reliability", "sum_scores"), ndraws = 10
    ),
    newdata = on_cpu(predict, mangled),
    standardized = standardized(fit),
    latent_means = latent_means(fit),
    align_groups = fuzz_aligned(fit),
    rotate_fit = rotate_fit(fit, "oblimin"),
    conditional_probabilities = conditional_probabilities(
      fit, fuzz_one(fit$model$variables$name),
      type = fuzz_pick("categories", "mean"), ndraws = 5
    ),
    item_fit = utils::capture.output(on_cpu(
      item_fit, fuzz_pick("items", "rest_scores", "pairs"),
      ndraws = 3
    )),
    person_fit = utils::capture.output(on_cpu(person_fit, ndraws = 3)),
    simple_slopes = simple_slopes(fit, standardized = fuzz_pick(TRUE, FALSE)),
    dif_scan = utils::capture.output(dif_scan(
      fit, fuzz_pick(~v, c("g", "u"), name, fuzz_junk()),
      fuzz_pick(data, data, mangled),
      ndraws = 5
    )),
    omega_reliability = omega_reliability(fit),
    residuals = residuals(fit, fuzz_pick("polychoric", "bivariate"), seed = 1),
    fit_indices = fit_indices(fit, seed = 1),
    log_prior_draws = log_prior_draws.ogive_fit(fit),
    evidence = if (rlang::is_installed("bridgesampling")) fuzz_evidence(fit),
    plot = if (rlang::is_installed("ggplot2")) {
      length(ggplot2::ggplot_build(plot(fit, fuzz_pick(
        "trace", "intervals", "prior", "paths", "curves", "test_information",
        "standard_error", "map", "residuals"
      ))))
    }
  )
  here <- environment()
  unlist(lapply(names(reports), function(name) {
    faults <- fuzz_faults(fuzz_observe(eval(reports[[name]], here)))
    sprintf("%s(): %s", name, faults)
  }))
}

# A longer fit's marginal likelihood, and one of its Savage-Dickey ratios.
fuzz_evidence <- function(fit) {
  if (count_free(fit$model) > 40) {
    return(NULL)
  }
  fit <- extend_fit(fit, 200, "cpu", cores = 1)
  found <- bridgesampling::bridge_sampler(fit, device = "cpu", cores = 1)
  table <- fit$model$table
  tested <- table$name[table$parameter > 0 & table$kind != "threshold"]
  list(found[c("logml", "se")], savage_dickey(fit, fuzz_one(c(tested, "x"))))
}
