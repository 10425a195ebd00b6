survey <- survey_data(200)
items <- paste0("x", 1:3)

statistics_of <- function(syntax, data = survey, ...) {
  model <- ogive_model(syntax, data, items, ...)
  sample_statistics(model, 1L)
}

part_of <- function(own, part) own$value[own$layout$part == part]

# The correlations of the ordinal items and `y`, in lavaan's order.
correlations_of <- function(own) {
  places <- covariance_places(own$layout)[c(2:4, 1), c(2:4, 1)]
  own$value[places[lower.tri(places)]]
}

lavaan_statistics <- function(syntax, data, ...) {
  skip_if_not_installed("lavaan")
  lavaan::lavInspect(
    lavaan::sem(syntax, data, ordered = items, do.fit = FALSE, ...), "sampstat"
  )
}

lower_correlations <- function(x) cov2cor(unclass(x))[lower.tri(x)]

test_that("thresholds, polychorics and polyserials are lavaan's by group", {
  syntax <- "f =~ x1 + x2 + x3 + y"
  data <- transform(survey, x2 = as.numeric(x2 > 3))
  theirs <- lavaan_statistics(syntax, data, group = "group")
  ours <- statistics_of(syntax, data, group = "group")
  for (g in 1:2) {
    cuts <- part_of(ours[[g]], "cut")[-1]
    expect_figure("thresholds", abs(cuts - theirs[[g]]$th), 1e-8)
    gaps <- correlations_of(ours[[g]]) - lower_correlations(theirs[[g]]$cov)
    expect_figure("polychorics", abs(gaps), 1e-5)
  }
})

test_that("missing answers are deleted pair by pair, as by lavaan", {
  syntax <- "f =~ x1 + x2 + x3 + y"
  survey$x1[1:90] <- survey$x2[60:120] <- survey$y[300:400] <- NA
  theirs <- lavaan_statistics(syntax, survey, missing = "pairwise")
  ours <- correlations_of(statistics_of(syntax, survey)[[1]])
  expect_figure("polychorics", abs(ours - lower_correlations(theirs$cov)), 1e-5)
})

test_that("with covariates, slopes and residual correlations are lavaan's", {
  syntax <- "f =~ x1 + x2 + x3 + y; f ~ u + v"
  theirs <- lavaan_statistics(syntax, survey)
  own <- statistics_of(syntax)[[1]]
  slopes <- matrix(part_of(own, "slope"), 4) %*% solve(own$loadings)
  expect_figure("slopes", abs(slopes[-1, ] - theirs$res.slopes[1:3, ]), 1e-5)
  expect_equal(
    slopes[1, ] * own$unit[1], coef(lm(y ~ u + v, survey))[-1],
    ignore_attr = TRUE
  )
  expect_figure(
    "polychorics",
    abs(correlations_of(own) - lower_correlations(theirs$res.cov)), 1e-5
  )
})

test_that("a person's influence is what counting them twice changes", {
  data <- survey_data(1000)
  data$x1[seq(1, 2000, 7)] <- NA
  model <- ogive_model("f =~ x1 + x2 + y + z; f ~ u", data, items[1:2])
  y <- model$responses[, 1:4]
  x <- model$responses[, 5, drop = FALSE]
  at <- function(rows) {
    own <- group_statistics(
      y[rows, ], model$variables$categories[1:4], x[rows, , drop = FALSE], 1e6
    )
    # The units move with the sample, and the influences hold them still.
    unit <- replace(own$unit, is.na(own$unit), 1)
    pairs <- own$layout$part == "covariance"
    scale <- unit[own$layout$item[pairs]] * unit[own$layout$other[pairs]]
    list(
      value = scale * own$value[pairs], slope = scale * own$influence[pairs, ]
    )
  }
  whole <- at(1:2000)
  for (i in 1:2) {
    change <- (at(c(1:2000, i))$value - at(-i)$value) / 2
    varies <- !is.na(change)
    expect_lt(relative_error(whole$slope[varies, i], change[varies]), 0.005)
  }
})

test_that("pooled influences keep the sampling variances", {
  model <- ogive_model("f =~ x1 + x2 + x3", survey_data(1000), TRUE)
  exact <- sample_statistics(model, 1L)[[1]]
  pooled <- sample_statistics(model, 1L, most = 1)[[1]]
  expect_identical(pooled$value, exact$value)
  expect_equal(ncol(pooled$influence), 500)
  ratio <- rowSums(pooled$influence^2) / rowSums(exact$influence^2)
  # Four standard errors of a variance from 500 pools.
  expect_lt(max(abs(ratio - 1), na.rm = TRUE), 4 * sqrt(2 / 500))
})

test_that("an empty cell gives a correlation short of 1, and its error", {
  data <- data.frame(x1 = rep(c(0, 0, 1), 20), x2 = rep(c(0, 1, 1), 20))
  own <- sample_statistics(ogive_model("x1 ~~ x2", data, TRUE), 1L)[[1]]
  pair <- which(is_pair(own))
  cuts <- qnorm(c(2, 1) / 3)
  penalized <- function(rho) {
    low <- bivariate_normal(cuts[1], cuts[2], rho)
    20 * log(low * (2 / 3 - low) * low) + log(1 - rho^2)
  }
  best <- optimize(penalized, c(0, 1), maximum = TRUE, tol = 1e-8)$maximum
  expect_equal(own$value[pair], best, tolerance = 1e-5)
  expect_gt(sqrt(sum(own$influence[pair, ]^2)), 0.05)
})

test_that("what the data cannot estimate is NA", {
  survey$x1 <- ordered(survey$x1, c(1, 1.5, 2:5))
  survey$x2[1:200] <- survey$x3[201:400] <- NA
  own <- suppressWarnings(statistics_of("f =~ x1 + x2 + x3", survey))[[1]]
  expect_equal(which(is.na(part_of(own, "cut"))), 2)
  expect_equal(sum(is_pair(own)), 2)
  expect_null(sample_margin(rep(1:2, each = 9), 2, cbind(-8.5:8.5)))
  expect_null(sample_margin(rep(1, 9), 2, matrix(0, 9, 0)))
})

test_that("narrowed influences keep their products, at any scale and rank", {
  x <- withr::with_seed(1, matrix(rnorm(200), 5))
  x <- rbind(x, 0, x[1, ] - x[2, ], x[3, ])
  units <- 10^c(0, -9, 6, 0, 0, 0, 0, -3)
  narrow <- narrow_influence(list(influence = units * x))
  expect_identical(c(ncol(narrow$influence), narrow$pools), c(8L, 40L))
  expect_equal(tcrossprod(narrow$influence / units), tcrossprod(x))
  expect_identical(narrow$influence[6, ], numeric(8))
})
