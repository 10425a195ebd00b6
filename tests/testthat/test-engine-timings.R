# The pauses only bound a phase from below, so no machine is too slow for these.
pause <- 0.1
after_pause <- function(value) {
  Sys.sleep(1.01 * pause)
  value
}

# A short fit warns of its ESS, during its diagnostics.
clocked <- function(code) {
  started <- now()
  fit <- withCallingHandlers(
    code,
    ogive_low_ess = after_pause,
    ogive_warning = function(w) invokeRestart("muffleWarning")
  )
  elapsed <- now() - started
  times <- timings(fit)
  c(as.list(stats::setNames(times$seconds, times$phase)), list(
    fit = fit, elapsed = elapsed
  ))
}

test_that("time is booked to the phase that spent it, and only once", {
  answers <- one_factor_answers()
  first <- clocked(ocfa(
    one_factor_syntax, after_pause(answers), TRUE,
    n.chains = 1, sample = 20, seed = 1, device = "cpu", cores = 1
  ))
  expect_equal(
    timings(first$fit)$phase,
    c("setup", "warmup", "sampling", "diagnostics", "total")
  )
  expect_equal(unique(timings(first$fit)$clock), "elapsed")
  expect_gt(min(first$setup, first$diagnostics), pause)
  expect_gt(min(first$warmup, first$sampling), 0)
  sampled <- first$warmup + first$sampling
  expect_gt(first$total, sampled + 2 * pause)
  expect_lte(first$total, first$elapsed)

  more <- clocked(extend_fit(after_pause(first$fit), cores = 1))
  expect_gt(more$setup, pause)
  expect_lte(more$total, more$elapsed + sampled)
})

test_that("a device's seconds are listed apart, and left out of the total", {
  table <- function(opencl) {
    hardware <- replace(choose_hardware("cpu"), "opencl", opencl)
    timing_table(c(a = 1, b = 2), c(kernels = 1.5), hardware)
  }
  expect_equal(table(1), data.frame(
    phase = c("a", "b", "total", "kernels"), seconds = c(1, 2, 3, 1.5),
    clock = c("elapsed", "elapsed", "elapsed", "device")
  ))
  expect_equal(table(0), table(1)[1:3, ])
  expect_refusal(timings(1), "ocfa")
})
