# Objects that a release saved. Their files never change. Each `fit` was made on
# an OpenCL device, and CI runs this file without OpenCL too.

saved_path <- function(name, format = 1) {
  test_path("fixtures", paste0("format-", format), name)
}
saved <- function(name, format = 1) {
  readRDS(saved_path(paste0(name, ".rds"), format))
}
formats <- 1:2

expect_drawable <- function(plot) {
  expect_gt(max(vapply(ggplot2::ggplot_build(plot)$data, nrow, 0L)), 0)
}

test_that("a new fit and a new model are plain data", {
  is_plain <- function(x) {
    parts <- c(if (is.list(x)) unclass(x), attributes(x))
    parts <- parts[rlang::names2(parts) != "names"]
    (is.null(x) || is.atomic(x) || is.list(x)) &&
      all(vapply(parts, is_plain, TRUE))
  }
  fit <- survey_fit(burnin = 0, sample = 2)
  expect_true(is_plain(fit))
  expect_identical(fit$format_version, current_format)
  expect_identical(fit$model$format_version, current_format)
})

test_that("a saved model has the density that it had, and can be fitted", {
  for (format in formats) {
    model <- saved("model", format)
    expected <- saved("expected", format)
    expect_output(print(model), "gap")
    found <- log_density(model, expected$coef, "cpu", seed = 1, cores = 1)
    expect_equal(found$log_prior, expected$density$log_prior)
    expect_lt(abs(found$log_lik - expected$density$log_lik), 4 * sqrt(2) * 0.1)
    expect_named(
      coef(short_fit(model, burnin = 0, sample = 2)), names(expected$coef)
    )
  }
})

expect_reports <- function(format) {
  fit <- saved("fit", format)
  expect_equal(coef(fit), saved("expected", format)$coef)
  expect_output(print(fit), "ogive")
  expect_output(print(summary(fit, standardized = TRUE, rsquare = TRUE)), "gap")
  reports <- withCallingHandlers(
    list(
      vcov(fit), confint(fit), nobs(fit), timings(fit), fitted(fit), tidy(fit),
      glance(fit), posterior::as_draws_df(fit), log_lik(fit, cores = 1),
      loo::waic(fit, cores = 1)$estimates, standardized(fit),
      model_matrices(fit), omega_reliability(fit), residuals(fit),
      fit_indices(fit), posterior_predict(fit, ndraws = 2),
      predictive_p_values(fit)$overall,
      conditional_probabilities(fit, "f", ndraws = 2),
      item_fit(fit, ndraws = 2, cores = 1),
      person_fit(fit, ndraws = 2, cores = 1),
      predict(fit, ndraws = 5, cores = 1),
      predict(fit, type = "imputed", ndraws = 2, cores = 1),
      predict(fit, stored_data(fit$model)[1, ], "probabilities", cores = 1)
    ),
    ogive_warning = function(w) invokeRestart("muffleWarning")
  )
  for (report in reports) {
    classes <- c("numeric", "integer", "matrix", "array")
    numbers <- rapply(list(report), c, classes)
    expect_true(any(is.finite(numbers)) && !any(is.nan(numbers)))
  }
  criterion <- suppressWarnings(loo::loo(fit, cores = 1))
  before <- saved("loo", format)
  compared <- suppressWarnings(loo::loo_compare(criterion, before))
  expect_lt(abs(compared[2, "elpd_diff"]), 0.5)

  expect_true(all(is.finite(log_prior_draws.ogive_fit(fit))))

  skip_if_not_installed("bayesplot")
  expect_drawable(plot(fit))
  expect_drawable(plot(fit, "paths"))
  expect_drawable(bayesplot::pp_check(fit))
  expect_equal(max(bayesplot::nuts_params(fit)$Iteration), 30)
}

for (format in formats) {
  test_that(paste("every report works on a saved fit of format", format), {
    expect_reports(format)
  })
}

test_that("a saved fit of each class keeps its meaning, and goes on", {
  for (before in saved("classes", 2)) {
    fit <- before$fit
    expect_equal(suppressWarnings(coef(fit)), before$coef)
    found <- log_density(fit$model, before$coef, "cpu", seed = 1, cores = 1)
    expect_equal(found$log_prior, before$log_prior)
    expect_output(suppressWarnings(print(summary(fit))), "x1")
    longer <- suppressWarnings(extend_fit(fit, 2, "cpu", cores = 1))
    expect_equal(dim(longer$draws), dim(fit$draws) + c(2, 0, 0))
  }
})

test_that("saved reports print and plot", {
  reports <- saved("reports", 2)
  for (report in reports) expect_output(print(report), "[0-9]")
  skip_if_not_installed("ggplot2")
  for (report in reports) expect_drawable(plot(report))
})

test_that("a saved rate of a device is read", {
  withr::local_envvar(R_USER_CONFIG_DIR = withr::local_tempdir())
  dir.create(dirname(saved_rates_file()), recursive = TRUE)
  file.copy(saved_path("device-rates.rds", 2), saved_rates_file())
  card <- list(name = "card", driver = "1.0")
  expect_equal(saved_rates()[[rate_key(card)]], 500)
})

test_that("a saved fit can be extended and updated", {
  for (format in formats) {
    fit <- saved("fit", format)
    longer <- suppressWarnings(extend_fit(fit, 5, "cpu", cores = 1))
    expect_identical(longer$draws[1:30, , ], fit$draws)
    changed <- update(fit, add = "x2 ~~ x4", do.fit = FALSE)
    expect_true("x2~~x4" %in% changed$table$name)
  }
})

