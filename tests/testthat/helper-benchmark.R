small_cells <- function(n = 100, ncat = 3) {
  data.frame(n, ncat, items_per_factor = 3)
}

# A study whose runs take a few hundredths of a second.
quick_study <- function(cells = small_cells(), devices = "cpu", ...) {
  withr::local_options(cli.progress_show_after = Inf)
  settings <- list(n.chains = 2, burnin = 20, sample = 20, cores = 1)
  settings[names(list(...))] <- list(...)
  do.call(ogive_benchmark, c(list(cells, devices), settings))
}

# The columns of a study that no clock enters.
study_outcome <- function(study) {
  columns <- c("replication", "seed", "checksum", "ess_bulk", "rhat", "error")
  as.data.frame(study)[c(cell_columns, columns)]
}

# A device list with the CPU and a GPU for each element of `fp64`.
gpu_list <- function(fp64, units = 100L) {
  rbind(cpu_device(), data.frame(
    name = paste("card", seq_along(fp64)), type = "gpu", platform = "mock",
    driver = "1", units = units, memory = 1e9, fp64 = fp64,
    gflops = 250 * units, measured = FALSE
  ))
}

local_plan <- function(..., .envir = parent.frame()) {
  testthat::skip_if_not_installed("future")
  withr::defer(future::plan("sequential"), .envir)
  do.call(future::plan, list(...))
}
