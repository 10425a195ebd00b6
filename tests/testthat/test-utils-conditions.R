test_that("conditions carry the package's classes", {
  expect_error(abort("no"), class = "ogive_error")
  expect_warning(warn("careful"), class = "ogive_warning")
  expect_message(inform("note"), class = "ogive_message")
})

test_that("braces in users' text are shown and not evaluated", {
  text <- "{1 + 1}"
  expect_error(abort("Bad {text}."), "Bad {1 + 1}.", fixed = TRUE)
  expect_warning(warn("Bad {text}."), "Bad {1 + 1}.", fixed = TRUE)
  expect_message(inform("Bad {text}."), "Bad {1 + 1}.", fixed = TRUE)
  expect_error(abort(c("Bad.", suggest("a", text))), text, fixed = TRUE)
})

test_that("long lists are cut short", {
  expect_equal(first_few(1:2), "1, 2")
  expect_equal(first_few(1:10, 2), "1, 2 and 8 more")
})

test_that("a name that is not valid text gets no nearest match", {
  expect_null(suggest(`Encoding<-`("\xff", "UTF-8"), "a"))
})
