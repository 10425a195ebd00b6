#' Simple slopes of an interaction
#'
#' Gives the slope of an outcome on a predictor at some values of a moderator,
#' for a product such as `y ~ f:g`, `y ~ f:f` or `x ~ f:age`; see
#' [ogive_moderation]. The slopes are computed in each draw.
#'
#' A slope is the direct effect: the derivative of the outcome's equation, with
#' its other predictors at their group's means. For a square it is the tangent's
#' slope. An ordinal item stands for its latent response or linear predictor;
#' [conditional_probabilities()] gives its answers.
#'
#' A moderator that is a covariate takes the data's own codes. Any other is
#' measured in standard deviations from its mean in the first group.
#'
#' @inheritParams conditional_probabilities
#' @param outcome,predictor,moderator Strings: the variables in
#'   `outcome ~ predictor:moderator`, in either order of the last two. Leave out
#'   those that the model leaves no doubt about; the predictor is then the
#'   product's first factor. A covariate can be the predictor if it is numeric
#'   and in no product with other covariates.
#' @param values Vector: the moderator's values. By default -1, 0 and 1 for a
#'   factor, all levels of a covariate that has levels, or else its 5th, 25th,
#'   50th, 75th and 95th percentiles.
#' @param ... Must be empty, except in `print()`.
#' @param standardized Logical: measure the outcome and the predictor in their
#'   standard deviations in each group, as [standardized()] does?
#' @return A data frame of class `ogive_slopes`, with `outcome`, `predictor`,
#'   `moderator`, `group`, the moderator's `value`, `name`, the posterior mean
#'   `estimate`, `sd`, and the equal-tailed interval from `lower` to `upper`.
#'   With `summary = FALSE`, a [posterior::draws_matrix].
#'
#'   `plot()` gives a ggplot.
#' @examples
#' model <- "f =~ a + b + c; f ~ age; y ~ f + age + f:age"
#' data <- simulate_sem("f =~ a + b + c + y; f ~ 0.3*age", 200, seed = 1)
#' data$y <- data$y + 0.3 * data$age * data$a
#' fit <- osem(model, data, seed = 1, device = "cpu", cores = 2)
#' slopes <- simple_slopes(fit, values = -1:1, ndraws = 500)
#' slopes
#' if (rlang::is_installed("ggplot2")) plot(slopes)
#' @export
simple_slopes <- function(fit, outcome = NULL, predictor = NULL,
                          moderator = NULL, values = NULL, ..., at = NULL,
                          standardized = FALSE, groups = NULL, level = 0.95,
                          ndraws = NULL, summary = TRUE) {
  check_fit(fit)
  check_no_more(..., .known = names(formals()))
  check_flag(standardized)
  check_proportion(level)
  check_flag(summary)
  model <- fit$model
  term <- chosen_interaction(model, list(
    outcome = outcome, predictor = predictor, moderator = moderator
  ))
  setting <- moderator_setting(model, term, values, at)
  known <- if (is.numeric(groups)) seq_along(model$groups) else model$groups
  check_among(groups, known, "groups")
  point <- draw_scales(model, spaced_draws(fit, ndraws))
  named <- match(c(term$outcome, term$predictor), model$variables$name)
  described <- colSums(undescribed(model)[named, , drop = FALSE]) == 0
  groups <- which(known %in% (groups %||% known) & described)
  if (length(groups) == 0) {
    abort("The chosen groups lack those variables; choose other {.arg groups}.")
  }
  parts <- lapply(groups, function(group) {
    group_slopes(model, point, group, term, setting, standardized, level)
  })
  gather <- function(name, bind) do.call(bind, lapply(parts, `[[`, name))
  slopes <- list(rows = gather("rows", rbind), draws = gather("draws", cbind))
  result <- report_quantities(fit, slopes, level, summary)
  if (!summary) {
    return(result)
  }
  report_table(
    result, "ogive_slopes", fit, level,
    latent = setting$latent, at = at, standardized = standardized,
    lines = gather("lines", rbind)
  )
}

