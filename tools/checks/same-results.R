# Checks that a change leaves models, draws and reports as they were. Run it
# first with the earlier ogive installed, and then with the later:
#
#   Rscript tools/checks/same-results.R FILE
#
# If FILE does not exist, the results are saved in it. Otherwise each model is
# built again, and fitted again from the saved model, and each report is made
# again from the saved fit; so a rounding error in one does not reach the next.
library(ogive)
options(cli.progress_show_after = Inf, width = 120)
`%||%` <- rlang::`%||%`
file <- commandArgs(TRUE)[1]
before <- if (file.exists(file)) readRDS(file)
quietly <- function(code) {
  tryCatch(
    suppressMessages(suppressWarnings(code)),
    ogive_error = conditionMessage
  )
}

population <- "
  f =~ x1 + x2 + x3 + y; g =~ x4 + x5 + -1*x6 + z; h =~ x7 + x8 + x9
  f ~ 0.4*u; g ~ 0.5*f + 0.3*v; h ~ 0.4*f; x1 ~~ 0.3*x4; noise ~~ noise
"
simulated <- simulate_sem(population, c(a = 100, b = 80, c = 70), seed = 1)
items <- paste0("x", 1:9)
data <- before$data
if (is.null(data)) {
  data <- ordinalize(simulated, 4, vars = c(items, "noise"), seed = 1)
  data[c("x7", "x8", "x9")] <- data[c("x7", "x8", "x9")] > 2
  data$x2[seq(1, 250, 7)] <- NA
  data$w <- replace(data$u, seq(2, 250, 9), NA)
}

f <- "f =~ x1 + x2 + x3"
g <- "g =~ x4 + x5 + x6"
h <- "h =~ x7 + x8 + x9"
scalar <- c("thresholds", "loadings", "intercepts")
growth <- "i =~ 1*x1 + 1*x2 + 1*x3; s =~ 0*x1 + 1*x2 + 2*x3; s ~ 1"
cases <- list(
  one = list(c(f, "f =~ x4")),
  two = list(c(f, g), std.lv = TRUE),
  binary = list(c(f, h), dp = "neutral"),
  mixed = list(c(f, g, "f =~ y; g =~ z; x1 ~~ x4")),
  continuous = list("f =~ y + z + u + v", std.ov = TRUE),
  second_order = list(c(f, g, h, "s =~ f + g + h"), dp = "neutral"),
  bifactor = list(
    c("s =~ x1 + x2 + x3 + x4 + x5 + x6", "f =~ 1*x1 + 1*x2 + 1*x3"),
    orthogonal = TRUE, dp = "neutral"
  ),
  cross_loading = list(c(f, g, "f =~ x5"), std.lv = TRUE, dp = "neutral"),
  weak_marker = list(c("f =~ noise + x1 + x2 + x3", g), dp = "neutral"),
  covariates = list(c(f, g, "f ~ a*u; g ~ b*f + v; x2 ~ v; ab := a * b")),
  modelled = list(c(f, "f ~ u + v"), fixed.x = FALSE),
  missing_covariate = list(c(f, "f ~ w + v"), dp = "neutral"),
  no_factor = list("x1 ~~ x2 + y; x2 ~~ y; x3 ~ u"),
  path = list("x1 ~ u; y ~ x1 + v; z ~ y"),
  loop = list(c(f, g, "f ~ g + u; g ~ f + v"), dp = "neutral"),
  single = list(c(f, "k =~ y; k ~ f")),
  growth = list(c(growth, sprintf("x%d | a*t1 + b*t2 + c*t3", 1:3))),
  configural = list(c(f, "f =~ y"), group = "group"),
  scalar = list(c(f, g, "f ~ u"), group = "group", group.equal = scalar),
  wiggle = list(
    c(f, "f =~ x4"),
    group = "group", group.equal = "loadings", wiggle = "loadings"
  ),
  signed = list(
    c(g, "g =~ prior('normal(1,.5)')*x6 + z"),
    std.lv = TRUE
  ),
  types = list(
    c(f, h),
    itemtype = c(x1 = "graded", x2 = "gpcm", x3 = "nominal", x7 = "3PL")
  ),
  moderated = list(c(f, "x2 ~ u + f:u"), scale = list(f = ~v)),
  interaction = list(c(f, g, "y ~ f + g + f:g")),
  prior = list(c(f, g), dp = "neutral", std.lv = TRUE)
)

