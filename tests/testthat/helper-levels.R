# Two-level models, and slow twins of their likelihood.

school_population <- "
  level: 1
    f =~ x1 + x2 + x3 + y1; g =~ x4 + x5 + y2; f ~~ 0.3*g
    f ~ rv('s')*0.4*u; z ~ 0.5*y1 + 0.3*v
  level: 2
    h =~ 0.6*x1 + 0.6*x2 + 0.6*x3 + 0.6*y1 + 0.6*c1 + 0.6*c2
    x1 ~~ 0.2*x1; x2 ~~ 0.2*x2; x3 ~~ 0.2*x3; x4 ~~ 0.3*x4; y1 ~~ 0.3*y1
    y2 ~~ 0.3*y2; z ~~ 0.3*z; s ~~ 0.2*s; h + s ~ 0.3*w
"

# Clusters of 1 to 6 in no order, with holes. x1 to x5 and c1 are ordinal.
school_data <- function(n = 60, sizes = c(3, 1, 6, 2, 4), seed = 1) {
  data <- simulate_sem(school_population, n, seed, cluster_size = sizes)
  ordinal <- c(paste0("x", 1:5), "c1")
  data[ordinal] <- lapply(data[ordinal], findInterval, c(-0.7, 0.6))
  data$x2 <- pmin(data$x2, 1)
  data$u <- data$u + 1
  data$w <- data$w - 2
  rows <- seq_len(nrow(data))
  data$x1[rows %% 7 == 0] <- NA
  data$y1[rows %% 9 == 0] <- NA
  data[order((rows * 0.618) %% 1), ]
}

school_model <- function(syntax, data = school_data(), ...) {
  ordinal <- intersect(c(paste0("x", 1:5), "c1"), names(data))
  suppressWarnings(
    classes = c("ogive_few_clusters", "ogive_empty_category"),
    suppressMessages(
      ogive_model(syntax, data, ordinal, cluster = "cluster", ...)
    )
  )
}

# Between them, these use every feature of the clusters' pass.
school_syntax <- list(
  normal = "
    level: 1
      f =~ y1 + y2 + z; f ~ rv('s')*u + v; y2 ~ rv('r')*v
    level: 2
      y1 + y2 ~ c2; z ~ y1; s ~ w + c2; c2 ~ w; y1 ~~ y2 + s; r ~~ r
  ",
  split = "level: 1; z ~ y1 + v; y1 ~~ v; level: 2; z ~ y1 + w + c2",
  mixed = "
    level: 1
      f =~ x1 + a*x2 + x3 + y1; g =~ x4 + x5 + y2; x1 ~~ x4; f ~ rv('s')*u
    level: 2
      h =~ x1 + a*x2 + x3 + y1 + c1 + c2; h + s ~ w; c1 ~~ c2; x4 ~~ x4
  ",
  small = "
    level: 1; f =~ x1 + x2 + x3
    level: 2; h =~ x1 + x2 + x3 + c1; x1 ~~ 0*x1; x3 ~~ 0*x3
  "
)

# A point near a model's start.
school_point <- function(model) {
  start <- start_point(model) # nolint: object_usage_linter.
  start + 0.05 * sin(seq_along(start)) * pmax(abs(start), 0.5)^2
}

# One group's `total` effects, the disturbances' `covariance`, the `intercepts`
# and the `thresholds`, level by level.
level_matrices <- function(model, point, group = 1) {
  table <- model$table
  table$value[table$parameter > 0] <- point[table$parameter]
  table <- table[table$group == group, ]
  size <- nrow(model$variables)
  fill <- function(kind) {
    rows <- table[table$kind == kind, ]
    cells <- cbind(rows$row, pmax(rows$col, 1))
    replace(matrix(0, size, size), cells, rows$value)
  }
  lower <- fill("covariance")
  list(
    total = solve(diag(size) - fill("path")),
    covariance = lower + t(lower) - diag(diag(lower)),
    intercepts = fill("intercept")[, 1], thresholds = fill("threshold")
  )
}

