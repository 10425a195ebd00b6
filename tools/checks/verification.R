# Runs the engine's tests on the installed ogive, and prints the figures that
# they measure beside their limits. From the package root:
#
#   Rscript tools/checks/verification.R [test ...]
#
# where a test is the middle of a file's name, such as `engine-blavaan`.

tests <- commandArgs(trailingOnly = TRUE)
if (length(tests) == 0) {
  tests <- c("fit-sample", "model-neutral_priors", paste0("engine-", c(
    "blavaan", "normal", "estimators", "priors", "gradients", "backends",
    "likelihood", "log_density", "threads", "calibration"
  )))
}
Sys.setenv(NOT_CRAN = "true")

report <- function(test) {
  figures <- list()
  collect <- function(figure) {
    figures[[figure$label]] <<- list(
      values = c(figures[[figure$label]]$values, figure$values),
      limit = figure$limit
    )
  }
  time <- system.time(results <- withCallingHandlers(
    testthat::test_file(
      file.path("tests", "testthat", paste0("test-", test, ".R")),
      reporter = "summary", package = "ogive", load_package = "installed"
    ),
    ogive_figure = collect
  ))
  cat(sprintf("\n%s: %.1f CPU seconds\n", test, sum(summary(time)[1:2])))
  for (label in names(figures)) {
    values <- figures[[label]]$values
    cat(sprintf(
      "  %-56s largest of %6d: %8.3g (limit %g)\n",
      label, length(values), max(values), figures[[label]]$limit
    ))
  }
  results <- as.data.frame(results)
  !any(results$failed > 0 | results$error)
}

stopifnot(vapply(tests, report, NA))
