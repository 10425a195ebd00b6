test_that("typed items have their families' probabilities", {
  syntax <- "
    a + b + c + d + e + g ~ 0.8*u; u ~~ 0*u; u ~ 0.5*1; a ~sd~ 0.6*u
    a + b + e + g | -1*t1 + 0.5*t2; c | 0.3*t1 + 0.2*guess + 0.9*upper
    e | 2*s1
  "
  types <- c(
    a = "graded", b = "gpcm", c = "4PL", d = "3PL", e = "nominal", g = "probit"
  )
  data <- simulate_sem(syntax, 20000, seed = 1, itemtype = types)
  cuts <- c(t1 = -1, t2 = 0.5)
  own <- list(
    a = cuts, b = cuts, c = c(t1 = 0.3, guess = 0.2, upper = 0.9),
    d = c(t1 = 0, guess = 0), e = c(cuts, s1 = 2), g = cuts
  )
  for (item in names(types)) {
    unit <- if (item == "a") exp(0.3) else 1
    exact <- type_probabilities(types[[item]], 0.4, own[[item]], unit)
    expect_lt(max(abs(tabulate(data[[item]]) / 20000 - exact)), 0.012)
  }
})

test_that("products and SDs are simulated person by person", {
  data <- simulate_sem(n = 20000, seed = 1, "
    f =~ a; g =~ b; h =~ c; a ~~ 0*a; b ~~ 0*b; c ~~ 0*c
    f ~ 0.5*u + 1*1; f ~sd~ 0.3*u; h ~ 0.4*f:g + 0.2*f:f; y ~ 0.7*h + -0.5*h:u
  ")
  near <- function(formula, values) {
    expect_lt(max(abs(coef(lm(formula, data)) - values)), 0.03)
  }
  near(c ~ I(a * b) + I(a^2), c(0, 0.4, 0.2))
  near(y ~ c + c:u, c(0, 0.7, -0.5))
  near(I(abs(a - 1 - 0.5 * u) / exp(0.3 * u)) ~ u, c(sqrt(2 / pi), 0))
})

test_that("a cluster answers its own typed item once", {
  data <- simulate_sem(
    "level: 1; f =~ a + b; a | -1*t1 + 1*t2; level: 2; h =~ a + b + c", 200,
    seed = 1, cluster_size = 5, itemtype = "graded"
  )
  expect_equal(sapply(data[c("a", "b", "c")], max), c(a = 3, b = 2, c = 2))
  expect_equal(data$c, data$c[match(data$cluster, data$cluster)])
})

test_that("impossible items and moderators are refused", {
  refused <- function(more, itemtype, cause) {
    expect_refusal(
      simulate_sem(c("f =~ a + b; f ~ u", more), 5, itemtype = itemtype), cause
    )
  }
  refused("a | 1*t1 + 0*t2", "graded", "must increase")
  refused("a | 1*t1 + 2*t2", "2PL", "two categories")
  refused("a | 1*t99", "gpcm", "categories")
  refused("a | 2*guess", "3PL", "probability")
  refused("a | 0.2*guess", "2PL", "does not exist")
  refused("a ~~ 0.2*b", "2PL", "testlet")
  refused("b | 0*t1", c(a = "2PL"), "itemtype")
  refused(NULL, c(u = "2PL"), "not an item")
  refused("a ~sd~ 1*b", NULL, "cannot set an SD")
  refused("f ~ 0.1*f:b", NULL, "feedback")
})
