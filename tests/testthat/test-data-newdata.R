coded_data <- function() {
  data <- survey_data(20)[c("x1", "x2", "x3", "y", "u", "group")]
  data$x1 <- ordered(data$x1 %% 3, 2:0, c("top", "mid", "low"))
  data$x2 <- data$x2 > 3
  data$x3 <- 10 + 2 * (data$x3 %% 3)
  data$u <- factor(ifelse(data$u > 0, "yes", "no"))
  data$y[2] <- NA
  data
}

coded_model <- function(...) {
  suppressMessages(ogive_model(
    "f =~ x1 + x2 + x3 + y; f ~ u", coded_data(), "x3",
    group = "group", ...
  ))
}

test_that("rows go to the users' codes and back unchanged", {
  for (model in list(coded_model(), coded_model(std.ov = TRUE))) {
    decoded <- decode_rows(model)
    expect_equal(
      decoded[c("x1", "x2", "x3", "y", "u")], coded_data()[1:5],
      ignore_attr = "row.names"
    )
    expect_equal(with_newdata(model, decoded), model)
  }
})

test_that("new rows are read by the fitted codes, whatever their own levels", {
  model <- coded_model()
  row <- data.frame(
    x1 = factor("low"), x2 = 1, x3 = "12", y = NA, u = "yes", group = "south"
  )
  read <- with_newdata(model, row)
  expect_equal(read$responses[1, ], c(y = NA, x1 = 3, x2 = 2, x3 = 2, u = 1))
  expect_identical(read$group, 2L)
})

test_that("what cannot be read is named", {
  model <- coded_model()
  read <- function(...) persons_to_score(model, transform(coded_data(), ...))
  expect_refusal(read(x3 = 99), "\"x3\".*99.*10, 12, 14")
  expect_refusal(read(group = "east"), "east.*north, south")
  expect_refusal(read(u = NA), "missing values in u")
  expect_refusal(read(group = NA), "missing values in group")
  expect_refusal(read(u = NULL), "\"u\" is not a column of `newdata`")
  expect_refusal(read(y = "a"), "was numeric")
  expect_refusal(persons_to_score(model, 1:3), "`newdata` must be a data frame")
  expect_refusal(read(x1 = NULL, x2 = NULL, x3 = NULL, y = NULL), "none of")
  expect_message(read(x2 = NULL), "count as missing: x2")
})
