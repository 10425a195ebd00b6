# Measures ogive against its targets for speed, convergence and scale.
#
#   Rscript tools/studies/targets.R [OPTION...] SECTION...
#
# Sections: bfi lavaan release first published devices peer pass convergence
# variants configural groups scale million spi. Each runs in a process of its
# own, so that it has its own peak memory and can fork before OpenCL is used.
# Every ESS is the worst parameter's, and the lesser of bulk and tail.
#
#   --device=NAME      the device under test (gpu)
#   --cores=N          threads, or forks (all cores)
#   --replications=N   data sets in convergence (5) and in variants (3)
#   --persons=N,N      only the published cells with these numbers of persons
#   --study=DIR        keeps the runs that published and devices share (a
#                      temporary folder); empty it when the engine changes
#   --peer=DIR         keeps blavaan's runs (none)
#   --release=DIR      the library with the ogive that release compares with
#   --tiny             tiny sizes, to see that the script works
#
# Linux only. Needs ogive, with the data of psych and psychTools.
library(ogive)
options(width = 120, cli.progress_show_after = Inf)
internal <- asNamespace("ogive")

arguments <- commandArgs(TRUE)
flags <- grep("^--", arguments, value = TRUE)
known <- "^--(tiny$|(device|cores|replications|persons|study|peer|release)=)"
if (!all(grepl(known, flags))) stop("Unknown option; see the top of this file.")
option <- function(name, default = NULL) {
  given <- grep(paste0("^--", name, "="), flags, value = TRUE)
  if (length(given) == 0) default else sub("^[^=]*=", "", given[1])
}
tiny <- "--tiny" %in% flags
device <- option("device", "gpu")
cores <- as.integer(option("cores", parallelly::availableCores()))
study <- option("study", tempfile())
on_cpu <- device == "cpu"

# Helpers ----------------------------------------------------------------------

cells <- function(n, ncat, items_per_factor) {
  data.frame(n, ncat, items_per_factor)
}

# Under --tiny, 1,000 persons become 110 and 20 items a factor become 4.
shrink <- function(cells) {
  if (tiny) {
    cells$n <- 100 + pmin(cells$n %/% 100, 200)
    cells$items_per_factor <- pmin(cells$items_per_factor, 4)
  }
  internal$check_cells(cells)
}
grid <- internal$published_grid()
if (tiny) grid <- grid[c(1, 21), ]
persons <- strsplit(option("persons", "200,1000,5000"), ",")[[1]]
grid <- grid[grid$n %in% persons, ]
short <- if (tiny) list(burnin = 20, sample = 20)

problem_of <- function(cell, replication = 1L) {
  internal$cell_problem(c(shrink(cell), replication = replication), 1L)
}

benchmark <- function(cells, ...) {
  do.call(ogive_benchmark, c(list(shrink(cells), ...), short))
}

# Peak resident memory of this process, in MB.
peak_memory <- function() {
  line <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line))[1] * 1024 / 1e6
}

# One row about a fit of a problem's `syntax` to its `data`.
fit_row <- function(problem, ...) {
  settings <- utils::modifyList(list(...), as.list(short))
  observed <- internal$observe(do.call(ocfa, c(
    list(problem$syntax, problem$data, ordered = TRUE, seed = problem$seed),
    settings
  )))
  fit <- observed$value
  phase <- function(name) internal$phase_seconds(fit, name)
  data.frame(
    total_s = observed$total_seconds, compile_s = phase("compilation"),
    sampler_s = phase("warmup") + phase("sampling"),
    ess = min(fit$diagnostics[c("ess_bulk", "ess_tail")]),
    rhat = max(fit$diagnostics$rhat), cpu_s = observed$cpu_seconds,
    divergent = sum(fit$transitions$divergent), warned = observed$warned,
    method = fit$tuning$method, R = fit$tuning$replicates,
    transition = fit$tuning$transition, steps = mean(fit$transitions$steps),
    peak_mb = peak_memory()
  )
}

# Has R load and compile what a fit needs, so that no measurement pays for it.
first_use <- function() {
  problem <- problem_of(cells(100, 3, 3))
  for (i in 1:2) {
    fit_row(problem, device = "cpu", cores = 1, burnin = 20, sample = 20)
  }
}