test_that("a saved fit goes on to the posterior of a new one", {
  fit <- saved("fit")
  longer <- suppressWarnings(extend_fit(fit, 1000, "cpu", cores = 1))
  expect_identical(longer$tuning$transition, "nuts")
  new <- run_sampler(fit$model, "sequential")
  z <- quartile_z(
    quartiles_of(longer$draws[-(1:30), , ]), quartiles_of(new$draws)
  )
  expect_figure("|z| of a saved fit's further draws", abs(z), 4)
  # From then on it is a fit like any other.
  more <- function(fit, n) suppressWarnings(extend_fit(fit, n, "cpu", 1))
  expect_identical(more(more(fit, 3), 4)$draws, longer$draws[1:37, , ])
})

test_that("a saved checkpoint is taken up", {
  for (format in formats) {
    file <- withr::local_tempfile()
    file.copy(saved_path("checkpoint.rds", format), file, copy.mode = FALSE)
    fit <- short_fit(
      saved("model", format),
      sample = 35, checkpoint = file,
      control = list(method = "sequential", replicates = 2)
    )
    run <- saved("checkpoint", format)$run
    expect_identical(fit$draws[1:30, , ], run$draws)
    warmed_again <- phase_seconds(fit, "warmup") > run$seconds[["warmup"]]
    expect_equal(warmed_again, format == 1)
  }
})

test_that("a saved study is read and not repeated", {
  for (format in formats) {
    folder <- withr::local_tempdir()
    file.copy(dir(saved_path("study", format), full.names = TRUE), folder)
    again <- ogive_benchmark(
      data.frame(n = 50, ncat = 3, items_per_factor = 3), "cpu",
      burnin = 20, sample = 20, cores = 1, folder = folder
    )
    before <- saved("benchmark", format)
    columns <- setdiff(names(before), "format_version")
    expect_equal(again[columns], before[columns])
  }
})

test_that("runs are added to an earlier release's study with a warning", {
  folder <- withr::local_tempdir()
  file.copy(dir(saved_path("study"), full.names = TRUE), folder)
  expect_warning(
    both <- ogive_benchmark(
      data.frame(n = 50, ncat = 3, items_per_factor = 3), "cpu",
      replications = 2, burnin = 20, sample = 20, cores = 1, folder = folder
    ),
    class = "ogive_mixed_versions"
  )
  expect_equal(both$version, c("0.1.0", format(utils::packageVersion("ogive"))))
})

for (format in formats) {
  test_that(paste("benchmarks and ladders print and plot in format", format), {
    expect_output(print(saved("benchmark", format)), "ESS")
    device <- saved("device-benchmark", format)
    expect_output(print(device), "every result matches")
    expect_output(print(saved("ladder", format)), "configural")
    skip_if_not_installed("ggplot2")
    for (name in c("benchmark", "device-benchmark", "ladder")) {
      expect_drawable(plot(saved(name, format)))
    }
  })
}

# An object that has nothing else, so that a late check fails on what it lacks.
from_the_future <- function(class) {
  version <- current_format + 1L
  switch(class,
    ogive_benchmark = structure(
      data.frame(format_version = c(current_format, version)),
      class = c(class, "data.frame")
    ),
    ogive_device_benchmark = structure(
      data.frame(),
      format_version = version, class = c(class, "data.frame")
    ),
    list = list(saved("loo"), from_the_future("ogive_criterion")),
    structure(list(format_version = version), class = class)
  )
}

expect_too_new <- function(code, label) {
  withr::local_options(cli.condition_width = Inf)
  expect_error(
    code, "newer version of ogive: its format is.*Update ogive",
    class = "ogive_newer_format", label = label
  )
}

test_that("every method refuses an object of a newer format", {
  methods <- getNamespaceInfo("ogive", "S3methods")
  # A list of devices describes a machine, and has no format.
  methods <- methods[methods[, 2] != "ogive_devices", ]
  expect_gt(nrow(methods), 30)
  for (i in seq_len(nrow(methods))) {
    name <- methods[[i, 3]]
    expect_too_new(get(name)(from_the_future(methods[[i, 2]])), name)
  }
})

test_that("every function refuses an object of a newer format", {
  takes <- list(
    ogive_fit = c(
      "align_groups", "dif_scan",
      "conditional_probabilities", "extend_fit", "fit_indices", "glance",
      "item_fit", "latent_means", "log_lik", "model_matrices", "person_fit",
      "omega_reliability", "posterior_predict", "predictive_p_values",
      "rotate_fit", "savage_dickey", "standardized", "tidy", "timings",
      "simple_slopes"
    ),
    ogive_model = c("log_density", "ocfa", "ogrowth", "olavaan", "osem")
  )
  takes_none <- c(
    "invariance_ladder", "ogive_benchmark", "ogive_benchmark_device",
    "oefa", "ogive_devices", "ogive_model", "ogive_priors", "ordinalize",
    "simulate_sem"
  )
  expect_setequal(c(unlist(takes), takes_none), getNamespaceExports("ogive"))
  for (class in names(takes)) {
    for (name in takes[[class]]) {
      expect_too_new(get(name)(from_the_future(class)), name)
    }
  }
})

test_that("a newer object is found in any place", {
  fit <- saved("fit")
  for (class in c("ogive_fit", "ogive_criterion")) {
    expect_too_new(loo::loo_compare(fit, from_the_future(class)), class)
  }
  expect_too_new(posterior::ess_bulk(from_the_future("ogive_fit")), "ess_bulk")
  fit$model <- from_the_future("ogive_model")
  expect_too_new(coef(fit), "coef")
})

test_that("every format up to the current one is accepted", {
  fit <- saved("fit")
  file <- withr::local_tempfile()
  for (version in seq_len(current_format)) {
    fit$format_version <- version
    expect_equal(nobs(fit), 120)
    saveRDS(fit, file)
    expect_identical(read_saved(file, ""), fit)
  }
})
