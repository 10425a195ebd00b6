# A slow twin of the alignment's loss, and fits whose alignment is known.

# The loss of one draw of an `alignment_problem()`, term by term.
twin_alignment_loss <- function(problem, x, draw = 1) {
  weights <- problem$weights
  groups <- ncol(weights)
  cell <- problem$terms[, 1]
  factor <- problem$terms[, 2]
  x <- matrix(x, problem$factors)
  slopes <- matrix(problem$slopes[, draw], ncol = groups)
  values <- matrix(problem$offsets[, draw], ncol = groups)
  for (t in seq_along(cell)) {
    own <- factor == factor[t]
    share <- colSums((weights[cell, ] * (slopes != 0))[own, , drop = FALSE])
    if (problem$origin > 0) share <- 1 * (seq_len(groups) == problem$origin)
    centred <- x[factor[t], ] - stats::weighted.mean(x[factor[t], ], share)
    values[cell[t], ] <- values[cell[t], ] +
      slopes[t, ] * if (problem$loadings) exp(-centred) else -centred
  }
  loss <- 0
  for (pair in utils::combn(groups, 2, simplify = FALSE)) {
    gaps <- values[, pair[1]] - values[, pair[2]]
    loss <- loss + sum(
      weights[, pair[1]] * weights[, pair[2]] *
        (gaps^2 + problem$epsilon)^(problem$power / 2)
    )
  }
  loss
}

# Four groups, in which x1 to x4 measure f, and x4 to x8 measure g.
aligned_truth <- list(
  syntax = "f =~ x1 + x2 + x3 + x4; g =~ x5 + x6 + x7 + x8 + x4",
  categories = c(2, 4, 0, 3, 0, 2, 5, 2),
  loadings = cbind(
    f = c(0.8, 1.3, -1, 0.7, 0, 0, 0, 0), g = c(0, 0, 0, 0.6, 1, 0.7, 1.5, 0.9)
  ),
  mean = rbind(f = c(0, 0.5, -0.7, 0.2), g = c(0, -0.3, 0.4, 1)),
  sd = rbind(f = c(1, 1.3, 0.8, 1.1), g = c(1, 0.7, 1.2, 0.9))
)

aligned_answers <- function() {
  grouped_items(aligned_truth$categories, groups = 4, n = 100)
}

# A stand-in for the configural fit to those groups, in the identification that
# `...` asks for. `biases` adds to parameters, named as "f=~x2 3" for the group
# labelled 3. The noise goes with the name too, and so with no order.
aligned_fit <- function(..., data = aligned_answers(), biases = NULL,
                        syntax = aligned_truth$syntax, noise = 0.002) {
  model <- suppressWarnings(suppressMessages(
    ogive_model(syntax, data, group = "group", ...)
  ))
  table <- model$table
  stems <- paste0(table$lhs, table$op, table$rhs)
  values <- array(0, c(30, nrow(table)), list(NULL, table$name))
  for (g in seq_along(model$groups)) {
    rows <- which(table$group == g)
    markers <- table[table$group == g & is_marker(table), ]
    label <- model$groups[g]
    values[, rows] <- t(withr::with_seed(as.integer(label), replicate(30, {
      configural_values(label, biases, noise, markers, is_delta(model$options))
    })))[, stems[rows]]
  }
  fit_at(model, values) # nolint: object_usage_linter.
}

# One draw of one group's parameters, by name.
configural_values <- function(label, biases, noise, markers, delta) {
  truth <- aligned_truth
  g <- as.integer(label)
  items <- paste0("x", 1:8)
  variables <- c(items, "f", "g")
  biased <- function(x, names) {
    bias <- c(biases, 0)[paste(names, label)]
    x + replace(bias, is.na(bias), 0) + stats::rnorm(length(x), sd = noise)
  }
  cuts <- pmax(truth$categories - 1, 1)
  item <- rep(1:8, cuts)
  ordinal <- truth$categories > 0
  places <- paste0(
    items[item], ifelse(ordinal[item], paste0("|t", sequence(cuts)), "~1")
  )
  paths <- t(outer(c("f", "g"), items, paste, sep = "=~"))
  loadings <- biased(truth$loadings, paths) * (truth$loadings != 0)
  locations <- biased(0.6 * sequence(cuts) - 0.2 * item, places) +
    (ifelse(ordinal, -1, 1) * loadings %*% truth$mean[, g])[item]
  loadings <- loadings %*% diag(truth$sd[, g])
  by_item <- ifelse(delta & ordinal, 1 / sqrt(1 + rowSums(loadings^2)), 1)
  by_factor <- c(f = 1, g = 1)
  by_factor[markers$lhs] <- (loadings * by_item)[
    cbind(match(markers$rhs, items), match(markers$lhs, c("f", "g")))
  ]
  stats::setNames(
    c(
      t(t(loadings * by_item) / by_factor), locations * by_item[item],
      by_item^2, by_factor^2, 0, 0, numeric(10), rep(1, 8)
    ),
    c(
      paths, places, paste0(variables, "~~", variables), "f~~g", "g~~f",
      paste0(variables, "~1"), paste0(items, "~*~", items)
    )
  )
}

# One quantity's estimates, as a matrix of factors by groups in a fixed order.
aligned_estimates <- function(aligned, quantity) {
  rows <- aligned$groups[aligned$groups$quantity == quantity, ]
  unname(tapply(rows$estimate, rows[c("factor", "group")], identity))
}