# The rows that `work` gives for each row of `jobs`, each in a fresh fork.
in_forks <- function(jobs, work, at_once = cores) {
  first_use()
  run <- function(i) try(work(jobs[i, ]))
  rows <- if (at_once > 1 && nrow(jobs) > 1) {
    parallel::mclapply(
      seq_len(nrow(jobs)), run,
      mc.cores = at_once, mc.preschedule = FALSE
    )
  } else {
    lapply(seq_len(nrow(jobs)), function(i) {
      parallel::mccollect(parallel::mcparallel(run(i)))[[1]]
    })
  }
  done <- vapply(rows, is.data.frame, TRUE)
  if (!all(done)) show("FAILED, and left out below", jobs[!done, ])
  data.frame(jobs[done, ], do.call(rbind, rows[done]), row.names = NULL)
}

# The same in this process, which keeps its compiled kernels.
in_turn <- function(jobs, work) {
  rows <- lapply(seq_len(nrow(jobs)), function(i) work(jobs[i, ]))
  data.frame(jobs, do.call(rbind, rows), row.names = NULL)
}

# Seconds for each of `chains` chains to take one gradient, over `passes`.
probe_seconds <- function(model, hardware, method, chains, passes) {
  internal$probe_density(
    model, hardware, method,
    coordinates = "standardized", passes = passes, chains = chains
  )$seconds
}

# The same over about 0.2 s, in the best try.
pass_seconds <- function(model, hardware, method = "auto", chains = 1L,
                         tries = 3) {
  time <- function(n) probe_seconds(model, hardware, method, chains, n)
  passes <- ceiling(if (tiny) 2 else 0.2 / time(3L))
  min(replicate(tries, time(passes)))
}

model_of <- function(cell) {
  problem <- problem_of(cell)
  ogive_model(problem$syntax, problem$data, ordered = TRUE)
}

dataset <- function(names, package) {
  found <- new.env()
  utils::data(list = names, package = package, envir = found)
  found
}

keyed_problem <- function(keys, data) {
  if (tiny) {
    keys <- keys[1:2]
    data <- data[1:100, ]
  }
  items <- vapply(keys, function(key) paste(key, collapse = " + "), "")
  list(syntax = paste(names(keys), "=~", items), data = data, seed = 1)
}

show <- function(title, table) {
  cat("\n", title, "\n", sep = "")
  table <- as.data.frame(table)
  if (!is.null(table$rhat)) table$rhat <- sprintf("%.3f", table$rhat)
  print(format(table, digits = 3, scientific = FALSE), row.names = FALSE)
}

label <- internal$cell_label

# Sections ---------------------------------------------------------------------

sections <- list()

bfi_problem <- function() {
  traits <- c("A", "C", "E", "N", "O")
  keys <- sapply(traits, paste0, 1:5, simplify = FALSE)
  keyed_problem(keys, dataset("bfi", "psych")$bfi)
}

sections$bfi <- function() {
  show(
    "R-hat <= 1.01, ESS >= 1,000, <= 60 s (2 cores) or 10 s (GPU), <= 500 MB",
    fit_row(bfi_problem(), device = device, cores = cores)
  )
}

sections$lavaan <- function() {
  problem <- bfi_problem()
  syntax <- paste(problem$syntax, collapse = "\n")
  theirs <- function(data) {
    lavaan::cfa(syntax, data, ordered = TRUE, missing = "pairwise")
  }
  suppressWarnings(theirs(problem$data[1:100, ]))
  jobs <- expand.grid(sample = c(500, 1000), seed = 1:5)
  fits <- in_forks(jobs, function(job) {
    problem$seed <- job$seed
    row <- fit_row(problem, device = "cpu", cores = 1, sample = job$sample)
    lavaan_cpu_s <- internal$observe(theirs(problem$data))$cpu_seconds
    data.frame(row[c("ess", "rhat", "cpu_s")], lavaan_cpu_s)
  })
  version <- utils::packageVersion("lavaan")
  show(
    paste("ESS >= 1,000 in less CPU time than lavaan", version),
    fits[order(fits$sample), ]
  )
}