#' The simple slopes that a model has
#'
#' @return A data frame of `outcome`, `predictor`, `moderator`, and whether the
#'   predictor is the product's `first` factor.
#' @noRd
model_interactions <- function(model) {
  table <- model$table
  table <- table[table$kind == "product" & is_live(table), ]
  names <- model$variables$name
  sources <- covariate_sources(model)
  found <- lapply(seq_len(nrow(table)), function(i) {
    factor <- names[table$col[i]]
    by <- names[table$by[i]]
    held <- table$by[i] %in% held_columns(model)
    moderators <- if (held) names(Filter(\(x) by %in% x, sources)) else by
    turns <- if (!held || identical(sources[[by]], by)) by
    data.frame(
      outcome = rep(table$lhs[i], length(c(moderators, turns))),
      predictor = c(rep(factor, length(moderators)), turns),
      moderator = c(moderators, rep(factor, length(turns))),
      first = rep(c(TRUE, FALSE), c(length(moderators), length(turns)))
    )
  })
  found <- do.call(rbind, found)
  found[!duplicated(found[1:3]), ]
}

#' @param given Named list: what the user gave as `outcome`, `predictor` and
#'   `moderator`.
#' @return One row of `model_interactions()`.
#' @noRd
chosen_interaction <- function(model, given) {
  all <- model_interactions(model)
  if (NROW(all) == 0) {
    abort(c(
      "The model has no product with a factor, so it has no simple slopes.",
      i = "Add one, as in {.code y ~ f:g} or {.code y ~ f:age}."
    ))
  }
  found <- all
  for (role in names(Filter(Negate(is.null), given))) {
    if (!rlang::is_string(given[[role]])) {
      abort("{.arg {role}} must be one variable's name, or {.code NULL}.")
    }
    found <- found[found[[role]] == given[[role]], ]
  }
  if (any(found$first) && is.null(c(given$predictor, given$moderator))) {
    found <- found[found$first, ]
  }
  if (nrow(found) != 1) {
    abort(c(
      "{.arg outcome}, {.arg predictor} and {.arg moderator} must choose one
       product of the model, and they fit {nrow(found)}.",
      i = "Choose from {first_few(do.call(sprintf, c('%s ~ %s:%s',
           unname(if (nrow(found) > 0) found[1:3] else all[1:3]))), 12)}."
    ))
  }
  found
}

