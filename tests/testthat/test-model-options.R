test_that("options without effect get one message between them", {
  messages <- capture_messages(survey_table(
    "y ~ u",
    missing = "pairwise", estimator = "WLSMV", likelihood = "wishart",
    information = "observed", check_gradient = FALSE
  ))
  expect_length(messages, 1)
  expect_match(messages, "missing.*estimator.*likelihood.*information.*check")
  expect_silent(survey_table("y ~ u", meanstructure = TRUE, cluster = NULL))
})

test_that("unsupported options are refused by name", {
  expect_refusal(survey_table("y ~ u", wls_v = diag(2)), "WLS.V")
  expect_refusal(survey_table("y ~ u", link = "logit"), "logit")
})

test_that("a misspelt argument or keyword is answered with the nearest", {
  expect_refusal(survey_table("y ~ u", stdlv = TRUE), "std\\.lv")
  expect_refusal(
    survey_table("y ~ u", group = "group", group.equal = "loading"), "loadings"
  )
})

test_that("group.equal takes all and none", {
  table <- function(...) {
    survey_table("f =~ x1 + x2 + x3; y ~ f", group = "group", ...)$parameter
  }
  expect_equal(table(group_equal = "none"), table())
  all <- matrix(table(group.equal = "all"), ncol = 2)
  expect_equal(all[, 2], all[, 1])
})

test_that("each element of wiggle may have its own SD", {
  table <- survey_table(
    "f =~ x1 + c(a, a)*x2 + c(b, b)*x3",
    group = "group", wiggle = c("b", "a"), wiggle.sd = c(0.2, 0.05)
  )
  expect_equal(table[c("f=~x2.g2", "f=~x3.g2"), "prior_b"], c(0.05, 0.2))
  expect_refusal(survey_table("y ~ u", wiggle.sd = 1:2), "each element")
})

test_that("effects coding is lavaan's", {
  data <- survey_data(60)
  two <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6"
  expect_as_in_lavaan(two, data, effect.coding = "loadings")
  expect_as_in_lavaan(two, data, effect.coding = "intercepts")
  expect_as_in_lavaan(c(two, "h =~ f + g + y"), data, effect.coding = TRUE)
  for (equal in list("", "loadings", c("loadings", "intercepts"))) {
    expect_as_in_lavaan(
      two, data,
      effect.coding = TRUE, group = "group", group.equal = equal
    )
  }
  expect_refusal(
    survey_table(two, effect.coding = TRUE, std.lv = TRUE), "keep one"
  )
})

test_that("marker.int.zero moves a marker's intercept to its factor", {
  data <- survey_data(60)
  fit <- unfitted_lavaan("f =~ y + z + u; y ~ 0*1; f ~ 1", data)
  model <- ogive_model("f =~ y + z + u", data, marker.int.zero = TRUE)
  expect_length(lavaan_differences(model, lavaan_description(fit)), 0)
  for (build in c(ogive_model, \(...) osem(..., do.fit = FALSE))) {
    expect_message(
      implied <- build("f =~ y + z + u", data, estimator = "IV"),
      "marker.int.zero"
    )
    expect_equal(implied$table, model$table)
  }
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
