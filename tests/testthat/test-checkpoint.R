test_that("saving at every chance changes no draw", {
  for (method in c("scores", "sequential")) {
    fit <- function(...) {
      one_factor_fit(sample = 10, control = list(method = method), ...)
    }
    saving <- fit(checkpoint = withr::local_tempfile(), checkpoint_seconds = 0)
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
    function() saveRDS(replace(saved, "format_version", 2L), file),
    function() saveRDS(replace(saved, "run", list(saved$run[-2])), file)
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

test_that("a save that fails is a warning", {
  checkpoint <- list(file = file.path(tempfile(), "fit.rds"))
  expect_warning(
    write_checkpoint(checkpoint, list()),
    class = "ogive_checkpoint_failed"
  )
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
  expect_identical(
    short_fit(model, sample = sample, checkpoint = file)$draws,
    short_fit(model, sample = sample)$draws
  )
})
