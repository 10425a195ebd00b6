test_that("saving at every chance changes no draw", {
  for (method in c("scores", "sequential")) {
    fit <- function(...) {
      one_factor_fit(sample = 10, control = list(method = method), ...)
    }
    file <- withr::local_tempfile()
    saving <- fit(checkpoint = file, checkpoint_seconds = 0)
    expect_identical(readRDS(file)$run$draws, saving$draws)
    parts <- c("draws", "transitions", "tuning", "state")
    expect_identical(saving[parts], fit()[parts])
  }
})

test_that("the same call takes up a checkpoint, its seed included", {
  file <- withr::local_tempfile()
  first <- one_factor_fit(sample = 10, seed = NULL, checkpoint = file)
  again <- one_factor_fit(sample = 10, seed = NULL, checkpoint = file)
  expect_identical(again$draws, first$draws)
  expect_equal(phase_seconds(again, "warmup"), phase_seconds(first, "warmup"))
  longer <- one_factor_fit(sample = 25, seed = NULL, checkpoint = file)
  expect_identical(
    longer$draws, one_factor_fit(sample = 25, seed = first$settings$seed)$draws
  )
  further <- suppressWarnings(
    extend_fit(first, 20, cores = 1, checkpoint = file)
  )
  expect_identical(further$draws[1:25, , ], longer$draws)
  expect_equal(draws_saved(file), 30)
})

test_that("item types, moderation and two levels go on from a checkpoint", {
  models <- c(
    nonlinear_models()[c("types", "moderated")],
    list(school_model(school_syntax$small))
  )
  for (model in models) {
    file <- withr::local_tempfile()
    fit <- function(...) short_fit(model, burnin = 10, max_treedepth = 3, ...)
    fit(sample = 3, checkpoint = file)
    resumed <- fit(sample = 6, checkpoint = file)
    expect_identical(resumed$draws, fit(sample = 6)$draws)
  }
})

test_that("another fit's checkpoint is refused and left alone", {
  file <- withr::local_tempfile()
  one_factor_fit(checkpoint = file)
  before <- tools::md5sum(file)
  refuses <- function(pattern, ..., data = one_factor_answers()) {
    expect_refusal(
      short_fit(one_factor_syntax, data, TRUE, checkpoint = file, ...), pattern
    )
  }
  refuses("differs in seed", seed = 2)
  refuses("differs in n.chains", chains = 3)
  refuses("differs in priors", dp = c(lambda = "normal(0,2)"))
  refuses("differs in model", std.lv = TRUE)
  refuses("differs in data", data = one_factor_answers()[100:1, ])
  refuses("already holds 50 draws", sample = 10)
  expect_equal(tools::md5sum(file), before)
})

test_that("a file that is no whole checkpoint is refused and left alone", {
  file <- withr::local_tempfile()
  fit <- one_factor_fit(checkpoint = file)
  saved <- readRDS(file)
  bytes <- readBin(file, raw(), file.size(file))
  middle <- length(bytes) %/% 2
  writers <- list(
    function() writeLines("my notes", file),
    function() file.create(file),
    function() saveRDS(fit, file),
    function() writeBin(bytes[seq_len(middle)], file),
    function() writeBin(replace(bytes, middle, !bytes[middle]), file),
    function() saveRDS(replace(saved, "format_version", 0L), file),
    function() saveRDS(replace(saved, "run", list(saved$run[-2])), file),
    function() {
      saved$run$modes$share <- c(saved$run$modes$share, 0.5)
      saveRDS(saved, file)
    }
  )
  for (write in writers) {
    write()
    before <- tools::md5sum(file)
    expect_refusal(one_factor_fit(checkpoint = file), "is not a checkpoint")
    expect_equal(tools::md5sum(file), before)
  }
})

test_that("a path that cannot be written is refused before the fit", {
  refuses <- function(pattern, ...) expect_refusal(one_factor_fit(...), pattern)
  refuses("cannot be written", checkpoint = file.path(tempfile(), "fit.rds"))
  refuses("path of one file", checkpoint = tempdir())
  refuses("path of one file", checkpoint = TRUE)
  refuses("path of one file", checkpoint = `Encoding<-`("\xc3\xa9", "bytes"))
  refuses("checkpoint_seconds", checkpoint_seconds = NA)
})

