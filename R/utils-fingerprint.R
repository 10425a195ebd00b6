#' A few numbers that tell one column of data from another
#'
#' They are saved with results, so they must not change between platforms or
#' versions of R, as a hash of the serialized column would.
#'
#' @return A numeric vector of length 3.
#' @noRd
fingerprint <- function(x) {
  weights <- sin(seq_along(x))
  c(length(x), sum(weights * x, na.rm = TRUE), sum(weights[is.na(x)]))
}
