# Guesses at one group's intercepts and thresholds, given its other parameters.

#' Guess the intercepts and thresholds that reproduce one group's margins
#'
#' @param table Data frame: the group's rows, with a `value` for all paths,
#'   variances and covariances, and for what is fixed or tied to earlier groups.
#' @param summary List from `summarize_group()`.
#' @return A numeric vector, `NA` for paths, variances and covariances.
#' @noRd
guess_locations <- function(table, variables, summary) {
  x <- which(variables$kind == "covariate")
  covariates <- list(
    covariate_means = summary$mean[x], covariate_sds = summary$sd[x],
    covariate_correlations = c(crossprod(summary$proxies[, x, drop = FALSE])) /
      nrow(summary$proxies)
  )
  known <- ifelse(is.na(table$value), table$start, table$value)
  open <- which(table$op == "~1" & is.na(known))
  moments <- start_moments(table, known, variables, open, covariates)
  silent <- variables$name[
    variables$kind %in% c("continuous", "ordinal") & !moments$variance > 0
  ]
  if (length(silent) > 0) {
    abort("The model gives {.val {silent[1]}} no variance; free its residual
           variance or a path to it.")
  }
  sd <- sqrt(pmax(moments$variance, 0))
  cuts <- which(table$kind == "threshold")
  item <- table$row[cuts]
  offset <- cumsum(c(0L, lengths(summary$cuts)))
  scores <- table[table$kind == "score", ]
  score <- scores$value[
    match(paste(item, table$col[cuts]), paste(scores$row, scores$col))
  ]
  distance <- unlist(summary$cuts)[offset[item] + table$col[cuts]] *
    ifelse(is.na(score), sd[item], 1)

  # An item's mean is known only through thresholds that are already set.
  target <- summary$mean[seq_len(nrow(variables))]
  target[item] <- tie_means(table$value[cuts] - distance, item)
  target[c(x, scores$row)] <- NA
  guess <- replace(known, table$op != "~1", NA)
  guess[open] <- fit_intercepts(table, open, moments, target, sd)
  means <- (moments$mean + moments$total %*% guess[open])[item]
  guess[cuts] <- ifelse(is.na(score), 1, score) * means + distance
  guess
}

#' The moments of a start, with 0 for what is not yet known
#'
#' @param value Numeric vector along the table.
#' @param open Integer vector: the rows of the intercepts that are wanted.
#' @param covariates List, as from `covariate_moments()`.
#' @return A list of the `mean` and `variance`, and the `total` effect of each
#'   of those intercepts.
#' @noRd
start_moments <- function(table, value, variables, open, covariates) {
  table$value <- replace(value, is.na(value), 0)
  moments <- implied_moments(
    list(table = table, variables = variables), table$group[1],
    c("mean", "variance", "total"),
    columns = table$row[open], covariates = covariates
  )()
  check_solvable(moments$variance)
  moments
}

check_solvable <- function(moments) {
  if (!all(is.finite(moments))) {
    abort("The paths form a loop with a gain of 1, so the model has no
           solution; change their fixed or starting values.")
  }
}

#' The open intercepts that bring the implied means nearest to their targets
#'
#' @param open Integer vector: their rows. Those with one `tie` are equal.
#' @param moments List from `start_moments()`.
#' @param target Numeric vector: each variable's mean, `NA` if any will do.
#' @param sd Numeric vector: the units of the misses.
#' @noRd
fit_intercepts <- function(table, open, moments, target, sd) {
  variable <- table$row[open]
  tie <- table$tie[open]
  intercepts <- numeric(length(open))
  shortfall <- function() {
    drop(target - moments$mean - moments$total %*% intercepts)
  }

  # An intercept that moves one mean alone needs no place in the regression.
  alone <- !variable %in% table$col[table$kind == "path"] &
    !tie %in% tie[duplicated(tie)] & !is.na(target[variable])
  shared <- intersect(order(variable), which(!alone))
  aimed <- setdiff(which(!is.na(target)), variable[alone])
  if (length(shared) > 0 && length(aimed) > 0) {
    ties <- outer(tie[shared], unique(tie[shared]), "==")
    design <- moments$total[aimed, shared, drop = FALSE] %*% ties / sd[aimed]
    solution <- qr.coef(qr(design), shortfall()[aimed] / sd[aimed])
    intercepts[shared] <- ties %*% replace(solution, is.na(solution), 0)
  }
  own <- which(alone)
  replace(intercepts, own, shortfall()[variable[own]])
}
