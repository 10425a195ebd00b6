# Fits with `device = "auto"` in a new process, on data that repay a fast GPU.
# `saved` is the checkpoint as it was when the device was given up.
fit_automatically <- function(driver, sample = 20) {
  skip_without_opencl()
  large <- factor_model(one_factor_data(200, rep(c(3, 2), 6)))
  in_new_process(function(model, par, large, sample, file) {
    found <- list()
    note <- function(message) {
      text <- gsub("\\s+", " ", conditionMessage(message))
      found$messages <<- c(found$messages, text)
      if (file.exists(file)) found$saved <<- readRDS(file)$run$draws
      invokeRestart("muffleMessage")
    }
    fit <- function(...) {
      suppressWarnings(ogive::ocfa(
        large, ...,
        n.chains = 2, burnin = 20, sample = sample, seed = 1, cores = 1,
        refresh = 0, control = list(method = "scores")
      ))
    }
    first <- withCallingHandlers(
      fit(checkpoint = file, checkpoint_seconds = 1e6),
      ogive_device = note
    )
    c(found, list(
      fit = first, cpu = fit(device = "cpu"),
      next_time = asNamespace("ogive")$choose_hardware("auto", 1, 1e8)$reason
    ))
  }, driver, large, sample, withr::local_tempfile())
}

test_that("a card that is slow in double precision is passed over", {
  found <- fit_automatically(faulty_driver("", "slow"))
  expect_match(found$messages, "CPU.*too slow.*192 GFLOP/s")
  expect_identical(found$fit$draws, found$cpu$draws)
})

test_that("a card that cannot start or is wrong leaves the fit to the CPU", {
  causes <- c(
    "no compiler" = "could not compile", "small memory" = "too little memory",
    "computes wrongly" = "different results"
  )
  for (fault in names(causes)) {
    found <- fit_automatically(faulty_driver(fault, "fast"))
    expect_match(utils::tail(found$messages, 1), causes[[fault]])
    expect_equal(found$fit$hardware$name, "cpu")
    expect_identical(found$fit$draws, found$cpu$draws)
  }
})

test_that("the CPU goes on from the draws of a card that fails in mid-fit", {
  found <- fit_automatically(faulty_driver("fails later", "fast"), 1000)
  expect_match(found$messages[1], "GPU to be faster")
  expect_match(found$messages[2], "Going on with the CPU.*error -5")
  expect_match(found$fit$hardware$reason, "failed")
  expect_match(found$next_time, "failed before")
  kept <- seq_len(nrow(found$saved))
  expect_true(length(kept) %in% 1:999)
  expect_identical(found$fit$draws[kept, , , drop = FALSE], found$saved)
  expect_equal(dim(found$fit$draws), dim(found$cpu$draws))
  expect_false("kernels" %in% timings(found$fit)$phase)
})

test_that("other work falls back once, and only under \"auto\"", {
  withr::defer(failed_devices$names <- NULL)
  tried <- 0
  work <- function(hardware) {
    if (hardware$opencl == 0) {
      return("done")
    }
    tried <<- tried + 1
    abort_device("It is {broken}.")
  }
  on <- function(device) {
    with_fallback(choose_hardware(device, 1, 1e8, 1, gpu_list(TRUE)), work)
  }
  expect_refusal(on("gpu"), "It is \\{broken\\}.*device = \"cpu\"")
  expect_message(expect_equal(on("auto"), "done"), "It is \\{broken\\}")
  expect_silent(expect_equal(on("auto"), "done"))
  expect_equal(tried, 2)
})
