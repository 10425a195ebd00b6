# Guesses at one group's intercepts and thresholds, given its other parameters.

#' Guess the intercepts and thresholds that reproduce one group's margins
#'
#' @param table Data frame: the group's rows, with a `value` for all paths,
#'   variances and covariances, and for what is fixed or tied to earlier groups.
#' @param variables Data frame of `name`, `kind` and `categories`.
#' @param summary List from `summarize_group()`.
#' @return A numeric vector, `NA` for paths, variances and covariances.
#' @noRd
guess_locations <- function(table, variables, summary) {
  effects <- total_effects(table, nrow(variables))
  sd <- implied_sds(table, variables, summary, effects)
  cuts <- which(table$op == "|")
  item <- table$row[cuts]
  offset <- cumsum(c(0L, lengths(summary$cuts)))
  distance <- unlist(summary$cuts)[offset[item] + table$col[cuts]] * sd[item]

  # An item's mean is known only through thresholds that are already set.
  target <- summary$mean[seq_len(nrow(variables))]
  target[item] <- tie_means(table$value[cuts] - distance, item)
  intercepts <- fit_intercepts(table, variables, effects, target, sd)

  guess <- rep(NA_real_, nrow(table))
  guess[table$op == "~1"] <- intercepts[table$row[table$op == "~1"]]
  guess[cuts] <- propagate(effects, intercepts)[item] + distance
  guess
}

#' The standard deviations that the starting values imply
#'
#' @inheritParams guess_locations
#' @param effects List from `total_effects()`.
#' @return A numeric vector.
#' @noRd
implied_sds <- function(table, variables, summary, effects) {
  covariance <- residual_covariance(table, nrow(variables))
  x <- which(variables$kind == "covariate")
  covariance[x, x] <- tcrossprod(summary$sd[x]) *
    crossprod(summary$proxies[, x, drop = FALSE]) / nrow(summary$proxies)
  variance <- total_variances(effects, covariance)
  silent <- variables$name[
    variables$kind %in% c("continuous", "ordinal") & !variance > 0
  ]
  if (length(silent) > 0) {
    abort("The model gives {.val {silent[1]}} no variance; free its residual
           variance or a path to it.")
  }
  sqrt(pmax(variance, 0))
}

#' Choose the open intercepts so that the implied means meet their targets
#'
#' @inheritParams implied_sds
#' @param target Numeric vector: each variable's mean, `NA` if any will do.
#' @param sd Numeric vector: the implied standard deviations.
#' @return A numeric vector: each variable's intercept, or a covariate's mean.
#' @noRd
fit_intercepts <- function(table, variables, effects, target, sd) {
  rows <- table[table$op == "~1", ]
  known <- ifelse(is.na(rows$value), rows$start, rows$value)
  intercepts <- ifelse(variables$kind == "covariate", target, 0)
  intercepts[rows$row] <- ifelse(is.na(known), 0, known)
  open <- rows[is.na(known), ]
  open <- open[order(open$row), ]
  shortfall <- function() target - drop(propagate(effects, intercepts))

  # An intercept that moves one mean alone needs no place in the regression.
  alone <- !open$row %in% effects$sources &
    !open$tie %in% open$tie[duplicated(open$tie)]
  shared <- open[!alone, ]
  aimed <- setdiff(
    which(!is.na(target) & variables$kind != "covariate"), open$row[alone]
  )
  if (nrow(shared) > 0 && length(aimed) > 0) {
    column <- match(shared$tie, unique(shared$tie))
    unit <- matrix(0, length(target), max(column))
    unit[cbind(shared$row, column)] <- 1
    design <- propagate(effects, unit)[aimed, , drop = FALSE] / sd[aimed]
    solution <- qr.coef(qr(design), shortfall()[aimed] / sd[aimed])
    intercepts[shared$row] <- ifelse(is.na(solution), 0, solution)[column]
  }
  own <- intersect(open$row[alone], which(!is.na(target)))
  replace(intercepts, own, shortfall()[own])
}
