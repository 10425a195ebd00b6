# Seeds, and R's own generator.

#' @param seed Whole number, or `NULL` to draw one from R's generator.
#' @noRd
check_seed <- function(seed) {
  if (is.null(seed)) {
    return(sample.int(.Machine$integer.max, 1))
  }
  if (length(seed) != 1 || !are_whole_numbers(seed)) {
    abort("{.arg seed} must be one whole number, or {.code NULL}.")
  }
  as.integer(seed)
}

#' Evaluate code under a seed, leaving R's random number stream as it was
#'
#' @param seed Integer, or `NULL` to use the stream.
#' @param code An expression.
#' @return The value of `code`.
#' @noRd
with_optional_seed <- function(seed, code) {
  if (is.null(seed)) {
    return(code)
  }
  withr::with_seed(
    check_seed(seed), code,
    .rng_kind = "Mersenne-Twister", .rng_normal_kind = "Inversion"
  )
}

#' A seed that depends on another and on some keys, and on nothing else
#'
#' @param keys Vector of positive integers.
#' @noRd
derive_seed <- function(seed, keys) {
  scramble <- function(x) {
    as.integer(with_optional_seed(x, stats::runif(1)) * .Machine$integer.max)
  }
  Reduce(function(x, key) scramble(bitwXor(x, key)), keys, scramble(seed))
}
