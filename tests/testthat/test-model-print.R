test_that("printing shows what is free, fixed, tied and defined", {
  model <- ogive_model(
    "f =~ x1 + c(a, a)*x2 + x3; twice := 2*a", survey_data(), TRUE,
    group = "group"
  )
  lines <- capture.output(expect_invisible(print(model)))
  for (pattern in c(
    "300 rows, 2 groups", "3 ordinal, 1 latent", "29 free, 1 tied",
    "Group 2 \\[south\\]: 150 rows", "f=~x1 +fixed +1$",
    "f=~x3 +free +normal\\(0,10\\)", "f=~x2.g2 +tied +f=~x2 +\\(a\\)",
    "twice +:= 2 \\* a"
  )) {
    expect_match(lines, pattern, all = FALSE)
  }
})

test_that("long sections are cut short", {
  model <- ogive_model("f =~ x1 + x2 + x3", survey_data(), TRUE)
  expect_output(print(model, max_rows = 5), "and 7 more")
  expect_refusal(print(model, max_rows = NA), "max_rows")
})
