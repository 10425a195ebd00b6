# Moving a start to where its covariance matrices are valid.

#' Move free variances and covariances until their matrices are valid
#'
#' Free covariances shrink first. Where fixed ones make that insufficient, the
#' free entries climb the gradient of the smallest eigenvalue, which is concave.
#' A matrix may be singular if it is so at all values.
#'
#' @param table Data frame: the parameter table, with `value`.
#' @inheritParams start_values
#' @return A numeric vector: the table's `value` column.
#' @noRd
make_positive_definite <- function(table, constraints) {
  blocks <- covariance_blocks(table)
  movable <- table$tie > 0 & is.na(table$start)
  shrinkable <- movable & is_covariance(table)
  value <- table$value
  nullity <- if (length(blocks) > 0) nullities(table, blocks, constraints)
  for (attempt in seq_len(300)) {
    spectra <- Map(
      smallest_eigenvalue, blocks, nullity, list(table), list(value)
    )
    smallest <- vapply(spectra, `[[`, 0, "value")
    if (all(smallest > if (attempt < 100) 0.02 else 1e-8)) {
      return(value)
    }
    weak <- smallest <= 0.02
    rows <- unlist(blocks[weak])
    step <- rep(NA_real_, length(value))
    step[rows] <- if (attempt <= 10) {
      -0.3 * value[rows] * shrinkable[rows]
    } else {
      unlist(lapply(spectra[weak], `[[`, "ascent")) / sqrt(attempt)
    }
    step <- tie_means(step, table$tie)
    moved <- movable & !is.na(step)
    value[moved] <- value[moved] + step[moved]
  }
  abort(c(
    "No positive definite matrix was found for
     {first_few(table$name[blocks[[which.min(smallest)]]])}.",
    i = "Their fixed values, ties or {.fn start} values imply a correlation
         above 1. Change or free them. Variables that correlate exactly 1 must
         covary alike with all others; {.code orthogonal = TRUE} fixes the
         factors' other covariances at 0."
  ))
}

# The rows of each set of variables that covary: covariances, then variances.
covariance_blocks <- function(table) {
  components <- covariance_components(table, !table$fixed %in% 0)
  variances <- which(is_variance(table))
  variance_of <- matrix(NA_integer_, max(table$row), max(table$group))
  variance_of[cbind(table$row, table$group)[variances, , drop = FALSE]] <-
    variances
  lapply(components, function(i) {
    members <- union(table$row[i], table$col[i])
    c(i, sort(variance_of[members, table$group[i[1]]]))
  })
}

#' How many eigenvalues of each block are 0 wherever the free rows move
#'
#' @param blocks List of integer vectors: covariances and variances.
#' @inheritParams make_positive_definite
#' @noRd
nullities <- function(table, blocks, constraints) {
  value <- follow_equations(table, nudged_values(table), constraints)
  vapply(blocks, function(rows) {
    sum(abs(block_spectrum(rows, table, value)$values) < 1e-11)
  }, 0L)
}

#' Set the rows that equations give
#'
#' @param value Numeric vector: the values of all rows.
#' @inheritParams make_positive_definite
#' @noRd
follow_equations <- function(table, value, constraints) {
  rows <- involved_rows(constraints)
  met <- run_constraints(rbind(value[rows]), rows, constraints)$values
  at <- match(table$parameter, table$parameter[rows])
  replace(value, !is.na(at), met[at[!is.na(at)]])
}

#' The table's values, with the free ones moved a little off any coincidence
#'
#' @param table Data frame: the parameter table, with `tie` and `value`.
#' @noRd
nudged_values <- function(table) {
  table$value[is.na(table$value)] <- 0
  units <- start_units(table)[match(table$tie, table$tie)]
  table$value + 0.01 * sin(table$tie^2) * units
}

#' The eigenvalues and vectors of a covariance block, scaled to correlations
#'
#' @param rows Integer vector: the block's covariances and variances.
#' @param value Numeric vector: the values of all rows.
#' @return A list as from [eigen()], whose `vectors` are in the block's units,
#'   with the places `i` and `j` of `rows` in the block.
#' @noRd
block_spectrum <- function(rows, table, value) {
  members <- unique(table$row[rows])
  i <- match(table$row[rows], members)
  j <- match(table$col[rows], members)
  block <- diag(length(members))
  block[cbind(c(i, j), c(j, i))] <- value[rows]
  sds <- sqrt(abs(diag(block)))
  spectrum <- eigen(block / tcrossprod(sds), symmetric = TRUE)
  list(values = spectrum$values, vectors = sds * spectrum$vectors, i = i, j = j)
}

#' The smallest eigenvalue of a block, but for those that are always 0
#'
#' @inheritParams block_spectrum
#' @param nullity Integer: how many those are.
#' @return A list: the eigenvalue `value`, and `ascent`, a change in each of
#'   `rows` that raises it.
#' @noRd
smallest_eigenvalue <- function(rows, nullity, table, value) {
  spectrum <- block_spectrum(rows, table, value)
  zeros <- order(abs(spectrum$values))[seq_len(nullity)]
  last <- max(setdiff(seq_along(spectrum$values), zeros))
  direction <- spectrum$vectors[, last]
  list(
    value = spectrum$values[last],
    ascent = direction[spectrum$i] * direction[spectrum$j]
  )
}
