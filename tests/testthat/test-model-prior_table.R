three_factors <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; h =~ x7 + x8 + x9"

test_that("each prior lands on its own parameter, ahead of its class's", {
  table <- survey_table(
    "f =~ x1 + prior('normal(2,.1)')*x2 + x3 + y
     x2 | prior('normal(3,.1)')*t2
     y ~ prior('normal(4,.1)')*1
     y ~~ prior('gamma(5,1)[var]')*y",
    dp = list(lambda = "normal(1,1)")
  )
  rows <- c("f=~x3", "f=~x2", "x2|t2", "y~1", "y~~y", "x2|t1")
  expect_equal(table[rows, "prior_a"], c(1:5, 0))
  expect_equal(table[c("y~~y", "f~~f"), "power"], c(2, 1))
})

test_that("variables in regressions belong to the structural classes", {
  table <- survey_table("f =~ x1 + x2 + y; s =~ f + x3; z ~ f")
  rows <- c("f=~y", "s=~f", "z~f", "y~~y", "z~~z", "z~1", "f~1")
  expect_equal(
    table[rows, "class"],
    c("lambda", "beta", "beta", "theta", "psi", "nu", "alpha")
  )
})

test_that("a prior that can have no effect draws a warning", {
  expect_warning(survey_table("f =~ prior('normal(1,1)')*x1 + x2"), "f=~x1")
  expect_warning(survey_table("y ~ a*u + a*prior('normal(1,1)')*v"), "y~v")
  expect_silent(survey_table(
    "f =~ x1 + prior('normal(1,1)')*x2",
    group = "group", group.equal = "loadings", parameterization = "theta"
  ))
})

test_that("complete blocks are LKJ, and other correlations beta", {
  table <- survey_table(
    c(three_factors, "x1 ~~ x4; x2 ~~ x5 + x8"),
    dp = c(rho = "lkj_corr(2)")
  )
  pairs <- table[c("x1~~x4", "f~~g", "f~~h", "g~~h", "x2~~x5", "x2~~x8"), ]
  expect_equal(pairs$family, rep(c("lkj", "beta"), c(4, 2)))
  expect_equal(pairs$block, c(1, 2, 2, 2, 0, 0))
  expect_equal(pairs$prior_a, rep(2, 6))
  expect_equal(pairs$prior_b, rep(c(NA, 2), c(4, 2)))
})

test_that("blocks are per group, and tied copies form none", {
  blocks <- function(...) {
    table <- survey_table(three_factors, group = "group", ...)
    table$block[is_covariance(table)]
  }
  expect_equal(blocks(), rep(1:2, each = 3))
  expect_equal(blocks(group.equal = "lv.covariances"), rep(1:0, each = 3))
  table <- survey_table(c(three_factors, "f ~~ a*g + a*h"))
  expect_equal(table$family[is_covariance(table)], c("beta", "", "beta"))
})

test_that("an asymmetric beta holds for a pair, and gives way in a block", {
  table <- survey_table("x1 ~~ prior('beta(5,2)')*x2")
  expect_equal(c(table$prior_a[1], table$prior_b[1]), c(5, 2))
  expect_equal(table$family[1], "beta")
  expect_message(
    table <- survey_table(three_factors, dp = c(rho = "beta(5,2)")), "LKJ"
  )
  expect_equal(table["g~~h", "prior"], "lkj_corr(5)")
})

test_that("a Dirichlet prior covers all of an item's thresholds", {
  table <- survey_table("x1 | prior('dirichlet(1,2,3,4,5)')*t2; x1 ~~ x2")
  rows <- paste0("x1|t", 1:4)
  expect_equal(table[rows, "prior_a"], 1:4)
  expect_equal(table[rows, "prior_b"], 2:5)
  expect_equal(table["x2|t1", "family"], "normal")
  flat <- c(tau = "dirichlet(1)")
  expect_equal(survey_table("x1 ~~ x2", dp = flat)[rows, "prior_b"], rep(1, 4))
  expect_refusal(survey_table("x1 | 0*t1", dp = flat), "cannot cover")
  expect_refusal(survey_table("x1 | prior('dirichlet(1,2)')*t1"), "5 categ")
})
