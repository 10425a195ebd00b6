# Whether the data and the user's own priors determine every free parameter.

warn_unidentified <- function(model) {
  model <- sampled_model(model)
  if (is_moderated(model)) warn_unanchored_spreads(model)
  check <- trade_off_finder(model)
  found <- check(model$table)
  if (is.null(found)) {
    return(inform(class = "ogive_identification_unchecked", c(
      "The model has too many connected paths for a check of whether it is
       identified.",
      i = "Check a shorter model of the same form with {.fn ogive_model}."
    )))
  }
  if (all(found$sets == 0)) {
    return(invisible())
  }
  sets <- trade_off_names(model$table, found$sets)
  alone <- unlist(sets[lengths(sets) == 1])
  sets <- sets[lengths(sets) > 1]
  shown <- vapply(utils::head(sets, 3), first_few, "", n = 8L)
  causes <- c(
    sprintf("These trade off: %s.", shown),
    if (length(sets) > 3) {
      sprintf("So do those of %s.", count_of(length(sets) - 3, "other set"))
    },
    if (length(alone) > 0) {
      sprintf("The data say nothing about %s.", first_few(alone))
    }
  )
  lines <- c(causes, identification_remedies(model, found, check))
  bullets <- sprintf("{lines[%d]}", seq_along(lines))
  names(bullets) <- ifelse(seq_along(lines) > length(causes), "i", "x")
  warn(class = "ogive_unidentified", c(
    "The model is not identified: some estimates will come from the priors,
     however many persons there are.",
    bullets,
    i = "See \"Identification\" in {.code ?ogive_model}."
  ))
}

#' The names in each set of parameters that trade off
#'
#' @param sets Integer vector: each row's set, or 0.
#' @return A list of character vectors. Factors' own parameters come first, as
#'   the cause mostly lies there, and a tie has its first member's name.
#' @noRd
trade_off_names <- function(table, sets) {
  rows <- which(sets > 0 & !duplicated(table$parameter))
  of_factor <- table$row %in% table$col[table$op == "=~"]
  rows <- rows[order(!of_factor[rows])]
  unname(split(table$name[rows], sets[rows]))
}

#' A function that finds the trade-offs in a model, or in a variant of it
#'
#' @return A function of a table with the model's rows, and of the rows in the
#'   order in which they may be fixed. It gives what `find_trade_offs()` does.
#' @noRd
trade_off_finder <- function(model) {
  input <- c(
    engine_input(model, model[c("responses", "group")]), covariate_spans(model)
  )
  strength <- prior_strength(model)
  function(table, preferred = integer()) {
    # What is not in a linear model of normal responses is taken as known.
    table <- fix_rows(table, which(table$kind %in% moderating_kinds), 0)
    own <- which(table$kind %in% c("asymptote", "score"))
    table <- fix_rows(table, own, table$value[own])
    held <- strength != "loose"
    small <- strength == "near zero" & table$parameter > 0
    if (!any(small)) {
      return(find_trade_offs(input, table, held, preferred))
    }
    # Near zero, a parameter sets no scale and links no variables. But the data
    # may move it from there, so what is identified without its prior counts.
    at_zero <- fix_rows(table, which(small), 0)
    found <- find_trade_offs(input, at_zero, held, preferred)
    if (any(found$sets > 0)) {
      unheld <- find_trade_offs(input, table, held & !small, preferred)
      found$sets[unheld$sets == 0] <- 0L
      kept <- found$surplus[found$sets[found$surplus] > 0]
      if (length(kept) > 0 || all(found$sets == 0)) found$surplus <- kept
    }
    found
  }
}

#' Find the parameters that can move without changing what the data show
#'
#' @param input List for `src/bind_identification.cpp`.
#' @param held Logical vector: the rows that their priors hold.
#' @param preferred Integer vector: the rows to take first as surplus.
#' @return A list of `sets`, which numbers each row's set and is 0 where a row
#'   is identified, and `surplus`, as few rows as would identify the others if
#'   they were known. `NULL` if the model is too large to check.
#' @noRd
find_trade_offs <- function(input, table, held, preferred) {
  free <- table$parameter > 0
  number <- match(table$parameter, unique(table$parameter[free]), nomatch = 0L)
  table$parameter <- number
  input$table <- table
  preferred <- c(preferred, which(free))
  preferred <- preferred[free[preferred] & !duplicated(number[preferred])]
  found <- call_engine(
    cpp_trade_offs(input, which(held & free), number[preferred])
  )
  if (!is.null(found)) {
    list(
      sets = c(0L, found$sets)[number + 1L],
      surplus = preferred[match(found$surplus, number[preferred])]
    )
  }
}

#' Fix some free rows, and those that are tied to them
#'
#' @param values Numeric vector: one value, or one for each of `rows`.
#' @return `table`, with gaps in its parameters' numbers.
#' @noRd
fix_rows <- function(table, rows, values) {
  source <- match(table$parameter, table$parameter[rows], incomparables = 0L)
  fixed <- !is.na(source)
  table$value[fixed] <- rep_len(values, length(rows))[source[fixed]]
  table$parameter[fixed] <- 0L
  table
}
