test_that("a model has the documented types", {
  model <- ogive_model("f =~ x1 + x2 + x3; f ~ u", survey_data(), TRUE)
  expect_identical(model$format_version, current_format)
  expect_identical(model$groups, "")
  expect_identical(model$group, rep(1L, 300))
  expect_type(model$variables$categories, "integer")
  types <- split(names(model$table), vapply(model$table, typeof, ""))
  expect_equal(
    types$integer, c("group", "row", "col", "parameter", "anchor", "block")
  )
  expect_equal(
    types$double, c("value", "prior_a", "prior_b", "prior_c", "power")
  )
})

test_that("building a model uses no random numbers", {
  data <- survey_data()
  withr::local_seed(1)
  before <- .Random.seed
  ogive_model("f =~ x1 + x2 + x3", data, TRUE)
  expect_identical(.Random.seed, before)
})

test_that("a model of 1,300 items is built", {
  syntax <- paste("f =~", paste0("x", 1:1300, collapse = " + "))
  data <- ordinalize(simulate_sem(syntax, 100, seed = 1), 2, seed = 1)
  table <- ogive_model(syntax, data, TRUE)$table
  expect_equal(max(table$parameter), 2600)
  expect_true(all(table$value[table$op == "=~"] > 0))
})
