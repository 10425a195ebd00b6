# Tries to make ogive leak memory or lose work. Linux only.
#
#   Rscript tools/checks/stress.R memory [DEVICE]  200 fits in one process
#   Rscript tools/checks/stress.R kill             SIGKILL at random moments
#   Rscript tools/checks/stress.R disk             failed writes, every 4 kB
library(ogive)
options(cli.progress_show_after = Inf)

syntax <- "f =~ x1 + x2 + x3 + x4; g =~ x5 + x6 + x7 + x8"
answers <- function(n) {
  ordinalize(simulate_sem(syntax, n, seed = 1), 4, seed = 1)
}

resident_mb <- function() {
  gc()
  line <- grep("^VmRSS", readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) * 1024 / 1e6
}

# PoCL's buffers are part of the resident memory.
gpu_mb <- function() {
  if (!nzchar(Sys.which("nvidia-smi"))) {
    return(NA)
  }
  query <- c("--query-gpu=memory.used", "--format=csv,noheader,nounits")
  sum(as.numeric(system2("nvidia-smi", query, stdout = TRUE))) * 2^20 / 1e6
}

memory <- function(device = "cpu") {
  model <- ogive_model(syntax, answers(300), ordered = TRUE)
  for (i in 1:200) {
    suppressWarnings(ocfa(
      model,
      n.chains = 2, burnin = 10, sample = 10, seed = i, device = device,
      cores = 2, control = list(method = "scores")
    ))
    if (i %in% c(20, 50, 100, 150, 200)) {
      cat(sprintf(
        "After %3d fits: host %.1f MB, GPU %.1f MB\n",
        i, resident_mb(), gpu_mb()
      ))
    }
  }
}

# Starts `work` again and again, killing it each time, until it finishes.
# `finished` lists the work that is on disk, and must never lose an element.
outlast_kills <- function(work, arguments, finished) {
  kills <- 0
  repeat {
    before <- finished()
    ready <- tempfile()
    child <- callr::r_bg(function(work, arguments, ready) {
      loadNamespace("ogive")
      file.create(ready)
      do.call(work, arguments)
    }, list(work, arguments, ready))
    while (child$is_alive() && !file.exists(ready)) Sys.sleep(0.01)
    child$wait(stats::runif(1, 0, 2000))
    killed <- child$kill()
    stopifnot(all(before %in% finished()))
    if (!killed) break
    kills <- kills + 1
  }
  cat("Finished after", kills, "kills, none of which lost saved work.\n")
  child$get_result()
}

kill <- function() {
  set.seed(1)
  file <- tempfile()
  fit <- list(
    syntax, answers(2000), TRUE,
    n.chains = 2, sample = 6000, seed = 1, device = "cpu", cores = 1
  )
  saved_draws <- function() if (file.exists(file)) readRDS(file)$run$draws
  resumed <- outlast_kills(
    ocfa, c(fit, checkpoint = file, checkpoint_seconds = 0.05), saved_draws
  )
  stopifnot(identical(resumed$draws, do.call(ocfa, fit)$draws))
  cat("The fit has the draws of an unbroken run.\n")

  folder <- tempfile()
  study <- list(
    data.frame(n = 200, ncat = 5, items_per_factor = 3), "cpu",
    replications = 40, cores = 1, burnin = 100, sample = 100
  )
  runs <- function() tools::md5sum(dir(folder, "^run_", full.names = TRUE))
  resumed <- outlast_kills(ogive_benchmark, c(study, folder = folder), runs)
  stopifnot(identical(resumed$rhat, do.call(ogive_benchmark, study)$rhat))
  cat("The study has the results of an unbroken one.\n")
}

# Runs `work` in a new process whose writes fail past `bytes`, as on a full
# disk. Returns the classes of its warnings.
under_file_limit <- function(bytes, work, arguments) {
  job <- withr::local_tempfile()
  saveRDS(list(work, arguments), job)
  script <- withr::local_tempfile(lines = c(
    "job <- readRDS(commandArgs(TRUE))",
    "say <- function(w) writeLines(class(w)[1])",
    "x <- withCallingHandlers(do.call(job[[1]], job[[2]]), warning = say)"
  ))
  limited <- sprintf("trap '' XFSZ; ulimit -f %d; exec \"$@\"", bytes %/% 512)
  command <- c("-c", limited, "sh", R.home("bin/Rscript"), script, job)
  strsplit(callr::run("sh", command)$stdout, "\n")[[1]]
}

disk <- function() {
  file <- file.path(withr::local_tempdir(), "fit.rds")
  fit <- function(sample) {
    list(
      ogive_model(syntax, answers(300), TRUE),
      n.chains = 2, sample = sample, seed = 1, device = "cpu", cores = 1,
      checkpoint = file
    )
  }
  contents <- function() readBin(file, raw(), file.size(file))
  suppressWarnings(do.call(ocfa, fit(95)))
  good <- contents()
  unbroken <- suppressWarnings(do.call(ocfa, fit(100)))
  size <- file.size(file)
  outcomes <- vapply(seq(0, size - 1, 4096), function(bytes) {
    writeBin(good, file)
    said <- under_file_limit(bytes, ocfa, fit(100))
    kept <- identical(contents(), good)
    resumed <- try(suppressWarnings(do.call(ocfa, fit(100)))$draws, TRUE)
    c(
      told = "ogive_checkpoint_failed" %in% said, kept = kept,
      resumed = identical(resumed, unbroken$draws)
    )
  }, logical(3))
  cat("A checkpoint of", size, "bytes, under", ncol(outcomes), "limits:\n")
  print(rowSums(outcomes))
  stopifnot(outcomes)
}

arguments <- commandArgs(TRUE)
job <- match.arg(arguments[1], c("memory", "kill", "disk"))
do.call(job, as.list(arguments[-1]))
