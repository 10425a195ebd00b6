# Oclgrind simulates a GPU and reports data races, divergent barriers and stray
# reads and writes. On other devices that are no GPU a work-group is one
# work-item, so only here do the kernels' barriers run without a GPU.

# Evaluates quoted code on a device, with the package and these helpers in view.
evaluate_on <- function(device, code, helpers) {
  env <- new.env(parent = asNamespace("ogive"))
  for (file in helpers) sys.source(file, env)
  eval(code, list(device = device), env)
}

# Expects code that gives a list of numeric vectors for a `device` to give the
# CPU's under Oclgrind, with no report.
expect_clean <- function(code, limits = character()) {
  skip_without_opencl()
  testthat::skip_if_not(nzchar(Sys.which("oclgrind")), "No Oclgrind")
  testthat::skip_if(
    is.null(utils::packageDescription("ogive")$Built), "ogive is not installed"
  )
  helpers <- normalizePath(testthat::test_path(
    sprintf("helper-%s.R", c("engine", "model", "sparse", "levels", "items"))
  ))
  file <- withr::local_tempfile()
  task <- rlang::set_env(evaluate_on, baseenv())
  saveRDS(list(task, list("gpu", code, helpers)), file)
  child <- "
    file <- commandArgs(TRUE)
    job <- readRDS(file)
    saveRDS(do.call(job[[1]], job[[2]], quote = TRUE), file)
  "
  script <- withr::local_tempfile(lines = child)
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "",
    OGIVE_OPENCL_LIBRARY = "liboclgrind-rt.so"
  )
  reports <- system2("oclgrind", c(
    "--data-races", "--uniform-writes", "--check-api", "--max-errors 5", limits,
    shQuote(c(file.path(R.home("bin"), "Rscript"), "--vanilla", script, file))
  ), stdout = TRUE, stderr = TRUE, timeout = 900)
  testthat::expect_identical(reports, character())
  errors <- mapply(
    relative_error, readRDS(file), evaluate_on("cpu", code, helpers)
  )
  expect_figure("Oclgrind", errors, 1e-9)
}

# Every task of an estimator, on two groups of ten persons with all kinds of
# answers.
every_task <- function(method) {
  bquote({
    data <- survey_data(10)
    data$x3 <- as.integer(data$x3 > 2)
    data$x1[c(2, 13)] <- NA
    data$y[c(3, 4, 15)] <- NA
    model <- suppressWarnings(ogive_model(
      c(
        "f =~ x1 + x2 + y; g =~ x3 + x4 + x2; g ~ f + u; x1 ~~ start(0.3)*x4",
        # An item that predicts another leaves the casewise pass no choice.
        if (.(method) == "sequential") "x3 ~ x1"
      ),
      data, paste0("x", 1:4),
      group = "group", group.equal = c("thresholds", "loadings"),
      allow_constant = TRUE, parameterization = "theta"
    ))
    probe <- function(...) {
      found <- probe_density(model, choose_hardware(device, 3L), .(method), ...)
      Filter(length, found[c("log_density", "gradient", "auxiliaries")])
    }
    integral <- log_density(
      model, start_point(model), device, .(method),
      samples = 64, seed = 1, cores = 1
    )
    draw <- model$table$value[model$table$parameter > 0]
    responses <- casewise_pass(model, structure(rbind(draw, draw), rows = 1:2))(
      1:20, 1:2, 8L, 1L, choose_hardware(device), TRUE
    )
    c(
      list(responses),
      probe(replicates = 2L, refreshes = 1L),
      # Chains that ask at the same time share a launch.
      probe(chains = 3L, passes = 1L),
      integral[c("log_lik", "gradient", "se")]
    )
  })
}

# A work-group's scratch rows are in local memory on the first, and in global
# memory on the second.
simulated_gpus <- list(
  usual = character(), small = c("--local-mem-size 1024", "--max-wgsize 32")
)

for (gpu in names(simulated_gpus)) {
  for (method in estimators) {
    test_that(paste("the", method, "kernels are clean on a", gpu, "GPU"), {
      expect_clean(every_task(method), simulated_gpus[[gpu]])
    })
  }
}

test_that("the sparse kernels are clean", {
  expect_clean(quote({
    data <- sparse_data(19, "booklets", 24, c(2, 4, 4))
    model <- factor_model(data[1:24], 2)
    probe <- probe_density(
      model, choose_hardware(device, 2L), "scores",
      replicates = 2L, refreshes = 1L
    )
    stopifnot(probe$sparse)
    probe[c("log_density", "gradient", "auxiliaries")]
  }))
})

test_that("the augmented density's kernels and a split product are clean", {
  expect_clean(quote({
    # The sum over so many persons is cut into pieces.
    model <- factor_model(one_factor_data(1100, c(2, 3, 4)))
    size <- max(model$table$parameter) + length(model$responses)
    par <- withr::with_seed(1, stats::runif(size, -0.5, 0.5))
    found <- log_density(model, par, device, "augmented", cores = 1)
    found[c("log_lik", "gradient")]
  }))
})

test_that("the clusters' kernels are clean", {
  expect_clean(quote({
    model <- school_model(
      "level: 1; f =~ x1 + y1; f ~ rv('s')*u; level: 2; x1 ~~ y1; s ~ w",
      school_data(5, c(2, 1, 2)),
      std.lv = TRUE, allow_constant = TRUE
    )
    hardware <- choose_hardware(device, 2L)
    probe <- probe_density(model, hardware, replicates = 2L, refreshes = 1L)
    integral <- log_density(
      model, start_point(model), device,
      samples = 64, seed = 1, cores = 1
    )
    draw <- rbind(model$table$value[model$table$parameter > 0])
    responses <- casewise_pass(model, structure(draw, rows = 1))(
      1:5, 1, 8L, 1L, hardware, TRUE
    )
    c(
      probe[c("log_density", "gradient", "auxiliaries")], list(responses),
      integral[c("log_lik", "gradient")]
    )
  }))
})

test_that("the kernels of item types and moderation are clean", {
  expect_clean(quote({
    model <- typed_model(
      "f =~ x3 + x6 + x8; g =~ x1 + x6; y ~ f:g; x3 ~ f:u", typed_data(5),
      scale = list(g = ~u, y = ~u), std.lv = TRUE
    )
    probe <- probe_density(
      model, choose_hardware(device, 2L), "auto", random_offsets(model),
      replicates = 2L, refreshes = 1L
    )
    probe[c("log_density", "gradient", "auxiliaries")]
  }))
})