# A default fit on one core, in a new process that takes ogive from `library`.
fit_elsewhere <- function(problem, library) {
  # The idle threads of R's BLAS spin, which would count as CPU time.
  withr::local_envvar(OPENBLAS_NUM_THREADS = 1)
  callr::r(function(problem, ...) {
    fit <- function(...) {
      suppressWarnings(ogive::ocfa(..., device = "cpu", cores = 1))
    }
    small <- ogive::simulate_sem("f =~ a + b + c", 50, seed = 1)
    fit("f =~ a + b + c", ogive::ordinalize(small, 3), TRUE, sample = 20)
    time <- system.time(
      made <- fit(problem$syntax, problem$data, TRUE, seed = problem$seed, ...)
    )
    c(min(made$diagnostics[c("ess_bulk", "ess_tail")]), sum(time[1:2]))
  }, c(list(problem), short), libpath = c(library, .libPaths()))
}

sections$release <- function() {
  release <- normalizePath(option("release", stop("Give --release=DIR.")))
  ability <- as.data.frame(dataset("ability", "psychTools")$ability)
  published <- grid[grid$n < 5000, internal$cell_columns]
  published <- rbind(cells(5000, 2, 20), published)
  published <- published[order(-published$n * published$items_per_factor), ]
  problems <- c(
    lapply(split(published, label(published))[label(published)], problem_of),
    list(
      bfi = bfi_problem(),
      ability = keyed_problem(list(g = names(ability)), ability)
    ),
    sapply(names(variant_limits)[-1], variant_problem, 1L, simplify = FALSE)
  )
  compare <- function(names, seeds) {
    jobs <- expand.grid(
      old = c(TRUE, FALSE), seed = seeds, name = names,
      stringsAsFactors = FALSE
    )
    fits <- in_forks(jobs, function(job) {
      problem <- problems[[job$name]]
      problem$seed <- job$seed
      result <- fit_elsewhere(problem, if (job$old) release)
      data.frame(ess = result[1], cpu_s = result[2])
    })
    pairs <- merge(
      fits[fits$old, -1], fits[!fits$old, -1], c("name", "seed"),
      suffixes = c("_old", ""), sort = FALSE
    )
    pairs$ratio <- pairs$ess / pairs$cpu_s / (pairs$ess_old / pairs$cpu_s_old)
    show("ESS and CPU seconds of a whole call on one core", pairs)
    pairs
  }
  pairs <- compare(names(problems), 1)
  close <- pairs$name[pairs$ratio < 1.2]
  if (length(close) > 0) pairs <- rbind(pairs, compare(close, 2:5))
  ratio <- exp(tapply(log(pairs$ratio), pairs$name, mean))
  five <- c("bfi", "ability", "(200, 5, 10)", "(1000, 5, 10)", "(5000, 2, 20)")
  show("Mean of five >= 2.5x the release's speed; none < 0.8x", data.frame(
    five = exp(mean(log(ratio[five]))), least = min(ratio),
    of = names(which.min(ratio))
  ))
}

sections$first <- function() {
  # NVIDIA's driver and PoCL keep compiled kernels in these folders.
  Sys.setenv(CUDA_CACHE_PATH = tempfile(), POCL_CACHE_DIR = tempfile())
  show("The first fit, with nothing cached, within 3 s of the second", in_turn(
    data.frame(fit = 1:2),
    function(job) fit_row(bfi_problem(), device = device, cores = cores)
  ))
}

sections$published <- function() {
  runs <- benchmark(grid, device, cores = cores, folder = study)
  print(runs)
  largest <- runs[label(runs) == label(shrink(cells(5000, 2, 20))), ]
  show("(5000, 2, 20): <= 1.5 s, ESS >= 4,000. All: <= 45 s", data.frame(
    seconds = largest$seconds, ess = internal$least_ess(largest),
    times_published = largest$published_gpu_seconds / largest$seconds,
    all_cells_s = sum(runs$seconds),
    timed_compile_s = sum(runs$compilation_seconds),
    untimed_compile_s = sum(runs$precompile_seconds)
  ))
}

