test_that("occasions are matched by place, and get residual covariances", {
  plan <- planned_ladder(
    c(occasion_syntax, "d2 ~~ 0*d1"), occasion_answers(100), TRUE,
    occasions = c(before = "f1", "f2"), height = 1
  )
  expect_equal(plan$design$samples$label, c("before", "occasion 2"))
  free <- free_parameters(plan$models$thresholds)
  expect_setequal(
    grep("^[a-d]1~~", names(free), value = TRUE),
    c("a1~~a2", "b1~~b2", "c1~~c2")
  )
  expect_equal(free[["c1|t2"]], free[["c2|t2"]])
})

test_that("occasions that do not correspond are refused", {
  data <- occasion_answers(100)
  refused <- function(occasions, pattern, syntax = occasion_syntax) {
    expect_refusal(
      planned_ladder(syntax, data, TRUE, occasions = occasions), pattern
    )
  }
  refused("f1", "two occasions or more")
  refused(c("f1", "f1"), "its own factors")
  refused(c("f1", "F2"), "nearest match is \"f2\"")
  refused(c("f1", "f2"), "correspond", "f1 =~ a1 + b1 + c1; f2 =~ a2 + b2")
  refused(c("f1", "f2"), "correspond", "f1 =~ a1 + b1; f2 =~ a1 + b2")
  data$b2 <- ordered(data$b2, labels = c("w", "z", "y", "x"))
  refused(c("f1", "f2"), "have different categories")
})

test_that("a category that is empty at one occasion keeps its number", {
  data <- occasion_answers(100)
  data$b2 <- lowest <- pmax(data$b2, 2)
  names(data)[names(data) == "b2"] <- "b2 "
  expect_warning(
    start <- configural_start(
      data, c("f1", "f2"),
      function(data) ogive_model(occasion_syntax, data, TRUE)
    ),
    "b2 = 1"
  )
  expect_equal(start$model$responses[, "b2"], lowest)
})
