test_that("results do not depend on the plan, failures included", {
  skip_if_not(parallelly::supportsMulticore())
  run <- function(...) {
    cells <- small_cells(c(100, 100, 120, 140), c(3, 1000, 3, 3))
    expect_warning(study <- quick_study(cells, ...), "1 of 4 runs failed")
    study
  }
  here <- run()
  local_plan("multicore", workers = 2)
  folder <- withr::local_tempdir()
  there <- run(cores = 1000, folder = folder)
  expect_identical(study_outcome(there), study_outcome(here))
  expect_equal(there$workers[-2], rep(2, 3))
  expect_lte(max(there$threads[-2]), max(1, parallelly::availableCores() / 2))
  expect_length(dir(folder), 3)
})

test_that("a worker that dies costs only its own run", {
  skip_on_cran()
  skip_if_not(parallelly::supportsMulticore())
  tasks <- lapply(1:4, function(i) {
    list(
      run = c(engine = "ogive", device = "cpu", small_cells(), replication = i),
      settings = list(
        seed = 1, n.chains = 1, burnin = 20, sample = 20, cores = 1,
        precompile = FALSE
      )
    )
  })
  # These settings end the worker that reads them.
  tasks[[1]]$settings <- new.env()
  delayedAssign(
    "seed", if (Sys.getpid() != parent) tools::pskill(Sys.getpid(), 9),
    list2env(list(parent = Sys.getpid()), parent = baseenv()),
    tasks[[1]]$settings
  )
  withr::local_options(cli.progress_show_after = Inf)
  for (plan in c("multicore", "multisession")) {
    local_plan(plan, workers = 2)
    results <- suppressWarnings(run_study(tasks))
    failed <- vapply(results, function(result) !is.null(result$error), TRUE)
    expect_equal(failed, c(TRUE, FALSE, FALSE, FALSE), label = plan)
  }
})

render_template <- function(resources) {
  testthat::skip_if_not_installed("batchtools")
  withr::local_options(batchtools.verbose = FALSE, show.error.messages = FALSE)
  registry <- batchtools::makeRegistry(
    file.path(withr::local_tempdir(), "a study"),
    make.default = FALSE, conf.file = NA, seed = 1
  )
  batchtools::batchMap(identity, 1, reg = registry)
  template <- system.file("templates", "slurm.tmpl", package = "ogive")
  readLines(batchtools::cfBrewTemplate(
    registry, batchtools::cfReadBrewTemplate(template, "##"),
    batchtools::makeJobCollection(1, resources, registry)
  ))
}

test_that("the Slurm template turns resources into sbatch's options", {
  script <- render_template(list(
    `cpus-per-task` = 16, gres = "gpu:1", mem = 100000, exclusive = TRUE,
    partition = c("a", "long"), time = FALSE
  ))
  options <- sub("#SBATCH --", "", grep("^#SBATCH", script, value = TRUE))
  expect_equal(script[1], "#!/bin/bash")
  expect_match(options[2], '^output=".*a study.*"$')
  expect_equal(options[-(1:2)], c(
    'nodes="1"', 'ntasks="1"', 'cpus-per-task="16"', 'gres="gpu:1"',
    'mem="100000"', "exclusive", 'partition="a,long"'
  ))
  expect_match(rev(script)[1], "doJobCollection.* ['\"].*a study.*rds['\"]$")
  expect_true('#SBATCH --time="01:00:00"' %in% render_template(list()))
})

test_that("the Slurm template refuses resources that would break its lines", {
  expect_error(render_template(list(time = "1\n2")), "line breaks")
  expect_error(render_template(list(cpus_per_task = 2)), "long options")
})
