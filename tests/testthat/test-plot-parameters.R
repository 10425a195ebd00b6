skip_if_not_installed("ggplot2")

fit <- survey_fit()

test_that("traces hold the draws, by default of the worst untied parameters", {
  picture <- plot(fit)
  expect_drawable(picture)
  own <- fit$diagnostics[fit$diagnostics$variable != "f=~x2.g2", ]
  worst <- own$variable[order(-own$rhat)[1:12]]
  expect_setequal(levels(picture$data$parameter), worst)
  data <- plot(fit, pars = "gap")$data
  expect_equal(data$value[data$chain == 2], fit$draws[, 2, "gap"])
})

test_that("intervals are those of confint(), without thresholds by default", {
  picture <- plot(fit, "intervals", level = 0.8)
  expect_drawable(picture)
  data <- picture$data[picture$data$name != "gap", ]
  expect_equal(
    cbind(data$lower, data$upper), confint(fit, data$name, 0.8),
    ignore_attr = TRUE
  )
  expect_equal(levels(data$group), c("north", "south"))
  expect_false("thresholds" %in% data$kind)
  points <- ggplot2::layer_data(picture, 4)
  expect_length(unique(stats::na.omit(points$colour)), 3)
})
