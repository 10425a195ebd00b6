# Tests the installed ogive. A test that is skipped for a reason that does not
# match SKIPS has failed. So has one that takes the max() or min() of nothing,
# which is within any limit.
#
#   Rscript tools/test.R PACKAGE_FOLDER SKIPS FILES

arguments <- commandArgs(TRUE)
Sys.setenv(NOT_CRAN = "true")
results <- testthat::test_dir(
  file.path(arguments[1], "tests", "testthat"),
  filter = arguments[3], perl = TRUE,
  package = "ogive", load_package = "installed",
  reporter = testthat::SummaryReporter$new(show_praise = FALSE),
  stop_on_failure = FALSE
)

outcome <- function(test) {
  of_kind <- function(kinds) {
    Filter(function(x) inherits(x, paste0("expectation_", kinds)), test$results)
  }
  skips <- vapply(of_kind("skip"), conditionMessage, "")
  warnings <- vapply(of_kind("warning"), conditionMessage, "")
  if (length(of_kind(c("failure", "error"))) > 0) {
    "failed"
  } else if (any(grepl("no non-missing arguments", warnings))) {
    cat("Compares nothing:", test$test, "\n")
    "failed"
  } else if (!all(grepl(arguments[2], skips))) {
    cat("Must not be skipped:", test$test, "\n")
    "failed"
  } else if (length(skips) > 0) {
    "skipped"
  } else {
    "passed"
  }
}

tests <- as.data.frame(results)[c("file", "real", "test")]
cat("\nSeconds in the slowest tests:\n")
slowest <- utils::head(tests[order(-tests$real), ], 8)
writeLines(with(slowest, sprintf("%4.0f  %s: %s", real, file, test)))

outcomes <- vapply(results, outcome, "")
counts <- table(factor(outcomes, c("passed", "failed", "skipped")))
cat(paste(counts, names(counts), collapse = ", "), "\n", sep = "")
quit(status = counts[["failed"]] > 0 || counts[["passed"]] == 0)
