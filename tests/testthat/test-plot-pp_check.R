skip_if_not_installed("bayesplot")
skip_if_not_installed("ggplot2")

check_of <- function(fit, ..., ndraws = 20) {
  bayesplot::pp_check(fit, ..., ndraws = ndraws)
}

test_that("the plots hold the statistics of the data and of the replicates", {
  fit <- kind_fit("missing")
  sets <- c(
    list(decode_rows(fit$model)), posterior_predict(fit, ndraws = 20, seed = 2)
  )
  expect_statistic <- function(type, f, rows = identity, ...) {
    plot <- check_of(fit, type, level = 0.5, seed = 2, ...)
    values <- do.call(cbind, lapply(sets, f))
    quartiles <- apply(values[, -1, drop = FALSE], 1, quantile, 1:3 / 4)
    expect_equal(
      as.matrix(rows(plot$data)[c("observed", "lower", "median", "upper")]),
      cbind(values[, 1], t(quartiles)),
      ignore_attr = TRUE
    )
    expect_s3_class(ggplot2::ggplot_build(plot), "ggplot_built")
  }
  expect_statistic("categories", function(x) c(sapply(x + 1, tabulate, 3)))
  expect_statistic("sums", function(x) {
    tabulate(rowSums(x[rowSums(!is.na(x)) > 0, ], na.rm = TRUE) + 1, 9)
  })
  expect_statistic(
    "associations", function(x) cor(x$x2, x$x4, use = "complete.obs"),
    items = c("x2", "x4")
  )
})

test_that("every kind of true model lies mostly within its intervals", {
  for (kind in names(model_kinds)) {
    types <- c("categories", "sums", "associations")
    inside <- unlist(lapply(types, function(type) {
      x <- check_of(kind_fit(kind), type)$data
      x$lower <= x$observed & x$observed <= x$upper
    }))
    expect_gt(mean(inside), 0.8, label = kind)
  }
})

test_that("groups get panels, and categories their own labels", {
  data <- survey_data(40)
  data$x1 <- ordered(c("low", "high")[1 + (data$x1 > 2)], c("low", "high"))
  model <- ogive_model("f =~ x1 + y + z", data, group = "group")
  plot <- check_of(fit_at(model))
  shown <- plot$data[plot$data$item == "x1", ]
  expect_equal(shown$category, rep(c("low", "high"), 2))
  expect_equal(shown$observed, c(table(data$x1, data$group)))
  expect_equal(nrow(ggplot2::ggplot_build(plot)$layout$layout), 6)
})

test_that("of many pairs, the worst are shown", {
  syntax <- paste("f =~", paste0("x", 1:9, collapse = " + "))
  data <- survey_data(100)
  data$x9 <- 6 - data$x1
  fit <- fit_at(ogive_model(syntax, data, TRUE))
  fit$draws[, , "f=~x9"] <- 1
  fit <- fit_at(fit$model, fit$draws[rep(1, 20), 1, ])
  plot <- check_of(fit, "associations")
  expect_equal(nlevels(plot$data$pair), 30)
  expect_equal(levels(plot$data$pair)[30], "x1 ~~ x9")
  expect_match(plot$labels$subtitle, "30 of 36")
})

test_that("a fit to the prior gives a prior predictive check", {
  plot <- check_of(one_factor_fit(prisamp = TRUE))
  expect_match(plot$labels$caption, "from the prior")
  expect_gt(max(plot$data$upper - plot$data$lower), 50)
})

test_that("bad types and items are refused", {
  fit <- kind_fit("std_lv")
  expect_refusal(check_of(fit, "bars"), "categories")
  expect_refusal(check_of(fit, items = "X1"), "\"x1\"")
  expect_refusal(check_of(fit, items = character()), "must name")
  expect_refusal(check_of(fit, "associations", items = "x1"), "at least two")
})
