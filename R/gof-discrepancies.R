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
table_check <- function(model, draws, seed, cores) {
  tables <- two_way_tables(model)
  observed <- count_cells(tables, model$responses)
  values <- map_tables(model, draws, tables, function(counts, expected) {
    both <- lapply(list(observed, counts), function(x) {
      by_pair <- table_deviances(tables, x, expected, cores)
      rbind(colSums(by_pair), by_pair)
    })
    do.call(discrepancy_sums, both)
  }, seed, cores)
  compared <- as.data.frame(Reduce(`+`, values) / nrow(draws))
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

#' Each table's discrepancy
#'
#' @param tables List from [two_way_tables()].
#' @param counts Numeric matrix like `expected`, or one column for all draws.
#' @param expected Numeric matrix: cells by draws.
#' @return A numeric matrix: pairs by draws.
#' @noRd
table_deviances <- function(tables, counts, expected, cores = 1L) {
  layout <- table_layout(tables, seq_along(tables$members))
  call_engine(cpp_table_deviances(layout, as.matrix(counts), expected, cores))
}
