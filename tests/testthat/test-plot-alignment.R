skip_if_not_installed("ggplot2")

aligned <- local({
  data <- aligned_answers()
  data[data$group == "2", paste0("x", 1:4)] <- NA
  fit <- aligned_fit(
    data = data, biases = c("x5~1 4" = -0.8), std.lv = TRUE, noise = 0.02
  )
  align_groups(fit, cores = 1)
})

test_that("the league table sorts each factor's groups, with their ranks", {
  picture <- plot(aligned)
  expect_drawable(picture)
  panels <- ggplot2::ggplot_build(picture)$layout$panel_params
  labels <- lapply(panels, function(x) as.character(x$y$get_labels()))
  expect_equal(labels, list(c("3", "1", "4"), c("2", "1", "3", "4")))
  expect_equal(as.character(picture$data$ranks), as.character(c(3:1, 4:1)))
})

test_that("standard deviations and differences are drawn, of some or all", {
  picture <- plot(aligned, "sds", factors = "g")
  expect_drawable(picture)
  expect_equal(picture$data$group, c("2", "4", "1", "3"))
  expect_drawable(plot(aligned, "differences"))
  picture <- plot(aligned, "differences", items = c("x5", "x6"))
  expect_equal(nrow(ggplot2::layer_data(picture, 1)), 16)
  expect_equal(nrow(ggplot2::layer_data(picture, 2)), 1)
  expect_drawable(plot(aligned, "differences", items = "x6"))
})

test_that("bad arguments of the plot are named", {
  expect_refusal(plot(aligned, "ranks"), "`type` must be one of")
  expect_refusal(plot(aligned, factors = "h"), "\"h\" is not among")
  expect_refusal(plot(aligned, "differences", items = "y"), "\"y\" is not")
  expect_refusal(plot(aligned, item = "x1"), "nearest match is \"items\"")
})
