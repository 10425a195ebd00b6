starts_for <- function(population, syntax, ...) {
  data <- ordinalize(simulate_sem(population, 2000, seed = 1), 4, seed = 1)
  start_of(ogive_model(syntax, data, TRUE, ...))
}

test_that("starts are near the truth, with a reverse-keyed marker", {
  start <- starts_for(
    "f =~ -1*a + 1.5*b + 0.7*c + -1*d; g =~ x + y + z; f ~~ 0.5*g",
    "f =~ a + b + c + d; g =~ x + y + z"
  )
  expect_equal(
    unname(start[c("f=~b", "f=~c", "f=~d", "f~~f", "f~~g")]),
    c(-1.5, -0.7, 1, 1, -0.5),
    tolerance = 0.2
  )
})

test_that("a marker fixed at -1, std.lv and priors each set the sign", {
  signs <- function(syntax, ...) {
    unname(sign(starts_for("f =~ -1*a + b + c + d", syntax, ...)[1:4]))
  }
  keyed <- c(-1, 1, 1, 1)
  plain <- "f =~ a + b + c + d"
  expect_equal(signs("f =~ -1*a + b + c + d"), keyed)
  expect_equal(signs(plain, std.lv = TRUE), -keyed)
  expect_equal(
    signs(plain, std.lv = TRUE, dp = c(lambda = "normal(1,0.5)")), keyed
  )
})

test_that("second-order loadings respect first-order markers", {
  start <- starts_for(
    "f =~ -1*a + b + c; g =~ d + e + i; h =~ j + k + l; s =~ f + g + -1*h",
    "s =~ f + g + h; f =~ a + b + c; g =~ d + e + i; h =~ j + k + l"
  )
  expect_equal(unname(start[c("s=~g", "s=~h")]), c(-1, 1), tolerance = 0.3)
})

test_that("specific factors are measured net of the general one", {
  general <- "g =~ a + b + c + d + e + i + j + k + l"
  start <- starts_for(
    c(general, "s =~ -0.8*a + 0.8*b + 0.8*c"), c("s =~ a + b + c", general),
    orthogonal = TRUE
  )
  expect_true(all(start[c("s=~b", "s=~c")] < 0))
})

test_that("continuous variables start on their own scale", {
  data <- simulate_sem(
    "f =~ 100*a + b + c; a ~~ 10000*a; y ~ 2*f + -3*x", 2000,
    seed = 1
  )
  start <- start_of(ogive_model("f =~ a + b + c; y ~ f + x", data))
  truth <- c("f=~b" = 0.01, "f~~f" = 1e4, "y~f" = 0.02, "y~x" = -3)
  expect_lt(max(abs(start[names(truth)] / truth - 1)), 0.2)
})

test_that("the reverse-keyed items of bfi start with the right signs", {
  skip_if_not_installed("psych")
  syntax <- "A =~ A1 + A2 + A3 + A4 + A5; E =~ E1 + E2 + E3 + E4 + E5"
  start <- start_of(ogive_model(syntax, psych::bfi, TRUE))
  expect_equal(unname(sign(start[1:10])), rep(c(1, -1, 1, -1), c(1, 4, 2, 3)))
  expect_gt(start[["A~~E"]], 0)
})
