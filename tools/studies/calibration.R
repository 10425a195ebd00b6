# Simulation-based calibration of the installed ogive, with the cases of
# tests/testthat/helper-calibration.R and helper-item_cases.R, under each
# transition and on all cores. From the package root:
#
#   Rscript tools/studies/calibration.R [replications [PATTERN]]
#
# It fails unless every case that matches passes, and no such control does. The
# pattern is matched against names such as "groups split" or "control.marker
# nuts".

study <- new.env(parent = asNamespace("ogive"))
for (helper in c("draws", "calibration", "items", "item_cases", "neutral")) {
  sys.source(sprintf("tests/testthat/helper-%s.R", helper), study)
}
options(mc.cores = parallelly::availableCores(constraints = "multicore"))
arguments <- commandArgs(trailingOnly = TRUE)
replications <- as.integer(c(arguments, 500)[1])
cases <- c(
  study$calibration_cases,
  item = study$item_calibrations(spread = 1),
  control = c(study$calibration_controls, item = study$item_calibrations(2.5))
)
runs <- expand.grid(
  case = names(cases), transition = study$transitions,
  stringsAsFactors = FALSE
)
runs <- runs[grep(c(arguments[-1], ".")[1], do.call(paste, runs)), ]

results <- cbind(runs, do.call(rbind, Map(function(case, transition) {
  time <- system.time(row <- study$calibrate(
    cases[[case]], replications, transition, parallel::mclapply
  ))
  message(sprintf("%s, %s: p = %.2g", case, transition, row$adjusted_p))
  cbind(row, cpu_seconds = round(sum(summary(time)[1:2])))
}, runs$case, runs$transition)))
results$uniform <- results$adjusted_p > study$calibration_level
print(results, digits = 2, width = 120, row.names = FALSE)
stopifnot(results$uniform == !startsWith(results$case, "control"))