sections$devices <- function() {
  cpu <- benchmark(grid, "cpu", cores = cores, folder = study)
  gpu <- benchmark(grid, device, cores = cores, folder = study)
  large <- cells(c(5000, 5000, 5000, 100000), c(2, 5, 7, 5), 20)
  micros <- vapply(seq_len(nrow(large)), function(i) {
    model <- model_of(large[i, ])
    vapply(c("cpu", device), function(name) {
      hardware <- internal$choose_hardware(name, cores)
      1e6 * pass_seconds(model, hardware, chains = 3L) / 3
    }, 0)
  }, numeric(2))
  rows <- match(label(shrink(large)), label(cpu))
  show("GPU >= 2x all cores; >= 5x on the last (3 chains)", data.frame(
    cell = label(large), cpu_us_per_pass = micros[1, ],
    gpu_us_per_pass = micros[2, ], pass_ratio = micros[1, ] / micros[2, ],
    cpu_ess_per_s = cpu$ess_per_second[rows],
    gpu_ess_per_s = gpu$ess_per_second[rows],
    ess_ratio = gpu$ess_per_second[rows] / cpu$ess_per_second[rows]
  ))

  # "auto" only picks a device, so its time is that of the device it picks.
  auto <- vapply(3 * cpu$n * cpu$items_per_factor, function(answers) {
    internal$choose_hardware("auto", cores, answers, 3L)$type
  }, "")
  taken <- ifelse(auto == "cpu", cpu$seconds, gpu$seconds)
  best <- pmin(cpu$seconds, gpu$seconds)
  show("\"auto\" within 25% or 0.2 s of the better device", data.frame(
    cell = label(cpu), cpu_s = cpu$seconds, gpu_s = gpu$seconds,
    cpu_us_per_pass = 1e6 * cpu$gradient_seconds,
    gpu_us_per_pass = 1e6 * gpu$gradient_seconds,
    auto, over_best = taken / best, met = taken <= pmax(1.25 * best, best + 0.2)
  ))
}

sections$peer <- function() {
  four <- cells(c(200, 200, 200, 1000), c(2, 5, 5, 5), c(3, 3, 10, 10))
  four <- if (tiny) four[2, ] else four[four$n %in% persons, ]
  chain <- if (tiny) short else list(burnin = 500, sample = 1000)
  theirs <- benchmark(
    four, character(),
    cores = 1, blavaan = c(n.chains = 1, chain), folder = option("peer")
  )
  first_use()
  ours <- benchmark(four, "cpu", cores = 1)
  stopifnot(
    ours$checksum == theirs$checksum, ours$processor == theirs$processor
  )
  rate <- function(runs) internal$least_ess(runs) / runs$cpu_seconds
  show(">= 500x blavaan's ESS per CPU-second of a whole call", data.frame(
    cell = label(ours), blavaan_ess = internal$least_ess(theirs),
    blavaan_cpu_s = theirs$cpu_seconds, ogive_ess = internal$least_ess(ours),
    ogive_cpu_s = ours$cpu_seconds, blavaan_rate = rate(theirs),
    ogive_rate = rate(ours), ratio = rate(ours) / rate(theirs)
  ))
}

sections$pass <- function() {
  model <- model_of(cells(5000, 5, 10))
  sets <- internal$cpp_instruction_sets()
  nanos <- function(set, method) {
    hardware <- internal$choose_hardware("cpu", 1L)
    hardware$vectors <- set
    seconds <- pass_seconds(model, hardware, method, tries = 1)
    1e9 * seconds / internal$count_answers(model)
  }
  set.seed(1)
  lower <- stats::rnorm(1024, -0.4)
  bare <- function(set, uniform) {
    seconds <- internal$cpp_intervals(
      set, lower, lower + 0.8, uniform, if (tiny) 2L else 1000L
    )$seconds
    1e9 * seconds / length(lower)
  }
  # A shared machine's speed drifts, so the whole table is timed in rounds.
  rounds <- replicate(if (tiny) 2 else 9, cbind(
    scores = vapply(sets, nanos, 0, "scores"),
    sequential = vapply(sets, nanos, 0, "sequential"),
    bare = vapply(sets, bare, 0, numeric()),
    bare_with_quantile = vapply(sets, bare, 0, stats::runif(length(lower)))
  ))
  table <- data.frame(vectors = sets, apply(rounds, 1:2, stats::median))
  table$scores_vs_scalar <- table["scalar", "scores"] / table$scores
  table$sequential_vs_scalar <- table["scalar", "sequential"] / table$sequential
  show(paste(
    "Median ns per answer at 30 items. AVX-512: <= 8 and <= 15, and >= 4x",
    "scalar; AVX2: >= 2.5x"
  ), table)

  pairs <- expand.grid(
    method = c("scores", "sequential"), chains = c(1L, 4L),
    stringsAsFactors = FALSE
  )
  # For the same reason, each ratio is of two adjacent timings.
  speed_ups <- function(method, chains) {
    seconds <- function(threads) {
      hardware <- internal$choose_hardware("cpu", threads)
      probe_seconds(model, hardware, method, chains, 60L %/% chains)
    }
    ratios <- replicate(if (tiny) 3 else 21, seconds(1L) / seconds(2L))
    stats::quantile(ratios, c(0.5, 0.25, 0.75))
  }
  show("Two threads >= 1.8x: median and quartiles", cbind(
    pairs, t(mapply(speed_ups, pairs$method, pairs$chains))
  ))
}

