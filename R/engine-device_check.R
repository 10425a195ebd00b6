# The guard against a driver that computes wrongly.

#' Stop unless a device's passes agree with the CPU's
#'
#' OpenCL compilers have bugs, and a wrong pass would give a wrong posterior
#' with no other sign. This runs the kernels of a fit on a few of its rows.
#'
#' @param tuning List with the fit's `method` and `replicates`.
#' @noRd
check_device <- function(model, hardware, tuning) {
  model <- take_persons(model, evenly_spaced(nrow(model$responses), 100))
  results <- lapply(list(hardware, choose_hardware("cpu")), function(where) {
    probe <- probe_density(
      model, where, tuning$method,
      replicates = tuning$replicates, refreshes = 3L
    )
    c(probe$log_density, probe$gradient)
  })
  check_agreement(results[[1]], results[[2]], hardware)
}

#' @param device,cpu Numeric vectors: the same results from both.
#' @noRd
check_agreement <- function(device, cpu, hardware) {
  if (!isTRUE(max(abs(device - cpu)) <= 1e-7 * max(abs(cpu)))) {
    abort_device(paste(
      hardware$name,
      "gives different results from the CPU, so they cannot be trusted."
    ))
  }
}
