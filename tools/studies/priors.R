# What neutral priors leave unchanged, and how they compare with blavaan's. From
# the package root, with ogive and psych installed:
#
#   Rscript tools/studies/priors.R [conventions] [marker] [small]

library(ogive)
sections <- commandArgs(TRUE)
if (length(sections) == 0) sections <- c("conventions", "marker", "small")
options(cli.progress_show_after = Inf, width = 120)

fit <- function(...) {
  suppressMessages(suppressWarnings(ocfa(..., device = "cpu", cores = 1)))
}

# The standardized paths and correlations, named alike under any convention.
standard_draws <- function(fit) {
  rows <- standardized(fit, ndraws = 2)
  draws <- posterior::as_draws_array(standardized(fit, summary = FALSE))
  pair <- rows$op == "~~"
  posterior::variables(draws) <- paste(
    ifelse(pair, pmin(rows$lhs, rows$rhs), rows$lhs), rows$op,
    ifelse(pair, pmax(rows$lhs, rows$rhs), rows$rhs),
    fit$model$groups[rows$group]
  )
  draws[, , rows$op %in% c("=~", "~") | (pair & rows$lhs != rows$rhs)]
}

# The largest difference of two fits' means, in their Monte Carlo errors.
compare <- function(first, second) {
  both <- lapply(list(first, second), function(draws) {
    posterior::summarise_draws(draws, "mean", "sd", "mcse_mean")
  })
  a <- both[[1]]
  b <- both[[2]][match(a$variable, both[[2]]$variable), ]
  gap <- abs(abs(a$mean) - abs(b$mean))
  data.frame(
    values = nrow(a),
    largest_z = max(gap / sqrt(a$mcse_mean^2 + b$mcse_mean^2)),
    in_posterior_sds = max(gap / a$sd)
  )
}

# 300 real people: a weak, reverse-keyed first item, continuous items and a
# covariate, and three groups.
conventions <- function(dp) {
  data <- psych::bfi[psych::bfi$education %in% 2:4, ][1:300, ]
  model <- function(a = 1:5, n = 1:4) {
    c(paste0("agree =~ A", a), paste0("neuro =~ N", n), "neuro ~ agree + age")
  }
  run <- function(syntax = model(), rows = data, ...) {
    standard_draws(fit(
      syntax, rows, paste0("A", 1:5), ...,
      dp = dp, sample = 2000, seed = sample.int(1e6, 1)
    ))
  }
  by_group <- function(order) {
    run(
      model(c(2, 1, 3:5)),
      group = "education", group.label = order,
      group.equal = c("thresholds", "loadings", "intercepts")
    )
  }
  set.seed(1)
  first <- run()
  other_units <- data
  other_units[c("N1", "N3", "age")] <-
    list(data$N1 * 100 + 500, data$N3 / 50, data$age * 12)
  rbind(
    seed = compare(first, run()),
    marker = compare(first, run(model(c(3, 1:2, 4:5), c(4, 1:3)))),
    std.lv = compare(first, run(std.lv = TRUE)),
    order = compare(first, run(model(c(1, 5:2), c(1, 4:2))[c(6:9, 1:5, 10)])),
    units = compare(first, run(rows = other_units)),
    reference = compare(by_group(2:4), by_group(4:2))
  )
}

# 400 persons and 30 binary items that all load 0.6.
marker <- function(seed, dp) {
  items <- paste0("x", 1:30)
  data <- simulate_sem(paste("f =~ 0.75 *", items), 400, seed = seed) > 0
  fitted <- fit(
    paste("f =~", items), data,
    dp = dp, n.chains = 1, sample = 600, seed = seed
  )
  suppressMessages(standardized(fitted))[1, c("estimate", "lower", "upper")]
}

small <- function(replication) {
  cell <- data.frame(n = 200, ncat = 2, items_per_factor = 3, replication)
  problem <- asNamespace("ogive")$cell_problem(cell, 1L)
  fitted <- fit(
    problem$syntax, problem$data, TRUE,
    dp = "neutral", seed = problem$seed
  )
  data.frame(
    rhat = max(fitted$diagnostics$rhat),
    ess = min(fitted$diagnostics[c("ess_bulk", "ess_tail")]),
    divergent = sum(fitted$transitions$divergent)
  )
}

if ("conventions" %in% sections) {
  for (dp in c("neutral", "blavaan")) {
    cat(dp, "\n")
    print(conventions(dp), digits = 2)
  }
}
if ("marker" %in% sections) {
  for (dp in c("neutral", "blavaan")) {
    rows <- do.call(rbind, lapply(1:100, marker, dp))
    cat(sprintf(
      "%s: mean estimate %.3f; %d of 100 intervals cover 0.6\n",
      dp, mean(rows$estimate), sum(rows$lower < 0.6 & rows$upper > 0.6)
    ))
  }
}
if ("small" %in% sections) print(do.call(rbind, lapply(1:5, small)), digits = 4)
