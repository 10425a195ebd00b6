test_that("blavaan's chains follow the study's unless they are set apart", {
  ours <- list(n.chains = 3, burnin = 1000, sample = 2000)
  expect_equal(blavaan_lengths(TRUE, ours), ours)
  expect_equal(
    blavaan_lengths(list(n.chains = 1, burnin = NULL), ours),
    list(n.chains = 1, sample = 2000)
  )
})

test_that("chains in turn add up, and in parallel the slowest counts", {
  seconds <- cbind(c(1, 2, 3), c(2, 4, 6))
  expect_equal(elapsed_phases(seconds, 1), c(6, 12))
  expect_equal(elapsed_phases(seconds, 3), c(3, 6))
})

test_that("asking for blavaan where it is missing is an error", {
  skip_if(nzchar(system.file(package = "blavaan")), "blavaan is installed")
  expect_refusal(quick_study(blavaan = TRUE), "Install blavaan")
})

test_that("blavaan fits the same data, as rows of the same table", {
  skip_on_cran()
  skip_if_not_installed("blavaan")
  study <- quick_study(
    small_cells(50),
    blavaan = list(n.chains = 1, burnin = 10, sample = 12)
  )
  expect_equal(study$engine, c("ogive", "blavaan"))
  expect_equal(study$checksum[1], study$checksum[2])
  expect_equal(study$sample, c(20, 12))
  expect_true(all(study$cpu_seconds > 0 & study$gradient_seconds > 0))
  expect_true(all(study$rhat > 0))
})
