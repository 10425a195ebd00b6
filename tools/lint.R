# Runs lintr on the files given, and codetools on the package's functions.
#
#   Rscript tools/lint.R FILE...

# The package's R code, which sees base R and its imports alone.
source_package <- function() {
  imports <- new.env(parent = baseenv())
  for (import in parseNamespaceFile(basename(getwd()), "..")$imports) {
    for (name in import[[2]]) {
      imports[[name]] <- getExportedValue(import[[1]], name)
    }
  }
  package <- new.env(parent = imports)
  for (file in setdiff(dir("R", full.names = TRUE), "R/RcppExports.R")) {
    sys.source(file, package, keep.source = TRUE)
  }
  sys.source("R/RcppExports.R", imports)
  package
}

package <- source_package()
usage <- utils::capture.output(codetools::checkUsageEnv(
  package,
  skipWith = TRUE, suppressLocalUnused = TRUE, suppressPartialMatchArgs = FALSE
))
writeLines(usage)

# lintr looks on the search path for the names that other files define.
library(testthat)
visible <- attach(
  c(as.list(package), as.list(parent.env(package), all.names = TRUE)),
  name = "sources", warn.conflicts = FALSE
)
invisible(source_test_helpers("tests/testthat", visible))

# Reading the settings anew for each file would take a third of the time.
linters <- eval(
  str2lang(read.dcf(".lintr", all = TRUE)$linters), asNamespace("lintr")
)
lints <- vapply(commandArgs(TRUE), function(file) {
  length(print(lintr::lint(file, linters, parse_settings = FALSE)))
}, 0L)
quit(status = length(usage) + sum(lints) > 0)
