# Simulation-based calibration of the installed ogive, with the cases of
# tests/testthat/helper-calibration.R. From the package root:
#
#   Rscript tools/studies/calibration.R [replications [PATTERN]]
#
# It fails unless every case that matches passes, and no such control does.

study <- new.env(parent = asNamespace("ogive"))
for (helper in c("draws", "calibration", "neutral")) {
  sys.source(sprintf("tests/testthat/helper-%s.R", helper), study)
}
arguments <- commandArgs(trailingOnly = TRUE)
replications <- as.integer(c(arguments, 500)[1])
cases <- c(study$calibration_cases, control = study$calibration_controls)
cases <- cases[grep(c(arguments[-1], ".")[1], names(cases))]

results <- do.call(rbind, lapply(cases, function(case) {
  time <- system.time(row <- study$calibrate(case, replications))
  cbind(row, cpu_seconds = round(time[["user.self"]] + time[["sys.self"]]))
}))
results$uniform <- results$adjusted_p > study$calibration_level
print(results, digits = 2, width = 120)
stopifnot(results$uniform == !startsWith(rownames(results), "control"))
