test_that("a tail is the prior's only if a narrower prior would cut it", {
  led <- function(...) {
    model <- ogive_model(one_factor_syntax, one_factor_answers(), TRUE, ...)
    z <- stats::qnorm(stats::ppoints(1000))
    draws <- cbind("f=~x2" = 1 + z / 4, "f=~x3" = -exp(1 + z), "f=~x4" = 30 + z)
    model$table$name[prior_led_loadings(model, draws)]
  }
  expect_equal(led(), "f=~x3")
  expect_length(led(dp = c(lambda = "normal(0,5)")), 0)
})

test_that("a marker is weak only beside a stronger item", {
  weak <- function(variance, loading, syntax = one_factor_syntax) {
    model <- ogive_model(syntax, one_factor_answers(), TRUE)
    free <- model$table[model$table$parameter > 0, ]
    values <- ifelse(free$op == "=~", loading, variance)
    markers <- describe_markers(model, rbind(setNames(values, free$name)))
    markers$name[is_weak_marker(c(markers, list(unpulled = markers$size)))]
  }
  expect_equal(weak(0.01, -10), "f=~x1")
  expect_length(weak(0.01, 1), 0)
  expect_length(weak(1, 10), 0)
  expect_length(weak(0.01, 10, "f =~ x1 + 1*x2 + x3 + x4"), 0)
})

test_that("a marker that the priors pull is blamed on them, with the size", {
  syntax <- paste("f =~", paste0("x", 1:20, collapse = " + "))
  data <- one_factor_data(200, rep(2, 20), loading = 0.75)
  fit <- function(...) short_fit(syntax, data, TRUE, sample = 150, ...)
  marker <- function(fit) standardized(fit)$estimate[1]
  pulled <- fit()
  neutral <- fit(dp = "neutral")
  said <- attr(pulled, "warnings")
  expect_null(said$ogive_weak_marker)
  expect_match(said$ogive_pulled_marker, "priors, not the data.*\"neutral\"")
  sizes <- regmatches(
    said$ogive_pulled_marker, gregexpr("0\\.\\d\\d", said$ogive_pulled_marker)
  )
  expect_lt(
    max(abs(as.numeric(sizes[[1]]) - c(marker(neutral), marker(pulled)))), 0.04
  )
  expect_gt(marker(neutral) - marker(pulled), 0.2)
  expect_false(any(grepl("marker", names(attr(neutral, "warnings")))))
})

test_that("many persons and few items leave a marker in peace", {
  fit <- short_fit(one_factor_syntax, one_factor_answers(1000), TRUE)
  expect_false(any(grepl("marker", names(attr(fit, "warnings")))))
})
