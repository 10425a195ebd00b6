# Gives the installed ogive random models and mangled inputs, with the cases of
# tests/testthat/helper-fuzz-*.R. From the package root:
#
#   Rscript tools/checks/fuzz.R [first seed] [last seed] [file for all results]
#
# The cases run in a child process, which is replaced if one crashes it or goes
# past a cap. The script fails unless each gives a fit or a refusal.

cap_seconds <- 30
cap_bytes <- 1e9

start_child <- function() {
  child <- callr::r_session$new()
  child$run(args = list(cap_bytes), function(bytes) {
    options(ogive.max_memory = bytes)
    cases <- new.env(parent = asNamespace("ogive"))
    for (helper in dir("tests/testthat", "^helper-fuzz", full.names = TRUE)) {
      sys.source(helper, cases)
    }
    assign("cases", cases, globalenv())
    NULL
  })
  child
}

# The row of `fuzz_seed()`, with the `seconds` and the most `bytes` seen.
run_case <- function(child, seed) {
  started <- Sys.time()
  child$call(function(seed) globalenv()$cases$fuzz_seed(seed), list(seed))
  bytes <- 0
  repeat {
    ready <- child$poll_process(50) == "ready"
    seconds <- as.numeric(Sys.time() - started, units = "secs")
    bytes <- max(bytes, tryCatch(
      child$get_memory_info()[["rss"]],
      error = function(ended) 0
    ))
    if (ready || seconds > cap_seconds || bytes > cap_bytes) break
  }
  answer <- if (ready) child$read() else list(message = "went past a cap")
  row <- answer$result
  if (is.null(row)) {
    child$kill()
    row <- data.frame(
      seed = seed, kind = "unfinished", reported = FALSE, outcome = "fault",
      detail = toString(c(answer$message, answer$error$parent$message))
    )
  }
  cbind(row, seconds = seconds, bytes = bytes)
}

arguments <- commandArgs(trailingOnly = TRUE)
ends <- as.integer(if (length(arguments) > 0) arguments[1:2] else c(1, 2000))
child <- start_child()
rows <- list()
for (seed in ends[1]:max(ends, na.rm = TRUE)) {
  if (!child$is_alive()) child <- start_child()
  row <- run_case(child, seed)
  if (row$outcome == "fault") {
    cat(sprintf("%d (%s): %s\n", seed, row$kind, substr(row$detail, 1, 400)))
  }
  rows[[length(rows) + 1]] <- row
}
child$close()

results <- do.call(rbind, rows)
if (length(arguments) > 2) saveRDS(results, arguments[3])
outcome <- factor(results$outcome, c("fit", "refusal", "fault"))
print(stats::addmargins(table(results$kind, outcome)))
cat(sprintf(
  "%d fits were also reported on. %.0f s in all; at most %.1f s and %.0f MB.\n",
  sum(results$reported), sum(results$seconds), max(results$seconds),
  max(results$bytes) / 1e6
))
quit(status = any(outcome == "fault"))
