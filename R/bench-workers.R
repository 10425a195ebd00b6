# Which cores and which GPU a worker may use. A worker is a list of its
# `rank` among the `workers` on its machine, and of that machine's `cores`
# (`NULL` if only the worker can know them).

#' What tells one set of cores and GPUs from another
#'
#' @return A string: the host's name and any Slurm job.
#' @noRd
machine_id <- function() {
  paste(Sys.info()[["nodename"]], Sys.getenv("SLURM_JOB_ID"))
}

#' Rank the workers that share each machine
#'
#' @param machines Character vector: each worker's `machine_id()`.
#' @param cores Integer: the cores of this process's machine.
#' @return A list of workers.
#' @noRd
rank_workers <- function(machines, cores = parallelly::availableCores()) {
  lapply(seq_along(machines), function(i) {
    beside <- machines == machines[i]
    list(
      rank = sum(beside[seq_len(i)]), workers = sum(beside),
      cores = if (machines[i] == machine_id()) cores
    )
  })
}

#' A worker's share of its machine's cores
#'
#' @param worker List: one of `rank_workers()`.
#' @noRd
worker_cores <- function(worker) {
  # future sets this option to 1 on its workers, whatever the machine has.
  withr::local_options(mc.cores = NULL)
  cores <- worker$cores
  if (is.null(cores)) cores <- parallelly::availableCores()
  as.integer(max(1, cores %/% worker$workers))
}

#' The device that a worker uses for a run
#'
#' @inheritParams worker_cores
#' @inheritParams choose_hardware
#' @return The device's name.
#' @noRd
worker_device <- function(device, worker, cores, answers, chains,
                        devices = ogive_devices()) {
  chosen <- choose_hardware(device, cores, answers, chains, devices)
  if (chosen$type != "gpu" || chosen$name == device) {
    return(chosen$name)
  }
  gpus <- assigned_gpus(which(devices$type == "gpu"))
  gpus <- gpus[devices$fp64[gpus]]
  if (length(gpus) == 0) {
    abort("None of the GPUs that Slurm gave this job can be used.")
  }
  if (device == "auto" && worker$workers == 1) {
    return(devices$name[gpus[order(-cores_worth(devices)[gpus])[1]]])
  }
  devices$name[gpus[(worker$rank - 1) %% length(gpus) + 1]]
}

#' Those of the visible GPUs that Slurm has not withheld from this job
#'
#' Drivers usually hide the others. Where more are visible than were assigned,
#' Slurm's numbers pick among them.
#'
#' @param gpus Integer vector: the GPUs' rows in the device list.
#' @return Some of `gpus`.
#' @noRd
assigned_gpus <- function(gpus) {
  listed <- Sys.getenv("SLURM_STEP_GPUS", Sys.getenv("SLURM_JOB_GPUS"))
  numbers <- strsplit(listed, ",", fixed = TRUE)[[1]]
  if (length(numbers) == 0 || length(gpus) <= length(numbers)) {
    return(gpus)
  }
  gpus[(seq_along(gpus) - 1) %in% numbers]
}
