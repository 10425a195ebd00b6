# Equality constraints, exact and approximate, resolved into parameter numbers.

#' Number the free parameters, giving tied rows one number
#'
#' A tie that includes a fixed row fixes all its members.
#'
#' @param table Data frame from `parameter_table()`.
#' @param syntax List from `parse_syntax()`.
#' @param roles List from `variable_roles()`.
#' @param constraints List from `read_constraints()`, if it is at hand.
#' @return `table` with `fixed` updated, and `parameter`, `anchor`, `wiggle_sd`
#'   and `follows` added. A tie across kinds of parameter has a number for each
#'   kind, and all but one kind `follow` a row of that one.
#' @noRd
tie_parameters <- function(table, syntax, roles, options,
                           constraints = NULL) {
  constraints <- constraints %||% read_constraints(table, syntax, options)
  check_no_residuals(table, constraints)
  set <- invariance_sets(table, roles)
  found <- find_ties(table, constraints, rbind(
    label_links(table), group_links(table, set, options)
  ))
  table$fixed <- found$fixed
  table <- drop_unseen(table, found$first, c(
    constraint_rows(Filter(Negate(is_plain_tie), constraints)),
    match(defined_labels(syntax$defined), table$label)
  ))
  rows <- seq_len(nrow(table))
  tie <- ifelse(table$unused, -rows, found$first)
  alike <- paste(tie, table$kind, is_variance(table))
  first <- match(alike, alike)
  by_claim <- order(!is_variance(table))
  home <- by_claim[match(tie, tie[by_claim])]
  free <- is.na(table$fixed)
  table$follows <- ifelse(free & first != home, home, 0L)

  table$wiggle_sd <- wiggle_sds(table, first, set, options)
  loose <- !is.na(table$wiggle_sd) & duplicated(first) & table$follows == 0
  table$anchor <- ifelse(loose, first, 0L)
  first[loose] <- which(loose)
  table$parameter <- match(first, unique(first[free]), nomatch = 0L)
  check_fixed_variances(table)
  table
}

is_plain_tie <- function(constraint) {
  constraint$equal &&
    identical(c(constraint$left$op, constraint$right$op), c("row", "row"))
}

#' Follow equalities until they imply no further tie or fixed value
#'
#' @inheritParams tie_parameters
#' @param links Two-column integer matrix: the rows that are tied already.
#' @return A list: the `first` row of each row's tie, and the `fixed` values.
#' @noRd
find_ties <- function(table, constraints, links) {
  plain <- vapply(constraints, is_plain_tie, TRUE)
  check_limit("constraints", sum(!plain))
  links <- rbind(links, t(vapply(constraints[plain], function(x) {
    c(x$left$value, x$right$value)
  }, c(0, 0))))
  equalities <- Filter(function(x) x$equal, constraints[!plain])
  values <- data.frame(row = integer(), value = numeric())
  repeat {
    first <- connected_components(nrow(table), links[, 1], links[, 2])
    first <- as.integer(first)
    fixed <- spread_fixed_values(table, first, values)
    found <- if (length(equalities) > 0) {
      implied_ties(restate(equalities, first, fixed))
    }
    if (NROW(found$links) + NROW(found$values) == 0) {
      return(list(first = first, fixed = fixed))
    }
    links <- rbind(links, found$links)
    values <- rbind(values, found$values)
  }
}

#' Find the rows that labels or parameter names refer to
#'
#' @param references Character vector; blanks and the order of a covariance's
#'   two variables do not matter. While the table is a draft, lavaan's `.p2.`
#'   will do too.
#' @return An integer vector, `NA` where there is no such row.
#' @noRd
find_rows <- function(references, table) {
  bare <- gsub("[[:space:]]", "", plain_symbols(references))
  mirrored <- ifelse(
    table$op == "~~",
    paste0(table$rhs, "~~", table$lhs, group_suffix(table$group)), table$name
  )
  rows <- match(references, table$label, incomparables = "")
  by_name <- match(bare, c(table$name, mirrored, table[["plabel"]]))
  by_name <- (by_name - 1L) %% nrow(table) + 1L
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

#' The `group.equal` keyword that covers each row
#'
#' @inheritParams tie_parameters
#' @return A character vector, `""` where none does.
#' @noRd
invariance_sets <- function(table, roles) {
  items <- roles$parts$name[is.na(roles$parts$source)]
  latent <- table$lhs %in% setdiff(roles$latent, items)
  observed <- !latent & !table$lhs %in% c(roles$exogenous, roles$predicting)
  set <- character(nrow(table))
  set[table$op %in% c("~", spread_operator)] <- "regressions"
  set[table$op == "|"] <- "thresholds"
  set[table$op == "=~" | table$kind == "score"] <- "loadings"
  set[table$op == "~1" & observed] <- "intercepts"
  set[table$op == "~1" & latent] <- "means"
  set[is_variance(table) & observed] <- "residuals"
  set[is_variance(table) & latent] <- "lv.variances"
  set[is_covariance(table) & observed] <- "residual.covariances"
  set[is_covariance(table) & latent] <- "lv.covariances"
  replace(set, is_remainder(table) | table$unused, "")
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

#' The SD of each tie that `wiggle` names
#'
#' @inheritParams group_links
#' @param first Integer vector: the first row of each row's tie.
#' @return A numeric vector along the table, `NA` for all other rows.
#' @noRd
wiggle_sds <- function(table, first, set, options) {
  sds <- rep(NA_real_, nrow(table))
  tied <- is.na(table$fixed) & first %in% first[duplicated(first)]
  for (name in options[["wiggle"]]) {
    rows <- which(tied & (table$label == name |
      (set == name & name %in% options$group.equal)))
    if (length(rows) == 0) {
      abort(c(
        "{.val {name}} in {.arg wiggle} names no tied free parameters.",
        i = "Give a label that several parameters share, or a keyword that is
             also in {.arg group.equal}."
      ))
    }
    if (any(table$kind[rows] %in% c("covariance", "scale"))) {
      abort("{.arg wiggle} cannot loosen variances or covariances; remove
             {.val {name}} from it.")
    }
    place <- min(match(name, options$wiggle), length(options$wiggle.sd))
    sds[first %in% first[rows]] <- options$wiggle.sd[place]
  }
  sds
}
