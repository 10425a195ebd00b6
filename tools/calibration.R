# Simulation-based calibration of the installed ogive, with the cases of
# tests/testthat/helper-calibration.R. From the package root:
#
#   Rscript tools/calibration.R [replications]
#
# It fails unless every case passes and the control, which lacks a Jacobian,
# does not.

study <- new.env(parent = asNamespace("ogive"))
for (helper in c("helper-draws.R", "helper-calibration.R")) {
  sys.source(file.path("tests", "testthat", helper), study)
}
replications <- as.integer(c(commandArgs(trailingOnly = TRUE), 500)[1])

results <- do.call(rbind, lapply(study$calibration_cases, function(case) {
  time <- system.time(row <- study$calibrate(case, replications))
  cbind(row, cpu_seconds = round(time[["user.self"]] + time[["sys.self"]]))
}))
results$uniform <- results$adjusted_p > study$calibration_level
print(results, digits = 2, width = 120)
stopifnot(results$uniform == (rownames(results) != "control"))
