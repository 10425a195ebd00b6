two_factors <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6"

# Reflects random draws, checks that they mean the same and keep their ties, and
# returns the loadings that are then positive throughout.
folded_loadings <- function(syntax, ...) {
  model <- ogive_model(syntax, survey_data(), TRUE, std.lv = TRUE, ...)
  table <- model$table
  free <- table$parameter > 0
  draws <- withr::with_seed(1, stats::rnorm(40 * max(table$parameter)))
  draws <- matrix(draws, 40)[, table$parameter[free]]
  reflected <- reflect_draws(model, draws)
  moments <- function(draws) {
    lapply(seq_along(model$groups), function(g) {
      apply(draws, 1, function(draw) {
        unlist(dense_moments(model, replace(table$value, free, draw), g)[1:2])
      })
    })
  }
  testthat::expect_equal(moments(reflected), moments(draws))
  first <- match(table$parameter[free], table$parameter[free])
  testthat::expect_equal(reflected[, first], reflected)
  table$name[free][colSums(reflected < 0) == 0]
}

test_that("each factor folds on its first free loading", {
  expect_equal(
    folded_loadings(c(two_factors, "f ~ 1; g ~ 1")), c("f=~x1", "g=~x4")
  )
  expect_equal(folded_loadings("f =~ 0*x1 + x2 + x3"), "f=~x2")
})

test_that("paths and second-order loadings follow their factors", {
  expect_equal(
    folded_loadings(
      c("s =~ f + g + x7", two_factors, "s ~ u; x8 ~ g"),
      fixed.x = FALSE
    ),
    c("s=~f", "s=~g", "s=~x7")
  )
})

test_that("groups fold apart, unless loadings link them", {
  expect_equal(
    folded_loadings(two_factors, group = "group"),
    c("f=~x1", "g=~x4", "f=~x1.g2", "g=~x4.g2")
  )
  scalar <- c("thresholds", "loadings", "intercepts")
  expect_equal(
    folded_loadings(two_factors, group = "group", group.equal = scalar),
    c("f=~x1", "g=~x4", "f=~x1.g2", "g=~x4.g2")
  )
  expect_equal(
    folded_loadings(
      two_factors,
      group = "group", group.equal = "loadings", wiggle = "loadings"
    ),
    c("f=~x1", "g=~x4")
  )
})

test_that("factors linked by a tie or a fixed covariance fold as a block", {
  expect_equal(folded_loadings("f =~ x1 + a*x2; g =~ x4 + a*x5"), "f=~x1")
  expect_equal(folded_loadings(c(two_factors, "f ~~ 0.3*g")), "f=~x1")
})

test_that("a sign that a fixed value or a prior decides is left alone", {
  expect_equal(folded_loadings("f =~ x1 + 1*x2; g =~ x4 + x5"), "g=~x4")
  expect_length(folded_loadings("f =~ x1 + prior('lognormal(0,1)')*x2"), 0)
  expect_length(folded_loadings("x1 ~~ x2"), 0)
})

test_that("draws are unchanged without std.lv", {
  model <- ogive_model("f =~ NA*x1 + x2; f ~~ 1*f", survey_data(), TRUE)
  draws <- matrix(-1, 2, sum(model$table$parameter > 0))
  expect_identical(reflect_draws(model, draws), draws)
})
