#' Fit again with changes
#'
#' Fits a model again with other syntax, data, options or sampler settings.
#' Whatever is not given stays as it was, the seed included, so an update that
#' changes nothing gives the same draws.
#'
#' A fit holds the columns that its model uses, and `update()` takes the data
#' from there. It never looks for the original data frame, so it works on a fit
#' from [readRDS()] and is not affected by later changes to that data frame.
#' Give `data` if the new model needs other columns.
#'
#' * New `data` are read afresh, with their own categories and groups. The items
#'   that were ordinal stay so. If the model gains responses that are whole
#'   numbers, `ordered` must say which of all responses are ordinal.
#' * An argument replaces its earlier value, and `NULL` restores the default:
#'   `seed = NULL` draws a new seed, and `group = NULL` pools the groups and
#'   drops the options that need them. The settings in `control` and `bcontrol`
#'   are replaced one by one.
#' * A modifier in `add` replaces the earlier one of its kind on that parameter,
#'   and a value or `NA` takes the parameter out of the ties in the syntax. So
#'   `add = "f =~ c(NA, NA)*x2"` frees a loading that a step of
#'   [invariance_ladder()] has tied.
#' * `scale` is a part of the syntax, as `~sd~` statements. So a new `scale`
#'   replaces the lines that each hold one of those, and a new `model` has none
#'   but its own.
#' * Starting values in `inits` are kept only while the model, its options, the
#'   data and the number of chains are.
#' * If the fit's device is not on this machine, `"auto"` takes its place.
#'
#' @param object An `ogive_fit`, from [ocfa()].
#' @param model Character vector: new syntax. Or an [ogive_model()], to be
#'   fitted with this fit's sampler settings.
#' @param ... Other arguments of [ocfa()] and [ogive_model()], by name.
#' @param add Character vector: syntax to append to the model.
#' @param data Data frame, or matrix with column names: new data.
#' @return An `ogive_fit`, or with `do.fit = FALSE` an [ogive_model()].
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 200, seed = 1), 3)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' coef(update(fit, add = "a ~~ b", std.lv = TRUE))
#' @importFrom stats update
#' @export
update.ogive_fit <- function(object, model = NULL, ..., add = NULL,
                             data = NULL) {
  check_format(object)
  changes <- with_dotted_names(list(...))
  if (any(rlang::names2(changes) == "")) {
    abort("Arguments after {.arg model} must be named.")
  }
  check_text_option(add, "add")
  if (inherits(model, "formula") && "." %in% all.vars(model)) {
    abort("{.arg model} must be text in lavaan's syntax; to add to the fitted
           model, use {.arg add}.")
  }
  same <- is.null(model) && is.null(add) && is.null(data) &&
    !any(names(changes) %in% names(formals(ogive_model)))
  described <- if (same) {
    list(model = object$model)
  } else if (inherits(model, "ogive_model")) {
    if (!is.null(add)) {
      abort("{.arg add} cannot be used with a model that is already built.")
    }
    c(list(model = model), if (!is.null(data)) list(data = data))
  } else {
    syntax <- object$model$syntax
    if ("scale" %in% names(changes)) {
      line <- "\n[^\\s;]+ ~sd~ [^\\s;]+(?=\n|$)"
      syntax <- gsub(line, "", syntax, perl = TRUE)
    }
    given <- unpack_model(c(
      list(model = model %||% syntax, data = data), changes
    ))
    changes <- given[!names(given) %in% c("model", "data")]
    kept_model(object, amend_syntax(given$model, add), data, changes)
  }
  arguments <- c(described, updated_settings(object, changes, same))
  # NULL stands for the default, which is what an absent argument gets.
  fit <- do.call(ocfa, Filter(Negate(is.null), arguments), quote = TRUE)
  if (inherits(fit, "ogive_fit") && !inherits(model, "ogive_model")) {
    fit["data_name"] <- list(
      if (is.null(data)) object$data_name else plain_name(substitute(data))
    )
  }
  fit
}

#' The arguments that describe the updated model, except those that change
#'
#' @param syntax Character vector: the new model.
#' @param data What the user gave as `data`, or `NULL`.
#' @param changes Named list: the `...` of [update.ogive_fit()].
#' @return A named list of arguments of [ocfa()].
#' @noRd
kept_model <- function(fit, syntax, data, changes) {
  model <- fit$model
  parsed <- parse_syntax(syntax)
  roles <- variable_roles(parsed)
  options <- kept_options(model$options, changes, "~*~" %in% parsed$terms$op)
  moments <- if (is.null(data)) model[["moments"]]
  if (length(c(moments, changes[["sample.cov"]])) > 0) {
    if (!is.null(changes[["sample.cov"]])) moments <- NULL
    kept <- c(list(model = syntax), moments, options)
    return(kept[setdiff(names(kept), names(changes))])
  }
  if (!is.null(data) && !is.null(options[["design"]]) &&
    !"design" %in% names(changes) && !is_survey_object(data)) {
    abort(c(
      "The fit's {.arg design} may not match the rows of new {.arg data}.",
      i = "Give the {.arg design} again, which holds the data."
    ))
  }
  if (is_survey_object(data)) options$design <- data
  data <- design_data(if (is_survey_object(data)) data) %||% data %||%
    design_data(changes[["design"]])
  sets <- data
  if (is.null(data)) {
    sets <- data <- stored_data(model)
    made <- c(names(data), unlist(model[["design"]]$columns))
    needed <- unlist(term_parts(setdiff(roles$observed, made)))
    columns <- Filter(is.character, changes[c("group", survey_columns)])
    check_stored(c(needed, unlist(columns)), data, fit$data_name)
    if (count_imputations(model) > 1) sets <- split(data, model$imputation)
  }
  data <- check_data_frame(stack_imputations(data)$data %||% data)
  if (!"ordered" %in% names(changes)) {
    check_new_responses(model, roles, data)
  }
  responses <- setdiff(roles$observed, roles$exogenous)
  present <- responses[!is.na(find_columns(data, responses))]
  kept <- c(
    list(
      model = syntax, data = sets,
      ordered = intersect(names(model$codes), present)
    ),
    options
  )
  kept[setdiff(names(kept), names(changes))]
}

#' The model options that still apply after some changes
#'
#' @param options Named list: a model's options.
#' @inheritParams kept_model
#' @param scaled Logical: does the new syntax have scale factors?
#' @return `options`, without those that followed from one that changes.
#' @noRd
kept_options <- function(options, changes, scaled) {
  if (options$auto.fix.first == !options$std.lv) {
    options$auto.fix.first <- NULL
  }
  if (!is_delta(options) && scaled) options$parameterization <- NULL
  if ("group" %in% names(changes)) {
    group <- check_text_option(changes[["group"]], "group")
    if (!identical(group, options[["group"]])) options$group.label <- NULL
    if (length(group) == 0) {
      options[c("group.equal", "group.partial")] <- NULL
      options$wiggle <- setdiff(options[["wiggle"]], group_equal_keywords)
    }
  }
  options
}

#' Stop if an update needs columns that the fit does not hold
#'
#' @param data Data frame from [stored_data()].
#' @param data_name String: what the original data were called, or `NULL`.
#' @noRd
check_stored <- function(needed, data, data_name) {
  absent <- setdiff(needed, c(names(data), ""))
  if (length(absent) > 0) {
    abort(c(
      "The fit holds only the columns that its model uses, and not
       {first_few(absent)}.",
      i = "Give the data too, as in {.code data = {data_name %||% 'my_data'}}."
    ))
  }
}

#' Stop at new responses that could be either ordinal or continuous
#'
#' @param model An `ogive_model`: the fitted one.
#' @param roles List from `variable_roles()`, for the new syntax.
#' @noRd
check_new_responses <- function(model, roles, data) {
  new <- setdiff(roles$observed, c(roles$exogenous, model$variables$name))
  new <- new[!grepl(":", new, fixed = TRUE)]
  columns <- Map(numbers_from_text, pull_columns(data, new), new)
  unclear <- new[vapply(columns, function(x) {
    are_whole_numbers(x[!is.na(x)])
  }, TRUE)]
  if (length(unclear) > 0 && length(model$codes) > 0) {
    abort(c(
      "New responses could be ordinal or continuous: {first_few(unclear)}.",
      i = "Name all the ordinal ones in {.arg ordered}, or use
           {.code ordered = TRUE}."
    ))
  }
}

#' The changes, with the sampler's settings that they leave alone
#'
#' @inheritParams kept_model
#' @param same_model Logical: are the model and the data as they were?
#' @return A named list of arguments of [ocfa()].
#' @noRd
updated_settings <- function(fit, changes, same_model) {
  settings <- (fit[["imputations"]][[1]] %||% fit)$settings
  control <- check_named_list(changes[["control"]], control_names, "control")
  changed <- c(
    names(changes), names(control),
    names(flatten_bcontrol(changes[["bcontrol"]], names(inert_fit_options())))
  )
  same_chains <- isTRUE(all.equal(
    changes[["n.chains"]] %||% settings$chains, settings$chains
  ))
  kept <- c(
    settings[c("burnin", "thin", "seed", "prisamp", control_names)],
    list(
      n.chains = settings$chains, sample = settings$sample * settings$thin,
      cores = min(settings$cores, parallelly::availableCores()),
      refresh = as.integer(settings$progress),
      device = if (!"device" %in% changed) present_device(settings$device),
      inits = if (same_model && same_chains && ncol(settings$inits) > 0) {
        t(settings$inits)
      }
    )
  )
  kept <- kept[setdiff(names(kept), changed)]
  in_control <- names(kept) %in% control_names
  changes$control <- c(control, kept[in_control])
  c(changes, kept[!in_control])
}

#' A device that was asked for earlier, if this machine has it
#'
#' @return `device`, or `"auto"`.
#' @noRd
present_device <- function(device) {
  if (device %in% c("auto", "cpu")) {
    return(device)
  }
  tryCatch(
    {
      requested_device(device, ogive_devices())
      device
    },
    ogive_error = function(error) {
      inform("The fit's device {.val {device}} is not here; using {.val auto}.")
      "auto"
    }
  )
}
