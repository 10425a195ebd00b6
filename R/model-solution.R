# What parameters imply about a group's variables. src/model/solution.cpp
# computes it, from the moments that the sampler uses too.

# The kinds of an item's own parameters, which follow `|`.
own_kinds <- c("threshold", "asymptote", "score")

#' A function from draws to one group's matrices and moments
#'
#' Every variable is a weighted sum of others, an intercept and a disturbance.
#' An ordinal item stands for its latent response. The parts are
#' * `paths` (rows on columns), `residual` (the disturbances' covariances) and
#'   `intercepts`;
#' * `total`: the effect of each disturbance or covariate on each variable;
#' * `origin` and `slopes`: the means are `origin + slopes %*% covariates`;
#' * `conditional`: the covariance matrix given the covariates;
#' * `mean` and `covariance`: the moments when the covariates vary;
#' * `residual_variance`, `conditional_variance` and `variance`: the diagonals;
#' * `thresholds`: a list by ordinal item, of all its own parameters.
#'
#' A moderated model is taken at the covariates' means, and is linear there; see
#' `src/model/moments.h`. Only `mean`, `covariance` and `variance` allow for the
#' products' curvature.
#'
#' @param model A model, or a list of its `table` and `variables`.
#' @param parts Character vector: the parts wanted.
#' @param among,columns Integer vectors: the variables that the parts run over,
#'   and the columns of `paths` and `total`.
#' @param covariates List from `covariate_moments()`. By default they vary as
#'   they do among the group's persons.
#' @param whole Logical: at two levels, is an item all that a person answers, or
#'   only its part at level 1?
#' @return A function of a matrix of draws by free rows of the table, which
#'   gives a list of named arrays with the draws last. Given a vector, or by
#'   default the table's own values, it gives vectors and matrices. Either way
#'   it adds `thresholds`: each ordinal item's.
#' @noRd
implied_moments <- function(model, group, parts,
                            among = seq_len(nrow(model$variables)),
                            columns = among, covariates = NULL, whole = TRUE) {
  table <- model$table
  levels <- if (whole) level_input(model$variables)
  rows <- rows_behind(table, group, c(among, levels$levels$variable))
  cuts <- which(
    table$group == group & table$kind %in% own_kinds & table$row %in% among &
      "thresholds" %in% parts
  )
  cuts <- cuts[
    order(table$row[cuts], table$kind[cuts] != "threshold", table$col[cuts])
  ]
  cuts <- split(cuts, factor(table$lhs[cuts], unique(table$lhs[cuts])))
  across <- list(
    paths = columns, total = columns, slopes = covariate_columns(model),
    residual = among, conditional = among, covariance = among
  )
  wanted <- lapply(rlang::set_names(setdiff(parts, "thresholds")), \(name) {
    list(name = name, rows = among, columns = across[[name]])
  })
  covariates <- covariates %||% group_covariates(model, group)
  solution <- cpp_compile_solution(c(covariates, levels, list(
    groups = 1L, variables = nrow(model$variables),
    categories = model$variables$categories[item_columns(model)],
    families = family_names(model$variables)[item_columns(model)],
    table = c(table[rows, c("kind", "row", "col", "value")], list(
      by = second_sources(table)[rows], group = rep(1L, length(rows)),
      parameter = seq_along(rows)
    ))
  )), wanted)
  shapes <- lapply(wanted, function(part) {
    lapply(Filter(Negate(is.null), unname(part[-1])), function(variables) {
      model$variables$name[variables]
    })
  })

  free <- table$parameter > 0
  places <- (cumsum(free) * free)[rows]

  function(draws = table$value[free]) {
    several <- is.matrix(draws)
    if (!several) draws <- rbind(draws)
    cells <- cpp_solve(solution, draws, places)
    result <- cut_into_arrays(cells, shapes, several)
    result$thresholds <- lapply(cuts, function(at) {
      t(row_values(model, draws, at))[, , drop = !several]
    })
    result
  }
}

