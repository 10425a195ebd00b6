# Runs the help pages' examples and the vignettes on the installed ogive.
#
#   Rscript tools/run-documents.R PACKAGE_FOLDER

library(ogive)
package <- normalizePath(commandArgs(TRUE))
setwd(tempdir())

for (page in dir(file.path(package, "man"), "\\.Rd$", full.names = TRUE)) {
  examples <- tempfile()
  tools::Rd2ex(page, examples)
  if (file.exists(examples)) {
    utils::capture.output(source(examples, new.env(), print.eval = TRUE))
    cat("Ran", basename(page), "\n")
  }
}

folder <- file.path(package, "vignettes")
for (vignette in dir(folder, "\\.Rmd$", full.names = TRUE)) {
  rmarkdown::render(vignette, envir = new.env(), quiet = TRUE)
  cat("Rendered", basename(vignette), "\n")
}