test_that("a newer checkpoint is refused as such, and left alone", {
  file <- withr::local_tempfile()
  fit <- one_factor_fit(sample = 5, checkpoint = file)
  newer <- current_format + 1L
  files <- list(
    replace(readRDS(file), "format_version", newer),
    list(format_version = newer + 1, laid_out = "otherwise")
  )
  for (saved in files) {
    saveRDS(saved, file)
    before <- tools::md5sum(file)
    pattern <- "newer version of ogive.*Update ogive, or choose another"
    expect_refusal(one_factor_fit(checkpoint = file), pattern)
    expect_refusal(extend_fit(fit, cores = 1, checkpoint = file), pattern)
    expect_equal(tools::md5sum(file), before)
  }
})

test_that("saves that fail in a row give one warning", {
  folder <- withr::local_tempfile()
  checkpoint <- list(
    file = file.path(folder, "fit.rds"), last = rlang::env(failed = FALSE)
  )
  save <- function() write_checkpoint(checkpoint, list())
  expect_warning(save(), class = "ogive_checkpoint_failed")
  expect_silent(save())
  dir.create(folder)
  expect_silent(save())
  unlink(folder, recursive = TRUE)
  expect_warning(save(), class = "ogive_checkpoint_failed")
})

test_that("a full disk leaves the last checkpoint whole, and is told at once", {
  whole <- withr::local_tempfile()
  one_factor_fit(sample = 6, checkpoint = whole)
  file <- file.path(withr::local_tempdir(), "fit.rds")
  first <- one_factor_fit(sample = 5, checkpoint = file)
  before <- tools::md5sum(file)
  said <- with_file_limit(file.size(whole) - 100, function(model, file) {
    fit <- ogive::ocfa(
      model,
      n.chains = 2, sample = 6, seed = 1, device = "cpu", cores = 1,
      checkpoint = file
    )
    message("The fit has ", nrow(fit$draws), " draws.")
  }, list(first$model, file))
  expect_match(said, "Could not write the checkpoint.*The fit has 6 draws")
  expect_equal(tools::md5sum(file), before)
  expect_equal(dir(dirname(file)), "fit.rds")
})

test_that("a killed fit goes on to the draws of an unbroken one", {
  skip_unless_installed_here()
  file <- file.path(withr::local_tempdir(), "fit.rds")
  model <- ogive_model(one_factor_syntax, one_factor_answers(), TRUE)
  child <- callr::r_bg(function(model, file) {
    ogive::ocfa(
      model,
      n.chains = 2, sample = 1e6, seed = 1, device = "cpu", cores = 1,
      checkpoint = file, checkpoint_seconds = 0
    )
  }, list(model, file))
  withr::defer(child$kill())
  wait_until(function() draws_saved(file) > 3)
  child$kill()
  sample <- draws_saved(file) + 10
  warmup <- readRDS(file)$run$seconds[["warmup"]]
  resumed <- short_fit(model, sample = sample, checkpoint = file)
  expect_identical(resumed$draws, short_fit(model, sample = sample)$draws)
  # A fresh start would give the same draws, but not the same seconds.
  expect_equal(phase_seconds(resumed, "warmup"), warmup)
})

test_that("saves are spaced out when they take longer than the sampling", {
  fit <- one_factor_fit(sample = 300)
  saves <- clock <- 0
  sample <- sample_posterior
  environment(sample) <- rlang::env(
    environment(sample_posterior),
    now = function() clock,
    write_checkpoint = function(checkpoint, run) {
      saves <<- saves + 1
      clock <<- clock + 100
    }
  )
  run <- sample(
    fit$model, fit$settings, choose_hardware("cpu"), NULL, list(seconds = 0)
  )
  expect_equal(saves, 2)
  expect_identical(run$draws, fit$draws)
})
