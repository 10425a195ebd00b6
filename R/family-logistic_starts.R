# What the starting values need of items whose parameters are not a graded
# item's. Each function gives what `summarize_ordinal()` does, and may add
# * `gain`: the ratio of the item's loadings to a graded item's;
# * `own`: the values of its parameters after the thresholds.

#' @param asymptotes Numeric vector: the lower, and perhaps the upper.
#' @inheritParams summarize_ordinal
#' @noRd
summarize_asymptotic <- function(asymptotes, x, categories, kept, ...) {
  summary <- summarize_ordinal(x, categories, kept)
  right <- stats::pnorm(-summary$cuts)
  guess <- min(asymptotes[1], 0.6 * right)
  upper <- max(c(asymptotes, 1)[2], 1 - 0.6 * (1 - right))
  summary$cuts <- -stats::qnorm((right - guess) / (upper - guess))
  c(summary, list(gain = 1.2, own = c(guess, upper)[seq_along(asymptotes)]))
}

summarize_partial_credit <- function(x, categories, kept, ...) {
  summary <- summarize_ordinal(x, categories, kept)
  odds <- -diff(log(tabulate(x, categories) + 0.5))
  summary$cuts <- 0.4 * odds + 0.35 * summary$cuts
  c(summary, gain = 1 / sqrt(categories - 1))
}

#' A nominal item's categories are scored by how the other items differ by them
#'
#' Its `cuts` are in logits, and not in SDs of a response.
#'
#' @param others Numeric matrix from `coded_neighbours()`.
#' @inheritParams summarize_ordinal
#' @noRd
summarize_nominal <- function(x, categories, kept, others) {
  counts <- tabulate(x, categories) + 0.5
  chosen <- outer(x[kept], seq_len(categories), "==")
  chosen[is.na(chosen)] <- FALSE
  root <- sqrt(colSums(chosen) + 5)
  # Where nothing tells the categories apart, their order does.
  order <- 1e-6 * root * seq_along(root)
  shifts <- cbind(crossprod(chosen, others) / root, order)
  scores <- svd(shifts, 1, 0)$u[, 1] / root
  scores <- (scores - scores[1]) * if (scores[categories] < scores[1]) -1 else 1
  centred <- scores - stats::weighted.mean(scores, counts)
  span <- max(diff(range(scores)), 1e-12)
  last <- max(scores[categories], 0.3 * span)
  list(
    mean = NA_real_, sd = NA_real_, cuts = log(counts[1] / counts[-1]),
    proxy = 1.2 * centred[x[kept]] /
      sqrt(stats::weighted.mean(centred^2, counts) + 1e-24),
    gain = sqrt(categories - 1) * last / span,
    own = c(scores[-c(1, categories)] / last, 1)
  )
}

#' The columns nearest to one, standardized, with 0 for a missing answer
#'
#' @param responses Numeric matrix.
#' @param nominal Logical vector: the columns that enter category by category.
#' @noRd
coded_neighbours <- function(responses, j, nominal) {
  near <- utils::head(order(abs(seq_len(ncol(responses)) - j))[-1], 60)
  columns <- lapply(near, function(k) {
    x <- responses[, k]
    scale(if (nominal[k]) outer(x, unique(x[!is.na(x)]), "==") else x)
  })
  coded <- do.call(cbind, c(list(numeric(nrow(responses))), columns))
  replace(coded, !is.finite(coded), 0)
}