sections$convergence <- function() {
  replication <- seq_len(as.integer(option("replications", 5)))
  jobs <- merge(grid[internal$cell_columns], data.frame(replication))
  converged <- function(fit) fit$rhat <= 1.02 & fit$ess >= 400
  fit_job <- function(job, ...) {
    problem <- problem_of(job[internal$cell_columns], job$replication)
    threads <- if (on_cpu) 1 else cores
    row <- fit_row(problem, device = device, cores = threads, ...)
    message(sprintf(
      "%s, data set %d: R-hat %.3f, ESS %.0f, %d divergent, warned %s",
      label(job), job$replication, row$rhat, row$ess, row$divergent,
      row$warned
    ))
    row
  }
  fit_all <- if (on_cpu) in_forks else in_turn
  # The longest fits go first, so that the cores finish together.
  fits <- fit_all(jobs[order(-jobs$n * jobs$items_per_factor), ], fit_job)
  by_cell <- split(fits, factor(label(fits), label(grid)), drop = TRUE)
  show("R-hat <= 1.02 and ESS >= 400 at the defaults", do.call(rbind, lapply(
    by_cell, function(fit) {
      data.frame(
        cell = label(fit)[1], converged = sum(converged(fit)), of = nrow(fit),
        rhat = max(fit$rhat), ess = min(fit$ess),
        divergent = max(fit$divergent), warned = sum(fit$warned),
        median_s = stats::median(fit$sampler_s)
      )
    }
  )))
  missed <- fits[!converged(fits) %in% TRUE, ]
  shown <- c(
    names(jobs), "rhat", "ess", "divergent", "warned", "method", "R"
  )
  if (nrow(missed) > 0) show("Fits that missed", missed[shown])
  hardest <- missed[label(missed) == "(200, 2, 3)", names(jobs)]
  if (nrow(hardest) > 0) {
    longer <- fit_all(hardest, function(job) fit_job(job, sample = 5000))
    show("Those of (200, 2, 3), with sample = 5000", longer[shown])
  }
}

# The cell (1000, 5, 10), made harder in one way.
variant_problem <- function(variant, replication) {
  cell <- shrink(cells(1000, 5, 10))
  size <- cell$items_per_factor
  seed <- function(use) internal$derive_seed(replication, use)
  # Two pairs within a factor, and one across factors.
  pairs <- function(value) {
    first <- c(2, size + 2, size + 1)
    paste0("x", first, " ~~ ", value, "x", c(3, size + 3, 3 * size))
  }
  population <- c(
    internal$cell_syntax(size, if (variant == "loadings") "2.5*" else ""),
    switch(variant,
      correlations = "visual ~~ 0.8*textual + 0.8*speed; textual ~~ 0.8*speed",
      covariances = pairs("0.3*")
    )
  )
  data <- simulate_sem(population, cell$n, seed = seed(1L))
  cuts <- if (variant == "skewed") {
    stats::qnorm(c(0.9, 0.925, 0.95, 0.975), sd = sqrt(2))
  }
  data <- ordinalize(data, cell$ncat, thresholds = cuts, seed = seed(2L))
  if (variant == "missing") {
    set.seed(seed(3L))
    data[matrix(stats::runif(prod(dim(data))) < 0.3, nrow(data))] <- NA
  }
  list(
    syntax = c(
      internal$cell_syntax(size), if (variant == "covariances") pairs("")
    ),
    data = data, seed = seed(4L)
  )
}

variant_limits <- c(
  plain = 1, correlations = 3, loadings = 3, skewed = 3, missing = 3,
  covariances = 2
)

