one_factor <- "f =~ x1 + x2 + x3 + y"

freed_later <- function(...) {
  data <- survey_data()
  data$x3 <- data$x3 > 2
  table <- survey_table(one_factor, group = "group", ..., data = data)
  fixed_first <- table$parameter[table$group == 1] == 0
  later <- table[table$group == 2, ]
  sub(".g2", "", later$name[fixed_first & later$parameter > 0], fixed = TRUE)
}

test_that("labels, equal() and == tie parameters", {
  table <- survey_table(
    "f =~ x1 + a*x2 + x3 + a*x4 + b*x5 + equal('f =~ x3')*x6; b == a"
  )
  expect_equal(table$parameter[1:6], c(0, 1, 2, 1, 1, 2))
  expect_equal(table$family[1:6] != "", 1:6 %in% 2:3)
})

test_that("a tie to a fixed value fixes every member", {
  table <- survey_table("f =~ a*x1 + a*x2 + b*x3 + b*x4; b == -0.5")
  expect_equal(table$parameter[1:4], rep(0, 4))
  expect_equal(table$value[1:4], c(1, 1, -0.5, -0.5))
})

test_that("impossible ties are errors", {
  expect_refusal(survey_table("f =~ a*x1 + a*2*x2"), "different values")
  expect_refusal(survey_table("y ~ a*u; a == c"), "not a label")
  expect_refusal(survey_table("y ~ u + equal('y~w')*v"), "y~w")
})

test_that("each step of invariance frees what it identifies", {
  scales <- c("x1~~x1", "x2~~x2")
  expect_equal(freed_later(group.equal = "loadings"), character())
  expect_equal(freed_later(group.equal = "loadings", std.lv = TRUE), "f~~f")
  expect_equal(
    freed_later(group.equal = "thresholds"), c(scales, "x1~1", "x2~1", "x3~1")
  )
  scalar <- c("thresholds", "loadings", "intercepts")
  expect_equal(freed_later(group.equal = scalar), c(scales, "f~1"))
  expect_equal(
    freed_later(group.equal = c(scalar, "residuals", "means")), character()
  )
})

test_that("group.partial and labels exempt parameters", {
  table <- survey_table(
    "f =~ x1 + x2 + c(a, b)*x3 + x4",
    group = "group", group.equal = "loadings", group.partial = "f =~ x2"
  )
  loadings <- matrix(table$parameter[table$op == "=~"], ncol = 2)
  expect_equal(loadings[, 1] == loadings[, 2], c(TRUE, FALSE, FALSE, TRUE))
  expect_refusal(
    survey_table(one_factor, group = "group", group.partial = "f=~x9"), "f=~x9"
  )
})

test_that("wiggle anchors later members to the first", {
  table <- survey_table(
    one_factor,
    group = "group", group.equal = "loadings", wiggle = "loadings",
    wiggle.sd = 0.2
  )
  later <- table[table$op == "=~" & table$group == 2, ]
  expect_equal(later$anchor, c(0, 2, 3, 4))
  expect_equal(later$prior_b, c(NA, 0.2, 0.2, 0.2))
  expect_equal(later$value, table$value[1:4])
  expect_equal(anyDuplicated(table$parameter, incomparables = 0), 0)
  expect_equal(survey_table("y ~ a*u + a*v", wiggle = "a")$anchor[2], 1)
})

test_that("wiggle needs ties, and not of variances", {
  expect_refusal(
    survey_table(one_factor, group = "group", wiggle = "loadings"), "no tied"
  )
  expect_refusal(survey_table("y ~~ a*y; z ~~ a*z", wiggle = "a"), "variances")
})

test_that("components are found whatever the order of the edges", {
  expect_equal(
    connected_components(7, c(6, 5, 2, 4), c(5, 3, 7, 6)),
    c(1, 2, 3, 3, 3, 3, 2)
  )
})
