# The one rule for the number that stands for a quantity's draws. "Means and
# medians" in `?summary.ogive_fit` documents it.

#' Do a few extreme draws decide the mean and the standard deviation?
#'
#' They do for a ratio whose denominator may be 0, which has neither.
#'
#' @return A logical. It is `FALSE` if nearly all draws are equal, as for the
#'   indicator of a rare event, whose mean is its probability.
#' @noRd
lacks_mean <- function(x) {
  sd <- stats::sd(x)
  # Counting the draws outside a window of that width spares most of the sorts.
  ends <- mean(x) + c(-sd, sd) / 2
  if (!isTRUE(min(sum(x < ends[1]), sum(x > ends[2])) < length(x) / 10 + 2)) {
    return(FALSE)
  }
  width <- diff(stats::quantile(x, c(0.1, 0.9), names = FALSE))
  isTRUE(width > 0 && sd > width)
}

#' Find the quantities that lack a mean, and name them in a message
#'
#' @param draws Numeric matrix: draws by named quantities.
#' @param type String that says which solution they are of, or `NULL`.
#' @return A logical vector: is each to be described by its median?
#' @noRd
choose_medians <- function(draws, type = NULL) {
  medians <- vapply(seq_len(ncol(draws)), \(j) lacks_mean(draws[, j]), NA)
  if (any(medians)) {
    inform(class = "ogive_medians", c(
      "Medians stand in for the means of
       {first_few(trimws(paste(type, colnames(draws)[medians])))}.",
      i = "A few extreme draws would decide a mean, as in a ratio whose
           denominator may be 0. Report the interval; see
           {.code ?summary.ogive_fit}."
    ))
  }
  medians
}

#' Each quantity's mean, or its median if it lacks one
#'
#' @inheritParams choose_medians
#' @return A named numeric vector.
#' @noRd
point_estimates <- function(draws, type = NULL) {
  estimates <- colMeans(draws)
  for (j in which(choose_medians(draws, type))) {
    estimates[j] <- stats::median(draws[, j])
  }
  estimates
}
