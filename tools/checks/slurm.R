# The study that check-slurm.sh submits.
library(ogive)

# The last cell cannot be fitted: it has more categories than ogive allows.
cells <- data.frame(n = 200, ncat = c(5, 7, 1000), items_per_factor = 3)
study <- function(...) {
  suppressWarnings(
    ogive_benchmark(cells, "cpu", burnin = 150, sample = 150, ...),
    classes = "ogive_failed_runs"
  )
}
here <- study(cores = 1)

future::plan(
  future.batchtools::batchtools_slurm,
  template = system.file("templates", "slurm.tmpl", package = "ogive"),
  resources = list(time = "00:05:00", gres = "gpu:1"), workers = 2
)
there <- study(folder = "study")
print(there)
results <- c("seed", "checksum", "ess_bulk", "rhat", "divergences", "error")
stopifnot(
  "Slurm's results equal this process's" =
    identical(there[results], here[results]),
  "only the last cell fails" = is.na(there$error) == c(TRUE, TRUE, FALSE),
  "jobs keep to the one core that they asked for" = there$threads[1:2] == 1,
  "finished runs are kept" = length(dir("study")) == 2
)

# Two jobs at once, which each see both GPUs of a mock device list.
jobs <- lapply(1:2, function(i) {
  future::future({
    Sys.sleep(10)
    ogive:::assigned_gpus(1:2)
  })
})
gpus <- unlist(future::value(jobs))
stopifnot("each job takes the GPU that it was given" = setequal(gpus, 1:2))
cat("\nThe study ran on Slurm.\n")
