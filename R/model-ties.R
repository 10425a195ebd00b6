# Equality constraints, exact and approximate, resolved into parameter numbers.

#' Number the free parameters, giving tied rows one number
#'
#' A tie that includes a fixed row fixes all its members.
#'
#' @param table Data frame from `parameter_table()`.
#' @param equalities Data frame of `lhs` and `rhs` text: the `==` statements.
#' @param roles List from `variable_roles()`.
#' @return `table` with `fixed` updated, and `parameter` and `anchor` added.
#' @noRd
tie_parameters <- function(table, equalities, roles, options) {
  set <- invariance_sets(table, roles)
  stated <- read_equalities(equalities, table)
  links <- rbind(
    label_links(table), stated$links, group_links(table, set, options)
  )
  first <- connected_components(nrow(table), links[, 1], links[, 2])
  table$fixed <- spread_fixed_values(table, first, stated$values)
  free <- is.na(table$fixed)
  check_tied_kinds(table[free, ], table[first[free], ])

  loose <- first %in% first[wiggle_rows(table, first, set, options)] &
    duplicated(first)
  table$anchor <- ifelse(loose, first, 0L)
  first[loose] <- which(loose)
  table$parameter <- match(first, unique(first[free]), nomatch = 0L)
  check_fixed_variances(table)
  table
}

#' Find the rows that labels or parameter names refer to
#'
#' @param references Character vector; blanks and the order of a covariance's
#'   two variables do not matter.
#' @return An integer vector, `NA` where there is no such row.
#' @noRd
find_rows <- function(references, table) {
  bare <- gsub("[[:space:]]", "", plain_symbols(references))
  mirrored <- ifelse(
    table$op == "~~",
    paste0(table$rhs, "~~", table$lhs, group_suffix(table$group)), table$name
  )
  rows <- match(references, table$label, incomparables = "")
  by_name <- (match(bare, c(table$name, mirrored)) - 1L) %% nrow(table) + 1L
  ifelse(is.na(rows), by_name, rows)
}

#' As `find_rows()`, but stop at a reference to nothing
#'
#' @inheritParams find_rows
#' @param where String: the part of the call that holds the references.
#' @noRd
require_rows <- function(references, table, where) {
  rows <- find_rows(references, table)
  unknown <- references[is.na(rows)]
  if (length(unknown) > 0) {
    abort(c(
      "{.val {unknown[1]}} in {.code {where}} is not a label or a parameter of
       the model.",
      suggest(unknown[1], setdiff(c(table$label, table$name), ""))
    ))
  }
  rows
}

#' The pairs of rows that shared labels and `equal()` tie
#'
#' @return A two-column integer matrix.
#' @noRd
label_links <- function(table) {
  labelled <- which(table$label != "")
  named <- labelled[table$label[labelled] %in% table$name]
  equal <- which(table$equal != "")
  cbind(c(labelled, named, equal), c(
    match(table$label[labelled], table$label),
    match(table$label[named], table$name),
    require_rows(table$equal[equal], table, "equal()")
  ))
}

#' Read `a == b` as a tie, and `a == 0.5` as a fixed value
#'
#' @inheritParams tie_parameters
#' @return A list: `links`, a two-column matrix of rows, and `values`, a data
#'   frame of `row` and `value`.
#' @noRd
read_equalities <- function(equalities, table) {
  swap <- !is_name(equalities$lhs)
  label <- ifelse(swap, equalities$rhs, equalities$lhs)
  other <- ifelse(swap, equalities$lhs, equalities$rhs)
  value <- suppressWarnings(as.numeric(sub("^- ", "-", other)))
  is_tie <- is_name(other)
  simple <- is_name(label) & (is_tie | is.finite(value))
  if (!all(simple)) {
    abort(c(
      "The constraint {.code {equalities$lhs[!simple][1]} ==
       {equalities$rhs[!simple][1]}} is not supported.",
      i = "Linear and nonlinear constraints cannot be imposed. Equate a label
           with another label or with a number."
    ))
  }
  row <- require_rows(label, table, "==")
  list(
    links = cbind(row[is_tie], require_rows(other[is_tie], table, "==")),
    values = data.frame(row = row[!is_tie], value = value[!is_tie])
  )
}