fit_model <- function(model, name) {
  ocfa(
    model,
    n.chains = 2, burnin = 100, sample = 40, seed = 1, device = "cpu",
    cores = 1, prisamp = name == "prior"
  )
}
on_cpu <- function(f, ...) f(..., device = "cpu", cores = 1)
reports <- alist(
  summary = summary(fit, std.nox = TRUE, rsquare = TRUE)$estimates,
  tidy = tidy(fit, standardized = TRUE), glance = glance(fit),
  fitted = fitted(fit), matrices = model_matrices(fit),
  standardized = standardized(fit), delta = standardized(fit, "delta"),
  irt = standardized(fit, "irt"), omega = omega_reliability(fit),
  latent_means = latent_means(fit), aligned = align_groups(fit, cores = 1),
  conditional = conditional_probabilities(fit, "f", type = "mean", ndraws = 6),
  item_fit = quietly(on_cpu(item_fit, fit, ndraws = 4)),
  person_fit = on_cpu(person_fit, fit, ndraws = 4),
  slopes = simple_slopes(fit), dif = c(dif_scan(fit, ~z, data, ndraws = 6)),
  log_lik = on_cpu(log_lik, fit, samples = 16),
  loo = on_cpu(loo::loo, fit, samples = 16)$pointwise,
  predict = lapply(
    c("scores", "intervals", "plausible", "probabilities", "imputed"),
    function(type) quietly(on_cpu(predict, fit, type = type, ndraws = 4))
  ),
  scoring = lapply(c("reliability", "sum_scores"), function(type) {
    quietly(on_cpu(predict, fit, type = type, ndraws = 10))
  }),
  log_prior = ogive:::log_prior_draws.ogive_fit(fit),
  replicates = posterior_predict(fit, ndraws = 2, seed = 1),
  p_values = unclass(on_cpu(predictive_p_values, fit, ndraws = 6)),
  fit_indices = fit_indices(fit, ndraws = 20),
  residuals = lapply(c("polychoric", "bivariate", "omitted"), function(type) {
    rows <- quietly(residuals(fit, type, ndraws = 6))
    if (is.data.frame(rows)) rows[order(rows$lhs, rows$rhs, rows$group), ]
  }),
  plots = lapply(c("paths", "curves", "test_information"), function(type) {
    quietly(plot(fit, type, ndraws = 6)$data)
  }),
  pp_check = bayesplot::pp_check(fit, ndraws = 6)$data
)

run_case <- function(name) {
  case <- cases[[name]]
  arguments <- c(case[1], list(data, c(items, "noise")), case[-1])
  model <- quietly(do.call(ogive_model, arguments))
  again <- quietly(fit_model(before$results[[name]]$model %||% model, name))
  fit <- before$results[[name]]$fit %||% again
  here <- environment()
  c(
    list(model = model, fit = fit, draws = again$draws),
    lapply(reports, function(report) quietly(eval(report, here)))
  )
}

run_ladder <- function(syntax, ...) {
  ladder <- quietly(invariance_ladder(
    syntax, data, items, ...,
    n.chains = 1, burnin = 100, sample = 60, loo_samples = 16, seed = 1,
    device = "cpu", cores = 1
  ))
  tables <- lapply(ladder$fits, function(fit) {
    table <- fit$model$table
    table[order(table$name), c("name", "value", "prior")]
  })
  list(
    model = lapply(tables, data.frame, row.names = NULL),
    ladder = ladder[c("steps", "differences", "notes")]
  )
}

# The largest difference, relative to the size of the values where that is over
# 1; it is infinite if anything but numbers differs.
distance <- function(a, b) {
  shape <- function(x) {
    list(length(x), names(x), is.list(x), is.numeric(x), if (!is.list(x)) {
      list(dimnames(x), if (is.numeric(x)) unname(is.finite(x)))
    })
  }
  if (!identical(shape(a), shape(b))) {
    Inf
  } else if (is.list(a)) {
    max(0, unlist(Map(distance, a, b)))
  } else if (is.numeric(a)) {
    max(0, (abs(a - b) / pmax(abs(a), 1))[is.finite(a)])
  } else {
    if (identical(a, b)) 0 else Inf
  }
}

results <- c(lapply(stats::setNames(nm = names(cases)), run_case), list(
  simulation = list(simulated = simulated),
  ladder_groups = run_ladder(c(f, h), group = "group", residuals = TRUE),
  ladder_occasions = run_ladder(c(f, g), occasions = c("f", "g"), std.lv = TRUE)
))
if (is.null(before)) {
  saveRDS(list(data = data, results = results), file)
} else {
  rows <- do.call(rbind, Map(function(case, now, then) {
    gaps <- mapply(distance, now, then[names(now)])
    data.frame(case, part = names(now), distance = gaps)
  }, names(results), results, before$results))
  rows <- rows[order(-rows$distance), ]
  print(rows[!duplicated(rows$part) & rows$part != "fit", ], row.names = FALSE)
  print(rows[rows$distance > 1e-6, ], row.names = FALSE)
}
