# The reliability of factor scores.

#' The squared correlation of persons' scores with their true values
#'
#' @inheritParams map_persons
#' @inheritParams predict.ogive_fit
#' @param predicted Function of a `type` of [predict.ogive_fit()], which gives
#'   that for `persons`.
#' @return A data frame with a row for each factor and group.
#' @noRd
score_reliability <- function(job, persons, predicted, level, unit) {
  model <- job$model
  if (nrow(job$draws) < 10) {
    abort("A reliability needs at least 10 draws; raise {.arg ndraws}.")
  }
  scores <- predicted("scores")
  drawn <- predicted("plausible")
  rows <- seq_along(persons$group)
  counted <- has_answer(persons)
  if (unit == "cluster") {
    rows <- cluster_leaders(persons)
    counted <- persons$cluster[rows] %in% persons$cluster[counted]
  }
  weights <- person_weights(persons)[rows]
  factors <- model$variables$name[is_factor(model$variables)]
  factors <- intersect(colnames(scores), factors)
  table <- do.call(rbind, lapply(seq_along(model$groups), function(g) {
    own <- which(counted & persons$group[rows] == g & weights > 0)
    kept <- setdiff(factors, model$variables$name[undescribed(model)[, g]])
    if (length(own) < 3 || length(kept) == 0) {
      return(NULL)
    }
    share <- proportions(weights[own])
    centred <- function(x) {
      x <- x[own, kept, drop = FALSE]
      sqrt(share) * sweep(x, 2, colSums(share * x))
    }
    x <- centred(scores)
    squares <- do.call(rbind, lapply(drawn, function(true) {
      y <- centred(true)
      pmin(colSums(x * y)^2 / (colSums(x^2) * colSums(y^2)), 1)
    }))
    squares[is.nan(squares)] <- NA
    data.frame(
      factor = kept, group = model$groups[g], n = length(own),
      interval_table(squares, level)
    )
  }))
  if (is.null(table)) {
    abort("A reliability needs a factor, and three {unit}s of one group who gave
           an answer.")
  }
  data.frame(table, row.names = NULL)
}
