# The occasions of an invariance ladder, and what repeating an item implies.

#' Check the `occasions` argument
#'
#' @return A named list of character vectors, or `NULL`.
#' @noRd
check_occasions <- function(occasions, model) {
  if (is.null(occasions)) {
    return(NULL)
  }
  occasions <- as.list(occasions)
  factors <- unlist(occasions, use.names = FALSE)
  if (length(occasions) < 2 || !all(vapply(occasions, is.character, TRUE)) ||
    length(unique(lengths(occasions))) > 1 || anyDuplicated(factors) > 0) {
    abort(c(
      "{.arg occasions} must list two occasions or more, each with its own
       factors, and equally many.",
      i = "For example, {.code list(before = c(\"f1\", \"g1\"),
           after = c(\"f2\", \"g2\"))}."
    ))
  }
  variables <- model$variables
  check_among(factors, variables$name[variables$kind == "latent"], "factors")
  labels <- rlang::names2(occasions)
  labels[labels == ""] <- paste("occasion", which(labels == ""))
  stats::setNames(occasions, make.unique(labels))
}

#' Match items and factors across occasions, by their places in the syntax
#'
#' @inheritParams ladder_design
#' @return A character matrix of variables by occasions.
#' @noRd
match_variables <- function(model, occasions) {
  table <- model$table
  direct <- is_loading(table) & table$row %in% item_columns(model)
  loadings <- unique(table[direct, c("lhs", "rhs")])
  read <- function(factors) {
    own <- loadings[order(match(loadings$lhs, factors), na.last = NA), ]
    list(
      names = unique(c(own$rhs, own$lhs)),
      pattern = cbind(match(own$lhs, factors), match(own$rhs, own$rhs))
    )
  }
  each <- lapply(occasions %||% list(unique(loadings$lhs)), read)
  if (length(each[[1]]$names) == 0) {
    abort("Invariance concerns factors and their items; give the model a
           factor, as in {.code f =~ x1 + x2 + x3}.")
  }
  alike <- vapply(each, function(x) identical(x$pattern, each[[1]]$pattern), NA)
  names <- unlist(lapply(each, `[[`, "names"), use.names = FALSE)
  if (!all(alike) || anyDuplicated(names) > 0) {
    abort(c(
      "The items of the {.arg occasions} do not correspond.",
      i = "Give each occasion its own columns, and write its factors with the
           same items in the same order."
    ))
  }
  matrix(names, ncol = length(each), dimnames = list(each[[1]]$names, NULL))
}

#' Give an item the same categories at every occasion
#'
#' A category that nobody chose at one occasion would otherwise renumber that
#' occasion's thresholds.
#'
#' @param model The `ogive_model` of `data`.
#' @param names Character matrix from `match_variables()`.
#' @return `data`, with ordered factors in place of items whose codes differed.
#' @noRd
share_categories <- function(data, model, names) {
  for (i in which(names[, 1] %in% colnames(model$responses))) {
    codes <- model$codes[names[i, ]]
    if (length(unique(lapply(codes, as.character))) == 1) next
    all <- code_union(codes) %||% abort(c(
      "{.val {names[i, ]}} are one item, but have different categories.",
      i = "Make them all continuous, or ordered factors with the same levels."
    ))
    for (name in names[i, ]) {
      answers <- codes[[name]][model$responses[, name]]
      data[[find_columns(data, name)]] <- ordered(answers, all)
    }
  }
  data
}

#' The residual covariances of each item across occasions
#'
#' @param names Character matrix from `match_variables()`.
#' @return A data frame of `lhs`, `op` and `rhs`.
#' @noRd
occasion_covariances <- function(model, names) {
  table <- model$table
  exact <- table$lhs[is_variance(table) & !table$parameter & table$value == 0]
  items <- setdiff(colnames(model$responses), exact)
  pairs <- utils::combn(ncol(names), 2)
  repeated <- names[names[, 1] %in% items, , drop = FALSE]
  lhs <- c(repeated[, pairs[1, ]])
  data.frame(lhs, op = rep("~~", length(lhs)), rhs = c(repeated[, pairs[2, ]]))
}
