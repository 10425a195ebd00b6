#' Signal an error, a warning or a message of the package's own class
#'
#' `message` is a cli template and must be a literal. Text that comes from the
#' user goes in by interpolation (`"{.val {x}}"`) and is never pasted into the
#' template, where cli would evaluate its braces.
#'
#' @param message Character vector: cli bullets.
#' @param class Character vector: classes to put before the package's.
#' @param .envir Environment in which `message` is interpolated.
#' @noRd
abort <- function(message, class = NULL, .envir = rlang::caller_env()) {
  cli::cli_abort(
    message,
    class = c(class, "ogive_error"), call = NULL, .envir = .envir
  )
}

warn <- function(message, class = NULL, .envir = rlang::caller_env()) {
  cli::cli_warn(message, class = c(class, "ogive_warning"), .envir = .envir)
}

inform <- function(message, class = NULL, .envir = rlang::caller_env()) {
  cli::cli_inform(message, class = c(class, "ogive_message"), .envir = .envir)
}

#' A bullet that proposes the nearest match to an unknown name
#'
#' @param name String: the unknown name.
#' @param choices Character vector: the valid names.
#' @return A named string for [abort()], with its braces escaped, or `NULL` if
#'   there is nothing to compare.
#' @noRd
suggest <- function(name, choices) {
  name <- enc2utf8(name)
  if (length(choices) == 0 || !is_utf8(name)) {
    return(NULL)
  }
  # The time is the product of the lengths.
  start <- function(x) substr(x, 1, 100)
  distance <- utils::adist(start(name), start(choices), ignore.case = TRUE)
  nearest <- encodeString(choices[which.min(distance)], quote = "\"")
  c(i = paste0("The nearest match is ", gsub("([{}])", "\\1\\1", nearest), "."))
}

#' Call the compiled core, and make its errors the package's own
#'
#' @param call Expression that calls a `cpp_*()` function.
#' @noRd
call_engine <- function(call) {
  tryCatch(
    call,
    `std::bad_alloc` = function(e) {
      abort(c(
        "There is not enough memory for this model and these data.",
        i = "Try fewer chains, draws or replicates."
      ))
    },
    `ogive::DeviceFailure` = function(e) abort_device(conditionMessage(e)),
    `C++Error` = function(e) abort("{conditionMessage(e)}")
  )
}

#' Stop, because an OpenCL device cannot do its work
#'
#' @param cause String: what went wrong, as sentences.
#' @noRd
abort_device <- function(cause) {
  cli::cli_abort(
    c(
      "{cause}",
      i = "Check its driver and free memory, or use {.code device = \"cpu\"}."
    ),
    class = c("ogive_device_failure", "ogive_error"), call = NULL, cause = cause
  )
}
