# One run of a benchmark, on whichever process it was given to.

#' Do one run and keep it, or say why it failed
#'
#' @param task List of the `run`, its engine's `settings` and its `file`.
#' @param worker List: one of `rank_workers()`.
#' @return A list of columns for `benchmark_table()`.
#' @noRd
attempt_run <- function(task, worker) {
  result <- tryCatch(
    measure_run(task$run, task$settings, worker),
    error = function(e) failed_run(task, e)
  )
  keep_run(task, result)
  result
}

#' The result of a run that failed
#'
#' @inheritParams attempt_run
#' @param error A condition.
#' @noRd
failed_run <- function(task, error) {
  c(task$run, error = cli::ansi_strip(conditionMessage(error))[1])
}

#' Simulate and fit the data of one run
#'
#' @param run List: a row of `study_runs()`.
#' @param settings List: the settings of the run's engine.
#' @inheritParams attempt_run
#' @noRd
measure_run <- function(run, settings, worker) {
  problem <- cell_problem(run, settings$seed)
  cores <- min(settings$cores, worker_cores(worker))
  measures <- if (run$engine == "blavaan") {
    measure_blavaan(problem, settings, cores)
  } else {
    answers <- prod(dim(problem$data))
    chains <- c(settings$n.chains, formals(ocfa)$n.chains)[1]
    device <- worker_device(run$device, worker, cores, answers, chains)
    measure_ogive(problem, settings, device, cores)
  }
  c(run, measures, list(
    seed = problem$seed, checksum = checksum(problem$data),
    processor = processor_name(), workers = worker$workers,
    version = getNamespaceVersion(run$engine)[[1]]
  ))
}

#' Fit a problem with ogive
#'
#' @param problem List from `cell_problem()`.
#' @return A list of columns for `benchmark_table()`.
#' @noRd
measure_ogive <- function(problem, settings, device, cores) {
  arguments <- c(
    list(problem$syntax, problem$data, ordered = TRUE, seed = problem$seed),
    list(device = device, cores = cores, control = settings$control),
    chain_lengths(settings)
  )
  precompiled <- if (settings$precompile && device != "cpu") {
    # The warm-up decides which kernels are needed, so it is not shortened.
    short <- utils::modifyList(arguments, list(sample = 10L))
    phase_seconds(observe(do.call(ocfa, short))$value, "compilation")
  }
  observed <- observe(do.call(ocfa, arguments))
  fit <- observed$value
  phases <- c(
    setup_seconds = "setup", warmup_seconds = "warmup",
    sampling_seconds = "sampling", compilation_seconds = "compilation",
    transfer_seconds = "transfer", kernel_seconds = "kernels"
  )
  c(
    lapply(phases, phase_seconds, fit = fit),
    observed[c("total_seconds", "cpu_seconds", "warned")],
    worst_diagnostics(fit$diagnostics),
    fit$tuning[c("method", "replicates", "transition", "burnin")],
    fit$hardware[c("type", "driver", "threads")],
    list(
      precompile_seconds = precompiled, hardware = fit$hardware$name,
      divergences = as.integer(sum(fit$transitions$divergent)),
      gradient_seconds = gradient_seconds(fit),
      n.chains = ncol(fit$draws), sample = nrow(fit$draws)
    )
  )
}

# Those of `n.chains`, `burnin` and `sample` that a study sets.
chain_lengths <- function(settings) {
  settings[names(settings) %in% c("n.chains", "burnin", "sample")]
}

#' Time some code, and note its warnings without showing them
#'
#' @param code An expression.
#' @return A list of its `value`, `total_seconds`, `cpu_seconds`, the children's
#'   part of those, `child_seconds`, and whether it `warned`.
#' @noRd
observe <- function(code) {
  warned <- FALSE
  before <- proc.time()
  value <- withCallingHandlers(
    suppressMessages(whole_fit(code)),
    warning = function(w) {
      warned <<- TRUE
      tryInvokeRestart("muffleWarning")
    }
  )
  used <- proc.time() - before
  children <- sum(used[c("user.child", "sys.child")], na.rm = TRUE)
  list(
    value = value, total_seconds = used[["elapsed"]],
    cpu_seconds = used[["user.self"]] + used[["sys.self"]] + children,
    child_seconds = children, warned = warned
  )
}

#' The lowest `ess_bulk` and `ess_tail`, and the highest `rhat`
#'
#' @param diagnostics Data frame with those columns.
#' @noRd
worst_diagnostics <- function(diagnostics) {
  list(
    ess_bulk = min(diagnostics$ess_bulk), ess_tail = min(diagnostics$ess_tail),
    rhat = max(diagnostics$rhat)
  )
}

# Elapsed seconds for each gradient of a fit, with all its chains at work.
gradient_seconds <- function(fit) {
  chains <- ncol(fit$draws)
  steps <- sum(fit$transitions$steps) / chains
  probe <- probe_density(
    fit$model, choose_hardware(fit$hardware$name, fit$hardware$threads),
    fit$tuning$method,
    coordinates = "standardized", replicates = fit$tuning$replicates,
    passes = min(500, ceiling(steps / 20)), chains = chains
  )
  probe$seconds / chains
}

#' A number that tells data sets apart, the same on every platform
#'
#' @param data Data frame of small integers.
#' @noRd
checksum <- function(data) {
  codes <- unlist(data, use.names = FALSE)
  sum(codes * (seq_along(codes) %% 65521))
}

# The processor's model on Linux, and elsewhere its architecture.
processor_name <- function() {
  lines <- if (file.exists("/proc/cpuinfo")) readLines("/proc/cpuinfo", 10)
  models <- sub(".*: *", "", grep("^model name", lines, value = TRUE))
  c(models, R.version$arch)[1]
}
