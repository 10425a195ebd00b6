# A moderated model at given covariates, where it is linear and normal unless
# two of its random variables multiply each other.

#' A function from draws to one group's moments, for persons alike in covariates
#'
#' @param parts Character vector, as for [implied_moments()].
#' @param values Numeric vector along `held_columns()`.
#' @noRd
held_moments <- function(model, group, parts, values) {
  held <- held_columns(model)
  table <- model$table
  # A covariate that is modelled becomes a constant.
  rows <- table$row %in% held | (is_covariance(table) & table$col %in% held)
  level <- (table$kind == "intercept") * values[match(table$row, held)]
  kept <- !rows[table$parameter > 0]
  model$table$parameter[rows] <- 0L
  model$table$value[rows] <- replace(level, is.na(level), 0)[rows]
  given <- rbind(values[match(covariate_columns(model), held)])
  solve <- implied_moments(
    model, group, parts,
    covariates = covariate_moments(given)
  )
  function(draw) solve(draw[kept])
}

# A group's means of `held_columns()`.
held_means <- function(model, group) {
  rows <- group_respondents(model)[[group]]
  weights <- person_weights(model)[rows]
  vapply(held_columns(model), function(j) {
    x <- model$responses[rows, j]
    if (all(is.na(x))) 0 else stats::weighted.mean(x, weights, na.rm = TRUE)
  }, 0)
}

# Which rows of the table multiply a factor by something other than a covariate.
is_curved_product <- function(model) {
  table <- model$table
  table$kind == "product" & is_live(table) &
    !second_sources(table) %in% held_columns(model)
}

#' What each variable depends on directly, for its mean or its SD
#'
#' @return A logical matrix like that of [joined_variables()].
#' @noRd
direct_sources <- function(model) {
  joined <- joined_variables(model, c("=~", "~", spread_operator))
  ends <- cbind(model$table$row, second_sources(model$table))
  joined[ends[is_live(model$table), , drop = FALSE]] <- TRUE
  joined
}

#' Stop at items that a product of factors keeps from being normal
#'
#' @param items Character vector.
#' @param factor String: a factor that is given, beside the covariates; or
#'   `NULL`.
#' @noRd
check_normal_given <- function(model, items, factor = NULL) {
  targets <- model$table$row[is_curved_product(model)]
  if (length(targets) == 0) {
    return(invisible())
  }
  direct <- direct_sources(model)
  direct[, held_columns(model)] <- FALSE
  reach <- reached_variables(direct)
  curved <- rowSums(reach[, targets, drop = FALSE]) > 0
  covaries <- joined_variables(model, "~~")
  behind <- colSums(reach[factor, , drop = FALSE]) > 0
  alone <- rowSums(direct[, !colnames(direct) %in% factor, drop = FALSE]) == 0 &
    rowSums(covaries[, behind, drop = FALSE]) == 0 &
    !seq_along(curved) %in% targets
  names <- model$variables$name
  refused <- intersect(items, names[!alone & (curved | any(curved[factor]))])
  if (length(refused) > 0) {
    abort(class = "ogive_nonlinear", c(
      "A product of factors bears on {first_few(refused)}, and cannot be
       integrated out.",
      i = "Choose other {.arg items}, or their own factor. For the product
           itself, use {.fn simple_slopes}."
    ))
  }
}

#' Stop at a moderated model, where one set of matrices is needed
#'
#' @param what String: the function's name.
#' @noRd
check_unmoderated <- function(model, what) {
  if (is_moderated(model)) {
    check_linear_normal(
      model, what,
      "Use `summary()`, `simple_slopes()` or `conditional_probabilities()`."
    )
  }
}
