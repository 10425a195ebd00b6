# Starting values: near the data, with the right signs, and always valid.

#' The value of every row: fixed, or the start of a free parameter
#'
#' @param table Data frame from `assign_priors()`.
#' @param sample List from `read_responses()`.
#' @param constraints List from `solve_constraints()`, or `NULL`.
#' @noRd
start_values <- function(table, sample, constraints) {
  summaries <- summarize_groups(sample)
  guess_start(table, sample$variables, summaries, constraints)$value
}

#' One start among several
#'
#' @inheritParams start_values
#' @param summaries List from `summarize_groups()`.
#' @param choice `NULL` for the usual start, or a list of two matrices of
#'   variables by groups. For each factor, `axis` is the number of one of its
#'   [other_axes()] or 0 for the principal one, and `flip` says whether to turn
#'   it against its [orientation()].
#' @return A list: the rows' `value`, and with a `choice` two matrices like its
#'   own. `axes` counts each factor's other axes, and `leads` says whether it
#'   takes the choice, or follows an earlier factor that it is tied to.
#' @noRd
guess_start <- function(table, variables, summaries, constraints,
                        choice = NULL) {
  # Approximate ties start as exact ones.
  table$tie <- table$parameter
  table$tie[table$anchor > 0] <- table$parameter[table$anchor]
  table$value <- table$fixed
  table$positive <- is_variance(table) | table$kind == "scale" |
    table$tie %in% table$tie[table$family %in% positive_families]
  table$ordered <- table$kind == "threshold" &
    !family_names(variables)[table$row] %in% c("partial credit", "nominal")
  table$start <- stated_starts(table)
  main <- !is_shrunk(table)
  structure <- guess_structures(
    with_scale_hints(table, constraints)[main, ],
    with_observed_parts(variables), summaries, choice
  )
  table$guess <- replace(numeric(nrow(table)), main, structure$guess)
  table$value <- settle_guesses(table)
  located <- table$kind %in% c("intercept", "threshold")
  # Intercepts and thresholds can be guessed only when the rest is valid.
  for (pass in seq_len(1 + any(located[involved_rows(constraints)]))) {
    if (!is.null(constraints)) {
      met <- meet_constraints(table, constraints)
      rows <- !is.na(met) & (pass == 2 | !located)
      table$value[located] <- table$fixed[located]
      table$start[rows] <- table$value[rows] <- met[rows]
    }
    table$value <- make_positive_definite(table, constraints)
    table$value <- settle_scales(table, variables)
    table$value <- settle_locations(table, variables, summaries)
    table$value <- order_thresholds(table)
  }
  c(list(value = table$value), structure[c("axes", "leads")])
}

#' Guess each group's paths, variances and covariances, in turn
#'
#' @param table Data frame: the parameter table, with `tie`.
#' @inheritParams guess_start
#' @return A list: the rows' `guess`, and the `axes` and `leads` of
#'   `guess_start()`.
#' @noRd
guess_structures <- function(table, variables, summaries, choice) {
  rows <- split(seq_len(nrow(table)), table$group)
  guess <- rep(NA_real_, nrow(table))
  totals <- counts <- numeric(max(table$tie))
  axes <- leads <- vector("list", length(rows))
  for (g in seq_along(rows)) {
    own <- table[rows[[g]], ]
    tie <- replace(own$tie, own$tie == 0, NA)
    measured <- measure_factors(
      own, variables, summaries[[g]]$proxies, totals[tie] / counts[tie],
      if (!is.null(choice)) lapply(choice, function(x) x[, g])
    )
    found <- guess_structure(own, summaries[[g]], measured)
    guess[rows[[g]]] <- found
    known <- !is.na(tie + found)
    sums <- rowsum(cbind(found, 1)[known, , drop = FALSE], tie[known], FALSE)
    ties <- unique(tie[known])
    totals[ties] <- totals[ties] + sums[, 1]
    counts[ties] <- counts[ties] + sums[, 2]
    axes[[g]] <- measured$axes
    leads[[g]] <- measured$leads
  }
  list(
    guess = guess, axes = do.call(cbind, axes), leads = do.call(cbind, leads)
  )
}

