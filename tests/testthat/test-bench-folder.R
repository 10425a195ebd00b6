test_that("a study reads its finished runs, and does only the new ones", {
  folder <- file.path(withr::local_tempdir(), "new", "a {study}")
  first <- quick_study(folder = folder)
  file.create(file.path(folder, "partial1234"))
  more <- quick_study(small_cells(c(120, 100)), folder = folder)
  expect_equal(more[2, ], first, ignore_attr = TRUE, tolerance = 0)
  expect_length(dir(folder, "^run_"), 2)
})

test_that("a folder from other settings is refused, whatever its cells", {
  folder <- withr::local_tempdir()
  first <- list(method = "scores", replicates = 1)
  quick_study(folder = folder, control = first)
  again <- function(..., control = list(replicates = 1L, method = "scores")) {
    quick_study(small_cells(120), folder = folder, control = control, ...)
  }
  expect_refusal(again(seed = 2), "seed = 1, and this call has 2")
  expect_refusal(again(burnin = NULL), "burnin = 20, and this call has NULL")
  expect_refusal(again(control = list()), "control")
  expect_refusal(again(devices = character(), blavaan = TRUE, seed = 2), "seed")
  expect_length(dir(folder), 1)
  expect_equal(nrow(again()), 1)
})

test_that("failed runs are not kept, so that they are tried again", {
  folder <- withr::local_tempdir()
  cells <- small_cells(ncat = 1000)
  expect_warning(quick_study(cells, folder = folder), "failed")
  expect_length(dir(folder), 0)
})

test_that("a damaged run and an impossible folder are named", {
  folder <- withr::local_tempdir()
  file <- file.path(folder, "run_x.rds")
  writeLines("damaged", file)
  expect_refusal(quick_study(folder = folder), "run_x.rds.* is damaged")
  saveRDS(list(format_version = current_format), file)
  expect_refusal(quick_study(folder = folder), "run_x.rds.* is damaged")
  expect_refusal(quick_study(folder = file), "Cannot create")
  expect_refusal(quick_study(folder = TRUE), "one path")
  raw_name <- `Encoding<-`("\xc3\xa9", "bytes")
  expect_refusal(quick_study(folder = raw_name), "one path")
})

test_that("a newer run is refused as such, and left alone", {
  folder <- withr::local_tempdir()
  quick_study(folder = folder)
  file <- dir(folder, full.names = TRUE)
  saveRDS(list(format_version = current_format + 1L), file)
  before <- tools::md5sum(file)
  for (cells in list(small_cells(), small_cells(120))) {
    expect_refusal(
      quick_study(cells, folder = folder),
      "newer version of ogive.*Update ogive, or choose another `folder`"
    )
  }
  expect_equal(tools::md5sum(dir(folder, full.names = TRUE)), before)
})

test_that("a full disk leaves no broken run, and is told", {
  folder <- withr::local_tempdir()
  said <- with_file_limit(512, function(cells, folder) {
    study <- ogive::ogive_benchmark(
      cells, "cpu",
      n.chains = 2, burnin = 20, sample = 20, cores = 1, folder = folder
    )
    message("Finished runs: ", sum(is.na(study$error)))
  }, list(small_cells(), folder))
  expect_match(said, "Cannot write.*Finished runs: 1")
  expect_length(dir(folder), 0)
})

test_that("a run that cannot be written is still returned", {
  task <- list(
    run = c(engine = "ogive", device = "cpu", small_cells(), replication = 1),
    settings = list(
      seed = 1, burnin = 20, sample = 20, cores = 1, precompile = FALSE
    ),
    file = file.path(tempfile(), "run.rds")
  )
  expect_warning(results <- run_study(list(task)), "Cannot write")
  expect_gt(results[[1]]$ess_bulk, 0)
})

test_that("any device's name gives a file of its own inside the folder", {
  names <- c("a/b", "a%2Fb", "a b")
  files <- vapply(names, function(x) run_file("here", list(device = x)), "")
  expect_equal(unique(dirname(files)), "here")
  expect_equal(anyDuplicated(files), 0)
})

test_that("a killed study resumes, and ends as an unbroken one does", {
  skip_on_cran()
  skip_if_not_installed("callr")
  folder <- withr::local_tempdir()
  process <- callr::r_bg(function(cells, folder) {
    ogive::ogive_benchmark(
      cells, "cpu", 1000,
      n.chains = 2, burnin = 20, sample = 20, cores = 1, folder = folder
    )
  }, list(small_cells(), folder))
  withr::defer(process$kill())
  while (process$is_alive() && length(dir(folder, "^run_")) < 2) Sys.sleep(0.02)
  expect_true(process$kill())
  kept <- lapply(dir(folder, "^run_", full.names = TRUE), readRDS)
  replications <- length(kept) + 2
  resumed <- quick_study(replications = replications, folder = folder)
  expect_equal(resumed$warmup_seconds[1], kept[[1]]$result$warmup_seconds)
  unbroken <- quick_study(replications = replications)
  expect_identical(study_outcome(resumed), study_outcome(unbroken))
})
