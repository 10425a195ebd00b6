test_that("stored data are read back to the same responses, codes and groups", {
  data <- survey_data(40)[80:1, ]
  data$x1 <- ordered(letters[data$x1], c("e", "d", "none", "c", "b", "a"))
  data$x2 <- structure(data$x2 - 1, labels = c(top = 5), class = "labelled")
  data$x3 <- data$x3 > 2
  data$x4 <- ifelse(data$x4 > 2, "yes", "no")
  data$u <- factor(data$u > 0, c(TRUE, FALSE), c("young", "old"))
  data$v <- data$v > 0
  data[2, c("x1", "x2", "x3", "x4", "x5", "y")] <- NA
  read <- function(data, ...) {
    suppressMessages(suppressWarnings(ogive_model(
      "f =~ x1 + x2 + x3 + x4 + x5 + y; f ~ u + v", data, "x2",
      group = "group", ...
    )))
  }
  plain <- read(data)
  expect_equal(plain$codes$x2, 0:5)
  expect_identical(read(stored_data(plain)), plain)

  scaled <- read(data, std.ov = TRUE, group.label = c("north", "south"))
  restored <- stored_data(scaled)
  expect_equal(restored, stored_data(plain), tolerance = 1e-14)
  expect_identical(restored$x5, as.double(data$x5))
})
