# The modifiers of lavaan syntax: fixed values, labels, starts and priors.

#' Interpret one modifier
#'
#' @param expression A call, a name or a constant: what stands before `*`.
#' @param type String: the enclosing `start()`, `prior()`, `label()` or
#'   `equal()`, or `""`.
#' @return A list with one setting, or one for each group; a setting is a list
#'   of `type`, `number` and `text`.
#' @noRd
read_modifier <- function(expression, type = "") {
  head <- if (is.call(expression)) deparse1(expression[[1]]) else ""
  if (head %in% c("efa", "rv", "lower", "upper")) {
    abort(c(
      "The modifier {.fn {head}} is not supported.",
      i = "Exploratory blocks, random slopes and bounds cannot be fitted; use
           fixed values or priors."
    ))
  }
  if (!head %in% c("c", "start", "prior", "label", "equal")) {
    return(list(read_setting(expression, type)))
  }
  arguments <- unname(as.list(expression)[-1])
  if (length(arguments) == 0 || !all(nzchar(vapply(arguments, deparse1, "")))) {
    abort("The modifier {.code {deparse1(expression)}} lacks a value.")
  }
  inner <- if (head == "c") type else head
  unlist(lapply(arguments, read_modifier, type = inner), recursive = FALSE)
}

#' Interpret one group's element of a modifier
#'
#' @inheritParams read_modifier
#' @return A list of `type`, `number` and `text`. `NA` has the type "fixed"
#'   and no number: it frees the parameter.
#' @noRd
read_setting <- function(expression, type) {
  is_text <- is.character(expression) || is.name(expression)
  if (type == "") {
    type <- if (is_text) "label" else "fixed"
  }
  setting <- list(type = type, number = NA_real_, text = "")
  if (identical(expression, NA)) {
    return(setting)
  }
  if (type %in% c("fixed", "start")) {
    setting$number <- evaluate_arithmetic(expression)
    if (!isTRUE(is.finite(setting$number))) {
      abort("The modifier {.code {deparse1(expression)}} must be finite.")
    }
  } else if (is_text && !is.na(as.character(expression))) {
    setting$text <- as.character(expression)
  } else {
    abort("{.fn {type}} takes text in quotes, not
           {.code {deparse1(expression)}}.")
  }
  setting
}

#' Collect the modifiers of all terms
#'
#' @param modifiers List, by term, of lists of `read_modifier()` results.
#' @return A data frame with a row for each setting: `term`, `position` within
#'   its modifier, `size` of that modifier, `type`, `number` and `text`.
#' @noRd
modifier_table <- function(modifiers) {
  term <- rep(seq_along(modifiers), lengths(modifiers))
  modifiers <- unlist(modifiers, recursive = FALSE)
  size <- lengths(modifiers)
  settings <- unlist(modifiers, recursive = FALSE)
  data.frame(
    term = rep(term, size), position = sequence(size), size = rep(size, size),
    type = vapply(settings, `[[`, "", "type"),
    number = vapply(settings, `[[`, 0, "number"),
    text = vapply(settings, `[[`, "", "text")
  )
}

#' Write the modifiers into the parameter table
#'
#' @param table Data frame: the rows of all groups, with their defaults.
#' @param modifiers Data frame from `modifier_table()`.
#' @param term_rows Integer vector: each term's row in the first group.
#' @return `table` with `fixed` updated, and `start`, `label`, `equal` and
#'   `prior` added.
#' @noRd
apply_modifiers <- function(table, modifiers, term_rows) {
  modifiers$row <- term_rows[modifiers$term]
  settings <- settings_by_group(modifiers, table)
  of_type <- function(type) settings[settings$type == type, ]
  for (type in c("label", "equal", "prior")) {
    table[[type]] <- ""
    table[[type]][of_type(type)$row] <- of_type(type)$text
  }
  table$start <- NA_real_
  table$start[of_type("start")$row] <- of_type("start")$number
  # As in lavaan, start() moves a value that is fixed by default.
  moved <- !is.na(table$fixed) & !is.na(table$start)
  table$fixed[moved] <- table$start[moved]
  table$fixed[of_type("fixed")$row] <- of_type("fixed")$number
  table
}

#' Give each group its own copy of the settings, and check that they agree
#'
#' @param modifiers Data frame from `modifier_table()`, with `row` added.
#' @param table Data frame: the rows of all groups.
#' @return A data frame of `row`, `type`, `number` and `text`.
#' @noRd
settings_by_group <- function(modifiers, table) {
  n_groups <- max(table$group)
  wrong <- modifiers[!modifiers$size %in% c(1L, n_groups), ]
  if (nrow(wrong) > 0) {
    abort(c(
      "A modifier of {.code {table$name[wrong$row[1]]}} has {wrong$size[1]}
       values, but the model has {n_groups} group{?s}.",
      i = "Give one value, or one for each group."
    ))
  }
  shared <- modifiers$text[modifiers$type == "label" & modifiers$size == 1]
  if (n_groups > 1 && length(shared) > 0) {
    inform(c(
      "A single label ties its parameter across all groups:
       {first_few(unique(shared))}.",
      i = "Write {.code c(a, a)} to confirm that, or {.code c(a1, a2)} to avoid
           it."
    ))
  }
  copies <- ifelse(modifiers$size == 1, n_groups, 1L)
  settings <- modifiers[rep(seq_along(copies), copies), ]
  group <- settings$position + sequence(copies) - 1L
  settings$row <- settings$row + (group - 1L) * nrow(table) %/% n_groups
  settings <- unique(settings[c("row", "type", "number", "text")])
  clash <- settings[duplicated(settings[c("row", "type")]), ]
  if (nrow(clash) > 0) {
    abort("{.code {table$name[clash$row[1]]}} has two different
           {.val {clash$type[1]}} modifiers; keep one.")
  }
  settings
}
