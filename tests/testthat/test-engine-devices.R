test_that("the list starts with the CPU, and names each device once", {
  skip_on_cran()
  devices <- ogive_devices()
  expect_s3_class(devices, c("ogive_devices", "data.frame"), exact = TRUE)
  expect_named(devices, c(
    "name", "type", "platform", "driver", "units", "memory", "fp64", "gflops",
    "measured"
  ))
  expect_equal(devices$type == "cpu", seq_len(nrow(devices)) == 1)
  expect_equal(devices$driver[1], cpp_instruction_sets()[1])
  expect_equal(anyDuplicated(devices$name), 0)
  expect_output(print(devices), "cpu")
})

test_that("a missing loader or driver is reported, and the CPU still works", {
  skip_without_opencl()
  skip_on_os(c("windows", "mac"))
  empty <- withr::local_tempdir()
  lacks <- list(
    "No OpenCL loader" = c(OGIVE_OPENCL_LIBRARY = file.path(empty, "none.so")),
    "found no driver" = c(OCL_ICD_VENDORS = empty, OCL_ICD_FILENAMES = "")
  )
  for (lack in names(lacks)) {
    found <- in_new_process(function(model, par) {
      list(
        devices = ogive::ogive_devices(),
        auto = ogive::log_density(model, par, seed = 1, cores = 1)$log_lik,
        gpu = tryCatch(ogive::log_density(model, par, "gpu"), error = identity)
      )
    }, lacks[[lack]])
    expect_equal(found$devices$name, "cpu")
    expect_output(print(found$devices), lack)
    expect_true(is.finite(found$auto))
    expect_refusal(stop(found$gpu), lack)
  }
})

test_that("the package is linked to neither OpenCL nor CLBlast", {
  skip_on_cran()
  skip_on_os(c("windows", "mac"))
  skip_unless_installed_here()
  loaded <- callr::r(function() {
    loadNamespace("ogive")
    readLines("/proc/self/maps")
  })
  expect_true(any(grepl("ogive.so", loaded, fixed = TRUE)))
  expect_false(any(grepl("libOpenCL|libclblast", loaded)))
})

test_that("only matrix products need CLBlast, and they say so", {
  skip_without_opencl()
  found <- in_new_process(function(model, par) {
    on_device <- function(...) ogive::log_density(model, ..., device = "opencl")
    list(
      density = on_device(par, method = "scores", seed = 1)$log_lik,
      augmented = tryCatch(
        on_device(0, method = "augmented"),
        error = identity
      ),
      benchmark = testthat::evaluate_promise(
        asNamespace("ogive")$benchmark_device("auto", NULL, 0, 0.1, 0, TRUE)
      ),
      devices = ogive::ogive_devices()
    )
  }, c(
    OGIVE_CLBLAST_LIBRARY = withr::local_tempfile(),
    R_USER_CONFIG_DIR = withr::local_tempdir()
  ))
  expect_true(is.finite(found$density))
  expect_refusal(stop(found$augmented), "needs CLBlast.*libclblast1")
  expect_match(found$benchmark$messages[1], "for want of CLBlast")
  rows <- found$benchmark$result
  expect_setequal(rows$test, c("launch", "transfer", "arithmetic"))
  expect_output(print(rows), "fp64 multiply-add")
  expect_equal(
    found$devices$gflops[found$devices$measured],
    rows$rate[rows$test == "arithmetic"]
  )
})

test_that("a fork after OpenCL and threads uses the CPU, or stops clearly", {
  skip_without_opencl()
  skip_on_os("windows")
  found <- in_new_process(function(model, par) {
    on <- function(device) {
      tryCatch(
        ogive::log_density(model, par, device, "scores", seed = 1, cores = 2),
        error = identity
      )
    }
    before <- lapply(c("cpu", "opencl"), on)
    children <- parallel::mclapply(c("auto", "opencl"), on, mc.cores = 2)
    list(before = before, children = children, after = on("opencl"))
  })
  expect_identical(found$children[[1]]$log_lik, found$before[[1]]$log_lik)
  expect_refusal(stop(found$children[[2]]), "fork")
  expect_equal(found$after$log_lik, found$before[[1]]$log_lik)
})

test_that("fits in forks of a process that has fitted do not hang", {
  skip_without_opencl()
  skip_on_os("windows")
  found <- in_new_process(function(model, par) {
    on <- function(device) {
      suppressWarnings(ogive::ocfa(
        model,
        n.chains = 2, burnin = 20, sample = 20, seed = 1, device = device,
        cores = 2, control = list(method = "scores")
      ))$draws
    }
    in_forks <- function() {
      parallel::mclapply(c("cpu", "auto"), on, mc.cores = 2)
    }
    threaded <- on("cpu")
    first <- in_forks()
    on("opencl")
    list(threaded = threaded, forked = c(first, in_forks()))
  })
  expect_identical(found$forked, rep(list(found$threaded), 4))
})

test_that("a platform with no devices is reported", {
  skip_without_opencl()
  devices <- in_new_process(
    function(model, par) ogive::ogive_devices(), faulty_driver("no device")
  )
  expect_equal(devices$name, "cpu")
  expect_output(print(devices), "reports no device")
})

test_that("a GPU without double precision is passed over, with the reason", {
  skip_without_opencl()
  found <- in_new_process(function(model, par) {
    fit <- function(...) tryCatch(ogive::ocfa(model, ...), condition = identity)
    list(auto = fit(n.chains = 100, cores = 1), gpu = fit(device = "gpu"))
  }, faulty_driver("single precision", "fast"))
  expect_match(conditionMessage(found$auto), "CPU.*no double precision")
  expect_refusal(stop(found$gpu), "no double precision")
})

test_that("a fit too large for the device is refused before it starts", {
  skip_without_opencl()
  error <- in_new_process(function(model, par) {
    tryCatch(ogive::ocfa(model, device = "opencl"), error = identity)
  }, faulty_driver("small memory"))
  expect_refusal(stop(error), "persons need .* which has")
})

test_that("a device that fails in mid-fit is an error, and the CPU goes on", {
  skip_without_opencl()
  file <- withr::local_tempfile()
  found <- in_new_process(function(model, par, file) {
    on <- function(device, sample) {
      suppressWarnings(ogive::ocfa(
        model,
        n.chains = 2, burnin = 20, sample = sample, seed = 1, device = device,
        cores = 2, control = list(method = "scores"), checkpoint = file,
        checkpoint_seconds = 0
      ))
    }
    on("cpu", 3)
    error <- tryCatch(on("opencl", 1e5), error = identity)
    saved <- readRDS(file)$run$draws
    again <- tryCatch(on("opencl", 1e5), error = identity)
    fit <- on("cpu", nrow(saved) + 10)
    list(errors = list(error, again), saved = saved, draws = fit$draws)
  }, faulty_driver("fails later"), file)
  for (error in found$errors) expect_refusal(stop(error), "device failed in")
  kept <- seq_len(nrow(found$saved))
  expect_gt(length(kept), 0)
  expect_identical(found$draws[kept, , , drop = FALSE], found$saved)
  expect_equal(nrow(found$draws), length(kept) + 10)
})
