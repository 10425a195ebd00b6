# lavaan's modifiers: fixed values, labels, starts, bounds and priors.

#' Interpret one modifier
#'
#' @param expression A call, a name or a constant: what stands before `*`.
#' @param type String: the enclosing `start()`, `prior()`, `label()`, `equal()`,
#'   `lower()` or `upper()`, or `""`.
#' @return A list with one setting, or one for each group; a setting is a list
#'   of `type`, `number` and `text`.
#' @noRd
read_modifier <- function(expression, type = "") {
  head <- if (is.call(expression)) deparse1(expression[[1]]) else ""
  if (head == "(") {
    return(read_modifier(expression[[2]], type))
  }
  if (head == "rep") {
    return(repeat_modifier(as.list(expression)[-1], type))
  }
  types <- c("start", "prior", "label", "equal", "lower", "upper", "efa", "rv")
  if (!head %in% c("c", types)) {
    return(list(read_setting(expression, type)))
  }
  arguments <- unname(as.list(expression)[-1])
  if (length(arguments) == 0 || !all(nzchar(vapply(arguments, deparse1, "")))) {
    abort("The modifier {.code {deparse1(expression)}} lacks a value.")
  }
  inner <- if (head == "c") type else head
  unlist(lapply(arguments, read_modifier, type = inner), recursive = FALSE)
}

#' Interpret `rep(x, times)` or `rep(x, each = )`
#'
#' @param arguments List: those of the call.
#' @inheritParams read_modifier
#' @noRd
repeat_modifier <- function(arguments, type) {
  how <- rlang::names2(arguments)
  valid <- length(arguments) == 2 && how[1] %in% c("", "x") &&
    how[2] %in% c("", "times", "each") &&
    all(nzchar(vapply(arguments, deparse1, "")))
  count <- if (valid) evaluate_arithmetic(arguments[[2]])
  if (!valid || !are_whole_numbers(count, 1)) {
    abort("In a modifier, {.fn rep} takes values and a count, as in
           {.code rep(1, 3)}.")
  }
  settings <- read_modifier(arguments[[1]], type)
  check_limit("groups", count * length(settings))
  if (how[2] == "each") rep(settings, each = count) else rep(settings, count)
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
  if (type %in% c("fixed", "start", "lower", "upper")) {
    setting$number <- evaluate_arithmetic(expression)
    open <- switch(type, lower = -Inf, upper = Inf)
    if (!isTRUE(is.finite(setting$number) | setting$number %in% open)) {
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
#' @param syntax List from `parse_syntax()`.
#' @param term_rows Integer vector: each term's row in the first group.
#' @return `table` with `fixed` updated, and `start`, `lower`, `upper`, `label`,
#'   `equal` and `prior` added.
#' @noRd
apply_modifiers <- function(table, syntax, term_rows) {
  modifiers <- syntax$modifiers
  modifiers$row <- term_rows[modifiers$term]
  modifiers$block <- syntax$block[modifiers$term]
  settings <- settings_by_group(modifiers, table)
  of_type <- function(type) settings[settings$type == type, ]
  for (type in c("label", "equal", "prior")) {
    table[[type]] <- ""
    table[[type]][of_type(type)$row] <- of_type(type)$text
  }
  for (type in c("start", "lower", "upper")) {
    table[[type]] <- NA_real_
    table[[type]][of_type(type)$row] <- of_type(type)$number
  }
  # As in lavaan, start() moves a value that is fixed by default.
  moved <- !is.na(table$fixed) & !is.na(table$start)
  table$fixed[moved] <- table$start[moved]
  table$fixed[of_type("fixed")$row] <- of_type("fixed")$number
  table
}

#' Give each group its own copy of the settings, and check that they agree
#'
#' @param modifiers Data frame from `modifier_table()`, with `row` and `block`
#'   added.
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
  shared <- modifiers$text[
    modifiers$type == "label" & modifiers$size == 1 & modifiers$block == 0
  ]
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
  settings <- settings[settings$block == 0 | settings$block == group, ]
  settings <- unique(settings[c("row", "type", "number", "text")])
  clash <- settings[duplicated(settings[c("row", "type")]), ]
  if (nrow(clash) > 0) {
    abort("{.code {table$name[clash$row[1]]}} has two different
           {.val {clash$type[1]}} modifiers; keep one.")
  }
  settings
}
