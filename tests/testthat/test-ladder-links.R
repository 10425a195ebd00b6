# Draws of a configural model, far enough from invariance to drop anchors.
scattered_draws <- function(model) {
  withr::local_seed(1)
  table <- model$table[model$table$parameter > 0, ]
  loads <- table$op == "=~"
  size <- ifelse(table$op == "~~", 0.2, 1)
  point <- replace(table$value, loads, stats::runif(sum(loads), 0.1, 1.5)) +
    size * stats::rnorm(nrow(table), sd = 0.1)
  draws <- t(point + size * replicate(40, stats::rnorm(nrow(table), sd = 0.03)))
  `colnames<-`(draws, table$name)
}

# The differences in draws whose groups 1, 2, ... are placed in this `order`.
differences_in <- function(syntax, data, ..., draws = NULL, order = NULL,
                           occasions = NULL, partial = NULL) {
  model <- ogive_model(
    syntax, data, ...,
    group = if (!is.null(order)) "group",
    group.label = if (!is.null(order)) as.character(order)
  )
  design <- ladder_design(model, check_occasions(occasions, model))
  exempt <- exempt_cells(partial, model$table, design)
  draws <- draws %||% scattered_draws(model)
  table <- model$table[model$table$parameter > 0, ]
  suffix <- group_suffix((order %||% 1)[table$group])
  own <- draws[, paste0(table$lhs, table$op, table$rhs, suffix)]
  fit <- fit_at(model, `colnames<-`(own, table$name))
  found <- item_differences(fit, design, exempt, TRUE, 0.95)
  structure(found, draws = draws)
}

expect_same_gaps <- function(a, b, sign = 1) {
  testthat::expect_equal(b$estimate, sign * a$estimate, tolerance = 1e-6)
  columns <- c("kind", "sd", "differs")
  testthat::expect_equal(
    as.list(b[columns]), as.list(a[columns]),
    tolerance = 1e-6
  )
}

on_items <- function(factor, items) {
  paste(factor, "=~", paste0("x", items, collapse = " + "))
}

test_that("swapping two groups changes only signs, for every kind of item", {
  mirrored <- function(categories, syntax = NULL, ...) {
    syntax <- syntax %||% on_items("f", seq_along(categories))
    data <- grouped_items(categories)
    a <- differences_in(syntax, data, ..., order = 1:2)
    draws <- attr(a, "draws")
    b <- differences_in(syntax, data, ..., order = 2:1, draws = draws)
    expect_true(any(a$differs) && !all(a$differs))
    expect_same_gaps(a, b, -1)
  }
  mirrored(rep(2, 7))
  mirrored(rep(2, 7), std.lv = TRUE, partial = c("x2", "x3 ~~ x3"))
  mirrored(c(3, 4, 5, 7))
  mirrored(rep(0, 5), std.lv = TRUE)
  mirrored(c(2, 5, 0, 3, 2, 6), partial = "x2 | t1")
  crossed <- c(on_items("f", 1:5), on_items("g", c(9:5, 2)))
  mirrored(rep(2, 9), crossed)
  mirrored(c(2, 2, 2, 2, 2, 0, 2, 4, 3), crossed, std.lv = TRUE)
})

test_that("swapping two occasions changes only signs", {
  data <- occasion_answers(100)
  data[c("a1", "a2")] <- 1 + (data[c("a1", "a2")] > 2)
  data[] <- lapply(data, ordered)
  a <- differences_in(occasion_syntax, data, occasions = c("f1", "f2"))
  b <- differences_in(
    occasion_syntax, data,
    occasions = c("f2", "f1"), draws = attr(a, "draws")
  )
  expect_same_gaps(a, b, -1)
})

test_that("three groups give the same comparisons in any order", {
  data <- grouped_items(c(2, 2, 4, 0), groups = 3)
  a <- differences_in(one_factor_syntax, data, order = 1:3)
  b <- differences_in(
    one_factor_syntax, data,
    order = c(3, 1, 2), draws = attr(a, "draws")
  )
  pair <- function(x, from, to) x[x$reference == from & x$sample == to, ]
  expect_same_gaps(pair(a, "1", "2"), pair(b, "1", "2"))
  expect_same_gaps(pair(a, "1", "3"), pair(b, "3", "1"), -1)
  expect_same_gaps(pair(a, "2", "3"), pair(b, "3", "2"), -1)
})

test_that("the items' order, the marker and the factor's sign do not matter", {
  data <- grouped_items(c(2, 2, 5, 0, 2, 3))
  found <- function(items, ...) {
    x <- differences_in(on_items("f", items), data, ..., order = 1:2)
    structure(x[order(x$parameter), ], draws = attr(x, "draws"))
  }
  a <- found(1:6, std.lv = TRUE)
  draws <- attr(a, "draws")
  expect_same_gaps(a, found(c(4, 6, 1, 5, 3, 2), std.lv = TRUE, draws = draws))

  marked <- cbind(draws, "f~~f" = 0, "f~~f.g2" = 0)
  for (suffix in c("", ".g2")) {
    loadings <- paste0("f=~x", 1:6, suffix)
    marked[, loadings] <- draws[, loadings] / draws[, loadings[1]]
    marked[, paste0("f~~f", suffix)] <- draws[, loadings[1]]^2
  }
  expect_same_gaps(a, found(1:6, draws = marked))

  draws[1:25, loadings] <- -draws[1:25, loadings]
  turned <- found(1:6, std.lv = TRUE, draws = draws)
  turned$estimate <- abs(turned$estimate)
  expect_same_gaps(transform(a, estimate = abs(estimate)), turned)
})

test_that("z is calibrated for weak binary items, of any difficulties", {
  withr::local_seed(1)
  plan <- planned_ladder(
    on_items("f", 1:8), grouped_items(rep(2, 8)),
    group = "group"
  )
  cells <- plan$design$cells
  slopes <- seq(0.1, 1.5, length.out = 8)
  # A posterior around estimates that err by as much as it says.
  posterior <- function(cuts, mean, sd) {
    around <- function(truth) {
      t(truth + rnorm(8, sd = 0.06) + matrix(rnorm(800, sd = 0.06), 8))
    }
    slope <- around(slopes * sd)
    total <- sqrt(1 + slope^2)
    value <- matrix(0, 100, nrow(cells))
    value[, cells$kind == "loadings"] <- slope / total
    value[, cells$kind == "thresholds"] <- around(cuts - slopes * mean) / total
    value[, cells$kind == "residuals"] <- 1 / total
    list(value = value, sd = 1 + 0 * value)
  }
  z <- sapply(rep(c(1, 0), each = 20), function(range) {
    cuts <- range * sample(seq(-1.2, 1.2, length.out = 8))
    found <- sample_differences(
      posterior(cuts, 0, 1), posterior(cuts, 0.6, 1.4), cells,
      cells$kind %in% ladder_kinds
    )
    stats::na.omit(found[, 1] / found[, 2])
  })
  expect_equal(dim(z), c(16, 40))
  expect_equal(sqrt(mean(z^2)), 1, tolerance = 0.1)
  expect_lte(sum(abs(z) > qnorm(0.995)), qbinom(0.99, length(z), 0.01))
})
