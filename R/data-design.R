# Covariates that are made from other columns: the contrasts of factors with
# several levels, and products such as `x:z`.
#
# A design has the `columns` that stand for each such term, by its name, and the
# `codings` of the data's columns that they come from: a matrix of levels by
# contrasts, or `NULL` for numbers.

#' Find the terms that need columns of their own
#'
#' @param roles List from `variable_roles()`.
#' @return A design, or `NULL` if there is no such term.
#' @noRd
read_design <- function(data, roles) {
  present <- !is.na(find_columns(data, roles$observed))
  products <- grep(":", roles$observed[!present], fixed = TRUE, value = TRUE)
  plain <- intersect(roles$exogenous, roles$observed[present])
  sources <- union(plain, unlist(term_parts(products)))
  columns <- suppressMessages(pull_columns(data, sources))
  codings <- Map(coding_of, columns, sources, data[find_columns(data, sources)])
  terms <- c(plain[vapply(codings[plain], NROW, 0L) > 2], products)
  if (length(terms) == 0) {
    return(NULL)
  }
  codings <- codings[unique(unlist(term_parts(terms)))]
  design <- list(
    columns = lapply(term_parts(terms), function(parts) {
      check_limit("covariates", prod(vapply(codings[parts], NCOL, 0L)))
      Reduce(x = parts, init = NULL, function(names, part) {
        own <- paste0(part, colnames(codings[[part]]))
        if (is.null(names)) own else c(outer(names, own, paste, sep = ":"))
      })
    }),
    codings = codings
  )
  check_design_names(design, roles$observed[present])
  announce_contrasts(codings)
  design
}

# The columns that each term multiplies, as a named list.
term_parts <- function(terms) {
  stats::setNames(strsplit(terms, ":", fixed = TRUE), terms)
}

#' How a covariate's values become numbers
#'
#' Two values are 0 and 1, as in a covariate that stands alone.
#'
#' @param x Vector from `plain_column()`.
#' @param column The column as the data have it, with any contrasts of its own.
#' @noRd
coding_of <- function(x, name, column) {
  x <- numbers_from_text(x, name)
  if (is.numeric(x)) {
    return(NULL)
  }
  levels <- as.character(named_codes(if (is.factor(x)) droplevels(x) else x))
  if (length(levels) <= 2) {
    return(matrix(seq_along(levels) - 1, dimnames = list(levels, NULL)))
  }
  if (length(levels) > limits$covariates$most) {
    abort(class = "ogive_limit", c(
      "The covariate {.val {name}} has {with_commas(length(levels))} levels.",
      i = "Merge some, or make it numeric if it is a quantity."
    ))
  }
  if (!identical(levels(column), levels)) {
    column <- factor(levels, levels, ordered = is.ordered(x))
  }
  coding <- stats::contrasts(column)
  suffixes <- colnames(coding) %||% as.character(seq_len(ncol(coding)))
  structure(coding, dimnames = list(levels, name_suffixes(suffixes)))
}

# Levels' labels as distinct endings that the syntax can read in a name.
name_suffixes <- function(labels) {
  make.unique(gsub("[^\\p{L}\\p{M}\\p{N}._]", ".", labels, perl = TRUE))
}

#' @param taken Character vector: the model's variables that the data have.
#' @noRd
check_design_names <- function(design, taken) {
  names <- unlist(design$columns, use.names = FALSE)
  for (name in c(intersect(names, taken), names[duplicated(names)])) {
    abort("{.val {name}} names a contrast of a factor, and another variable of
           the model too; rename the column or the level.")
  }
}

announce_contrasts <- function(codings) {
  for (name in names(Filter(function(x) NROW(x) > 2, codings))) {
    coding <- codings[[name]]
    base <- rownames(coding)[rowSums(coding != 0) == 0]
    inform(class = "ogive_contrasts", paste0(
      "The covariate {.val {name}} enters as
       {first_few(paste0(name, colnames(coding)))}",
      if (length(base) == 1) ", against {.val {base}}." else "."
    ))
  }
}

#' Write the terms of a design out, one for each of their columns
#'
#' @param syntax List from `parse_syntax()`.
#' @param design A design, or `NULL`.
#' @noRd
expand_terms <- function(syntax, design) {
  for (side in if (!is.null(design)) c("lhs", "rhs")) {
    names <- syntax$terms[[side]]
    columns <- unname(design$columns[names])
    sources <- product_sources(list(rhs = names), syntax$latent)
    for (i in which(sources$second %in% names(design$columns))) {
      own <- design$columns[[sources$second[i]]]
      if (identical(own, sources$second[i])) next
      columns[[i]] <- paste(sources$first[i], own, sep = ":")
    }
    columns[lengths(columns) == 0] <- names[lengths(columns) == 0]
    labels <- syntax$modifiers[syntax$modifiers$type %in% c("label", "equal"), ]
    for (term in intersect(labels$term, which(lengths(columns) > 1))) {
      abort(c(
        "{.val {names[term]}} has several coefficients, so it cannot take one
         label.",
        i = "Label them in a further statement, as in
             {.code {syntax$terms$lhs[term]} ~ b*{columns[[term]][1]}}."
      ))
    }
    syntax <- take_terms(syntax, rep(seq_along(names), lengths(columns)))
    syntax$terms[[side]] <- as.character(unlist(columns))
  }
  syntax
}

#' The data's columns from which a design's are made
#'
#' @param arg String: the data's argument.
#' @return A data frame.
#' @noRd
design_sources <- function(design, data, arg = "data") {
  names <- names(design$codings)
  list2DF(Map(pull_columns(data, names, arg), names, f = function(x, name) {
    if (!is.null(design$codings[[name]])) {
      levels <- rownames(design$codings[[name]])
      match_codes(if (is.numeric(x)) x else as.character(x), levels, name)
      return(x)
    }
    x <- numbers_from_text(if (is.factor(x)) as.character(x) else x, name)
    encode_column(if (all(is.na(x))) as.double(x) else x, name, NULL, NULL)
  }))
}

#' Add a design's columns to the data
#'
#' @param sources Data frame from `design_sources()`.
#' @noRd
add_design_columns <- function(data, design, sources) {
  coded <- Map(sources, design$codings, f = function(x, coding) {
    if (is.null(coding)) {
      return(cbind(x))
    }
    coding[code_places(x, rownames(coding)), , drop = FALSE]
  })
  data <- as.list(data)
  for (term in names(design$columns)) {
    values <- Reduce(x = coded[term_parts(term)[[1]]], function(a, b) {
      a[, rep(seq_len(ncol(a)), ncol(b)), drop = FALSE] *
        b[, rep(seq_len(ncol(b)), each = ncol(a)), drop = FALSE]
    })
    data[design$columns[[term]]] <- as.data.frame(unname(values))
  }
  structure(data, class = "data.frame", row.names = seq_len(nrow(sources)))
}

#' Stored columns of the `sources`, which give their design again
#'
#' @inheritParams add_design_columns
#' @noRd
with_codings <- function(sources, design) {
  for (name in names(Filter(function(x) NROW(x) > 2, design$codings))) {
    coding <- design$codings[[name]]
    sources[[name]] <- factor(sources[[name]], rownames(coding))
    attr(sources[[name]], "contrasts") <- coding
  }
  sources
}
