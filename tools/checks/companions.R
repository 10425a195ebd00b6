# Runs a fit through the packages that Debian lacks, and so the tests leave out:
#
#   Rscript -e 'install.packages(c("modelsummary", "priorsense", "tidybayes"))'
#   Rscript tools/checks/companions.R
library(ogive)
library(testthat)
options(warn = 2)

fit <- ocfa(
  "N =~ N1 + N2 + N3 + N4 + N5", psych::bfi[1:600, ], TRUE,
  group = "gender", group.equal = c("loadings", "thresholds", "intercepts"),
  seed = 1, device = "cpu", cores = 1, refresh = 0
)

test_that("tidybayes reads the draws", {
  draws <- as.matrix(fit)
  expect_equal(as.matrix(tidybayes::tidy_draws(fit)[colnames(draws)]), draws)
  expect_equal(tidybayes::spread_draws(fit, `N=~N2`)$`N=~N2`, draws[, "N=~N2"])
  long <- tidybayes::gather_draws(fit, `N~1.g2`, `N1|t1`)
  means <- tidybayes::mean_qi(long)
  expect_equal(means$.value, unname(coef(fit)[means$.variable]))
})

test_that("modelsummary tabulates the estimates and their intervals", {
  cells <- function(term, ...) {
    table <- modelsummary::modelsummary(
      list(fit = fit), "data.frame",
      statistic = "conf.int", ...
    )
    table$fit[table$term == term]
  }
  text <- function(x) {
    c(sprintf("%.3f", x[1]), sprintf("[%.3f, %.3f]", x[2], x[3]))
  }
  expect_equal(
    cells("N~1.g2"), text(c(coef(fit)[["N~1.g2"]], confint(fit, "N~1.g2")))
  )
  own <- standardized(fit)
  expect_equal(
    cells("N=~N1", standardize = TRUE),
    text(unlist(own[own$name == "N=~N1", c("estimate", "lower", "upper")]))
  )
  expect_equal(cells("Num.Obs."), "600")
})

test_that("priorsense scales the prior and the likelihood", {
  scaling <- priorsense::create_priorsense_data(fit, cores = 1)
  found <- priorsense::powerscale_sensitivity(scaling)
  expect_equal(found$variable, colnames(as.matrix(fit)))
  expect_true(all(found$likelihood > 0.02 & found$prior > 0))
  expect_equal(priorsense::powerscale_sensitivity(fit), found)
  loadings <- priorsense::powerscale_sensitivity(
    scaling, "N=~N2",
    prior_selection = "lambda"
  )
  expect_lt(loadings$prior, 0.005)
  standard <- priorsense::powerscale_sensitivity(fit, standardize = TRUE)
  expect_true("N=~N1" %in% standard$variable)
  persons <- priorsense::create_priorsense_data(fit, joint = FALSE, cores = 1)
  some <- priorsense::powerscale_sensitivity(
    persons, "N=~N2",
    likelihood_selection = 1:10
  )
  expect_lt(some$likelihood, found$likelihood[found$variable == "N=~N2"])
  plot <- priorsense::powerscale_plot_dens(scaling, variable = "N=~N2")
  expect_gt(nrow(ggplot2::ggplot_build(plot)$data[[1]]), 0)
})

test_that("priorsense finds a prior that the data contradict", {
  tight <- function(sd) {
    update(fit, dp = c(lambda = sprintf("normal(0.3, %.8f)", sd)))
  }
  first <- tight(0.1)
  found <- priorsense::powerscale_sensitivity(first, "N=~N2")
  expect_match(found$diagnosis, "conflict")
  scaled <- priorsense::powerscale(first, "prior", 1.1, selection = "lambda")
  weighted <- sum(stats::weights(scaled) * scaled$`N=~N2`)
  refitted <- coef(tight(0.1 / sqrt(1.1)))[["N=~N2"]]
  moved <- abs(coef(first)[["N=~N2"]] - refitted)
  print(c(moved = moved, refitted = refitted, weighted = weighted))
  expect_lt(abs(weighted - refitted), moved / 4)
})
