# Informative samples from a simulated population.

#' Draw persons until `n` have been selected
#'
#' @param draw Function of a number of persons, which gives a matrix of them.
#' @param names Character vector: that matrix's variables.
#' @inheritParams simulate_sem
#' @return Such a matrix of `n` persons, with their weights in a last column.
#' @noRd
select_persons <- function(draw, n, names, selection) {
  kept <- NULL
  for (round in 1:1000) {
    values <- draw(max(n, 1000))
    chances <- selection(stats::setNames(as.data.frame(values), names))
    if (!is.numeric(chances) || length(chances) != nrow(values) ||
      !isTRUE(all(chances >= 0 & chances <= 1))) {
      abort("{.arg selection} must give a probability, from 0 to 1, for each row
             of its data frame.")
    }
    chosen <- stats::runif(nrow(values)) < chances
    kept <- rbind(kept, cbind(values, 1 / chances)[chosen, , drop = FALSE])
    if (nrow(kept) >= n) {
      return(kept[seq_len(n), , drop = FALSE])
    }
  }
  abort("{.arg selection} takes hardly anyone; multiply its probabilities by a
         constant.")
}

#' @param observed Character vector: the model's observed variables.
#' @inheritParams simulate_sem
#' @noRd
check_selection <- function(selection, observed) {
  if (!is.null(selection) && !is.function(selection)) {
    abort("{.arg selection} must be a function of a data frame, or
           {.code NULL}.")
  }
  if (!is.null(selection) && "weight" %in% observed) {
    abort("Rename the variable {.val weight}: that column holds the weights.")
  }
}
