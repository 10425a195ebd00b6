# Warnings of loadings that the data do not determine.

#' Warn of weak markers, and of tails that the default prior decides
#'
#' @param fit An `ogive_fit`.
#' @noRd
warn_of_loadings <- function(fit) {
  table <- fit$model$table
  draws <- free_draws(fit)
  weak <- weak_markers(fit$model, draws)
  if (nrow(weak) > 0) {
    warn_with_remedy(
      "A marker's loading is near 0, so it cannot set its factor's scale:
       {first_few(sprintf('%s (standardized %.2f)', weak$name, weak$size))}.",
      "Put a strong item first ({first_few(paste(weak$best, 'for',
       weak$factor))}), or use {.code std.lv = TRUE}.",
      "ogive_weak_marker"
    )
  }
  # A weak marker inflates the other loadings, and has its own remedy.
  open <- table[prior_led_loadings(fit$model, draws), ]
  open <- open[!open$lhs %in% weak$factor, ]
  if (nrow(open) > 0) {
    warn_with_remedy(
      "The default prior, not the data, decides how large
       {first_few(open$name)} can be.",
      "State what is plausible, as with
       {.code {open$lhs[1]} =~ prior(\"normal(0,2)\")*{open$rhs[1]}}, or
       {.code dp = ogive_priors({open$class[1]} = \"normal(0,2)\")} for all.",
      "ogive_prior_tail"
    )
  }
}

#' The loadings of ordinal items whose tail the default prior decides
#'
#' The draws are reweighted to a prior half as wide. If that lowers the 97.5%
#' quantile of a loading's size by over a tenth, its tail is the prior's.
#'
#' @param model An `ogive_model`.
#' @param draws Numeric matrix from `free_draws()`.
#' @return An integer vector: rows of the table.
#' @noRd
prior_led_loadings <- function(model, draws) {
  table <- model$table
  rows <- which(
    table$op == "=~" & model$variables$kind[table$row] == "ordinal" &
      table$prior == ogive_priors()[table$class]
  )
  Filter(x = rows, function(i) {
    size <- sort(abs(draws[, table$name[i]]))
    weight <- exp(-1.5 * (size^2 - size[1]^2) / table$prior_b[i]^2)
    narrower <- size[match(TRUE, cumsum(weight) >= 0.975 * sum(weight))]
    narrower < 0.9 * size[ceiling(0.975 * length(size))]
  })
}

#' The markers that hardly measure their factors
#'
#' @inheritParams prior_led_loadings
#' @return A data frame with a row for each such `factor`: the marker's `name`
#'   and standardized `size`, and the `best` other indicator.
#' @noRd
weak_markers <- function(model, draws) {
  table <- model$table
  factor <- paste(table$group, table$lhs)
  loading <- table$op == "=~"
  free <- table$parameter > 0
  fixed <- loading & !free & table$value != 0
  markers <- which(
    fixed & !factor %in% factor[fixed][duplicated(factor[fixed])] &
      factor %in% factor[loading & free] &
      factor %in% factor[is_variance(table) & free]
  )
  size <- if (length(markers) > 0) loading_sizes(model, draws) else numeric()
  best <- vapply(markers, function(i) {
    others <- which(loading & free & factor == factor[i])
    others[order(-size[others])[1]]
  }, integer(1))
  found <- data.frame(
    factor = table$lhs[markers], name = table$name[markers],
    size = size[markers], best = table$rhs[best]
  )
  found <- found[which(found$size < pmin(0.25, size[best] / 3)), ]
  found[!duplicated(found$factor), ]
}

#' The absolute standardized loadings, as medians over a few draws
#'
#' @inheritParams prior_led_loadings
#' @return A numeric vector along the table, `NA` in other rows.
#' @noRd
loading_sizes <- function(model, draws) {
  table <- model$table
  picked <- evenly_spaced(nrow(draws), 25)
  values <- t(row_values(model, draws[picked, , drop = FALSE]))
  size <- rep(NA_real_, nrow(table))
  for (g in unique(table$group[table$op == "=~"])) {
    sd <- sqrt(apply(values, 2, implied_variances(model, g)))
    rows <- which(table$op == "=~" & table$group == g)
    standardized <- values[rows, , drop = FALSE] *
      sd[table$col[rows], ] / sd[table$row[rows], ]
    size[rows] <- apply(abs(standardized), 1, stats::median)
  }
  size
}

#' The variances that a model implies in one group, covariates' part included
#'
#' @param model An `ogive_model`.
#' @param group Integer.
#' @return A function from values along the table to the variances of all
#'   variables, observed and latent.
#' @noRd
implied_variances <- function(model, group) {
  own <- model$table$group == group
  cells <- model$table[own, c("kind", "row", "col")]
  size <- nrow(model$variables)
  x <- covariate_columns(model)
  spread <- stats::cov(covariate_values(model, group))
  function(value) {
    table <- cbind(cells, value = value[own])
    covariance <- residual_covariance(table, size)
    covariance[x, x] <- spread
    total_variances(total_effects(table, size), covariance)
  }
}
