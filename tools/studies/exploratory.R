# Measures exploratory factor analysis. With ogive installed:
#
#   Rscript tools/studies/exploratory.R [--device=cpu] [--cores=2]
#     [--replications=100] SECTION...
#
# Sections: bfi order coverage advice surplus real_surplus. Needs psych and
# lavaan.
library(ogive)
options(width = 120, cli.progress_show_after = Inf)
internal <- asNamespace("ogive")
words <- commandArgs(TRUE)
option <- function(name, default) {
  prefix <- paste0("^--", name, "=")
  c(sub(prefix, "", grep(prefix, words, value = TRUE)), default)[1]
}
device <- option("device", "cpu")
cores <- as.integer(option("cores", 2))
replications <- seq_len(as.integer(option("replications", 100)))
items <- psych::bfi[1:25]

# One column of the summary's loadings, as a matrix of items by factors.
loadings_of <- function(fit, column = "estimate") {
  rows <- summary(fit)$exploratory[[1]]$loadings
  tapply(rows[[column]], rows[c("item", "factor")], c)
}

timed <- function(f, ...) {
  time <- system.time(fit <- f(..., device = device, cores = cores))
  print(digits = 4, row.names = FALSE, data.frame(
    seconds = time[["elapsed"]], cpu_s = sum(time[1:2]),
    internal$worst_diagnostics(fit$diagnostics)
  ))
  fit
}

sections <- list()

sections$bfi <- function() {
  traits <- substr(names(items), 1, 1)
  timed(ocfa, paste(traits, "=~", names(items)), items, TRUE, seed = 1)
  ours <- loadings_of(timed(oefa, items, 5, TRUE, seed = 1))[names(items), ]
  set.seed(1)
  theirs <- unclass(
    lavaan::efa(items, 5, ordered = TRUE, missing = "pairwise")$loadings
  )
  ours <- internal$align_columns(ours, theirs)
  cat("Congruence with lavaan:\n")
  print(round(diag(psych::factor.congruence(ours, theirs, digits = 4)), 4))
}

sections$order <- function() {
  first <- timed(oefa, items, 5, TRUE, seed = 1)
  weakest <- rev(summary(first)$exploratory[[1]]$communalities$item[
    order(-summary(first)$exploratory[[1]]$communalities$estimate)
  ])
  set.seed(1)
  orders <- list(seed = names(items), shuffled = sample(25), weakest = weakest)
  for (name in names(orders)) {
    fit <- timed(oefa, items[orders[[name]]], 5, TRUE, seed = 2)
    gaps <- loadings_of(fit) - loadings_of(first)
    cat(name, "changes a loading by at most", signif(max(abs(gaps)), 3), "\n")
  }
}

# Three factors that correlate 0.3, each of five five-point items that load 0.6.
simulated <- function(seed) {
  names <- sprintf("x%02d", 1:15)
  data <- simulate_sem(c(
    paste0("g", rep(1:3, each = 5), " =~ 0.6*", names),
    paste0(names, " ~~ 0.64*", names), "g1 ~~ 0.3*g2 + 0.3*g3; g2 ~~ 0.3*g3"
  ), 500, seed = seed)
  ordinalize(data, 5, seed = seed)
}

over_data_sets <- function(f) {
  simplify2array(parallel::mclapply(replications, mc.cores = cores, \(seed) {
    suppressWarnings(f(simulated(seed), seed = seed, device = "cpu", cores = 1))
  }))
}

sections$coverage <- function() {
  spread <- 0.3 + 0.7 * diag(3)
  common <- (0.6 * diag(3) %x% rep(1, 5)) %*% t(chol(spread))
  set.seed(1)
  truth <- unclass(GPArotation::geominQ(
    common, chol(spread),
    delta = 0.001, maxit = 5000
  )$loadings)
  covered <- over_data_sets(function(data, ...) {
    fit <- oefa(data, 3, TRUE, ...)
    turn <- internal$match_columns(crossprod(loadings_of(fit), truth))
    ends <- lapply(c("lower", "upper"), \(end) loadings_of(fit, end) %*% turn)
    (ends[[1]] - truth) * (ends[[2]] - truth) <= 0
  })
  each <- rowMeans(covered, dims = 2)
  print(digits = 3, c(
    pooled = mean(each), main = mean(each[abs(truth) > 0.3]),
    cross = mean(each[abs(truth) < 0.3]), least = min(each)
  ))
}

sections$advice <- function() {
  print(table(advised = over_data_sets(function(data, ...) {
    oefa(data, 2:4, TRUE, ..., n.chains = 2, sample = 500)$suggested
  })))
}

# Whether a fit converged, and the gravest fault that it warns of.
verdict <- function(fit) {
  faults <- c(names(internal$fault_sentences(fit)), "none")
  c(converged = internal$worst_convergence(fit)$rhat <= 1.01, fault = faults[1])
}

sections$surplus <- function() {
  rows <- over_data_sets(function(data, ...) verdict(oefa(data, 4, TRUE, ...)))
  print(table(as.data.frame(t(rows))))
}

# Questionnaires with one factor more than they were written for, or two.
sections$real_surplus <- function() {
  tests <- lavaan::HolzingerSwineford1939[paste0("x", 1:9)]
  cases <- list(
    tests = list(tests, 4), tests = list(tests, 5),
    two_traits = list(items[1:500, c(6:10, 16:20)], 3, TRUE),
    two_traits = list(items[1:500, c(6:10, 16:20)], 4, TRUE),
    bfi = list(items, 6, TRUE), bfi = list(items, 7, TRUE)
  )
  for (k in seq_along(cases)) {
    cat("\n", names(cases)[k], "with", cases[[k]][[2]], "factors\n")
    fit <- suppressWarnings(do.call(timed, c(oefa, cases[[k]], seed = 1)))
    writeLines(internal$fault_sentences(fit))
  }
}

for (name in intersect(words, names(sections))) sections[[name]]()
