# The graded response model that the ordinal items of a factor model follow.

# The logistic function at this multiple of z is within 0.01 of pnorm(z).
logistic_scaling <- 1.702

#' Discriminations, and difficulties or intercepts
#'
#' @inheritParams standardized_solution
#' @param metric String: `"normal"` or `"logistic"`.
#' @return The `quantities` of [report_quantities()].
#' @noRd
irt_parameters <- function(model, point, metric) {
  items <- irt_items(model)
  scaling <- if (metric == "logistic") logistic_scaling else 1
  reference <- reference_factors(model)
  parts <- Map(function(item, group) {
    item_parameters(model, point, item, group, reference, scaling)
  }, items$item, items$group)
  rows <- do.call(rbind, lapply(parts, `[[`, "rows"))
  several <- unique(rows$lhs[rows$parameter == "intercept"])
  if (length(several) > 0) {
    inform(class = "ogive_irt", "Items of several factors have intercepts in
           place of difficulties: {first_few(several)}.")
  }
  list(rows = rows, draws = do.call(cbind, lapply(parts, `[[`, "draws")))
}

#' The items that have IRT parameters, with a message about the other ordinal
#' ones
#'
#' @return A data frame of `item` (rows of `model$variables`) and `group`.
#' @noRd
irt_items <- function(model) {
  kind <- model$variables$kind
  graded <- vapply(seq_along(model$groups), function(g) {
    paths <- joined_variables(model, c("=~", "~"), g)
    covaries <- joined_variables(model, "~~", g)
    confounded <- paths & tcrossprod(covaries, reached_variables(paths)) > 0
    kind == "ordinal" & drop(paths %*% (kind == "latent")) > 0 &
      drop(paths %*% (kind == "ordinal")) == 0 & diag(covaries) &
      rowSums(confounded) == 0
  }, logical(length(kind)))
  graded <- matrix(graded, length(kind))
  rule <- "They need an ordinal item that has a factor and a residual of its
           own, and is not regressed on another ordinal item."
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
#' @param scaling Number that multiplies the argument of the normal ogive.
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
  intercepts <- (centre - point$values[, cuts, drop = FALSE]) / unit
  single <- length(paths) == 1

  rows <- table[c(paths, cuts), c("lhs", "op", "rhs", "group", "label", "name")]
  symbols <- rep(c("a", if (single) "b" else "d"), lengths(list(paths, cuts)))
  rows$name <- paste0(symbols, ":", rows$name)
  rows$parameter <- unname(
    c(a = "discrimination", b = "difficulty", d = "intercept")[symbols]
  )
  locations <- if (single) -intercepts / slopes[, 1] else intercepts
  list(rows = rows, draws = cbind(slopes, locations))
}
