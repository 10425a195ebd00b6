#' Compare latent means across groups or occasions
#'
#' Gives each factor's mean, its difference from the mean in a reference group
#' or occasion, and that difference in standard deviations. All are computed in
#' each draw, so the intervals include the uncertainty of the standard
#' deviations.
#'
#' The means and variances are those that the model implies, with covariates
#' varying as they do in each group. They are not the intercepts `f ~ 1` of a
#' factor that has predictors. A moderated model's are as in [standardized()].
#'
#' @section What can be compared:
#' A factor has no origin or unit of its own. Two of its means are compared only
#' if
#' * an indicator has the same loading and intercept in both, and the same
#'   threshold if it is ordinal (with its score, if nominal), or a chain of such
#'   indicators links them. A `wiggle` counts as the same. An indicator that is
#'   a factor must be linked itself;
#' * the model identifies them; and
#' * the model does not fix their difference, nor both intercepts.
#'
#' Other rows are `NA`, and `note` says why; if that leaves nothing, it is an
#' error. The comparison is only as good as those ties, which
#' [invariance_ladder()] tests. With one group and no `occasions`, as in a
#' growth model, there are just the means.
#'
#' @inheritParams standardized
#' @param ... Must be empty.
#' @param reference String or integer: the label or number of the group, or of
#'   the occasion, with which the others are compared.
#' @param occasions List of character vectors, as in [invariance_ladder()]: the
#'   factors of each occasion, whose indicators are in the same order. They are
#'   then compared within each group.
#' @param standardizer String: `"pooled"` divides a difference by the root of
#'   the two variances' mean, weighted by the groups' sizes (Cohen's d), and
#'   `"reference"` by the reference's standard deviation (Glass's delta).
#' @return A data frame of class `ogive_latent_means`, with `factor`, `group`,
#'   `occasion` if there are any, `quantity` (`"mean"`, `"difference"` or
#'   `"effect_size"`), the `reference`, `name`, `note`, the posterior mean
#'   `estimate`, `sd`, and the equal-tailed interval from `lower` to `upper`.
#'   With `summary = FALSE`, a [posterior::draws_matrix].
#'
#'   `plot()` gives a ggplot of the effect sizes, or of the means if there are
#'   none.
#' @examples
#' model <- "f =~ a + b + c + d"
#' sizes <- c(x = 150, y = 150)
#' data <- simulate_sem(c(model, "f ~ c(0, 0.5)*1"), sizes, seed = 1)
#' data[1:4] <- lapply(data[1:4], findInterval, c(-0.5, 1))
#' fit <- ocfa(
#'   model, data, TRUE,
#'   group = "group", group.equal = c("loadings", "thresholds", "intercepts"),
#'   seed = 1, device = "cpu", cores = 2
#' )
#' latent_means(fit)
#' @export
latent_means <- function(fit, ..., reference = 1, occasions = NULL,
                         standardizer = "pooled", level = 0.95, ndraws = NULL,
                         summary = TRUE) {
  check_fit(fit)
  check_no_more(..., .known = names(formals()))
  check_choice(standardizer, c("pooled", "reference"))
  check_proportion(level)
  check_flag(summary)
  model <- fit$model
  occasions <- check_occasions(occasions, model)
  sets <- compared_sets(model, occasions)
  reference <- check_reference(reference, sets[[1]]$label, !is.null(occasions))
  point <- draw_scales(model, spaced_draws(fit, ndraws))
  loose <- unidentified_rows(model)
  parts <- lapply(sets, function(cells) {
    notes <- comparison_notes(model, cells, reference, point, loose)
    compare_means(model, cells, reference, point, notes, standardizer)
  })
  rows <- do.call(rbind, lapply(parts, `[[`, "rows"))
  check_some_mean(rows)
  if (is.null(occasions)) rows$occasion <- NULL
  draws <- do.call(cbind, lapply(parts, `[[`, "draws"))
  quantities <- list(rows = rows, draws = draws, withheld = rows$note != "")
  result <- report_quantities(fit, quantities, level, summary)
  if (!summary) {
    return(result)
  }
  report_table(result, "ogive_latent_means", fit, level)
}

