three <- "level: 1; f =~ x1 + x2 + y1; level: 2; h =~ x1 + x2 + y1"

free_names <- function(...) names(free_parameters(school_model(...)))

test_that("continuous items have lavaan's parameters", {
  skip_if_not_installed("lavaan")
  syntax <- "
    level: 1
      f =~ y1 + y2 + y3; f ~ x1; y4 ~ f
    level: 2
      f =~ y1 + y2 + y3; f ~ w1; w2 ~ f
  "
  data <- lavaan::Demo.twolevel
  theirs <- suppressWarnings(lavaan::sem(syntax, data, cluster = "cluster"))
  estimates <- lavaan::coef(theirs)
  model <- ogive_model(syntax, data, cluster = "cluster")
  expect_setequal(names(free_parameters(model)), names(estimates))
  expect_equal(
    log_density(model, c(unclass(estimates)), "cpu", samples = 64)$log_lik,
    c(lavaan::logLik(theirs)),
    tolerance = 1e-6
  )
  expect_setequal(names(free_parameters(ogive_model(theirs))), names(estimates))
})

test_that("the levels may be named, reversed and written by group", {
  expected <- free_names(three)
  expect_contains <- function(x, y) expect_true(all(y %in% x))
  expect_contains(expected, c("h=~x2.l2", "x1~~x1.l2", "y1~1.l2", "x1|t1"))
  expect_setequal(expected, free_names(
    "level: between; h =~ x1 + x2 + y1; level: within; f =~ x1 + x2 + y1"
  ))
  data <- school_data(c(a = 40, b = 40))
  expect_setequal(
    free_names(c("group: a", three, "group: b", three), data, group = "group"),
    free_names(three, data, group = "group")
  )
  expect_contains(
    free_names(three, data, group = "group"), c("h=~x2.l2.g2", "x1|t1.g2")
  )
})

test_that("a random slope's intercept is its path", {
  table <- school_model(c(
    three, "s ~ prior('normal(1,2)')*1; level: 1; f ~ rv('s')*u"
  ))$table
  expect_identical(table$prior[table$name == "f~u"], "normal(1,2)")
  expect_identical(table$parameter[table$name == "s~1.l2"], 0L)
})

test_that("text ids, another order and sparse columns change nothing", {
  data <- school_data()
  messy <- data[rev(seq_len(nrow(data))), ]
  messy$cluster <- paste(" school", messy$cluster)
  messy[duplicated(messy$cluster), c("w", "c2")] <- NA
  model <- school_model(school_syntax$normal, data)
  log_lik <- function(data) {
    log_density(
      school_model(school_syntax$normal, data), school_point(model), "cpu",
      samples = 64
    )$log_lik
  }
  expect_equal(log_lik(messy), log_lik(data))
})

test_that("what two levels cannot be is refused with its cause", {
  data <- school_data()
  refuse <- function(pattern, syntax, ...) {
    expect_refusal(school_model(syntax, ...), pattern)
  }
  expect_refusal(ogive_model(three, data), "needs `cluster`")
  refuse("exactly two levels", "level: 1; f =~ x1 + x2")
  refuse("exactly two levels", c(three, "level: 3; x1 ~~ x1"))
  refuse("belongs to no level", c("z ~ u", three))
  refuse("\"z\" is named at level 2 only.*rows \\d+ and", c(three, "h ~ z"))
  refuse("\"c2\" varies inside no", c(three, "c2 ~ h; level: 1; c2 ~ f"))
  refuse("cannot have a random slope", c(three, "h ~ rv('s')*w"))
  refuse("split between", c(three, "h ~ u; level: 1; f ~ rv('s')*u"))
  refuse("every person needs", c(three, "level: 1; f ~ rv('s')*x3"), within(
    data, x3[3] <- NA
  ))
  refuse("theta", three, parameterization = "delta")
  refuse("No cluster has two", three, within(data, cluster <- seq_along(u)))
  refuse(
    "must weigh whole clusters", three, within(data, v <- exp(v)),
    sampling.weights = "v"
  )
  expect_refusal(
    short_fit(c(three, "h ~ c1; c1 ~ w"), data, "c1", cluster = "cluster"),
    "cannot predict others"
  )
})

test_that("each level must be identified by itself", {
  expect_warning(
    school_model("level: 1; f =~ x1 + x3 + y1; level: 2; h =~ x1 + x3"),
    "h=~x3.l2",
    class = "ogive_unidentified"
  )
  for (syntax in school_syntax) expect_no_warning(school_model(syntax))
})

test_that("the neutral prior of two levels integrates to 1", {
  skip_if_not_installed("bridgesampling")
  model <- school_model(
    "level: 1; f =~ x2 + y1 + y2; f ~ rv('s')*u; level: 2; x2 + s ~ w; y1 ~~ y1"
  )
  found <- prior_integral(model, 1L, measure = TRUE)
  expect_lt(found$se, 0.05)
  expect_lt(abs(found$logml), 4 * found$se)
})

test_that("simulated clusters have the model's moments", {
  data <- simulate_sem(
    "level: 1; y ~ rv('s')*0.5*x; level: 2; y ~~ 0.4*y; s ~~ 0.2*s; s ~ 0.3*w",
    4e4,
    seed = 1, cluster_size = 2
  )
  first <- !duplicated(data$cluster)
  expect_identical(data$w[first], data$w[!first])
  fit <- lm(y ~ x + x:w, data)
  expect_equal(unname(coef(fit)), c(0, 0.5, 0.3), tolerance = 0.05)
  products <- resid(fit)[first] * resid(fit)[!first]
  expect_equal(
    unname(coef(lm(products ~ I(data$x[first] * data$x[!first])))), c(0.4, 0.2),
    tolerance = 0.1
  )
  expect_refusal(simulate_sem(three, 10), "need each other")
})
