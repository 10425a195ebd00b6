# More draws than one batch holds, each a little different.
scattered_draws <- function(model, count = 130) {
  free <- free_parameters(model)
  start <- model$table$value[model$table$parameter > 0]
  factors <- withr::with_seed(1, stats::runif(count * max(free), 0.98, 1.02))
  draws <- t(start * matrix(factors, max(free))[free, ])
  structure(draws, rows = seq_len(count))
}

for (device in c("cpu", "opencl")) {
  test_that(paste("a draw's result is the same in any batch on", device), {
    if (device == "opencl") skip_without_opencl()
    model <- crowded_model()
    draws <- scattered_draws(model)
    pass <- casewise_pass(model, draws)
    hardware <- choose_hardware(device, 2L)
    some <- c(1L, 2L, 128L, 130L)
    # From 128 samples on, each draw has sites of its own.
    for (samples in c(8L, 128L)) {
      run <- function(at) pass(c(1, 2, 20), at, samples, 1L, hardware, TRUE)
      together <- run(seq_len(nrow(draws)))
      expect_identical(together[, some], sapply(some, run))
      expect_false(anyDuplicated(together[1, ]) > 0)
    }
  })
}

test_that("one impossible draw in a batch is reported", {
  model <- crowded_model()
  draws <- scattered_draws(model, 3)
  draws[2, ] <- -draws[2, ]
  expect_error(
    casewise_pass(model, draws)(1:2, 1:3, 8L, 1L, choose_hardware()),
    "cannot be computed"
  )
})
