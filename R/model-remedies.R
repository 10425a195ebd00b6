# What would identify a model. Each remedy is tried before it is proposed.

#' Advice that identifies a model
#'
#' A remedy is a function of a model and of the logical vector `loose`, which
#' marks its unidentified rows. It gives `NULL` if it does not apply, and
#' otherwise a list of the changed `table` and the string `advice`.
#'
#' @param found List from `find_trade_offs()`.
#' @param check Function from `trade_off_finder()`.
#' @return A character vector: steps that identify the model together.
#' @noRd
identification_remedies <- function(model, found, check) {
  remedies <- c(
    tie_group_thresholds, tie_wave_thresholds, set_factor_scales,
    drop_slope_variances, tie_two_loadings
  )
  advice <- character()
  for (remedy in remedies) {
    step <- remedy(model, found$sets > 0)
    left <- if (!is.null(step)) check(step$table)
    if (is.null(left) || length(left$surplus) >= length(found$surplus)) next
    model$table <- step$table
    found <- left
    advice <- c(advice, step$advice)
    if (all(found$sets == 0)) break
  }
  if (any(found$sets > 0)) {
    advice <- c(advice, fix_surplus(model, check)$advice %||% sprintf(
      "Fix %s at known values other than 0, or give them narrow priors.",
      first_few(model$table$name[found$surplus])
    ))
  }
  c(advice[1], sprintf("Then: %s", advice[-1]))
}

#' Add `"thresholds"` to `group.equal`
#'
#' @param loose Logical vector: the rows that are not identified.
#' @return A remedy's list, or `NULL`.
#' @noRd
tie_group_thresholds <- function(model, loose) {
  table <- model$table
  options <- model$options
  if (!"intercepts" %in% options$group.equal ||
    "thresholds" %in% options$group.equal ||
    !any(loose & table$op == "|" & table$group > 1L)) {
    return(NULL)
  }
  options$group.equal <- c(options$group.equal, "thresholds")
  syntax <- model_syntax(model)
  roles <- variable_roles(syntax)
  tied <- tryCatch(
    suppressMessages(tie_parameters(
      parameter_table(
        syntax, roles, model$variables, length(model$groups), options,
        unseen_items(model)
      ),
      syntax, roles, options
    )),
    ogive_error = function(error) NULL
  )
  if (is.null(tied)) {
    return(NULL)
  }
  table$parameter <- tied$parameter
  table$value <- ifelse(is.na(tied$fixed), table$value, tied$fixed)
  list(table = table, advice = paste(
    "Add \"thresholds\" to `group.equal`. Equal intercepts free the factors'",
    "means, but an ordinal item's location lies in its thresholds."
  ))
}

#' The growth factors of a model
#'
#' An intercept loads 1 on all its waves. A slope has the same waves, and a
#' fixed loading that is not 1.
#'
#' @return A list with an element for each intercept that has slopes: a list of
#'   the variables `intercept`, `slopes` and `waves`.
#' @noRd
growth_curves <- function(table) {
  loadings <- table[table$op == "=~" & table$group == 1L, ]
  waves <- split(loadings$row, loadings$col)
  factors <- as.integer(names(waves))
  fixed <- loadings$parameter == 0
  level <- !factors %in% loadings$col[!fixed | loadings$value != 1]
  timed <- factors %in% loadings$col[fixed]
  curves <- lapply(which(level & lengths(waves) > 1), function(k) {
    within <- vapply(waves, function(own) {
      all(own %in% waves[[k]]) && length(own) >= length(waves[[k]]) - 1
    }, TRUE)
    slopes <- factors[within & timed & (!level | lengths(waves) == 1)]
    list(intercept = factors[k], slopes = slopes, waves = waves[[k]])
  })
  Filter(function(curve) length(curve$slopes) > 0, unname(curves))
}

#' Give the ordinal waves of a growth curve one set of thresholds
#'
#' @inherit tie_group_thresholds params return
#' @noRd
tie_wave_thresholds <- function(model, loose) {
  table <- model$table
  lines <- character()
  for (curve in growth_curves(table)) {
    cuts <- which(table$op == "|" & table$row %in% curve$waves)
    means <- table$op == "~1" & table$row %in% c(curve$intercept, curve$slopes)
    codes <- code_union(model$codes[unique(table$lhs[cuts])])
    if (!any(loose & means) || is.null(codes) || !all(loose[cuts]) ||
      anyDuplicated(table$parameter[cuts[table$group[cuts] == 1L]]) > 0) {
      next
    }
    first <- cuts[match(table$col[cuts], table$col[cuts])]
    table$parameter[cuts] <- table$parameter[first]
    labels <- new_labels(model, paste0(table$lhs[cuts[1]], "_t"), length(codes))
    terms <- paste0(labels, "*t", seq_along(labels))[-length(codes)]
    lines <- c(lines, paste(
      paste(unique(table$lhs[cuts]), collapse = " + "), "|",
      paste(terms, collapse = " + ")
    ))
    origin <- which(means & table$row == curve$intercept & table$group == 1L)
    table <- fix_rows(table, origin, 0)
  }
  if (length(lines) > 0) {
    proposal(model, table, paste(
      "Ordinal waves need the same thresholds, and these take the place of the",
      "first mean."
    ), lines, which(table$parameter == 0 & model$table$parameter > 0))
  }
}

