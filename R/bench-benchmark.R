#' Time ogive on a published benchmark
#'
#' Simulates and fits the cells of an experiment that compared blavaan on a CPU
#' and on a GPU, and gives each run's speed and quality beside the published
#' times. The default cells take minutes on a GPU, and longer on a laptop.
#'
#' @section The experiment:
#' Three uncorrelated factors have `items_per_factor` items each. Loadings and
#' variances are 1, and [ordinalize()] cuts the `n` persons' responses into
#' `ncat` categories. The fitted model has correlated factors and the default
#' priors. The data and the seed of a run depend only on `seed`, the cell and
#' the replication, so every device, and blavaan, gets the same data.
#'
#' The published times are of blavaan through CmdStan 2.35, on a Xeon Platinum
#' 8480+ and an NVIDIA H100.
#'
#' @section Larger studies:
#' Runs follow the current [future::plan()], and one another if there is none.
#' Workers on one machine divide its cores and are spread over its GPUs. A run
#' that fails leaves its message in `error`, and the study goes on. For Slurm,
#' give `future.batchtools::batchtools_slurm` the template
#' `system.file("templates", "slurm.tmpl", package = "ogive")`, and sbatch's
#' long options as `resources`.
#'
#' @param cells Data frame with the columns `n`, `ncat` and `items_per_factor`,
#'   or `NULL` for the 27 published cells.
#' @param devices Character vector: devices, as in [ogive_devices()]. `NULL`
#'   means the CPU and, if this machine has one, the GPU. `character()` leaves
#'   only blavaan's runs.
#' @param replications Integer: the number of data sets in each cell.
#' @param n.chains,burnin,sample Integers, as in [ocfa()]. The defaults are the
#'   published settings; `NULL` takes the default of [ocfa()].
#' @param seed Integer: the study's seed.
#' @param cores Integer: the most threads for one run. A run never takes more
#'   than its worker's share of the machine, which is what `NULL` gives it.
#' @param control List, as in [ocfa()].
#' @param blavaan `TRUE` to fit each data set with `blavaan::bcfa()` too, on the
#'   CPU, from its default starts and with `test = "none"`; this takes minutes
#'   to hours a cell. A list does the same with its own `n.chains`, `burnin` or
#'   `sample`, where `NULL` takes blavaan's default.
#' @param precompile Logical: on an OpenCL device, first go through the same
#'   warm-up untimed, so that the timed fit finds its kernels compiled.
#' @param folder String: a folder in which to keep each finished run, or `NULL`.
#'   Runs that it already holds are read and not repeated, so the same call
#'   resumes a study, and tries failed runs again. Cells, devices, replications
#'   and blavaan can be added later; other changes of settings are refused.
#' @return A data frame of class `ogive_benchmark`, with a row for each run:
#' * `engine` (`"ogive"` or `"blavaan"`), the `device` asked for, `n`, `ncat`,
#'   `items_per_factor` and `replication`.
#' * `seconds`, the sum of `warmup_seconds` and `sampling_seconds`;
#'   `setup_seconds`; and for the whole call, diagnostics included,
#'   `total_seconds` and `cpu_seconds`, which counts all threads and child
#'   processes. blavaan's setup includes its work after sampling.
#' * On an OpenCL device, the fit's `compilation_seconds`, `transfer_seconds`
#'   and `kernel_seconds`, and the compilation before it, `precompile_seconds`.
#' * The worst parameter's `ess_bulk`, `ess_tail` and `rhat`; `ess_per_second`,
#'   which is the lesser ESS over `seconds`; `divergences`; and whether the fit
#'   `warned`. Runs saved in format 1 have no `ess_tail`, and use `ess_bulk`.
#' * `gradient_seconds`: elapsed time per gradient, with all chains at work.
#' * The `method`, `replicates`, `transition`, `n.chains`, `burnin`, `sample`
#'   and `seed` of the fit, and a `checksum` of its data.
#' * The `hardware` that was used, with its `type` and `driver`; the host's
#'   `processor`; `threads`; the number of `workers` that shared the machine;
#'   and the engine's `version`.
#' * `published_cpu_seconds` and `published_gpu_seconds`, where there are any.
#' * `error`, which is `NA` unless the run failed, and `format_version`.
#' @source The Stan forum's thread "Unusually slow GPU (OpenCL) vs CPU sampling
#'   times in blavaan/cmdstanr on MareNostrum 5". Its times are in
#'   `system.file("extdata", "published-grid.csv", package = "ogive")`.
#' @seealso [plot.ogive_benchmark()]
#' @examples
#' cells <- data.frame(n = 200, ncat = 5, items_per_factor = 3)
#' ogive_benchmark(cells, "cpu", burnin = 150, sample = 150, cores = 1)
#' @export
# nolint start: object_name_linter.
ogive_benchmark <- function(cells = NULL, devices = NULL, replications = 1,
                            n.chains = 3, burnin = 1000, sample = 2000,
                            seed = 1, cores = NULL, control = list(),
                            blavaan = FALSE, precompile = TRUE, folder = NULL) {
  # nolint end
  cells <- check_cells(cells)
  replications <- check_count(replications)
  lengths <- list(n.chains = n.chains, burnin = burnin, sample = sample)
  shared <- list(
    seed = check_count(seed, lowest = 0),
    cores = if (!is.null(cores)) check_cores(cores)
  )
  settings <- list(ogive = c(shared, check_lengths(lengths), list(
    control = check_study_control(control), precompile = check_flag(precompile)
  )))
  if (!isFALSE(blavaan)) {
    settings$blavaan <- c(shared, blavaan_lengths(blavaan, lengths))
  }
  runs <- study_runs(cells, study_devices(devices), replications, settings)
  folder <- open_folder(folder, settings[unique(runs$engine)])
  tasks <- lapply(seq_len(nrow(runs)), function(i) {
    run <- as.list(runs[i, ])
    list(
      run = run, settings = settings[[run$engine]], file = run_file(folder, run)
    )
  })
  benchmark_table(run_study(tasks))
}

