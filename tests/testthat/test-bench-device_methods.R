made_up_benchmark <- function(host = 0.5, error = 1e-15) {
  structure(
    data.frame(
      test = c("launch", "transfer", "product", "product", "product"),
      case = c("empty kernel", transfer_cases[1], rep("AB (2, 3, 4)", 3)),
      method = c("ogive", "ogive", "CLBlast", "ogive", "host"),
      seconds = c(2e-5, 3e-3, 0.02, 1e-3, host), rate = c(NA, 10, 1, 20, 0.04),
      unit = c(NA, "GB/s", rep("GFLOP/s", 3)),
      transfer = c(NA, NA, 0.01, 0.01, NA), compilation = c(1, 0, 2, 0.5, NA),
      error = c(NA, NA, 0, error, NA)
    ),
    class = c("ogive_device_benchmark", "data.frame"), format_version = 1L,
    hardware = list(name = "Card", type = "gpu", driver = "1", blas = "blas")
  )
}

printed_benchmark <- function(x) {
  gsub("\\s+", " ", paste(utils::capture.output(print(x)), collapse = " "))
}

test_that("printing speaks of the driver, the transfers and the model", {
  text <- printed_benchmark(made_up_benchmark())
  expect_match(text, "Driver: every result matches .* 20 us.* 50,000 calls")
  expect_match(text, "Compiling took 3.5 s")
  expect_match(text, "Transfers: .* in 1 of 1 cases")
  expect_match(text, "Model: .* 500 times .* timings\\(fit\\)")
  expect_match(
    printed_benchmark(made_up_benchmark(host = 1e-4)), "suspect the device"
  )
})

test_that("printing calls out wrong results, NaN among them", {
  for (error in c(1e-6, NaN)) {
    expect_match(
      printed_benchmark(made_up_benchmark(error = error)),
      "WRONG RESULTS for AB (2, 3, 4)",
      fixed = TRUE
    )
  }
})

test_that("subsets print without conclusions", {
  x <- made_up_benchmark()
  for (part in list(x[3:4, ], x[c("case", "seconds")], x[0, ])) {
    expect_false(grepl("Driver:", printed_benchmark(part)))
  }
})

test_that("the plot shows every time, and the transfers beside them", {
  skip_if_not_installed("ggplot2")
  x <- made_up_benchmark()
  drawn <- ggplot2::layer_data(plot(x))
  expect_equal(sort(10^drawn$x), sort(c(x$seconds, 0.01)))
})

test_that("durations take the unit that suits them", {
  expect_identical(
    format_duration(c(1.234e-5, 0.0009999, 0.25, 1234)),
    c("12.3 us", "1 ms", "250 ms", "1,230 s")
  )
})
