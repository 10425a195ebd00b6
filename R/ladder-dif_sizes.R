# What the draws of a scan say about each item and each whole test.
#
# `scales` is from `scanned_scales()`, and `shifts` from `comparison_values()`.
# The results are lists of `draws`, and of `rows` that have an `item`, `factor`,
# `quantity` and the number of the `shift`.

dif_quantities <- c("uniform", "nonuniform", "signed", "unsigned")

#' An item's predictor as a line in some factors, at some covariates' values
#'
#' @param item String.
#' @param factors Character vector: all the factors that it depends on.
#' @param x Numeric matrix: named covariates by cases.
#' @return An array: the intercept and the slopes, by cases, by draws.
#' @noRd
predictor_lines <- function(model, draws, item, factors, x) {
  table <- model$table
  names <- c("", model$variables$name)
  rows <- which(is_live(table) & names[table$row + 1L] == item &
    table$kind %in% c("intercept", "path", "product"))
  first <- names[table$col[rows] * (table$kind[rows] != "intercept") + 1L]
  second <- names[second_sources(table)[rows] + 1L]
  term <- match(first, factors, 0L) + 1L
  covariate <- match(ifelse(term > 1, second, first), rownames(x), 0L) + 1L
  weights <- rbind(1, x)[covariate, , drop = FALSE]
  values <- row_values(model, draws, rows)
  lines <- array(0, c(length(factors) + 1, ncol(x), nrow(draws)))
  for (k in unique(term)) {
    lines[k, , ] <- t(
      values[, term == k, drop = FALSE] %*% weights[term == k, , drop = FALSE]
    )
  }
  lines
}

# The factors on which some items depend, if only by a shrunk loading.
source_factors <- function(model, items) {
  joined <- joined_variables(model, c("=~", "~"))[items, , drop = FALSE]
  colnames(joined)[colSums(joined) > 0 & model$variables$kind == "latent"]
}

# The standardized uniform and nonuniform effects.
dif_effects <- function(model, draws, scales, shifts) {
  moments <- implied_moments(model, 1L, c("mean", "variance"))(draws)
  count <- ncol(shifts$to)
  join_quantities(lapply(unique(unlist(scales)), function(item) {
    factors <- source_factors(model, item)
    lines <- function(x) predictor_lines(model, draws, item, factors, x)
    # A list by term, of draws by cases.
    by_term <- function(x) lapply(asplit(x, 1), t)
    change <- by_term(lines(shifts$to) - lines(shifts$from))
    loadings <- by_term(lines(cbind(colMeans(covariate_values(model)))))
    own <- which(vapply(factors, function(x) item %in% scales[[x]], NA))
    uniform <- change[[1]]
    for (k in seq_along(factors)) {
      uniform <- uniform + change[[k + 1]] * moments$mean[factors[k], ]
    }
    nonuniform <- lapply(own, function(k) {
      sign(mean(loadings[[k + 1]])) * change[[k + 1]] *
        sqrt(moments$variance[factors[k], ])
    })
    list(
      rows = data.frame(
        item,
        factor = rep(c(NA, factors[own]), each = count),
        quantity = rep(dif_quantities[1:2], count * c(1, length(own))),
        shift = seq_len(count)
      ),
      draws = do.call(cbind, c(list(uniform), nonuniform)) /
        sqrt(moments$variance[item, ])
    )
  }))
}

join_quantities <- function(parts) {
  list(
    rows = do.call(rbind, lapply(parts, `[[`, "rows")),
    draws = do.call(cbind, lapply(parts, `[[`, "draws"))
  )
}

# The signed and unsigned changes in expected scores.
dif_sizes <- function(model, draws, scales, shifts) {
  sizes <- join_quantities(lapply(names(scales), function(factor) {
    scale_sizes(model, draws, factor, scales[[factor]], shifts)
  }))
  once <- !duplicated(sizes$rows)
  list(rows = sizes$rows[once, ], draws = sizes$draws[, once, drop = FALSE])
}

