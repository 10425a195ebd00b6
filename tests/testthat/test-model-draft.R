test_that("the syntax of an edited model builds that very model", {
  check <- function(syntax, data, occasions = NULL, ...) {
    plan <- planned_ladder(syntax, data, occasions = occasions, ...)
    expect_gt(length(plan$models), 2)
    for (model in plan$models) {
      expect_identical(ogive_model(model$syntax, data, ...), model)
    }
  }
  items <- grouped_items(c(4, 2, 3, 0, 2), groups = 3)
  check("f =~ x1 + x2 + x3 + x4 + x5; x1 ~~ x3", items, group = "group")
  check(
    "f =~ x4 + start(2)*x2 + x3 + x1", items,
    group = "group", std.lv = TRUE, dp = "neutral"
  )
  check(
    c(occasion_syntax, "a1 ~~ 0*a2"), occasion_answers(200), c("f1", "f2"),
    ordered = TRUE
  )
})

test_that("a model that is reopened and left alone is the same", {
  model <- survey_fit(do.fit = FALSE)
  attr(model, "warnings") <- NULL
  expect_identical(complete_model(reopen_model(model)), model)
})
