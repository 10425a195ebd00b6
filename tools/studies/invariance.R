# Does invariance_ladder() find a planted shift and name the item, and stay
# quiet without one? From the package root, with ogive installed:
#
#   Rscript tools/studies/invariance.R [data sets] [first seed] [case ...]
#   Rscript tools/studies/invariance.R pisa
#
# The shifted items change with the seed. The script fails if the cases without
# a shift are rejected more often than a rate of 5% makes plausible. `pisa`
# needs the data of the sirt package, and compares both orders of its groups.

library(ogive)

arguments <- commandArgs(trailingOnly = TRUE)
persons <- 400
later_mean <- 0.4
later_variance <- 1.3

measured_by <- function(factor, items) {
  paste(factor, "=~", paste(items, collapse = " + "))
}

compare_pisa <- function() {
  store <- new.env()
  utils::data("data.pisaMath", package = "sirt", envir = store)
  answers <- store$data.pisaMath$data
  model <- measured_by("f", grep("^M[0-9]", names(answers), value = TRUE))
  z <- sapply(list(boys = c("0", "1"), girls = c("1", "0")), function(order) {
    ladder <- invariance_ladder(
      model, answers,
      ordered = TRUE, group = "female", group.label = order, std.lv = TRUE,
      sample = 400, ndraws = 200, seed = 1, device = "cpu", cores = 1
    )
    print(ladder)
    rows <- ladder$differences
    setNames(rows$estimate / rows$sd, rows$item)
  })
  print(round(z, 2))
}
if (identical(arguments, "pisa")) {
  compare_pisa()
  quit()
}

# Each set of items is a function, since some are drawn anew for every data set.
# `cuts` is a list by item. The first item is the marker.
items_of <- function(cuts, loadings = rep_len(c(1, 1.2, 0.8), length(cuts))) {
  list(names = paste0("x", seq_along(cuts)), loadings = loadings, cuts = cuts)
}
spaced <- function(from, to) seq(from, to, length.out = 10)
five_point <- function() {
  items_of(lapply(-2:3 / 5, `+`, c(-1.6, -0.5, 0.6, 1.7)))
}
binary <- function() items_of(as.list(spaced(-1.2, 1.5)))
unequal <- function() {
  items_of(as.list(sample(spaced(-1.2, 1.5))), spaced(0.4, 2))
}
bunched <- function() {
  items_of(as.list(sample(spaced(-0.2, 0.2))), spaced(0.4, 2))
}

# A design gives the arguments of a ladder, from the items of the first and the
# later sample. Its element `later` has that sample's names for the items.
over_groups <- function(items, later, seed) {
  loadings <- sprintf("c(%g, %g)", items$loadings, later$loadings)
  population <- c(
    measured_by("f", paste0(loadings, "*", items$names)),
    sprintf("f ~ c(0, %g)*1; f ~~ c(1, %g)*f", later_mean, later_variance)
  )
  data <- simulate_sem(population, c(persons, persons), seed = seed)
  parts <- Map(split(data, data$group), list(items, later), f = \(x, own) {
    ordinalize(x, vars = items$names, thresholds = own$cuts)
  })
  list(later = items$names, sign = 1, arguments = list(
    measured_by("f", items$names), do.call(rbind, parts),
    group = "group", control = list(method = "scores")
  ))
}

# The seeds take turns at the marker or `std.lv`, and at the reference group.
in_turns <- function(items, later, seed) {
  problem <- over_groups(items, later, seed)
  swapped <- seed %% 4 >= 2
  problem$sign <- if (swapped) -1 else 1
  problem$arguments$group.label <- if (swapped) c("2", "1") else c("1", "2")
  problem$arguments$std.lv <- seed %% 2 == 0
  problem
}

over_occasions <- function(items, later, seed) {
  first <- paste0(items$names, "a")
  second <- paste0(items$names, "b")
  population <- c(
    measured_by("f1", paste0(items$loadings, "*", first)),
    measured_by("f2", paste0(later$loadings, "*", second)),
    sprintf("f2 ~ %g*1; f2 ~~ %g*f2 + 0.6*f1", later_mean, later_variance),
    paste0(first, " ~~ 0.25*", second)
  )
  data <- ordinalize(
    simulate_sem(population, persons, seed = seed),
    vars = c(first, second), thresholds = c(items$cuts, later$cuts)
  )
  list(later = second, sign = 1, arguments = list(
    c(measured_by("f1", first), measured_by("f2", second)), data,
    occasions = c("f1", "f2")
  ))
}

