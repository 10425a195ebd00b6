mock_devices <- function(name = character(), type = "gpu", fp64 = TRUE,
                         units = 8L, opencl = "ready") {
  devices <- cpu_device()[rep(1, 1 + length(name)), ]
  devices$name[-1] <- name
  devices$type[-1] <- type
  devices$fp64[-1] <- fp64
  devices$units[-1] <- units
  structure(devices, opencl = opencl)
}

chosen <- function(device, devices, answers = 1e8) {
  choose_hardware(device, 2L, answers, 4L, devices)
}

several <- mock_devices(
  c("emulator", "single", "small", "large"), c("opencl", "gpu", "gpu", "gpu"),
  fp64 = c(TRUE, FALSE, TRUE, TRUE), units = c(500L, 400L, 8L, 100L)
)

test_that("a request gets the first such device with double precision", {
  expect_equal(chosen("gpu", several)$name, "small")
  expect_equal(chosen("gpu", several)$opencl, 3)
  expect_equal(chosen("opencl", several)$name, "small")
  expect_equal(chosen("opencl", several[1:3, ])$name, "emulator")
  expect_equal(chosen("large", several)$opencl, 4)
  expect_equal(chosen("cpu", several)$opencl, 0)
})

test_that("\"auto\" takes the largest GPU, or the CPU and says why", {
  expect_equal(chosen("auto", several)$name, "large")
  expect_cpu <- function(hardware, reason) {
    expect_equal(hardware$opencl, 0)
    expect_match(hardware$reason, reason)
  }
  expect_cpu(chosen("auto", several, answers = 100), "too small")
  expect_cpu(chosen("auto", several[1:2, ]), "no GPU")
  expect_cpu(chosen("auto", several[1:3, ]), "no double precision")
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
  remedies <- c(
    `not built` = "install ogive again", `no driver` = "no driver",
    `no device` = "reports no device", forked = "fork"
  )
  for (status in names(remedies)) {
    devices <- mock_devices(opencl = status)
    expect_refusal(chosen("gpu", devices), remedies[[status]])
  }
})
