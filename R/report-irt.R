# The item response models that the ordinal items of a factor model follow.

# The logistic function at this multiple of z is within 0.01 of pnorm(z).
logistic_scaling <- 1.702

#' Discriminations, and difficulties or intercepts
#'
#' @inheritParams standardized_solution
#' @param metric String: `"normal"` or `"logistic"`, or `NULL` for each item's.
#' @return The `quantities` of [report_quantities()].
#' @noRd
irt_parameters <- function(model, point, metric) {
  items <- irt_items(model)
  logistic <- is_logistic(model$variables)
  reference <- reference_factors(model)
  point$residual <- stated_residuals(model, point)
  parts <- Map(function(item, group) {
    own <- logistic[item]
    wanted <- metric %||% if (own) "logistic" else "normal"
    scaling <- logistic_sd^own * logistic_scaling^((wanted == "logistic") - own)
    part <- item_parameters(model, point, item, group, reference, scaling)
    if (any(logistic)) {
      part$rows$itemtype <- item_types(model$variables)[item]
      part$rows$metric <- wanted
    }
    part
  }, items$item, items$group)
  rows <- do.call(rbind, lapply(parts, `[[`, "rows"))
  several <- setdiff(
    rows$lhs[rows$parameter == "intercept"], nominal_names(model)
  )
  if (length(several) > 0) {
    inform(class = "ogive_irt", "Items of several factors have intercepts in
           place of difficulties: {first_few(several)}.")
  }
  list(rows = rows, draws = do.call(cbind, lapply(parts, `[[`, "draws")))
}

# The names of the items whose categories have no order.
nominal_names <- function(model) {
  model$variables$name[family_names(model$variables) == "nominal"]
}

#' The items that have IRT parameters, with a message about the other ordinal
#' ones
#'
#' @return A data frame of `item` (rows of `model$variables`) and `group`.
#' @noRd
irt_items <- function(model) {
  kind <- model$variables$kind
  curved <- seq_along(kind) %in% model$table$row[is_curved_product(model)]
  loaded <- model
  loaded$table <- model$table[model$table$kind != "product", ]
  graded <- vapply(seq_along(model$groups), function(g) {
    paths <- joined_variables(model, c("=~", "~"), g)
    covaries <- joined_variables(model, "~~", g)
    confounded <- paths & tcrossprod(covaries, reached_variables(paths)) > 0
    loadings <- joined_variables(loaded, c("=~", "~"), g)
    kind == "ordinal" & drop(loadings %*% (kind == "latent")) > 0 & !curved &
      drop(paths %*% (kind == "ordinal")) == 0 & diag(covaries) &
      rowSums(confounded) == 0
  }, logical(length(kind)))
  graded <- matrix(graded, length(kind))
  rule <- "They need an ordinal item that has a factor and a residual of its
           own, and is not regressed on another ordinal item or on a product of
           factors."
  if (!any(graded)) {
    abort(c("No item of this model has IRT parameters.", i = rule))
  }
  others <- model$variables$name[
    kind == "ordinal" & rowSums(!graded & !undescribed(model)) > 0
  ]
  if (length(others) > 0) {
    inform(
      c("Left out, for want of IRT parameters: {first_few(others)}.", i = rule),
      "ogive_irt"
    )
  }
  data.frame(item = row(graded)[graded], group = col(graded)[graded])
}

#' The group in which each factor of each group is standardized
#'
#' Groups share a factor's scale if one of its loadings is tied between them, or
#' two are fixed alike. A marker alone does not count, since the result would
#' then depend on which item it is.
#'
#' @return An integer vector over [stacked_index()], of such indices.
#' @noRd
reference_factors <- function(model) {
  table <- model$table
  free <- table$parameter > 0
  rows <- data.frame(
    factor = table$col, item = table$row, free = free,
    shared = ifelse(free, tie_leaders(table), table$value),
    index = stacked_index(model, table$col, table$group)
  )[table$op == "=~" & is_live(table), ]
  pairs <- merge(rows, rows, by = c("factor", "item", "free", "shared"))
  ends <- pairs[c("index.x", "index.y")]
  ends <- ends[pairs$free | duplicated(ends), ]
  size <- nrow(model$variables) * length(model$groups)
  connected_components(size, ends$index.x, ends$index.y)
}

#' One item's IRT parameters in one group
#'
#' @inheritParams standardized_solution
#' @param item,group Integers: a row of `model$variables`, and a group.
#' @param reference Integer vector from [reference_factors()].
#' @param scaling Number: the argument of `F` for one residual SD.
#' @return The `quantities` of [report_quantities()].
#' @noRd
item_parameters <- function(model, point, item, group, reference, scaling) {
  table <- model$table
  own <- which(table$row == item & table$group == group)
  of_kind <- function(kind) own[table$kind[own] == kind]
  paths <- of_kind("path")
  paths <- paths[
    is_live(table[paths, ]) & model$variables$kind[table$col[paths]] == "latent"
  ]
  cuts <- of_kind("threshold")
  cuts <- cuts[order(table$col[cuts])]
  factors <- reference[stacked_index(model, table$col[paths], group)]

  unit <- sqrt(point$residual[, stacked_index(model, item, group)]) / scaling
  loadings <- point$values[, paths, drop = FALSE]
  centre <- point$values[, of_kind("intercept")] +
    rowSums(loadings * point$mean[, factors, drop = FALSE])
  slopes <- loadings * sqrt(point$variance[, factors, drop = FALSE]) / unit
  if (length(of_kind("score")) > 0) {
    scores <- of_kind("score")[order(table$col[of_kind("score")])]
    by <- point$values[, scores, drop = FALSE]
    intercepts <- (centre * by - point$values[, cuts, drop = FALSE]) / unit
    return(category_parameters(table, paths, cuts, slopes, by, intercepts))
  }
  intercepts <- (centre - point$values[, cuts, drop = FALSE]) / unit
  single <- length(paths) == 1

  limits <- of_kind("asymptote")
  symbols <- rep(c("a", if (single) "b" else "d"), lengths(list(paths, cuts)))
  symbols <- c(symbols, substr(table$rhs[limits], 1, 1))
  locations <- if (single) -intercepts / slopes[, 1] else intercepts
  list(
    rows = irt_rows(table[c(paths, cuts, limits), ], symbols),
    draws = cbind(slopes, locations, point$values[, limits, drop = FALSE])
  )
}

#' @param table Data frame: the rows that IRT parameters come from.
#' @param symbols Character vector: the letter of each.
#' @noRd
irt_rows <- function(table, symbols) {
  rows <- table[c("lhs", "op", "rhs", "group", "label", "name")]
  rows$name <- paste0(symbols, ":", rows$name)
  rows$parameter <- unname(c(
    a = "discrimination", b = "difficulty", d = "intercept", g = "asymptote",
    u = "asymptote"
  )[symbols])
  rows
}

#' A nominal item's slopes and intercepts, against its first category
#'
#' @param paths,cuts Integer vectors: its rows of loadings and thresholds.
#' @param slopes,scores,intercepts Numeric matrices of draws: by its factors for
#'   a score of 1, and by its later categories.
#' @return The `quantities` of [report_quantities()].
#' @noRd
category_parameters <- function(table, paths, cuts, slopes, scores,
                                intercepts) {
  path <- rep(seq_along(paths), each = length(cuts))
  category <- rep(seq_along(cuts), length(paths))
  own <- table[paths[path], ]
  own$rhs <- paste0(own$rhs, "|s", category)
  own$name <- grouped_names(paste0(own$lhs, own$op, own$rhs), own$group)
  own$label <- ""
  rows <- irt_rows(own, "a")
  rows$parameter <- "slope"
  list(
    rows = rbind(rows, irt_rows(table[cuts, ], "d")),
    draws = cbind(
      slopes[, path, drop = FALSE] * scores[, category, drop = FALSE],
      intercepts
    )
  )
}