sections$variants <- function() {
  limits <- variant_limits
  jobs <- expand.grid(
    variant = names(limits),
    replication = seq_len(as.integer(option("replications", 3)))
  )
  fits <- in_forks(jobs, function(job) {
    problem <- variant_problem(as.character(job$variant), job$replication)
    fit_row(problem, device = "cpu", cores = 1)
  })
  over <- function(x, summary) tapply(x, fits$variant, summary)
  cost <- over(1000 * fits$sampler_s / fits$ess, stats::median)
  show("Median one-core cost of an effective draw", data.frame(
    variant = names(limits), ms_per_draw = cost, ratio = cost / cost[["plain"]],
    limit = limits, rhat = over(fits$rhat, max),
    ess = over(fits$ess, min), divergent = over(fits$divergent, max),
    method = over(paste(fits$method, fits$R), function(x) toString(unique(x)))
  ))
}

sections$configural <- function() {
  problem <- bfi_problem()
  problem$data <- problem$data[!is.na(problem$data$education), ]
  show("Five groups of bfi, by education: <= 4 s on a GPU", in_turn(
    data.frame(fit = 1:2), function(job) {
      fit_row(problem, device = device, cores = cores, group = "education")
    }
  ))
}

sections$groups <- function() {
  jobs <- expand.grid(groups = c(4, 40), tied = c(FALSE, TRUE))
  fits <- in_forks(jobs, function(job) {
    before <- peak_memory()
    problem <- problem_of(cells(500 * job$groups, 5, 5))
    problem$data$site <- rep_len(seq_len(job$groups), nrow(problem$data))
    row <- fit_row(
      problem,
      device = "cpu", cores = 1, group = "site",
      group.equal = if (job$tied) "loadings"
    )
    cbind(row, added_mb = row$peak_mb - before)
  })
  growth <- function(x) x / x[match(fits$tied, fits$tied)]
  show("10x the groups of 500 in <= 15x the time and memory", data.frame(
    fits[c(names(jobs), "cpu_s", "ess", "rhat", "steps", "R", "added_mb")],
    time_ratio = growth(fits$cpu_s), memory_ratio = growth(fits$added_mb)
  ))
}

sections$scale <- function() {
  jobs <- data.frame(on = device, n = c(1e4, 1e5) / if (on_cpu) 5 else 1)
  fits <- in_forks(jobs, at_once = 1, function(job) {
    before <- peak_memory()
    problem <- problem_of(cells(job$n, 5, 10))
    row <- fit_row(problem, device = job$on, cores = cores, sample = 250)
    cbind(row, added_mb = row$peak_mb - before)
  })
  growth <- function(x) x / x[1]
  show("10x the persons in <= 12x the time and host memory", data.frame(
    fits[c("on", "n", "compile_s", "sampler_s", "ess", "R", "added_mb")],
    time_ratio = growth(fits$sampler_s), memory_ratio = growth(fits$added_mb)
  ))
}

sections$million <- function() {
  show("A million persons and 30 items (2 chains, sample = 200)", fit_row(
    problem_of(cells(1e6, 5, 10)),
    device = device, cores = cores, n.chains = 2, sample = 200
  ))
}

sections$spi <- function() {
  spi <- dataset(c("spi", "spi.keys"), "psychTools")
  # The first five keys are the broad traits, and a minus marks a reversed item.
  facets <- lapply(spi$spi.keys[-(1:5)], sub, pattern = "^-", replacement = "")
  show(
    "spi, with 4,000 persons, 135 items and 27 factors, converges",
    fit_row(keyed_problem(facets, spi$spi), device = device, cores = cores)
  )
}

# Dispatch ---------------------------------------------------------------------

wanted <- setdiff(arguments, flags)
if (length(wanted) == 0 || !all(wanted %in% names(sections))) {
  stop("Name one or more sections: ", toString(names(sections)))
}
if (length(wanted) == 1) {
  cat(sprintf(
    "\n== %s: --device=%s --cores=%d, %s%s\n", wanted, device, cores,
    internal$processor_name(), if (tiny) ", TINY SIZES" else ""
  ))
  sections[[wanted]]()
  cat(sprintf("(%s took %.0f s)\n", wanted, proc.time()[["elapsed"]]))
} else {
  script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
  statuses <- vapply(wanted, function(name) {
    system2(
      file.path(R.home("bin"), "Rscript"),
      shQuote(c(script, flags, paste0("--study=", study), name))
    )
  }, 0L)
  quit(status = as.integer(any(statuses != 0)))
}
