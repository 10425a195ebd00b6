# Rotating draws. Each goes to the minimum of the criterion that is nearest to a
# reference solution's, and takes that one's order and signs.

# The congruence below which two columns of loadings are different factors.
least_congruence <- 0.85

#' Rotate every draw of the exploratory factors
#'
#' @param draws Numeric matrix: draws by free rows of the unrotated table.
#' @return A list of the `draws`, by free rows of the model's own table, and
#'   `factors`, a data frame with a row for each that was rotated: its `name`
#'   and `group`; the number of `items` that clearly load on it; the share of
#'   draws in which it is `unlike` the reference; and the shares in which a
#'   `lower` minimum elsewhere makes it another factor, or the search `failed`.
#' @noRd
rotate_draws <- function(model, draws, cores = 1L) {
  plain <- sampled_model(model)
  table <- plain$table
  parts <- model$unrotated
  values <- row_values(plain, draws)
  sds <- if (model$options$rotation.args$std.ov) {
    # As in lavaan, an ordinal item's is given the covariates.
    both <- stacked_moments(plain, draws, c("variance", "conditional_variance"))
    ordinal <- rep(model$variables$kind == "ordinal", length(model$groups))
    both$variance[, ordinal] <- both$conditional_variance[, ordinal]
    sqrt(both$variance)
  }
  labels <- max(parts$bundles$from) / length(model$groups)
  references <- factors <- list()
  for (block in unique(parts$leaders)) {
    rows <- block_loadings(table, parts$bundles, block)
    loadings <- values[, rows, drop = FALSE]
    at <- stacked_index(model, table$row[rows], table$group[rows])
    if (!is.null(sds)) loadings <- loadings / sds[, at, drop = FALSE]
    place <- (block - 1) %% labels + 1
    rule <- rotation_rule(
      model$options, table$rhs[rows[, 1]], ncol(rows), place
    )
    reference <- reference_solution(loadings, ncol(rows), rule, model$options)
    # A block that later groups have again keeps its first order and signs.
    first <- references[place][[1]]
    if (identical(dim(first), dim(rows))) {
      reference$loadings <- align_columns(reference$loadings, first)
    }
    references[place] <- list(first %||% reference$loadings)
    found <- rotate_block(loadings, reference, rule, cores)
    for (own in which(parts$leaders == block)) {
      values <- mix_block(values, table, parts$bundles, own, found$weights)
    }
    factors[[length(factors) + 1]] <- data.frame(
      name = table$lhs[rows[1, ]], group = table$group[rows[1]], found$factors
    )
  }
  free <- free_parameters(model)
  draws <- values[, model$table$parameter > 0, drop = FALSE]
  draws <- draws[, match(free, free), drop = FALSE]
  colnames(draws) <- names(free)
  list(draws = draws, factors = do.call(rbind, factors))
}

#' The rotation of the posterior's mean common covariances, from many starts
#'
#' @param loadings Numeric matrix: draws by the cells of a matrix of loadings.
#' @param rule List from `rotation_rule()`.
#' @return A list of those `unrotated` loadings; `axes`, with a column for each
#'   of the lowest minima; and the `loadings` at the first, in their final
#'   order.
#' @noRd
reference_solution <- function(loadings, factors, rule, options) {
  items <- ncol(loadings) / factors
  spectrum <- eigen(
    tcrossprod(matrix(t(loadings), items)) / nrow(loadings),
    symmetric = TRUE
  )
  kept <- seq_len(factors)
  unrotated <- t(
    t(spectrum$vectors[, kept, drop = FALSE]) * sqrt(spectrum$values[kept])
  )
  starts <- with_optional_seed(1, replicate(
    options$rotation.args$rstarts,
    c(qr.Q(qr(matrix(stats::rnorm(factors^2), factors))))
  ))
  starts <- matrix(c(diag(factors), unlist(starts)), factors^2)
  found <- call_engine(
    cpp_rotate(cbind(c(unrotated)), unrotated, starts, rule, 1L)
  )
  solutions <- list()
  ranks <- NULL
  for (rank in order(!found$converged, found$value)) {
    own <- unrotated %*% solve(matrix(found$weights[, rank], factors), tol = 0)
    gaps <- vapply(solutions, \(x) max(abs(align_columns(own, x) - x)), 0)
    if (isTRUE(any(gaps <= 0.01 * max(abs(own))))) next
    solutions <- c(solutions, list(own))
    ranks <- c(ranks, rank)
    if (length(ranks) == 5) break
  }
  list(
    unrotated = unrotated, axes = found$axes[, ranks, drop = FALSE],
    loadings = arrange_columns(solutions[[1]], rule, options$rotation.args)
  )
}

