# tools/blavaan-fixtures.R made the fixtures. With some 2,100 comparisons at 4
# standard errors, about one change of random numbers in ten fails one by
# chance. So a case that is past the limit is judged on ten times the draws,
# which shrink our noise and make a true difference stand out more.

read_fixture <- function(case) {
  fixture <- readRDS(test_path("fixtures", "blavaan", paste0(case, ".rds")))
  rows <- fixture$summary
  names <- paste0(rows$lhs, rows$op, rows$rhs)
  names <- ifelse(rows$group > 1, paste0(names, ".g", rows$group), names)
  rownames(rows) <- ifelse(rows$op == ":=", rows$lhs, names)
  quartiles <- c("q25", "q50", "q75")
  list(
    model = do.call(
      ogive_model, c(fixture[c("model", "data")], fixture$arguments)
    ),
    value = as.matrix(rows[quartiles]),
    error = as.matrix(rows[paste0("mcse_", quartiles)])
  )
}

expect_blavaan <- function(case, method, device = "cpu", ...) {
  fixture <- read_fixture(case)
  hardware <- choose_hardware(device)
  limit <- 4
  for (sample in c(1000L, 10000L)) {
    draws <- run_sampler(
      fixture$model, method,
      sample = sample, hardware = hardware, ...
    )$draws
    z <- abs(quartile_z(quartiles_of(draws), fixture))
    if (max(z) <= limit) break
  }
  expect_setequal(dimnames(draws)[[3]], rownames(fixture$value))
  expect_figure(sprintf("|z|, %s, %s, %s", case, method, device), z, limit)
}

cases <- sub("\\.rds$", "", dir(test_path("fixtures", "blavaan")))
# These have no factor, or an observed predictor that is modelled.
sequential_only <- c("mixed", "polychoric", "probit")

test_that("there are fixtures to compare with", {
  expect_gte(length(cases), 8)
})

for (case in cases) {
  test_that(paste("the quartiles are blavaan's in the case", case), {
    expect_blavaan(case, "sequential")
    if (!case %in% sequential_only) expect_blavaan(case, "scores")
  })
}

test_that("the quartiles are blavaan's on an OpenCL device too", {
  skip_without_opencl()
  expect_blavaan("growth", "scores", "opencl", chains = 1L)
  expect_blavaan("probit", "sequential", "opencl", chains = 1L)
})
