curve_syntax <- "i =~ 1*a + 1*b + 1*c + 1*d; s =~ 0*a + 1*b + 2*c + 3*d"

curve_data <- function(n, cuts = NULL) {
  truth <- "s ~ 0.3*1; s ~~ 0.2*s; i ~~ 1*i + 0.1*s; a ~~ 1*a; b ~~ 1*b
            c ~~ 1*c; d ~~ 1*d"
  data <- simulate_sem(c(curve_syntax, truth), n, seed = 1)
  if (!is.null(cuts)) data[] <- lapply(data, findInterval, cuts)
  cbind(data, g = c("p", "q"))
}

growth_model <- function(..., syntax = curve_syntax) {
  suppressMessages(ogrowth(syntax, ..., do.fit = FALSE))
}

test_that("continuous waves give the model of lavaan's growth()", {
  skip_if_not_installed("lavaan")
  data <- curve_data(100)
  for (call in list(list(), list(group = "g", group.equal = "means"))) {
    fit <- do.call(
      "growth", c(list(curve_syntax, data, do.fit = FALSE), call),
      envir = asNamespace("lavaan")
    )
    model <- do.call(growth_model, c(list(data), call))
    expect_length(lavaan_differences(model, lavaan_description(fit)), 0)
  }
})

test_that("ordinal waves are identified, and lose no freedom to that", {
  cells <- expand.grid(
    cuts = 1:2, groups = 1:2, parameterization = c("theta", "delta"),
    stringsAsFactors = FALSE
  )
  for (cell in split(cells, seq_len(nrow(cells)))) {
    model <- expect_no_warning(growth_model(
      curve_data(200, c(0.5, 1.5)[seq_len(cell$cuts)]), TRUE,
      group = if (cell$groups > 1) "g", parameterization = cell$parameterization
    ))
    binary <- if (cell$parameterization == "delta") 3 * cell$groups else 0
    spreads <- if (cell$cuts > 1) 4 * cell$groups - 1 else binary
    expect_equal(count_free(model), cell$cuts + 5 * cell$groups - 1 + spreads)
  }
})

test_that("other curves of ordinal waves are identified too", {
  data <- curve_data(200, c(0, 1))
  level <- "i =~ 1*a + 1*b + 1*c + 1*d"
  for (syntax in list(
    level, c(level, "s =~ 0*a + 1*b + c + d"), c(level, "step =~ 1*c + 1*d"),
    c(curve_syntax, "i + s ~ g"), c(curve_syntax, "b ~~ 2*b; i ~ 1*1"),
    c("group: p", curve_syntax, "group: q", curve_syntax, "a ~~ b")
  )) {
    group <- if (length(syntax) > 2) "g"
    expect_no_warning(growth_model(data, TRUE, group = group, syntax = syntax))
  }
  data$d <- pmax(data$d, 1)
  model <- expect_no_warning(
    suppressWarnings(growth_model(data, TRUE), "ogive_empty_category")
  )
  expect_equal(model$codes$d, model$codes$a)
})

test_that("what is added is shown, and stated thresholds are left alone", {
  data <- curve_data(100, 0.5)
  said <- capture_messages(ogrowth(curve_syntax, data, TRUE, do.fit = FALSE))
  expect_match(said[1], "cut1.1*t1", fixed = TRUE)
  expect_refusal(ogrowth(curve_syntax, dat = data), "`dat`")
  own <- c(curve_syntax, "a + b + c + d | 0*t1")
  expect_equal(
    growth_model(data, TRUE, syntax = own)$syntax, paste(own, collapse = "\n")
  )
})

test_that("the growth of ordinal waves is recovered", {
  for (cuts in list(0.5, c(-0.5, 1))) {
    data <- curve_data(1500, cuts)
    fit <- suppressWarnings(suppressMessages(ogrowth(
      curve_syntax, data, TRUE,
      dp = "neutral", n.chains = 1, burnin = 150, sample = 200, seed = 1,
      device = "cpu", cores = 1, refresh = 0
    )))
    truth <- c(
      "s~1" = 0.3, "s~~s" = 0.2, "i~~i" = 1, "i~~s" = 0.1, "a|t1" = cuts[1]
    )
    draws <- fit$draws[, 1, names(truth)]
    spread <- apply(draws, 2, stats::sd)
    expect_lt(max(abs(colMeans(draws) - truth) / spread), 3)
    expect_lt(spread[["s~1"]], 0.05)
    expect_equal(fit$data_name, "data")
  }
})
