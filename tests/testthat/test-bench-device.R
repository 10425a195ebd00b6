small_benchmark <- function(device = "opencl") {
  # No length divides the prime 2003, so its split has a remainder. The first
  # is not split, the next three are by our kernel, and the rest by CLBlast.
  shapes <- data.frame(
    m = c(40, 2, 5, 3, 17, 19, 20), n = c(40, 32, 3, 7, 20, 18, 17),
    k = c(40, rep(c(2003, 2003, 2056), 2)),
    transpose_a = c(FALSE, rep(c(FALSE, TRUE, FALSE), 2)),
    transpose_b = c(FALSE, rep(c(FALSE, FALSE, TRUE), 2))
  )
  benchmark_device(device, shapes, side = 70, megabytes = 0.1, seconds = 0)
}

test_that("the device's products and Cholesky factor match the host's", {
  skip_without_opencl()
  withr::local_seed(2)
  stream <- .Random.seed
  result <- small_benchmark()
  expect_identical(.Random.seed, stream)
  expect_s3_class(result, c("ogive_device_benchmark", "data.frame"), TRUE)
  expect_identical(attr(result, "format_version"), current_format)
  expect_true(attr(result, "hardware")$name %in% ogive_devices()$name)
  expect_identical(
    c(table(result$test)[unique(result$test)]),
    c(launch = 1L, transfer = 4L, arithmetic = 1L, Cholesky = 2L, product = 21L)
  )
  compared <- result$test %in% c("Cholesky", "product") &
    result$method != "host"
  expect_lt(max(result$error[compared]), 1e-13)
  expect_true(all(result$transfer[compared] > 0))
  expect_true(all(result$seconds[result$method != "host"] > 0))
  expect_output(print(result), "every result matches")
})

test_that("a wrong result on the device shows in its error", {
  time <- function(result) {
    list(seconds = 1, compilation = 0, work = 1, result = result)
  }
  rows <- comparison_rows(
    list(time(c(1, -4)), time(c(2, -4))), time(c(1, -4)), "product", "case",
    c("CLBlast", "ogive"), 4
  )
  expect_identical(rows$error, c(0, 0.25, NA))
})

test_that("the benchmark needs an OpenCL device", {
  expect_refusal(ogive_benchmark_device("cpu"), "must be an OpenCL device")
  expect_refusal(ogive_benchmark_device(1), "must be one string")
})
