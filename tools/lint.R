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

usage <- utils::capture.output(codetools::checkUsageEnv(
  source_package(),
  skipWith = TRUE, suppressLocalUnused = TRUE, suppressPartialMatchArgs = FALSE
))
writeLines(usage)

lints <- lapply(commandArgs(TRUE), lintr::lint)
invisible(lapply(lints, print))
quit(status = length(usage) + sum(lengths(lints)) > 0)
