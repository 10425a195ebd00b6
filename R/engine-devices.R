#' List the devices that can fit a model
#'
#' The first row is always the CPU. The others are OpenCL devices, which need a
#' build of ogive with OpenCL and a driver from the device's maker. If there are
#' none, printing the list says which piece is missing.
#'
#' @section Choosing a device:
#' Functions that compute take a `device` argument:
#' * `"cpu"`: the processor's widest vector instructions, on `cores` threads.
#' * `"gpu"`: the first GPU that has double precision.
#' * `"opencl"`: that GPU, or else any OpenCL device with double precision.
#' * a `name` from this list.
#' * `"auto"`: a GPU if there is one and the data are large enough for it to be
#'   faster, otherwise the CPU. A fit records the choice and its reason.
#'
#' Precision is never lowered. An OpenCL driver does not survive `fork()`, so in
#' a forked child of a process that has used OpenCL, as under
#' [parallel::mclapply()], `"auto"` takes the CPU and a demand for a device is
#' an error.
#'
#' @return A data frame of class `ogive_devices`, with each device's `name`,
#'   `type` (`"cpu"`, `"gpu"`, or `"opencl"` for any other OpenCL device),
#'   `platform`, `driver` (for the CPU, its vector instructions), compute
#'   `units`, `memory` in bytes, and whether it has double precision, `fp64`.
#' @examplesIf interactive()
#' ogive_devices()
#' @export
ogive_devices <- function() {
  found <- cpp_devices()
  rows <- lapply(found$devices, function(device) {
    device$type <- if (device$gpu) "gpu" else "opencl"
    data.frame(device[names(cpu_device())])
  })
  devices <- do.call(rbind, c(list(cpu_device()), rows))
  devices$name <- make.unique(trimws(devices$name), sep = " #")
  structure(
    devices,
    class = c("ogive_devices", "data.frame"), opencl = found$status
  )
}

#' @export
print.ogive_devices <- function(x, ...) {
  NextMethod()
  writeLines(strwrap(opencl_problem(x)))
  invisible(x)
}

cpu_device <- function() {
  data.frame(
    name = "cpu", type = "cpu", platform = R.version$arch,
    driver = cpp_instruction_sets()[1],
    units = as.integer(parallelly::availableCores()), memory = NA_real_,
    fp64 = TRUE
  )
}

#' Why a device list has no OpenCL device
#'
#' @param devices An `ogive_devices` data frame.
#' @return A string, or no string if it has one.
#' @noRd
opencl_problem <- function(devices) {
  problems <- c(
    `not built` = paste(
      "This build of ogive has no OpenCL. Install the ICD loader, the Khronos",
      "C++ header and CLBlast (on Debian and Ubuntu: ocl-icd-opencl-dev,",
      "opencl-clhpp-headers and libclblast-dev), then install ogive again."
    ),
    `no driver` = paste(
      "The OpenCL loader found no driver. Install the one for your device, and",
      "check that it has an .icd file in /etc/OpenCL/vendors."
    ),
    `no device` = paste(
      "An OpenCL driver is installed, but it reports no device. Check that the",
      "device is present and that this user may open it."
    ),
    forked = paste(
      "OpenCL cannot be used in a fork of a process that has used it. Use",
      "separate R processes, as with future::plan(\"multisession\")."
    )
  )
  unname(problems[names(problems) %in% attr(devices, "opencl")])
}
