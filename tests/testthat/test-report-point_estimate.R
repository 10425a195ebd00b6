# Draws around a model's starting values, except for those that are given.
fit_with <- function(model, ...) {
  given <- cbind(...)
  start <- start_of(model)
  values <- t(start + withr::with_seed(
    1, matrix(runif(length(start) * nrow(given), 0, 0.01), length(start))
  ))
  colnames(values) <- names(start)
  values[, colnames(given)] <- given
  fit <- fit_at(model, values)
  fit$diagnostics <- convergence_table(fit$draws, free_parameters(model))
  fit$settings$chains <- 1L
  fit
}

# One draw is so near 0 that the mean of a ratio lies outside its interval.
near_zero <- c(1e-7, qnorm(ppoints(199), 0.1, 0.1))
survey <- survey_data(30)

test_that("ratios lack a mean, and skewed or discrete quantities have one", {
  withr::local_seed(1)
  n <- 4000
  have <- cbind(
    rnorm(n), rexp(n), rnorm(n)^2, rlnorm(n), rt(n, 4), rnorm(n) * rnorm(n),
    1 / rnorm(n, 6), pmax(rnorm(n, -0.5), 0), runif(n) < 0.05, runif(n) < 0.2,
    2, NA, c(Inf, rnorm(n - 1))
  )
  expect_identical(expect_silent(point_estimates(have)), colMeans(have))
  lack <- cbind(a = 1 / rnorm(n), b = 1 / rnorm(n, 2), c = rlnorm(n, 0, 3))
  expect_message(
    found <- point_estimates(lack), "a, b, c",
    class = "ogive_medians"
  )
  expect_equal(found, apply(lack, 2, median))
})

test_that("a ratio's estimate lies in its interval, however few the draws", {
  withr::local_seed(1)
  for (n in c(50, 500)) {
    ratios <- vapply(runif(300, 0, 5), function(z) 1 / rnorm(n, z), numeric(n))
    outside <- function(x) sum(x$estimate < x$lower | x$estimate > x$upper)
    expect_gt(outside(interval_table(ratios, 0.8)), 0)
    medians <- apply(ratios, 2, lacks_mean)
    expect_equal(outside(interval_table(ratios, 0.8, medians)), 0)
  }
})

test_that("the difficulties of an item that may not discriminate are medians", {
  model <- ogive_model("f =~ x1 + x2 + x3", survey, TRUE, std.lv = TRUE)
  fit <- fit_with(model, "f=~x3" = near_zero)
  draws <- unclass(standardized(fit, "irt", summary = FALSE))
  expect_message(table <- standardized(fit, "irt"), "b:x3|t1", fixed = TRUE)
  weak <- table$lhs == "x3"
  expect_equal(table$estimate[weak], unname(apply(draws[, weak], 2, median)))
  expect_equal(table$sd[weak], unname(apply(draws[, weak], 2, mad)))
  expect_equal(table$estimate[!weak], unname(colMeans(draws[, !weak])))
})

test_that("every report gives the same median for a ratio", {
  model <- ogive_model("f =~ x1 + a*x2 + b*x3; share := a / b", survey, TRUE)
  fit <- fit_with(model, "f=~x3" = near_zero)
  medians <- function(code) {
    said <- capture_messages(code)
    expect_match(said, "share")
    code
  }
  middle <- median(fit$draws[, , "share"])
  table <- medians(tidy(fit, standardized = TRUE))
  expect_equal(table$estimate[table$op == ":="], middle)
  expect_equal(table$estimate[3], mean(near_zero))
  for (type in c("delta", "std.all")) {
    draws <- standardized(fit, type, summary = FALSE)
    found <- medians(estimates_by_name(fit, type))[["share"]]
    expect_equal(found, median(draws[, "share"]))
  }
  expect_equal(table$std.all[table$op == ":="], found)

  skip_if_not_installed("ggplot2")
  plot <- medians(plot(fit, "intervals", pars = "share", showplot = FALSE))
  expect_equal(plot$data$estimate, middle)
})

test_that("a free parameter without a mean has its median in coef() too", {
  fit <- fit_with(
    ogive_model("f =~ x1 + x2 + x3", survey, TRUE),
    "f=~x2" = 1 / near_zero
  )
  expect_message(found <- coef(fit), class = "ogive_medians")
  expect_equal(found[["f=~x2"]], median(1 / near_zero))
  table <- suppressMessages(estimate_table(fit, 0.95, FALSE))
  expect_equal(table$estimate[!table$fixed], unname(found))
})

test_that("information is a median if a residual variance may be 0", {
  skip_if_not_installed("ggplot2")
  fit <- fit_with(
    ogive_model("f =~ z + y + u", survey, std.lv = TRUE),
    "y~~y" = abs(near_zero)
  )
  plot <- plot(fit, "item_information", showplot = FALSE)
  expect_equal(unique(plot$data$item[plot$data$median]), "y")
  expect_true(with(plot$data, all(lower <= estimate & estimate <= upper)))
  expect_match(plot$labels$caption, "Medians.*y on f")
})

test_that("counting draws decides as their deciles would", {
  withr::local_seed(1)
  samples <- lapply(1:2000, function(i) {
    round(rt(sample(2:200, 1), runif(1, 0.8, 3)), sample(0:3, 1))
  })
  by_deciles <- vapply(samples, function(x) {
    width <- diff(quantile(x, c(0.1, 0.9)))
    width > 0 && sd(x) > width
  }, NA)
  expect_gt(min(table(by_deciles)), 300)
  expect_identical(vapply(samples, lacks_mean, NA), by_deciles)
})
