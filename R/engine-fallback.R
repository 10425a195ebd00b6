# Going on with the CPU, when a device that `device = "auto"` chose has failed.

# The `names` of the devices that have failed in this R process.
failed_devices <- new.env(parent = emptyenv())

#' Do some work on a device, or on the CPU if `"auto"` chose it and it fails
#'
#' @param work Function of the hardware to use.
#' @return Its value.
#' @noRd
with_fallback <- function(hardware, work) {
  tryCatch(work(working_hardware(hardware)), ogive_device_failure = \(error) {
    give_up_device(hardware, error$cause)
    work(working_hardware(hardware))
  })
}

#' Say that a device has failed: as an error, if the user asked for it
#'
#' @inheritParams abort_device
#' @noRd
give_up_device <- function(hardware, cause) {
  if (!hardware$automatic) abort_device(cause)
  failed_devices$names <- union(failed_devices$names, hardware$name)
  inform(c(
    "Going on with the CPU, as {hardware$name} has failed.",
    i = "{cause}",
    i = "Until R restarts, {.code device = \"auto\"} passes it over."
  ), "ogive_device")
}

# The hardware, or the CPU in place of a device that `"auto"` has given up.
working_hardware <- function(hardware) {
  if (hardware$automatic && hardware$name %in% failed_devices$names) {
    cpu_instead(hardware, paste(hardware$name, "failed"))
  } else {
    hardware
  }
}

cpu_instead <- function(hardware, reason) {
  replace(choose_hardware("cpu", hardware$threads), "reason", reason)
}
