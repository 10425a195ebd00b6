# The published experiment: its cells, their model and their data.

cell_columns <- c("n", "ncat", "items_per_factor")

published_grid <- function() {
  utils::read.csv(system.file(
    "extdata", "published-grid.csv",
    package = "ogive", mustWork = TRUE
  ))
}

#' Check the cells of a study
#'
#' @inheritParams ogive_benchmark
#' @return A data frame of distinct cells, with integer columns.
#' @noRd
check_cells <- function(cells) {
  if (is.null(cells)) cells <- published_grid()
  if (!is.data.frame(cells) || !all(cell_columns %in% names(cells))) {
    abort("{.arg cells} must be a data frame with the columns
           {.field {cell_columns}}.")
  }
  for (name in cell_columns) {
    if (!are_whole_numbers(cells[[name]], lowest = 2)) {
      abort("{.field {name}} in {.arg cells} must hold one or more whole
             numbers of at least 2.")
    }
  }
  unique(data.frame(lapply(cells[cell_columns], as.integer)))
}

#' Cells as text, such as `"(200, 5, 3)"`
#'
#' @param cells Data frame or list with the `cell_columns`.
#' @noRd
cell_label <- function(cells) {
  sprintf("(%d, %d, %d)", cells$n, cells$ncat, cells$items_per_factor)
}

#' The syntax of the published model
#'
#' @param modifier String to put before each item, such as `"2.5*"`.
#' @noRd
cell_syntax <- function(items_per_factor, modifier = "") {
  items <- paste0(modifier, "x", seq_len(3 * items_per_factor))
  sums <- apply(matrix(items, ncol = 3), 2, paste, collapse = " + ")
  paste(c("visual", "textual", "speed"), "=~", sums, collapse = "\n")
}

#' The data of one run, and the seed of its fit
#'
#' @param run List or one-row data frame: the `cell_columns` and `replication`.
#' @param seed Integer: the study's seed.
#' @return A list of `syntax`, `data` and `seed`.
#' @noRd
cell_problem <- function(run, seed) {
  keys <- unlist(run[c(cell_columns, "replication")])
  seeds <- lapply(1:3, function(use) derive_seed(seed, c(keys, use)))
  syntax <- cell_syntax(run$items_per_factor)
  continuous <- simulate_sem(syntax, run$n, seed = seeds[[1]])
  list(
    syntax = syntax,
    data = ordinalize(continuous, run$ncat, seed = seeds[[2]]),
    seed = seeds[[3]]
  )
}
