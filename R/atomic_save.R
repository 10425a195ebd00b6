#' Save an object so that the file is at all times either whole or as it was
#'
#' @param object What to save.
#' @param file String.
#' @return A logical: was it saved?
#' @noRd
save_atomically <- function(object, file) {
  partial <- withr::local_tempfile(
    pattern = paste0("partial-", basename(file), "-"), tmpdir = dirname(file)
  )
  tryCatch(
    {
      saveRDS(object, partial)
      file.rename(partial, file)
    },
    warning = function(w) FALSE,
    error = function(e) FALSE
  )
}

#' Read what `save_atomically()` wrote
#'
#' @param file String.
#' @return A list in this release's format, or `NULL` if the file holds none.
#' @noRd
read_saved <- function(file) {
  read <- function() {
    # The checksum is tested at the end of the stream, and R must not
    # unserialize damaged bytes.
    stream <- withr::local_connection(gzfile(file, "rb"))
    while (length(readBin(stream, raw(), 2^20)) > 0) next
    readRDS(file)
  }
  nothing <- function(condition) NULL
  saved <- tryCatch(read(), warning = nothing, error = nothing)
  if (is.list(saved) && identical(saved[["format_version"]], 1L)) saved
}
