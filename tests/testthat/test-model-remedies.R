continuous <- identification_data()
ordinal <- identification_data(3)

# The model warns, and no longer does with the syntax that the warning gives.
expect_remedy <- function(pattern, syntax, ...) {
  said <- attr(checked_model(syntax, ...), "said")
  expect_match(said, pattern)
  lines <- regmatches(said, gregexpr("(?<=Write `)[^`]+", said, perl = TRUE))
  followed <- checked_model(c(syntax, lines[[1]]), ...)
  expect_null(attr(followed, "said"))
}

test_that("equal intercepts of ordinal items ask for equal thresholds", {
  for (data in list(ordinal, identification_data(2))) {
    said <- function(...) {
      attr(checked_model(
        two_scales, data, TRUE,
        group = "group", group.equal = c("loadings", "intercepts", ...)
      ), "said")
    }
    expect_match(said(), "a~1.g2.*b~1.g2.*Add \"thresholds\" to `group.equal`")
    expect_null(said("thresholds"))
  }
})

test_that("growth curves get thresholds in common, or fewer variances", {
  growth <- function(pattern, waves, ...) {
    expect_remedy(
      pattern, growth_syntax(waves), ...,
      int.ov.free = FALSE, int.lv.free = TRUE
    )
  }
  growth("same thresholds.*i ~ 0\\*1", 4, ordinal, TRUE)
  growth("i ~ c\\(0, NA\\)\\*1", 4, ordinal, TRUE, group = "group")
  growth("Add a wave.*s ~~ 0\\*s", 2, continuous)
  growth("same thresholds.*Then.*Add a wave", 2, identification_data(2), TRUE)
  expect_warning(
    growth("x1_t2\\*t2", 3, transform(ordinal, x1 = pmin(x1, 2)), TRUE),
    class = "ogive_empty_category"
  )
})

test_that("the usual growth models are identified", {
  expect_silent(ogive_model(
    growth_syntax(3), continuous,
    int.ov.free = FALSE, int.lv.free = TRUE
  ))
  recipe <- c(growth_syntax(3), "s ~ 1", "x1 + x2 + x3 | a*t1 + b*t2")
  expect_silent(ogive_model(recipe, ordinal, TRUE, parameterization = "theta"))
  expect_silent(
    ogive_model(c(recipe, "x2 ~~ NA*x2; x3 ~~ NA*x3"), ordinal, TRUE)
  )
})

test_that("two indicators get loadings of one size, and keep their signs", {
  second <- c(two_scales, "g =~ a + b")
  expect_remedy("Add a third.*g =~ 1\\*b", second, ordinal, TRUE)
  expect_remedy(
    "c\\(same1, same2\\)\\*a", second, ordinal, TRUE,
    std.lv = TRUE, group = "group"
  )
  reversed <- transform(continuous, x2 = -x2)
  expect_remedy("f =~ -1\\*x2", "f =~ x1 + x2", reversed)
  expect_remedy("1 more constraint", "f =~ x1 + x2", reversed, std.lv = TRUE)
})

test_that("other causes get their own remedy", {
  three <- "f =~ x1 + x2 + x3"
  expect_remedy(
    "needs a scale.*f ~~ c\\(1, NA\\)\\*f", "f =~ NA*x1 + x2 + x3",
    ordinal, TRUE,
    group = "group", group.equal = "loadings"
  )
  expect_remedy("One ordinal.*f ~~ 1\\*f", "f =~ x1; x2 ~ f", ordinal, "x1")
  expect_remedy(
    "One indicator.*x1 ~~ 0\\*x1", "f =~ x1; x2 ~ f", continuous,
    auto.fix.single = FALSE
  )
  expect_remedy("factor's mean.*f ~ 0\\*1", c(three, "f ~ 1"), ordinal, TRUE)
  expect_remedy("x1 ~~ 0\\*x2", c(three, "x1 ~~ x2"), ordinal, TRUE)
  expect_remedy("covariate.*f ~ 0\\*w", c(three, "f ~ u + v + w"), continuous)
  expect_remedy("x2 ~ 0\\*x1", "x1 ~ x2; x2 ~ x1", continuous)
  expect_remedy(
    "2 more constraints", "a + b =~ x1 + x2 + x3 + x4 + x5 + x6", continuous,
    std.lv = TRUE
  )
})
