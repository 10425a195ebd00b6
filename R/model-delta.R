# The delta parameterization, in which an ordinal item's latent response has a
# scale factor, and its residual variance is what that leaves over.

#' Which parameterization a model has
#'
#' @param syntax List from `parse_syntax()`.
#' @param asked String: the argument.
#' @noRd
choose_parameterization <- function(syntax, asked) {
  scaled <- any(syntax$terms$op == "~*~")
  if (scaled && asked == "theta") {
    abort(c(
      "The model has scale factors ({.code ~*~}), which the theta
       parameterization lacks.",
      i = "Leave out {.arg parameterization}, or write residual variances
           ({.code ~~}) in their place."
    ))
  }
  if (scaled || asked == "delta") "delta" else "theta"
}

is_delta <- function(options) identical(options$parameterization, "delta")

# Which rows are residual variances that follow from a scale factor.
is_remainder <- function(table) {
  is_variance(table) & table$row %in% table$row[table$kind == "scale"]
}

#' Free the residual variances that follow from scale factors, each on its own
#'
#' @param table Data frame from `apply_modifiers()`.
#' @noRd
release_remainders <- function(table) {
  rows <- is_remainder(table)
  if (!any(rows)) {
    return(table)
  }
  stated <- rows & (!table$fixed %in% c(NA, 1) | table$equal != "" |
    table$label %in% setdiff(table$label[duplicated(table$label)], ""))
  if (any(stated)) {
    warn(class = "ogive_delta_residuals", c(
      "As in lavaan, values and ties have no effect on
       {first_few(table$name[stated])}.",
      i = "Under the delta parameterization these follow from the other
           parameters. To set them, use {.code parameterization = \"theta\"}."
    ))
  }
  table$label[stated] <- table$equal[rows] <- ""
  table$fixed[rows] <- table$start[rows] <- NA
  check_scale_factors(table)
  table
}

# Stop at scale factors that no model has, or that the core cannot solve for.
check_scale_factors <- function(table) {
  scales <- table[table$kind == "scale", ]
  wrong <- scales$name[which(scales$fixed <= 0)]
  if (length(wrong) > 0) {
    abort("The scale factor {.code {wrong[1]}} must be positive; fix it above
           zero, or free it.")
  }
  paths <- table$kind == "path" & !table$fixed %in% 0
  paths <- table[in_feedback_loop(table, paths), ]
  looped <- unique(scales$lhs[scales$row %in% paths$row])
  if (length(looped) > 0) {
    abort(c(
      "The delta parameterization cannot be used with ordinal items in a
       feedback loop: {first_few(looped)}.",
      i = "Use {.code parameterization = \"theta\"}."
    ))
  }
}

#' Give every item a residual variance that agrees with its scale factor
#'
#' A scale factor that is free to move follows the guesses. Otherwise what
#' explains too much of an item shrinks.
#'
#' @param table Data frame: the parameter table, with `tie` and `value`.
#' @return A numeric vector: the table's `value` column.
#' @noRd
settle_scales <- function(table, variables) {
  scales <- which(table$kind == "scale")
  place <- paste(table$group, table$row)
  residuals <- which(is_remainder(table))
  residuals <- residuals[match(place[scales], place[residuals])]
  movable <- table$tie > 0 & is.na(table$start)
  tied <- table$tie %in% table$tie[duplicated(table$tie)]
  follows <- (movable & !tied)[scales]
  for (attempt in seq_len(if (length(scales) > 0) 200 else 0)) {
    total <- latent_variances(table, variables, scales)
    table$value[scales[follows]] <- total[follows]^-0.5
    wanted <- table$value[scales]^-2
    left <- table$value[residuals] + wanted - total
    tight <- left < wanted * if (attempt < 100) 0.05 else 1e-6
    if (!any(tight) && all(abs(wanted - total) < 1e-12 * wanted)) break
    if (attempt == 200) abort_overexplained(table$lhs[scales[tight]])
    table$value[residuals] <- pmax(left, 1e-6 * wanted)
    behind <- unlist(lapply(scales[tight], function(i) {
      c(i, rows_behind(table, table$group[i], table$row[i]))
    }))
    shrunk <- movable & table$tie %in% table$tie[behind] & !is_remainder(table)
    table$value[shrunk] <- 0.9 * table$value[shrunk]
  }
  table$value
}

# The variances, given the covariates, of the variables of some `rows`.
latent_variances <- function(table, variables, rows) {
  table$value[is.na(table$value)] <- 0
  none <- covariate_moments(matrix(0, 1, sum(variables$kind == "covariate")))
  variances <- vapply(seq_len(max(table$group)), function(g) {
    implied_moments(
      list(table = table, variables = variables), g, "conditional_variance",
      covariates = none
    )()[[1]]
  }, numeric(nrow(variables)))
  variances[(table$row + (table$group - 1) * nrow(variables))[rows]]
}

abort_overexplained <- function(items) {
  abort(c(
    "The fixed values leave no residual variance for
     {first_few(unique(items))}.",
    i = "Under the delta parameterization an item's variance is 1 over its scale
         factor squared. Make the values smaller, or use
         {.code parameterization = \"theta\"}."
  ))
}

#' The variables that tied thresholds, and tied or fixed loadings, link
#'
#' @return An integer vector over [stacked_index()]: the first of each set.
#' @noRd
common_scales <- function(model) {
  table <- model$table
  to <- stacked_index(model, table$row, table$group)
  from <- stacked_index(model, table$col, table$group)
  leader <- tie_leaders(table)
  loading <- table$op == "=~" & table$op[leader] == "=~"
  links <- rbind(
    cbind(to, to[leader])[loading | table$op == "|", ],
    cbind(from, from[leader])[loading, ],
    cbind(from, to)[loading & table$parameter == 0 & is_live(table), ]
  )
  size <- nrow(model$variables) * length(model$groups)
  connected_components(size, links[, 1], links[, 2])
}

#' What sets the scale of each variable of a model under theta
#'
#' @return A list of vectors over [stacked_index()]: the `set` from
#'   `common_scales()`, and the logical `item`, for an ordinal item whose
#'   residual variance is fixed, and `settled`, for a set that holds a
#'   continuous variable or a factor whose variance is fixed.
#' @noRd
scale_setters <- function(model) {
  table <- model$table
  kind <- rep(model$variables$kind, length(model$groups))
  set <- common_scales(model)
  pinned <- is_variance(table) & table$parameter == 0 & is_live(table)
  pinned <- seq_along(kind) %in%
    stacked_index(model, table$row[pinned], table$group[pinned])
  settled <- set[kind == "continuous" | (kind == "latent" & pinned)]
  list(set = set, item = kind == "ordinal" & pinned, settled = set %in% settled)
}

#' Say where lavaan's default would be another model, and not just another scale
#'
#' That is so where a constraint cannot be kept when each item is rescaled.
#'
#' @noRd
announce_theta <- function(model) {
  model <- sampled_model(model)
  table <- model$table
  scales <- scale_setters(model)
  shared <- scales$set[scales$item][duplicated(scales$set[scales$item])]
  bound <- scales$item & (scales$settled | scales$set %in% shared)
  at <- stacked_index(model, table$row, table$group)
  set <- scales$set[at]
  leader <- tie_leaders(table)
  held <- c(
    which(table$parameter == 0 & is_live(table) & table$op != "=~" &
      !is_variance(table) & !is_unused(table)),
    which(set != set[leader]), leader[set != set[leader]],
    involved_rows(model[["constraints"]])
  )
  bound[at[held]] <- scales$item[at[held]]
  items <- unique(rep(model$variables$name, length(model$groups))[bound])
  if (length(items) > 0) {
    inform(class = "ogive_parameterization", c(
      "The theta parameterization is used. Under lavaan's default, delta, the
       fixed values or ties on {first_few(items)} would make another model.",
      i = "Set {.arg parameterization} to {.val delta} or {.val theta} to
           choose."
    ))
  }
}
