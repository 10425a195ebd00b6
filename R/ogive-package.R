#' @keywords internal
#' @useDynLib ogive, .registration = TRUE
#' @importFrom Rcpp sourceCpp
"_PACKAGE"
