# Measures two-level models, in CPU seconds. With ogive installed, from the
# package root:
#
#   Rscript tools/studies/levels.R [--device=cpu] [--cores=1] SECTION...
#
# Sections: pisa lavaan cost hard scaling waves schools. The first and the last
# need sirt's data, `lavaan` needs lavaan, and `waves` psychTools.
library(ogive)
options(width = 120, cli.progress_show_after = Inf, warn = 1)
words <- commandArgs(TRUE)
option <- function(name, default) {
  prefix <- paste0("^--", name, "=")
  c(sub(prefix, "", grep(prefix, words, value = TRUE)), default)[1]
}
device <- option("device", "cpu")
cores <- as.integer(option("cores", 1))

data_of <- function(name, package) {
  store <- new.env()
  utils::data(list = name, package = package, envir = store)
  store[[name]]
}

# One factor of the same items at each level.
two_factors <- function(items) {
  items <- paste(items, collapse = " + ")
  c("level: 1", paste("fw =~", items), "level: 2", paste("fb =~", items))
}

# A fit, with its CPU seconds and its worst diagnostics as the attribute `cost`.
timed_fit <- function(...) {
  time <- system.time(fit <- suppressWarnings(
    ocfa(..., seed = 1, device = device, cores = cores),
    classes = "ogive_few_clusters"
  ))
  ess <- min(fit$diagnostics[c("ess_bulk", "ess_tail")])
  structure(fit, cost = data.frame(
    elapsed = time[["elapsed"]],
    seconds = sum(time[1:2]), ess, per_second = ess / sum(time[1:2]),
    rhat = max(fit$diagnostics$rhat), divergent = sum(
      fit$transitions$divergent
    ),
    fit$tuning[c("transition", "replicates", "burnin")],
    steps = mean(fit$transitions$steps),
    worst = fit$diagnostics$variable[which.min(fit$diagnostics$ess_bulk)]
  ))
}

show_costs <- function(fits) {
  print(do.call(rbind, lapply(fits, attr, "cost")), digits = 4)
}

items <- paste0("x", 1:10)

# Ten five-point items that load 1 within clusters, and `loading` between them.
# Above the quantile `floor` the categories are equally likely.
simulated <- function(sizes, loading = 0.5, residual = 0.05, floor = 0.2) {
  data <- simulate_sem(c(
    "level: 1", paste("fw =~", items), "level: 2",
    sprintf("fb =~ %f*%s; %s ~~ %f*%s", loading, items, items, residual, items)
  ), sum(sizes), seed = 1, cluster_size = sizes)
  data[items] <- lapply(data[items], function(x) {
    findInterval(x, quantile(x, seq(floor, 1, length.out = 5)[-5]))
  })
  data
}

fit_simulated <- function(data, ...) {
  timed_fit(two_factors(items), data, TRUE, cluster = "cluster", ...)
}

sections <- list()

# The reference is 30,000 draws of another program's, with which NumPyro agreed.
sections$pisa <- function() {
  pupils <- data_of("data.pisaRead", "sirt")$data
  fit <- timed_fit(
    two_factors(grep("^R4", names(pupils), value = TRUE)), pupils, TRUE,
    cluster = "idschool", std.lv = TRUE, dp = "blavaan"
  )
  show_costs(list(fit))
  reference <- read.csv("tools/studies/pisa-read-two-level.csv")
  draws <- as.array(fit)
  for (factor in c("fw=~", "fb=~")) {
    own <- startsWith(dimnames(draws)[[3]], factor)
    draws[, , own] <- draws[, , own] * c(
      sign(rowSums(draws[, , own], dims = 2))
    )
  }
  draws <- draws[, , reference$variable]
  error <- sqrt(
    apply(draws, 3, posterior::mcse_median)^2 + reference$mcse_median^2
  )
  z <- (apply(draws, 3, median) - reference$median) / error
  cat("Medians' z: RMS", sqrt(mean(z^2)), "and largest", max(abs(z)), "\n")
  cat("Ratios of SDs:", range(apply(draws, 3, sd) / reference$sd), "\n")
}

sections$lavaan <- function() {
  syntax <- "
    level: 1
      fw =~ y1 + y2 + y3; fw ~ x1 + x2 + x3
    level: 2
      fb =~ y1 + y2 + y3; fb ~ w1 + w2
  "
  data <- lavaan::Demo.twolevel
  theirs <- lavaan::parameterEstimates(
    suppressWarnings(lavaan::sem(syntax, data, cluster = "cluster"))
  )
  fit <- timed_fit(syntax, data, cluster = "cluster")
  show_costs(list(fit))
  both <- merge(
    as.data.frame(summary(fit)), theirs[theirs$se > 0, ],
    c("level", "lhs", "op", "rhs")
  )
  both$z <- (both$median - both$est) / both$se
  print(both[c("name", "median", "est", "sd", "se", "z")], digits = 3)
}

sections$cost <- function() {
  data <- simulated(rep(20, 100))
  show_costs(list(
    one = timed_fit(paste("f =~", items), data, TRUE, dp = "neutral"),
    two = fit_simulated(data)
  ))
}

sections$hard <- function() {
  floored <- simulated(rep(2, 500), loading = 2.5, residual = 0.3, floor = 0.68)
  lowest <- tapply(rowSums(floored[items]) == 0, floored$cluster, all)
  cat("Clusters at the lowest answer throughout:", mean(lowest), "\n")
  sizes <- round(500^seq(0, 1, length.out = 50))
  show_costs(lapply(FUN = fit_simulated, list(
    pairs = floored, large = simulated(rep(200, 20)), uneven = simulated(sizes),
    no_residuals = simulated(rep(20, 100), residual = 0),
    no_variance = simulated(rep(20, 100), loading = 0, residual = 0)
  )))
}

# Each in a process of its own, for its peak memory.
sections$scaling <- function() {
  shapes <- list(base = c(50, 10), more = c(500, 10), larger = c(50, 100))
  print(digits = 4, do.call(rbind, lapply(shapes, function(shape) {
    parallel::mccollect(parallel::mcparallel({
      fit <- fit_simulated(simulated(rep(shape[2], shape[1])))
      peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
      cbind(
        attr(fit, "cost"), peak_mb = as.numeric(gsub("\\D", "", peak)) / 1e3
      )
    }))[[1]]
  })))
}

# Real repeated measures of anxiety, which are very skewed.
sections$waves <- function() {
  sai <- data_of("sai", "psychTools")
  sai$person <- paste(sai$study, sai$id)
  repeated <- unique(sai$person[duplicated(sai$person)])
  sai <- sai[sai$person %in% repeated[seq(1, by = 2, length.out = 500)], ]
  anxious <- c(
    "tense", "regretful", "upset", "worrying", "anxious", "nervous", "jittery",
    "high.strung", "worried", "rattled"
  )
  show_costs(list(
    timed_fit(two_factors(anxious), sai, TRUE, cluster = "person")
  ))
}

sections$schools <- function() {
  pupils <- data_of("data.pisa2006Read", "sirt")
  pupils$school <- paste(pupils$cnt, pupils$SCHOOLID)
  show_costs(list(timed_fit(
    two_factors(grep("^R[0-9]", names(pupils), value = TRUE)), pupils, TRUE,
    cluster = "school"
  )))
}

for (name in intersect(words, names(sections))) sections[[name]]()
