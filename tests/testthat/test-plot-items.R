skip_if_not_installed("ggplot2")

test_that("curves carry the user's codes, and bands of the draws' curves", {
  data <- one_factor_answers()
  data$x1 <- c(0, 5, 10)[data$x1]
  data$x2 <- ordered(data$x2, labels = c("never", "often", "always"))
  model <- ogive_model(one_factor_syntax, data, TRUE)
  fit <- stand_in_fit(model, NULL, 0.05, 20)
  picture <- plot(fit, "curves", items = c("x1", "x2"), level = 0.8)
  expect_drawable(picture)
  shown <- picture$data
  expect_equal(
    levels(shown$category), c("0", "5", "10", "never", "often", "always")
  )
  draws <- as.data.frame(free_draws(fit))
  top <- pnorm(3 * draws$`f=~x2` * sqrt(draws$`f~~f`) - draws$`x2|t2`)
  at <- shown[shown$category == "always" & shown$value == 3, ]
  expect_equal(
    c(at$estimate, at$lower, at$upper),
    c(mean(top), quantile(top, c(0.1, 0.9), names = FALSE))
  )
})

test_that("groups with equal items have equal curves, whatever their factor", {
  model <- ogive_model(
    one_factor_syntax, grouped_items(c(3, 2, 0, 3)),
    group = "group",
    group.equal = c("thresholds", "loadings", "intercepts", "residuals")
  )
  fit <- stand_in_fit(model, c("f~1.g2" = 0.7, "f~~f.g2" = 3))
  for (type in c("curves", "item_information", "test_information")) {
    picture <- plot(fit, type)
    expect_drawable(picture)
    heights <- split(picture$data$estimate, picture$data$group)
    expect_equal(heights[[1]], heights[[2]])
    expect_equal(plot(fit, type, groups = 2)$data$estimate, heights[[2]])
  }
  expect_equal(unique(plot(fit, "curves")$data$item), c("x1", "x2", "x4"))
  expect_refusal(plot(fit, "curves", items = "x3"), "Continuous items")
})

test_that("cross-loadings and higher-order factors have their own panels", {
  fit <- stand_in_fit(ogive_model(
    "f =~ x1 + x2 + x3; g =~ x4 + x5 + x3 + 0*x1; top =~ f + 1*g; top ~ u",
    survey_data(40), TRUE
  ))
  panels <- function(...) levels(plot(fit, ...)$data$panel)
  expect_equal(
    panels("item_information", items = c("x1", "x3")),
    c("x1 on f", "x3 on f", "x3 on g")
  )
  expect_equal(panels("test_information"), c("f (3 items)", "g (3 items)"))
  expect_equal(panels("test_information", factors = "top"), "top (5 items)")
  expect_refusal(panels("curves", items = "x4", factors = "f"), "None of the")
})

test_that("a model without curves says why", {
  data <- grouped_items(c(3, 3, 3, 0), groups = 1)
  fit <- stand_in_fit(ogive_model("x1 ~~ x2", data))
  expect_refusal(plot(fit, "curves"), "need a factor")
  fit <- stand_in_fit(ogive_model("f =~ x1 + x2 + x3; g =~ x4", data))
  expect_refusal(plot(fit, "test_information"), "\"x4\" has no curve")
})
