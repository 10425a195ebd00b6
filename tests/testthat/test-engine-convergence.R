# Chains that are antithetic, independent, sticky, tied, skewed and apart.
awkward_draws <- function(iterations, chains) {
  series <- function(phi) {
    c(replicate(chains, stats::filter(stats::rnorm(iterations), phi, "r")))
  }
  chain <- rep(seq_len(chains), each = iterations)
  values <- cbind(
    series(-0.8), series(0), series(0.6), series(0.99), round(2 * series(0.3)),
    exp(3 * series(0.3)), series(0) + chain, series(0) * chain
  )
  array(values, c(iterations, chains, 8), list(NULL, NULL, letters[1:8]))
}

test_that("the diagnostics are those of the posterior package", {
  withr::local_seed(1)
  for (size in list(c(1000, 4), c(501, 3), c(64, 1), c(41, 2))) {
    draws <- awkward_draws(size[1], size[2])
    found <- convergence_table(draws, 1:8)
    for (name in c("rhat", "ess_bulk", "ess_tail")) {
      measure <- getExportedValue("posterior", name)
      expected <- suppressWarnings(unname(apply(draws, 3, measure)))
      expect_equal(found[[name]], expected, tolerance = 1e-10)
    }
    expect_identical(convergence_table(draws, 1:8, cores = 2L), found)
  }
})

test_that("tied copies and definitions get their own rows", {
  draws <- withr::with_seed(1, awkward_draws(50, 2))
  tied <- draws[, , c(1, 2, 1, 3, 4)]
  expect_equal(
    convergence_table(tied, c(1, 2, 1, 3)),
    convergence_table(draws, 1:8)[c(1, 2, 1, 3, 4), ],
    ignore_attr = "row.names"
  )
})

test_that("constant, non-finite or very few draws have no diagnostics", {
  draws <- withr::with_seed(1, awkward_draws(50, 2))
  draws[, , 1] <- 2
  draws[1, 1, 2:3] <- c(NaN, Inf)
  found <- convergence_table(draws, 1:8)
  expect_identical(unique(unlist(found[1:3, -1])), NA_real_)
  expect_false(anyNA(found[4:8, c("rhat", "ess_bulk")]))
  expect_true(all(is.na(convergence_table(draws[1:11, , ], 1:8)[-1])))
})
