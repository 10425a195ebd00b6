#' Resolve the `device` and `cores` arguments
#'
#' @param device String, as [ogive_devices()] describes.
#' @param answers Number: persons times items.
#' @param chains Integer: how many chains will run.
#' @param devices An `ogive_devices` data frame. It is read only if needed, so
#'   work on the CPU loads no driver.
#' @return A list of the device's `name`, `type`, `driver` and `memory`, the
#'   `reason` for choosing it and whether that was `automatic`, and for
#'   `src/convert.cpp` its `opencl` number (0 for the CPU), the host's
#'   `vectors`, the `threads` and the folder of `kernels`.
#' @noRd
choose_hardware <- function(device = "cpu", cores = 1L, answers = 0,
                            chains = 1L, devices = ogive_devices()) {
  if (!rlang::is_string(device) || !is_utf8(device)) {
    abort("{.arg device} must be one string, such as {.val cpu} or {.val gpu}.")
  }
  choice <- switch(device,
    cpu = list(row = 1L, reason = "requested"),
    auto = automatic_device(answers, chains, cores, devices),
    list(row = requested_device(device, devices), reason = "requested")
  )
  chosen <- if (choice$row == 1L) cpu_device() else devices[choice$row, ]
  list(
    name = chosen$name, type = chosen$type, driver = chosen$driver,
    memory = chosen$memory, reason = choice$reason,
    automatic = device == "auto", opencl = choice$row - 1L,
    vectors = cpp_instruction_sets()[1], threads = as.integer(cores),
    kernels = enc2native(
      system.file("kernels", package = "ogive", mustWork = TRUE)
    )
  )
}

#' Find the OpenCL device that the user asked for
#'
#' @inheritParams choose_hardware
#' @return Its row in `devices`.
#' @noRd
requested_device <- function(device, devices) {
  rows <- switch(device,
    gpu = which(devices$type == "gpu"),
    opencl = c(which(devices$type == "gpu"), which(devices$type == "opencl")),
    which(devices$name == device)
  )
  if (length(rows) == 0) {
    abort(c(
      "No device matches {.val {device}}.",
      i = "{.arg device} can be {.val auto} or one of {.val {devices$name}}.",
      i = opencl_problem(devices)
    ))
  }
  if (!any(devices$fp64[rows])) {
    abort(c(
      "{.val {devices$name[rows[1]]}} has no double precision.",
      i = "ogive never lowers its precision; use {.code device = \"cpu\"}."
    ))
  }
  rows[devices$fp64[rows]][1]
}

#' Choose between the CPU and a GPU
#'
#' @inheritParams choose_hardware
#' @return A list of the `row` in `devices` and the `reason`.
#' @noRd
automatic_device <- function(answers, chains, cores, devices) {
  cpu <- function(reason) list(row = 1L, reason = reason)
  # Times are in units of one core's work on one answer.
  work <- answers * chains
  launch <- 4000
  small <- cpu("the data are too small to repay a GPU's latency")
  if (work / cores < launch) {
    return(small)
  }
  gpus <- devices$type == "gpu"
  needs <- list(
    "no GPU is available" = gpus,
    "the GPU has no double precision" = devices$fp64,
    "the GPU has failed before" = !devices$name %in% failed_devices$names,
    "the GPU's speed in double precision is not known" = !is.na(devices$gflops)
  )
  for (lack in names(needs)) {
    gpus <- gpus & needs[[lack]]
    if (!any(gpus)) {
      return(cpu(lack))
    }
  }
  worth <- ifelse(gpus, cores_worth(devices), 0)
  row <- which.max(worth)
  rate <- sprintf(
    "(%s GFLOP/s, by its %s)", format(signif(devices$gflops[row], 3)),
    if (devices$measured[row]) "saved benchmark" else "properties"
  )
  if (worth[row] <= cores) {
    return(cpu(paste("the GPU is too slow in double precision", rate)))
  }
  if (work / cores < launch + work / worth[row]) {
    return(small)
  }
  list(row = row, reason = paste(
    "the data are large enough for the GPU to be faster", rate
  ))
}

#' How many of the CPU's cores each device is taken to equal on large data
#'
#' An H200 equals 160 cores with AVX-512, which is one for each 200 GFLOP/s of
#' its arithmetic. A rate that was not measured is discounted.
#'
#' @inheritParams choose_hardware
#' @noRd
cores_worth <- function(devices) {
  devices$gflops / ifelse(devices$measured, 200, 300)
}