#' Settle the intercepts and thresholds, each in the first group that has it
#'
#' @param table Data frame: the parameter table, with all other values.
#' @inheritParams guess_start
#' @return A numeric vector: the table's `value` column.
#' @noRd
settle_locations <- function(table, variables, summaries) {
  rows <- split(seq_len(nrow(table)), table$group)
  value <- table$value
  settled <- rep(NA_real_, max(table$tie))
  for (g in seq_along(rows)) {
    own <- table[rows[[g]], ]
    open <- is.na(own$value)
    own$value[open] <- settled[own$tie[open]]
    own$guess <- guess_locations(own, variables, summaries[[g]])
    value[rows[[g]]] <- settle_guesses(own)
    settled[own$tie[open]] <- value[rows[[g]]][open]
  }
  value
}

#' Give every row the mean of the known values in its tie
#'
#' @param x Numeric vector, `NA` where unknown.
#' @param tie Integer vector; 0 marks fixed rows.
#' @return A numeric vector, `NA` on fixed rows and where nothing is known.
#' @noRd
tie_means <- function(x, tie) {
  known <- tie > 0 & !is.na(x)
  index <- match(tie, unique(tie[known]))
  totals <- as.vector(rowsum(as.double(x[known]), index[known]))
  totals[index] / tabulate(index[known])[index]
}

#' The user's `start()` values, checked and shared within ties
#'
#' @param table Data frame: the parameter table, with `tie` and `positive`.
#' @return A numeric vector, `NA` where none is given.
#' @noRd
stated_starts <- function(table) {
  start <- tie_means(table$start, table$tie)
  invalid <- table$name[which(table$positive & start <= 0)]
  if (length(invalid) > 0) {
    abort("{.code {invalid[1]}} can only be positive; change its {.fn start}.")
  }
  start
}

#' Turn guesses into values, for the rows that have none yet
#'
#' @param table Data frame: the parameter table, with `guess`.
#' @return A numeric vector: the table's `value` column.
#' @noRd
settle_guesses <- function(table) {
  guess <- tie_means(table$guess, table$tie)
  outside <- which(table$positive & guess <= 0)
  guess[outside] <- pmax(-guess[outside] / 10, 0.01)
  guess <- ifelse(is.na(table$start), guess, table$start)
  ifelse(is.na(table$value), guess, table$value)
}

#' Move free thresholds until each item's are strictly increasing
#'
#' @param table Data frame: the parameter table, with `value`, and `ordered` for
#'   the thresholds that must increase.
#' @return A numeric vector: the table's `value` column.
#' @noRd
order_thresholds <- function(table) {
  cuts <- which(table$ordered)
  cuts <- cuts[order(table$group[cuts], table$row[cuts], table$col[cuts])]
  later <- which(table$col[cuts] > 1)
  node <- ifelse(
    table$tie > 0, match(table$tie, table$tie), seq_len(nrow(table))
  )
  below <- node[cuts[later - 1L]]
  above <- node[cuts[later]]
  movable <- table$tie > 0 & is.na(table$start)
  value <- table$value
  gaps <- 0.05 / 100^(0:3)
  while (any(value[above] <= value[below])) {
    if (length(gaps) == 0) {
      abort(c(
        "The thresholds of {.val {table$lhs[above[value[above] <=
         value[below]][1]]}} cannot be put in increasing order.",
        i = "Check their fixed values, ties and {.fn start} values."
      ))
    }
    ceiling <- -push_up(
      ifelse(movable, -Inf, -table$value), above, below, gaps[1], movable
    )
    value <- push_up(pmin(table$value, ceiling), below, above, gaps[1], movable)
    gaps <- gaps[-1]
  }
  value[node]
}

#' Raise values until each lies a gap above its predecessors
#'
#' @param from,to Integer vectors: `value[to]` should exceed `value[from]`.
#' @param movable Logical vector: the values that may change.
#' @return `value`; out of order still, if the constraints form a cycle.
#' @noRd
push_up <- function(value, from, to, gap, movable) {
  for (sweep in seq_len(10L * max_categories)) {
    floor <- value[from] + gap
    low <- which(movable[to] & value[to] < floor)
    if (length(low) == 0) {
      break
    }
    low <- low[order(floor[low])]
    value[to[low]] <- floor[low]
  }
  value
}
