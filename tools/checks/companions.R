# Runs a fit through the packages that Debian lacks, and so the tests leave out:
#
#   Rscript -e 'install.packages(c("modelsummary", "tidybayes"))'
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
