# Measures models that differ little from an easy one, and may cost far more.
#
#   Rscript tools/studies/cliffs.R [--data=N,N] SECTION...
#
# Sections: covariates waves variances bifactor growth groups. `--data` numbers
# the simulated data sets (1,2,3). Every fit takes one core and the defaults.
# The cost is the CPU time of the whole call, divided by the worst parameter's
# ESS, the lesser of bulk and tail. Only exported functions are used, so that
# R_LIBS can name any release. Needs psych and psychTools for their data.
library(ogive)
options(width = 120, cli.progress_show_after = Inf)

# Problems ---------------------------------------------------------------------

problem <- function(syntax, data, ...) {
  list(model = syntax, data = data, ordered = TRUE, ...)
}

measures <- function(factor, items, modifiers = "") {
  paste(factor, "=~", paste0(modifiers, items, collapse = " + "))
}

times <- function(values) sprintf("%.3f*", values)

draw_between <- function(count, lowest, highest, seed) {
  set.seed(seed)
  stats::runif(count, lowest, highest)
}

# Five categories, cut at the same places in every item.
answers <- function(population, persons, seed, keep = character()) {
  data <- simulate_sem(population, persons, seed = seed)
  items <- setdiff(names(data), c(keep, "group"))
  data[items] <- lapply(data[items], findInterval, c(-1.5, -0.5, 0.5, 1.5))
  data
}

dataset <- function(name, package) {
  found <- new.env()
  utils::data(list = name, package = package, envir = found)
  found[[name]]
}

# Three factors of ten items, regressed on covariates.
regression <- function(seed, covariates, missing) {
  items <- split(paste0("x", 1:30), rep(1:3, each = 10))
  names <- paste0("u", seq_len(covariates))
  syntax <- function(slope) {
    c(
      mapply(measures, c("f", "g", "h"), items),
      paste("f + g + h ~", paste0(slope, names, collapse = " + "))
    )
  }
  data <- answers(syntax("0.3*"), 1000, seed, names)
  if (missing) data$u1[1] <- NA
  problem(syntax(""), data)
}

bfi_regression <- function(missing) {
  data <- dataset("bfi", "psych")[1:1000, ]
  if (missing) data$age[1] <- NA
  traits <- c("A", "C", "E", "N", "O")
  items <- lapply(traits, paste0, 1:5)
  problem(c(
    mapply(measures, traits, items), "A + C + E + N + O ~ age + gender"
  ), data)
}

wave_items <- function(items, waves = 4) {
  outer(items, seq_len(waves), paste, sep = "_")
}

wave_factors <- function(items, modifiers = "") {
  vapply(seq_len(ncol(items)), function(wave) {
    measures(paste0("f", wave), items[, wave], modifiers)
  }, "")
}

# The covariances of every pair in each row.
all_pairs <- function(names, modifier = "") {
  c(apply(names, 1, utils::combn, 2, paste, collapse = paste(" ~~", modifier)))
}

waves <- function(seed, size, covary) {
  items <- wave_items(paste0("x", seq_len(size)))
  population <- c(
    wave_factors(items, times(draw_between(size, 0.7, 1.3, seed))),
    all_pairs(rbind(paste0("f", 1:4)), "0.5*"),
    if (covary) all_pairs(items, "0.3*")
  )
  problem(
    c(wave_factors(items), if (covary) all_pairs(items)),
    answers(population, 1000, seed)
  )
}

# Five items on anxiety, from those who answered three times.
anxiety_waves <- function(covary) {
  stems <- c("tense", "anxious", "nervous", "jittery", "high.strung")
  long <- dataset("sai", "psychTools")
  long <- long[long$study %in% c("FILM", "FLAT", "VALE") & long$time <= 3, ]
  data <- stats::reshape(
    long[!is.na(long$id), c("study", "id", "time", stems)],
    direction = "wide", idvar = c("study", "id"), timevar = "time", sep = "_"
  )
  items <- wave_items(stems, 3)
  problem(c(wave_factors(items), if (covary) all_pairs(items)), data)
}

