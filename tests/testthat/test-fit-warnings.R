healthy <- short_fit(
  one_factor_syntax, one_factor_answers(300), TRUE,
  dp = c(lambda = "normal(1,.5)"), sample = 2000, adapt_delta = 0.9,
  control = list(method = "scores", replicates = 2)
)

expect_problem <- function(fit, class, pattern) {
  withr::local_options(cli.condition_width = Inf)
  warning <- testthat::expect_warning(warn_of_problems(fit), class = class)
  testthat::expect_match(conditionMessage(warning), pattern)
  testthat::expect_match(conditionMessage(warning), "ogive_diagnostics")
}

test_that("a healthy fit gives no warning", {
  expect_length(attr(healthy, "warnings"), 0)
})

test_that("divergences are counted, with the remedy", {
  healthy$transitions$divergent[1:3] <- 1L
  expect_problem(healthy, "ogive_divergences", "3 of 4,000.*adapt_delta.*0.9")
})

test_that("trajectories cut short are counted, with the remedy", {
  healthy$transitions$depth[1:2] <- 10L
  healthy$tuning$transition <- "split"
  expect_silent(warn_of_problems(healthy))
  healthy$tuning$transition <- "nuts"
  expect_problem(healthy, "ogive_treedepth", "2 of 4,000.*max_treedepth")
})

test_that("R-hat above 1.01 is named, worst first", {
  healthy$diagnostics$rhat[1:3] <- c(1.01, 1.011, 1.2)
  expect_problem(healthy, "ogive_rhat", "1.200\\) for f=~x4, f=~x3\\.")
})

test_that("a bulk or tail ESS below 400 is named, worst first", {
  healthy$diagnostics$ess_bulk[1:2] <- c(400, 399)
  healthy$diagnostics$ess_tail[3] <- 50
  expect_problem(healthy, "ogive_low_ess", "50\\) for f=~x4, f=~x3\\.")
  healthy$tuning$transition <- "split"
  expect_problem(healthy, "ogive_low_ess", "replicates.*transition = .nuts")
})

reckless <- list(transition = "nuts", adapt_delta = 0.01)

test_that("a sampler that is set up badly gives these warnings", {
  cut_short <- attr(one_factor_fit(max_treedepth = 1), "warnings")
  classes <- c("ogive_treedepth", "ogive_rhat", "ogive_low_ess")
  expect_equal(intersect(classes, names(cut_short)), classes)
  warnings <- attr(one_factor_fit(control = reckless), "warnings")
  expect_match(warnings$ogive_divergences, "diverged")
})

test_that("replicates are proposed only where the likelihood is estimated", {
  advice <- function(fit) {
    warnings <- attr(fit, "warnings")
    c(warnings$ogive_divergences, warnings$ogive_low_ess)
  }
  exact <- c(
    advice(one_factor_fit(prisamp = TRUE, control = reckless)),
    advice(short_fit(
      one_factor_syntax, simulate_sem(one_factor_syntax, 100, seed = 1),
      control = reckless
    ))
  )
  expect_equal(grepl("replicates", exact), rep(FALSE, 4))
  expect_match(advice(one_factor_fit(control = reckless)), "replicates")
})

test_that("split steps that diverge even when halved are counted", {
  fit <- one_factor_fit(
    prisamp = TRUE, dp = c(psi = "gamma(0.005,1)[sd]"), sample = 1000,
    control = list(transition = "split", adapt_delta = 0.01)
  )
  expect_match(attr(fit, "warnings")$ogive_divergences, "diverged")
  expect_equal(max(fit$transitions$depth), 4)
})
