# What alignment compares: which models allow it, and their items' parameters.

#' The design of a model that can be aligned, or an error
#'
#' @return A list from `sample_design()`.
#' @noRd
alignment_design <- function(model) {
  if (length(model$groups) < 2) {
    abort(c(
      "There are no groups to align.",
      i = "Fit the model with {.arg group}, a column with two groups or more."
    ))
  }
  check_comparable_items(model, "align_groups")
  check_latent_means(model)
  if (is_exploratory(model)) {
    abort(c(
      "Exploratory factors are rotated in each group apart, so they cannot be
       aligned.",
      i = "Write the loadings that they suggest with {.code =~}, and fit that."
    ))
  }
  check_untied(model)
  design <- sample_design(model, NULL)
  check_only_scales_fixed(model, design)
  check_no_latent_predictors(model, design)
  design
}

#' @param name String: a parameter.
#' @param problem String: what is wrong with it.
#' @param remedy Character vector: literal cli templates.
#' @noRd
abort_not_configural <- function(name, problem, remedy) {
  abort(class = "ogive_not_configural", c(
    "{.code {name}} {problem}, so the fit is not a configural one.",
    stats::setNames(remedy, rep("i", length(remedy)))
  ))
}

# Stop at a tie, a `wiggle` or a constraint that joins two groups.
check_untied <- function(model) {
  table <- model$table
  constraints <- model[["constraints"]]
  joined <- c(
    split(seq_len(nrow(table)), tie_leaders(table)),
    lapply(constraints$equations, \(x) c(x$row, formula_rows(x$formula))),
    lapply(constraints$inequalities, formula_rows)
  )
  rows <- Find(function(rows) any(diff(table$group[rows]) != 0), joined)
  if (!is.null(rows)) {
    abort_not_configural(table$name[min(rows)], "is tied across groups", c(
      "Fit the model with {.arg group}, but without {.arg group.equal},
       {.arg wiggle}, or labels and constraints that groups share.",
      "{.fn latent_means} compares groups whose items are tied."
    ))
  }
}

#' Stop if fixed values do more than give each variable a unit and an origin
#'
#' They would then make parameters equal across groups, as ties do.
#'
#' @param design List from `sample_design()`.
#' @noRd
check_only_scales_fixed <- function(model, design) {
  table <- model$table
  cells <- design$cells
  is <- function(...) cells$kind %in% c(...)
  ordinal <- !is.na(cells$item) & cells$categories > 0
  for (rows in asplit(design$rows, 2)) {
    used <- !is_unused(table)[rows]
    fixed <- table$parameter[rows] == 0 & used
    refuse <- function(found, problem) {
      if (any(found)) {
        abort_not_configural(
          table$name[rows[max(which(found))]], problem,
          "Fix one loading or the variance of each factor, and leave thresholds
           and intercepts to the defaults."
        )
      }
    }
    count <- function(which) stats::ave(which + 0, cells$lhs, FUN = sum)
    scales <- fixed & is("loadings", "variances") & is_live(table)[rows]
    doubled <- scales & count(scales) > 1
    refuse(doubled, "is one of two values that set one scale")
    # An ordinal item takes two fixed values, unless a scale factor is one.
    own <- fixed & ordinal & !is("loadings")
    scaled <- table$kind == "scale" & table$parameter == 0 &
      table$group == table$group[rows[1]]
    spare <- pmax(count(own) + cells$lhs %in% table$lhs[scaled] - 2, 0)
    origins <- fixed & !ordinal & is("intercepts", "means")
    if (sum(origins, spare[is("intercepts")]) > sum(used & is("means"))) {
      refuse(spare > 0 & own & is("thresholds"), "is fixed")
      refuse(origins & is("intercepts"), "is fixed")
    }
  }
}

#' Stop at an item whose place depends on an origin that is not aligned
#'
#' @inheritParams check_only_scales_fixed
#' @noRd
check_no_latent_predictors <- function(model, design) {
  table <- model$table
  found <- table$op == "~" & is_live(table) & table$lhs %in% design$cells$item &
    table$col %in% which(model$variables$kind %in% c("latent", "ordinal"))
  if (any(found)) {
    abort(c(
      "{.code {table$name[found][1]}} regresses an item on a latent variable or
       an ordinal item, so the item cannot be aligned.",
      i = "Write it as a loading ({.code =~}) or a covariance ({.code ~~})."
    ))
  }
}

