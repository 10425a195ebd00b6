# The scales whose reliability is reported: their items, factors and keys.

#' The user's scales, or each factor's
#'
#' @param scales The argument of [omega_reliability()].
#' @return A list with a list for each scale: its `name`, its `items`, its
#'   `scores` (`"sum"`, and `"latent"` if an item is ordinal), and `factors`,
#'   which holds the factors behind the true part of each coefficient.
#' @noRd
read_scales <- function(fit, scales) {
  model <- fit$model
  names <- model$variables$name
  latent <- names[is_factor(model$variables)]
  scales <- if (is.null(scales)) {
    factor_scales(fit, latent)
  } else {
    check_scales(scales, scale_items(model))
  }
  paths <- joined_variables(model, c("=~", "~"), shrunk = FALSE)
  unname(Map(function(name, items) {
    direct <- latent[colSums(paths[items, latent, drop = FALSE]) > 0]
    if (length(direct) == 0) {
      abort("No item of the scale {.val {name}} loads on a factor, so it has no
             omega.")
    }
    factors <- list(total = direct)
    if (name %in% latent && !identical(direct, name)) {
      factors$hierarchical <- name
    }
    scores <- c("sum", if (any(items %in% names(model$codes))) "latent")
    if (is_two_level(model)) scores <- level_scores(model, items, name)
    whole <- c(items, model$variables[["part_of"]][match(items, names)])
    kinds <- family_names(model$variables)[names %in% whole]
    if (!all(kinds %in% c("normal", "probit", "graded"))) {
      scores <- setdiff(scores, "latent")
    }
    list(name = name, items = items, scores = scores, factors = factors)
  }, names(scales), scales))
}

#' The scales that have an omega, with a message about the others
#'
#' @param scales List from [read_scales()].
#' @param chosen Logical: did the user name them? All must then have one.
#' @noRd
summable_scales <- function(model, scales, chosen) {
  table <- model$table
  reasons <- vapply(scales, function(scale) {
    items <- match(scale$items, model$variables$name)
    rows <- unlist(lapply(seq_along(model$groups), function(g) {
      rows_behind(table, g, items)
    }))
    nominal <- scale$items %in% nominal_names(model)
    found <- c(
      "a nominal item has no score" = any(nominal),
      "it is moderated" = any(table$kind[rows] %in% moderating_kinds),
      "two levels need latent responses" = length(scale$scores) == 0
    )
    sprintf("%s (%s)", scale$name, names(which(found))[1])[any(found)][1]
  }, "")
  lost <- !is.na(reasons)
  if (any(lost)) {
    say <- if (chosen || all(lost)) abort else inform
    say(class = "ogive_no_omega", c(
      "There is no omega for {first_few(reasons[lost])}.",
      i = "Give other items in {.arg scales}, or take the reliability of the
           factor scores from {.fn predict}."
    ))
  }
  scales[!lost]
}

# The names of the variables that a scale may hold: items, and their parts.
scale_items <- function(model) {
  variables <- model$variables
  variables$name[c(item_columns(model), which(is_item_part(variables)))]
}

#' The score whose omega a two-level scale has
#'
#' An ordinal item's latent response splits between the levels, and its answer
#' does not.
#'
#' @param items Character vector: the scale's items.
#' @param name String: the scale.
#' @noRd
level_scores <- function(model, items, name) {
  own <- model$variables[match(items, model$variables$name), ]
  if (length(unique(own$level)) > 1) {
    abort("The scale {.val {name}} mixes the levels; take its items from one.")
  }
  if (any(c(items, own$part_of) %in% names(model$codes))) "latent" else "sum"
}

#' The observed indicators of each factor that has several
#'
#' @param latent Character vector: its factors.
#' @return A named list of character vectors.
#' @noRd
factor_scales <- function(fit, latent) {
  model <- fit$model
  items <- scale_items(model)
  measures <- reached_variables(joined_variables(model, "=~", shrunk = FALSE))
  scales <- lapply(rlang::set_names(latent), function(factor) {
    items[measures[items, factor]]
  })
  if (is_exploratory(model)) {
    own <- main_items(fit)
    scales[names(own)] <- lapply(own, intersect, x = items)
  }
  if (!any(lengths(scales) > 1)) {
    abort(c(
      "Omega needs a factor with at least two items, and the model has none.",
      i = "Define one with {.code =~}."
    ))
  }
  scales[lengths(scales) > 1]
}

#' Check the user's scales
#'
#' @param items Character vector: the model's items.
#' @noRd
check_scales <- function(scales, items) {
  if (!is.list(scales) || length(scales) == 0 ||
    !rlang::is_dictionaryish(scales)) {
    abort("{.arg scales} must be a list with a different name for each scale,
           as in {.code list(short = c(\"x1\", \"x2\"))}.")
  }
  for (scale in scales) {
    check_item_names(scale, items, "scales")
    if (length(scale) == 0 || anyDuplicated(scale) > 0) {
      abort("Each of {.arg scales} must name some items, and each only once.")
    }
  }
  lapply(scales, unname)
}

#' Decide which items of each scale are reversed
#'
#' @param scales List from [read_scales()].
#' @param reverse The argument of [omega_reliability()].
#' @return `scales`, each with `signs`: -1 for a reversed item, and otherwise 1.
#' @noRd
key_scales <- function(fit, scales, reverse) {
  model <- fit$model
  if (!isTRUE(reverse)) {
    if (isFALSE(reverse) || is.null(reverse)) reverse <- character()
    check_item_names(reverse, scale_items(model), "reverse")
    return(lapply(scales, function(scale) {
      c(scale, list(signs = ifelse(scale$items %in% reverse, -1, 1)))
    }))
  }
  draws <- spaced_draws(fit, 100)
  scales <- lapply(scales, function(scale) {
    c(scale, list(signs = natural_signs(model, draws, scale)))
  })
  reversed <- unique(unlist(lapply(scales, function(x) x$items[x$signs < 0])))
  if (length(reversed) > 0) {
    inform(class = "ogive_reversed", c(
      "Reversed before summing: {first_few(reversed, 12)}.",
      i = "They run against their scales. Set {.arg reverse} for another key."
    ))
  }
  scales
}

#' The signs that make a scale's items agree
#'
#' They come from correlations, which stay the same when a factor is reflected.
#' If the two sides are equally large, the first item keeps its direction.
#'
#' @param scale One of the list from [read_scales()].
#' @return A numeric vector of 1 and -1.
#' @noRd
natural_signs <- function(model, draws, scale) {
  true <- Reduce(`+`, lapply(seq_along(model$groups), function(g) {
    moments <- scale_moments(model, g, scale)
    cpp_true_correlations(moments$at(draws), moments$factors$total)
  }))
  component <- eigen(true, symmetric = TRUE)$vectors[, 1]
  # An item that has nothing in common with the component takes no side.
  sides <- sign(zapsmall(component))
  majority <- sign(sum(sides) + sides[sides != 0][1] / 2)
  ifelse(sides == -majority, -1, 1)
}

#' What src/family/sum_score.h needs of a scale in one group
#'
#' An item with one factor, and no other link, correlates with everything
#' through that factor. Any other item is its own source.
#'
#' @param scale One of the list from [read_scales()].
#' @param signs Numeric vector: the items' key.
#' @return A list: `at`, a function from draws to the core's `scale`; each
#'   coefficient's `factors` among the sources; and the `size` of one draw.
#' @noRd
scale_moments <- function(model, group, scale, signs = 1) {
  table <- model$table
  names <- model$variables$name
  items <- match(scale$items, names)
  links <- which(table$group == group & is_live(table) &
    (table$kind == "path" | is_covariance(table)))
  path <- links[match(items, table$row[links])]
  count <- tabulate(c(table$row[links], table$col[links]), length(names))
  simple <- which(count[items] == 1 & table$kind[path] == "path" &
    model$variables$kind[table$col[path]] == "latent")
  source <- replace(items, simple, table$col[path[simple]])
  sources <- union(source, match(unlist(scale$factors), names))
  parts <- c("covariance", "variance")
  of_sources <- implied_moments(model, group, parts, sources, whole = FALSE)
  parts <- c("mean", "variance", "thresholds")
  of_items <- implied_moments(model, group, parts, items, whole = FALSE)
  at <- function(draws) {
    own <- of_items(draws)
    moments <- of_sources(draws)
    sd <- sqrt(own$variance)
    loadings <- array(1, dim(sd))
    loadings[simple, ] <- t(row_values(model, draws, path[simple])) *
      sqrt(moments$variance[match(source[simple], sources), ]) / sd[simple, ]
    cuts <- own$thresholds[intersect(scale$items, names(own$thresholds))]
    owner <- rep(match(names(cuts), scale$items), vapply(cuts, nrow, 0L))
    cuts <- do.call(rbind, c(list(sd[0, , drop = FALSE]), cuts))
    list(
      covariance = moments$covariance, source = match(source, sources),
      loadings = signs * loadings, sd = sd, owner = owner,
      cuts = (cuts - own$mean[owner, ]) / (signs * sd)[owner, ]
    )
  }
  list(
    at = at, factors = lapply(scale$factors, match, names[sources]),
    size = length(sources)^2 + 10 * length(items)
  )
}

#' What an item's categories count in a score that users see
#'
#' @param codes Vector: the item's codes, or `NULL` for a continuous one.
#' @return A numeric vector: the codes if they are whole numbers in increasing
#'   order, and otherwise 1, 2 and so on.
#' @noRd
answer_scores <- function(codes) {
  if (is.logical(codes)) codes <- as.numeric(codes)
  own <- is.numeric(codes) && all(codes == round(codes)) && !is.unsorted(codes)
  as.numeric(if (own) codes else seq_along(codes))
}
