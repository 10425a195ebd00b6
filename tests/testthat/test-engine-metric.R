# The metric's blocks and low-rank parts, against dense matrices.

# A curvature like a factor model's. Each group has items of `size` coordinates,
# the first of which the groups may share, and a few directions in which they
# move together almost freely.
metric_case <- function(groups, items, size, tied, seed = 1) {
  withr::local_seed(seed)
  slots <- expand.grid(own = 1:size, item = 1:items, group = 1:groups)
  if (tied) slots$group[slots$own == 1] <- -1L
  roles <- unique(slots)
  roles <- roles[sample(nrow(roles)), ]
  place <- match(do.call(paste, slots), do.call(paste, roles))
  precision <- diag(nrow(roles))
  for (rows in split(place, rep(1:groups, each = items * size))) {
    common <- qr.Q(qr(matrix(rnorm(2 * length(rows)), ncol = 2)))
    part <- diag(length(rows)) - 0.95 * tcrossprod(common)
    for (own in split(seq_along(rows), rep(1:items, each = size))) {
      mix <- 10 * diag(runif(size, 1, 3)) + 3 * rnorm(size^2)
      part[own, ] <- mix %*% part[own, ]
      part[, own] <- part[, own] %*% t(mix)
    }
    precision[rows, rows] <- precision[rows, rows] + part
  }
  list(precision = precision, group = roles$group, item = roles$item)
}

probe_metric <- function(case, draws = case$precision[, 0], slopes = draws) {
  cpp_probe_metric(case$precision, case$group, case$item, draws, slopes)
}

# The largest factor by which a whitened variance differs from 1.
misfit <- function(metric, precision) {
  whitened <- crossprod(metric$move, precision %*% metric$move)
  exp(max(abs(log(eigen(whitened, TRUE, only.values = TRUE)$values))))
}

expect_consistent <- function(metric) {
  identity <- diag(nrow(metric$move))
  expect_lt(relative_error(metric$whiten %*% metric$move, identity), 1e-9)
  expect_lt(relative_error(metric$pull, t(metric$move)), 1e-12)
  expect_equal(metric$variances, rowSums(metric$move^2))
  expect_equal(metric$log_determinant, c(determinant(metric$move)$modulus))
}

test_that("blocks by group are exact, in a fixed number of gradients", {
  for (tied in c(FALSE, TRUE)) {
    case <- metric_case(17, 6, 3, tied)
    metric <- probe_metric(case)
    expect_consistent(metric)
    # Each coordinate's curvature is raised by 0.1, and is at least 1.
    raised <- case$precision + diag(0.1, nrow(case$precision))
    expect_lt(misfit(metric, raised), 1.001)
    expect_equal(metric$gradients, 1 + 6 * 3)
  }
})

test_that("blocks by item and a few directions whiten many items", {
  for (case in list(
    metric_case(1, 260, 2, FALSE), metric_case(2, 130, 5, TRUE)
  )) {
    metric <- probe_metric(case)
    expect_consistent(metric)
    expect_figure("the misfit by item", misfit(metric, case$precision), 1.5)
    expect_lt(metric$gradients, nrow(case$precision) * 0.6)
  }
})

test_that("draws correct a wrong metric, and leave a right one alone", {
  for (case in list(
    metric_case(1, 6, 3, FALSE), metric_case(17, 6, 3, TRUE),
    metric_case(1, 260, 2, FALSE)
  )) {
    size <- nrow(case$precision)
    learn <- function(precision) {
      noise <- withr::with_seed(1, matrix(rnorm(size * 400), size))
      draws <- backsolve(chol(precision), noise)
      probe_metric(case, draws, -precision %*% draws)
    }
    before <- probe_metric(case)
    exact <- crossprod(before$whiten)
    expect_equal(learn(exact)$move, before$move)
    after <- learn(exact / 4)
    expect_consistent(after)
    expect_figure("the misfit after learning", misfit(after, exact / 4), 1.5)
  }
})
