# The two levels in a model's table. No row joins the levels: an
# item is the sum of what the table says of it and of its part at level 2, which
# is a latent variable. The core reads those sums from `variables`.

#' What the core needs of the levels
#'
#' @param clusters Numeric vector: how many each group has.
#' @return A list with the element `levels`, or at one level an empty one.
#' @noRd
level_input <- function(variables, clusters = 1) {
  if (is.null(variables[["level"]])) {
    return(list())
  }
  parts <- variables[is_part(variables), ]
  list(levels = list(
    between = variables$level == 2 & variables$kind != "covariate",
    clusters = clusters, variable = which(is_part(variables)),
    target = match(parts$part_of, variables$name),
    source = match(parts$slope_on, variables$name, nomatch = 0L)
  ))
}

#' The default values that two levels change
#'
#' As in lavaan, an item that has a part at level 2 has its intercept there.
#'
#' @param value Numeric vector from `default_values()`.
#' @param rows Data frame from `locate_rows()`.
#' @noRd
with_level_defaults <- function(value, rows, variables, options) {
  own <- variables[rows$row, ]
  intercept <- !rows$user & rows$op == "~1"
  continuous <- variables$name[variables$kind == "continuous"]
  free <- is_item_part(own) & own$part_of %in% continuous & options$int.ov.free
  value[intercept & is_part(own)] <-
    ifelse(free, NA, 0)[intercept & is_part(own)]
  split <- variables$part_of[is_item_part(variables)]
  replace(value, intercept & own$name %in% split, 0)
}

# Some of a model's `names` as the user wrote them, without the level's suffix.
written_names <- function(names, variables) {
  second <- variables$name[variable_levels(variables) == 2]
  stems <- substr(second, 1, nchar(second) - nchar(level_suffix))
  renamed <- paste0(stems, level_suffix) == second & stems %in% variables$name
  at <- match(names, second[renamed])
  ifelse(is.na(at), names, stems[renamed][at])
}

# The level of each of a table's rows.
row_levels <- function(table, variables) variable_levels(variables)[table$row]

# The names of a table's rows without their groups: `fb=~x2.l2` at level 2.
row_stems <- function(table, variables) {
  second <- row_levels(table, variables) == 2 & table$op != "|"
  paste0(
    written_names(table$lhs, variables), table$op,
    written_names(table$rhs, variables), ifelse(second, level_suffix, "")
  )
}

#' Stop at options that two levels cannot have, or lack
#'
#' @param syntax List from `parse_syntax()`.
#' @noRd
check_level_options <- function(syntax, options) {
  if (is.null(syntax[["parts"]])) {
    return(invisible())
  }
  if (!is.null(options[["design"]])) {
    abort("A model with {.code level:} blocks takes no {.arg design}; give
           {.arg cluster}, and any {.arg strata} and {.arg sampling.weights}.")
  }
  if (is.null(options[["cluster"]])) {
    abort("A model with {.code level:} blocks needs {.arg cluster}, the column
           that holds the clusters.")
  }
  if (is_delta(options)) {
    abort("Two levels need {.code parameterization = \"theta\"}, in which an
           ordinal item's residual variance within clusters is 1.")
  }
  if (length(options$effect.coding) > 0 || isTRUE(options$marker.int.zero)) {
    abort("{.arg effect.coding} and {.arg marker.int.zero} cannot be used with
           two levels; write the constraints in the syntax.")
  }
}

#' Stop at a report that two-level models do not have
#'
#' @param what String: the function.
#' @param remedy String.
#' @noRd
check_one_level <- function(model, what, remedy) {
  if (is_two_level(model)) {
    abort(c("{.code {what}} needs a model with one level.", i = remedy))
  }
}

#' Add the random parts to persons' variables
#'
#' @param values Numeric matrix: variables by persons, level by level.
#' @param effects_of Function of some variables, which gives the matrix of their
#'   disturbances' total effects on all.
#' @return `values`, with the random slopes at work and the items whole.
#' @noRd
add_random_parts <- function(values, effects_of, variables) {
  place <- function(column, at) match(variables[[column]][at], variables$name)
  slopes <- which(is_part(variables) & !is_item_part(variables))
  if (length(slopes) > 0) {
    values <- values + effects_of(place("part_of", slopes)) %*%
      (values[slopes, , drop = FALSE] * values[place("slope_on", slopes), ])
  }
  parts <- which(is_item_part(variables))
  items <- place("part_of", parts)
  values[items, ] <- values[items, ] + values[parts, ]
  values
}

#' Write a report's variables as the syntax does, and add their level
#'
#' @param rows Data frame. It is left alone unless it has `lhs` and `rhs`.
#' @noRd
with_level_column <- function(rows, model) {
  if (!is_two_level(model) || !all(c("lhs", "rhs") %in% names(rows))) {
    return(rows)
  }
  variables <- model$variables
  level <- c(0L, variables$level)[match(rows$lhs, variables$name, 0L) + 1L]
  level[rows[["op"]] == "icc"] <- 0L
  rows[c("lhs", "rhs")] <- lapply(
    rows[c("lhs", "rhs")], written_names, variables
  )
  before <- seq_len(match("group", names(rows), ncol(rows)))
  data.frame(rows[before], level, rows[-before])
}
