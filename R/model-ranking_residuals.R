# Forced choice written without utilities, where the comparisons' residual
# covariances stand for the statements' unique variances.

#' The equalities without which no residual covariance matrix would be valid
#'
#' If constraints leave a signed sum of three residuals no variance, that sum
#' cannot covary with a fourth. Scripts for blocks of four often omit this.
#'
#' @param table Data frame from `tie_parameters()`.
#' @param constraints List from `solve_constraints()`, or `NULL`.
#' @return A list, as from [read_constraints()], of those that do not hold yet.
#' @noRd
residual_equalities <- function(table, constraints) {
  set <- equation_rows(constraints$equations)
  ordinal <- table$row %in% table$row[table$op == "|"]
  if (!any(table$kind[set] == "covariance" & ordinal[set])) {
    return(NULL)
  }
  generic <- 1 + sin(table$parameter^2) / 2
  value <- ifelse(is.na(table$fixed), generic, table$fixed)
  value <- follow_equations(table, value, constraints)
  blocks <- covariance_blocks(table)
  unlist(lapply(blocks, block_equalities, table, value), recursive = FALSE)
}

#' @inheritParams block_spectrum
#' @noRd
block_equalities <- function(rows, table, value) {
  members <- unique(table$row[rows])
  # The comparisons of ten statements.
  if (!length(members) %in% 4:45) {
    return(NULL)
  }
  ends <- matrix(match(c(table$row[rows], table$col[rows]), members), ncol = 2)
  places <- matrix(NA_integer_, length(members), length(members))
  places[rbind(ends, ends[, 2:1])] <- rows
  block <- ifelse(is.na(places), 0, value[places])
  triples <- utils::combn(length(members), 3)
  weights <- do.call(cbind, lapply(
    list(c(1, 1, 1), c(1, 1, -1), c(1, -1, 1), c(1, -1, -1)),
    function(signs) {
      cells <- matrix(0, length(members), ncol(triples))
      replace(cells, cbind(c(triples), c(col(triples))), signs)
    }
  ))
  across <- block %*% weights
  constant <- abs(colSums(weights * across)) < 1e-10
  open <- which(abs(across) > 1e-8 & constant[col(across)], arr.ind = TRUE)
  Map(open[, 1], open[, 2], f = function(item, sum) {
    used <- weights[, sum] != 0 & !is.na(places[item, ])
    zero_sum(table, places[item, used], weights[used, sum])
  })
}

announce_residual_equalities <- function(equalities) {
  inform(class = "ogive_rankings", c(
    "The residual covariances are valid only under further equalities, which are
     added: {first_few(unique(vapply(equalities, `[[`, '', 'text')), 2L)}.",
    i = "See {.code ?ogive_forced_choice}."
  ))
}

#' The covariances that stand for statements' unique variances
#'
#' Two comparisons of a triad share one statement. Their residuals' covariance
#' is its unique variance, or minus that.
#'
#' @return A vector along the table: that sign on such rows, and otherwise 0.
#' @noRd
uniqueness_signs <- function(table, triads) {
  pairs <- rbind(triads[, 1:2], triads[, 2:3], triads[, c(3, 1)])
  pairs <- rbind(pairs, pairs[, 2:1])
  at <- match(
    paste(table$row, table$col), paste(abs(pairs[, 1]), abs(pairs[, 2]))
  )
  signs <- -sign(pairs[at, 1] * pairs[at, 2])
  ifelse(is_covariance(table) & !is.na(at), signs, 0)
}

# The constraints that keep those variances positive.
positive_uniquenesses <- function(table, triads) {
  signs <- uniqueness_signs(table, triads)
  lapply(which(signs != 0 & table$parameter > 0), function(i) {
    constraint(
      paste(table$name[i], if (signs[i] > 0) "> 0" else "< 0"),
      linear_formula(c(signs[i], 0), i), formula_step("number", 0)
    )
  })
}

#' Take the priors from such covariances, where equations set them
#'
#' With those of the variances, which they repeat, they would have no integral.
#'
#' @param constraints List from `solve_constraints()`, or `NULL`.
#' @param triads Integer matrix, or `NULL`.
#' @noRd
derive_uniquenesses <- function(constraints, table, triads) {
  if (is.null(triads)) {
    return(constraints)
  }
  signs <- uniqueness_signs(table, triads)
  for (k in which(signs[equation_rows(constraints$equations)] != 0)) {
    constraints$equations[[k]]$derived <- TRUE
  }
  constraints
}
