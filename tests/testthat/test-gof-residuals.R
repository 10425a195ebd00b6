survey <- survey_data(300)

test_that("correlation residuals are lavaan's at its estimates", {
  twins <- lavaan_twins(
    "f =~ x1 + x2 + x3 + x4 + y", survey, paste0("x", 1:4),
    group = "group"
  )
  ours <- residuals(twins$fit, level = 0.9)
  expect_equal(nrow(ours), 20)
  pick <- function(what) {
    matrices <- lavaan::lavInspect(twins$theta, what)
    mapply(
      function(g, a, b) cov2cor(unclass(matrices[[g]]$cov))[a, b],
      ours$group, ours$lhs, ours$rhs
    )
  }
  expect_figure(
    "residuals", abs(ours$estimate - pick("sampstat") + pick("implied")), 1e-5
  )
  expect_equal(ours$upper - ours$estimate, qnorm(0.95) * ours$sd)
})

test_that("a Pearson correlation has its textbook standard error", {
  data <- simulate_sem("a ~~ 0.6*b", 20000, seed = 1)
  ours <- residuals(fit_at(ogive_model("a ~~ b", data)))
  r <- cor(data$a, data$b)
  expect_equal(ours$observed, r, tolerance = 1e-6)
  expect_equal(ours$sd, (1 - r^2) / sqrt(20000), tolerance = 0.03)
})

test_that("bivariate residuals count the data's own categories", {
  survey$x1 <- ordered(letters[survey$x1], letters[5:1])
  survey$x2[1:50] <- NA
  fit <- fit_at(ogive_model("f =~ x1 + x2 + x3", survey, TRUE))
  cells <- residuals(fit, "bivariate")
  pair <- cells[cells$lhs == "x1" & cells$rhs == "x2", ]
  counts <- table(survey$x1, survey$x2)
  expect_equal(
    pair$observed, counts[cbind(pair$lhs_category, pair$rhs_category)]
  )
  expect_equal(sum(pair$expected), 550, tolerance = 1e-6)
  own <- cells[cells$lhs == "x2" & cells$rhs == "x2", ]
  expect_equal(own$observed, c(table(survey$x2)), ignore_attr = TRUE)
})

test_that("score tests and expected changes are lavaan's for normal data", {
  data <- simulate_sem(
    "f =~ a + b + c + 0.15*d; g =~ d + e + h; f ~~ 0.3*g", 5000,
    seed = 1
  )
  twins <- lavaan_twins("f =~ a + b + c; g =~ d + e + h", data, NULL)
  theirs <- lavaan::modindices(
    lavaan::cfa("f =~ a + b + c; g =~ d + e + h", data)
  )
  ours <- residuals(twins$fit, "omitted")
  expect_equal(nrow(ours), nrow(theirs))
  both <- merge(ours, theirs, c("lhs", "op", "rhs"))
  expect_equal(nrow(both), nrow(ours))
  rest <- both[!both$refitted, ]
  expect_gt(nrow(rest), 10)
  expect_figure("expected changes", abs(rest$estimate - rest$epc), 1e-4)
  expect_figure("standardized", abs(rest$standardized - rest$sepc.all), 1e-4)
  # Sandwich standard errors differ from normal theory's by sampling error.
  expect_figure("score tests", abs(both$statistic / both$mi - 1), 0.15)
})

test_that("the leading rows are lavaan's refits, whatever they were fixed at", {
  data <- simulate_sem(
    "f =~ a + 1.6*b + c + 0.5*d; g =~ d + e + h; f ~~ 0.4*g", 3000,
    seed = 1
  )
  syntax <- "f =~ a + %s*b + c; g =~ d + e + h; f ~~ %s*g"
  held <- sprintf(syntax, 1, 0.04)
  freed <- c(
    "f=~b" = sprintf(syntax, NA, 0.04), "f~~g" = sprintf(syntax, 1, NA),
    "f=~d" = paste(held, "; f =~ d")
  )
  twins <- lavaan_twins(held, data, NULL)
  ours <- residuals(twins$fit, "omitted")
  expect_false(is.unsorted(-ours$gain))
  ours <- ours[match(names(freed), paste0(ours$lhs, ours$op, ours$rhs)), ]
  expect_equal(ours$fixed, c(1, 0.04, 0))
  expect_equal(ours$refitted, rep(TRUE, 3))
  theirs <- sapply(names(freed), function(name) {
    refit <- lavaan::sem(freed[[name]], data)
    table <- lavaan::parTable(refit)
    c(
      value = lavaan_values(table)[[name]],
      se = lavaan_values(table, "se")[[name]],
      gain = lavaan::logLik(refit) - lavaan::logLik(lavaan::sem(held, data))
    )
  })
  errors <- abs(ours$fixed + ours$estimate - theirs["value", ]) / theirs["se", ]
  expect_figure("refitted changes, in standard errors", errors, 0.3)
  # These differ from normal theory's by sampling error.
  expect_figure("refitted errors", abs(ours$sd / theirs["se", ] - 1), 0.15)
  expect_figure("refitted gains", abs(ours$gain / theirs["gain", ] - 1), 0.15)
})

