# Six items of one factor, with a fit that stands at the population's values.
true_items <- function(n = 600, ordered = TRUE, change = identity) {
  items <- paste0("x", 1:6)
  data <- simulate_sem(paste("f =~", items), n, seed = 1)
  if (ordered) data[] <- lapply(data, findInterval, c(-0.6, 0.8))
  syntax <- c(
    sprintf("f =~ 1*%s", items), "f ~~ 1*f",
    if (ordered) sprintf("%s | -0.6*t1 + 0.8*t2", items),
    if (!ordered) sprintf("%1$s ~~ 1*%1$s; %1$s ~ 0*1", items)
  )
  data <- withr::with_seed(2, change(data))
  short_fit(
    syntax, data, if (ordered) TRUE,
    parameterization = "theta", chains = 1, burnin = 20, sample = 40
  )
}

quick <- function(f, fit, ..., ndraws = 40) {
  f(fit, ..., ndraws = ndraws, device = "cpu", cores = 1)
}

test_that("items and persons are checked in every kind of model", {
  for (name in names(model_kinds)) {
    fit <- kind_fit(name)
    for (type in c("items", "pairs")) {
      table <- suppressMessages(quick(item_fit, fit, type, ndraws = 4))
      expect_true(all(table$lower <= table$upper & table$n > 0), label = name)
      own <- table[table$statistic %in% "infit", ]
      if (type == "items") expect_lt(max(abs(own$estimate - 1)), 0.4, name)
      if (type == "pairs") {
        expect_lt(max(abs(table$estimate - table$replicated)), 0.25, name)
      }
    }
    table <- quick(person_fit, fit, ndraws = 4)
    expect_equal(is.na(table$estimate), table$n == 0, label = name)
    expect_lt(abs(mean(table$estimate, na.rm = TRUE)), 0.2, name)
  }
})

test_that("continuous items have the statistics of normal theory", {
  fit <- true_items(ordered = FALSE)
  y <- fit$model$responses
  # Given five others, the factor has a mean of their sum over 6.
  residuals <- y - (rowSums(y) - y) / 6
  table <- quick(item_fit, fit)
  expect_setequal(table$statistic, c("rest_score", "infit", "outfit"))
  expect_equal(
    table$estimate[table$statistic == "infit"],
    unname(colMeans(residuals^2)) / (7 / 6)
  )
  band <- ceiling(rank(rowSums(y[, -1])) / 75)
  expect_equal(
    table$estimate[1], sum(rowsum(residuals[, 1], band)^2) / (75 * 7 / 6)
  )
  curve <- quick(item_fit, fit, "rest_scores")[1:8, ]
  expect_equal(curve$observed, c(rowsum(y[, 1], band)) / 75)
  expect_equal(curve$rest_score, c(rowsum(rowSums(y[, -1]), band)) / 75)
  expect_lt(max(abs(curve$estimate - curve$rest_score / 6)), 0.08)

  squares <- rowSums((y - rowSums(y) / 7)^2) + 6 / 7
  persons <- quick(person_fit, fit)
  expect_lt(mean(abs(persons$estimate + (squares - 6) / sqrt(12))), 0.1)
  expect_lt(mean(abs(persons$outfit - squares / 6)), 0.06)
})

test_that("lz has the terms of its definition", {
  answer <- expect_answer(
    list(rows = 1:2, observed = c(1, 2)), probit_family, c(0.5, 0.5), 1,
    c(3, -3), 0, 0:1
  )
  p <- pnorm(0.5)
  odds <- qlogis(p)
  expect_equal(
    unname(surprises(answer)),
    cbind(c(p, p - 1) * odds, c(p - 1, p) * odds, p * (1 - p) * odds^2)
  )
})

test_that("a true model raises few alarms, also where answers route persons", {
  fit <- true_items(change = function(data) {
    data[data$x1 == 0, c("x2", "x3")] <- NA
    data[1:200, "x4"] <- data[201:600, "x5"] <- NA
    data
  })
  table <- quick(item_fit, fit)
  expect_lte(sum(table$p_value < 0.05), 2)
  expect_equal(table$n[table$item == "x5"], rep(200, 4))
  curve <- quick(item_fit, fit, "rest_scores")
  expect_equal(sum(curve$n[curve$item == "x5"]), 200)
  expect_lt(mean(with(curve, observed < lower | observed > upper)), 0.15)
  pairs <- quick(item_fit, fit, "pairs")
  expect_false("x4 x5" %in% paste(pairs$lhs, pairs$rhs))
  expect_lte(sum(pairs$p_value < 0.05), 1)
  expect_lt(mean(quick(person_fit, fit)$p_value < 0.05), 0.05)
})

