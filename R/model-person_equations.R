# A group's structural equations, run person by person. Unlike the moments they
# are exact for a moderated model. They know nothing of two levels' parts.

#' A function from one draw to one group's equations
#'
#' @param model A model, or a list of its `table` and `variables`.
#' @return A function of a vector with a value for each free row of the table,
#'   by default the table's own. It gives a list of
#'   * `intercepts`, and the disturbances' `covariance` where the covariates of
#'     their SDs are 0;
#'   * `thresholds`: a list by ordinal item, of all its own parameters;
#'   * `spread`, a function from a matrix of persons that has those covariates
#'     in their columns, to what multiplies each disturbance's SD;
#'   * `solve`, a function from what each variable has of its own, its intercept
#'     and disturbance or a covariate's value, to all the variables.
#'
#'   The matrices are persons by variables.
#' @noRd
person_equations <- function(model, group) {
  table <- model$table
  size <- nrow(model$variables)
  own <- table$group == group
  rows <- split(which(own & is_live(table)), table$kind[own & is_live(table)])
  by <- second_sources(table)
  sources <- unique(c(table$col[c(rows$path, rows$product)], by[rows$product]))
  left <- match(table$col, sources)
  right <- match(by, sources)
  pair <- left + length(sources) * right
  pairs <- rows$product[!duplicated(pair[rows$product])]
  scaling <- unique(table$col[rows$spread])
  # Each round settles the products into one more of the sources.
  rounds <- sum(sources %in% table$row[rows$product])
  cuts <- family_rows(model$variables)
  cuts <- split(
    which(own)[match(do.call(paste0, cuts), do.call(
      paste0, table[own, c("lhs", "op", "rhs")]
    ))],
    factor(cuts$lhs, unique(cuts$lhs))
  )
  free <- table$parameter > 0

  function(draw = table$value[free]) {
    value <- replace(table$value, free, draw)
    # A matrix with a column for each variable.
    fill <- function(rows, places, count) {
      at <- cbind(places, table$row[rows])
      replace(matrix(0, count, size), at, value[rows])
    }
    paths <- fill(rows$path, left[rows$path], length(sources))
    products <- fill(
      rows$product, match(pair[rows$product], pair[pairs]), length(pairs)
    )
    slopes <- fill(
      rows$spread, match(table$col[rows$spread], scaling), length(scaling)
    )
    half <- fill(rows$covariance, table$col[rows$covariance], size)
    total <- diag(length(sources)) - paths[, sources, drop = FALSE]
    if (length(sources) > 0) total <- solve(total, tol = 0)
    multiplied <- function(x) {
      x[, left[pairs], drop = FALSE] * x[, right[pairs], drop = FALSE]
    }
    list(
      intercepts = c(fill(rows$intercept, rep(1, length(rows$intercept)), 1)),
      covariance = half + t(half) - diag(diag(half), size),
      thresholds = lapply(cuts, function(at) value[at]),
      spread = function(x) exp(x[, scaling, drop = FALSE] %*% slopes),
      solve = function(own) {
        x <- own[, sources, drop = FALSE] %*% total
        for (round in seq_len(rounds)) {
          x <- (own[, sources, drop = FALSE] +
            multiplied(x) %*% products[, sources, drop = FALSE]) %*% total
        }
        own + x %*% paths + multiplied(x) %*% products
      }
    )
  }
}

#' All variables of some persons, from their disturbances
#'
#' @param equations List from the function of [person_equations()].
#' @param responses,disturbances Numeric matrices: the persons by the model's
#'   responses, and by its variables.
#' @noRd
person_values <- function(model, equations, responses, disturbances) {
  own <- disturbances + rep(equations$intercepts, each = nrow(responses))
  covariates <- covariate_columns(model)
  own[, covariates] <- responses[, covariates]
  `colnames<-`(equations$solve(own), model$variables$name)
}

#' The items that are mere outcomes
#'
#' They have a residual, predict nothing, and covary only with each other.
#'
#' @return A list of integer vectors: `all` of them, and those that are `linked`
#'   by residual covariances.
#' @noRd
outcome_items <- function(model) {
  table <- model$table
  live <- is_live(table)
  items <- item_columns(model)
  paths <- live & table$kind %in% c("path", "product")
  links <- live & is_covariance(table)
  component <- connected_components(
    nrow(model$variables), table$row[links], table$col[links]
  )
  others <- c(
    which(model$variables$kind == "latent"), table$col[paths],
    second_sources(table)[paths], table$row[is_variance(table) & !live]
  )
  all <- items[!component[items] %in% component[others]]
  ends <- c(table$row[links], table$col[links])
  list(all = all, linked = intersect(all, ends))
}
