# Do the checks of fit spare a true model and flag a false one, and do the
# indices track lavaan's WLSMV? From the package root, with ogive and lavaan
# installed:
#
#   Rscript tools/studies/fit.R [data sets] [folder]
#
# Each data set's results are saved in the folder at once, and are not computed
# again. The script fails if a claim at its end does not hold.

library(ogive)

arguments <- commandArgs(trailingOnly = TRUE)
replications <- as.integer(c(arguments, 100)[1])
folder <- c(arguments[-1], tempfile())[1]
dir.create(folder, showWarnings = FALSE, recursive = TRUE)

two_factors <- "f =~ x1 + x2 + x3 + x4; g =~ x5 + x6 + x7 + x8"
one_factor <- "f =~ x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8"
indices <- c("rmsea", "cfi", "tli")
counterparts <- setNames(
  c("srmr", paste0(indices, ".robust"), paste0(indices, ".scaled")),
  c("srmr", indices, paste0(indices, "_scaled"))
)

# 400 persons answer eight items of 3, 4 or 5 categories.
answers <- function(seed, correlation, extra = NULL) {
  population <- c(two_factors, sprintf("f ~~ %g*g", correlation), extra)
  ordinalize(simulate_sem(population, 400, seed), 3 + seed %% 3, seed = seed)
}

# The same persons with a fifth of their answers missing, and the odd items cut
# in two at their top category. The polychoric correlations are then noisy.
sparse_answers <- function(seed, correlation) {
  data <- answers(seed, correlation)
  data[c(1, 3, 5, 7)] <- lapply(data[c(1, 3, 5, 7)], function(x) x == max(x))
  set.seed(seed)
  replace(data, matrix(runif(3200) < 0.2, 400), NA)
}

# Two groups of 250 that differ in their factor mean, with five ordinal items, a
# continuous one, a binary covariate and a tenth of the answers missing.
group_answers <- function(seed, shift) {
  set.seed(seed)
  group <- rep(1:2, each = 250)
  u <- rbinom(500, 1, 0.3)
  latent <- 0.5 * u + 0.3 * (group == 2) + rnorm(500) + matrix(rnorm(3000), 500)
  latent[, 3] <- latent[, 3] + shift * (group == 2)
  latent[, 1:5] <- findInterval(latent[, 1:5], c(-0.8, 0.3, 1.3))
  latent[runif(3000) < 0.1] <- NA
  data.frame(x = latent, u, group)
}

short_fit <- function(model, data, seed, ordered = TRUE, ...) {
  suppressWarnings(classes = "ogive_warning", ocfa(
    model, data, ordered, ...,
    n.chains = 1, burnin = 150, sample = 300, seed = seed, device = "cpu",
    cores = 1, refresh = 0
  ))
}

own_checks <- function(fit) {
  warned <- FALSE
  table <- withCallingHandlers(
    fit_indices(fit, ndraws = 150),
    ogive_warning = function(w) {
      warned <<- TRUE
      invokeRestart("muffleWarning")
    }
  )
  checks <- predictive_p_values(fit, ndraws = 60, device = "cpu", cores = 1)
  c(
    setNames(table$estimate, table$index),
    unlist(table[table$index == "rmsea", c("lower", "upper")]),
    setNames(checks$overall$p_value, checks$overall$check),
    warned = warned
  )
}

compare <- function(model, data, seed) {
  wlsmv <- suppressWarnings(lavaan::fitMeasures(
    lavaan::cfa(model, data * 1, ordered = TRUE, missing = "pairwise"),
    counterparts
  ))
  c(own_checks(short_fit(model, data, seed)), w = unclass(wlsmv)[counterparts])
}

# Maximum likelihood's RMSEA for one factor, in the population.
population_rmsea <- function(correlation) {
  side <- rep(1:2, each = 4)
  truth <- ifelse(outer(side, side, "=="), 1, correlation) + diag(8)
  sqrt(factanal(covmat = truth, factors = 1)$criteria[["objective"]] / 20)
}

invariance <- function(seed, shift) {
  short_fit(
    "f =~ x.1 + x.2 + x.3 + x.4 + x.5 + x.6; f ~ u", group_answers(seed, shift),
    seed, paste0("x.", 1:5),
    group = "group", group.equal = c("loadings", "thresholds", "intercepts")
  )
}