# The rows of one group that bear on the moments of some variables.
rows_behind <- function(table, group, variables) {
  live <- table$group == group & !table$kind %in% c(own_kinds, "scale") &
    (is_live(table) | is_variance(table))
  repeat {
    rows <- live & table$row %in% variables
    paths <- rows & table$kind %in% c("path", "product")
    further <- setdiff(
      c(table$col[paths], second_sources(table)[paths]), c(0L, variables)
    )
    if (length(further) == 0) break
    variables <- c(variables, further)
  }
  which(rows & (table$kind != "covariance" | table$col %in% variables))
}

#' Cut the rows of a matrix into named arrays
#'
#' @param shapes List with the `dimnames` of each array.
#' @param several Logical: do the columns become a last dimension? If not, there
#'   is one, and a part with one dimension is a plain vector.
#' @noRd
cut_into_arrays <- function(cells, shapes, several) {
  sizes <- vapply(shapes, function(shape) prod(lengths(shape)), 0)
  Map(shapes, sizes, cumsum(sizes), f = function(shape, size, end) {
    part <- cells[end - size + seq_len(size), ]
    dim(part) <- c(lengths(shape), if (several) ncol(cells))
    dimnames(part) <- c(shape, if (several) list(NULL))
    if (length(dim(part)) == 1) c(part) else part
  })
}

#' The covariates' means, standard deviations and correlations, for the core
#'
#' @param x Numeric matrix: persons by covariates.
#' @param weights Numeric vector: the persons', with a mean of 1.
#' @noRd
covariate_moments <- function(x, weights = 1) {
  means <- colMeans(weights * x)
  covariance <- crossprod(sqrt(weights) * sweep(x, 2, means)) / nrow(x)
  sds <- sqrt(diag(covariance))
  correlations <- covariance / tcrossprod(replace(sds, sds == 0, 1))
  list(
    covariate_means = means, covariate_sds = sds,
    covariate_correlations = c(correlations)
  )
}

# The same among a group's persons.
group_covariates <- function(model, group) {
  if (!is_weighted(model)) {
    rows <- group_members(model)[[group]]
    return(covariate_moments(covariate_values(model, rows)))
  }
  rows <- group_respondents(model)[[group]]
  weights <- person_weights(model)[rows]
  covariate_moments(covariate_values(model, rows), weights / mean(weights))
}

#' Put the fixed values among the draws of the free ones
#'
#' @param rows Integer vector: the rows of the table that are wanted.
#' @return A numeric matrix: draws by those rows.
#' @noRd
row_values <- function(model, draws, rows = seq_len(nrow(model$table))) {
  free <- model$table$parameter > 0
  values <- draws[, replace(cumsum(free), !free, NA)[rows], drop = FALSE]
  dimnames(values) <- NULL
  fixed <- !free[rows]
  values[, fixed] <- rep(model$table$value[rows[fixed]], each = nrow(draws))
  values
}

#' Some vector parts of every group's solution, level by level
#'
#' @param parts Character vector, as for `implied_moments()`.
#' @return A list of matrices: draws by [stacked_index()].
#' @noRd
stacked_moments <- function(model, draws, parts) {
  solutions <- group_solutions(model, parts, whole = FALSE)
  groups <- lapply(solutions, function(solve) lapply(solve(draws)[parts], t))
  do.call(Map, c(cbind, groups))
}

#' Each person's means of all variables, given their covariates
#'
#' @param moments List from the function that [implied_moments()] gives.
#' @param covariates Numeric matrix: persons by covariates, of which there may
#'   be none.
#' @return A numeric matrix: persons by variables.
#' @noRd
person_means <- function(moments, covariates) {
  tcrossprod(cbind(1, covariates), cbind(moments$origin, moments$slopes))
}

# What `implied_moments()` gives for each group, as a list.
group_solutions <- function(model, ...) {
  lapply(seq_along(model$groups), function(g) implied_moments(model, g, ...))
}
