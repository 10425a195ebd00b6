fit <- survey_fit()

test_that("posterior's measures give each variable its own value", {
  exports <- getNamespaceExports("posterior")
  # pareto_smooth() and pareto_pit() give draws, and stop at a fit.
  names <- c(
    grep("^(ess|mcse|rhat|pareto)(?!_smooth|_pit)", exports, FALSE, TRUE, TRUE),
    "quantile2", "sd", "mad"
  )
  expect_gte(length(names), 16)
  pars <- c("gap", "f=~x3.g2")
  for (name in names) {
    measure <- function(x, ...) {
      own <- if (name == "rhat_nested") list(superchain_ids = 1:2)
      suppressWarnings(suppressMessages(
        do.call(getExportedValue("posterior", name), c(list(x, ...), own))
      ))
    }
    found <- as.matrix(measure(fit, pars = pars))
    expect_identical(rownames(found), pars, label = name)
    for (par in pars) {
      expected <- unlist(measure(fit$draws[, , par]))
      expect_equal(found[par, ], expected, ignore_attr = TRUE, label = name)
    }
  }
})

test_that("the measures take all variables by default, and their arguments", {
  expect_equal(
    suppressWarnings(posterior::ess_bulk(fit)),
    stats::setNames(fit$diagnostics$ess_bulk, fit$diagnostics$variable)
  )
  x <- fit$draws[, , "gap"]
  expect_equal(
    posterior::quantile2(fit, c(0.2, 0.3), pars = "gap"),
    rbind(gap = posterior::quantile2(x, c(0.2, 0.3)))
  )
  expect_equal(posterior::entropy(fit)[["gap"]], posterior::entropy(x))
  expect_refusal(posterior::ess_tail(fit, pars = "gaps"), "\"gap\"")
  fit$draws <- fit$draws[, 1, , drop = FALSE]
  expect_equal(
    posterior::rhat_basic(fit)[["gap"]], posterior::rhat_basic(x[, 1])
  )
})
