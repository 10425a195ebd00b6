# Does invariance_ladder() find a planted threshold shift and name the item, and
# stay quiet without one? From the package root, with ogive installed:
#
#   Rscript tools/study-invariance.R [data sets] [first seed] [case ...]
#
# Every case has its own data sets, and the shifted item changes with the seed.
# The script fails if the cases without a shift are rejected more often than a
# rate of 5% makes plausible.

library(ogive)

arguments <- commandArgs(trailingOnly = TRUE)
replications <- as.integer(c(arguments, 30)[1])
seeds <- seq(as.integer(c(arguments[-1], 1)[1]), length.out = replications)
persons <- 400
later_mean <- 0.4
later_variance <- 1.3

# `cuts` is a list by item. The first item is the marker.
items_of <- function(cuts) {
  loadings <- rep_len(c(1, 1.2, 0.8), length(cuts))
  list(names = paste0("x", seq_along(cuts)), loadings = loadings, cuts = cuts)
}
five_point <- items_of(lapply(-2:3 / 5, `+`, c(-1.6, -0.5, 0.6, 1.7)))
binary <- items_of(as.list(seq(-1.2, 1.5, length.out = 10)))

measured_by <- function(factor, items) {
  paste(factor, "=~", paste(items, collapse = " + "))
}

# A design gives the arguments of a ladder, from the later sample's cuts. Its
# element `later` has that sample's names for the items.
over_groups <- function(items, cuts, seed) {
  population <- c(
    measured_by("f", paste0(items$loadings, "*", items$names)),
    sprintf("f ~ c(0, %g)*1; f ~~ c(1, %g)*f", later_mean, later_variance)
  )
  data <- simulate_sem(population, c(persons, persons), seed = seed)
  parts <- Map(split(data, data$group), list(items$cuts, cuts), f = \(x, at) {
    ordinalize(x, vars = items$names, thresholds = at)
  })
  list(later = items$names, arguments = list(
    measured_by("f", items$names), do.call(rbind, parts),
    group = "group"
  ))
}

over_occasions <- function(items, cuts, seed) {
  first <- paste0(items$names, "a")
  later <- paste0(items$names, "b")
  population <- c(
    measured_by("f1", paste0(items$loadings, "*", first)),
    measured_by("f2", paste0(items$loadings, "*", later)),
    sprintf("f2 ~ %g*1; f2 ~~ %g*f2 + 0.6*f1", later_mean, later_variance),
    paste0(first, " ~~ 0.25*", later)
  )
  data <- ordinalize(
    simulate_sem(population, persons, seed = seed),
    vars = c(first, later), thresholds = c(items$cuts, cuts)
  )
  list(later = later, arguments = list(
    c(measured_by("f1", first), measured_by("f2", later)), data,
    occasions = c("f1", "f2")
  ))
}

# `shift` is added to one item's thresholds.
case_of <- function(design, items, shift, loo_samples = 32) {
  list(design = design, items = items, shift = shift, loo_samples = loo_samples)
}
cases <- list(
  groups_none = case_of(over_groups, five_point, 0),
  groups_all = case_of(over_groups, five_point, 0.5),
  groups_small = case_of(over_groups, five_point, 0.25),
  groups_second = case_of(over_groups, five_point, c(0, 0.5, 0, 0)),
  binary_none = case_of(over_groups, binary, 0, 64),
  binary_all = case_of(over_groups, binary, 0.75, 64),
  occasions_none = case_of(over_occasions, five_point, 0),
  occasions_all = case_of(over_occasions, five_point, 0.5)
)

# No data set is dropped, whatever the short chains warn of.
replicate_once <- function(case, seed) {
  items <- case$items
  j <- seed %% length(items$names) + 1
  cuts <- replace(items$cuts, j, list(items$cuts[[j]] + case$shift))
  problem <- case$design(items, cuts, seed)
  ladder <- suppressWarnings(do.call(invariance_ladder, c(
    problem$arguments,
    ordered = TRUE, n.chains = 1, sample = 600, ndraws = 150,
    loo_samples = case$loo_samples, seed = seed, device = "cpu", cores = 1,
    refresh = 0
  )))
  steps <- ladder$steps[-1, ]
  rows <- ladder$differences
  item <- if (any(case$shift != 0)) problem$later[j]
  one_cut <- length(case$shift) > 1
  parameter <- paste0(item, if (one_cut) "|t2" else "~1")
  planted <- rows[match(parameter, rows$parameter), ]
  pooled_sd <- sqrt(1 + items$loadings[j]^2 * (1 + later_variance) / 2)
  truth <- max(case$shift) / pooled_sd * if (one_cut) 1 else -1
  c(
    rejected = !all(steps$supported),
    by_loo = any(steps$elpd_diff < -2 * steps$se_diff),
    right_step = isTRUE(steps$step[!steps$supported][1] == planted$step),
    item_named = any(rows$differs & rows$item %in% item),
    other_named = any(rows$differs & !rows$item %in% item),
    truth = truth, estimate = planted$estimate, sd = planted$sd
  )
}

chosen <- if (length(arguments) > 2) arguments[-(1:2)] else names(cases)
results <- do.call(rbind, lapply(setNames(nm = chosen), function(name) {
  offset <- 1200 * match(name, names(cases))
  runs <- sapply(seeds + offset, replicate_once, case = cases[[name]])
  row <- data.frame(
    t(rowSums(runs)[1:5]), t(rowMeans(runs)[6:8]),
    error_sd = sd(runs["estimate", ] - runs["truth", ])
  )
  message(name, ": ", toString(signif(row, 3)))
  row
}))
print(round(results, 3), width = 120)
cat(replications, "data sets each;", round(sum(proc.time()[1:2])), "CPU s\n")
quiet <- results$truth == 0
stopifnot(
  sum(results$rejected[quiet]) <= qbinom(0.999, sum(quiet) * replications, 0.05)
)
