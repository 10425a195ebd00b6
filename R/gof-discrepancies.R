# The built-in discrepancies of the posterior predictive checks.

#' blavaan's check, on the sampled latent responses
#'
#' @return A data frame with one row.
#' @noRd
latent_check <- function(model, draws, seed, hardware) {
  items <- item_columns(model)
  parts <- c("origin", "slopes", "conditional")
  solutions <- group_solutions(model, parts, items)
  groups <- Map(group_respondents(model), solutions, f = function(rows, solve) {
    x <- model$responses[rows, covariate_columns(model), drop = FALSE]
    list(rows = rows, x = x, design = column_basis(cbind(1, x)), solve = solve)
  })
  spare <- vapply(groups, function(g) -diff(dim(g$design)), 0)
  if (any(spare < length(items))) {
    warn(c(
      "The {.val latent} p-value is {.code NA}: it needs more persons than
       variables in every group.",
      i = "Use that of the {.val tables}."
    ))
    values <- list(cbind(NA_real_, NA_real_))
  } else {
    values <- map_responses(model, draws, function(i, sampled, expected) {
      Reduce(`+`, lapply(groups, function(group) {
        moments <- group$solve(draws[i, ])
        means <- person_means(moments, group$x)
        cbind(
          normal_deviance(
            sampled[group$rows, , drop = FALSE] - means,
            moments$conditional, group$design
          ),
          replicated_deviance(length(items), group$design)
        )
      }))
    }, seed, hardware)
  }
  data.frame(check = "latent", compare_discrepancies(values))
}

#' The likelihood ratio statistic of a normal model against a regression
#'
#' @param residuals Numeric matrix: persons by items, less the model's means.
#' @param covariance Numeric matrix: the model's.
#' @param design Numeric matrix: an orthonormal basis of the regressors.
#' @noRd
normal_deviance <- function(residuals, covariance, design) {
  n <- nrow(residuals)
  explained <- crossprod(design, residuals)
  within <- (crossprod(residuals) - crossprod(explained)) / n
  n * wishart_distance(within, covariance) +
    sum(backsolve(chol(covariance), t(explained), transpose = TRUE)^2)
}

#' A draw of [normal_deviance()] under the model, by Bartlett's decomposition
#'
#' @param size Integer: the number of items.
#' @inheritParams normal_deviance
#' @noRd
replicated_deviance <- function(size, design) {
  n <- nrow(design)
  diagonal <- stats::rchisq(size, n - ncol(design) - seq_len(size) + 1)
  sum(diagonal - n * log(diagonal / n) - n) +
    stats::rchisq(1, choose(size, 2) + size * ncol(design))
}

#' The check on the two-way tables
#'
#' @return A list of the data frames `overall` and `pairs`.
#' @noRd
table_check <- function(model, draws) {
  tables <- two_way_tables(model)
  observed <- count_cells(tables, model$responses)
  deviances <- table_deviances(tables)
  values <- map_tables(model, draws, tables, function(counts, expected) {
    by_pair <- deviances(cbind(observed, counts), expected)
    rbind(colSums(by_pair), by_pair)
  })
  compared <- compare_discrepancies(values)
  names <- names(tables$labels)
  pairs <- data.frame(
    lhs = names[tables$pairs$first], rhs = names[tables$pairs$second],
    group = tables$pairs$group, compared[-1, ]
  )
  answered <- rowsum(observed, tables$cells$pair) > 0
  rank <- order(pairs$p_value, pairs$replicated - pairs$observed)
  pairs <- pairs[rank[answered[rank]], ]
  rownames(pairs) <- NULL
  list(overall = data.frame(check = "tables", compared[1, ]), pairs = pairs)
}

#' A function that gives each table's discrepancy
#'
#' @param tables List from [two_way_tables()].
#' @return A function of a matrix of counts, cells by data sets, and a vector of
#'   their expectations. It gives a matrix: pairs by data sets.
#' @noRd
table_deviances <- function(tables) {
  cells <- tables$cells
  margins <- lapply(cells[c("first", "second")], function(category) {
    key <- cells$pair * (max_categories + 1L) + category
    list(key = key, pair = cells$pair[!duplicated(key)])
  })
  distinct <- tables$pairs$first != tables$pairs$second
  # The first column holds the expectations.
  deviance <- function(x, pair) {
    counts <- x[, -1, drop = FALSE]
    ratio <- pmax(counts, 1) / pmax(x[, 1], 1e-8)
    2 * rowsum(counts * log(ratio), pair, reorder = FALSE)
  }
  function(counts, expected) {
    x <- cbind(expected, counts)
    total <- deviance(x, cells$pair)
    for (margin in margins) {
      sums <- rowsum(x, margin$key, reorder = FALSE)
      total <- total - distinct * deviance(sums, margin$pair)
    }
    unname(total)
  }
}
