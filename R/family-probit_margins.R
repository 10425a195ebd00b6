# Each item's own distribution given the covariates, estimated without a model.

#' One item's thresholds, slopes and influence function in one group
#'
#' @param y Numeric vector: category numbers or continuous values, with `NA`.
#' @param categories Integer: their number, or 0 for a continuous item.
#' @param x Numeric matrix: persons by centred covariates.
#' @param weights Numeric vector: the persons' sampling weights.
#' @return `NULL` if the estimates do not exist. Otherwise a list of
#'   * `cuts`: the thresholds in residual standard deviations, `NA` beside an
#'     empty category. A continuous item has one, the place of its zero;
#'   * `slopes`, in the same unit; `unit`, which is `NA` for an ordinal item;
#'   * `information`: one person's, about the cuts that are not `NA`;
#'   * `lower` and `upper`: the bounds of each person's standardized residual,
#'     which are equal for a continuous item. Persons with the same bounds have
#'     the same `kind`, an integer;
#'   * `d_lower` and `d_upper`: their derivatives in the estimates, which are
#'     the cuts, the slopes and a continuous item's log variance;
#'   * `influence`: persons by estimates, each one's part in the sampling error;
#'   * the `weights`.
#' @noRd
sample_margin <- function(y, categories, x, weights = rep(1, length(y))) {
  seen <- !is.na(y)
  x <- x[seen, , drop = FALSE]
  if (length(unique(y[seen])) < 2 || qr(cbind(1, x))$rank <= ncol(x)) {
    return(NULL)
  }
  margin <- if (categories > 0) {
    probit_margin(y[seen], categories, x, weights[seen])
  } else {
    linear_margin(y[seen], x, weights[seen])
  }
  if (is.null(margin)) {
    return(NULL)
  }
  place <- ifelse(seen, cumsum(seen), NA)
  for (name in c("lower", "upper")) margin[[name]] <- margin[[name]][place]
  for (name in c("d_lower", "d_upper", "influence")) {
    margin[[name]] <- margin[[name]][place, , drop = FALSE]
    margin[[name]][!seen, ] <- 0
  }
  key <- match(margin$lower, margin$lower) +
    (match(margin$upper, margin$upper) - 1) * length(y)
  margin$kind <- match(key, key)
  margin$weights <- weights
  margin
}

#' A continuous item's regression, by least squares
#'
#' @inheritParams sample_margin
#' @return As [sample_margin()], for persons who all answered.
#' @noRd
linear_margin <- function(y, x, weights) {
  design <- cbind(-1, x)
  regression <- stats::lm.wfit(design, y, weights)
  unit <- sqrt(stats::weighted.mean(regression$residuals^2, weights))
  if (unit < 1e-8 * stats::sd(y)) {
    return(NULL)
  }
  z <- unname(regression$residuals) / unit
  estimates <- unname(regression$coefficients) / unit
  d_upper <- cbind(-design, -z / 2)
  list(
    cuts = estimates[1], slopes = estimates[-1], unit = unit,
    information = matrix(1), lower = z, upper = z,
    d_lower = 0 * d_upper, d_upper = d_upper,
    influence = weights * cbind(
      z * design %*% solve(crossprod(sqrt(weights) * design)),
      (z^2 - 1) / sum(weights)
    )
  )
}

#' An ordinal item's probit regression, by Newton's method
#'
#' @inheritParams sample_margin
#' @return As [sample_margin()], for persons who all answered. The steps do not
#'   settle if a covariate separates the categories.
#' @noRd
probit_margin <- function(y, categories, x, weights) {
  used <- sort(unique(y))
  y <- match(y, used)
  inner <- seq_len(length(used) - 1)
  d_lower <- cbind(outer(y - 1, inner, "=="), -x)
  d_upper <- cbind(outer(y, inner, "=="), -x)
  estimates <- c(
    stats::qnorm(cumsum(rowsum(weights, y))[inner] / sum(weights)),
    numeric(ncol(x))
  )
  for (iteration in 1:25) {
    lower <- replace(drop(d_lower %*% estimates), y == 1, -Inf)
    upper <- replace(drop(d_upper %*% estimates), y == length(used), Inf)
    mass <- normal_mass(lower, upper)
    above <- stats::dnorm(upper) / mass * d_upper
    below <- stats::dnorm(lower) / mass * d_lower
    scores <- above - below
    information <- crossprod(sqrt(weights) * scores) +
      crossprod(above, weights * finite_bound(upper) * d_upper) -
      crossprod(below, weights * finite_bound(lower) * d_lower)
    if (!all(is.finite(information)) || rcond(information) < 1e-12) break
    influence <- weights * scores %*% solve(information)
    step <- colSums(influence)
    if (max(abs(step)) < 1e-8) {
      return(list(
        cuts = estimates[inner][match(seq_len(categories - 1), used[inner])],
        slopes = estimates[-inner], unit = NA_real_,
        information = information[inner, inner, drop = FALSE] / sum(weights),
        lower = lower, upper = upper, d_lower = d_lower, d_upper = d_upper,
        influence = influence
      ))
    }
    while (is.unsorted((estimates + step)[inner], strictly = TRUE)) {
      step <- step / 2
    }
    estimates <- estimates + step
  }
  NULL
}
