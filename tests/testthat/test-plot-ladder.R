skip_if_not_installed("ggplot2")

test_that("the plots show the differences and the steps", {
  ladder <- three_group_ladder()
  picture <- plot(ladder)
  expect_drawable(picture)
  expect_gt(nrow(picture$data), 0)
  expect_equal(picture$data$estimate, ladder$differences$estimate)
  expect_equal(unique(plot(ladder, items = "x3")$data$item), "x3")
  expect_drawable(plot(ladder, "steps"))
  expect_refusal(plot(ladder, "trace"), "must be one of")
})
