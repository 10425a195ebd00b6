# Forced choice written without utilities, where the comparisons' residual
# covariances stand for the statements' unique variances.

#' What follows where constraints leave a sum of three residuals no variance
#'
#' Such a sum cannot covary with a fourth residual, which scripts for blocks of
#' four often leave unsaid. And any two of the three share one statement, so
#' their covariance is its unique variance, or minus that.
#'
#' @param table Data frame from `tie_parameters()`.
#' @param constraints List from `solve_constraints()`, or `NULL`.
#' @return A list of `equalities`, those of the first kind that do not hold yet,
#'   as from [read_constraints()]; and the free `rows` of the second kind, with
#'   their `signs`.
#' @noRd
ranking_residuals <- function(table, constraints) {
  set <- equation_rows(constraints$equations)
  ordinal <- table$row %in% table$row[table$op == "|"]
  if (!any(table$kind[set] == "covariance" & ordinal[set])) {
    return(NULL)
  }
  generic <- 1 + sin(table$parameter^2) / 2
  value <- ifelse(is.na(table$fixed), generic, table$fixed)
  value <- follow_equations(table, value, constraints)
  # The comparisons of ten statements bound the search among triples.
  blocks <- Filter(x = covariance_blocks(table), function(rows) {
    all(ordinal[rows]) && length(unique(table$row[rows])) %in% 3:45
  })
  found <- lapply(blocks, block_residuals, table, value)
  if (length(found) > 0) do.call(Map, c(c, found))
}

#' @inheritParams block_spectrum
#' @return As [ranking_residuals()], for one block.
#' @noRd
block_residuals <- function(rows, table, value) {
  members <- unique(table$row[rows])
  ends <- matrix(match(c(table$row[rows], table$col[rows]), members), ncol = 2)
  places <- matrix(NA_integer_, length(members), length(members))
  places[rbind(ends, ends[, 2:1])] <- rows
  block <- ifelse(is.na(places), 0, value[places])
  weights <- signed_triples(length(members))
  constant <- which(abs(colSums(weights * block %*% weights)) < 1e-10)
  weights <- weights[, constant, drop = FALSE]
  open <- which(abs(block %*% weights) > 1e-8, arr.ind = TRUE)
  signs <- -sign(tcrossprod(weights)[ends])
  shared <- signs != 0 & ends[, 1] != ends[, 2] & table$parameter[rows] > 0
  list(
    equalities = Map(open[, 1], open[, 2], f = function(item, sum) {
      used <- weights[, sum] != 0 & !is.na(places[item, ])
      zero_sum(table, places[item, used], weights[used, sum])
    }),
    rows = rows[shared], signs = signs[shared]
  )
}

# A matrix whose columns are all the sums and differences of three variables.
signed_triples <- function(size) {
  triples <- utils::combn(size, 3)
  cells <- cbind(c(triples), c(col(triples)))
  signs <- list(c(1, 1, 1), c(1, 1, -1), c(1, -1, 1), c(1, -1, -1))
  do.call(cbind, lapply(signs, function(signs) {
    replace(matrix(0, size, ncol(triples)), cells, signs)
  }))
}

#' Solve the constraints, with each unique variance positive
#'
#' One that an equation sets is derived. Its prior and those of the residual
#' variances, which it repeats, would have no integral together.
#'
#' @param stated List from [read_constraints()].
#' @param residuals List from [ranking_residuals()].
#' @return As `solve_constraints()`.
#' @noRd
solve_with_uniquenesses <- function(table, stated, residuals) {
  first <- !duplicated(table$parameter[residuals$rows])
  rows <- residuals$rows[first]
  positive <- Map(rows, residuals$signs[first], f = function(i, sign) {
    constraint(
      paste(table$name[i], if (sign > 0) "> 0" else "< 0"),
      linear_formula(c(sign, 0), i), formula_step("number", 0)
    )
  })
  inform(class = "ogive_rankings", "Residual covariances of comparisons are
    taken for unique variances, and keep their signs, as in
    {.code {positive[[1]]$text}}.")
  constraints <- solve_constraints(table, c(stated, positive))
  set <- table$parameter[equation_rows(constraints$equations)]
  for (k in which(set %in% table$parameter[residuals$rows])) {
    constraints$equations[[k]]$derived <- TRUE
  }
  constraints
}

announce_equalities <- function(equalities) {
  inform(class = "ogive_rankings", "The residual covariances are valid only
    under further equalities, which are added, as in
    {.code {equalities[[1]]$text}}.")
}
