test_that("warnings are noted and not shown", {
  expect_true(expect_silent(observe(warning("low ESS")))$warned)
  expect_false(expect_silent(observe(message("hello")))$warned)
})

test_that("CPU seconds include those of child processes", {
  skip_on_os("windows")
  spin <- "while (sum(proc.time()[1:2]) < 0.3) NULL"
  observed <- observe(
    system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(spin)))
  )
  expect_gte(observed$cpu_seconds, 0.29)
})

test_that("on OpenCL, kernels are compiled apart from the timed fit", {
  skip_without_opencl()
  study <- quick_study(
    devices = c("cpu", "opencl"), n.chains = 1, burnin = 5, sample = 10,
    control = list(method = "scores", replicates = 1)
  )
  expect_equal(study$error, c(NA_character_, NA))
  expect_equal(study$checksum[1], study$checksum[2])
  expect_equal(is.na(study$precompile_seconds), c(TRUE, FALSE))
  expect_gt(study$kernel_seconds[2], 0)
  expect_gt(study$transfer_seconds[2], 0)
})
