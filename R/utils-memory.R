# The limit on memory, checked before anything large is allocated.

#' Stop if something needs more memory than the limit
#'
#' @param what,remedy Strings: the message's subject and its advice.
#' @noRd
check_host_memory <- function(bytes, what, remedy) {
  limit <- getOption("ogive.max_memory") %||% cpp_physical_memory()
  if (!is.numeric(limit) || !isTRUE(limit > 0)) {
    abort("The option {.code ogive.max_memory} must be one number of bytes.")
  }
  if (bytes > limit) {
    abort(c(
      "{what} needs at least {gigabytes(bytes)} of memory, and the limit is
       {gigabytes(limit)}.",
      i = "{remedy}", i = "See {.code ?ogive_limits}."
    ), "ogive_limit")
  }
}

#' @return A string such as `"1.5 GB"`.
#' @noRd
gigabytes <- function(bytes) paste(three_digits(bytes / 1e9), "GB")
