# tools/checks/companions.R runs tidybayes and modelsummary.

test_that("bayestestR and parameters give the summary's numbers", {
  skip_if_not_installed("parameters")
  fit <- suppressMessages(survey_fit(burnin = 20, sample = 20))
  own <- suppressMessages(estimate_table(fit, 0.9, FALSE))
  own <- own[!own$fixed, ]
  described <- bayestestR::describe_posterior(fit, ci = 0.9, ci_method = "eti")
  table <- parameters::model_parameters(fit, "median", ci = 0.9)
  for (found in list(described, table)) {
    expect_setequal(found$Parameter, own$name)
    expect_equal(
      as.data.frame(found)[
        match(own$name, found$Parameter), c("Median", "CI_low", "Rhat", "ESS")
      ],
      own[c("median", "lower", "rhat", "ess_bulk")],
      ignore_attr = TRUE
    )
  }
  expect_equal(table$Component[table$Parameter == "gap"], "Defined")

  fit <- kind_fit("groups")
  table <- parameters::model_parameters(fit, standardize = TRUE)
  own <- standardized(fit)
  expect_equal(table$Mean, own$estimate[match(table$Parameter, own$name)])
  expect_true("f=~x1" %in% table$Parameter)
  skip_if_not_installed("performance")
  expect_equal(performance::model_performance(fit)$nobs, 300)
})

test_that("semPlot draws the standardized estimates", {
  skip_if_not_installed("semPlot")
  fit <- kind_fit("covariates")
  graph <- semPlot::semPaths(fit, "std", DoNotPlot = TRUE, nCharNodes = 0)
  names <- unlist(graph$graphAttributes$Nodes$labels)
  edges <- graph$Edgelist
  arrows <- paste(names[edges$from], names[edges$to])
  own <- standardized(fit)
  expect_equal(
    unname(edges$weight[match(c("f x2", "u f", "v x1"), arrows)]),
    own$estimate[match(c("f=~x2", "f~u", "x1~v"), own$name)]
  )
  rows <- semPlot::semPlotModel(kind_fit("delta"))@Pars
  expect_equal(unique(rows$group), c("a", "b"))
})
