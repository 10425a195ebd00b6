# The values that the covariates take together, where these are not all values.

#' The planes on which the covariates of each item's respondents lie
#'
#' @return A list of `spans`, matrices from `span_of()`, and `span`, an integer
#'   matrix of items by groups that points into them; 0 stands for full rank.
#' @noRd
covariate_spans <- function(model) {
  items <- item_columns(model)
  covariates <- covariate_columns(model)
  span <- matrix(0L, length(items), length(model$groups))
  spans <- list()
  if (length(covariates) == 0) {
    return(list(spans = spans, span = span))
  }
  # An item's own respondents matter little unless a covariate has a path to it.
  table <- model$table
  direct <- table$row[table$op == "~" & table$col %in% covariates]
  cheap <- count_answers(model) * length(covariates)^2 < 1e9
  own <- if (cheap) items else direct
  answered <- which(has_answer(model))
  members <- split(answered, model$group[answered])
  for (g in seq_along(members)) {
    x <- model$responses[members[[g]], covariates, drop = FALSE]
    absent <- lapply(items, function(j) {
      if (j %in% own) which(is.na(model$responses[members[[g]], j]))
    })
    for (rows in unique(absent)) {
      found <- span_of(if (length(rows) == 0) x else x[-rows, , drop = FALSE])
      if (is.null(found)) next
      spans <- c(spans, list(found))
      span[vapply(absent, identical, TRUE, rows), g] <- length(spans)
    }
  }
  list(spans = spans, span = span)
}

#' The smallest plane that holds some points
#'
#' @param x Numeric matrix: points by coordinates.
#' @return `NULL` if it is the whole space. Otherwise a matrix whose columns are
#'   a point of it and then its directions, with exact zeros, and the same for
#'   any points on that plane.
#' @noRd
span_of <- function(x) {
  decompose <- function(x) qr(x - rep(x[1, ], each = nrow(x)))
  sample <- unique(round(seq(1, nrow(x), length.out = 2 * ncol(x) + 30)))
  if (nrow(x) == 0 || decompose(x[sample, , drop = FALSE])$rank == ncol(x)) {
    return(NULL)
  }
  decomposition <- decompose(x)
  rank <- seq_len(decomposition$rank)
  if (length(rank) == ncol(x)) {
    return(NULL)
  }
  leading <- decomposition$pivot[rank]
  directions <- matrix(0, length(rank), ncol(x))
  if (length(rank) > 0) {
    root <- qr.R(decomposition)[rank, , drop = FALSE]
    directions[, decomposition$pivot] <- backsolve(root, root, length(rank))
    spread <- apply(x, 2, function(values) diff(range(values)))
    noise <- abs(directions) * spread[leading] <
      1e-7 * rep(spread, each = length(rank))
    directions[noise] <- 0
  }
  origin <- x[1, ] - drop(x[1, leading] %*% directions)
  origin[abs(origin) < 1e-9 * apply(abs(x), 2, max)] <- 0
  cbind(origin, t(directions), deparse.level = 0)
}
