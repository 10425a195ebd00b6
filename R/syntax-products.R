# The terms that moderate a model: products with a latent variable, as in
# `x ~ f:age` and `y ~ f:g`, and the covariates of a log SD, as in `f ~sd~ age`.

spread_operator <- "~sd~"

#' The two variables that each term multiplies, if one is latent
#'
#' @param terms Data frame with `rhs`.
#' @param latent Character vector: the latent variables.
#' @return A data frame of `first`, a latent variable, and `second`: another, or
#'   the product of the observed ones. Both are `NA` for any other term.
#' @noRd
product_sources <- function(terms, latent) {
  sources <- data.frame(first = terms$rhs[NA_integer_ + seq_along(terms$rhs)])
  sources$second <- sources$first
  for (i in grep(":", terms$rhs, fixed = TRUE)) {
    parts <- strsplit(terms$rhs[i], ":", fixed = TRUE)[[1]]
    at <- match(TRUE, parts %in% latent)
    if (is.na(at)) next
    sources[i, ] <- c(parts[at], paste(parts[-at], collapse = ":"))
  }
  sources
}

# Whether some syntax has such terms.
moderates <- function(syntax) {
  spread_operator %in% syntax$terms$op ||
    any(!is.na(product_sources(syntax$terms, syntax$latent)$first))
}

check_products <- function(syntax, two_level) {
  terms <- syntax$terms
  of <- function(names) product_sources(list(rhs = names), syntax$latent)
  sources <- of(terms$rhs)
  product <- !is.na(sources$first)
  for (i in which(!is.na(of(terms$lhs)$first) | (product & terms$op != "~"))) {
    abort("In {.code {paste(terms[i, ], collapse = ' ')}}, a product with a
           factor can only be a predictor, on the right of {.code ~}.")
  }
  for (i in which(!is.na(of(sources$second)$first))) {
    abort("{.code {terms$rhs[i]}} multiplies too much: a product can join two
           factors, or one factor and covariates.")
  }
  if (two_level && moderates(syntax)) {
    abort(c(
      "A two-level model cannot have {.arg scale}, nor products with a factor.",
      i = "Use {.arg cluster} without {.code level:} blocks, or fit groups."
    ))
  }
}

#' The statements that the `scale` argument stands for
#'
#' @param scale Named list of one-sided formulas, or of character vectors.
#' @return A character vector.
#' @noRd
scale_statements <- function(scale) {
  is_side <- function(x) {
    rlang::is_formula(x, lhs = FALSE) ||
      (is.character(x) && length(x) > 0 && !anyNA(x))
  }
  if (length(scale) > 0 && !(is.list(scale) && rlang::is_named(scale) &&
    all(vapply(scale, is_side, TRUE)))) {
    abort("{.arg scale} must be a list of formulas that is named by variable, as
           in {.code list(f = ~ age + sex)}.")
  }
  sides <- lapply(scale, function(x) {
    if (is.character(x)) {
      return(x)
    }
    if ("." %in% all.vars(x)) {
      abort("Name the covariates in {.arg scale}, in place of {.code .}.")
    }
    labels(stats::terms(x))
  })
  sprintf(
    "%s %s %s", rep(names(sides), lengths(sides)), spread_operator,
    as.character(unlist(sides))
  )
}
