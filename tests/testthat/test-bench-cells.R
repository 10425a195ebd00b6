test_that("the default cells are the 27 published ones", {
  cells <- check_cells(NULL)
  expect_setequal(cell_label(cells), cell_label(expand.grid(
    n = c(200, 1000, 5000), ncat = c(2, 5, 7), items_per_factor = c(3, 10, 20)
  )))
  expect_equal(round(sum(published_grid()$gpu_seconds) / 3600), 68)
})

test_that("a cell's data have its size, and factors have consecutive items", {
  problem <- cell_problem(c(small_cells(80, 7), replication = 1), 1)
  expect_equal(dim(problem$data), c(80, 9))
  expect_setequal(unlist(problem$data), 1:7)
  expect_match(problem$syntax, "textual =~ x4 + x5 + x6\n", fixed = TRUE)
})

test_that("a run's data do not depend on R's generator, or disturb it", {
  run <- c(small_cells(), replication = 1)
  expected <- cell_problem(run, 1)
  withr::local_seed(5, .rng_kind = "L'Ecuyer-CMRG")
  before <- .Random.seed
  expect_identical(cell_problem(run, 1), expected)
  expect_identical(.Random.seed, before)
})

test_that("studies, cells and replications all get different seeds", {
  keys <- as.matrix(expand.grid(seed = 0:3, a = 1:4, b = 1:4))
  seeds <- apply(keys, 1, function(key) derive_seed(key[1], key[-1]))
  expect_equal(anyDuplicated(seeds), 0)
})

test_that("bad cells are refused, and repeated ones run once", {
  expect_refusal(check_cells(c(200, 2, 3)), "data frame with the columns")
  expect_refusal(check_cells(small_cells(ncat = 1)), "ncat")
  expect_refusal(check_cells(small_cells(n = NA)), "whole numbers")
  expect_refusal(check_cells(small_cells()[0, ]), "one or more")
  expect_equal(nrow(check_cells(small_cells(c(50, 50)))), 1)
})