#' The items' parameters, for factors of mean 0 and variance 1 in each group
#'
#' @inheritParams check_only_scales_fixed
#' @return A list of
#'   * `cells`: the design's loadings, thresholds and continuous intercepts,
#'     with each one's `unit`: its item's pooled standard deviation;
#'   * `values`: an array of draws, cells and groups, in those units. Thresholds
#'     are negated, to move as intercepts do;
#'   * `weights`: a matrix of cells by named groups, 0 for no comparison.
#' @noRd
configural_items <- function(model, draws, design) {
  cells <- design$cells
  ordinal <- cells$categories > 0
  kept <- which(
    cells$kind %in% c("loadings", "thresholds") |
      (cells$kind == "intercepts" & !ordinal)
  )
  residuals <- item_cells(cells, "residuals", cells$item[kept])
  ordinal <- ordinal[kept]
  cells <- data.frame(cells[kept, ], row.names = NULL)
  weights <- cell_weights(model, cells, design$rows[kept, , drop = FALSE])
  values <- array(0, c(nrow(draws), dim(weights)))
  variances <- array(0, dim(weights))
  samples <- standardized_cells(model, draws, design)
  logits <- cells$item %in% model$variables$name[is_logistic(model$variables)]
  for (g in seq_along(samples)) {
    spread <- columns_of(samples[[g]]$sd, kept)
    spread[, ordinal] <- 1 / samples[[g]]$value[, residuals[ordinal]]
    spread[, logits] <- spread[, logits] * logistic_sd
    variances[, g] <- apply(spread, 2, stats::median)^2
    spread[, cells$kind == "intercepts"] <- 1
    values[, , g] <- samples[[g]]$value[, kept] * spread
  }
  used <- !array(is_unused(model$table)[design$rows[kept, ]], dim(weights))
  values[rep(!used, each = nrow(draws))] <- variances[!used] <- 0
  broken <- unique(cells$item[!is.finite(rowSums(colSums(values)))])
  if (length(broken) > 0) {
    abort(c(
      "Some items have no residual variance, or no variance at all, so they
       cannot be aligned: {first_few(broken)}.",
      i = "Leave their variances to the defaults."
    ))
  }
  by_item <- function(x) stats::ave(rowSums(x), cells$item, FUN = sum)
  cells$unit <- sqrt(by_item(weights * variances) / by_item(weights))
  cells$unit[by_item(weights) == 0] <- 1
  signs <- ifelse(cells$kind == "thresholds", -1, 1)
  values <- values * rep(signs / cells$unit, each = nrow(draws))
  list(cells = cells, values = values, weights = weights)
}

#' How much each group counts in the comparison of each cell
#'
#' @param cells Data frame: some cells of `sample_design()`.
#' @param rows Integer matrix: their rows of the table.
#' @return The `weights` of `configural_items()`.
#' @noRd
cell_weights <- function(model, cells, rows) {
  table <- model$table
  weights <- array(0, dim(rows), list(NULL, model$groups))
  members <- group_members(model, which(person_weights(model) > 0))
  is_cut <- cells$kind == "thresholds"
  stepped <- model$variables$name[item_types(model$variables) == "gpcm"]
  for (g in seq_along(members)) {
    for (own in split(seq_len(nrow(cells)), cells$item)) {
      answers <- model$responses[members[[g]], cells$item[own[1]]]
      answers <- answers[!is.na(answers)]
      if (length(answers) == 0) next
      # The prior alone places a threshold beyond all answers.
      cut <- table$col[rows[own, g]]
      inside <- !is_cut[own] | (cut >= min(answers) & cut < max(answers))
      if (cells$item[own[1]] %in% stepped) {
        inside <- !is_cut[own] | (cut %in% answers & (cut + 1) %in% answers)
      }
      weights[own, g] <- sqrt(length(answers)) * inside *
        (min(answers) < max(answers))
    }
  }
  weights[is_unused(table)[rows] |
    (cells$kind == "loadings" & !is_live(table)[rows])] <- 0
  weights[rowSums(weights > 0) < 2, ] <- 0
  # A pair's weight is the product of two.
  weights / sqrt(ifelse(is_cut, cells$categories - 1, 1))
}

#' Which groups can be compared on each factor
#'
#' @param items List from `configural_items()`.
#' @param reference Integer: a group's number, or `NULL`.
#' @return A logical matrix of named factors by named groups.
#' @noRd
compared_factors <- function(items, reference) {
  cells <- items$cells
  present <- t(sapply(aligned_factors(cells), function(factor) {
    seen <- items$weights[cells$factor %in% factor, , drop = FALSE] > 0
    has <- colSums(seen) > 0
    linked <- reached_variables(crossprod(seen) > 0)[which.max(has), ]
    if (any(has & !linked)) {
      abort(c(
        "No item of {.code {factor}} links {first_few(names(which(linked)))}
         with {first_few(names(which(has & !linked)))}.",
        i = "Fit and align the two sets of groups apart."
      ))
    }
    if (any(has) && !all(has[reference])) {
      abort(c(
        "The reference {.val {names(has)[reference]}} shares no item of
         {.code {factor}} with another group.",
        i = "Choose another {.arg reference}, or none."
      ))
    }
    has
  }))
  if (!any(present)) {
    abort("No two groups have answers to the same item, so nothing links them.")
  }
  present
}

aligned_factors <- function(cells) {
  unique(cells$factor[cells$kind == "loadings"])
}

#' The loadings through which factors' means move thresholds and intercepts
#'
#' @param cells Data frame from `configural_items()`.
#' @return A data frame of two cells: a `location` and a `loading` of its item.
#' @noRd
location_terms <- function(cells) {
  is_loading <- cells$kind == "loadings"
  same <- outer(cells$item[!is_loading], cells$item[is_loading], "==")
  data.frame(
    location = which(!is_loading)[row(same)[same]],
    loading = which(is_loading)[col(same)[same]]
  )
}
