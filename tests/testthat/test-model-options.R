test_that("options without effect get one message between them", {
  messages <- capture_messages(survey_table(
    "y ~ u",
    missing = "pairwise", estimator = "WLSMV", parameterization = "theta"
  ))
  expect_length(messages, 1)
  expect_match(messages, "missing.*estimator.*parameterization")
  expect_silent(survey_table("y ~ u", meanstructure = TRUE, cluster = NULL))
})

test_that("unsupported options are refused by name", {
  expect_refusal(survey_table("y ~ u", cluster = "group"), "cluster")
  expect_refusal(survey_table("y ~ u", sampling.weights = "v"), "sampling")
  expect_refusal(survey_table("y ~ u", parameterization = "delta"), "delta")
  expect_refusal(ogive_model("y ~ u", sample.cov = diag(2)), "sample.cov")
})

test_that("a misspelt argument or keyword is answered with the nearest", {
  expect_refusal(survey_table("y ~ u", std_lv = TRUE), "std\\.lv")
  expect_refusal(
    survey_table("y ~ u", group = "group", group.equal = "loading"), "loadings"
  )
})

test_that("options of the wrong type are errors", {
  expect_refusal(survey_table("y ~ u", std.lv = NA), "std.lv")
  expect_refusal(survey_table("y ~ u", group = 1), "character")
  expect_refusal(survey_table("y ~ u", wiggle.sd = 0), "wiggle.sd")
  expect_refusal(survey_table("y ~ u", dp = 1), "dp")
  expect_refusal(survey_table("y ~ u", group.equal = "means"), "needs")
  expect_refusal(ogive_model("y ~ u", survey_data(), NULL, TRUE), "named")
  expect_refusal(ogive_model("y ~ u"), "needed")
})

test_that("options for ordinal items warn where `ordered` was forgotten", {
  data <- survey_data(40)
  build <- function(..., syntax = "f =~ x1 + x2 + x3 + y") {
    suppressMessages(ogive_model(syntax, data, ...))
  }
  asked <- list(
    estimator = "WLSMV", estimator = "ulsmv", estimator = "DWLS",
    estimator = "PML", parameterization = "theta", zero.add = c(0.5, 0)
  )
  for (i in seq_along(asked)) {
    expect_warning(
      do.call(build, c(asked[i], std.ov = i == 1)), "x3\\..*`ordered`",
      class = "ogive_forgotten_ordered"
    )
  }
  expect_silent(build(estimator = "MLR", parameterization = "default"))
  expect_silent(build(estimator = "WLSMV", ordered = "x1"))
  expect_silent(build(estimator = "WLSMV", ordered = FALSE))
  expect_silent(build(estimator = "WLSMV", syntax = "y + z ~ x1"))
})
