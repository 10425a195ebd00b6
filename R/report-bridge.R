# The integral of a density that has been sampled, by the bridgesampling
# package.

#' The log integral of a fit's prior, perhaps times a likelihood
#'
#' It is taken in the sampler's coordinates, where the draws are nearly normal.
#'
#' @param fit An `ogive_fit` from `sampled_fit()`, perhaps of the prior.
#' @param log_lik Function of `draws`, and of a logical vector that tells the
#'   fit's own from the proposal's. It gives a number for each.
#' @return An object of bridgesampling's class `bridge`, with its `se`.
#' @noRd
bridge_integral <- function(fit, seed, log_lik = function(draws, own) 0) {
  model <- fit$model
  prior <- fit$settings$prisamp
  maps <- coordinate_maps(model, if (prior) "unconstrained" else "standardized")
  fold <- fold_draws(model, free_draws(fit, halved_rows(fit)), prior)
  bridge <- bridge_in_batch(maps$locate(fold$draws), seed, function(x, own) {
    at <- maps$place(x)
    inside <- which(is.finite(at$log_prior) & fold$is_inside(at$draws))
    # Neutral priors free the markers, so their coordinates cover the parameters
    # once for each sign.
    if (any(model$table$family == "neutral") && length(inside) > 0) {
      back <- maps$locate(at$draws[inside, , drop = FALSE])
      inside <- inside[which(rowSums(abs(back - x[inside, ])) < 1e-3)]
    }
    if (mean(which(own) %in% inside) < 0.999 || all(own[inside])) {
      abort_unbridged(prior)
    }
    replace(
      rep(-Inf, nrow(x)), inside,
      at$log_prior[inside] + fold$log_copies +
        log_lik(at$draws[inside, , drop = FALSE], own[inside])
    )
  })
  se <- if (!is.null(bridge)) bridge_error(bridge, dim(fit$draws)[2])
  if (!isTRUE(is.finite(se))) abort_unbridged(prior)
  replace(bridge, "se", se)
}

#' The standard error of a log integral, from the two means whose ratio it is
#'
#' bridgesampling's `error_measures()` scales the draws' term by a spectral
#' density that is not divided by their variance, which makes it too small.
#'
#' @param bridge An object of class `bridge`, whose draws run chain by chain.
#' @param chains Integer: how many there are.
#' @noRd
bridge_error <- function(bridge, chains) {
  drawn <- stats::plogis(bridge$q12 - bridge$q11 + bridge$logml)
  proposed <- stats::plogis(bridge$q21 - bridge$q22 - bridge$logml)
  # It warns where it caps the size, and this caps it lower.
  ess <- suppressWarnings(posterior::ess_mean(matrix(drawn, ncol = chains)))
  relative <- function(x, size) stats::var(x) / mean(x)^2 / size
  sqrt(
    relative(drawn, min(ess, length(drawn), na.rm = TRUE)) +
      relative(proposed, length(proposed))
  )
}

# The first half of every chain, which fits the proposal, and then the second.
halved_rows <- function(fit) {
  size <- dim(fit$draws)
  rows <- matrix(seq_len(size[1] * size[2]), size[1])
  half <- seq_len(size[1] %/% 2)
  c(rows[half, ], rows[length(half) + half, ])
}

#' @param prior Logical: is it the prior's integral that failed?
#' @noRd
abort_unbridged <- function(prior) {
  abort(class = "ogive_unbridged", if (prior) {
    c(
      "The prior's normalizing constant cannot be measured, as its draws mix
       badly or are far from normal.",
      i = "Use narrower priors or fewer constraints, or compare models with
           {.fn loo}."
    )
  } else {
    c(
      "The marginal likelihood cannot be estimated, as the draws are too few or
       too far from normal.",
      i = "Check that the fit converged, and add draws with {.fn extend_fit}."
    )
  })
}

#' Bridge sampling with a density that takes all its points at once
#'
#' bridgesampling asks for one point at a time. So it runs twice from one seed:
#' to show its points, and then to read their densities.
#'
#' @param x Numeric matrix: an even number of draws by unbounded coordinates.
#' @param log_density Function of such a matrix, and of a logical vector that
#'   tells which of its rows are from `x`.
#' @return An object of class `bridge`, or `NULL` if there is no estimate.
#' @noRd
bridge_in_batch <- function(x, seed, log_density) {
  if (!all(is.finite(x)) || any(column_variances(x) == 0)) {
    return(NULL)
  }
  x <- matrix(x, nrow(x), dimnames = list(NULL, paste0("x", seq_len(ncol(x)))))
  open <- stats::setNames(rep(Inf, ncol(x)), colnames(x))
  run <- function(f) {
    asked <- 0
    # Its warnings are of points outside the limits, which are expected, and of
    # a poor overlap, which shows in the error.
    suppressWarnings(with_optional_seed(seed, bridgesampling::bridge_sampler(
      x, function(point, data) f(point, asked <<- asked + 1),
      lb = -open, ub = open, maxiter = 100, silent = TRUE
    )))
  }
  points <- x
  callCC(function(leave) {
    run(function(point, i) {
      points[i, ] <<- point
      if (i == nrow(x)) leave(NULL) else 0
    })
  })
  values <- log_density(points, points[, 1] %in% x[, 1])
  bridge <- run(function(point, i) {
    stopifnot(point == points[i, ])
    values[i]
  })
  if (is.finite(bridge$logml)) bridge
}
