# Measures the pass that skips missing answers. From the package root, with
# ogive installed:
#
#   Rscript tools/studies/sparse.R [OPTIONS] [adaptive] [timss]
#
#   --device=NAME   the device under test (cpu)
#   --cores=N       threads (2)
#   --timss=FILE    an .rds of sirt::data.timss07.G8.RUS$scored, if sirt is not
#                   installed
#   --tiny          a quick run, whose figures mean nothing
library(ogive)
options(width = 120, cli.progress_show_after = Inf)
internal <- asNamespace("ogive")

arguments <- commandArgs(TRUE)
flags <- grep("^--", arguments, value = TRUE)
if (!all(grepl("^--(tiny$|(device|cores|timss)=)", flags))) {
  stop("Unknown option; see the top of this file.")
}
option <- function(name, default = NULL) {
  given <- grep(paste0("^--", name, "="), flags, value = TRUE)
  if (length(given) == 0) default else sub("^[^=]*=", "", given[1])
}
tiny <- "--tiny" %in% flags

# One row about a fit of one factor to all columns.
fit_row <- function(data, ...) {
  settings <- list(
    seed = 1, device = option("device", "cpu"),
    cores = as.integer(option("cores", 2)), ...
  )
  if (tiny) settings[c("burnin", "sample")] <- list(20, 20)
  syntax <- paste("f =~", paste(names(data), collapse = " + "))
  times <- system.time(fit <- suppressWarnings(do.call(ocfa, c(
    list(syntax, data, ordered = TRUE, std.lv = TRUE), settings
  ))))
  phase <- function(name) internal$phase_seconds(fit, name)
  iterations <- dim(fit$draws)[1]
  data.frame(
    total_s = times[["elapsed"]], cpu_s = sum(times[1:2]),
    compile_s = phase("compilation"), warmup_s = phase("warmup"),
    iteration_ms = 1000 * phase("sampling") / iterations,
    gradients = mean(fit$transitions$steps), R = fit$tuning$replicates,
    internal$worst_diagnostics(fit$diagnostics)
  )
}

# Binary answers to the items in each person's row of `asked`.
binary_answers <- function(scores, asked, loadings, thresholds) {
  cells <- cbind(as.vector(row(asked)), as.vector(asked))
  latent <- scores[cells[, 1]] * loadings[cells[, 2]] + rnorm(nrow(cells))
  answers <- matrix(NA_integer_, length(scores), max(asked))
  answers[cells] <- as.integer(latent > thresholds[cells[, 2]])
  as.data.frame(answers)
}

studies <- list()

studies$adaptive <- function() {
  persons <- if (tiny) 1000 else 20000
  items <- if (tiny) 100 else 1000
  set.seed(1)
  scores <- rnorm(persons)
  loadings <- runif(items, 0.5, 1.3)
  thresholds <- rnorm(items, 0, 0.7)
  designs <- list(
    dense = matrix(1:30, persons, 30, byrow = TRUE),
    # Each booklet shares a third of its items with the next.
    booklets = outer(seq_len(persons) * 20, 1:30, "+") %% items + 1,
    adaptive = t(replicate(persons, sample(items, 30)))
  )
  rows <- do.call(rbind, lapply(designs, function(asked) {
    fit_row(binary_answers(scores, asked, loadings, thresholds), sample = 300)
  }))
  cat("\n30 answers of 1,000 items: at most 5 times the dense iteration\n")
  rows$ratio <- rows$iteration_ms / rows$iteration_ms[1]
  print(rows, digits = 4)
}

studies$timss <- function() {
  found <- new.env()
  scored <- if (is.null(option("timss"))) {
    utils::data("data.timss07.G8.RUS", package = "sirt", envir = found)
    found$data.timss07.G8.RUS$scored
  } else {
    readRDS(option("timss"))
  }
  # The first column identifies the pupil.
  answers <- as.data.frame(scored[, -1])
  answers <- answers[colSums(!is.na(answers)) > 0]
  cat("\nTIMSS,", ncol(answers), "items: converges in 60 s on two cores\n")
  print(fit_row(answers), digits = 4, row.names = FALSE)
}

wanted <- setdiff(arguments, flags)
if (length(wanted) == 0) wanted <- names(studies)
for (name in match.arg(wanted, names(studies), TRUE)) studies[[name]]()
