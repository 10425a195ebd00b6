test_that("`.p2.` names the row that it names in lavaan", {
  data <- survey_data(60)
  syntax <- "f =~ x1 + x2 + x3; x2 ~ 1; y + z ~ f + u + v; x1 ~~ x3"
  calls <- list(
    list(), list(fixed.x = FALSE), list(group = "group"),
    list(ordered = c("x1", "x3"), group = "group", parameterization = "theta"),
    list(ordered = c("x1", "x3"), group = "group", parameterization = "delta")
  )
  for (call in calls) {
    call <- c(list(syntax, data), call)
    theirs <- lavaan::parTable(do.call(unfitted_lavaan, call))
    ours <- reopen_model(without_identification(do.call(ogive_model, call)))
    rows <- find_rows(names(lavaan_values(theirs)), ours$table)
    expect_true(all(seq_len(nrow(ours$table)) %in% rows))
    found <- !is.na(rows)
    expect_equal(ours$table$plabel[rows[found]], theirs$plabel[found])
  }
})

test_that("such a label serves in constraints and definitions", {
  data <- survey_data(60)
  expect_as_in_lavaan("f =~ x1 + x2 + x3 + x4; .p2. == .p3.", data)
  model <- ogive_model("f =~ x1 + x2 + x3; d := .p2. - .p3.", data)
  value <- start_of(model)
  expect_equal(fit_at(model)$draws[[1, 1, "d"]], value[[2]] - value[[3]])
})
