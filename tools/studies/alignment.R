# How well and how fast does align_groups() work? From the package root, with
# ogive installed:
#
#   Rscript tools/studies/alignment.R simulate [data sets] [case ...]
#   Rscript tools/studies/alignment.R pisa [file]
#   Rscript tools/studies/alignment.R speed DEVICE CORES
#
# `simulate` gives the intervals' coverage, and the flags' false alarms and
# power. `pisa` fits sirt's `data.pisa2006Read`, unless the file holds that fit,
# and compares the alignment with sirt's. `speed` only times that fit and its
# alignment. If sirt is in another R, such as conda-forge's, set SIRT_RSCRIPT to
# the path of its Rscript.

library(ogive)

arguments <- commandArgs(trailingOnly = TRUE)
core <- asNamespace("ogive")

cpu_seconds <- function(code) sum(system.time(code)[1:2])

# `biased` is the share of each group's items that are: half by a shift of 0.5
# SDs, of either sign or `upward`, and half by a loading that is halved.
# `blur` is the SD of a shift that every item has in every group.
case <- function(groups, persons, items, categories, biased = 0,
                 upward = FALSE, blur = 0) {
  mget(names(formals()))
}
cases <- list(
  binary_none = case(10, 500, 10, 2),
  binary_some = case(10, 500, 10, 2, 0.2),
  binary_upward = case(10, 500, 10, 2, 0.2, upward = TRUE),
  binary_blur = case(10, 500, 10, 2, blur = 0.15),
  small_some = case(10, 150, 10, 2, 0.2),
  ordinal_none = case(3, 500, 6, 4),
  ordinal_some = case(3, 500, 6, 4, 1 / 6),
  continuous_none = case(10, 300, 6, 0),
  continuous_some = case(10, 300, 6, 0, 1 / 6),
  large_some = case(10, 5000, 6, 0, 1 / 6)
)

# Data, with the true `mean` and `sd` on the reported scale, and the matrices
# of groups by items `shifted` and `weakened`.
simulate_case <- function(case) {
  size <- c(case$groups, case$items)
  mean <- drop(scale(rnorm(size[1], sd = 0.5), scale = FALSE))
  sd <- exp(drop(scale(rnorm(size[1], sd = 0.15), scale = FALSE)))
  loadings <- sample(seq(0.6, 1.4, length.out = size[2]))
  places <- sample(seq(-1, 1, length.out = size[2]))
  biased <- t(replicate(size[1], sample(size[2]))) <=
    round(case$biased * size[2])
  shifted <- biased & runif(prod(size)) < 0.5
  weakened <- biased & !shifted
  signs <- if (case$upward) 1 else sample(c(-1, 1), prod(size), TRUE)
  shifts <- (0.5 * shifted * signs + rnorm(prod(size), sd = case$blur)) *
    rep(sqrt(1 + loadings^2), each = size[1])
  group <- rep(seq_len(size[1]), each = case$persons)
  factor <- rnorm(length(group), mean[group], sd[group])
  answers <- sapply(seq_len(size[2]), function(j) {
    response <- loadings[j] * (1 - weakened[group, j] / 2) * factor +
      shifts[group, j] - places[j] + rnorm(length(group))
    cuts <- seq_len(max(case$categories - 1, 0)) - case$categories / 2
    if (case$categories > 0) findInterval(response, cuts) else response
  })
  list(
    data = data.frame(answers, group), mean = mean, sd = sd, shifted = shifted,
    weakened = weakened
  )
}

run_case <- function(case, seed) {
  truth <- withr::with_seed(seed, simulate_case(case))
  items <- paste0("X", seq_len(case$items))
  fit <- suppressWarnings(ocfa(
    paste("f =~", paste(items, collapse = " + ")), truth$data,
    ordered = case$categories > 0, group = "group", std.lv = TRUE,
    n.chains = 1, sample = 400, seed = seed, device = "cpu", cores = 1,
    refresh = 0, allow_constant = TRUE
  ))
  aligned <- align_groups(fit, cores = 1)
  found <- split(aligned$groups, aligned$groups$quantity)
  truth$rank <- rank(-truth$mean)
  covers <- function(x) {
    mean(found[[x]]$lower <= truth[[x]] & truth[[x]] <= found[[x]]$upper)
  }
  rows <- aligned$parameters
  at <- cbind(as.integer(rows$group), match(rows$item, items))
  loading <- rows$kind == "loadings"
  biased <- ifelse(loading, truth$weakened[at], truth$shifted[at])
  # Where most groups are biased, it is the others that differ.
  fair <- !biased & ave(biased, rows$parameter) < 0.5
  named <- function(kind) {
    tapply(rows$differs[kind], paste(rows$item, rows$group)[kind], any)
  }
  c(
    sapply(c(mean = "mean", sd = "sd", rank = "rank"), covers),
    squared_error = mean((found$mean$estimate - truth$mean)^2),
    posterior_sd = mean(found$mean$sd),
    alarm = any(rows$differs[fair]), falsely = mean(rows$differs[fair]),
    outvoted = any(rows$differs[!biased & !fair]),
    shifts = sum(truth$shifted), shifts_found = sum(named(biased & !loading)),
    loadings = sum(truth$weakened),
    loadings_found = sum(named(biased & loading))
  )
}

simulate <- function(count, names) {
  for (name in if (length(names) > 0) names else names(cases)) {
    runs <- sapply(seq_len(count), run_case, case = cases[[name]])
    means <- rowMeans(runs)
    cat(name, count, "data sets\n")
    print(round(c(
      means[c("mean", "sd", "rank", "posterior_sd", "falsely")],
      rmse = sqrt(means[["squared_error"]]), rowSums(runs)[c(6, 8:12)]
    ), 4))
  }
}

