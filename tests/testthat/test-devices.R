# Runs a function of a small model and its start in a new R process.
in_new_process <- function(f, env = character()) {
  skip_if_not_installed("callr")
  skip_if(
    is.null(utils::packageDescription("ogive")$Built), "ogive is not installed"
  )
  model <- factor_model(one_factor_data(40, c(3, 2, 2)))
  callr::r(
    f, list(model, start_point(model)),
    env = c(callr::rcmd_safe_env(), env), timeout = 120
  )
}

test_that("the list starts with the CPU, and names each device once", {
  skip_on_cran()
  devices <- ogive_devices()
  expect_s3_class(devices, c("ogive_devices", "data.frame"))
  expect_named(
    devices, c("name", "type", "platform", "driver", "units", "memory", "fp64")
  )
  expect_equal(devices$type == "cpu", seq_len(nrow(devices)) == 1)
  expect_equal(devices$driver[1], cpp_instruction_sets()[1])
  expect_equal(anyDuplicated(devices$name), 0)
  expect_output(print(devices), "cpu")
})

test_that("a loader with no driver is reported, and the CPU still works", {
  skip_without_opencl()
  skip_on_os(c("windows", "mac"))
  found <- in_new_process(function(model, par) {
    list(
      devices = ogive::ogive_devices(),
      auto = ogive::log_density(model, par, seed = 1, cores = 1)$log_lik,
      gpu = tryCatch(ogive::log_density(model, par, "gpu"), error = identity)
    )
  }, c(OCL_ICD_VENDORS = withr::local_tempdir(), OCL_ICD_FILENAMES = ""))
  expect_equal(found$devices$name, "cpu")
  expect_output(print(found$devices), "found no driver")
  expect_true(is.finite(found$auto))
  expect_refusal(stop(found$gpu), "found no driver")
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
