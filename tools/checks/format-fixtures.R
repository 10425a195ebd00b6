# Saves one object of each kind in the current format, for later releases'
# tests. It never replaces a fixture. From the package root, with ogive
# installed:
#
#   Rscript tools/checks/format-fixtures.R
library(ogive)
options(cli.progress_show_after = Inf, warn = -1)

syntax <- "f =~ x1 + c(a, b)*x2 + x3 + x4 + y; f ~ u; x1 ~~ x3; gap := a - b"
population <- "f =~ x1 + x2 + x3 + x4 + y; f ~ 0.5*u"
data <- simulate_sem(population, c(north = 60, south = 60), seed = 1)
data[1:4] <- lapply(data[1:4], findInterval, c(-0.6, 0.8))
data[1:5, "x2"] <- NA
items <- paste0("x", 1:4)
model <- ogive_model(
  syntax, data, items,
  group = "group", group.equal = "thresholds",
  dp = ogive_priors(lambda = "normal(1,.5)", psi = "gamma(4,4)[sd]")
)

folder <- file.path(
  "tests", "testthat", "fixtures", paste0("format-", model$format_version)
)
stopifnot(!dir.exists(folder), dir.create(folder))
keep <- function(object, name) {
  saveRDS(object, file.path(folder, paste0(name, ".rds")), compress = "xz")
}
fit_by <- function(method, ...) {
  ocfa(
    model,
    n.chains = 2, sample = 30, seed = 1, cores = 1,
    control = list(method = method, replicates = 2), ...
  )
}

keep(model, "model")
fit <- fit_by("scores", device = "opencl")
keep(fit, "fit")
checkpoint <- file.path(folder, "checkpoint.rds")
invisible(fit_by("sequential", device = "cpu", checkpoint = checkpoint))
keep(loo::loo(fit, device = "cpu", cores = 1), "loo")
keep(list(
  coef = coef(fit),
  density = log_density(model, coef(fit), "cpu", seed = 1, cores = 1)[1:4]
), "expected")
keep(ogive_benchmark(
  data.frame(n = 50, ncat = 3, items_per_factor = 3), "cpu",
  burnin = 20, sample = 20, cores = 1, folder = file.path(folder, "study")
), "benchmark")
shape <- data.frame(m = 2, n = 32, k = 2003, transpose_a = FALSE)
keep(asNamespace("ogive")$benchmark_device(
  "opencl", cbind(shape, transpose_b = FALSE),
  side = 70, megabytes = 0.1, seconds = 0
), "device-benchmark")
keep(invariance_ladder(
  "f =~ x1 + x2 + x3 + x4", data, items,
  group = "group", n.chains = 1, sample = 50, seed = 1, device = "cpu",
  cores = 1, control = list(method = "scores", replicates = 1)
), "ladder")

# A fit of each other class of model, and the reports that are worth saving.
short <- function(f, ...) {
  f(..., n.chains = 2, sample = 25, seed = 1, device = "cpu", cores = 1)
}
one <- "f =~ x1 + x2 + x3 + x4"
data$school <- rep(1:24, each = 5)
data$weight <- rep(c(1, 2, 4), 40)
fits <- list(
  exploratory = short(oefa, data[c(items, "y")], 2, items),
  shrunk = short(ocfa, one, data, items, residual_covariances = "normal(0,.1)"),
  levels = short(
    ocfa, c("level: 1", one, "level: 2", "g =~ x1 + x2 + x3 + x4"), data, items,
    cluster = "school"
  ),
  survey = short(
    ocfa, one, data, items,
    cluster = "school", sampling.weights = "weight"
  ),
  types = short(
    ocfa, one, data,
    itemtype = c(x1 = "graded", x2 = "gpcm", x3 = "nominal", x4 = "probit")
  ),
  moderated = short(osem, c(one, "y ~ f + u + f:u"), data, items),
  groups = short(ocfa, one, data, items, group = "group")
)
keep(lapply(fits, function(fit) {
  at <- log_density(fit$model, coef(fit), "cpu", seed = 1, cores = 1)
  list(fit = fit, coef = coef(fit), log_prior = at$log_prior)
}), "classes")
keep(list(
  short(oefa, data[c(items, "y")], 1:2, items),
  align_groups(fits$groups, cores = 1),
  dif_scan(fits$types, "u", data, ndraws = 10),
  item_fit(fit, ndraws = 10, cores = 1),
  person_fit(fit, ndraws = 10, cores = 1),
  simple_slopes(fits$moderated),
  latent_means(short(
    ocfa, one, data, items,
    group = "group", group.equal = c("loadings", "thresholds", "intercepts")
  )),
  conditional_probabilities(fit, "f", ndraws = 10)
), "reports")
withr::with_envvar(c(R_USER_CONFIG_DIR = tempdir()), {
  core <- asNamespace("ogive")
  core$save_rate(list(name = "card", driver = "1.0"), 500)
  invisible(file.copy(core$saved_rates_file(), folder))
})