#' The sets of factors whose means are set against each other
#'
#' @param occasions List from `check_occasions()`.
#' @return A list of data frames of cells: a `variable` in a `group`, with the
#'   `label` of its group or occasion, and the `occasion`.
#' @noRd
compared_sets <- function(model, occasions) {
  check_latent_means(model)
  factors <- which(model$variables$kind == "latent")
  groups <- seq_along(model$groups)
  if (is.null(occasions)) {
    return(lapply(factors, function(variable) {
      data.frame(variable, group = groups, label = model$groups, occasion = NA)
    }))
  }
  places <- expand.grid(group = groups, k = seq_along(occasions[[1]]))
  Map(places$group, places$k, f = function(group, k) {
    variable <- match(vapply(occasions, `[`, "", k), model$variables$name)
    label <- names(occasions)
    data.frame(variable, group, label, occasion = label)
  })
}

# Stop unless a model has factors, and its items their means.
check_latent_means <- function(model) {
  if (!any(model$variables$kind == "latent")) {
    abort("The model has no factor; {.fn fitted} gives its variables' means.")
  }
  if (lacks_means(model)) {
    abort("The model has no means; fit it with {.arg sample.mean}.")
  }
  if (!is.null(model$scaling) && any(model$variables$kind == "continuous" &
    rowSums(joined_variables(model, "=~")) > 0)) {
    abort("{.code std.ov = TRUE} took the means out of the items; fit the model
           without it.")
  }
}

#' @param labels Character vector: the groups or occasions.
#' @param timed Logical: are they occasions?
#' @return The reference's number.
#' @noRd
check_reference <- function(reference, labels, timed) {
  known <- if (is.numeric(reference)) seq_along(labels) else labels
  if (!rlang::is_scalar_atomic(reference) || !reference %in% known) {
    abort(c(
      "{.arg reference} must be one {if (timed) 'occasion' else 'group'}.",
      i = "Give its label as text ({first_few(labels)}), or its number, from 1
           to {length(labels)}."
    ))
  }
  match(reference, known)
}

# The free intercepts, on one of which a mean must rest to be an estimate.
free_intercepts <- function(model) {
  table <- model$table
  rows <- which(table$op == "~1" & table$parameter > 0)
  rows[!table$row[rows] %in% exogenous_columns(model)]
}

# The rows of the table that can change without changing what the data show.
# They are not sought if no factor's mean is estimated.
unidentified_rows <- function(model) {
  factors <- which(model$variables$kind == "latent")
  behind <- lapply(seq_along(model$groups), function(group) {
    rows_behind(model$table, group, factors)
  })
  if (!any(free_intercepts(model) %in% unlist(behind))) {
    return(integer())
  }
  which(trade_off_finder(model)(model$table)$sets > 0)
}

#' Which cells' factors have the same origin and unit
#'
#' @param cells Data frame of `variable` and `group`.
#' @param above Integer vector: the factors whose indicators these are.
#' @return A logical matrix of cells by cells.
#' @noRd
linked_cells <- function(model, cells, above = integer()) {
  table <- model$table
  identity <- ifelse(
    table$parameter > 0, tie_leaders(table), paste("fixed", table$value)
  )
  identity[is_unused(table)] <- NA
  alike <- function(rows) {
    same <- outer(identity[rows], identity[rows], "==")
    same & !is.na(same)
  }
  keys <- paste(table$kind, table$group, table$row)
  loadings <- Map(cells$variable, cells$group, f = function(variable, group) {
    which(table$op == "=~" & table$col == variable & table$group == group)
  })
  links <- matrix(FALSE, nrow(cells), nrow(cells))
  for (place in seq_len(min(lengths(loadings)))) {
    rows <- vapply(loadings, `[`, 0L, place)
    own <- data.frame(variable = table$row[rows], group = cells$group)
    find <- function(kind) paste(kind, own$group, own$variable)
    same <- alike(rows) & is_live(table)[rows] &
      alike(match(find("intercept"), keys))
    variables <- model$variables[own$variable, ]
    if (any(variables$kind == "ordinal")) {
      cuts <- lapply(seq_len(max(variables$categories) - 1), function(k) {
        of <- function(kind) match(paste(find(kind), k), paste(keys, table$col))
        alike(of("threshold")) & (alike(of("score")) | all(is.na(of("score"))))
      })
      same <- same & Reduce(`|`, cuts)
    }
    if (any(variables$kind == "latent") && !any(own$variable %in% above)) {
      same <- same & linked_cells(model, own, c(above, cells$variable))
    }
    links <- links | same
  }
  reached_variables(links)
}

mean_notes <- c(
  absent = "the model leaves the factor out here",
  unlinked = "no indicator has the same loading and intercept or threshold",
  unidentified = "the model does not identify it",
  fixed = "the model fixes it, or its intercept"
)

#' Why each cell's mean cannot be set against the reference's
#'
#' @param cells Data frame from `compared_sets()`.
#' @param reference Integer: one of its rows.
#' @param point List from [draw_scales()].
#' @param loose Integer vector from `unidentified_rows()`.
#' @return A character vector, `""` where it can.
#' @noRd
comparison_notes <- function(model, cells, reference, point, loose) {
  at <- stacked_index(model, cells$variable, cells$group)
  means <- point$mean[, at, drop = FALSE]
  if (nrow(cells) > 1) means <- means - means[, reference]
  # One draw cannot show that a mean varies, though it can show that it is 0.
  spread <- apply(means, 2, \(x) if (length(x) > 1) diff(range(x)) else abs(x))
  spread <- spread / sqrt(colMeans(point$variance[, at, drop = FALSE]))
  behind <- Map(rows_behind, list(model$table), cells$group, cells$variable)
  rests_on <- function(rows) {
    found <- vapply(behind, function(own) any(own %in% rows), NA)
    found | found[reference]
  }
  faults <- cbind(
    absent = undescribed(model)[at],
    unlinked = !linked_cells(model, cells)[, reference],
    unidentified = rests_on(loose),
    fixed = !(spread > 1e-10) %in% TRUE | !rests_on(free_intercepts(model))
  )
  notes <- unname(c(mean_notes, "")[max.col(cbind(faults, TRUE), "first")])
  # A mean that nothing is compared with only marks the factor's origin.
  if (nrow(cells) > 1) {
    others <- notes[-reference]
    notes[reference] <- if (any(others == "")) "" else others[1]
  }
  notes
}

#' One set's means, differences and effect sizes
#'
#' @inheritParams comparison_notes
#' @param notes Character vector from it.
#' @return The `quantities` of [report_quantities()].
#' @noRd
compare_means <- function(model, cells, reference, point, notes, standardizer) {
  at <- stacked_index(model, cells$variable, cells$group)
  means <- point$mean[, at, drop = FALSE]
  variances <- point$variance[, at, drop = FALSE]
  others <- seq_along(at)[-reference]
  sizes <- group_weights(model)[cells$group]
  share <- (standardizer == "pooled") * sizes / (sizes + sizes[reference])
  share <- rep(share, each = nrow(means))
  sds <- sqrt(share * variances + (1 - share) * variances[, reference])
  differences <- means - means[, reference]

  cell <- c(seq_along(at), others, others)
  quantity <- rep(
    c("mean", "difference", "effect_size"), length(at) - c(0, 1, 1)
  )
  factor <- model$variables$name[cells$variable[cell]]
  list(
    rows = data.frame(
      factor,
      group = model$groups[cells$group[cell]], occasion = cells$occasion[cell],
      quantity,
      reference = ifelse(quantity == "mean", NA, cells$label[reference]),
      name = grouped_names(paste0(quantity, ":", factor), cells$group[cell]),
      note = notes[cell]
    ),
    draws = cbind(
      means, differences[, others, drop = FALSE],
      (differences / sds)[, others, drop = FALSE]
    )
  )
}

check_some_mean <- function(rows) {
  if (all(rows$note != "")) {
    abort(class = "ogive_no_comparison", c(
      "There is no latent mean to report: {in_words(unique(rows$note))}.",
      i = "Groups are compared under {.code group.equal = c(\"loadings\",
           \"thresholds\", \"intercepts\")}, or without ties by
           {.fn align_groups}.",
      i = "For occasions, tie those by labels, free the later means with
           {.code f2 ~ NA*1}, and give {.arg occasions}."
    ))
  }
}

#' @rdname latent_means
#' @param x An `ogive_latent_means`.
#' @param digits Integer: the number of decimals.
#' @export
print.ogive_latent_means <- function(x, ..., digits = 2) {
  check_format(x)
  if (!is_whole_table(x)) {
    return(NextMethod())
  }
  keys <- c("factor", if (any(x$group != "")) "group", "occasion")
  references <- unique(stats::na.omit(x$reference))
  print_intervals(
    x, paste0("Latent means", sprintf(" against \"%s\"", references)),
    intersect(keys, names(x)), "quantity", digits
  )
  for (note in setdiff(x$note, "")) {
    factors <- first_few(unique(x$factor[x$note == note]))
    writeLines(strwrap(sprintf("NA for %s: %s.", factors, note), exdent = 2))
  }
  invisible(x)
}