# The value of a call, in an R that has sirt.
with_sirt <- function(call) {
  other <- Sys.getenv("SIRT_RSCRIPT")
  if (other == "") {
    return(eval(call))
  }
  file <- tempfile()
  saveRDS(call, file)
  withr::local_envvar(
    R_HOME = NA, R_LIBS = NA, R_LIBS_SITE = NA, R_LIBS_USER = NA
  )
  code <- "file <- commandArgs(TRUE); saveRDS(eval(readRDS(file)), file)"
  stopifnot(system2(other, shQuote(c("-e", code, file))) == 0)
  readRDS(file)
}

fit_pisa <- function(device = "cpu", cores = 1) {
  pupils <- with_sirt(quote(get(data("data.pisa2006Read", package = "sirt"))))
  items <- grep("^R[0-9]", names(pupils), value = TRUE)
  print(system.time(fit <- ocfa(
    paste("read =~", paste(items, collapse = " + ")), pupils,
    ordered = TRUE, group = "cnt", seed = 1, device = device, cores = cores,
    refresh = 0
  )))
  fit
}

time_pisa <- function(device, cores) {
  fit <- fit_pisa(device, cores)
  print(system.time(align_groups(fit, cores = cores)))
  print(timings(fit))
  print(unlist(core$worst_diagnostics(fit$diagnostics)))
}

# How often random starts find a lower minimum for a draw, and how far away.
check_search <- function(problem, draws = 50, starts = 30) {
  parts <- c("offsets", "slopes")
  ours <- core$minimize_draws(problem, 1)$x
  gaps <- sapply(core$evenly_spaced(ncol(ours), draws), function(i) {
    problem[parts] <- lapply(problem[parts], core$columns_of, i)
    random <- ours[, i] + matrix(rnorm(nrow(ours) * starts, 0, 0.3), nrow(ours))
    best <- core$cpp_align(problem, cbind(ours[, i], random), 1)
    max(abs(best$x - ours[, i]))
  })
  c(draws = draws, moved_over_0.01 = sum(gaps > 0.01), furthest = max(gaps))
}

compare_pisa <- function(file) {
  if (!file.exists(file)) saveRDS(fit_pisa(), file, compress = FALSE)
  fit <- readRDS(file)
  print(timings(fit))
  cat("CPU seconds to align:", cpu_seconds(
    aligned <- align_groups(fit, cores = 1)
  ), "\n")
  print(aligned)
  print(aligned$minima)
  print(table(cut(abs(aligned$parameters$estimate), c(0, 0.1, 0.3, Inf))))

  model <- fit$model
  items <- core$configural_items(
    model, core$spaced_draws(fit, 1000), core$alignment_design(model)
  )
  loss <- c(aligned[c("power", "epsilon")], origin = 0)
  withr::local_seed(1)
  for (loadings in c(FALSE, TRUE)) {
    print(check_search(core$alignment_problem(items, "read", loadings, loss)))
  }
  compare_sirt(items, loss, aligned)
}

# sirt's means and SDs for the posterior mean, with a group put first.
sirt_alignment <- function(items, loss, first) {
  groups <- union(first, seq_len(ncol(items$weights)))
  means <- t(replace(colMeans(items$values), items$weights == 0, NA))[groups, ]
  loading <- items$cells$kind == "loadings"
  found <- with_sirt(bquote(sirt::invariance.alignment(
    .(means[, loading]), .(means[, !loading]),
    .(unname(t(items$weights))[groups, loading]),
    align.pow = .(rep(loss$power, 2)), eps = .(loss$epsilon), meth = 3
  )[c("pars", "wgt")]))
  lapply(found, function(x) as.matrix(x)[order(groups), ])
}

compare_sirt <- function(items, loss, aligned) {
  labels <- colnames(items$weights)
  firsts <- c(1, length(labels))
  theirs <- lapply(firsts, sirt_alignment, items = items, loss = loss)
  # sirt rescales each item's weights.
  items$weights[] <- t(cbind(theirs[[1]]$wgt, theirs[[1]]$wgt))
  items$values <- array(colMeans(items$values), c(1, dim(items$weights)))
  ours <- function(origin) {
    found <- core$search_alignment(items, replace(loss, "origin", origin), 1)
    cbind(mean = c(found$mean), sd = c(found$sd))
  }
  reported <- split(aligned$groups$estimate, aligned$groups$quantity)
  cat("sirt", with_sirt(quote(format(packageVersion("sirt")))), "\n")
  for (k in seq_along(firsts)) {
    first <- firsts[k]
    rivals <- list(
      same_origin = ours(first), centre = ours(0),
      default_call = cbind(reported$mean, reported$sd),
      sirt_other_order = theirs[[3 - k]]$pars
    )
    # How far a solution has the first group above the average of the others.
    lead <- function(x) (x[first, 1] - mean(x[-first, 1])) / mean(x[, 2])
    table <- sapply(rivals, function(x) {
      c(diag(cor(x, theirs[[k]]$pars)), lead(x))
    })
    rownames(table) <- c("cor_mean", "cor_sd", "lead")
    cat(labels[first], "first; sirt's lead", lead(theirs[[k]]$pars), "\n")
    print(table, digits = 5)
    stopifnot(table["cor_mean", "same_origin"] >= 0.99)
  }
}

if (identical(arguments[1], "pisa")) {
  compare_pisa(c(arguments[-1], tempfile())[1])
} else if (identical(arguments[1], "speed")) {
  time_pisa(arguments[2], as.integer(arguments[3]))
} else {
  simulate(as.integer(c(arguments[-1], 20)[1]), arguments[-(1:2)])
}
