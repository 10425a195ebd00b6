#' The effect of a covariate or a factor on the answers
#'
#' Gives the probability of each answer, or the expected answer, at some values
#' of one predictor.
#'
#' A *covariate* is set to each value. Its contrasts and the products that the
#' syntax writes with `:` follow, and it acts through all paths, direct or not.
#' A product or a square that you computed yourself is just another covariate.
#'
#' A *factor* is measured in standard deviations from its mean in the first
#' group. The result describes the persons who have that value, among whom other
#' factors vary, as in the curves of [plot()][plot.ogive_fit]. Groups share that
#' scale only as far as the model ties their loadings and intercepts.
#'
#' Factors and residuals are integrated out. Covariates that `at` does not name
#' are at their group's means, and so are their contrasts and products. A group
#' has no rows for an item that the model leaves out there.
#'
#' In a moderated model, loadings and SDs follow the covariates too. A product
#' of factors is not integrated out, so an item that it bears on can be
#' described only along its one factor; see [simple_slopes()].
#'
#' @inheritParams standardized
#' @param predictor String: a factor, or a covariate by its name in the data.
#' @param values Vector: the predictor's values, on the data's own codes. By
#'   default -2 to 2 for a factor, all levels of a covariate that has levels, or
#'   else its 5th, 25th, 50th, 75th and 95th percentiles.
#' @param ... Must be empty.
#' @param at Named list: one value for each of some other covariates.
#' @param type String: `"categories"` for the probability of each answer to an
#'   ordinal item, or `"mean"` for the expected answer to any item. Categories
#'   that are not numbers count from 1, and logicals are 0 and 1. A nominal item
#'   has no expected answer.
#' @param contrast Logical: give the changes from the first of `values`?
#' @param items Character vector. By default, those to which the predictor has a
#'   path, direct or not.
#' @param groups Character or integer vector: the groups' labels or numbers.
#' @param ndraws Integer: how many evenly spaced draws to use, or `NULL` for
#'   all.
#' @return A data frame of class `ogive_conditional`, with `item`, `group`,
#'   `category` (unless `type = "mean"`), the predictor's `value`, `name`, the
#'   posterior mean `estimate`, `sd`, and the equal-tailed interval from `lower`
#'   to `upper`. With `summary = FALSE`, a [posterior::draws_matrix].
#'
#'   `plot()` gives a ggplot of at most 30 panels: one for each item, or for
#'   each item and group where groups would hide each other.
#' @examples
#' model <- "f =~ a + b + c + d; f ~ age"
#' data <- simulate_sem("f =~ a + b + c + d; f ~ 0.5*age", 300, seed = 1)
#' data <- ordinalize(data, 3, vars = c("a", "b", "c", "d"))
#' fit <- osem(model, data, TRUE, seed = 1, device = "cpu", cores = 2)
#' conditional_probabilities(fit, "age", c(-1, 1), items = "a")
#' conditional_probabilities(fit, "f", 0:1, type = "mean", contrast = TRUE)
#' @export
conditional_probabilities <- function(fit, predictor, values = NULL, ...,
                                      at = NULL, type = "categories",
                                      contrast = FALSE, items = NULL,
                                      groups = NULL, level = 0.95,
                                      ndraws = 500, summary = TRUE) {
  check_fit(fit)
  check_no_more(..., .known = names(formals()))
  check_choice(type, c("categories", "mean"))
  check_flag(contrast)
  check_proportion(level)
  check_flag(summary)
  model <- fit$model
  if (any(!is.na(model$variables[["slope_on"]]))) {
    abort("A random slope gives each cluster its own probabilities; use
           {.fn predict} with {.arg newdata} and {.val probabilities}.")
  }
  if (!is.null(model[["moments"]])) {
    check_real_persons(model, "conditional_probabilities")
  }
  if (missing(predictor)) predictor <- NULL
  setting <- read_predictor(model, predictor, values, at)
  if (contrast && length(setting$values) < 2) {
    abort("A {.arg contrast} needs two {.arg values} or more.")
  }
  items <- affected_items(model, setting, items, type)
  known <- if (is.numeric(groups)) seq_along(model$groups) else model$groups
  check_among(groups, known, "groups")
  steady <- steady_directions(model, spaced_draws(fit, ndraws))
  parts <- lapply(which(known %in% (groups %||% known)), function(group) {
    conditional_answers(steady$model, steady$draws, group, items, setting, type)
  })
  rows <- do.call(rbind, lapply(parts, `[[`, "rows"))
  if (is.null(rows)) {
    abort("The chosen groups never saw those items; choose other {.arg groups}
           or {.arg items}.")
  }
  draws <- do.call(cbind, lapply(parts, `[[`, "draws"))
  if (contrast) {
    first <- rows$value == setting$values[1]
    draws <- draws - draws[, which(first)[cumsum(first)], drop = FALSE]
    draws <- draws[, !first, drop = FALSE]
    rows <- rows[!first, ]
  }
  result <- report_quantities(
    fit, list(rows = rows, draws = draws), level, summary,
    bounded = all(items %in% names(model$codes))
  )
  if (!summary) {
    return(result)
  }
  report_table(
    result, "ogive_conditional", fit, level,
    predictor = predictor, latent = setting$latent, at = at,
    baseline = if (contrast) setting$values[1]
  )
}

#' The items to describe
#'
#' @param setting List from `read_predictor()`.
#' @inheritParams conditional_probabilities
#' @noRd
affected_items <- function(model, setting, items, type) {
  all <- model$variables$name[setdiff(item_columns(model), held_columns(model))]
  check_among(items, all, "items")
  reach <- reached_variables(direct_sources(model))
  reached <- all[rowSums(reach[all, setting$columns, drop = FALSE]) > 0]
  chosen <- unique(items) %||% reached
  if (length(chosen) == 0) {
    abort("{.val {setting$predictor}} has no path to an item; name some in
           {.arg items}.")
  }
  continuous <- if (type == "categories") setdiff(chosen, names(model$codes))
  if (length(continuous) > if (is.null(items)) length(chosen) - 1 else 0) {
    abort(c(
      "Continuous items have no categories: {first_few(continuous)}.",
      i = "Use {.code type = \"mean\"}."
    ))
  }
  nominal <- if (type == "mean") intersect(chosen, nominal_names(model))
  if (length(nominal) > if (is.null(items)) length(chosen) - 1 else 0) {
    abort(c(
      "Nominal items have no expected answer: {first_few(nominal)}.",
      i = "Use {.code type = \"categories\"}."
    ))
  }
  chosen <- setdiff(chosen, c(continuous, nominal))
  check_normal_given(model, chosen, if (setting$latent) setting$predictor)
  chosen
}

#' One group's probabilities or means, in each draw
#'
#' @inheritParams affected_items
#' @return The `quantities` of [report_quantities()], in which the predictor's
#'   value changes fastest; or `NULL` if the group has none of the items.
#' @noRd
conditional_answers <- function(model, draws, group, items, setting, type) {
  absent <- model$variables$name[undescribed(model)[, group]]
  items <- setdiff(items, absent)
  if (length(items) == 0 || setting$predictor %in% absent) {
    return(NULL)
  }
  covariates <- set_covariates(model, group, setting)
  # Moderation gives each value of a covariate its own variances.
  apart <- is_moderated(model) && !setting$latent
  sets <- split(seq_along(setting$values), seq_along(setting$values) * apart)
  responses <- lapply(sets, function(j) {
    latent_given(model, group, items, setting, covariates[, j, drop = FALSE])
  })
  families <- item_families(model$variables)
  describe <- function(latent, item) {
    mean <- latent$mean[item, ]
    codes <- model$codes[[item]]
    if (is.null(codes)) {
      return(cbind((model$scaling$center[group, item] %||% 0) +
        (model$scaling$scale[group, item] %||% 1) * mean))
    }
    sd <- latent$sd[[item]]
    chances <- families[[item]]$probabilities(
      mean, sd, latent$own[[item]], own_sd(sd, latent$residual[[item]])
    )
    if (is.character(codes)) codes <- seq_along(codes)
    if (type == "mean") chances %*% codes else chances
  }
  values <- lapply(seq_len(nrow(draws)), function(d) {
    latent <- lapply(responses, function(given) given(draws[d, ]))
    unlist(use.names = FALSE, lapply(items, function(item) {
      do.call(rbind, lapply(latent, describe, item))
    }))
  })
  list(
    rows = answer_rows(model, group, items, setting, type),
    draws = do.call(rbind, values)
  )
}

#' A function from a draw to the items' latent responses under a setting
#'
#' @inheritParams conditional_answers
#' @param covariates Numeric matrix from `set_covariates()`, whose columns are
#'   alike if the model is moderated.
#' @return A function that gives their `mean`, as a matrix of items by the
#'   predictor's values, their `sd`, and the items' `own` parameters and
#'   `residual` variances.
#' @noRd
latent_given <- function(model, group, items, setting, covariates) {
  held <- held_columns(model)
  parts <- c("mean", "total", "residual", "thresholds")
  moments_of <- if (is_moderated(model)) {
    held_moments(model, group, parts, covariates[, 1])
  } else {
    implied_moments(model, group, parts)
  }
  reference_of <- implied_moments(model, 1L, c("mean", "variance"))
  factor <- if (setting$latent) setting$predictor
  function(draw) {
    moments <- moments_of(draw)
    total <- moments$total[c(items, factor), , drop = FALSE]
    means <- moments$mean[c(items, factor)] +
      total[, held, drop = FALSE] %*% (covariates - moments$mean[held])
    total[, held] <- 0
    joint <- total %*% tcrossprod(moments$residual, total)
    variances <- diag(joint)
    if (setting$latent) {
      if (!joint[factor, factor] > 0) {
        abort("{.val {factor}} has no variance given the covariates; choose one
               of those as the {.arg predictor}.")
      }
      reference <- reference_of(draw)
      targets <- reference$mean[[factor]] +
        sqrt(reference$variance[[factor]]) * setting$values
      slopes <- joint[, factor] / joint[factor, factor]
      means <- means + outer(slopes, targets - means[factor, ])
      variances <- variances - slopes * joint[, factor]
    }
    list(
      mean = means, sd = sqrt(pmax(variances, 0)), own = moments$thresholds,
      residual = diag(moments$residual)
    )
  }
}

# The rows that `conditional_answers()` gives.
answer_rows <- function(model, group, items, setting, type) {
  values <- setting$values
  do.call(rbind, lapply(items, function(item) {
    codes <- if (type == "mean") "" else as.character(model$codes[[item]])
    rows <- data.frame(
      item,
      group = model$groups[group], category = rep(codes, each = length(values)),
      value = if (is.numeric(values)) values else factor(values, values)
    )
    answer <- if (type == "mean") item else paste0(item, "=", rows$category)
    rows$name <- grouped_names(
      sprintf("%s|%s=%s", answer, setting$predictor, rows$value),
      rep(group, nrow(rows))
    )
    rows[type != "mean" | names(rows) != "category"]
  }))
}

#' What a table of conditional answers holds
#'
#' @param x An `ogive_conditional`.
#' @return A list of strings: `quantity`, `predictor`, and what is `held`.
#' @noRd
conditional_labels <- function(x) {
  quantity <- if (is.null(x[["category"]])) "Expected answer" else "Probability"
  predictor <- attr(x, "predictor")
  at <- vapply(attr(x, "at"), format_values, "")
  at <- toString(sprintf("%s = %s", names(at), at))
  baseline <- attr(x, "baseline")
  list(
    quantity = paste0(quantity, sprintf(
      ": change from %s = %s", predictor, format_values(baseline)
    )),
    predictor = paste0(predictor, if (attr(x, "latent")) " (in SDs)"),
    held = if (at != "") paste0(", at ", at)
  )
}

format_values <- function(x) as.character(if (is.double(x)) signif(x, 4) else x)

# The same, but values that differ never look alike.
distinct_values <- function(x) {
  make.unique(format_values(unique(x)))[match(x, unique(x))]
}

#' @rdname conditional_probabilities
#' @param x An `ogive_conditional`.
#' @param digits Integer: the number of decimals.
#' @export
print.ogive_conditional <- function(x, ..., digits = 2) {
  check_format(x)
  if (!is_whole_table(x)) {
    return(NextMethod())
  }
  labels <- conditional_labels(x)
  shown <- x
  shown$value <- distinct_values(x$value)
  keys <- c("item", if (any(x$group != "")) "group", "category")
  title <- paste0(labels$quantity, ", by ", labels$predictor, labels$held)
  print_intervals(shown, title, intersect(keys, names(x)), "value", digits)
  invisible(x)
}
