answers <- identification_data(4)[1:4]
lacking <- function(code, data = answers) {
  data$x4[data$x4 == code] <- if (code == 1) 2 else code - 1
  data
}
both <- "x3 + x4 | a*t1 + b*t2"
tied_model <- function(data, ties = both, ...) {
  suppressMessages(withCallingHandlers(
    ogive_model(c("f =~ x1 + x2 + x3 + x4", ties), data, TRUE, ...),
    ogive_empty_category = function(w) invokeRestart("muffleWarning")
  ))
}

test_that("a tied item gets the lowest, middle or top code that it lacks", {
  for (code in c(1, 3, 4)) {
    data <- lacking(code)
    expect_warning(
      model <- ogive_model(
        "f =~ x1 + x2 + x3 + x4; x3 + x4 | a*t1 + b*t2 + c*t3", data, TRUE
      ),
      paste0("x4 = ", code, ".*tied"),
      class = "ogive_empty_category"
    )
    expect_equal(model$codes$x4, 1:4)
    expect_equal(model$responses[, "x4"], data$x4)
  }
  expect_equal(tied_model(lacking(1), NULL)$codes$x4, 2:4)
})

test_that("every way to write a tie shares the categories", {
  data <- cbind(lacking(1), g = c("a", "b"))
  codes <- function(...) tied_model(data, ...)$codes$x4
  expect_equal(codes("x4 | equal('x3 | t1')*t1"), 1:4)
  expect_equal(codes("x3 | label('x4|t2')*t2"), 1:4)
  expect_equal(codes("x3 | a*t1; x4 | b*t1; a == b"), 1:4)
  expect_equal(codes(both, wiggle = c("a", "b")), 1:4)
  expect_equal(codes("x3 | c(a, b)*t1; x4 | c(c, a)*t1", group = "g"), 1:4)
  expect_equal(codes("x4 | c(a, a)*t1", group = "g"), 2:4)
})

test_that("items that each lack a code get all of them, through other items", {
  data <- transform(lacking(1), x2 = pmin(x2, 3), x3 = pmin(x3, 3))
  model <- tied_model(data, "x2 + x3 | a*t1; x3 + x4 | b*t2")
  expect_equal(unname(model$codes[2:4]), rep(list(1:4), 3))
})

test_that("ties between different numbers keep each item's own categories", {
  model <- tied_model(lacking(1), "x3 | a*t2 + b*t3; x4 | a*t1 + b*t2")
  expect_equal(model$codes$x4, 2:4)
})

test_that("factors, text and numbers are shared alike", {
  data <- lacking(2)
  expected <- tied_model(data)[c("responses", "table")]
  words <- c("never", "rarely", "often", "always")
  worded <- function(x) droplevels(ordered(words[x], words))
  forms <- list(
    transform(data, x3 = worded(x3), x4 = worded(x4)),
    transform(data, x3 = ordered(x3)), transform(data, x4 = factor(x4)),
    transform(data, x4 = as.character(x4))
  )
  for (form in forms) {
    expect_equal(tied_model(form)[c("responses", "table")], expected)
  }
  data <- forms[[1]]
  data$x4 <- ifelse(answers$x4 > 2, "always", "never")
  expect_equal(tied_model(data)$responses[, "x4"], 1 + 3 * (answers$x4 > 2))
})

test_that("a tied item may be constant, if that is allowed", {
  data <- transform(answers, x4 = 2)
  expect_equal(tied_model(data, allow_constant = TRUE)$codes$x4, 1:4)
  expect_refusal(tied_model(data), "constant")
})

test_that("items on different scales are matched by place", {
  expect_silent(model <- tied_model(transform(answers, x4 = 10 * x4)))
  expect_equal(model$codes$x4, 10 * 1:4)
  unlike <- list(
    10 * lacking(1)$x4, 2 * answers$x4 - 1, ordered(answers$x4, 4:1)
  )
  for (x4 in unlike) {
    data <- replace(answers, "x4", list(x4))
    expect_warning(
      model <- tied_model(data), "x3 \\(1, 2, 3, 4\\)",
      class = "ogive_different_codes"
    )
    expect_length(model$codes$x4, length(unique(x4)))
  }
})

test_that("codes have a union only where their orders settle it", {
  expect_equal(code_union(list(c(1, 2, 4), c(1, 3, 4))), 1:4)
  expect_equal(code_union(list(c("b", "a"), c("a", "c"))), c("b", "a", "c"))
  expect_null(code_union(list(c("a", "b", "d"), c("a", "c", "d"))))
  expect_null(code_union(list(c("a", "b"), c("b", "a"))))
  expect_null(code_union(list(1:2, NULL)))
  expect_null(code_union(list(1:40, 11:51)))
})

test_that("new data may use a shared code, which goes when the tie does", {
  for (data in list(lacking(1), transform(lacking(1), x4 = ordered(x4)))) {
    fit <- short_fit(
      c("f =~ x1 + x2 + x3 + x4", both), data, TRUE,
      chains = 1, burnin = 20, sample = 10
    )
    new <- with_newdata(fit$model, data.frame(x4 = 1:4))
    expect_equal(new$responses[, "x4"], 1:4)
    expect_identical(tied_model(stored_data(fit$model)), fit$model)
    untied <- update(fit, "f =~ x1 + x2 + x3 + x4", do.fit = FALSE)
    expect_equal(untied$codes, tied_model(data, NULL)$codes)
  }
})
