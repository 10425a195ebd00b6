test_that("a model that is not a configural one is refused with the cause", {
  data <- grouped_items(c(4, 4, 4, 0))
  refused <- function(extra, pattern, ...) {
    expect_refusal(
      without_identification(
        planned_ladder(c(one_factor_syntax, extra), data, group = "group", ...)
      ),
      pattern
    )
  }
  refused("f =~ c(a, a)*x2", "`f=~x2` is tied")
  refused("x1 | 0*t1", "`x1\\|t1` is fixed")
  refused("x1 ~ 1", "`x1~1` is free")
  refused("f =~ 1*x2", "two values that set one scale")
  refused("f =~ NA*x1", "has no marker")
  refused("f =~ c(NA, 0)*x2", "not set as in the first")
  refused("f =~ NA*x1; f ~~ 1*f", "fixes `f~~f`, which the ladder has to free")
  expect_refusal(planned_ladder(one_factor_syntax, data), "nothing to compare")
  expect_refusal(planned_ladder("x1 ~~ x2", data, group = "group"), "a factor")
})

test_that("a growth model is refused, with items or factors at its occasions", {
  data <- grouped_items(rep(0, 4))
  expect_refusal(
    planned_ladder(
      "i =~ 1*x1 + 1*x2 + 1*x3; s =~ 0*x1 + 1*x2 + 2*x3", data,
      group = "group", int.ov.free = FALSE, int.lv.free = TRUE
    ),
    "`i~1` is free.*growth model presumes invariance"
  )
  expect_refusal(
    without_identification(planned_ladder(
      c(occasion_syntax, "i =~ 1*f1 + 1*f2; s =~ 0*f1 + 1*f2; s ~ 1"),
      occasion_answers(100), TRUE,
      occasions = c("f1", "f2")
    )),
    "`s~1` is free"
  )
})