test_that("a refit under the delta parameterization keeps its scale", {
  model <- "f =~ x1 + x2 + x3 + x4; g =~ x5 + x6 + x7 + x8"
  data <- simulate_sem(c(model, "f =~ 0.8*x6; f ~~ 0.4*g"), 1000, seed = 1)
  fit <- short_fit(
    model, ordinalize(data, 4, seed = 1), TRUE,
    parameterization = "delta", std.lv = TRUE, chains = 1, burnin = 100
  )
  top <- residuals(fit, "omitted")[1, ]
  expect_equal(list(top$lhs, top$rhs, top$refitted), list("f", "x6", TRUE))
  expect_equal(top$estimate, top$standardized, tolerance = 1e-6)
  expect_lt(abs(top$estimate - 0.8 / sqrt(3.28)), 3 * top$sd)
})

test_that("the gain allows for what categories and missing answers lose", {
  model <- "f =~ x1 + x2 + x3 + x4 + x5"
  data <- simulate_sem(c(model, "x2 ~~ 0.5*x4"), 1500, seed = 1)
  data <- ordinalize(data, 3, seed = 1)
  data$x2[1:600] <- NA
  fits <- lapply(list(model, c(model, "x2 ~~ x4")), function(syntax) {
    short_fit(syntax, data, TRUE, chains = 1, burnin = 100)
  })
  heights <- vapply(fits, function(fit) {
    mean(rowSums(log_lik(fit, device = "cpu", cores = 1)))
  }, 0)
  top <- residuals(fits[[1]], "omitted")[1, ]
  expect_equal(c(top$lhs, top$rhs), c("x2", "x4"))
  expect_equal(top$gain, diff(heights) + 0.5, tolerance = 0.25)
})

test_that("under a design, the gain is scaled as the score test is", {
  survey$weight <- rep(1:3, 200)
  model <- ogive_model(
    one_factor_syntax, survey, TRUE,
    sampling.weights = "weight"
  )
  table <- residuals(fit_at(model), "omitted")
  rest <- table[!table$refitted, ]
  expect_gt(nrow(rest), 0)
  expect_equal(rest$gain, rest$statistic / 2)
})

test_that("each sort of omitted parameter comes first, with about its value", {
  model <- "f =~ x1 + x2 + x3 + x4; g =~ x5 + x6 + x7 + x8; f + g ~ u"
  population <- "f =~ x1 + x2 + x3 + x4; g =~ x5 + x6 + x7 + x8; f + g ~ 0.5*u"
  planted <- list(c("f", "=~", "x6"), c("x2", "~~", "x7"), c("x3", "~", "u"))
  for (row in planted) {
    data <- simulate_sem(
      c(population, paste(row[1], row[2], "0.5 *", row[3])), 600,
      seed = 1
    )
    data <- ordinalize(data, 4, vars = paste0("x", 1:8), seed = 1)
    fit <- short_fit(model, data, paste0("x", 1:8), chains = 1, burnin = 100)
    top <- residuals(fit, "omitted")[1, ]
    expect_equal(c(top$lhs, top$op, top$rhs), row)
    expect_lt(abs(top$estimate - 0.5), 3 * top$sd)
  }
})

test_that("every kind of true model leaves small residuals", {
  for (kind in names(model_kinds)) {
    fit <- kind_fit(kind)
    # Shrinkage leaves nothing to free.
    types <- c("polychoric", "bivariate", if (kind != "shrunk") "omitted")
    for (type in types) {
      table <- expect_silent(residuals(fit, type, ndraws = 20))
      z <- table$estimate / table$sd
      expect_lt(max(abs(z)), 4, label = paste(kind, type))
    }
  }
})

test_that("a pair that nobody answered is NA and is named", {
  survey$x1[1:300] <- survey$x4[301:600] <- NA
  fit <- fit_at(ogive_model(one_factor_syntax, survey, TRUE))
  expect_message(table <- residuals(fit), "x1~~x4", class = "ogive_unmeasured")
  expect_equal(is.na(table$estimate), table$lhs == "x1" & table$rhs == "x4")
})

test_that("what does not apply is refused or explained", {
  fit <- fit_at(ogive_model("x1 ~ u", survey, "x1"))
  expect_refusal(residuals(fit), "one response")
  expect_equal(nrow(residuals(fit, "bivariate")), 5)
  expect_message(none <- residuals(fit, "omitted"), class = "ogive_saturated")
  expect_equal(nrow(none), 0)
  expect_refusal(residuals(fit, "cor"), "polychoric")
  expect_refusal(residuals(fit, level = 2), "level")
  fit$settings$prisamp <- TRUE
  expect_refusal(residuals(fit), "needs the posterior")
})
