# A linear relation between uncertain quantities, of which a few may break it.

#' Fit a link to its anchors, and find what it leaves over
#'
#' The anchor that the others explain worst is dropped if it is over three
#' standard deviations out, as long as most anchors remain and can still be
#' checked against each other. That is repeated.
#'
#' @param y Numeric matrix: draws by quantities.
#' @param terms List of matrices like `y`. The link is that `y` is a weighted
#'   sum of them.
#' @param anchors Logical vector: the quantities that are presumed to obey it.
#' @return A list of numeric matrices: `coefficients`, draws by terms, and
#'   `left`, like `y`: each quantity less what the other anchors make of it.
#'   Both are `NA` where the anchors do not determine them.
#' @noRd
anchored_link <- function(y, terms, anchors) {
  medians <- function(x) apply(x, 2, stats::median)
  link <- list(
    y = y, terms = terms, middle = rbind(medians(y)),
    typical = do.call(cbind, lapply(terms, medians))
  )
  rank <- function(use) qr(link$typical[use, , drop = FALSE])$rank
  half <- sum(anchors) / 2
  repeat {
    weights <- link_weights(link, anchors)
    left <- vapply(seq_len(ncol(y)), function(i) {
      others <- replace(anchors, i, FALSE)
      if (rank(others) < rank(replace(anchors, i, TRUE))) {
        return(NA * y[, i])
      }
      link_residuals(link, solve_link(link, weights * others), i)
    }, y[, 1])
    z <- anchors * abs(colMeans(left)) / sqrt(column_variances(left))
    remaining <- sum(anchors) - 1
    if (!any(z > 3, na.rm = TRUE) || remaining <= max(half, rank(anchors))) {
      break
    }
    anchors[which.max(z)] <- FALSE
  }
  list(coefficients = solve_link(link, weights * anchors), left = left)
}

#' Each quantity's precision about the link
#'
#' @param link List of `y` and `terms`, and of their medians: the one-row matrix
#'   `middle` and the matrix `typical`, quantities by terms.
#' @inheritParams anchored_link
#' @return A numeric vector.
#' @noRd
link_weights <- function(link, anchors) {
  precision <- function(variance) 1 / pmax(variance, 1e-8)
  variances <- lapply(c(list(link$y), link$terms), column_variances)
  rough <- precision(Reduce(`+`, variances))
  centre <- regress_on_terms(link$middle, link, rough * anchors)
  precision(column_variances(link_residuals(link, centre)))
}

#' The link in every draw, to first order about that of the medians
#'
#' Least squares within each draw would shrink the coefficients, since the terms
#' are uncertain too.
#'
#' @inheritParams link_weights
#' @param weights Numeric vector, 0 for the quantities that are left out.
#' @return A numeric matrix: draws by terms.
#' @noRd
solve_link <- function(link, weights) {
  centre <- regress_on_terms(link$middle, link, weights)
  steps <- regress_on_terms(link_residuals(link, centre), link, weights)
  steps + rep(centre, each = nrow(steps))
}

#' Weighted least squares on the terms' medians
#'
#' @param x Numeric matrix with a column for each quantity.
#' @inheritParams solve_link
#' @return A numeric matrix: the coefficients of each row of `x`.
#' @noRd
regress_on_terms <- function(x, link, weights) {
  t(qr.coef(qr(sqrt(weights) * link$typical), sqrt(weights) * t(x)))
}

#' @inheritParams link_weights
#' @param coefficients Numeric matrix: one row, or draws, by terms.
#' @param columns Integer vector: the quantities wanted.
#' @return Those columns of `y`, less the link.
#' @noRd
link_residuals <- function(link, coefficients,
                           columns = seq_len(ncol(link$y))) {
  left <- link$y[, columns, drop = FALSE]
  for (k in which(!is.na(coefficients[1, ]))) {
    left <- left - coefficients[, k] * link$terms[[k]][, columns]
  }
  left
}

#' @param x Numeric matrix.
#' @return A numeric vector.
#' @noRd
column_variances <- function(x) {
  colSums((x - rep(colMeans(x), each = nrow(x)))^2) / (nrow(x) - 1)
}
