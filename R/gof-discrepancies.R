# The built-in discrepancies of the posterior predictive checks.

#' blavaan's check, on the sampled latent responses
#'
#' @return A data frame with one row.
#' @noRd
latent_check <- function(model, draws, seed, device, cores) {
  items <- item_columns(model)
  kept <- independent_items(model)
  members <- group_respondents(model)
  designs <- lapply(members, function(rows) {
    x <- model$responses[rows, covariate_columns(model), drop = FALSE]
    column_basis(cbind(1, x))
  })
  rows <- unlist(members)
  samples <- response_samples(model, draws, choose_hardware("cpu", cores))
  hardware <- casewise_hardware(
    model, length(rows), samples * nrow(draws), device, cores
  )
  if (any(vapply(designs, function(x) -diff(dim(x)), 0) < length(kept))) {
    warn(c(
      "The {.val latent} p-value is {.code NA}: it needs more persons than
       variables in every group.",
      i = "Use that of the {.val tables}."
    ))
    values <- list(cbind(NA_real_, NA_real_))
    return(data.frame(check = "latent", compare_discrepancies(values)))
  }
  pass <- casewise_pass(model, draws)
  solutions <- group_solutions(model, "conditional", kept)
  sizes <- (vapply(designs, ncol, 0) + length(items)) * length(items)
  places <- split(seq_len(sum(sizes)), rep(seq_along(sizes), sizes))
  values <- lapply(in_blocks(seq_len(nrow(draws)), sum(sizes)), function(at) {
    products <- pass(
      rows, at, samples, seed, hardware, TRUE,
      run = function(call) cpp_response_products(call, designs)
    )
    lapply(seq_along(at), function(k) {
      Reduce(`+`, Map(designs, solutions, places, f = \(design, solve, own) {
        rows <- c(seq_len(ncol(design)), ncol(design) + kept)
        own <- matrix(own, ncol = length(items))[rows, kept]
        cbind(
          normal_deviance(
            matrix(products[c(own), k], ncol = length(kept)),
            solve(draws[at[k], ])$conditional, nrow(design)
          ),
          replicated_deviance(length(kept), design)
        )
      }))
    })
  })
  data.frame(check = "latent", compare_discrepancies(do.call(c, values)))
}

#' The likelihood ratio statistic of a normal model against a regression
#'
#' @param products Numeric matrix: `crossprod(cbind(design, y), y)`, where `y`
#'   is persons by items, less the model's means, and `design` is an orthonormal
#'   basis of the regressors.
#' @param covariance Numeric matrix: the model's.
#' @param n Integer: the number of persons.
#' @noRd
normal_deviance <- function(products, covariance, n) {
  first <- seq_len(nrow(products) - ncol(products))
  explained <- products[first, , drop = FALSE]
  within <- (products[-first, , drop = FALSE] - crossprod(explained)) / n
  n * wishart_distance(within, covariance) +
    sum(backsolve(chol(covariance), t(explained), transpose = TRUE)^2)
}

#' A draw of [normal_deviance()] under the model, by Bartlett's decomposition
#'
#' @param size Integer: the number of items.
#' @param design Numeric matrix: an orthonormal basis of the regressors.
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
