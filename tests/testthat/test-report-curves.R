# Two correlated factors. x3 loads on both, x1 and x2 share a residual, and x5
# and x6 are continuous.
curve_model <- without_identification(ogive_model(
  "f =~ x1 + x2 + x3 + x5 + x6; g =~ x4 + x3; x1 ~~ x2; x5 ~~ x6",
  grouped_items(c(4, 3, 3, 2, 0, 0), groups = 1)
))
curve_fit <- stand_in_fit(curve_model, c(
  "f=~x2" = -0.8, "f=~x3" = 0.7, "g=~x3" = 0.9, "f=~x5" = 0.5, "f=~x6" = 1.1,
  "f~~f" = 2.25, "g~~g" = 0.64, "f~~g" = 0.48, "x1~~x2" = -0.5,
  "x5~~x5" = 1, "x6~~x6" = 2, "x5~~x6" = 0.6,
  "x1|t1" = -1, "x1|t2" = 0.2, "x1|t3" = 1.5, "x2|t1" = -0.6, "x2|t2" = 0.9,
  "x3|t1" = -0.4, "x3|t2" = 1
))
curve_moments <- implied_moments(
  curve_model, 1, c("mean", "conditional", "covariance", "thresholds")
)(free_draws(curve_fit)[1, ])
curve_grid <- c(-2, 0.3, 1.5)

given_f <- function(items, grid = curve_grid) {
  families <- item_families(curve_model$variables)
  given_factor(curve_moments, curve_moments, "f", items, grid, families)
}

# The twins take f in standard deviations, of which it has 1.5.
x1_probabilities <- function(f) {
  diff(pnorm(c(-Inf, -1, 0.2, 1.5, Inf) - 1.5 * f))
}

x3_probabilities <- function(f) {
  below <- function(cut) {
    integrate(rel.tol = 1e-11, lower = -Inf, upper = Inf, function(g) {
      pnorm(cut - 0.7 * 1.5 * f - 0.9 * g) *
        dnorm(g, 0.4 * 0.8 * f, 0.8 * sqrt(1 - 0.4^2))
    })$value
  }
  diff(c(0, below(-0.4), below(1), 1))
}

x1_x2_probabilities <- function(f) {
  below <- outer(
    c(-30, -1, 0.2, 1.5, 30) - 1.5 * f, c(-30, -0.6, 0.9, 30) + 1.2 * f,
    Vectorize(function(a, b) {
      mvtnorm::pmvnorm(upper = c(a, b), corr = diag(1.5, 2) - 0.5)[1]
    })
  )
  t(diff(t(diff(below))))
}

slow_slopes <- function(probabilities, f) {
  (probabilities(f + 1e-4) - probabilities(f - 1e-4)) / 2e-4
}

slow_information <- function(f, probabilities) {
  sum(slow_slopes(probabilities, f)^2 / probabilities(f))
}

test_that("curves are the graded model's, with other factors integrated out", {
  items <- given_f(c("x1", "x3"))$items
  expect_equal(
    items$x1$ask("probabilities"), t(sapply(curve_grid, x1_probabilities))
  )
  expect_equal(
    items$x3$ask("probabilities"), t(sapply(curve_grid, x3_probabilities))
  )
})

test_that("item information is the expected squared score", {
  items <- given_f(c("x1", "x3", "x6"))$items
  twins <- list(x1 = x1_probabilities, x3 = x3_probabilities)
  for (item in names(twins)) {
    expect_equal(
      item_information(items[[item]]),
      sapply(curve_grid, slow_information, twins[[item]]),
      tolerance = 1e-6
    )
  }
  expect_equal(item_information(items$x6), rep((1.5 * 1.1)^2 / 2, 3))
})

test_that("the information of independent items adds up", {
  both <- function(f) outer(x1_probabilities(f), x3_probabilities(f))
  expect_equal(
    test_information(given_f(c("x1", "x3"))),
    sapply(curve_grid, slow_information, both),
    tolerance = 1e-6
  )
})

test_that("test information allows for a residual covariance", {
  skip_if_not_installed("mvtnorm")
  weighted <- sapply(curve_grid, function(f) {
    joint <- x1_x2_probabilities(f)
    slopes <- slow_slopes(x1_x2_probabilities, f)
    scores <- cbind(
      (rowSums(slopes) / rowSums(joint))[row(joint)],
      (colSums(slopes) / colSums(joint))[col(joint)]
    )
    covariance <- crossprod(scores, c(joint) * scores)
    sum(diag(covariance) * solve(covariance, diag(covariance)))
  })
  given <- given_f(c("x1", "x2"))
  shown <- test_information(given)
  expect_equal(shown, weighted, tolerance = 1e-5)
  exact <- sapply(curve_grid, slow_information, x1_x2_probabilities)
  expect_true(all(shown <= exact & shown > 0.95 * exact))
  summed <- rowSums(sapply(given$items, item_information))
  expect_true(all(summed > 1.1 * exact))

  loadings <- 1.5 * c(0.5, 1.1)
  expect_equal(
    test_information(given_f(c("x5", "x6"))),
    rep(sum(loadings * solve(rbind(c(1, 0.6), c(0.6, 2)), loadings)), 3)
  )
})

test_that("far tails give no information, and no NaN", {
  far <- given_f(c("x1", "x2"), c(-60, -12, 12, 60))
  expect_equal(rowSums(far$items$x1$ask("probabilities")), rep(1, 4))
  expect_equal(test_information(far), rep(0, 4))
})
