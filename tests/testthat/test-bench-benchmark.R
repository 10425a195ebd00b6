test_that("a row describes the fit that ocfa() gives for the same data", {
  study <- expect_silent(quick_study(small_cells(200, 5)))
  problem <- cell_problem(study, 1)
  fit <- suppressWarnings(ocfa(
    problem$syntax, problem$data,
    ordered = TRUE, n.chains = 2, burnin = 20, sample = 20, seed = study$seed,
    device = "cpu", cores = 1
  ))
  expect_s3_class(study, "ogive_benchmark")
  expect_equal(study$format_version, current_format)
  expect_equal(study$ess_bulk, min(fit$diagnostics$ess_bulk))
  expect_equal(study$rhat, max(fit$diagnostics$rhat))
  expect_equal(study$divergences, sum(fit$transitions$divergent))
  expect_equal(study$method, fit$tuning$method)
  expect_true(study$warned)
  expect_equal(
    study$ess_per_second,
    min(fit$diagnostics[c("ess_bulk", "ess_tail")]) /
      (study$warmup_seconds + study$sampling_seconds)
  )
  expect_equal(study$published_cpu_seconds, 89.79)
  expect_equal(study$published_gpu_seconds, 987.98)
  on_device <- c("compilation", "transfer", "kernel", "precompile")
  expect_setequal(
    names(Filter(is.na, study)), c("error", paste0(on_device, "_seconds"))
  )
})

test_that("a run depends only on its seed, cell and replication", {
  cells <- small_cells(c(100, 120))
  whole <- quick_study(cells, c("cpu", "auto"), replications = 2)
  alone <- study_outcome(quick_study(cells[2, ]))
  expect_equal(study_outcome(whole[5, ]), alone, ignore_attr = TRUE)
  expect_equal(whole$checksum[c(1, 3, 5, 7)], whole$checksum[c(2, 4, 6, 8)])
  expect_length(unique(whole$checksum), 4)
  expect_false(quick_study(cells[2, ], seed = 2)$checksum == alone$checksum)
})

test_that("NULL takes the package's default, and control reaches the fit", {
  study <- quick_study(
    n.chains = NULL, control = list(method = "scores", replicates = 2)
  )
  expect_equal(study$n.chains, formals(ocfa)$n.chains)
  expect_equal(study$method, "scores")
  expect_equal(study$replicates, 2)
})

test_that("a failed run carries its error, and the study goes on", {
  expect_warning(
    study <- quick_study(small_cells(ncat = c(1000, 3))),
    "1 of 2 runs failed",
    class = "ogive_failed_runs"
  )
  expect_match(study$error[1], "ncat")
  expect_equal(is.na(study$ess_bulk), c(TRUE, FALSE))
})

test_that("the default devices are the CPU and any GPU with double precision", {
  expect_equal(study_devices(NULL, cpu_device()), "cpu")
  expect_equal(study_devices(NULL, gpu_list(FALSE)), "cpu")
  expect_equal(study_devices(NULL, gpu_list(TRUE)), c("cpu", "gpu"))
})

test_that("bad settings are refused before anything runs", {
  expect_refusal(quick_study(devices = 1), "devices")
  expect_refusal(quick_study(devices = character()), "nothing to run")
  expect_refusal(quick_study(sample = 0), "sample")
  expect_refusal(quick_study(replications = 1.5), "replications")
  expect_refusal(quick_study(seed = NULL), "seed")
  expect_refusal(quick_study(control = "scores"), "named list")
  expect_refusal(quick_study(blavaan = list(chains = 1)), "n.chains")
})