# A higher factor leaves the first of four lower ones this residual variance.
higher_order <- function(seed, variance) {
  syntax <- c(
    wave_factors(wave_items(paste0("x", 1:4))), "g =~ f1 + f2 + f3 + f4"
  )
  variances <- paste0("f", 1:4, " ~~ ", times(c(variance, 0.5, 0.5, 0.5)))
  problem(syntax, answers(c(syntax, paste0(variances, "f", 1:4)), 500, seed))
}

linear_growth <- function(waves) {
  c(measures("i", waves, "1*"), measures("s", waves, paste0(0:3, "*")))
}

# One item at four waves, whose slope has this variance.
item_growth <- function(seed, variance) {
  items <- paste0("x", 1:4)
  population <- c(
    linear_growth(items), "s ~ 0.2*1", paste0("s ~~ ", times(variance), "s")
  )
  problem(c(
    linear_growth(items), "s ~ 1", paste(items, "| a*t1 + b*t2 + c*t3 + d*t4")
  ), answers(population, 500, seed))
}

# Growth in a factor of four items, whose loadings and thresholds are tied.
factor_growth <- function(seed, variance, covary = FALSE, ...) {
  items <- wave_items(paste0("x", 1:4))
  factors <- paste0("f", 1:4)
  population <- c(
    wave_factors(items, times(c(1, draw_between(3, 0.7, 1.3, seed)))),
    linear_growth(factors), paste0(factors, " ~~ 0.2*", factors), "s ~ 0.2*1",
    paste0("s ~~ ", times(variance), "s"), if (covary) all_pairs(items, "0.2*")
  )
  cuts <- vapply(row(items), function(j) {
    paste0("c", j, 1:4, "*t", 1:4, collapse = " + ")
  }, "")
  problem(c(
    wave_factors(items, c("1*", paste0("l", 2:4, "*"))), linear_growth(factors),
    "s ~ 1", paste(items, "|", cuts), if (covary) all_pairs(items)
  ), answers(population, 500, seed), ...)
}

bifactor_syntax <- function(clusters, general = "", specific = "") {
  items <- unlist(clusters)
  specific <- stats::setNames(rep_len(specific, length(items)), items)
  c(measures("g", items, general), vapply(seq_along(clusters), function(k) {
    measures(paste0("s", k), clusters[[k]], specific[clusters[[k]]])
  }, ""))
}

bifactor <- function(seed, sizes, ...) {
  clusters <- split(paste0("x", 1:10), rep(seq_along(sizes), sizes))
  loadings <- draw_between(20, 0.4, 1, seed)
  population <- bifactor_syntax(
    clusters, times(loadings[1:10] + 0.4), times(loadings[11:20])
  )
  problem(
    bifactor_syntax(clusters), answers(population, 1000, seed),
    orthogonal = TRUE, ...
  )
}

bfi_bifactor <- function(...) {
  problem(
    bifactor_syntax(list(paste0("A", 5:1), paste0("E", 5:1))),
    dataset("bfi", "psych")[1:1000, ],
    orthogonal = TRUE, ...
  )
}

# Measurements -----------------------------------------------------------------

cpu_seconds <- function(code) {
  sum(system.time(code)[c("user.self", "sys.self")])
}

fit_quietly <- function(problem, ...) {
  suppressMessages(suppressWarnings(
    do.call(ocfa, c(problem, list(device = "cpu", cores = 1, ...)))
  ))
}

fit_row <- function(problem, seed) {
  force(problem)
  fit <- NULL
  seconds <- cpu_seconds(fit <- fit_quietly(problem, seed = seed))
  ess <- pmin(fit$diagnostics$ess_bulk, fit$diagnostics$ess_tail)
  data.frame(
    data = seed, seconds, ms_per_draw = 1000 * seconds / min(ess),
    ess = round(min(ess)), worst = fit$diagnostics$variable[which.min(ess)],
    rhat = sprintf("%.3f", max(fit$diagnostics$rhat)),
    divergent = sum(fit$transitions$divergent),
    steps = mean(fit$transitions$steps),
    method = paste(fit$tuning$method, fit$tuning$replicates)
  )
}

show <- function(title, table) {
  cat("\n", title, "\n", sep = "")
  print(format(table, digits = 3, scientific = FALSE), row.names = FALSE)
}

