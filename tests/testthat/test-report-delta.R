survey <- survey_data(400)

# lavaan reaches the two parameterizations by separate optimizations.
expect_lavaan_delta <- function(syntax, ordered, ..., delta = syntax) {
  twins <- lavaan_twins(syntax, survey, ordered, ..., delta = delta)
  ours <- estimates_by_name(twins$fit, "delta")
  theirs <- lavaan_values(lavaan::parTable(twins$delta))
  expect_figure("delta", abs(ours - theirs[names(ours)]), 1e-3)
  ours
}

test_that("markers, covariates and continuous items follow lavaan's delta", {
  values <- expect_lavaan_delta(
    "f =~ x1 + a*x2 + x3; g =~ y + x4 + x5; g ~ b*f + u; f ~ v; x1 ~~ x2
     product := a * b",
    paste0("x", 1:5)
  )
  expect_equal(unname(values[c("f=~x1", "x1~*~x1", "x5~*~x5")]), c(1, 1, 1))
})

test_that("second-order factors and std.lv follow lavaan's delta", {
  syntax <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; h =~ x7 + x8; s =~ f + g + h"
  expect_lavaan_delta(syntax, paste0("x", 1:8))
  expect_lavaan_delta(syntax, paste0("x", 1:8), std.lv = TRUE)
})

test_that("groups without ties each have scale factors of 1", {
  expect_lavaan_delta("f =~ x1 + x2 + x3", paste0("x", 1:3), group = "group")
})

test_that("groups with ties keep them, and get lavaan's scale factors", {
  items <- paste0("x", 1:3)
  cuts <- outer(items, 1:4, function(x, k) {
    sprintf("%1$s | c(%1$s_%2$d, %1$s_%2$d)*t%2$d", x, k)
  })
  shared <- c("f =~ x1 + c(a, a)*x2 + c(b, b)*x3", "f ~ c(0, NA)*1", cuts)
  values <- expect_lavaan_delta(
    c(shared, sprintf("%1$s ~~ c(1, NA)*%1$s", items)), items,
    group = "group",
    delta = c(shared, sprintf("%1$s ~*~ c(1, NA)*%1$s", items))
  )
  expect_equal(values[["x2|t1.g2"]], values[["x2|t1"]])
  expect_gt(abs(values[["x2~*~x2.g2"]] - 1), 0.01)
})

test_that("a growth model takes its scale from the first occasion", {
  model <- ogive_model(
    "i =~ 1*x1 + 1*x2 + 1*x3; s =~ 0*x1 + 1*x2 + 2*x3", survey, TRUE
  )
  fit <- fit_at(model)
  values <- estimates_by_name(fit, "delta")
  sd <- sqrt(diag(model_matrices(fit)$sigma[1, , ]))
  expect_equal(values[c("i=~x3", "s=~x3")], c(1, 2), ignore_attr = TRUE)
  expect_equal(
    values[c("x1~*~x1", "x3~*~x3")], sd[1] / sd[c(1, 3)],
    ignore_attr = TRUE
  )
})

test_that("a model of continuous responses stays as it is", {
  model <- ogive_model("f =~ x1 + x2 + x3; y ~ f", survey)
  expect_equal(estimates_by_name(fit_at(model), "delta"), start_of(model))
})
