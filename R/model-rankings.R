# Forced choice: binary items that compare the statements of a ranked block.
#
# A model's `triads` are a matrix with three signed item numbers in each row.
# The latent responses of those items, with those signs, add up to 0.

#' Find a model's triads
#'
#' The comparisons that bound one innovation in `inst/kernels/sequential.h`
#' must differ by earlier ones. Transitive answers then leave it an interval.
#'
#' @param relations List from [item_relations()].
#' @noRd
find_triads <- function(model, relations) {
  binary <- model$variables$categories[item_columns(model)] == 2
  for (weights in lapply(relations, `[[`, "weights")) {
    odd <- abs(weights - sign(round(weights)) * binary[col(weights)]) > 1e-6
    odd <- rowSums(odd) > 0 | rowSums(round(weights) != 0) < 3
    if (any(odd)) abort_dependent(weights[which(odd)[1], ])
  }
  weights <- unique(lapply(relations, function(x) round(x$weights)))
  if (length(weights) > 1) {
    abort(c(
      "The groups differ in which comparisons belong to one ranking.",
      i = "Give a block the same form in every group. In a group that never saw
           it, tie its parameters to another group's."
    ))
  }
  weights <- weights[[1]]
  names <- colnames(weights)
  sums <- diag(length(names))
  followers <- match(rownames(weights), names)
  sums[followers, ] <- sums[followers, ] - weights
  leaders <- max.col(sums != 0, "last")
  signs <- sums[cbind(seq_along(leaders), leaders)]
  sums <- signs * sums
  known <- apply(rbind(sums, -sums), 1, toString)
  pairs <- which(outer(leaders, leaders, "==") & upper.tri(sums), TRUE)
  t(apply(unname(pairs), 1, function(pair) {
    third <- match(toString(sums[pair[2], ] - sums[pair[1], ]), known)
    if (is.na(third)) abort_incomplete_block(names[pair])
    signed <- signs * seq_along(signs)
    as.integer(c(c(1, -1) * signed[pair], c(signed, -signed)[third]))
  }))
}

abort_incomplete_block <- function(names) {
  abort(class = "ogive_singular_items", c(
    "{names} are comparisons of a ranking that is incomplete, or that the
     model names in an order that cannot be fitted.",
    i = "Give every pair of a block's statements one item.",
    i = "Name all comparisons of one statement first, as in
         {.code i1i2 + i1i3 + i1i4}."
  ))
}

#' The constraints under which every answer is a ranking
#'
#' @param table Data frame from `parameter_table()`.
#' @param relations List from [item_relations()].
#' @return A list, as from [read_constraints()].
#' @noRd
transitive_thresholds <- function(table, relations) {
  located <- table$op == "|" | (table$op == "~1" & !table$fixed %in% 0)
  groups <- seq_along(relations)
  unlist(use.names = FALSE, recursive = FALSE, lapply(groups, function(g) {
    lapply(which(!relations[[g]]$centred), function(k) {
      w <- round(relations[[g]]$weights[k, ])
      rows <- which(located & table$group == g & table$row %in% which(w != 0))
      signs <- unname(w[table$row[rows]]) * ifelse(table$op[rows] == "|", 1, -1)
      zero_sum(table, rows, signs)
    })
  }))
}

#' The constraint that some rows add up to 0
#'
#' @param signs Numeric vector of 1 and -1: their weights.
#' @noRd
zero_sum <- function(table, rows, signs) {
  terms <- paste(ifelse(signs * signs[1] > 0, "+", "-"), table$name[rows])
  constraint(
    paste(substring(paste(terms, collapse = " "), 3), "== 0"),
    linear_formula(c(signs, 0), rows), formula_step("number", 0), TRUE
  )
}

#' Give a model of rankings its triads, and thresholds that are transitive
#'
#' @param draft The model's draft.
#' @return The model, which is unchanged unless its items are singular.
#' @noRd
with_rankings <- function(model, draft) {
  relations <- item_relations(model)
  if (is.null(relations)) {
    return(model)
  }
  triads <- find_triads(model, relations)
  needed <- transitive_thresholds(draft$table, relations)
  if (length(needed) > 0) {
    inform(class = "ogive_rankings", c(
      "Comparisons within a ranked block are transitive, so their thresholds get
       {count_of(length(needed), 'constraint')}, as in
       {.code {needed[[1]]$text}}.",
      i = "See {.code ?ogive_forced_choice}."
    ))
    # All else has been said once.
    model <- suppressMessages(
      suppressWarnings(settle_draft(draft, needed), "ogive_warning"),
      "ogive_message"
    )
  }
  if (!all(unlist(lapply(item_relations(model), `[[`, "centred")))) {
    abort(c(
      "The model lets the means of a ranking's comparisons be intransitive.",
      i = "Let covariates act on the traits or on the statements' utilities,
           and not on single comparisons."
    ))
  }
  model$triads <- triads
  complete_rankings(model, model$responses)
  model
}

#' Fill in the comparisons that a person's others imply, and stop at a circle
#'
#' @param responses Numeric matrix with the columns of `model$responses`.
#' @noRd
complete_rankings <- function(model, responses) {
  triads <- model[["triads"]]
  changed <- !is.null(triads)
  while (changed) {
    changed <- FALSE
    for (triad in asplit(triads, 1)) {
      items <- abs(triad)
      votes <- t(t(2 * responses[, items, drop = FALSE] - 3) * c(sign(triad)))
      total <- rowSums(votes, na.rm = TRUE)
      circular <- which(abs(total) == 3)
      if (length(circular) > 0) {
        abort_intransitive(model$variables$name[sort(items)], circular)
      }
      at <- which(is.na(votes) & abs(total) == 2, arr.ind = TRUE)
      responses[cbind(at[, 1], items[at[, 2]])] <-
        1.5 - total[at[, 1]] * sign(triad)[at[, 2]] / 4
      changed <- changed || nrow(at) > 0
    }
  }
  responses
}

abort_intransitive <- function(names, rows) {
  abort(class = "ogive_intransitive", c(
    "No ranking gives the answers to {first_few(names)} in
     {cli::qty(length(rows))}row{?s} {first_few(rows)}.",
    i = "Check that every comparison is coded in the direction of its loadings,
         and set faulty answers to {.code NA}.",
    i = "If pairs were asked one at a time, give each an error variance of its
         own; see {.code ?ogive_forced_choice}."
  ))
}

# The items that are not weighted sums of earlier ones.
independent_items <- function(model) {
  triads <- model[["triads"]]
  setdiff(item_columns(model), if (!is.null(triads)) abs(triads[, 2]))
}

#' Stop a report that does not apply to rankings
#'
#' @param what String: the start of a sentence.
#' @param remedy Named string: a bullet for [abort()].
#' @noRd
check_no_rankings <- function(model, what, remedy) {
  if (!is.null(model[["triads"]])) {
    abort(c("{what} for comparisons within ranked blocks.", remedy))
  }
}