# Those of one `factor`'s `items`, and of their sum.
scale_sizes <- function(model, draws, factor, items, shifts) {
  factors <- source_factors(model, items)
  among <- match(factors, model$variables$name)
  traits <- implied_moments(model, 1L, c("mean", "covariance"), among)(draws)
  nodes <- trait_nodes(length(factors))
  points <- lapply(seq_len(nrow(draws)), function(d) {
    spectrum <- eigen(as.matrix(traits$covariance[, , d]), symmetric = TRUE)
    root <- t(spectrum$vectors) * sqrt(pmax(spectrum$values, 0))
    cbind(1, sweep(nodes$values %*% root, 2, traits$mean[, d], "+"))
  })
  # `change` is an array of nodes by comparisons by draws.
  averages <- function(change, item, factor) {
    count <- ncol(change)
    average <- function(x) t(colSums(nodes$weights * x))
    list(
      rows = data.frame(
        item, factor,
        quantity = rep(dif_quantities[3:4], each = count),
        shift = seq_len(count)
      ),
      draws = cbind(average(change), average(abs(change)))
    )
  }
  parts <- list()
  total <- 0
  votes <- numeric()
  for (item in items) {
    found <- score_changes(model, draws, item, factors, points, shifts)
    key <- sign(found$slopes[[match(factor, factors)]])
    total <- total + key * found$change
    votes <- c(votes, key)
    parts[[item]] <- averages(found$change, item, NA_character_)
  }
  # A tie goes to the first item.
  total <- total * sign(sum(votes) + votes[1] / 2)
  join_quantities(c(unname(parts), list(averages(total, NA, factor))))
}

#' How an item's expected score changes over each comparison
#'
#' @param points List by draw, of matrices: nodes by 1 and the `factors`.
#' @return A list of the `change`, an array of nodes by comparisons by draws,
#'   and of the `slopes`, whose signs say whether each factor raises the score.
#' @noRd
score_changes <- function(model, draws, item, factors, points, shifts) {
  j <- match(item, model$variables$name)
  own <- implied_moments(model, 1L, c("residual_variance", "thresholds"), j)
  own <- own(draws)
  lines <- predictor_lines(
    model, draws, item, factors, cbind(shifts$from, shifts$to)
  )
  family <- item_families(model$variables)[[j]]
  scores <- dif_scores(model, j)
  expected <- function(predictor, d) {
    if (is.null(scores)) {
      return(predictor)
    }
    sd <- sqrt(own$residual_variance[d])
    family$probabilities(predictor, sd, own$thresholds[[1]][, d], sd) %*% scores
  }
  size <- c(nrow(points[[1]]), ncol(shifts$to))
  change <- vapply(seq_along(points), function(d) {
    ends <- matrix(expected(c(points[[d]] %*% lines[, , d]), d), ncol = 2)
    ends[, 2] - ends[, 1]
  }, numeric(prod(size)))
  # A nominal item's score can fall as its predictor rises.
  line <- points[[1]] %*% lines[, 1, 1]
  rises <- diff(c(expected(mean(line) + c(-0.5, 0.5) * stats::sd(line), 1)))
  list(
    change = array(change, c(size, length(points))),
    slopes = rises * rowMeans(lines)[-1]
  )
}

# The score of each category of variable `j`, or `NULL` if it is continuous.
dif_scores <- function(model, j) {
  codes <- model$codes[[model$variables$name[j]]]
  if (is.null(codes)) {
    return(NULL)
  }
  if (item_types(model$variables)[j] == "nominal") {
    return(as.numeric(seq_along(codes) == length(codes)))
  }
  answer_scores(codes)
}

#' A rule for averages over independent standard normals
#'
#' An absolute value has a kink, so one or two dimensions take small even steps.
#' More take a Kronecker sequence and its mirror image, with exact second
#' moments.
#'
#' @param size Integer: the dimensions.
#' @return A list of `values`, a matrix of nodes by dimensions, and `weights`.
#' @noRd
trait_nodes <- function(size) {
  if (size <= 2) {
    steps <- seq(-4.8, 4.8, by = 0.15 * size)
    values <- as.matrix(expand.grid(rep(list(steps), size)))
    values <- values[rowSums(values^2) < 24, , drop = FALSE]
    weights <- proportions(exp(-rowSums(values^2) / 2))
    return(list(values = values, weights = weights))
  }
  count <- max(400, 10 * size)
  ratio <- stats::uniroot(\(x) x^(size + 1) - x - 1, 1:2, tol = 1e-12)$root
  values <- stats::qnorm((0.5 + seq_len(count) %o% ratio^-seq_len(size)) %% 1)
  values <- values %*% solve(chol(crossprod(values) / count))
  list(values = rbind(values, -values), weights = rep(0.5 / count, 2 * count))
}