#' Order factors and set their signs as lavaan does
#'
#' @inheritParams reference_solution
#' @param given Named list: the `rotation.args`.
#' @noRd
arrange_columns <- function(loadings, rule, given) {
  sizes <- abs(loadings)
  key <- switch(given$order.lv.by,
    index = apply(sizes, 2, function(x) mean(which(x >= 0.8 * max(x)))),
    sumofsquares = -colSums(sizes^2),
    none = seq_len(ncol(sizes))
  )
  if (rule$general) key[1] <- -Inf
  signs <- ifelse(given$reflect & colSums(loadings) < 0, -1, 1)
  if (rule$criterion == "target") {
    key <- seq_along(key)
    signs[colSums(rule$target != 0, na.rm = TRUE) > 0] <- 1
  }
  t(t(loadings) * signs)[, order(key), drop = FALSE]
}

#' The signed permutation that brings columns closest to some others
#'
#' @param products Numeric matrix: the columns' cosines with those others.
#' @return A matrix to multiply the columns by.
#' @noRd
match_columns <- function(products) {
  chosen <- 0 * products
  for (step in seq_len(ncol(products))) {
    at <- arrayInd(which.max(abs(products)), dim(products))
    chosen[at] <- if (products[at] < 0) -1 else 1
    products[at[1], ] <- products[, at[2]] <- NA
  }
  chosen
}

unit_columns <- function(x) t(t(x) / sqrt(pmax(colSums(x^2), 1e-300)))

align_columns <- function(x, to) {
  x %*% match_columns(crossprod(unit_columns(x), unit_columns(to)))
}

#' Rotate one block's draws, each from the reference solution
#'
#' @inheritParams reference_solution
#' @param reference List from `reference_solution()`.
#' @return A list of the `weights`, an array of draws by new by old factors, and
#'   the columns of `factors` in `rotate_draws()`.
#' @noRd
rotate_block <- function(loadings, reference, rule, cores) {
  size <- ncol(reference$loadings)
  rotate <- function(draws, minimum) {
    call_engine(cpp_rotate(
      t(loadings[draws, , drop = FALSE]), reference$unrotated,
      reference$axes[, minimum, drop = FALSE], rule, cores
    ))
  }
  turned <- function(draw, weights) {
    matrix(loadings[draw, ], ncol = size) %*%
      solve(matrix(weights, size), tol = 0)
  }
  found <- rotate(TRUE, 1)
  goal <- unit_columns(reference$loadings)
  cells <- size^2
  each <- vapply(seq_len(nrow(loadings)), function(i) {
    weights <- matrix(found$weights[, i], size)
    rotated <- turned(i, weights)
    products <- crossprod(unit_columns(rotated), goal)
    turn <- match_columns(products)
    c(crossprod(turn, weights), colSums(turn * products), rotated %*% turn)
  }, numeric(cells + size + ncol(loadings)))
  rotated <- t(each[-seq_len(cells + size), , drop = FALSE])
  means <- abs(colMeans(rotated))
  clear <- means > 0.2 * max(means) & means > 3 *
    sqrt(column_variances(rotated))
  probes <- evenly_spaced(nrow(loadings), 200)
  lowest <- rotate(probes, 1)
  for (minimum in seq_len(ncol(reference$axes))[-1]) {
    other <- rotate(probes, minimum)
    lower <- which(other$value < lowest$value - 1e-6)
    lowest$value[lower] <- other$value[lower]
    lowest$weights[, lower] <- other$weights[, lower]
  }
  agreement <- vapply(seq_along(probes), function(i) {
    own <- matrix(rotated[probes[i], ], ncol = size)
    other <- align_columns(turned(probes[i], lowest$weights[, i]), own)
    colSums(unit_columns(own) * unit_columns(other))
  }, numeric(size))
  share_unlike <- function(x) rowMeans(matrix(x, size) < least_congruence)
  list(
    weights = array(
      t(each[seq_len(cells), , drop = FALSE]), c(nrow(loadings), size, size)
    ),
    factors = data.frame(
      items = colSums(matrix(clear, ncol = size)),
      unlike = share_unlike(each[cells + seq_len(size), ]),
      lower = share_unlike(agreement), failed = mean(!found$converged)
    )
  )
}

