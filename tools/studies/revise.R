# Measures the advice on what to free next. With ogive installed:
#
#   Rscript tools/studies/revise.R [--cores=2] [--replications=100]
#     [--prior="normal(0,0.1)"] SECTION...
#
# Sections: gain shrinkage refits cost. The last two need psych.
library(ogive)
options(width = 120, cli.progress_show_after = Inf)
words <- commandArgs(TRUE)
option <- function(name, default) {
  prefix <- paste0("^--", name, "=")
  c(sub(prefix, "", grep(prefix, words, value = TRUE)), default)[1]
}
cores <- as.integer(option("cores", 2))
shrinking_prior <- option("prior", "normal(0,0.1)")
replications <- seq_len(as.integer(option("replications", 100)))

items <- sprintf("x%02d", 1:15)
factors <- paste0("f", rep(1:3, each = 5))
simple_model <- paste(factors, "=~", items)

# 1,000 persons answer 15 five-point items on three factors. The standardized
# loadings are drawn from 0.5 to 0.7, and the factors' correlation from 0.2 to
# 0.5. One cross-loading (`op` is "=~") or residual correlation ("~~") of 0.3 is
# planted, anywhere. Gives the `data` and the `planted` parameter's name.
planted_data <- function(seed, op) {
  set.seed(seed)
  loadings <- diag(3) %x% rep(1, 5) * runif(15, 0.5, 0.7)
  correlation <- runif(1, 0.2, 0.5)
  pair <- sample(15, 2)
  other <- sample(which(loadings[pair[1], ] == 0), 1)
  if (op == "=~") loadings[pair[1], other] <- 0.3
  spread <- correlation + (1 - correlation) * diag(3)
  left <- 1 - rowSums(loadings %*% spread * loadings)
  ends <- if (op == "=~") c(paste0("f", other), items[pair[1]]) else
    items[sort(pair)]
  at <- which(loadings != 0, arr.ind = TRUE)
  population <- c(
    sprintf("f%d =~ %f*%s", at[, 2], loadings[at], items[at[, 1]]),
    sprintf("%s ~~ %f*%s", items, left, items),
    sprintf("f%d ~~ %f*f%d", c(1, 1, 2), correlation, c(2, 3, 3)),
    if (op == "~~") {
      sprintf("%s ~~ %f*%s", ends[1], 0.3 * sqrt(prod(left[pair])), ends[2])
    }
  )
  list(
    data = ordinalize(simulate_sem(population, 1000, seed), 5, seed = seed),
    planted = paste0(ends[1], op, ends[2])
  )
}

short_fit <- function(data, seed, ...) {
  suppressWarnings(classes = "ogive_warning", ocfa(
    simple_model, data, TRUE, ...,
    n.chains = 1, burnin = 150, sample = 300, seed = seed, device = "cpu",
    cores = 1
  ))
}

# Averages what `measure(data, planted, seed)` gives, for each sort of plant.
over_planted <- function(measure) {
  sapply(c(cross_loading = "=~", correlation = "~~"), function(op) {
    rows <- parallel::mclapply(replications, mc.cores = cores, function(seed) {
      case <- planted_data(seed, op)
      measure(case$data, case$planted, seed)
    })
    colMeans(do.call(rbind, rows))
  })
}

sections <- list()

sections$gain <- function() {
  print(digits = 3, over_planted(function(data, planted, seed) {
    table <- residuals(short_fit(data, seed), "omitted")
    at <- match(planted, paste0(table$lhs, table$op, table$rhs))
    row <- table[at, ]
    truth <- 0.3 * row$estimate / row$standardized
    c(
      first = at == 1, first_by_score = which.max(table$statistic) == at,
      standardized = row$standardized,
      covered = row$lower <= truth && truth <= row$upper
    )
  }))
}

sections$shrinkage <- function() {
  print(digits = 3, over_planted(function(data, planted, seed) {
    option <- if (grepl("=~", planted)) "cross_loadings" else
      "residual_covariances"
    prior <- stats::setNames(list(shrinking_prior), option)
    fit <- do.call(short_fit, c(list(data, seed, std.lv = TRUE), prior))
    table <- summary(fit)$shrunk
    at <- match(planted, table$name)
    c(
      first = at == 1, pulled = table$pulled[at],
      others_pulled = sum(table$pulled[-at]), standardized = table$estimate[at]
    )
  }))
}

# The CPU time of `bfi` with all cross-loadings shrunk, beside the CFA's.
sections$cost <- function() {
  answers <- psych::bfi[1:25]
  priors <- list(NULL, "normal(0, 0.1)", "shrink_t(4, 0.1)", "horseshoe")
  print(digits = 4, do.call(rbind, lapply(priors, function(prior) {
    time <- system.time(fit <- ocfa(
      paste(substr(names(answers), 1, 1), "=~", names(answers)), answers, TRUE,
      std.lv = TRUE, cross_loadings = prior, seed = 1, device = "cpu",
      cores = cores
    ))
    data.frame(
      prior = toString(prior), cpu_seconds = sum(time[1:2]),
      rhat = max(fit$diagnostics$rhat),
      ess = min(fit$diagnostics[c("ess_bulk", "ess_tail")])
    )
  })))
}

# The five-factor model of `bfi`, sampled again with one row freed. The gain is
# that of the log-likelihood's posterior mean, plus the half that a parameter
# costs it.
sections$refits <- function() {
  answers <- psych::bfi[1:25]
  sampled <- function(extra = NULL) {
    ocfa(
      c(paste(substr(names(answers), 1, 1), "=~", names(answers)), extra),
      answers, TRUE,
      std.lv = TRUE, n.chains = 2, sample = 500, seed = 1, device = "cpu",
      cores = cores
    )
  }
  height <- function(fit) {
    mean(rowSums(log_lik(fit, ndraws = 200, device = "cpu", cores = cores)))
  }
  fit <- sampled()
  base <- height(fit)
  time <- system.time(table <- residuals(fit, "omitted"))
  cat("The table took", sum(time[1:2]), "CPU seconds.\n")
  names <- paste0(table$lhs, table$op, table$rhs)
  chosen <- c(names[1:10], "N=~C5", "E=~A1", "A=~N4", "C2~~N5")
  print(digits = 3, do.call(rbind, lapply(chosen, function(name) {
    row <- table[names == name, ]
    refit <- sampled(name)
    draws <- as.matrix(refit)[, name]
    data.frame(
      name, row[c("refitted", "estimate", "sd")],
      real = mean(draws), real_sd = sd(draws), half_score = row$statistic / 2,
      gain = row$gain, real_gain = height(refit) - base + 0.5
    )
  })))
}

for (name in intersect(words, names(sections))) sections[[name]]()
