#' List the devices that can fit a model
#'
#' The first row is always the CPU. The others are OpenCL devices, which need
#' only a driver from the device's maker. If there are none, printing the list
#' says which piece is missing.
#'
#' @section Choosing a device:
#' Functions that compute take a `device` argument:
#' * `"cpu"`: the processor's widest vector instructions, on `cores` threads.
#' * `"gpu"`: the first GPU that has double precision.
#' * `"opencl"`: that GPU, or else any OpenCL device with double precision.
#' * a `name` from this list.
#' * `"auto"`: a GPU if it should be faster on these data than the `cores`, and
#'   the CPU in any doubt. A fit records the choice and its reason.
#'
#' Most cards in laptops and desktops run double precision at 1/32 or 1/64 of
#' their usual rate, and are no faster than a few cores. `"auto"` works out the
#' rate from the properties of an NVIDIA card, or of an AMD Instinct from the
#' MI100 to the MI300. It takes any other only once its rate has been saved by
#' [ogive_benchmark_device()]. It times nothing itself, so a seed gives the same
#' draws in every run.
#'
#' If a device that `"auto"` chose is too small, cannot compile the kernels,
#' computes wrongly or fails on the way, a message says so and the CPU goes on
#' from the last sound draws. For a device that you name, these are errors.
#'
#' Precision is never lowered. An OpenCL driver does not survive `fork()`, so in
#' a forked child of a process that has used OpenCL, as under
#' [parallel::mclapply()], `"auto"` takes the CPU and a demand for a device is
#' an error.
#'
#' @section Libraries:
#' The OpenCL loader is sought when a device is first needed. CLBlast is sought
#' only by [ogive_benchmark_device()] and `log_density(method = "augmented")`;
#' no fit needs it. If either is in an unusual place, give its path in the
#' environment variable `OGIVE_OPENCL_LIBRARY` or `OGIVE_CLBLAST_LIBRARY`.
#'
#' @return A data frame of class `ogive_devices`, with each device's `name`,
#'   `type` (`"cpu"`, `"gpu"`, or `"opencl"` for any other OpenCL device),
#'   `platform`, `driver` (for the CPU, its vector instructions), compute
#'   `units`, `memory` in bytes, whether it has double precision, `fp64`, its
#'   rate in that, `gflops` (`NA` if it is not known), and whether the rate was
#'   `measured`.
#' @examplesIf interactive()
#' ogive_devices()
#' @export
ogive_devices <- function() {
  found <- cpp_devices()
  rows <- lapply(found$devices, function(device) {
    device$type <- if (device$gpu) "gpu" else "opencl"
    device$name <- trimws(device$name)
    saved <- unname(saved_rates()[rate_key(device)])
    device$measured <- !is.na(saved)
    device$gflops <- if (device$measured) saved else estimated_gflops(device)
    data.frame(device[names(cpu_device())])
  })
  devices <- do.call(rbind, c(list(cpu_device()), rows))
  devices$name <- make.unique(devices$name, sep = " #")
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
    fp64 = TRUE, gflops = NA_real_, measured = FALSE
  )
}

#' Why a device list has no OpenCL device, or none that can be used
#'
#' @param devices An `ogive_devices` data frame.
#' @param system String: the operating system, as [Sys.info()] names it.
#' @return A string, or no string if it has one.
#' @noRd
opencl_problem <- function(devices, system = Sys.info()[["sysname"]]) {
  status <- attr(devices, "opencl") %||% "ready"
  if (status == "forked") {
    return(paste(
      "OpenCL cannot be used in a fork of a process that has used it. Use",
      "separate R processes, as with future::plan(\"multisession\")."
    ))
  }
  if (system == "Darwin" && !any(devices$fp64[devices$type == "gpu"])) {
    return(paste(
      "Apple's GPUs have no double precision, so the CPU is the fast device on",
      "a Mac. There is nothing to install."
    ))
  }
  remedy <- if (system == "Windows") {
    "Install the graphics driver from NVIDIA, AMD or Intel, and restart R."
  } else if (status == "no loader") {
    paste(
      "Install your GPU's driver and the loader (ocl-icd-libopencl1 on Debian",
      "and Ubuntu, ocl-icd on Fedora), and restart R."
    )
  } else {
    paste(
      "Install the one for your device, check that it has an .icd file in",
      "/etc/OpenCL/vendors, and restart R."
    )
  }
  switch(status,
    `no loader` = paste("No OpenCL loader was found.", remedy),
    `no driver` = paste("The OpenCL loader found no driver.", remedy),
    `no device` = paste(
      "An OpenCL driver is installed, but it reports no device. Check that the",
      "device is present and that this user may open it."
    ),
    character()
  )
}

# What to do about a missing CLBlast.
clblast_remedy <- c(
  i = "Install CLBlast (libclblast1 on Debian and Ubuntu) or give its path in
       {.envvar OGIVE_CLBLAST_LIBRARY}, and restart R."
)
