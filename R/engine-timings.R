#' Where a fit spent its time
#'
#' @param fit An `ogive_fit`, from [ocfa()].
#' @return A data frame of `phase`, `seconds` and `clock`.
#'
#'   Rows with `clock == "elapsed"` are consecutive phases by the wall clock:
#'   `setup` (reading the model and data, preparing the device and arranging the
#'   draws), `warmup`, `sampling` and `diagnostics`, and their `total`. In a
#'   fit that was resumed or extended, `warmup` and `sampling` cover all calls.
#'
#'   A fit on an OpenCL device also has rows with `clock == "device"`. They come
#'   from OpenCL events, so waiting for a kernel is never booked as a transfer;
#'   only compilation, which has no event, is timed on the host. They lie within
#'   the elapsed phases and are not part of `total`. Timing a short launch would
#'   slow it by half, so one in 31 of those is timed and stands for the rest.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 5)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' timings(fit)
#' @export
timings <- function(fit) {
  check_fit(fit)
  fit$timings
}

# The seconds of one phase of a fit, or `NA` if it has no such phase.
phase_seconds <- function(fit, phase) {
  fit$timings$seconds[match(phase, fit$timings$phase)]
}

#' A table of timings
#'
#' @param host Named numeric vector: elapsed seconds of consecutive phases.
#' @param device Named numeric vector: the device's seconds within them.
#' @return A data frame of `phase`, `seconds` and `clock`.
#' @noRd
timing_table <- function(host, device, hardware) {
  if (working_hardware(hardware)$opencl == 0) device <- NULL
  host <- c(host, total = sum(host))
  data.frame(
    phase = c(names(host), names(device)),
    seconds = unname(c(host, device)),
    clock = rep(c("elapsed", "device"), c(length(host), length(device)))
  )
}

# Elapsed seconds, from an arbitrary origin.
now <- function() as.numeric(Sys.time())
