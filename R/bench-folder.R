# A study's folder has a file for each finished run. Every file carries the
# settings of its run, so processes can share a folder without a lock.

#' Create a study's folder, or check that its runs belong to this study
#'
#' @inheritParams ogive_benchmark
#' @param settings List with an element for each engine that will run.
#' @return The folder's absolute path, or `NULL`.
#' @noRd
open_folder <- function(folder, settings) {
  if (is.null(folder)) {
    return(NULL)
  }
  if (!is_path(folder)) {
    abort("{.arg folder} must be one path, or {.code NULL}.")
  }
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  if (!dir.exists(folder)) {
    abort("Cannot create the folder {.file {folder}}; choose another.")
  }
  for (file in dir(folder, "^run_.*[.]rds$", full.names = TRUE)) {
    read_run(file, settings)
  }
  normalizePath(folder)
}

#' Where a run is kept
#'
#' @param folder String, or `NULL`.
#' @param run List: a row of `study_runs()`.
#' @return A path, or `NULL`.
#' @noRd
run_file <- function(folder, run) {
  if (is.null(folder)) {
    return(NULL)
  }
  run$device <- utils::URLencode(run$device, reserved = TRUE, repeated = TRUE)
  file.path(folder, paste0("run_", paste(run, collapse = "_"), ".rds"))
}

#' Read a finished run, unless it was made with other settings
#'
#' @return A list of columns for `benchmark_table()`.
#' @noRd
read_run <- function(file, settings) {
  saved <- read_saved(file, "choose another {.arg folder}")
  whole <- is.list(saved$settings) && is.list(saved$result) &&
    rlang::is_string(saved$result$engine)
  if (!whole) {
    abort(c(
      "{.file {file}} is damaged, or is not a run of a study.",
      i = "Delete it to repeat that run, or choose another {.arg folder}."
    ))
  }
  wanted <- settings[[saved$result$engine]]
  # Of an engine that is not running now, only the data have to agree.
  if (is.null(wanted)) {
    wanted <- utils::modifyList(saved$settings, settings[[1]]["seed"])
  }
  # Earlier runs have `version` among their settings, and it need not agree.
  for (name in setdiff(c(names(wanted), names(saved$settings)), "version")) {
    values <- list(saved$settings[[name]], wanted[[name]])
    if (!isTRUE(all.equal(values[[1]], values[[2]], tolerance = 0))) {
      values <- vapply(values, deparse1, "", control = "niceNames")
      abort(c(
        "{.file {dirname(file)}} holds a study with other settings.",
        x = "Its {saved$result$engine} runs have {.field {name}} = {values[1]},
             and this call has {values[2]}.",
        i = "Use the same settings, or another {.arg folder}."
      ))
    }
  }
  saved$result
}

#' Warn before adding runs of ogive to those of another version
#'
#' @param results List: the runs that were read, and `NULL` for the others.
#' @noRd
warn_of_versions <- function(results) {
  ours <- Filter(function(run) identical(run$engine, "ogive"), results)
  current <- getNamespaceVersion("ogive")[[1]]
  others <- setdiff(vapply(ours, `[[`, "", "version"), current)
  if (length(others) > 0) {
    warn(c(
      "The folder has runs of ogive {others}; the new ones are of {current}.",
      i = "The column {.field version} tells them apart. To time one version
           alone, use another {.arg folder}."
    ), class = "ogive_mixed_versions")
  }
}

#' Write a finished run, so that its file is either whole or absent
#'
#' Failed runs are not kept, so a resumed study tries them again.
#'
#' @inheritParams attempt_run
#' @param result List of columns for `benchmark_table()`.
#' @return Whether all that should be kept is kept.
#' @noRd
keep_run <- function(task, result) {
  if (is.null(task$file) || !is.null(result$error) || file.exists(task$file)) {
    return(TRUE)
  }
  saved <- list(
    format_version = current_format, settings = task$settings, result = result
  )
  save_atomically(saved, task$file)
}
