# Observed variables that a model makes weighted sums of others.

#' The linear relations that each group's items obey at all parameter values
#'
#' @return `NULL` if there are none. Otherwise a list by group, of
#'   * `weights`: a matrix from [linear_relations()];
#'   * `centred`: whether each holds among the items' first thresholds too, less
#'     their means, whatever the covariates are.
#' @noRd
item_relations <- function(model) {
  if (!may_be_singular(model)) {
    return(NULL)
  }
  table <- model$table
  table$tie <- table$parameter
  free <- table$parameter > 0
  point <- complete_points(model, rbind(nudged_values(table)[free]))[1, ]
  parts <- c("conditional", "origin", "slopes", "thresholds")
  solutions <- group_solutions(model, parts, item_columns(model))
  relations <- lapply(solutions, function(solve) {
    moments <- solve(point)
    weights <- linear_relations(moments$conditional)
    cuts <- vapply(moments$thresholds, `[`, 0, 1)[colnames(weights)]
    cuts[is.na(cuts)] <- 0
    gaps <- round(weights) %*% cbind(cuts - moments$origin, moments$slopes)
    list(weights = weights, centred = rowSums(abs(gaps)) < 1e-9)
  })
  if (any(vapply(relations, function(x) nrow(x$weights) > 0, TRUE))) relations
}

# Items whose residuals have variances, and covary freely, are never singular.
may_be_singular <- function(model) {
  table <- model$table
  items <- item_columns(model)
  own <- table$kind == "covariance" & !is_remainder(table) &
    (table$row %in% items | table$col %in% items)
  held <- table$parameter == 0 | !is.null(model[["constraints"]]) |
    table$parameter %in% table$parameter[is_variance(table)]
  any(own & ifelse(is_variance(table), !is_live(table), is_live(table) & held))
}

#' The variables that are weighted sums of earlier ones
#'
#' It decides as `src/model/basis.cpp` does.
#'
#' @param covariance Numeric matrix with names.
#' @return A matrix with a named row for each such variable, and a column for
#'   every variable. A row's weighted sum is constant, and its own weight is 1.
#' @noRd
linear_relations <- function(covariance) {
  size <- nrow(covariance)
  least <- 1e-12 * diag(covariance)
  weights <- diag(size)
  dimnames(weights) <- dimnames(covariance)
  root <- tryCatch(chol(covariance), error = function(e) NULL)
  dependent <- logical(size)
  if (is.null(root) || any(diag(root)^2 < least)) {
    for (k in seq_len(size)) {
      dependent[k] <- isTRUE(abs(covariance[k, k]) < least[k])
      if (dependent[k]) next
      slopes <- (seq_len(size) > k) * covariance[, k] / covariance[k, k]
      covariance <- covariance - outer(slopes, covariance[k, ])
      weights <- weights - outer(slopes, weights[k, ])
    }
  }
  weights[dependent, , drop = FALSE]
}

#' Stop at a relation among items that is not a ranking's
#'
#' @param weights Named numeric vector: a row from [linear_relations()].
#' @noRd
abort_dependent <- function(weights) {
  names <- names(weights)[abs(weights) > 1e-6 * max(abs(weights))]
  abort(class = "ogive_singular_items", c(
    "The model makes {names[length(names)]} an exact weighted sum of
     {first_few(names[-length(names)])}, so their covariance matrix is
     singular.",
    i = "Free the residual variance of one of them, or leave it out.",
    i = "Only a ranking's comparisons may be so. They must be binary, and named
         in {.arg ordered}; see {.code ?ogive_forced_choice}."
  ))
}