#' The `group.equal` keyword that covers each row
#'
#' @inheritParams tie_parameters
#' @return A character vector, `""` where none does.
#' @noRd
invariance_sets <- function(table, roles) {
  latent <- table$lhs %in% roles$latent
  observed <- !table$lhs %in% c(roles$latent, roles$exogenous)
  set <- character(nrow(table))
  set[table$op == "=~"] <- "loadings"
  set[table$op == "~"] <- "regressions"
  set[table$op == "|"] <- "thresholds"
  set[table$op == "~1" & observed] <- "intercepts"
  set[table$op == "~1" & latent] <- "means"
  set[is_variance(table) & observed] <- "residuals"
  set[is_variance(table) & latent] <- "lv.variances"
  set[is_covariance(table) & observed] <- "residual.covariances"
  set[is_covariance(table) & latent] <- "lv.covariances"
  set
}

#' The pairs of rows that `group.equal` ties
#'
#' A label of the user's own takes precedence, so `c(a, b)*x` stays untied.
#'
#' @param set Character vector from `invariance_sets()`.
#' @return A two-column integer matrix.
#' @noRd
group_links <- function(table, set, options) {
  cell <- sequence(tabulate(table$group))
  # These name no group, so `x.g2` is a variable if there is one of that name.
  first <- table[table$group == 1L, ]
  first$name <- paste0(first$lhs, first$op, first$rhs)
  partial <- find_rows(options$group.partial, first)
  partial[is.na(partial)] <- require_rows(
    options$group.partial[is.na(partial)], table, "group.partial"
  )
  tied <- which(
    set %in% options$group.equal & !cell %in% cell[partial] &
      table$label == "" & table$equal == ""
  )
  cbind(tied, tied[match(cell[tied], cell[tied])])
}

#' Fix every member of a tie that has a fixed member
#'
#' @param first Integer vector: the first row of each row's tie.
#' @param stated Data frame of `row` and `value`: values fixed by `==`.
#' @return A numeric vector; `NA` means free.
#' @noRd
spread_fixed_values <- function(table, first, stated) {
  fixed <- which(!is.na(table$fixed))
  row <- c(fixed, stated$row)
  value <- c(table$fixed[fixed], stated$value)
  spread <- value[match(first, first[row])]
  clash <- row[value != spread[row]]
  if (length(clash) > 0) {
    abort(c(
      "Parameters that must be equal are fixed at different values:
       {first_few(table$name[first == first[clash[1]]])}.",
      i = "Fix them at one value, or remove the tie."
    ))
  }
  spread
}

#' Stop at a tie between parameters of different kinds
#'
#' @param rows,firsts Data frames: free rows, and the first row of each one's
#'   tie.
#' @noRd
check_tied_kinds <- function(rows, firsts) {
  mixed <- rows$kind != firsts$kind | is_variance(rows) != is_variance(firsts)
  if (any(mixed)) {
    abort(c(
      "{.code {firsts$name[mixed][1]}} and {.code {rows$name[mixed][1]}} cannot
       be tied.",
      i = "A tie holds only paths, only intercepts, only thresholds, only
           variances or only covariances."
    ))
  }
}

#' The tied free rows that `wiggle` names
#'
#' @inheritParams group_links
#' @param first Integer vector: the first row of each row's tie.
#' @noRd
wiggle_rows <- function(table, first, set, options) {
  tied <- is.na(table$fixed) & first %in% first[duplicated(first)]
  unlist(lapply(options$wiggle, function(name) {
    rows <- which(tied & (table$label == name |
      (set == name & name %in% options$group.equal)))
    if (length(rows) == 0) {
      abort(c(
        "{.val {name}} in {.arg wiggle} names no tied free parameters.",
        i = "Give a label that several parameters share, or a keyword that is
             also in {.arg group.equal}."
      ))
    }
    if (any(table$kind[rows] == "covariance")) {
      abort("{.arg wiggle} cannot loosen variances or covariances; remove
             {.val {name}} from it.")
    }
    rows
  }))
}