#' Fix the variance of each factor that nothing gives a scale
#'
#' @inherit tie_group_thresholds params return
#' @noRd
set_factor_scales <- function(model, loose) {
  table <- model$table
  loading <- is_loading(table)
  factor <- stacked_index(model, table$col, table$group)
  rows <- which(
    loose & is_variance(table) & factor %in% factor[loading] &
      !factor %in% factor[loading & !loose]
  )
  # Tied loadings carry a scale from one factor to the next.
  loading <- which(loading & loose)
  linked <- connected_components(
    stacked_index(model, nrow(model$variables), length(model$groups)),
    factor[loading], factor[tie_leaders(table)[loading]]
  )
  rows <- rows[!duplicated(linked[factor[rows]])]
  if (length(rows) > 0) {
    proposal(
      model, fix_rows(table, rows, 1),
      "A factor needs a scale: a fixed loading or a fixed variance."
    )
  }
}

#' Give everyone the same slope, where the waves are too few to tell them apart
#'
#' @inherit tie_group_thresholds params return
#' @noRd
drop_slope_variances <- function(model, loose) {
  table <- model$table
  slopes <- unlist(lapply(growth_curves(table), function(curve) {
    curve$slopes[seq_along(curve$slopes) >= length(curve$waves) - 1]
  }))
  slopes <- intersect(slopes, table$row[loose & is_variance(table)])
  if (length(slopes) > 0) {
    of_slope <- table$row %in% slopes | table$col %in% slopes
    rows <- which(table$kind == "covariance" & of_slope)
    proposal(model, fix_rows(table, rows, 0), paste(
      "The waves are too few to tell differences in growth from error. Add a",
      "wave, or let growth have no variance."
    ))
  }
}

#' Make the loadings equal where a factor has only two
#'
#' @inherit tie_group_thresholds params return
#' @noRd
tie_two_loadings <- function(model, loose) {
  table <- model$table
  loading <- which(is_loading(table))
  pairs <- split(loading, stacked_index(model, table$col, table$group)[loading])
  for (pair in pairs[lengths(pairs) == 2]) {
    number <- table$parameter[pair]
    value <- table$value[pair]
    if (!any(loose[pair]) || number[1] == number[2]) next
    if (any(number == 0)) {
      size <- abs(value[number == 0])
      table <- fix_rows(table, pair[number > 0], size * sign(value[number > 0]))
    } else if (prod(value) > 0) {
      table$parameter[table$parameter == number[2]] <- number[1]
    }
  }
  if (!identical(table, model$table)) {
    proposal(model, table, paste(
      "Two indicators alone do not identify a factor. Add a third, or give",
      "their loadings one size."
    ))
  }
}

#' Fix as few parameters as will do, the most dispensable first
#'
#' A path or covariance at 0 may cut a link that others need. Then loadings and
#' variances are fixed before those, at their starting values.
#'
#' @inheritParams identification_remedies
#' @return A remedy's list, or `NULL` if no such values identify the model.
#' @noRd
fix_surplus <- function(model, check) {
  table <- model$table
  role <- surplus_roles(model)
  value <- ifelse(role == "scale", signif(table$value, 2), 0)
  unit <- role %in% c("unit", "single ordinal")
  value[unit] <- ifelse(table$value[unit] < 0, -1, 1)
  first <- c("single", "single ordinal", "unit", "mean", "origin")
  links <- c("residual", "covariance", "covariate", "regression", "cross")
  # The first group sets scales and origins, and later terms are afterthoughts.
  place <- seq_along(role) * ifelse(role %in% links, -1, 1)
  for (rest in list(c(links, "scale"), c("scale", links))) {
    rank <- match(role, c(first, rest))
    rows <- check(table, order(rank, table$group, place))$surplus
    fixed <- fix_rows(table, rows, value[rows])
    fixed$fixed <- ifelse(fixed$parameter == 0, fixed$value, NA)
    fixed <- fix_rows(fixed, which(covaries_with_constant(fixed)), 0)
    if (isTRUE(unique(check(fixed)$sets) == 0)) {
      why <- surplus_causes[intersect(names(surplus_causes), role[rows])]
      count <- count_of(length(rows), "more constraint")
      why <- c(why, sprintf("It takes %s.", count))
      return(proposal(model, fixed, paste(why, collapse = " ")))
    }
  }
}

surplus_causes <- c(
  single = "One indicator cannot tell a factor from its error.",
  "single ordinal" = "One ordinal indicator cannot show a factor's spread.",
  unit = "An ordinal item needs a fixed variance, or thresholds that set it.",
  mean = paste(
    "A factor's mean needs thresholds or intercepts that are fixed, or tied to",
    "another group or occasion."
  ),
  residual = paste(
    "A covariance needs persons who answered both items, and must not repeat",
    "what the factors or paths say."
  ),
  covariate = paste(
    "A covariate cannot be constant, follow from others, or have paths to a",
    "factor and to all its items."
  )
)

# What each row would be, as a parameter too many.
surplus_roles <- function(model) {
  table <- model$table
  kinds <- model$variables$kind
  kind <- kinds[table$row]
  variance <- is_variance(table)
  loading <- table$op == "=~"
  loadings <- table[is_loading(table) & table$group == 1L, ]
  count <- function(x) tabulate(x, length(kinds))
  only <- loadings[count(loadings$col)[loadings$col] == 1, ]
  ordinal <- kinds[only$row] == "ordinal"

  role <- rep("scale", nrow(table))
  role[loading & count(loadings$row)[table$row] > 1] <- "cross"
  role[table$op == "~"] <- "regression"
  role[table$op == "~" & table$col %in% exogenous_columns(model)] <- "covariate"
  role[is_covariance(table)] <- "covariance"
  role[is_covariance(table) & kind != "latent"] <- "residual"
  role[table$op == "~1" & kind == "ordinal"] <- "origin"
  role[table$op == "~1" & kind == "latent"] <- "mean"
  role[(variance | table$op == "~*~") & kind == "ordinal"] <- "unit"
  role[(variance | loading) & table$col %in% only$col[ordinal]] <-
    "single ordinal"
  role[variance & table$row %in% only$row[!ordinal]] <- "single"
  role
}
