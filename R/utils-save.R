#' Save an object so that the file is at all times either whole or as it was
#'
#' @param object What to save: plain data.
#' @return A logical: was it saved?
#' @noRd
save_atomically <- function(object, file) {
  partial <- withr::local_tempfile(
    pattern = paste0("partial-", basename(file), "-"), tmpdir = dirname(file)
  )
  # Leaving at the warning of a file that will not open would leak a connection.
  tryCatch(
    suppressWarnings({
      saveRDS(object, partial)
      # The last bytes are written on closing, and saveRDS() ignores a failure.
      identical(read_whole(partial), object) && file.rename(partial, file)
    }),
    error = function(e) FALSE
  )
}

#' Warn of a failed save at once, as a job that is killed loses held warnings
#'
#' @inheritParams abort
#' @noRd
warn_unsaved <- function(message, class, .envir = rlang::caller_env()) {
  if (getOption("warn") == 0) withr::local_options(warn = 1)
  warn(message, class, .envir)
}

#' Read what `save_atomically()` wrote, and stop if a newer ogive did
#'
#' @param remedy String: a cli template for what to do besides updating.
#' @return A list in a known format, or `NULL` if the file holds none.
#' @noRd
read_saved <- function(file, remedy) {
  saved <- read_whole(file)
  version <- if (is.list(saved)) saved[["format_version"]]
  refuse_newer_format(version, "{.file {file}}", remedy)
  if (length(version) == 1 && are_whole_numbers(version, lowest = 1)) saved
}

#' @return The object in the file, or `NULL` if it is damaged or cut short.
#' @noRd
read_whole <- function(file) {
  read <- function() {
    # The checksum is tested at the end of the stream, and R must not
    # unserialize damaged bytes.
    stream <- withr::local_connection(suppressWarnings(gzfile(file, "rb")))
    while (length(readBin(stream, raw(), 2^20)) > 0) next
    readRDS(file)
  }
  nothing <- function(condition) NULL
  tryCatch(read(), warning = nothing, error = nothing)
}
