# Running the tasks of a study, here or on the workers of a future plan.

#' Read the finished runs of a study, and do the others
#'
#' @param tasks List of tasks, as `attempt_run()` takes them.
#' @return A list with each task's result.
#' @noRd
run_study <- function(tasks) {
  results <- lapply(tasks, function(task) {
    if (!is.null(task$file) && file.exists(task$file)) {
      read_run(task$file, stats::setNames(list(task$settings), task$run$engine))
    }
  })
  open <- lengths(results) == 0
  engines <- vapply(tasks[open], function(task) task$run$engine, "")
  if ("blavaan" %in% engines && !nzchar(system.file(package = "blavaan"))) {
    abort("Install {.pkg blavaan}, or use {.code blavaan = FALSE}.")
  }
  if ("ogive" %in% engines) warn_of_versions(results)
  bar <- cli::cli_progress_bar("Runs", total = sum(open))
  finish <- function(task, result) {
    # A worker may not see the folder.
    if (!keep_run(task, result)) {
      warn_unsaved(c(
        "Cannot write {.file {task$file}}; the run is only in the result.",
        i = "Check the folder, the free space and any quota. A resumed study
             repeats this run."
      ), "ogive_run_unsaved")
    }
    cli::cli_progress_update(id = bar)
    result
  }
  results[open] <- if (any(open) && has_parallel_plan()) {
    run_on_workers(tasks[open], plan_workers(length(tasks)), finish)
  } else {
    worker <- rank_workers(machine_id())[[1]]
    lapply(tasks[open], function(task) finish(task, attempt_run(task, worker)))
  }
  errors <- unlist(lapply(results, `[[`, "error"))
  if (length(errors) > 0) {
    warn(c(
      "{length(errors)} of {length(tasks)} runs failed; see the column
       {.field error}.",
      i = "The first said: {errors[1]}"
    ), class = "ogive_failed_runs")
  }
  results
}

# Whether futures would be resolved outside this process.
has_parallel_plan <- function() {
  rlang::is_installed("future") && !inherits(future::plan(), "sequential")
}

#' The current plan's workers
#'
#' @param most Integer: the most workers that the study can use.
#' @return A list of workers.
#' @noRd
plan_workers <- function(most) {
  workers <- seq_len(min(future::nbrOfWorkers(), most))
  # A scheduler gives every job its own cores and GPUs.
  if (inherits(future::plan(), c("batchtools_template", "batchtools_slurm"))) {
    return(rank_workers(paste("job", workers)))
  }
  futures <- lapply(workers, function(i) call_in_future(machine_id))
  rank_workers(vapply(futures, future::value, ""))
}

#' Call one of the package's functions in a future
#'
#' @param fun Function that leaves R's random number stream alone.
#' @param ... Its arguments.
#' @return A future.
#' @noRd
call_in_future <- function(fun, ...) {
  arguments <- list(...)
  future::future(
    do.call(fun, arguments),
    globals = list(fun = fun, arguments = arguments), seed = NULL
  )
}

#' Do tasks on the plan's workers
#'
#' @inheritParams run_study
#' @param workers List of workers.
#' @param finish Function of a task and its result, which it returns.
#' @return A list with each task's result.
#' @noRd
run_on_workers <- function(tasks, workers, finish) {
  results <- list()
  repeat {
    open <- tasks[seq_along(tasks) > length(results)]
    results <- c(results, keep_workers_busy(open, workers, finish))
    if (length(results) == length(tasks)) {
      return(results)
    }
    # Setting the plan again starts new sessions.
    previous <- future::plan("sequential")
    future::plan(previous)
  }
}

#' Keep every worker busy, until the tasks are done or an R session is lost
#'
#' A dead session would be given further tasks, and fail them all.
#'
#' @inheritParams run_on_workers
#' @return A list with the results of the first tasks, or of all.
#' @noRd
keep_workers_busy <- function(tasks, workers, finish) {
  plan <- future::plan()
  results <- list()
  jobs <- vector("list", length(workers))
  started <- 0L
  last <- length(tasks)
  repeat {
    for (s in which(lengths(jobs) > 0)) {
      i <- jobs[[s]]$task
      result <- collect_run(jobs[[s]]$future)
      if (is.null(result)) next
      if (inherits(result, "error")) {
        if (inherits(plan, "multisession")) last <- started
        result <- failed_run(tasks[[i]], result)
      }
      results[[i]] <- finish(tasks[[i]], result)
      jobs[s] <- list(NULL)
    }
    for (s in utils::head(which(lengths(jobs) == 0), last - started)) {
      started <- started + 1L
      jobs[[s]] <- list(task = started, future = tryCatch(
        call_in_future(attempt_run, tasks[[started]], workers[[s]]),
        error = identity
      ))
    }
    if (all(lengths(jobs) == 0)) {
      return(results)
    }
    # A scheduler must not be asked about its queue too often.
    Sys.sleep(if (inherits(plan, "batchtools")) 2 else 0.05)
  }
}

#' The result of a run on a worker, which may have died
#'
#' @param future A future, or the error that came in its place.
#' @return A list of columns for `benchmark_table()`, an error, or `NULL` if the
#'   run is still going.
#' @noRd
collect_run <- function(future) {
  if (inherits(future, "error")) {
    return(future)
  }
  tryCatch(
    if (future::resolved(future)) future::value(future),
    error = identity
  )
}
