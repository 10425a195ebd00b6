continuous <- identification_data()
ordinal <- identification_data(3)

test_that("the check agrees with a numerical Jacobian on random models", {
  flagged <- vapply(1:20, function(seed) {
    model <- do.call(checked_model, random_sem(seed, continuous))
    expected <- slowly_unidentified(model)
    expect_identical(unidentified(model), expected, info = seed)
    expect_equal(is.null(attr(model, "said")), length(expected) == 0)
    length(expected) > 0
  }, TRUE)
  expect_gt(min(sum(flagged), sum(!flagged)), 2)
})

test_that("the warning names what trades off, and nothing else", {
  expect_warning(
    model <- ogive_model(c(two_scales, "g =~ a + b"), ordinal, TRUE),
    "g=~b, a~~a, b~~b, g~~g\\.",
    class = "ogive_unidentified"
  )
  expect_warning(warn_unidentified(model), class = "ogive_unidentified")
  model <- checked_model(
    "f =~ x1 + x2 + x3", ordinal, TRUE,
    group = "group", group.equal = c("loadings", "intercepts")
  )
  expect_setequal(
    unidentified(model), c("f~1.g2", sprintf("x%d|t%d.g2", 1:3, rep(1:2, 3)))
  )
})

test_that("a model that was built earlier warns when it is fitted", {
  model <- checked_model("f =~ x1 + x2", continuous)
  fit <- short_fit(model, chains = 1, burnin = 20, sample = 10)
  expect_match(attr(fit, "warnings")$ogive_unidentified, "f=~x2")
  expect_warning(update(fit, do.fit = FALSE), class = "ogive_unidentified")
  said <- capture_warnings(ocfa("f =~ x1 + x2", continuous, do.fit = FALSE))
  expect_length(said, 1)
})

test_that("units change nothing", {
  syntax <- "f =~ x1 + x2 + x3; g =~ x4 + x5; f ~ u + v"
  for (unit in c(1e-6, 1, 1e9)) {
    data <- transform(
      continuous,
      x1 = x1 * unit, x4 = (x4 + 1000) * unit, u = u / sqrt(unit), w = w * unit
    )
    expect_length(unidentified(checked_model(c(syntax, "g ~ f"), data)), 0)
    expect_setequal(
      unidentified(checked_model(c(syntax, "f ~ w"), data)),
      c(
        "g=~x5", "g~~g", "x4~~x4", "x5~~x5", "f~u", "f~v", "f~w",
        "x1~1", "x2~1", "x3~1"
      )
    )
  }
})

test_that("fixed values are compared as they were written", {
  slopes <- function(last) {
    checked_model(c(
      "s =~ 1*x1 + 2*x2 + 3*x3 + 7*x4; s ~~ 0*t",
      sprintf("t =~ 1/30*x1 + 2/30*x2 + 0.1*x3 + %s*x4", last)
    ), continuous)
  }
  expect_setequal(unidentified(slopes("7/30")), c("s~~s", "t~~t"))
  expect_length(unidentified(slopes("0.3")), 0)
})

test_that("a pair counts only in a group where someone answered both", {
  data <- ordinal
  data$x1[61:90] <- data$x2[91:120] <- NA
  build <- function(...) {
    checked_model(
      "f =~ x1 + x2 + x3 + x4 + x5; x1 ~~ x2", data, TRUE,
      group = "group", ...
    )
  }
  expect_match(attr(build(), "said"), "say nothing about x1~~x2.g2\\.")
  expect_null(attr(build(group.equal = "residual.covariances"), "said"))
})

test_that("a covariate has no effect to see where it does not vary", {
  data <- transform(continuous, u = as.numeric(u > 0))
  data$x4[data$u == 0] <- NA
  syntax <- "f =~ x1 + x2 + x3 + x4; f ~ u"
  expect_length(unidentified(checked_model(syntax, data)), 0)
  expect_setequal(
    unidentified(checked_model(c(syntax, "x4 ~ u"), data)), c("x4~u", "x4~1")
  )
})

test_that("items far apart in a wide model are seen together", {
  items <- paste0("x", 1:600)
  syntax <- c(
    paste("f =~", paste(items[2:599], collapse = " + ")), "g =~ x1 + x600"
  )
  data <- simulate_sem(syntax, 20, seed = 1)
  expect_length(unidentified(checked_model(syntax, data)), 0)
  syntax <- c(paste("f =~", paste(items, collapse = " + ")), "x1 ~~ x600")
  model <- checked_model(c(syntax, "f =~ NA*x1"), data)
  expect_setequal(unidentified(model), c(paste0("f=~", items), "f~~f"))
})

test_that("a long chain is checked, and one that is too long says so", {
  chain <- function(n) paste0("x", 2:n, " ~ x", 2:n - 1)
  data <- simulate_sem(chain(100), 20, seed = 1)
  expect_silent(model <- ogive_model(chain(100), data))

  # Building so long a chain would take seconds, so its table is written here.
  n <- 1200L
  path <- model$table[model$table$op == "~", ][rep(2, n - 1), ]
  path[c("row", "col")] <- list(2:n, 2:n - 1L)
  variance <- model$table[is_variance(model$table), ][rep(1, n), ]
  variance$row <- variance$col <- seq_len(n)
  model$table <- rbind(path, variance)
  model$table$parameter <- seq_len(2 * n - 1)
  model$variables <- model$variables[rep(1, n), ]
  model$responses <- model$responses[, rep(1, n)]
  expect_message(
    warn_unidentified(model),
    class = "ogive_identification_unchecked"
  )
})
