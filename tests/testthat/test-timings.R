test_that("the phases of a fit add up to its total", {
  times <- timings(one_factor_fit())
  expect_equal(
    times$phase, c("setup", "warmup", "sampling", "diagnostics", "total")
  )
  expect_equal(unique(times$clock), "elapsed")
  expect_true(all(times$seconds > 0))
  expect_equal(sum(times$seconds[1:4]), times$seconds[5])
  expect_refusal(timings(1), "ocfa")
})
