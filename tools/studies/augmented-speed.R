# Prints the milliseconds for one gradient of the augmented density on three
# published cells: for Stan if blavaan is installed, for ogive on one core and
# on all, and for ogive on an OpenCL device if there is one. From the package
# root:
#
#   Rscript tools/studies/augmented-speed.R [device]
#
# `device` is as in ?ogive_devices, and "cpu" leaves devices out. Stan and one
# core are in CPU time, the rest in elapsed time. `*_error` is a gradient's
# largest relative difference from that of one core.

library(ogive)

cells <- data.frame(
  n = c(200, 1000, 5000), ncat = c(5, 5, 2), items_per_factor = c(3, 10, 20)
)
answers_timed <- 1.5e7

cell_syntax <- function(items_per_factor) {
  items <- matrix(paste0("x", seq_len(3 * items_per_factor)), ncol = 3)
  paste(
    c("visual", "textual", "speed"), "=~",
    apply(items, 2, paste, collapse = " + "),
    collapse = "\n"
  )
}

cpu_seconds <- function(code) sum(system.time(code)[c("user.self", "sys.self")])

relative_error <- function(x, reference) {
  max(abs(x - reference) / pmax(abs(reference), 1))
}

evaluate <- function(model, points, device, cores = 1) {
  result <- log_density(model, points, device, "augmented", cores = cores)
  seconds <- stats::setNames(result$timings$seconds, result$timings$phase)
  list(gradient = result$gradient[1, ], ms = 1000 * seconds / nrow(points))
}

# `timings` are elapsed, so CPU time is taken around the core's entry point. It
# includes the core's set-up, spread over the points.
one_core_ms <- function(model, points) {
  core <- asNamespace("ogive")
  input <- core$engine_input(model, core$rows_by_pattern(model))
  hardware <- core$choose_hardware()
  order <- core$stan_order(model)
  columns <- t(points)
  seconds <- cpu_seconds(core$cpp_augmented(input, hardware, order, columns))
  1000 * seconds / nrow(points)
}

time_stan <- function(syntax, data, point, repeats, reference) {
  stan <- new.env()
  sys.source("tools/checks/blavaan-density.R", stan)
  fit <- stan$blavaan_stanfit(syntax, data, list(ordered = names(data)))
  gradient <- rstan::grad_log_prob(fit, point)
  seconds <- cpu_seconds(stan$seconds_per_gradient(fit, repeats))
  list(
    stan = 1000 * seconds / repeats,
    stan_error = relative_error(gradient, reference)
  )
}

time_cell <- function(cell, device) {
  syntax <- cell_syntax(cell$items_per_factor)
  data <- simulate_sem(syntax, cell$n, seed = 1)
  data <- ordinalize(data, cell$ncat, seed = 1)
  model <- ogive_model(syntax, data, ordered = TRUE)
  size <- max(model$table$parameter) + prod(dim(data))
  count <- min(1000, ceiling(answers_timed / size))
  set.seed(1)
  points <- matrix(stats::runif(count * size, -0.8, 0.8), count)

  cpu <- evaluate(model, points, "cpu", parallelly::availableCores())
  row <- c(cell, list(
    one_core = one_core_ms(model, points), all_cores = cpu$ms[["evaluation"]]
  ))
  if (device != "cpu") {
    other <- evaluate(model, points, device)
    row$device <- other$ms[["evaluation"]]
    row[c("transfer", "kernels")] <- other$ms[c("transfer", "kernels")]
    row$device_error <- relative_error(other$gradient, cpu$gradient)
  }
  if (requireNamespace("blavaan", quietly = TRUE)) {
    repeats <- ceiling(count / 5)
    row <- c(row, time_stan(syntax, data, points[1, ], repeats, cpu$gradient))
  }
  as.data.frame(row)
}

device <- commandArgs(trailingOnly = TRUE)[1]
if (is.na(device)) {
  device <- if (any(ogive_devices()$fp64[-1])) "opencl" else "cpu"
}
print(ogive_devices())
rows <- lapply(split(cells, seq_len(nrow(cells))), time_cell, device)
options(width = 150)
print(do.call(rbind, rows), digits = 3, row.names = FALSE)
