sources_data <- survey_data(60)
sources_items <- paste0("x", 1:4)

# ogive's model of something other than syntax is the `fit`'s.
expect_model_of <- function(fit, ...) {
  model <- suppressMessages(ogive_model(...))
  differences <- lavaan_differences(model, lavaan_description(fit))
  testthat::expect_equal(differences, character())
  invisible(model)
}

test_that("a lavaan fit and its table give its model", {
  syntax <- "f =~ x1 + x2 + x3 + x4; y ~ f + u; x1 ~~ x2"
  calls <- list(
    list(syntax),
    list(syntax, fixed.x = FALSE, std.lv = TRUE),
    list(syntax, ordered = sources_items),
    list(syntax, ordered = sources_items, parameterization = "theta"),
    list("f =~ x1 + a*x2 + a*x3 + x4", ceq.simple = TRUE),
    list("f =~ x1 + a*x2 + b*x3 + x4; a + b == 2; d := a - b; d > -5"),
    list("f =~ x1 + x2 + equal('f=~x2')*x3 + x4"),
    list("f =~ x1 + x2 + x3", effect.coding = TRUE),
    list("f =~ x1 + x2 + x3; p =~ 0; p ~~ 0*p; f ~ 1*p; y ~ u"),
    list(
      "f =~ x1 + x2 + x3 + x4",
      ordered = sources_items, group = "group",
      group.equal = c("loadings", "thresholds")
    )
  )
  for (call in calls) {
    fit <- do.call(unfitted_lavaan, c(call, list(data = sources_data)))
    expect_model_of(fit, fit)
    expect_model_of(
      fit, lavaan::parTable(fit), sources_data,
      group = call[["group"]]
    )
  }
})

test_that("a lavaan fit gives its rows, in their order and on their codes", {
  data <- sources_data[with_optional_seed(1, sample(120)), ]
  data$x1 <- 10 * as.integer(data$x1)
  data$x2 <- ordered(data$x2, labels = c("f|b", "c", "d", "e", "a"))
  data$y[3] <- NA
  syntax <- "f =~ x1 + x2 + x3 + y; f ~ u"
  ordered <- c("x1", "x2", "x3")
  fit <- unfitted_lavaan(
    syntax, data,
    ordered = ordered, group = "group", parameterization = "theta"
  )
  ours <- ogive_model(
    syntax, data[-3, ], ordered,
    group = "group", parameterization = "theta"
  )
  theirs <- ogive_model(fit)
  expect_equal(theirs$responses, ours$responses)
  expect_equal(theirs[c("group", "groups")], ours[c("group", "groups")])
  expect_equal(as.numeric(theirs$codes$x1), 10 * 1:5)
  expect_equal(nrow(ogive_model(fit, data)$responses), 120)
})

test_that("a lavaan fit's items are ordinal although it has no thresholds", {
  fit <- unfitted_lavaan(one_factor_syntax, sources_data, ordered = TRUE)
  table <- lavaan::parTable(fit)
  table <- table[!table$op %in% c("|", "~1"), ]
  table$free[table$free > 0] <- seq_len(sum(table$free > 0))
  fit <- unfitted_lavaan(
    table, sources_data,
    ordered = sources_items, meanstructure = FALSE
  )
  expect_false("|" %in% lavaan::parTable(fit)$op)
  expect_named(ogive_model(fit)$codes, sources_items)
})

test_that("a lavaan fit of covariances gives them back", {
  covariances <- stats::cov(sources_data[c("y", "z", "u")])
  fit <- unfitted_lavaan(
    "y + z ~ u",
    sample.cov = covariances, sample.nobs = 120, meanstructure = FALSE
  )
  model <- expect_model_of(fit, fit)
  expect_equal(stats::cov(model$responses), covariances)
})

test_that("fits that lavaan 0.7 saved are read", {
  skip_if_not_installed("lavaan")
  for (saved in readRDS(test_path("fixtures", "lavaan-0.7.rds"))) {
    model <- suppressMessages(ogive_model(saved$fit))
    expect_equal(lavaan_differences(model, saved$description), character())
    written <- suppressMessages(do.call(ogive_model, saved$arguments))
    expect_equal(lavaan_differences(written, saved$description), character())
    expect_equal(model$responses, written$responses)
  }
})

test_that("semTools' syntax objects are read, under either parameterization", {
  skip_if_not_installed("semTools")
  for (parameterization in c("delta", "theta")) {
    arguments <- list(
      data = sources_data, ordered = sources_items, group = "group",
      parameterization = parameterization
    )
    object <- do.call(semTools::measEq.syntax, c(arguments, list(
      configural.model = one_factor_syntax,
      group.equal = c("thresholds", "loadings")
    )))
    text <- methods::selectMethod("as.character", class(object))(object)
    fit <- do.call(unfitted_lavaan, c(text, arguments))
    model <- expect_model_of(fit, object, sources_data, group = "group")
    expect_equal(model$options$parameterization, parameterization)
  }
})

test_that("a table that is typed by hand needs few columns", {
  table <- data.frame(
    lhs = "f", op = "=~", rhs = c("y", "z", "u"), free = c(0, 1, 1),
    ustart = c(2, NA, NA)
  )
  model <- ogive_model(table, sources_data)
  expect_equal(model$table$parameter[1:3], 0:2)
  expect_equal(model$table$value[1], 2)
})

test_that("a table that is no model is refused with the cause", {
  table <- data.frame(lhs = "y", op = "~", rhs = "u", free = 0, ustart = NA)
  build <- function(table) ogive_model(table, sources_data)
  expect_refusal(build(table), "y ~ u.*no value")
  expect_refusal(build(table[1:3]), "needs the columns")
  expect_refusal(build(cbind(table, rv = "s")), "cannot have random slopes")
  expect_refusal(build(replace(table, "lhs", "y; z")), "y; z.*lhs")
  expect_refusal(build(replace(table, "op", list(list(1:2)))), "plain")
})

test_that("lavaan's exploratory blocks come with their rotation", {
  data <- lavaan::HolzingerSwineford1939
  syntax <- "efa('a')*f + efa('a')*h =~ x1 + x2 + x3 + x4 + x5 + x6
             g =~ x7 + x8 + x9; g ~ f + h"
  shape <- function(model) {
    table <- model$table[order(model$table$name), ]
    ties <- match(table$parameter, unique(c(0, table$parameter)))
    list(table$name, ties, count_free(model), is_orthogonal_rule(model$options))
  }
  build <- function(...) suppressMessages(ogive_model(...))
  calls <- list(
    list(rotation = "oblimin"), list(rotation = "varimax"),
    list(group = "school", group.equal = "loadings")
  )
  for (call in calls) {
    theirs <- rlang::inject(lavaan::sem(
      syntax, data, !!!call,
      meanstructure = TRUE, se = "none", rotation.args = list(rstarts = 0)
    ))
    written <- rlang::inject(build(syntax, data, !!!call))
    expect_equal(shape(build(theirs)), shape(written))
    expect_equal(build(theirs)$options$rotation, written$options$rotation)
    from_table <- build(lavaan::parTable(theirs), data, group = call[["group"]])
    expect_equal(shape(from_table), shape(written))
  }
  fits <- lavaan::efa(data[7:12], 2, se = "none")
  expect_refusal(ogive_model(fits), "fits\\$nf2")
  expect_equal(count_free(build(fits$nf2)), 11 + 6 + 6)
})
