data <- typed_data(30)
table_of <- function(...) {
  table <- typed_model(...)$table
  rownames(table) <- table$name
  table
}

test_that("each type has its own parameters, and neutral priors", {
  table <- table_of("f =~ x1 + x3 + x4 + x6 + x8; g =~ x7 + x5 + x2")
  expect_identical(
    table$name[table$op == "|" & table$kind != "threshold"],
    c("x3|guess", "x4|guess", "x4|upper", "x6|s1", "x6|s2", "x6|s3")
  )
  expect_identical(
    table[c("x3|guess", "x4|upper", "x6|s1", "f=~x3"), "prior"],
    c("beta(5,17)", "beta(20,2)", "neutral", "neutral")
  )
  fixed <- c("x6|s3", "g=~x7", "x1~~x1", "x8~~x8")
  expect_identical(table[fixed, "parameter"], integer(4))
  expect_equal(table[fixed, "value"], c(1, 1, pi^2 / 3, 1))
})

test_that("Rasch items fix their loadings and free the variance", {
  for (std_lv in c(FALSE, TRUE)) {
    table <- table_of("f =~ x1 + x7 + x5", data, c(
      x7 = "rasch", x5 = "Rasch"
    ), std.lv = std_lv)
    expect_identical(
      table[c("f=~x1", "f=~x7", "f=~x5", "f~~f"), "parameter"] > 0,
      c(TRUE, FALSE, FALSE, TRUE)
    )
  }
})

test_that("one type is that of the indicators, or of those in `ordered`", {
  raw <- survey_data(30)
  types <- function(...) {
    model <- typed_model("f =~ x1 + x2 + x3; y ~ f", raw, "gpcm", ...)
    with(model$variables, name[itemtype == "gpcm"])
  }
  expect_identical(types(), c("x1", "x2", "x3"))
  expect_identical(types(ordered = c("x1", "x3")), c("x1", "x3"))
})

test_that("a nominal item can be text or an unordered factor", {
  syntax <- "f =~ x1 + x5 + x6"
  model <- typed_model(syntax, data)
  text <- letters[as.integer(data$x6)]
  for (x in list(text, factor(text))) {
    other <- typed_model(syntax, replace(data, "x6", list(x)))
    expect_identical(other$table, model$table)
  }
})

test_that("asymptotes can be fixed, tied and given priors", {
  table <- table_of(
    "f =~ x1 + x2 + x3 + x4; x2 | 0.25*guess; x3 + x4 | a*guess", data,
    c(x2 = "3PL", x3 = "3PL", x4 = "4PL"),
    dp = ogive_priors(guess = "beta(2, 8)")
  )
  expect_identical(table["x2|guess", "value"], 0.25)
  expect_identical(table["x3|guess", "prior"], "beta(2, 8)")
  expect_identical(table["f=~x3", "prior"], "neutral")
  expect_length(unique(table[c("x3|guess", "x4|guess"), "parameter"]), 1)
})

test_that("what a type cannot have is refused, with a remedy", {
  refuses <- function(more, pattern, ...) {
    syntax <- c("f =~ x1 + x3 + x5 + x8", more)
    expect_refusal(typed_model(syntax, data, ...), pattern)
  }
  refuses("x8 ~~ x3", "x3.* is 3PL.*testlet")
  refuses(NULL, "testlet", residual_covariances = "normal(0, 0.1)")
  refuses("y ~ x1", "no latent response")
  refuses("x1 | 0.2*guess", "x1\\|guess.* does not exist")
  refuses("x3 | 1.2*guess", "between 0 and 1")
  refuses("x3 | prior('normal(0, 1)')*guess", "families for it are beta")
  refuses("x5 | prior('dirichlet(1)')*t1", "Dirichlet")
  refuses("x6 ~~ 0*x8", "Nothing predicts")
  refuses(NULL, "has two categories", itemtype = "2PL")
  refuses(NULL, "itemtype", itemtype = "logit")
  refuses(NULL, "names each item", itemtype = c("gpcm", "graded"))
  refuses(NULL, "not a column", itemtype = c(x11 = "gpcm"))
  refuses("f ~ u", "is a covariate", itemtype = c(u = "gpcm"))
  refuses(NULL, "theta", parameterization = "delta")
})

test_that("neutral priors treat a nominal item's categories alike", {
  syntax <- "f =~ x1 + x5 + x6"
  model <- typed_model(syntax, data, std.lv = TRUE)
  point <- nonlinear_point(model)
  # The density of the slopes, after the categories are put in another order.
  density <- function(order) {
    slopes <- point[["f=~x6"]] * c(0, point[c("x6|s1", "x6|s2")], 1)[order]
    cuts <- c(0, point[paste0("x6|t", 1:3)])[order]
    slopes <- slopes[-1] - slopes[1]
    point[c("f=~x6", "x6|s1", "x6|s2")] <- c(slopes[3], slopes[1:2] / slopes[3])
    point[paste0("x6|t", 1:3)] <- cuts[-1] - cuts[1]
    found <- log_density(model, point, "cpu", samples = 64, cores = 1)
    unname(found$log_prior - 2 * log(abs(slopes[3])))
  }
  expect_equal(density(c(3, 1, 4, 2)), density(1:4))
})

test_that("plots select an item's own parameters by kind", {
  fit <- short_fit(
    "f =~ x1 + x3 + x6 + y", data,
    itemtype = every_type, burnin = 20, sample = 10
  )
  stems <- function(pars) {
    chosen_parameters(fit, list(groups = 1, pars = pars))$stem
  }
  expect_identical(stems("asymptotes"), "x3|guess")
  expect_identical(stems("variances"), c("y~~y", "f~~f"))
})

test_that("the families' probabilities and information are the twin's", {
  model <- typed_model(paste0("f =~ x", 1:8), data)
  families <- item_families(model$variables)
  values <- stats::setNames(model$table$value, model$table$name)
  mean <- c(-3, 0.2, 2)
  z <- stats::qnorm(stats::ppoints(20000))
  for (item in paste0("x", 1:7)) {
    own <- own_values(values, item)
    at <- function(x) unname(type_probabilities(every_type[[item]], x, own))
    family <- families[[item]]
    expect_equal(unname(family$probabilities(mean, logistic_sd, own)), at(mean))
    slopes <- (at(mean + 1e-5) - at(mean - 1e-5)) / 2e-5
    expect_equal(
      family$information(mean, logistic_sd, own) / logistic_sd^2,
      rowSums(slopes^2 / at(mean)),
      tolerance = 1e-6
    )
    sd <- sqrt(4 + logistic_sd^2)
    blurred <- family$probabilities(1, sd, own, logistic_sd)
    expect_equal(c(blurred), colMeans(at(1 + 2 * z)), tolerance = 1e-4)
  }
})
