fit <- survey_fit()

estimates_of <- function(fit, ...) {
  rows <- as.data.frame(summary(fit, ...))
  rownames(rows) <- rows$name
  rows
}

test_that("the estimates describe each parameter's own draws", {
  rows <- estimates_of(fit, level = 0.8)
  columns <- c("estimate", "sd", "lower", "upper", "median", "rhat")
  for (name in c("f=~x2.g2", "x1~~x3", "gap")) {
    x <- fit$draws[, , name]
    expect_equal(
      unlist(rows[name, columns]),
      c(
        mean(x), stats::sd(x), stats::quantile(x, c(0.1, 0.9, 0.5)),
        posterior::rhat(x)
      ),
      ignore_attr = TRUE
    )
  }
  expect_equal(
    as.list(rows["f=~x1", c("fixed", "estimate", "sd")]),
    list(fixed = TRUE, estimate = 1, sd = NA_real_)
  )
  expect_equal(rows[c("f=~x2", "f=~x2.g2"), "prior"], c("normal(1,.5)", ""))
})

test_that("hpd gives the shortest interval", {
  x <- stats::qexp(stats::ppoints(1e4))
  expect_equal(shortest_interval(rev(x), 0.9), c(0, log(10)), tolerance = 1e-3)
  expect_equal(
    unlist(estimates_of(fit, hpd = TRUE)["f~~f", c("lower", "upper")]),
    shortest_interval(fit$draws[, , "f~~f"], 0.95),
    ignore_attr = TRUE
  )
})

test_that("a definition that is constant, or at times undefined, is shown", {
  odd <- short_fit(
    "y ~ b*u; two := 2; root := sqrt(b - 0.3)", survey_data(30)
  )
  rows <- estimates_of(odd, hpd = TRUE)
  expect_equal(rows[c("two", "root"), "estimate"], c(2, NA))
  expect_output(print(summary(odd)), "root +NA")
})

test_that("standardized columns and R-squared rows are added on request", {
  plain <- estimates_of(fit)
  rows <- estimates_of(fit, std.nox = TRUE, rsquare = TRUE)
  expect_equal(rows[rownames(plain), names(plain)], plain)
  for (type in c("std.lv", "std.all", "std.nox")) {
    expect_equal(rows[rownames(plain), type], standardized(fit, type)$estimate)
  }
  explained <- standardized(fit, "rsquare")
  expect_equal(
    rows[rows$op == "r2", names(explained)], explained,
    ignore_attr = TRUE
  )
  draws <- standardized(fit, "rsquare", summary = FALSE)
  expect_equal(
    rows["r2:y", "rhat"],
    posterior::rhat(posterior::extract_variable_matrix(draws, "r2:y"))
  )
  expect_equal(
    setdiff(names(estimates_of(fit, standardized = TRUE)), names(plain)),
    c("std.lv", "std.all")
  )
  expect_named(estimates_of(fit, rsquare = TRUE), names(plain))
})

test_that("options that are unknown, invalid or unsupported are named", {
  expect_refusal(summary(fit, fit.measures = TRUE), "fit_indices")
  expect_refusal(summary(fit, postmode = TRUE), "postmode.*supported")
  expect_refusal(summary(fit, standardised = TRUE), "\"standardized\"")
  expect_refusal(summary(fit, level = 95), "level")
  expect_refusal(summary(fit, nd = -1), "nd")
  expect_refusal(summary(fit, ci = NA), "ci")
  expect_refusal(summary(fit, TRUE), "unnamed")
  expect_invisible(summary(fit, print = FALSE))
})