# In `biased` items of the later sample, `shift` is added to the thresholds and
# the loading is multiplied by `ratio`. The rest are arguments of the ladder.
case_of <- function(design, items, shift = 0, ratio = 1, biased = 1, ...) {
  list(
    design = design, items = items, shift = shift, ratio = ratio,
    biased = biased * any(shift != 0, ratio != 1), arguments = list(...)
  )
}
cases <- list(
  groups_none = case_of(over_groups, five_point),
  groups_all = case_of(over_groups, five_point, 0.5),
  groups_small = case_of(over_groups, five_point, 0.25),
  groups_second = case_of(over_groups, five_point, c(0, 0.5, 0, 0)),
  binary_none = case_of(over_groups, binary),
  binary_all = case_of(over_groups, binary, 0.75),
  occasions_none = case_of(over_occasions, five_point),
  occasions_all = case_of(over_occasions, five_point, 0.5),
  groups_loading = case_of(over_groups, five_point, ratio = 0.5),
  unequal_none = case_of(in_turns, unequal),
  unequal_all = case_of(in_turns, unequal, 0.75),
  unequal_three = case_of(in_turns, unequal, 0.75, biased = 3),
  unequal_loading = case_of(in_turns, unequal, ratio = 0.4),
  unequal_loading_strict = case_of(in_turns, unequal, 0, 0.4, residuals = TRUE),
  bunched_none = case_of(in_turns, bunched)
)

# The first biased item's parameter that should differ, and by how much. A
# binary item's loading has no row of its own.
planted <- function(case, items, j, name) {
  loadings <- items$loadings[j] * c(1, case$ratio)
  pooled_sd <- sqrt(1 + mean(loadings^2 * c(1, later_variance)))
  if (case$biased == 0) {
    list(parameter = NA, size = NA)
  } else if (case$ratio != 1) {
    size <- diff(loadings) * sqrt((1 + later_variance) / 2)
    list(parameter = paste0("f=~", name), size = size / pooled_sd)
  } else if (length(case$shift) > 1) {
    list(parameter = paste0(name, "|t2"), size = max(case$shift) / pooled_sd)
  } else {
    list(parameter = paste0(name, "~1"), size = -case$shift / pooled_sd)
  }
}

# No data set is dropped, whatever the short chains warn of.
replicate_once <- function(case, seed) {
  set.seed(seed)
  items <- later <- case$items()
  biased <- sample(length(items$names), case$biased)
  later$cuts[biased] <- lapply(items$cuts[biased], `+`, case$shift)
  later$loadings[biased] <- items$loadings[biased] * case$ratio
  problem <- case$design(items, later, seed)
  ladder <- suppressWarnings(do.call(invariance_ladder, c(
    problem$arguments, case$arguments,
    ordered = TRUE, n.chains = 1, burnin = 100, sample = 300, ndraws = 100,
    loo_samples = 32, seed = seed, device = "cpu", cores = 1, refresh = 0
  )))
  steps <- ladder$steps[-1, ]
  rows <- ladder$differences
  names <- problem$later[biased]
  named <- unique(rows$item[rows$differs])
  truth <- planted(case, items, biased[1], names[1])
  found <- rows[match(truth$parameter, rows$parameter), ]
  c(
    rejected = !all(steps$supported),
    by_loo = any(steps$elpd_diff < -2 * steps$se_diff),
    right_step = isTRUE(steps$step[!steps$supported][1] == found$step),
    items_named = sum(named %in% names), other_named = any(!named %in% names),
    size = truth$size, estimate = problem$sign * found$estimate, sd = found$sd,
    mean_z2 = mean((rows$estimate / rows$sd)[!rows$item %in% names]^2)
  )
}

replications <- as.integer(c(arguments, 30)[1])
seeds <- seq(as.integer(c(arguments[-1], 1)[1]), length.out = replications)
chosen <- if (length(arguments) > 2) arguments[-(1:2)] else names(cases)
results <- do.call(rbind, lapply(setNames(nm = chosen), function(name) {
  # A strict case has the data sets of its namesake.
  offset <- 1200 * match(sub("_strict$", "", name), names(cases))
  runs <- sapply(seeds + offset, replicate_once, case = cases[[name]])
  row <- data.frame(
    t(rowSums(runs)[1:5]), t(rowMeans(runs)[6:9]),
    error_sd = sd(runs["estimate", ] - runs["size", ])
  )
  message(name, ": ", toString(signif(row, 3)))
  row
}))
print(round(results, 3), width = 120)
cat(replications, "data sets each;", round(sum(proc.time()[1:2])), "CPU s\n")
quiet <- vapply(cases[chosen], `[[`, 0, "biased") == 0
stopifnot(
  sum(results$rejected[quiet]) <= qbinom(0.999, sum(quiet) * replications, 0.05)
)
