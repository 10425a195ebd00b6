answers <- survey_data()$x1

words <- c("never", "rarely", "sometimes", "often", "always")

with_item <- function(x) {
  data <- survey_data()
  data$x1 <- x
  ogive_model("f =~ x1 + x2 + x3", data, ordered = TRUE)
}

expect_coding <- function(x, codes, categories = answers) {
  model <- testthat::expect_silent(with_item(x))
  testthat::expect_equal(model$codes$x1, codes)
  parts <- c("responses", "table")
  testthat::expect_identical(model[parts], with_item(categories)[parts])
}

test_that("any coding gives the model of 1 to K, and is stored", {
  for (codes in list(0:4, c(1, 3, 5, 9, 11), -2:2, 1:5 * 10)) {
    expect_coding(codes[answers], codes)
  }
  expect_coding(ordered(words[answers], words), words)
  expect_coding(factor(words[answers], words), words)
  binary <- 1 + (answers > 2)
  expect_coding(binary == 2, c(FALSE, TRUE), binary)
  expect_coding(factor(c("no", "yes")[binary]), c("no", "yes"), binary)
  expect_coding(c("no", "Yes")[binary], c("no", "Yes"), binary)
})

test_that("blank text is missing", {
  binary <- replace(1 + (answers > 2), 1, NA)
  text <- replace(c("no", "yes")[binary], 1, "")
  expect_coding(text, c("no", "yes"), binary)
  expect_coding(factor(text), c("no", "yes"), binary)
})

test_that("two words get a message, unless they are no and yes", {
  expect_message(
    with_item(c("low", "high")[1 + (answers > 2)]), "x1 (high, low)",
    fixed = TRUE
  )
})

test_that("levels that R sorted as text are put right, and no others", {
  expect_coding(factor(as.character(answers + 7)), as.character(8:12))
  expect_coding(factor(as.character(answers - 3)), as.character(-2:2))
  padded <- replace(as.character(answers), which(answers == 3)[1], " 3")
  expect_coding(factor(padded), as.character(1:5))
  binary <- 1 + (answers > 2)
  expect_coding(factor(c("no", " yes")[binary]), c("no", "yes"), binary)
  expect_coding(ordered(answers, 5:1), as.character(5:1), 6 - answers)
})

test_that("a formula's rounding error does not make a code fractional", {
  expect_coding(answers * 0.1 * 10 + 1e-13, 1:5)
})

test_that("labelled columns go by code, without their missing values", {
  skip_if_not_installed("haven")
  ends <- c(always = 5, never = 1, refused = 99)
  incomplete <- replace(answers, 1:2, NA)
  x <- replace(answers, 1:2, c(99, -9))
  expect_coding(
    haven::labelled_spss(x, ends, na_values = 99, na_range = c(-9, -1)),
    1:5, incomplete
  )
  x <- replace(answers, 1:2, haven::tagged_na("a"))
  expect_coding(haven::labelled(x, ends), 1:5, incomplete)
  expect_warning(with_item(haven::labelled(pmin(x, 4), ends)), "x1 = 5")
})

test_that("text is refused, and alphabetical levels draw a warning", {
  expect_refusal(with_item(words[answers]), "x1.*\n.*ordered\\(x, levels")
  for (x in list(words[answers], paste(answers + 7, "days"))) {
    expect_warning(with_item(factor(x)), class = "ogive_alphabetical_levels")
  }
  expect_silent(with_item(factor(LETTERS[answers])))
  expect_silent(with_item(factor(paste(answers, words[answers]))))
})

test_that("stray codes are named with their item", {
  for (code in c(99, 8, 9, -9, -1)) {
    expect_warning(
      with_item(replace(answers, 1:3, code)), sprintf("x1 (%d)", code),
      fixed = TRUE
    )
  }
  expect_warning(with_item(ordered(replace(answers, 1, 99))), "x1 \\(99")
  expect_equal(stray_codes(c(0, 1, 97, 98, 99)), c(97, 98, 99))
  expect_length(stray_codes(c(-2, -1, 1, 2)), 0)
})

test_that("a column that looks continuous is refused with its values", {
  expect_refusal(with_item(replace(answers, 1, 2.5)), "x1.*2\\.5")
  expect_refusal(with_item(rep_len(1:36, 300)), "x1.*36 distinct.*1, 2, 3")
  expect_length(with_item(ordered(rep_len(1:36, 300)))$codes$x1, 36)
  expect_refusal(with_item(ordered(rep_len(1:51, 300))), "limit is 50")
})
