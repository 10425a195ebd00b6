# The table from sum scores to factor scores.

#' What each sum score says of a factor
#'
#' @inheritParams predict.ogive_fit
#' @return A data frame with a row for each scale, factor, group and sum.
#' @noRd
sum_score_table <- function(fit, newdata, scales, reverse, level, draws, seed) {
  model <- fit$model
  if (!is.null(newdata)) {
    abort("The table of sum scores holds every sum, and takes no
           {.arg newdata}.")
  }
  if (is_two_level(model)) {
    abort("A sum score mixes the two levels; use {.code type = \"intervals\"}.")
  }
  check_no_rankings(model, "Sum scores are not given", c(
    i = "Use {.code type = \"intervals\"}."
  ))
  found <- summed_scales(model, read_scales(fit, scales), !is.null(scales))
  tables <- with_optional_seed(seed, lapply(
    key_scales(fit, found, reverse), function(scale) {
      factors <- intersect(scale$name, unlist(scale$factors))
      if (length(factors) == 0) factors <- scale$factors$total
      do.call(rbind, Map(
        scale_table, rep(factors, each = length(model$groups)),
        seq_along(model$groups),
        MoreArgs = list(model, draws, scale, level)
      ))
    }
  ))
  table <- do.call(rbind, tables)
  if (is.null(table)) {
    abort("No group saw all items of a scale; give each form's items in
           {.arg scales}.")
  }
  data.frame(table, row.names = NULL)
}

#' The scales whose sums can be listed
#'
#' @param scales List from [read_scales()].
#' @param chosen Logical: did the user name them?
#' @noRd
summed_scales <- function(model, scales, chosen) {
  listed <- vapply(scales, function(scale) {
    spans <- vapply(model$codes[scale$items], function(codes) {
      if (is.null(codes)) Inf else diff(range(answer_scores(codes)))
    }, 0)
    sum(spans) <= 2000
  }, NA)
  if (!all(listed)) {
    tell <- if (chosen || !any(listed)) abort else inform
    tell(c(
      "No table of sum scores for
       {first_few(vapply(scales[!listed], `[[`, '', 'name'))}: it needs ordinal
       items, whose sum spans at most 2,000 points.",
      i = "Name such items in {.arg scales}, or use
           {.code type = \"intervals\"}."
    ))
  }
  scales[listed]
}

#' The rows of one scale, factor and group
#'
#' The joint distribution of the factor and the sum is pooled over the draws,
#' as for a new person.
#'
#' @param scale One of the list from [key_scales()].
#' @return A data frame, or `NULL` if the group lacks some of the variables.
#' @noRd
scale_table <- function(factor, group, model, draws, scale, level) {
  absent <- model$variables$name[undescribed(model)[, group]]
  absent <- intersect(c(factor, scale$items), absent)
  if (length(absent) > 0) {
    inform("Group {.val {model$groups[group]}} has no table for
            {.val {scale$name}}, since it lacks {first_few(absent)}. Give its
            own items in {.arg scales}.")
    return(NULL)
  }
  points <- Map(model$codes[scale$items], scale$signs, f = function(codes, s) {
    own <- answer_scores(codes)
    if (s > 0) own else sum(range(own)) - own
  })
  sums <- seq(sum(vapply(points, min, 0)), sum(vapply(points, max, 0)))
  check_result_size(prod(4, nrow(draws), sum_nodes(model), length(sums)))
  find <- if (is_moderated(model)) simulated_sums else gridded_sums
  parts <- find(factor, group, model, draws, points)
  joint <- do.call(rbind, lapply(parts, `[[`, "joint")) / nrow(draws)
  possible <- colSums(joint) > 0
  data.frame(
    scale = scale$name, factor, group = model$groups[group],
    sum = sums[possible], probability = colSums(joint)[possible],
    weighted_intervals(
      unlist(lapply(parts, `[[`, "values")), joint[, possible, drop = FALSE],
      level
    )
  )
}

# How many values of the factor each draw has.
sum_nodes <- function(model) if (is_moderated(model)) 250 else 61

#' The joint distribution of a factor and a sum, at each draw
#'
#' Each draw's grid is shifted by its own part of a step, so that the pooled
#' grid is fine.
#'
#' @inheritParams scale_table
#' @inheritParams sum_probabilities
#' @return A list by draw of the factor's `values`, and their `joint`
#'   probabilities with the sums.
#' @noRd
gridded_sums <- function(factor, group, model, draws, points) {
  grid <- seq(-6, 6, length.out = sum_nodes(model))
  solve <- implied_moments(
    model, group, c("mean", "covariance", "residual_variance", "thresholds")
  )
  items <- names(points)
  families <- item_families(model$variables)
  shifts <- 0.2 * ((sample(nrow(draws)) - 0.5) / nrow(draws) - 0.5)
  lapply(seq_len(nrow(draws)), function(d) {
    moments <- solve(draws[d, ])
    # The table knows no covariates, so they vary.
    moments$conditional <- moments$covariance
    z <- grid + shifts[d]
    given <- given_factor(moments, moments, factor, items, z, families)
    chances <- chances_along(given, predictor_moments(model, moments), families)
    total <- sum_probabilities(chances, points)
    total <- unname(rowsum(total, rep_len(seq_along(z), nrow(total)))) *
      length(z) / nrow(total)
    list(
      values = moments$mean[[factor]] +
        sqrt(moments$covariance[factor, factor]) * z,
      joint = proportions(stats::dnorm(z)) * total
    )
  })
}

#' The same from simulated persons, who have the covariates of the group's own
#'
#' @inherit gridded_sums params return
#' @noRd
simulated_sums <- function(factor, group, model, draws, points) {
  simulate <- person_simulator(model, group, smooth = TRUE)
  rows <- group_respondents(model)[[group]]
  weights <- person_weights(model)[rows]
  size <- sum_nodes(model)
  lapply(seq_len(nrow(draws)), function(d) {
    chosen <- rows[sample.int(length(rows), size, TRUE, weights)]
    persons <- simulate(draws[d, ], model$responses[chosen, , drop = FALSE])
    chances <- simulated_chances(model, persons, names(points))
    list(
      values = persons$values[, factor],
      joint = sum_probabilities(chances, points) / size
    )
  })
}

#' Items' probabilities along a factor, given all that they share
#'
#' What they share beyond the factor is sampled, in antithetic pairs.
#'
#' @param given List from [given_factor()].
#' @param moments List from [predictor_moments()].
#' @param families List from [item_families()].
#' @return A list by item of matrices: copies of the grid by categories.
#' @noRd
chances_along <- function(given, moments, families) {
  items <- rownames(given$covariance)
  size <- length(given$items[[1]]$means)
  whole <- diag(given$covariance)
  variance <- whole - vapply(moments$logistic[items], function(x) sum(x^2), 0)
  varies <- variance > 1e-10 * whole
  sd <- sqrt(variance * varies)
  correlation <- given$covariance / tcrossprod(ifelse(varies, sd, Inf))
  diag(correlation) <- 1
  own <- 1
  shared <- matrix(0, size, length(sd))
  if (max(abs(correlation - diag(length(sd)))) > 1e-8) {
    own <- independent_share(correlation)
    shared <- matrix(stats::rnorm(2 * length(shared)), 2 * size) %*%
      symmetric_root(correlation - diag(own, length(sd)))
    shared <- rbind(shared, -shared)
  }
  lapply(seq_along(items), function(j) {
    residual <- moments$logistic[[items[j]]]
    # A logistic item would pay a whole quadrature for a trace of variance.
    share <- if (is.null(residual) || own > 1e-8) own else 0
    normal_probabilities(
      families[[items[j]]], given$items[[j]]$means + sd[j] * shared[, j],
      sd[[j]] * sqrt(share), moments$thresholds[[items[j]]], residual
    )
  })
}

#' The distribution of a sum of independent items, by adding one at a time
#'
#' @param chances List by item of matrices: cases by categories.
#' @param points List by item of whole numbers: what its categories count.
#' @return A numeric matrix: the cases by the sums, from the lowest possible.
#' @noRd
sum_probabilities <- function(chances, points) {
  total <- matrix(1, nrow(chances[[1]]), 1)
  for (j in seq_along(points)) {
    steps <- points[[j]] - min(points[[j]])
    longer <- 0
    for (k in seq_along(steps)) {
      longer <- longer + c(
        numeric(nrow(total) * steps[k]), total * chances[[j]][, k],
        numeric(nrow(total) * (max(steps) - steps[k]))
      )
    }
    total <- matrix(longer, nrow(total))
  }
  total
}

#' Summarize some values under each of several weightings
#'
#' @param weights Numeric matrix with a row for each of `values`.
#' @return A data frame of `estimate`, `sd`, `lower` and `upper`.
#' @noRd
weighted_intervals <- function(values, weights, level) {
  sorted <- order(values)
  values <- values[sorted]
  as.data.frame(t(apply(weights[sorted, , drop = FALSE], 2, function(w) {
    w <- w / sum(w)
    estimate <- sum(w * values)
    below <- findInterval((1 + c(-level, level)) / 2, cumsum(w))
    ends <- values[pmin(below + 1, length(w))]
    c(
      estimate = estimate, sd = sqrt(sum(w * (values - estimate)^2)),
      lower = ends[1], upper = ends[2]
    )
  })))
}