#' Check the number and the lengths of chains
#'
#' @param lengths List of `n.chains`, `burnin` and `sample`.
#' @return The list, with integers, and without its `NULL`s.
#' @noRd
check_lengths <- function(lengths) {
  lengths <- Filter(Negate(is.null), lengths)
  Map(check_count, lengths, arg = names(lengths))
}

#' Check `control`, and give it one order so that studies can be compared
#'
#' @inheritParams ogive_benchmark
#' @noRd
check_study_control <- function(control) {
  if (!is.list(control) || any(rlang::names2(control) == "")) {
    abort("{.arg control} must be a named list, as in {.fn ocfa}.")
  }
  control[order(rlang::names2(control))]
}

#' Check the devices of a study
#'
#' Whether a device exists is left to the worker, which may be another machine.
#'
#' @inheritParams ogive_benchmark
#' @param found An `ogive_devices` data frame, read only if `devices` is `NULL`.
#' @noRd
study_devices <- function(devices, found = ogive_devices()) {
  if (is.null(devices)) {
    return(c("cpu", if (any(found$type == "gpu" & found$fp64)) "gpu"))
  }
  if (!is.character(devices) || anyNA(devices)) {
    abort("{.arg devices} must be a character vector, such as
           {.code c(\"cpu\", \"gpu\")}.")
  }
  unique(devices)
}

#' The runs of a study
#'
#' @param cells Data frame from `check_cells()`.
#' @param settings List with an element for each engine.
#' @return A data frame of `engine`, `device`, the cell and `replication`.
#' @noRd
study_runs <- function(cells, devices, replications, settings) {
  engines <- rep("ogive", length(devices))
  fitters <- data.frame(engine = engines, device = devices)
  if (!is.null(settings$blavaan)) {
    fitters <- rbind(fitters, data.frame(engine = "blavaan", device = "cpu"))
  }
  if (nrow(fitters) == 0) {
    abort("There is nothing to run: give {.arg devices} or {.arg blavaan}.")
  }
  index <- expand.grid(
    fitter = seq_len(nrow(fitters)), replication = seq_len(replications),
    cell = seq_len(nrow(cells))
  )
  data.frame(
    fitters[index$fitter, ], cells[index$cell, ],
    replication = index$replication, row.names = NULL
  )
}

#' Gather runs into a table, beside the published times
#'
#' @param results List of lists, each with some of the columns.
#' @return An `ogive_benchmark` data frame.
#' @noRd
benchmark_table <- function(results) {
  columns <- function(value, ...) {
    rlang::rep_named(c(...), list(value))
  }
  seconds <- function(...) columns(NA_real_, paste0(c(...), "_seconds"))
  blank <- c(
    columns(NA_character_, "engine", "device"),
    columns(NA_integer_, cell_columns, "replication"),
    seconds = NA_real_,
    seconds("setup", "warmup", "sampling", "total", "cpu"),
    seconds("compilation", "transfer", "kernel", "precompile"),
    columns(NA_real_, "ess_bulk", "rhat", "ess_per_second"),
    divergences = NA_integer_, warned = NA, seconds("gradient"),
    method = NA_character_,
    columns(NA_integer_, "replicates", "n.chains", "burnin", "sample", "seed"),
    checksum = NA_real_,
    columns(NA_character_, "hardware", "type", "driver", "processor"),
    columns(NA_integer_, "threads", "workers"),
    version = NA_character_, seconds("published_cpu", "published_gpu"),
    error = NA_character_, format_version = current_format,
    ess_tail = NA_real_, transition = NA_character_
  )
  rows <- lapply(results, function(result) {
    utils::modifyList(blank, result[lengths(result) > 0])
  })
  table <- data.frame(Map(function(name, type) {
    vapply(rows, `[[`, type, name)
  }, names(blank), blank))
  table$seconds <- table$warmup_seconds + table$sampling_seconds
  table$ess_per_second <- least_ess(table) / table$seconds
  published <- published_grid()
  published <- published[match(cell_label(table), cell_label(published)), ]
  table$published_cpu_seconds <- published$cpu_seconds
  table$published_gpu_seconds <- published$gpu_seconds
  structure(table, class = c("ogive_benchmark", "data.frame"))
}

#' The lesser of each run's bulk and tail ESS
#'
#' @param runs Data frame with `ess_bulk`, and perhaps `ess_tail`.
#' @noRd
least_ess <- function(runs) {
  pmin(runs$ess_bulk, runs[["ess_tail"]] %||% NA, na.rm = TRUE)
}
