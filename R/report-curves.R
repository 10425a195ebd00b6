# Category probabilities and information along one factor, for one draw.

#' The distribution of items' latent responses, given one factor
#'
#' Other factors are integrated out, and covariates are at the group's means.
#'
#' @param moments,reference Lists from the function that [implied_moments()]
#'   gives: of the group, and of the group whose factor sets the scale. A
#'   logistic item needs the part `residual_variance`.
#' @param factor String: the factor.
#' @param items Character vector: the items.
#' @param grid Numeric vector: the factor's values, in standard deviations from
#'   its mean in `reference`.
#' @param families List from [item_families()].
#' @return A list of the responses' `covariance` given the factor, and of
#'   `items`. Each has its `slope` (on the grid's scale, per standard deviation
#'   of the response given the factor), the response's `means`, and `ask`,
#'   which calls one of its family's functions along the grid. That may `shift`
#'   the means, and multiply the standard deviation by `spread`, or take other
#'   values of the factor `along`. A logistic item also has `normal`, the SD of
#'   all but its own residual, and `beyond`, a function from means to the
#'   probabilities given that part.
#' @noRd
given_factor <- function(moments, reference, factor, items, grid, families) {
  unit <- sqrt(reference$covariance[factor, factor])
  distance <- function(z) {
    reference$mean[[factor]] + unit * z - moments$mean[[factor]]
  }
  joint <- moments$conditional
  slopes <- joint[items, factor] / joint[factor, factor]
  covariance <- joint[items, items, drop = FALSE] -
    tcrossprod(slopes) * joint[factor, factor]
  variances <- diag(covariance)
  exact <- items[!(variances > 1e-10 * diag(joint)[items]) %in% TRUE]
  if (length(exact) > 0) {
    abort(c(
      "{.val {exact[1]}} has no curve along {.val {factor}}, since one of them
       has no variance of its own.",
      i = "Leave it out through {.arg items} or {.arg factors}."
    ))
  }
  describe <- function(item, slope, sd) {
    means <- function(z) moments$mean[[item]] + slope * distance(z)
    family <- families[[item]]
    own <- moments$thresholds[[item]]
    residual <- if (has_logits(family)) {
      own_sd(sd, moments$residual_variance[[item]])
    }
    ask <- function(what, ..., shift = 0, spread = 1, along = grid) {
      at <- list(means(along) + shift, sd * spread, own, ...)
      do.call(family[[what]], c(at, residual))
    }
    c(
      list(slope = slope * unit / sd, means = means(grid), ask = ask),
      if (has_logits(family)) {
        list(
          normal = sqrt(sd^2 - residual^2),
          beyond = function(means) family$probabilities(means, residual, own)
        )
      }
    )
  }
  list(
    items = Map(describe, items, slopes, sqrt(variances)),
    covariance = covariance
  )
}

# Whether a family from `item_families()` is a logistic one.
has_logits <- function(family) !family$name %in% c("probit", "normal")

# The SD of an item's residual, which is all of `sd` if only rounding is left.
own_sd <- function(sd, variance) {
  if (variance > (1 - 1e-10) * sd^2) sd else sqrt(variance)
}

item_information <- function(item) item$slope^2 * item$ask("information")

#' The information of several answers about the factor
#'
#' It is the sum if they are independent given the factor. Otherwise it is that
#' of the best weighted sum of their scores, `d' C^-1 d`, with `d` the items'
#' information and `C` the covariance matrix of their scores. Mehler's formula
#' gives `C` as a series in the correlations of the responses' normal parts.
#'
#' @param given List from `given_factor()`.
#' @return A numeric vector along the grid.
#' @noRd
test_information <- function(given) {
  own <- do.call(cbind, lapply(given$items, item_information))
  logistic <- !vapply(given$items, function(item) is.null(item$normal), NA)
  normal <- vapply(given$items[logistic], `[[`, 0, "normal")
  diag(given$covariance)[logistic] <- ifelse(normal > 0, normal^2, 1)
  correlation <- stats::cov2cor(given$covariance)
  diag(correlation) <- 0
  if (max(abs(correlation)) < 1e-8) {
    return(rowSums(own))
  }
  largest <- min(max(abs(correlation)), 0.9)
  series <- sapply(given$items, simplify = "array", function(item) {
    sign(item$slope) * if (is.null(item$normal)) {
      item$ask("score_series", largest)
    } else {
      logistic_series(item, nrow(cpp_step_series(0, largest)))
    }
  })
  size <- ncol(own)
  powers <- outer(seq_len(nrow(series)), c(correlation), function(n, r) r^n)
  vapply(seq_len(nrow(own)), function(i) {
    at <- series[, i, ]
    pairs <- at[, c(row(correlation))] * at[, c(col(correlation))]
    scores <- diag(size) + colSums(powers * pairs)
    sum(sqrt(own[i, ]) * solve(scores, sqrt(own[i, ])))
  }, 0)
}

#' A logistic item's standardized score, in Hermite polynomials
#'
#' It is the score's mean given the normal part of the response.
#'
#' @param item One of the `items` from [given_factor()].
#' @param terms Integer: the length of the series.
#' @return A numeric matrix: terms by the grid.
#' @noRd
logistic_series <- function(item, terms) {
  rule <- hermite_rule()
  points <- length(item$means)
  offsets <- rep(item$normal * rule$nodes, each = points)
  given <- item$beyond(item$means + offsets)
  point <- rep_len(seq_len(points), length(offsets))
  average <- function(by) rowsum(given * rep(by, each = points), point)
  chances <- pmax(average(rule$weights), 1e-300)
  # By Stein's identity, these are in proportion to the slopes in the mean.
  scores <- average(rule$weights * rule$nodes) / chances
  scores <- scores / sqrt(pmax(rowSums(chances * scores^2), 1e-100))
  expected <- matrix(rowSums(given * scores[point, , drop = FALSE]), points)
  series <- tcrossprod(rule$projection, expected) * (item$normal > 0)
  rbind(series, matrix(0, terms, points))[seq_len(terms), , drop = FALSE]
}

#' A rule that expands smooth functions of a standard normal variable
#'
#' @param degree Integer: the highest polynomial's.
#' @return A list of `nodes`, `weights`, and the `projection` that takes values
#'   at the nodes to the coefficients of the orthonormal Hermite polynomials of
#'   degrees 1 and up.
#' @noRd
hermite_rule <- function(degree = 50) {
  nodes <- seq(-8, 8, by = sqrt(2 / degree))
  weights <- proportions(stats::dnorm(nodes))
  terms <- rbind(weights, weights * nodes, matrix(0, degree - 1, length(nodes)))
  for (n in 2:degree) {
    terms[n + 1, ] <- (nodes * terms[n, ] - sqrt(n - 1) * terms[n - 1, ]) /
      sqrt(n)
  }
  list(nodes = nodes, weights = weights, projection = unname(terms[-1, ]))
}
