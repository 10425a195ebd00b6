items <- "f =~ x1 + x2 + x3"

test_that("matrices, tibbles and any column order give the same model", {
  data <- survey_data()[c("x1", "x2", "x3", "y")]
  data$x2 <- pmin(data$x2, 2)
  build <- function(data) {
    ogive_model("f =~ x1 + y + x2 + x3", data, c("x3", "x2", "x1"))
  }
  model <- build(data)
  expect_equal(model$variables$name, c("y", "x1", "x2", "x3", "f"))
  expect_equal(model$variables$categories, c(0, 5, 2, 5, 0))
  expect_identical(build(rev(data)), model)
  expect_identical(build(as.matrix(data)), model)
  skip_if_not_installed("tibble")
  expect_identical(build(tibble::as_tibble(data)), model)
})

test_that("ordered factors and binary columns are ordinal unasked", {
  data <- transform(survey_data(), x1 = ordered(x1), x2 = x2 > 2)
  expect_named(ogive_model(items, data)$codes, c("x1", "x2"))
  data$x3 <- factor(data$x3)
  expect_refusal(ogive_model(items, data), "x3.*no order")
})

test_that("every row and every observed cell is kept", {
  data <- survey_data()
  data[2, c("x1", "x2", "x3")] <- NA
  data$x2[c(5, 200:220)] <- NA
  model <- ogive_model(items, data, TRUE, group = "group")
  expect_equal(model$responses, as.matrix(data[1:3]), ignore_attr = TRUE)
  expect_type(model$responses, "double")
})

test_that("groups are in order of appearance, or of group.label", {
  data <- survey_data()[300:1, ]
  build <- function(...) ogive_model(items, data, TRUE, group = "group", ...)
  expect_equal(build()$groups, c("south", "north"))
  expect_equal(build(group.label = c("north", "south"))$group[1], 2)
  expect_refusal(build(group.label = "north"), "each group")
  data$group[1] <- NA
  expect_refusal(build(), "missing in 1 row")
})

test_that("complete covariates are conditioned on, and others modelled", {
  data <- survey_data()
  kinds <- function(...) ogive_model("x1 ~ u + v", data, TRUE, ...)$variables
  expect_equal(kinds()$kind, c("ordinal", "covariate", "covariate"))
  modelled <- kinds(fixed.x = FALSE)
  expect_equal(modelled$kind, c("continuous", "continuous", "ordinal"))
  data$v[1] <- NA
  expect_message(expect_equal(kinds(), modelled), "missing values: v")
})

test_that("a two-level covariate is a dummy, and a wider one an error", {
  data <- survey_data()
  expect_message(model <- ogive_model("y ~ group", data), "1 for \"south\"")
  expect_equal(model$responses[, "group"], rep(0:1, each = 150))
  expect_equal(model$dummy_codes, list(group = c("north", "south")))
})

test_that("std.ov standardizes what is not ordinal, within groups", {
  data <- survey_data()
  model <- ogive_model("x1 ~ u", data, TRUE, group = "group", std.ov = TRUE)
  expect_equal(model$responses[, "u"], ave(data$u, data$group, FUN = scale))
  expect_equal(model$responses[, "x1"], data$x1)
  expect_silent(ogive_model(items, data, TRUE, std.ov = TRUE))
})

test_that("an empty category is kept and flagged", {
  data <- survey_data()
  data$x1 <- ordered(data$x1, 1:6)
  expect_warning(model <- ogive_model(items, data, TRUE), "x1 = 6")
  expect_equal(model$variables$categories[1], 6)
  data <- survey_data()
  data$x2[data$x2 == 3 & data$group == "south"] <- 2
  expect_warning(
    ogive_model(items, data, TRUE, group = "group"), "x2 = 3 in group \"south\""
  )
})

test_that("constant and unobserved items are named with their group", {
  data <- survey_data()
  build <- function(...) ogive_model(items, data, TRUE, group = "group", ...)
  data$x2[data$group == "south"] <- 3
  expect_refusal(build(), "x2.*constant.*south")
  expect_warning(build(allow_constant = TRUE), class = "ogive_empty_category")
  data$x2[data$group == "south"] <- NA
  expect_refusal(
    ogive_model("y ~ x2", data, group = "group"), "x2.*no observed value"
  )
  data$x2 <- NA
  expect_refusal(build(), "x2.*no observed value")
  data$x2 <- 1
  expect_refusal(build(), "x2.*constant")
})

test_that("a name that is not in the data comes with the nearest match", {
  data <- survey_data()
  expect_refusal(ogive_model("f =~ x1 + X2", data), "X2.*\n.*\"x2\"")
  expect_refusal(ogive_model(items, data, "X3"), "X3.*\n.*\"x3\"")
  expect_refusal(ogive_model(items, data, group = "grp"), "\"group\"")
})

test_that("unusable data are errors", {
  data <- survey_data()
  expect_refusal(ogive_model(items, as.list(data)), "data frame")
  expect_refusal(ogive_model(items, data[0, ]), "no rows")
  expect_refusal(ogive_model(items, cbind(data, x1 = 1)), "several columns")
  expect_refusal(ogive_model("y ~ u", transform(data, y = y / 0)), "infinite")
  data$u <- as.Date("2020-01-01") + 1:300
  expect_refusal(ogive_model("y ~ u", data), "Date")
})

test_that("a variable whose spread would be lost in rounding is named", {
  data <- transform(survey_data(), y = y + 1e12)
  expect_refusal(ogive_model("y ~ u", data), "\"y\" varies.*\n.*Subtract")
  expect_silent(ogive_model("y ~ u", data, std.ov = TRUE))
  expect_refusal(ogive_model("z ~ u", transform(data, u = u / 1e9)), "\"u\"")
})