# `make` gives the problem for a data set's number. Real data are fitted once
# for each number too, with that seed.
converge <- function(title, make) {
  show(title, do.call(rbind, lapply(data_sets, function(seed) {
    fit_row(make(seed), seed)
  })))
}

# `make` also takes whether the problem is the hard one of a pair.
compare <- function(title, make) {
  rows <- do.call(rbind, lapply(data_sets, function(seed) {
    pair <- lapply(c(FALSE, TRUE), function(x) fit_row(make(seed, x), seed))
    cbind(hard = c(FALSE, TRUE), do.call(rbind, pair))
  }))
  show(title, rows)
  ratios <- rows$ms_per_draw[rows$hard] / rows$ms_per_draw[!rows$hard]
  cat(sprintf("Ratio of costs, geometric mean: %.2f\n", exp(mean(log(ratios)))))
}

# Sections ---------------------------------------------------------------------

sections <- list()

sections$covariates <- function() {
  for (count in c(1, 3)) {
    compare(
      sprintf("One missing value in %d covariates: <= 1.5x", count),
      function(seed, hard) regression(seed, count, hard)
    )
  }
  compare("bfi on age and gender", function(seed, hard) bfi_regression(hard))
}

sections$waves <- function() {
  for (size in c(5, 10)) {
    compare(
      sprintf("Residual covariances of %d items at four waves: <= 3x", size),
      function(seed, hard) waves(seed, size, hard)
    )
  }
  compare("sai at three waves", function(seed, hard) anxiety_waves(hard))
}

sections$variances <- function() {
  compare("A lower factor's residual variance: 0.5, 0", function(seed, x) {
    higher_order(seed, if (x) 0.001 else 0.5)
  })
  compare("A slope's variance: 0.2, 0", function(seed, x) {
    item_growth(seed, if (x) 0.001 else 0.2)
  })
}

sections$bifactor <- function() {
  for (std_lv in c(FALSE, TRUE)) {
    title <- function(x) sprintf("Bifactor, %s, std.lv = %s", x, std_lv)
    for (sizes in list(c(5, 5), c(4, 3, 3))) {
      converge(title(paste(sizes, collapse = " + ")), function(seed) {
        bifactor(seed, sizes, std.lv = std_lv)
      })
    }
    converge(title("bfi's A and E"), function(seed) {
      bfi_bifactor(std.lv = std_lv)
    })
  }
}

sections$growth <- function() {
  for (variance in c(0.1, 0.01)) {
    title <- paste("Second-order growth, slope's variance", variance)
    converge(title, function(seed) factor_growth(seed, variance))
  }
  converge("The same, with residual covariances", function(seed) {
    factor_growth(seed, 0.01, covary = TRUE)
  })
}

sections$groups <- function() {
  syntax <- paste0("f", rep(1:3, each = 20), " =~ x", 1:60)
  seconds <- function(groups, equal) {
    data <- answers(syntax, rep(100, groups), data_sets[1])
    data[1:60] <- data[1:60] > 2
    cpu_seconds(suppressWarnings(
      ogive_model(syntax, data, TRUE, group = "group", group.equal = equal)
    ))
  }
  ties <- list(free = NULL, tied = "loadings")
  table <- t(vapply(ties, function(equal) {
    vapply(c(8, 80), function(x) min(replicate(3, seconds(x, equal))), 0)
  }, c(few = 0, many = 0)))
  show("Seconds to build a model of 60 items, in 8 and 80 groups", data.frame(
    loadings = names(ties), table, ratio = table[, "many"] / table[, "few"]
  ))
}

# Dispatch ---------------------------------------------------------------------

arguments <- commandArgs(TRUE)
chosen <- grepl("^--data=", arguments)
data_sets <- sub("^--data=", "", c(arguments[chosen], "1,2,3")[1])
data_sets <- as.integer(strsplit(data_sets, ",")[[1]])
wanted <- arguments[!chosen]
if (length(wanted) == 0 || !all(wanted %in% names(sections))) {
  stop("Name one or more sections: ", toString(names(sections)))
}
# R loads what a fit needs on first use, which no measurement should pay for.
invisible(fit_quietly(item_growth(1, 0.2), burnin = 20, sample = 20))
for (name in wanted) sections[[name]]()
