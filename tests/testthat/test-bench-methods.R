made_up_study <- function() {
  runs <- expand.grid(
    n = c(200L, 5000L), replication = 1:3, device = c("cpu", "gpu"),
    stringsAsFactors = FALSE
  )
  benchmark_table(lapply(seq_len(nrow(runs)), function(i) {
    c(runs[i, ], list(
      engine = "ogive", ncat = 5L, items_per_factor = 3L, type = runs$device[i],
      warmup_seconds = 0, sampling_seconds = runs$replication[i]^2,
      ess_bulk = 1234, rhat = 1.0041, warned = i == 1
    ))
  }))
}

test_that("print shows each run beside the time published for its device", {
  study <- made_up_study()
  study$error[2] <- "Out of {memory}.\nTry less."
  text <- paste(capture.output(print(study)), collapse = "\n")
  expect_match(text, "12 runs in 2 cells")
  expect_match(text, "cpu +1 +1 +89.8 +1,234 +1,234 +1.004\\*")
  expect_match(text, "gpu +3 +9 +3,338 ")
  expect_match(text, "on cpu, replication 1: Out of {memory}.", fixed = TRUE)
})

test_that("some columns, or no rows, print as a plain data frame", {
  expect_output(print(made_up_study()[c("n", "seconds")]), "n seconds")
  expect_output(print(made_up_study()[0, ]), "0 rows")
})

test_that("the plot has each device's median and the published times", {
  skip_if_not_installed("ggplot2")
  drawn <- function(...) sort(10^ggplot2::layer_data(plot(...), 2)$y)
  study <- made_up_study()
  expect_equal(drawn(study), c(4, 4, 4, 4, 89.79, 987.98, 3337.66))
  expect_equal(drawn(study, published = FALSE), rep(4, 4))
  withr::local_pdf(NULL)
  expect_silent(print(plot(study[1, ])))
  expect_refusal(plot(study[0, ]), "a run that finished")
})