# The joint `mean` and `covariance` of all variables of some `rows` of one
# cluster, person after person.
cluster_normal <- function(model, matrices, rows) {
  variables <- model$variables
  size <- nrow(variables)
  second <- variables$level == 2
  given <- which(variables$kind == "covariate")
  # The sources are the cluster's disturbances, and then each person's.
  maps <- lapply(seq_along(rows), function(i) {
    x <- model$responses[rows[i], ]
    total <- whole <- matrices$total
    for (v in which(!is.na(variables$part_of))) {
      target <- match(variables$part_of[v], variables$name)
      source <- variables$slope_on[v]
      reach <- if (is.na(source)) diag(size)[, target] else
        total[, target] * x[[source]]
      whole <- whole + reach %o% total[v, ]
    }
    map <- matrix(0, size, size * (1 + length(rows)))
    map[, which(second)] <- whole[, second]
    map[, size * i + which(!second)] <- whole[, !second]
    list(map, whole %*% replace(matrices$intercepts, given, x[given]))
  })
  map <- do.call(rbind, lapply(maps, `[[`, 1))
  sources <- diag(1 + length(rows)) %x% matrices$covariance
  list(
    mean = unlist(lapply(maps, `[[`, 2)), covariance = map %*% sources %*% t(
      map
    )
  )
}

# The answers of those rows in that order, with the cluster's own only once.
cluster_answers <- function(model, rows) {
  variables <- model$variables
  answers <- matrix(NA, nrow(variables), length(rows))
  items <- item_columns(model)
  answers[items, ] <- t(model$responses[rows, items, drop = FALSE])
  answers[variables$level == 2, -1] <- NA
  c(answers)
}

# Each cluster's log-likelihood, if all items are continuous.
normal_cluster_twin <- function(model, point) {
  vapply(split(seq_along(model$cluster), model$cluster), function(rows) {
    matrices <- level_matrices(model, point, model$group[rows[1]])
    joint <- cluster_normal(model, matrices, rows)
    answers <- cluster_answers(model, rows)
    seen <- !is.na(answers)
    mvtnorm::dmvnorm(
      answers[seen], joint$mean[seen],
      joint$covariance[seen, seen, drop = FALSE],
      log = TRUE
    )
  }, 0)
}

# The model `small` by nested quadrature: the `nodes` of h and of x2's own part,
# and each cluster's `mass` on them, which adds up to its likelihood.
quadrature_cluster_twin <- function(model, point, step = 0.4) {
  matrices <- level_matrices(model, point)
  names <- model$variables$name
  dimnames(matrices$total) <- list(names, names)
  sds <- stats::setNames(sqrt(diag(matrices$covariance)), names)
  z <- seq(-6, 6, step)
  weights <- step * stats::dnorm(z)
  nodes <- as.matrix(expand.grid(h = z * sds["h"], x2.l2 = z * sds["x2.l2"]))
  probability <- function(item, answer, mean) {
    if (is.na(answer)) {
      return(1 + 0 * mean)
    }
    j <- match(item, names)
    count <- model$variables$categories[j] - 1
    cuts <- c(-Inf, matrices$thresholds[j, seq_len(count)], Inf)
    stats::pnorm(cuts[answer + 1] - mean) - stats::pnorm(cuts[answer] - mean)
  }
  offset <- function(name) drop(nodes %*% matrices$total[name, colnames(nodes)])
  person <- function(row) {
    Reduce(`*`, lapply(c("x1", "x2", "x3"), function(item) {
      within <- z * sds["f"] * matrices$total[item, "f"]
      means <- outer(offset(paste0(item, ".l2")), within, "+")
      probability(item, model$responses[row, item], means)
    })) %*% weights
  }
  members <- split(seq_along(model$cluster), model$cluster)
  mass <- sapply(members, function(rows) {
    c(weights %o% weights) * Reduce(`*`, lapply(rows, person)) *
      probability("c1", model$responses[rows[1], "c1"], offset("c1"))
  })
  list(nodes = nodes, mass = mass)
}
