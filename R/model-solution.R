# What parameters imply about a group's variables. src/model/solution.cpp computes
# it, from the moments that the sampler uses too.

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
#' * `residual_variance`, `conditional_variance` and `variance`: those diagonals.
#'
#' @param model A model, or a list of its `table` and `variables`.
#' @param parts Character vector: the parts wanted.
#' @param among,columns Integer vectors: the variables that the parts run over,
#'   and the columns of `paths` and `total`.
#' @param covariates List from `covariate_moments()`. By default they vary as
#'   they do among the group's persons.
#' @return A function of a matrix of draws by free rows of the table, which gives
#'   a list of named arrays with the draws last. Given a vector, or by default
#'   the table's own values, it gives vectors and matrices. Either way it adds
#'   `thresholds`: each ordinal item's.
#' @noRd
implied_moments <- function(model, group, parts,
                            among = seq_len(nrow(model$variables)),
                            columns = among, covariates = NULL) {
  table <- model$table
  names <- model$variables$name
  x <- covariate_columns(model)
  own <- which(table$group == group)
  cuts <- own[table$kind[own] == "threshold"]
  cuts <- cuts[order(table$row[cuts], table$col[cuts])]
  rows <- setdiff(own[(is_live(table) | is_variance(table))[own]], cuts)
  wanted <- lapply(rlang::set_names(parts), function(name) {
    list(name = name, rows = among, columns = switch(name,
      paths = ,
      total = columns,
      slopes = x,
      residual = ,
      conditional = ,
      covariance = among
    ))
  })
  covariates <- covariates %||%
    covariate_moments(covariate_values(model, which(model$group == group)))
  solution <- cpp_compile_solution(c(covariates, list(
    groups = 1L, variables = length(names),
    categories = model$variables$categories[item_columns(model)],
    table = c(table[rows, c("kind", "row", "col", "value")], list(
      group = rep(1L, length(rows)), parameter = seq_along(rows)
    ))
  )), wanted)
  shapes <- lapply(wanted, function(part) {
    c(list(names[among]), if (!is.null(part$columns)) list(names[part$columns]))
  })
  sizes <- vapply(shapes, function(shape) prod(lengths(shape)), 0)
  places <- Map(function(size, end) end - size + seq_len(size), sizes, cumsum(sizes))
  owners <- split(seq_along(cuts), factor(table$lhs[cuts], unique(table$lhs[cuts])))

  function(draws = table$value[table$parameter > 0]) {
    several <- is.matrix(draws)
    values <- t(row_values(model, rbind(draws), c(cuts, rows)))
    cells <- cpp_solve(solution, values[length(cuts) + seq_along(rows), , drop = FALSE])
    result <- Map(function(at, shape) {
      shape <- c(shape, if (several) list(character(ncol(cells))))
      if (length(shape) == 1) return(stats::setNames(cells[at], shape[[1]]))
      array(cells[at, ], lengths(shape), replace(shape, several * length(shape), list(NULL)))
    }, places, shapes)
    c(result, list(
      thresholds = lapply(owners, function(at) values[at, , drop = !several])
    ))
  }
}

#' The covariates' means, standard deviations and correlations, for the core
#'
#' @param x Numeric matrix: persons by covariates.
#' @noRd
covariate_moments <- function(x) {
  covariance <- crossprod(sweep(x, 2, colMeans(x))) / nrow(x)
  sds <- sqrt(diag(covariance))
  list(
    covariate_means = colMeans(x), covariate_sds = sds,
    covariate_correlations = c(covariance / tcrossprod(replace(sds, sds == 0, 1)))
  )
}

#' Put the fixed values among the draws of the free ones
#'
#' @param rows Integer vector: the rows of the table that are wanted.
#' @return A numeric matrix: draws by those rows.
#' @noRd
row_values <- function(model, draws, rows = seq_len(nrow(model$table))) {
  free <- model$table$parameter > 0
  values <- matrix(model$table$value[rows], nrow(draws), length(rows), TRUE)
  values[, free[rows]] <- draws[, cumsum(free)[rows[free[rows]]]]
  values
}

#' Some vector parts of every group's solution
#'
#' @param parts Character vector, as for `implied_moments()`.
#' @return A list of matrices: draws by [stacked_index()].
#' @noRd
stacked_moments <- function(model, draws, parts) {
  groups <- lapply(group_solutions(model, parts), function(solve) {
    lapply(solve(draws)[parts], t)
  })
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