# Each takes a seed and a factor correlation, and gives a named vector.
conditions <- list(
  true = function(seed, correlation) {
    c(compare(two_factors, answers(seed, correlation), seed), truth = 0)
  },
  missing_factor = function(seed, correlation) {
    c(
      compare(one_factor, answers(seed, correlation), seed),
      truth = population_rmsea(correlation)
    )
  },
  sparse_true = function(seed, correlation) {
    c(compare(two_factors, sparse_answers(seed, correlation), seed), truth = 0)
  },
  omission = function(seed, correlation) {
    planted <- c("f=~x6", "x2~~x7")[1 + seed %% 2]
    data <- answers(seed, correlation, sub("~x", "~0.5*x", planted))
    top <- residuals(short_fit(two_factors, data, seed), "omitted")[1, ]
    first <- paste0(top$lhs, top$op, top$rhs) == planted
    c(first = first, change = if (first) top$estimate else NA)
  },
  groups_true = function(seed, correlation) {
    c(own_checks(invariance(seed, 0)), truth = 0)
  },
  groups_shift = function(seed, correlation) own_checks(invariance(seed, 0.8))
)

correlations <- seq(0.3, 0.7, length.out = 10)
results <- lapply(conditions, function(condition) NULL)
for (i in seq_len(replications)) {
  for (k in seq_along(conditions)) {
    file <- file.path(folder, sprintf("%s-%d.rds", names(conditions)[k], i))
    if (!file.exists(file)) {
      correlation <- correlations[1 + (i %/% 2) %% 10]
      saveRDS(conditions[[k]](10000 * k + i, correlation), file)
    }
    results[[k]] <- rbind(results[[k]], readRDS(file))
  }
}
results <- lapply(results, as.data.frame)

share <- function(x) mean(x, na.rm = TRUE)
rates <- sapply(results[names(results) != "omission"], function(x) {
  c(
    "latent p < 0.05" = share(x$latent < 0.05),
    "tables p < 0.05" = share(x$tables < 0.05),
    "rmsea > 0.06" = share(x$rmsea > 0.06), "cfi < 0.95" = share(x$cfi < 0.95),
    "tli < 0.95" = share(x$tli < 0.95), "srmr > 0.08" = share(x$srmr > 0.08),
    "rmsea_scaled > 0.06" = share(x$rmsea_scaled > 0.06),
    "cfi_scaled < 0.95" = share(x$cfi_scaled < 0.95),
    "lavaan's rmsea.robust > 0.06" = share(x$w.rmsea.robust > 0.06),
    "rmsea's interval is above 0" = share(x$lower > 0),
    "it covers the truth" = share(x$lower <= x$truth & x$truth <= x$upper),
    "mean rmsea" = share(x$rmsea), "rmsea is NA" = share(is.na(x$rmsea)),
    "fit_indices() warns" = share(x$warned)
  )
})
compared <- c("true", "missing_factor", "sparse_true")
tracking <- lapply(results[compared], function(x) {
  ours <- x[names(counterparts)]
  # lavaan lets TLI exceed 1.
  theirs <- pmin(as.matrix(x[paste0("w.", counterparts)]), 1)
  cbind(
    correlation = diag(cor(ours, theirs, use = "pairwise.complete.obs")),
    difference = colMeans(ours - theirs, na.rm = TRUE),
    absolute = colMeans(abs(ours - theirs), na.rm = TRUE)
  )
})
print(round(rates, 3), na.print = "", width = 120)
print(lapply(tracking, round, 4))
planted <- c("cross-loading", "covariance")[1 + seq_len(replications) %% 2]
print(aggregate(results$omission, list(planted = planted), share), digits = 2)
cat(replications, "data sets each;", round(sum(proc.time()[1:2])), "CPU s\n")

flags <- c("latent p < 0.05", "tables p < 0.05", "rmsea > 0.06", "cfi < 0.95")
stopifnot(
  rates[flags, c("true", "groups_true")] <= 0.1,
  rates[flags, "missing_factor"] >= 0.8,
  tracking$missing_factor[, "correlation"] > 0.9,
  mean(results$omission$first) >= 0.8
)
