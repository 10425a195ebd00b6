mock_devices <- function(name = character(), type = "gpu", fp64 = TRUE,
                         gflops = 30000, opencl = "ready") {
  devices <- cpu_device()[rep(1, 1 + length(name)), ]
  devices$name[-1] <- name
  devices$type[-1] <- type
  devices$fp64[-1] <- fp64
  devices$gflops[-1] <- gflops
  structure(devices, opencl = opencl)
}

chosen <- function(device, devices, answers = 1e8) {
  choose_hardware(device, 2L, answers, 4L, devices)
}

several <- mock_devices(
  c("emulator", "single", "small", "large"), c("opencl", "gpu", "gpu", "gpu"),
  fp64 = c(TRUE, FALSE, TRUE, TRUE), gflops = c(9e4, 8e4, 2e3, 3e4)
)

test_that("a request gets the first such device with double precision", {
  expect_equal(chosen("gpu", several)$name, "small")
  expect_equal(chosen("gpu", several)$opencl, 3)
  expect_equal(chosen("opencl", several)$name, "small")
  expect_equal(chosen("opencl", several[1:3, ])$name, "emulator")
  expect_equal(chosen("large", several)$opencl, 4)
  expect_equal(chosen("cpu", several)$opencl, 0)
})

test_that("\"auto\" takes the fastest GPU, or the CPU and says why", {
  expect_equal(chosen("auto", several)$name, "large")
  expect_cpu <- function(hardware, reason) {
    expect_equal(hardware$opencl, 0)
    expect_match(hardware$reason, reason)
  }
  expect_cpu(chosen("auto", several, answers = 100), "too small")
  expect_cpu(chosen("auto", several[1:2, ]), "no GPU")
  expect_cpu(chosen("auto", several[1:3, ]), "no double precision")
  expect_cpu(chosen("auto", mock_devices("card", gflops = NA)), "not known")
  slow <- mock_devices("card", gflops = 500)
  expect_cpu(chosen("auto", slow), "too slow.*500 GFLOP/s, by its properties")
  slow$measured <- TRUE
  expect_match(chosen("auto", slow)$reason, "faster.*by its saved benchmark")
  expect_cpu(chosen("auto", slow, answers = 5000), "too small")
  expect_equal(chosen("auto", several, answers = 5000)$name, "large")
})

test_that("one large cluster keeps a two-level model on the CPU", {
  data <- one_factor_data(2000, rep(3, 4))
  factor <- paste("=~", paste(names(data), collapse = " + "))
  device_for <- function(school) {
    model <- ogive_model(
      c("level: 1", paste("w", factor), "level: 2", paste("b", factor)),
      cbind(data, school), names(data),
      cluster = "school"
    )
    chosen("auto", several, parallel_answers(model))$name
  }
  expect_equal(device_for(rep(1:1000, 2)), "large")
  expect_equal(device_for(c(rep(1, 100), 2:1901)), "cpu")
})

test_that("work on the CPU does not look for devices", {
  expect_equal(chosen("cpu", stop("looked"))$name, "cpu")
  expect_equal(chosen("auto", stop("looked"), answers = 100)$name, "cpu")
})

test_that("precision is never lowered", {
  expect_refusal(chosen("single", several), "single.*no double precision")
  expect_refusal(chosen("gpu", several[1:3, ]), "no double precision")
})

test_that("a wrong device is refused with the valid names", {
  expect_refusal(chosen("larg", several), "larg.*cpu.*emulator.*large")
  expect_refusal(chosen(c("cpu", "gpu"), several), "one string")
  expect_refusal(chosen(NA_character_, several), "one string")
})

test_that("a refusal says which piece of OpenCL is missing", {
  skip_on_os(c("windows", "mac"))
  remedies <- c(
    `no loader` = "ocl-icd-libopencl1", `no driver` = "no driver",
    `no device` = "reports no device", forked = "fork"
  )
  for (status in names(remedies)) {
    devices <- mock_devices(opencl = status)
    expect_refusal(chosen("gpu", devices), remedies[[status]])
  }
})

test_that("the advice suits the operating system", {
  for (status in c("no loader", "no driver")) {
    none <- mock_devices(opencl = status)
    expect_match(opencl_problem(none, "Windows"), "graphics driver")
    expect_match(opencl_problem(none, "Darwin"), "CPU is the fast device")
  }
  expect_match(opencl_problem(several[1:3, ], "Darwin"), "nothing to install")
  for (system in c("Linux", "Windows", "Darwin")) {
    expect_length(opencl_problem(several, system), 0)
  }
})