#' Carry all that belongs to a block's factors over to new ones
#'
#' @param values Numeric matrix: draws by rows of the table.
#' @param bundles Data frame from `find_bundles()`.
#' @param weights Array of draws by new by old factors.
#' @noRd
mix_block <- function(values, table, bundles, block, weights) {
  size <- dim(weights)[2]
  inverse <- apply(weights, 1, function(x) t(solve(x, tol = 0)))
  inverse <- array(t(matrix(inverse, size^2)), dim(weights))
  # `x` has a column for each of the block's factors, and draws in its rows.
  mix <- function(x, by) {
    matrix(
      vapply(seq_len(size), function(i) rowSums(x * by[, i, ]), x[, 1]), nrow(x)
    )
  }
  within <- is_within_block(table, bundles)
  for (end in list(c("to", "i", "col"), c("from", "j", "row"))) {
    rows <- which(bundles[[end[1]]] == block & !within)
    rows <- rows[order(bundles[[end[2]]][rows])]
    for (set in split(rows, paste(bundles$bundle, table[[end[3]]])[rows])) {
      outgoing <- end[1] == "from" && table$kind[set[1]] == "path"
      if (length(set) < size) next
      values[, set] <- mix(
        values[, set, drop = FALSE], if (outgoing) inverse else weights
      )
    }
  }
  rows <- which(within & bundles$to == block)
  cells <- matrix(0L, size, size)
  cells[as.matrix(bundles[rows, c("i", "j")])] <- rows
  cells <- pmax(cells, t(cells))
  halves <- lapply(
    seq_len(size), \(j) mix(values[, cells[, j], drop = FALSE], weights)
  )
  for (i in seq_len(size)) {
    across <- matrix(
      vapply(halves, function(x) x[, i], values[, 1]), nrow(values)
    )
    values[, cells[i, ]] <- mix(across, weights)
  }
  values
}

#' The unrotated parameters that some points stand for
#'
#' @param points Matrix from `parameter_points()`, for the model's own table.
#' @return Such a matrix for its unrotated twin.
#' @noRd
unrotated_points <- function(model, points) {
  if (!is_exploratory(model) || ncol(points) == 0) {
    return(points)
  }
  parts <- model$unrotated
  table <- parts$table
  values <- row_values(model, t(points[free_parameters(model), , drop = FALSE]))
  for (block in unique(parts$leaders)) {
    rows <- block_loadings(table, parts$bundles, block)
    size <- ncol(rows)
    zeros <- rowSums(matrix(table$parameter[rows] == 0, nrow(rows)))
    leading <- rows[order(-zeros)[seq_len(size)], , drop = FALSE]
    own <- which(
      is_within_block(table, parts$bundles) & parts$bundles$to == block
    )
    weights <- apply(values, 1, function(x) {
      spread <- diag(size)
      spread[as.matrix(parts$bundles[own, c("j", "i")])] <- x[own]
      root <- tryCatch(t(chol(spread)), error = function(e) {
        abort("The correlations of the exploratory factors must be positive
               definite.")
      })
      triangle <- qr(t(matrix(x[leading], size) %*% root), tol = 0)
      crossprod(qr.Q(triangle), solve(root))
    })
    weights <- array(t(matrix(weights, size^2)), c(nrow(values), size, size))
    for (member in which(parts$leaders == block)) {
      values <- mix_block(values, table, parts$bundles, member, weights)
    }
  }
  first <- table$parameter > 0 & !duplicated(table$parameter)
  structure(
    t(values[, first, drop = FALSE]), dimnames = list(table$name[first], NULL)
  )
}
