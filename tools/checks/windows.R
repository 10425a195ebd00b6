# Compares core.cpp, built for Windows and run under Wine, with the installed
# ogive. `tools/check windows` builds both, and runs this from the package root.
#
#   Rscript tools/checks/windows.R CORE.exe

program <- commandArgs(TRUE)
core <- new.env(parent = asNamespace("ogive"))
for (name in c("model", "engine", "sparse", "levels", "items")) {
  sys.source(sprintf("tests/testthat/helper-%s.R", name), core)
}
attach(c(as.list(asNamespace("ogive")), as.list(core)), warn.conflicts = FALSE)

folder <- file.path(tempdir(), "Mes donn\u00e9es")
dir.create(folder)
stopifnot(file.copy("inst/kernels", folder, recursive = TRUE))

# Writes what core.cpp reads: enums as their places, and text after a quote.
write_input <- function(model, settings, file) {
  input <- engine_input(model)
  table <- input$table
  table$kind <- match(table$kind, c(
    "path", "covariance", "intercept", "threshold", "scale", "product",
    "spread", "asymptote", "score"
  ))
  if (is.null(table[["by"]])) table$by <- 0
  input$families <- match(
    input$families,
    c("normal", "graded", "asymptotic", "partial credit", "nominal"), 1
  )
  vectors <- Filter(is.atomic, c(
    input, settings,
    table = table, levels = input$levels, parameters = max(table$parameter),
    list(group_sizes = rowsum(input$count, input$group))
  ))
  lines <- vapply(vectors, function(x) {
    words <- if (is.character(x)) paste0("'", x) else sprintf("%.17g", x + 0)
    paste(replace(words, words == "NA", "nan"), collapse = " ")
  }, "")
  writeLines(paste(names(vectors), lines), file)
}

# The same probe on both systems, on two threads.
on_both <- function(model, method, vectors, device = "cpu", refreshes = 3,
                    passes = 0, sample = FALSE) {
  hardware <- replace(choose_hardware(device, 2), "vectors", vectors)
  offsets <- withr::with_seed(1, cbind(rnorm(count_free(model), 0, 0.1)))
  file <- file.path(folder, "model.txt")
  settings <- mget(c("method", "refreshes", "passes", "sample", "offsets"))
  write_input(model, settings, file)
  lines <- system2("wine", stdout = TRUE, shQuote(c(
    program, file, vectors, hardware$opencl, file.path(folder, "kernels")
  )))
  stopifnot(is.null(attr(lines, "status")))
  words <- strsplit(trimws(lines), " ")
  list(
    windows = setNames(
      lapply(words, \(x) as.numeric(x[-1])), vapply(words, `[`, "", 1)
    ),
    linux = probe_density(
      model, hardware, method, offsets, "standardized",
      refreshes = refreshes, passes = passes
    )
  )
}

difference <- function(...) {
  found <- on_both(...)
  max(vapply(c("log_density", "gradient"), function(name) {
    linux <- c(found$linux[[name]])
    stopifnot(length(found$windows[[name]]) == length(linux))
    max(abs(found$windows[[name]] - linux)) / max(abs(linux))
  }, 0))
}

nonlinear <- nonlinear_models()
models <- suppressMessages(list(
  sequential = crowded_model(100), scores = crowded_model(100),
  sparse = sparse_model(300, "booklets"), types = nonlinear$types,
  moderated = nonlinear$moderated, levels = school_model(school_syntax$mixed)
))
methods <- ifelse(names(models) == "sequential", "sequential", "scores")
sets <- cpp_instruction_sets()
differences <- sapply(sets, function(vectors) {
  mapply(difference, models, methods, vectors)
})
through_opencl <- difference(models$scores, "scores", sets[1], "opencl")
cat("Relative differences in the log density and its gradient:\n")
print(signif(differences, 2))
cat("Through OpenCL.dll:", signif(through_opencl, 2), "\n")
stopifnot("avx2" %in% sets, c(differences, through_opencl) < 1e-10)

found <- on_both(
  factor_model(one_factor_data(500, rep(4, 20)), 2), "scores", sets[1],
  sample = TRUE
)$windows
cat("A brief sleep takes", round(1e6 * found$asleep), "microseconds.\n")
stopifnot(
  length(found$one_thread) == 20, found$one_thread == found$two_threads,
  abs(found$memory / cpp_physical_memory() - 1) < 0.01, found$asleep >= 1e-4
)

large <- factor_model(one_factor_data(5000, rep(5, 30)), 3)
cat("Speed against Linux, as the median of seven pairs:\n")
print(round(digits = 2, sapply(head(sets, -2), function(vectors) {
  vapply(c(scores = "scores", sequential = "sequential"), function(method) {
    median(replicate(7, {
      found <- on_both(large, method, vectors, refreshes = 0, passes = 200)
      found$linux$seconds / found$windows$seconds
    }))
  }, 0)
})))
