# `level:` blocks. The two levels' terms make one list, in which a variable of
# level 2 that level 1 names too ends in `.l2`. If that one is observed, this is
# its part between clusters: a latent variable, as a random slope is.

level_suffix <- ".l2"

#' The level of each statement
#'
#' @param word,headers Character vectors: each statement's first word and
#'   header, which is `NA` unless it is one.
#' @return An integer vector, `NA` outside the levels' blocks; or `NULL`.
#' @noRd
statement_levels <- function(word, headers) {
  is_level <- word == "level" & !headers %in% c(NA, "none")
  if (!any(is_level)) {
    return(NULL)
  }
  labels <- tolower(headers[is_level])
  known <- c("1" = 1L, within = 1L, "2" = 2L, between = 2L)
  level <- if (all(labels %in% names(known))) known[labels] else
    match(labels, unique(labels))
  if (!setequal(level, 1:2)) {
    abort(c(
      "The model needs exactly two levels, and has
       {first_few(paste('level:', unique(labels)))}.",
      i = "Write {.code level: 1} above the persons' model, and
           {.code level: 2} above the clusters'."
    ))
  }
  by_header <- replace(rep(NA, length(word)), is_level, level)[!is.na(headers)]
  c(NA, by_header)[cumsum(!is.na(headers)) + 1L]
}

#' Give the variables of level 2 their own names, and declare the random parts
#'
#' @param syntax List from `parse_syntax()`, with each term's `level`.
#' @return `syntax` with `parts`, a data frame of their `name`, their `target`
#'   and a slope's `source`, and with `between`: the latent variables of level 2
#'   and the observed ones that it alone names.
#' @noRd
separate_levels <- function(syntax) {
  check_level_terms(syntax)
  slopes <- read_random_slopes(syntax)
  syntax <- redirect_slope_means(syntax, slopes)
  terms <- syntax$terms
  # Thresholds cut the whole response, wherever they are written.
  named <- function(level) {
    own <- terms[syntax$level == level & terms$op != "|", ]
    setdiff(c(own$lhs, own$rhs), "")
  }
  shared <- intersect(named(2), named(1))
  for (name in intersect(paste0(shared, level_suffix), c(named(1), named(2)))) {
    abort("{.val {name}} would name a variable, and another one's part at level
           2; rename it.")
  }
  for (name in intersect(slopes$name, named(1))) {
    abort("The random slope {.val {name}} varies between clusters; use it under
           {.code level: 2} only.")
  }
  for (name in intersect(slopes$source, shared)) {
    abort("{.val {name}} has a random slope, so it cannot be split between the
           levels too. For level 2, make a column of its clusters' means.")
  }
  rename <- function(x) paste0(x, ifelse(x %in% shared, level_suffix, ""))
  upper <- syntax$level == 2 & terms$op != "|"
  syntax$terms$lhs[upper] <- rename(terms$lhs[upper])
  syntax$terms$rhs[upper] <- rename(terms$rhs[upper])
  split <- setdiff(shared, syntax$latent)
  syntax$parts <- rbind(slopes, data.frame(
    name = rename(split), target = split, source = rep(NA, length(split))
  ))
  syntax$between <- union(rename(named(2)), slopes$name)
  syntax$latent <- unique(c(
    syntax$parts$name, syntax$latent, rename(intersect(shared, syntax$latent))
  ))
  syntax
}

check_level_terms <- function(syntax) {
  for (term in do.call(paste, syntax$terms[is.na(syntax$level), ])) {
    abort("{.code {term}} belongs to no level; put it under {.code level: 1} or
           {.code level: 2}.")
  }
  for (level in setdiff(1:2, syntax$level)) {
    abort("{.code level: {level}} holds no formula. For an item that only varies
           there, write {.code x ~~ x}.")
  }
  if (length(syntax$efa) > 0) {
    abort("Exploratory factors cannot have two levels; give {.arg cluster}
           without {.code level:} for intervals that allow for clusters.")
  }
}

#' The paths that `rv()` gives a random slope
#'
#' @inheritParams separate_levels
#' @return A data frame like its `parts`.
#' @noRd
read_random_slopes <- function(syntax) {
  given <- syntax$modifiers[syntax$modifiers$type == "rv", ]
  terms <- syntax$terms[given$term, ]
  valid <- terms$op == "~" & !terms$rhs %in% syntax$latent &
    (syntax$level %||% 0L)[given$term] %in% 1L & is_name(given$text)
  for (i in which(!valid)) {
    abort(c(
      "{.code {terms$lhs[i]} {terms$op[i]} {terms$rhs[i]}} cannot have a random
       slope.",
      i = "{.fn rv} goes on a covariate under {.code level: 1}, as in
           {.code y ~ rv(\"s\")*x}."
    ))
  }
  slopes <- unique(
    data.frame(name = given$text, target = terms$lhs, source = terms$rhs)
  )
  for (name in slopes$name[duplicated(slopes$name) | duplicated(slopes[-1])]) {
    abort("{.fn rv} must give each path one name of its own, unlike
           {.val {name}}.")
  }
  slopes
}

#' Let what is said of a random slope's intercept apply to its path
#'
#' @inheritParams separate_levels
#' @param slopes Data frame from `read_random_slopes()`.
#' @noRd
redirect_slope_means <- function(syntax, slopes) {
  slope <- match(syntax$terms$lhs, slopes$name)
  at <- which(syntax$terms$op == "~1" & !is.na(slope))
  syntax$terms$lhs[at] <- slopes$target[slope[at]]
  syntax$terms$op[at] <- "~"
  syntax$terms$rhs[at] <- slopes$source[slope[at]]
  syntax$level[at] <- 1L
  syntax
}

#' Add the levels to the variables' roles
#'
#' @param roles List from `variable_roles()`.
#' @inheritParams separate_levels
#' @return `roles` with the `parts`; `between`, all variables of level 2; and
#'   `predicting`, the parts that are predictors and nothing else.
#' @noRd
with_level_roles <- function(roles, syntax) {
  terms <- syntax$terms
  parts <- syntax$parts[syntax$parts$name %in% roles$latent, ]
  split <- parts$name[is.na(parts$source)]
  upper <- terms[syntax$level == 2 & terms$op != "|", ]
  roles$parts <- parts
  roles$between <- setdiff(c(syntax$between, upper$lhs, upper$rhs), "")
  roles$predicting <- setdiff(
    intersect(split, terms$rhs[terms$op == "~"]),
    c(terms$lhs, terms$rhs[terms$op != "~"])
  )
  roles$sources <- setdiff(roles$sources, split)
  for (name in setdiff(stats::na.omit(parts$source), roles$exogenous)) {
    abort("{.val {name}} has a random slope, so it must be a covariate with one
           column, which the model does not describe.")
  }
  roles
}
