# Exploratory factors as a paper shows them: sorted standardized loadings,
# communalities, factor correlations and the variance explained.

#' Summarize one block of exploratory factors
#'
#' @param point List from `draw_scales()`.
#' @param block Integer: its number, as in `find_bundles()`.
#' @return A list of data frames with an `estimate`, `sd`, `lower` and `upper`:
#'   `loadings` (by `item` and `factor`; `main` marks an item's largest),
#'   `communalities`, `correlations` and `explained`; and its `group`. Items are
#'   sorted by their main factors and then by their loadings on those.
#' @noRd
describe_block <- function(model, point, block, level) {
  table <- model$table
  rows <- block_loadings(table, model$unrotated$bundles, block)
  group <- table$group[rows[1]]
  factors <- table$col[rows[1, ]]
  sds <- function(x) {
    sqrt(point$variance[, stacked_index(model, x, group), drop = FALSE])
  }
  loadings <- point$values[, rows, drop = FALSE] * sds(table$col[rows]) /
    sds(table$row[rows])
  covariances <- implied_moments(model, group, "covariance", factors)(
    point$values[, table$parameter > 0, drop = FALSE]
  )$covariance
  cells <- diag(ncol(rows))
  correlations <- t(matrix(covariances, length(cells))) /
    (sds(factors[row(cells)]) * sds(factors[col(cells)]))
  # Each loading times its item's correlation with the factor.
  parts <- loadings * do.call(cbind, lapply(seq_len(ncol(rows)), function(j) {
    Reduce(`+`, lapply(seq_len(ncol(rows)), function(k) {
      loadings[, col(rows) == k, drop = FALSE] *
        correlations[, j + ncol(rows) * (k - 1)]
    }))
  }))
  total <- function(by) t(rowsum(t(parts), c(by)))
  describe <- function(labels, draws) {
    data.frame(labels, interval_table(draws, level), row.names = NULL)
  }
  sizes <- matrix(abs(colMeans(loadings)), nrow(rows))
  main <- max.col(sizes, "first")
  sorted <- order(main, -sizes[cbind(seq_along(main), main)])
  at <- c(matrix(seq_along(rows), nrow(rows))[sorted, ])
  names <- model$variables$name[factors]
  pairs <- which(lower.tri(cells))
  list(
    group = group,
    loadings = describe(list(
      item = table$rhs[rows[at]], factor = table$lhs[rows[at]],
      main = (col(rows) == main)[at]
    ), loadings[, at, drop = FALSE]),
    communalities = describe(
      list(item = table$rhs[rows[sorted, 1]]),
      total(row(rows))[, sorted, drop = FALSE]
    ),
    correlations = describe(
      list(lhs = names[col(cells)[pairs]], rhs = names[row(cells)[pairs]]),
      correlations[, pairs, drop = FALSE]
    ),
    explained = describe(
      list(factor = c(names, "All")),
      cbind(total(col(rows)), rowSums(parts)) / nrow(rows)
    )
  )
}

#' Summarize all blocks of a fit
#'
#' @return A list of what `describe_block()` gives, each with the `faults` from
#'   `fault_sentences()`.
#' @noRd
describe_blocks <- function(fit, level) {
  model <- fit$model
  point <- draw_scales(model, free_draws(fit), steady = FALSE)
  lapply(seq_along(model$unrotated$leaders), function(block) {
    described <- describe_block(model, point, block, level)
    described$faults <- fault_sentences(
      fit, fit$rotation$group == described$group &
        fit$rotation$name %in% described$loadings$factor
    )
    described
  })
}

#' The lines that a summary prints for one block
#'
#' @param block List from `describe_block()`.
#' @param groups Character vector: the groups' labels.
#' @param show List from `check_summary_options()`.
#' @noRd
block_lines <- function(block, groups, show) {
  digits <- min(show$nd, 2L)
  number <- function(x) fixed_digits(x, digits)
  interval <- function(x) {
    if (show$ci) sprintf("[%s, %s]", number(x$lower), number(x$upper)) else ""
  }
  columns <- function(stubs, ...) {
    cells <- lapply(list(...), format, justify = "right")
    trimws(do.call(paste, c(list("   ", format(stubs)), cells)), "right")
  }
  listing <- function(title, stubs, x) {
    if (nrow(x) > 0) {
      c("", title, columns(stubs, number(x$estimate), interval(x)))
    }
  }
  loadings <- block$loadings
  pairs <- block$correlations
  items <- block$communalities$item
  main <- loadings[loadings$main, ]
  clear <- ifelse(loadings$lower > 0 | loadings$upper < 0, "*", " ")
  factors <- factor(loadings$factor, unique(loadings$factor))
  cells <- split(paste0(number(loadings$estimate), clear), factors)
  c(
    sprintf(
      "Standardized loadings%s (* the %g%% interval excludes 0):",
      if (length(groups) > 1) sprintf(
        " in group %s", groups[block$group]
      ) else "",
      100 * show$level
    ),
    do.call(columns, c(
      list(c("", items)), unname(Map(c, paste0(names(cells), " "), cells)),
      list(
        c(
          if (show$ci) "Largest" else "",
          rep_len(interval(main[match(items, main$item), ]), length(items))
        ),
        c(" Communality", number(block$communalities$estimate)),
        c("", rep_len(interval(block$communalities), length(items)))
      )
    )),
    if (length(block$faults) > 0) c("", strwrap(block$faults, 80)),
    listing("Factor correlations:", paste(pairs$lhs, "~~", pairs$rhs), pairs),
    listing(
      "Share of the items' variance explained:", block$explained$factor,
      block$explained
    ),
    ""
  )
}

#' The items whose largest loading in the first group is on each factor
#'
#' @return A named list. A bifactor rotation's general factor is left out, and
#'   does not count for the others.
#' @noRd
main_items <- function(fit) {
  model <- fit$model
  point <- draw_scales(model, spaced_draws(fit, 200), steady = FALSE)
  blocks <- length(model$unrotated$leaders) / length(model$groups)
  unlist(recursive = FALSE, lapply(seq_len(blocks), function(block) {
    rows <- describe_block(model, point, block, 0.5)$loadings
    if (startsWith(model$options[["rotation"]], "bi-")) {
      rows <- rows[rows$factor != rows$factor[1], ]
    }
    rows <- rows[order(-abs(rows$estimate)), ]
    main <- !duplicated(rows$item)
    split(rows$item[main], factor(rows$factor)[main])
  }))
}