test_that("guessing, dependence and a careless person are found", {
  fit <- true_items(change = function(data) {
    data$x1[runif(600) < 0.25] <- 2
    data$x3[1:300] <- data$x2[1:300]
    data[7, ] <- c(0, 2, 0, 2, 0, 2)
    data
  })
  table <- quick(item_fit, fit)
  expect_equal(table$p_value[table$item == "x1"], rep(0, 4))
  expect_output(print(table), "rest_score +categories +infit +outfit\n +x1")
  curve <- quick(item_fit, fit, "rest_scores")
  expect_gt(curve$observed[1], curve$upper[1])
  pairs <- quick(item_fit, fit, "pairs")
  expect_output(print(pairs), "p_value\n +x2 +x3 +600 .*10 of 15 pairs")
  persons <- quick(person_fit, fit)
  expect_lt(persons$p_value[7], 0.05)
  expect_output(print(persons), "p is below 0.05 for [0-9]+ of 600 persons")
  expect_identical(
    quick(person_fit, fit, ndraws = 2), quick(person_fit, fit, ndraws = 2)
  )
  new <- quick(person_fit, fit, newdata = stored_data(fit$model)[7, ])
  expect_lt(new$upper, -1)
  expect_output(print(persons[c("person", "n")][1, ]), "person n")

  skip_if_not_installed("ggplot2")
  for (x in list(table, curve, pairs, persons)) {
    expect_no_warning(built <- ggplot2::ggplot_build(plot(x)))
    expect_equal(built$plot$data$estimate, x$estimate)
  }
  expect_error(plot(table[0, ]), "needs all of the table's columns")
})

test_that("rest scores are keyed, completed and kept within a scale", {
  fit <- kind_fit("second_order")
  expect_named(item_keys(fit, NULL, FALSE)$x3, c("x3", "x4"))
  expect_length(item_keys(kind_fit("bifactor"), NULL, FALSE)$x1, 6)
  keys <- item_keys(fit, list(own = c("x1", "x2", "x3")), "x2")
  y <- fit$model$responses[1:3, ]
  y[, 1:3] <- rbind(c(1, 1, 3), c(2, 3, 2), c(3, 2, 1))
  holes <- replace(y, 3:4, NA)
  expect_equal(rest_scores(fit$model, holes, y, keys)$x1, c(4, 1))
  holes[, 2:3] <- NA
  expect_length(rest_scores(fit$model, holes, y, keys)$x1, 0)
  expect_equal(rest_cuts(rep(1:3, c(50, 10, 20)), 8), c(1.5, 2.5))
})

test_that("an item without a residual has no pairs, and adds nothing to lz", {
  data <- simulate_sem(one_factor_syntax, 100, seed = 1)
  fit <- short_fit("f =~ x1 + x2 + x3; g =~ x4", data, chains = 1)
  pairs <- quick(item_fit, fit, "pairs", ndraws = 5)
  expect_equal(is.na(pairs$p_value), pairs$rhs == "x4")
  expect_false(anyNA(quick(person_fit, fit, ndraws = 5)))
  expect_false(anyNA(quick(item_fit, fit, ndraws = 5)))
})

test_that("what cannot be checked is refused with a remedy", {
  fit <- kind_fit("std_lv")
  expect_error(item_fit(fit, "persons"), "must be")
  expect_error(item_fit(fit, bands = 1), "bands")
  expect_error(person_fit(fit, level = 2), "level")
  one <- stored_data(fit$model)[1, ]
  expect_error(quick(item_fit, fit, "pairs", newdata = one), "nothing to check")
  expect_error(item_fit(school_fit()), class = "ogive_survey")
  expect_false(anyNA(quick(person_fit, school_fit(), ndraws = 4)$estimate))
  fit$settings$prisamp <- TRUE
  expect_error(person_fit(fit), "needs the posterior")
  levels <- kind_fit("std_lv")
  levels$model <- school_model(school_syntax$small)
  expect_error(item_fit(levels), "has two\\s+levels")
  expect_error(person_fit(levels), "predictive_p_values")
})
