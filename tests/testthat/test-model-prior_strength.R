continuous <- identification_data()
ordinal <- identification_data(3)

warns <- function(...) !is.null(attr(checked_model(...), "said"))

test_that("a narrow prior identifies, and a vague or misplaced one does not", {
  second <- function(line, ...) {
    warns(c(two_scales, "g =~ a + b", line), ordinal, TRUE, ...)
  }
  on <- function(term, prior) sprintf(term, sprintf("prior('%s')", prior))
  for (prior in c("normal(1,.5)", "student_t(3,1,.1)", "lognormal(0,.2)")) {
    expect_false(second(on("g =~ %s*b", prior)), label = prior)
  }
  for (prior in c("normal(0,1)", "normal(1,100)", "half_normal(3)")) {
    expect_true(second(on("g =~ %s*b", prior)), label = prior)
  }
  expect_false(second(on("g ~~ %s*g", "gamma(100,100)[prec]")))
  expect_false(second(on("a ~~ %s*a", "half_normal(.05)")))
  expect_true(second(on("g ~~ %s*g", "gamma(1,1)[prec]")))
  expect_true(second(on("a =~ %s*x2", "normal(1,.01)")))
  expect_false(second(NULL, dp = c(beta = "normal(1,.2)")))
  expect_true(second(NULL, dp = c(tau = "dirichlet(100)")))
})

test_that("a prior is narrow or vague in its variables' units", {
  mean <- function(prior, unit) {
    syntax <- sprintf("f =~ x1 + x2 + x3; f ~ prior('%s')*1", prior)
    warns(syntax, continuous[1:3] * unit)
  }
  expect_true(mean("normal(0,3)", 1))
  expect_false(mean("normal(0,3)", 100))
  expect_true(mean("normal(0, 10)", 100))
})

test_that("small cross-loadings fix the rotation, and set no scale", {
  crossed <- function(sd, ...) {
    term <- sprintf("%s =~ prior('normal(0,%g)')*x%d", c("b", "a"), sd, c(1, 5))
    term <- c(term, "b =~ x2 + x3 + x4; a =~ x6 + x7 + x8")
    warns(c(two_scales, term), ordinal, TRUE, ...)
  }
  expect_false(crossed(0.1, std.lv = TRUE))
  expect_true(crossed(5, std.lv = TRUE))
  expect_true(crossed(0.1, auto.fix.first = FALSE))
})

test_that("a prior never takes identification away", {
  syntax <- "f =~ x1 + x2; x3 ~ prior('normal(0,.05)')*f"
  expect_false(warns(syntax, continuous))
})

test_that("small residual correlations may all be free", {
  syntax <- c("f =~ x1 + x2 + x3", "x1 ~~ x2 + x3; x2 ~~ x3")
  expect_true(warns(syntax, continuous, dp = c(rho = "lkj_corr(2)")))
  for (prior in c("lkj_corr(6)", "beta(50,50)")) {
    expect_false(warns(syntax, continuous, dp = c(rho = prior)))
  }
})

test_that("approximate ties identify as exact ones do, unless they are wide", {
  loose <- function(data, ordered, ...) {
    tied <- c("loadings", if (ordered) "thresholds" else "intercepts")
    warns(
      "f =~ x1 + x2 + x3", data, ordered,
      group = "group", group.equal = tied, wiggle = tied, ...
    )
  }
  expect_false(loose(ordinal, TRUE, std.lv = TRUE))
  expect_false(loose(continuous, FALSE, std.lv = TRUE))
  expect_true(loose(ordinal, TRUE, wiggle.sd = 10))
  expect_true(loose(continuous, FALSE, auto.fix.first = FALSE))
})
