test_that("replicates and expected tables have the grid's probabilities", {
  for (case in nonlinear_cases()[-2]) {
    model <- case$model
    items <- c("x8", if ("x5" %in% names(model$codes)) "x5" else "x1")
    person <- utils::tail(which(!rowSums(is.na(model$responses[, items]))), 1)
    blank <- model
    blank$responses[, judged_items(model)] <- NA
    cells <- rbind(c(1, 1), c(1, 4), c(4, 4), NA)
    exact <- grid_with(blank, case$point, person, `colnames<-`(cells, items))
    exact <- exp(exact[1:3] - exact[4])

    copies <- take_persons(model, rep(person, 10000))
    y <- withr::with_seed(1, response_simulator(model, copies)(case$point))
    expect_equal(is.na(y), is.na(copies$responses))
    given <- exogenous_columns(model)
    expect_identical(y[, given], copies$responses[, given])
    counts <- table(factor(y[, items[1]], 1:4), factor(y[, items[2]], 1:4))
    expect_lt(max(abs(counts[cells[1:3, ]] / 1e4 - exact) / sqrt(exact)), 0.035)

    tables <- two_way_tables(model)
    group <- model$group[person]
    tables$members[[group]] <- rep(person, 8000)
    expected <- withr::with_seed(1, {
      simulated_cells(model, tables, group)(case$point)
    })
    at <- match(items, names(tables$labels))
    pairs <- tables$pairs[tables$cells$pair, ]
    pairs <- pairs[pairs$group == group, ]
    expected <- matrix(
      expected[pairs$first == min(at) & pairs$second == max(at)], 4
    )
    if (at[1] > at[2]) expected <- t(expected)
    expect_lt(max(abs(expected[cells[1:3, ]] / 8000 - exact)), 0.005)
  }
})

test_that("the checks pass true answers, and find an item that is random", {
  check <- function(f, model, point, ...) {
    f(repeated_fit(model, 4, point), ..., seed = 1, device = "cpu", cores = 1)
  }
  for (case in nonlinear_cases()[c("types", "moderated")]) {
    point <- case$point
    model <- answering_as(case$model, point, 40)
    items <- check(item_fit, model, point)
    expect_lt(max(abs(items$estimate[items$statistic == "infit"] - 1)), 0.2)
    expect_gt(mean(items$p_value), 0.3)
    pairs <- check(item_fit, model, point, "pairs")
    expect_lt(max(abs(pairs$estimate) * sqrt(pairs$n)), 3.5)
    persons <- check(person_fit, model, point)
    expect_lt(abs(mean(persons$estimate)), 0.1)
    expect_equal(mean(persons$estimate^2 + persons$sd^2), 1, tolerance = 0.15)
    tables <- check(predictive_p_values, model, point)$overall
    expect_equal(tables$check, "tables")
    expect_equal(tables$observed, tables$replicated, tolerance = 0.2)

    model$responses[, "x1"] <-
      withr::with_seed(1, sample(model$responses[, "x1"]))
    items <- check(item_fit, model, point)
    items <- items[items$statistic == "rest_score", ]
    expect_equal(items$item[which.max(items$estimate)], "x1")
    tables <- check(predictive_p_values, model, point)$pairs
    worst <- tables[which.max(tables$observed), ]
    expect_true("x1" %in% c(worst$lhs, worst$rhs))
  }
})

test_that("the checks of normal responses are refused, with a remedy", {
  for (case in nonlinear_cases()[c("types", "modelled")]) {
    fit <- repeated_fit(case$model, 3, case$point)
    expect_refusal(fit_indices(fit), "item_fit")
    expect_refusal(residuals(fit, "polychoric"), "bivariate")
    expect_refusal(residuals(fit, "omitted"), "bivariate")
    expect_refusal(predictive_p_values(fit, checks = "latent"), "tables")
    counts <- residuals(fit)
    expect_equal(sum(counts$expected), sum(counts$observed), tolerance = 1e-5)
  }
})
