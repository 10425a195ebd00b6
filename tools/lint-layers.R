# Checks that each file of R/ uses only its own layer and earlier ones, and that
# every test file names a layer.
#
#   Rscript tools/lint-layers.R

layers <- c(
  "utils", "syntax", "data", "family", "model", "engine", "fit", "report",
  "gof", "ladder", "efa", "plot", "bench"
)
files <- setdiff(dir("R"), c("RcppExports.R", "ogive-package.R"))
tests <- sub("^test-", "", dir("tests/testthat", "^test-"))
layer_of <- function(file) match(sub("-.*", "", file), layers)
problems <- sprintf(
  "%s has no layer's prefix.", Filter(\(x) is.na(layer_of(x)), c(files, tests))
)

# By file: the names that it defines, and those that it takes from elsewhere.
code <- lapply(file.path("R", files), function(file) {
  assignments <- Filter(
    function(x) rlang::is_call(x, "<-"), parse(file, keep.source = FALSE)
  )
  used <- lapply(assignments, function(x) {
    codetools::findGlobals(as.function(list(x[[3]])))
  })
  list(
    defines = vapply(assignments, function(x) as.character(x[[2]]), ""),
    uses = unlist(used)
  )
})
defines <- lapply(code, `[[`, "defines")
home <- stats::setNames(rep(files, lengths(defines)), unlist(defines))
twice <- names(home)[duplicated(names(home))]
problems <- c(problems, sprintf("%s is defined twice.", twice))
for (i in seq_along(files)) {
  used <- home[intersect(code[[i]]$uses, names(home))]
  later <- used[which(layer_of(used) > layer_of(files[i]))]
  problems <- c(problems, sprintf(
    "%s uses %s, from the later layer of %s.", files[i], names(later), later
  ))
}
writeLines(problems)
quit(status = length(problems) > 0)
