survey <- survey_data(100)

test_that("the curves are the model's, whatever the factor's mean and scale", {
  model <- ogive_model(
    "f =~ x1 + x2 + x3; f ~ u; f ~ 0.4*1; x2 ~ 0.3*1; x2 ~~ 2*x2", survey, TRUE
  )
  value <- start_of(model)
  values <- estimates_by_name(fit_at(model), "irt")
  u <- survey$u
  centre <- 0.4 + value[["f~u"]] * mean(u)
  sd <- sqrt(value[["f~~f"]] + value[["f~u"]]^2 * mean((u - mean(u))^2))
  z <- c(-1, 0.5, 2)
  response <- 0.3 + value[["f=~x2"]] * (centre + sd * z)
  above <- pnorm(value[["x2|t3"]], response, sqrt(2), lower.tail = FALSE)
  expect_equal(pnorm(values[["a:f=~x2"]] * (z - values[["b:x2|t3"]])), above)

  logistic <- estimates_by_name(fit_at(model), "irt", metric = "logistic")
  curve <- plogis(logistic[["a:f=~x2"]] * (z - logistic[["b:x2|t3"]]))
  expect_lt(max(abs(curve - above)), 0.01)
})

test_that("groups share the first one's scale only if loadings link them", {
  by_group <- function(syntax, ...) {
    model <- ogive_model(syntax, survey, TRUE, group = "group", ...)
    value <- start_of(model)
    value[c("f~~f", "f~~f.g2", "f~1.g2")] <- c(1, 4, 0.7)
    value[grepl("^x.~~", names(value))] <- 1
    value[grepl("^x.~1", names(value))] <- 0
    table <- standardized(fit_at(model, value), "irt")
    split(table$estimate, table$group)
  }
  strong <- c("thresholds", "loadings", "intercepts")
  for (syntax in c("f =~ x1 + x2 + x3", "f =~ x1 + 1*x2 + 1*x3")) {
    linked <- by_group(syntax, group.equal = strong)
    expect_equal(linked[[2]], linked[[1]])
  }
  apart <- by_group("f =~ x1 + x2 + x3")
  expect_equal(c(apart[[1]][1], apart[[2]][1]), c(1, 2))
})

test_that("an item of two factors has intercepts, and a message says so", {
  model <- ogive_model("f =~ x1 + x2 + x3; g =~ x4 + x5 + x3", survey, TRUE)
  expect_message(table <- standardized(fit_at(model), "irt"), "x3")
  rows <- table[table$lhs == "x3" | table$rhs == "x3", ]
  expect_equal(rows$parameter, rep(c("discrimination", "intercept"), c(2, 4)))
  expect_equal(rows$estimate[3], -start_of(model)[["x3|t1"]])
})

test_that("items without IRT parameters are named, and such a model refused", {
  model <- without_identification(ogive_model(
    "f =~ x1 + x2 + x3 + y; x2 ~ x1; x3 ~~ f; x4 ~ u", survey, paste0("x", 1:4)
  ))
  expect_message(table <- standardized(fit_at(model), "irt"), "x2, x3, x4")
  expect_equal(table$name, c("a:f=~x1", paste0("b:x1|t", 1:4)))
  continuous <- fit_at(ogive_model("f =~ x1 + x2 + x3", survey))
  expect_refusal(standardized(continuous, "irt"), "No item")
})
