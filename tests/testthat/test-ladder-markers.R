# Is a fit replaced, whose factor's log SD has about this posterior SD?
is_refitted <- function(syntax, noise, ...) {
  data <- grouped_items(rep(2, 6))
  build <- function(...) ogive_model(syntax, data, group = "group", ...)
  fit <- fit_at(build(...), local({
    values <- rbind(start_of(build(...)))[c(1, 1, 1), ]
    values[, "f~~f.g2"] <- exp(2 * noise * -1:1)
    values
  }))
  unmarked <- function() build(std.lv = TRUE)
  identical(unmarked_fit(fit, function(model) "refitted", unmarked), "refitted")
}

six_items <- "f =~ x1 + x2 + x3 + x4 + x5 + x6"

test_that("a fit is replaced if the default priors pull its marker", {
  expect_true(is_refitted(six_items, 0.21))
  expect_false(is_refitted(six_items, 0.19))
  expect_false(is_refitted(six_items, 0.5, std.lv = TRUE))
  expect_false(is_refitted(six_items, 0.5, dp = c(lambda = "normal(1, 1)")))
})

test_that("a fit is kept if `std.lv` would change its model", {
  expect_false(is_refitted(sub("x1", "1*x1", six_items), 0.5))
  two <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6"
  expect_true(is_refitted(c(two, "g ~ f"), 0.6))
  expect_false(is_refitted(c(two, "g ~ c(b, b)*f"), 0.6))
  expect_false(is_refitted(c(two, "g ~ 0.5*f"), 0.6))
})
