test_that("rows, their order and fixed values are lavaan's", {
  skip_if_not_installed("lavaan")
  data <- survey_data()
  cases <- list(
    list("f =~ x1 + x2 + x3; g =~ x4 + x5 + y; x3 ~~ x1; x2 | 0*t2"),
    list("f =~ x1 + x2; g =~ x3 + x4; h =~ x5 + x6; s =~ f + g + h"),
    list("f =~ x1 + x2 + x3; g =~ x4 + x5; f ~~ f", std.lv = TRUE),
    list("f =~ x1 + x2 + x3; g =~ x4 + x5", orthogonal = TRUE),
    list("f =~ x1 + x2 + x3; g =~ y; f ~ u + v; z + x4 ~ f"),
    list("x2 + x1 ~ u + v; y ~ x1; u ~~ u"),
    list("x3 ~~ x2 + x1; x2 ~~ x1")
  )
  for (case in cases) {
    used <- intersect(paste0("x", 1:9), tokenize(case[[1]]))
    fit <- suppressWarnings(do.call("sem", c(case, list(
      data = data, ordered = used, parameterization = "theta", do.fit = FALSE,
      fixed.x = FALSE, conditional.x = FALSE, meanstructure = TRUE
    )), envir = asNamespace("lavaan")))
    theirs <- lavaan::parTable(fit)
    theirs <- theirs[theirs$op != "~*~", ]
    ours <- do.call(survey_table, c(case, fixed.x = FALSE))
    expect_equal(ours$name, paste0(theirs$lhs, theirs$op, theirs$rhs))
    expect_equal(ours$parameter == 0, theirs$free == 0)
    fixed <- theirs$free == 0
    expect_equal(ours$value[fixed], theirs$ustart[fixed])
  }
})

test_that("rows point into the variables", {
  table <- survey_table("f =~ x1 + y; f ~ u; x1 ~~ y")
  cells <- table[c("f=~x1", "f~u", "x1~~y", "x1|t3", "y~1"), ]
  expect_equal(cells$row, c(2, 4, 2, 2, 1))
  expect_equal(cells$col, c(4, 3, 1, 3, 0))
  expect_false("u" %in% table$lhs)
})

test_that("a growth model frees the factors' means and not the covariates'", {
  table <- survey_table(
    "i =~ 1*y + 1*z; s =~ 0*y + 1*z; i ~ u",
    int.ov.free = FALSE, int.lv.free = TRUE, fixed.x = FALSE
  )
  free <- table$name[table$op == "~1" & table$parameter > 0]
  expect_equal(free, c("u~1", "i~1", "s~1"))
})

test_that("a variance fixed at zero has no covariance", {
  model <- "f =~ x1 + x2; g =~ x3 + x4; g ~~ 0*g"
  expect_equal(survey_table(model)["f~~g", "parameter"], 0)
  expect_refusal(survey_table(c(model, "f ~~ g")), "fixed at zero")
  expect_refusal(survey_table("y ~~ -1*y"), "below zero")
})

test_that("rows that cannot exist are errors", {
  expect_refusal(survey_table("x1 | t5"), "x1\\|t5")
  expect_refusal(survey_table("y | t1"), "\"y\".*not whole numbers")
  expect_refusal(survey_table("y ~*~ y"), "Only an ordinal item")
  expect_refusal(survey_table("f =~ x1 + x2; x2 ~ f"), "both as a loading")
})

test_that("a variable called x.g2 is not the second group's x", {
  data <- survey_data()
  data[c("x", "x.g2", "x.g2.g1")] <- data[c("x2", "x3", "y")]
  build <- function(syntax, ...) {
    table <- ogive_model(syntax, data, group = "group", ...)$table
    expect_equal(anyDuplicated(table$name), 0)
    table[table$op == "=~" & table$rhs != "x1", ]
  }
  expect_equal(
    build("f =~ x1 + x + x.g2")$name,
    c("f=~x", "f=~x.g2.g1", "f=~x.g2", "f=~x.g2.g2")
  )
  expect_equal(
    build("f =~ x1 + x + x.g2 + x.g2.g1; x ~~ x.g2")$name[2:3],
    c("f=~x.g2.g1.g1", "f=~x.g2.g1")
  )
  expect_equal(build("f =~ x1 + z + x.g2")$name[2], "f=~x.g2")
  partial <- build(
    "f =~ x1 + x + x.g2",
    group.equal = "loadings", group.partial = "f =~ x.g2"
  )
  expect_equal(duplicated(partial$parameter), c(FALSE, FALSE, TRUE, FALSE))
})

test_that("a definition cannot take a name that draws reserve", {
  expect_refusal(survey_table("y ~ a*u; .log_weight := a"), "choose another")
})