#' The moderator's values, and those of other covariates
#'
#' @param term Data frame from `chosen_interaction()`.
#' @inheritParams simple_slopes
#' @return A list like that of `read_predictor()`.
#' @noRd
moderator_setting <- function(model, term, values, at) {
  if (any(c(term$predictor, term$moderator) %in% names(at))) {
    abort("{.arg at} is for covariates other than the {.arg predictor} and the
           {.arg moderator}; give the moderator's in {.arg values}.")
  }
  if (term$moderator %in% names(covariate_sources(model))) {
    return(read_predictor(model, term$moderator, values, at))
  }
  values <- check_values(values %||% -1:1, 0, term$moderator)
  factor <- model$variables$name[model$variables$kind == "latent"][1]
  read_predictor(model, factor, values, at)
}

#' One group's slopes, and the lines that they are the slopes of
#'
#' @param point List from [draw_scales()].
#' @param setting List from `moderator_setting()`.
#' @inheritParams moderator_setting
#' @return The `quantities` of [report_quantities()], and `lines`: a data frame
#'   of the outcome `along` the predictor, in SDs as for a moderator.
#' @noRd
group_slopes <- function(model, point, group, term, setting, standardized,
                         level) {
  place <- lapply(term[1:3], match, model$variables$name)
  moment <- function(part, variables, g = group) {
    point[[part]][, stacked_index(model, variables, g), drop = FALSE]
  }
  at_sds <- function(variable, z) {
    moment("mean", variable, 1L) + z * sqrt(moment("variance", variable, 1L))
  }
  sd_of <- function(v) if (standardized) sqrt(moment("variance", v)) else 1
  equation <- outcome_equation(model, point$values, place$outcome, group)
  covariates <- set_covariates(model, group, setting)
  grid <- seq(-2, 2, by = 0.2)
  each <- lapply(seq_along(setting$values), function(j) {
    x <- moment("mean", seq_len(nrow(model$variables)))
    x[, held_columns(model)] <- rep(covariates[, j], each = nrow(x))
    if (setting$latent) {
      x[, place$moderator] <- at_sds(place$moderator, setting$values[j])
    }
    height <- function(value) {
      x[, place$predictor] <- value
      equation(x) / sd_of(place$outcome)
    }
    # A central difference is exact for a quadratic.
    step <- sqrt(moment("variance", place$predictor))
    step[step == 0] <- 1
    here <- x[, place$predictor]
    slope <- (height(here + step) - height(here - step)) / (2 * step)
    line <- lapply(grid, function(z) height(at_sds(place$predictor, z)))
    list(
      slope = slope * sd_of(place$predictor),
      line = interval_table(do.call(cbind, line), level)
    )
  })
  values <- setting$values
  rows <- data.frame(
    term[1:3],
    group = model$groups[group],
    value = if (is.numeric(values)) values else factor(values, values),
    name = grouped_names(
      paste0(do.call(sprintf, c("%s~%s|%s=", unname(term[1:3]))), values),
      rep(group, length(values))
    ),
    row.names = NULL
  )
  list(
    rows = rows, draws = do.call(cbind, lapply(each, `[[`, "slope")),
    lines = data.frame(
      rows[rep(seq_along(values), each = length(grid)), -(1:3)],
      along = grid, do.call(rbind, lapply(each, `[[`, "line")), row.names = NULL
    )
  )
}

#' A variable's mean, as a function of all that predict it
#'
#' @param values Numeric matrix: draws by rows of the table.
#' @param variable Integer: a row of `model$variables`.
#' @return A function from a matrix of draws by variables, to a vector.
#' @noRd
outcome_equation <- function(model, values, variable, group) {
  table <- model$table
  rows <- which(
    table$row == variable & table$group == group & is_live(table) &
      table$kind %in% c("intercept", "path", "product")
  )
  first <- table$col[rows] * (table$kind[rows] != "intercept")
  second <- second_sources(table)[rows]
  function(x) {
    x <- cbind(1, x)
    rowSums(values[, rows, drop = FALSE] * x[, first + 1] * x[, second + 1])
  }
}

#' What a table of simple slopes holds
#'
#' @param x An `ogive_slopes`.
#' @return A list of strings: `quantity`, `moderator`, and what is `held`.
#' @noRd
slope_labels <- function(x) {
  at <- vapply(attr(x, "at"), format_values, "")
  at <- toString(sprintf("%s = %s", names(at), at))
  list(
    quantity = sprintf(
      "%s of %s on %s",
      if (attr(x, "standardized")) "Standardized slope" else "Slope",
      x$outcome[1], x$predictor[1]
    ),
    moderator = paste0(x$moderator[1], if (attr(x, "latent")) " (in SDs)"),
    held = if (at != "") paste0(", at ", at)
  )
}

#' @rdname simple_slopes
#' @param x An `ogive_slopes`.
#' @param digits Integer: the number of decimals.
#' @export
print.ogive_slopes <- function(x, ..., digits = 2) {
  check_format(x)
  if (!is_whole_table(x)) {
    return(NextMethod())
  }
  labels <- slope_labels(x)
  shown <- x
  shown$value <- distinct_values(x$value)
  shown$quantity <- "slope"
  title <- paste0(labels$quantity, ", by ", labels$moderator, labels$held)
  keys <- c(if (any(x$group != "")) "group", "value")
  print_intervals(shown, title, keys, "quantity", digits)
  invisible(x)
}
