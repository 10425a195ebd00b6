fits <- identified_three_ways()

test_that("the smaller side is reversed, even when it is the marker", {
  expect_message(
    table <- omega_reliability(fits$reversed_marker), "summing: b",
    class = "ogive_reversed"
  )
  expect_equal(table$reversed, c("b", "b"))
  expect_equal(table, omega_reliability(fits$marker, reverse = "b"))
  opposite <- omega_reliability(fits$marker, reverse = c("a", "c", "d"))
  expect_equal(opposite$estimate, table$estimate)
  unkeyed <- omega_reliability(fits$marker, reverse = FALSE)
  expect_true(all(unkeyed$estimate < table$estimate - 0.2))
})

test_that("reversing an item equals fitting its reversed answers", {
  values <- coef(fits$marker)
  values[c("f=~b", "b|t1", "b|t2")] <- -values[c("f=~b", "b|t2", "b|t1")]
  expect_silent(table <- omega_reliability(fit_at(fits$marker$model, values)))
  expect_equal(
    table$estimate, omega_reliability(fits$marker, reverse = "b")$estimate
  )
})

test_that("the key holds when a factor is reflected in half of the draws", {
  values <- coef(fits$std_lv)
  reflected <- values * ifelse(grepl("=~", names(values)), -1, 1)
  fit <- fit_at(fits$std_lv$model, rbind(values, reflected))
  table <- suppressMessages(omega_reliability(fit))
  expect_equal(table$reversed, c("b", "b"))
  expect_equal(table$sd, c(0, 0))
})

test_that("the user's scales replace the factors' own", {
  table <- suppressMessages(omega_reliability(
    fits$marker,
    scales = list(pair = c("b", "a"), one = "c")
  ))
  expect_equal(table$scale, c("pair", "pair", "one", "one"))
  expect_equal(table$reversed, c("a", "a", "", ""))
  expect_equal(table$estimate[4], 1.5^2 / (1 + 1.5^2))
})

test_that("bad scales and keys, and models without a scale, are refused", {
  refuses <- function(pattern, ..., fit = fits$marker) {
    expect_refusal(omega_reliability(fit, ...), pattern)
  }
  refuses("different name", scales = c("a", "b"))
  refuses("different name", scales = list(c("a", "b")))
  refuses("only once", scales = list(s = c("a", "a")))
  refuses("\"f\" in `scales`", scales = list(s = "f"))
  refuses("\"B\" in `reverse`", reverse = "B")
  refuses("by their names", reverse = 2)
  refuses("\"reverse\"", reversed = "b")
  path <- fit_at(ogive_model("y ~ u; f =~ z", survey_data(20)))
  refuses("at least two items", fit = path)
  refuses("loads on a factor", scales = list(s = "y"), fit = path)
})
