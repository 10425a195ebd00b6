# tools/checks/blavaan-fixtures.R made the fixtures. With some 2,100 comparisons
# at 4 standard errors, about one change of random numbers in ten fails one by
# chance. So a case that is past the limit is judged on ten times the draws,
# which shrink our noise and make a true difference stand out more. That gives a
# warning, and both figures are reported.

read_fixture <- function(case, ...) {
  fixture <- readRDS(test_path("fixtures", "blavaan", paste0(case, ".rds")))
  rows <- fixture$summary
  names <- paste0(rows$lhs, rows$op, rows$rhs)
  names <- ifelse(rows$group > 1, paste0(names, ".g", rows$group), names)
  rownames(rows) <- ifelse(rows$op == ":=", rows$lhs, names)
  arguments <- as.list(fixture$arguments)
  quartiles <- c("q25", "q50", "q75")
  list(
    model = do.call(ogive_model, c(
      fixture[c("model", "data")], utils::modifyList(arguments, list(...))
    )),
    value = as.matrix(rows[quartiles]),
    error = as.matrix(rows[paste0("mcse_", quartiles)])
  )
}

limit <- 4

# The differences from blavaan's quartiles, in standard errors.
blavaan_z <- function(fixture, method, label, ...) {
  z_from <- function(sample) {
    draws <- run_sampler(fixture$model, method, sample = sample, ...)$draws
    expect_setequal(dimnames(draws)[[3]], rownames(fixture$value))
    abs(quartile_z(quartiles_of(draws), fixture))
  }
  z <- z_from(1000L)
  if (max(z) <= limit) {
    return(z)
  }
  signal_figure(paste(label, "(first try)"), z, limit)
  warning(sprintf("%s is %.1f, so it is judged on more draws.", label, max(z)))
  z_from(10000L)
}

expect_blavaan <- function(case, method, transition, device = "cpu", ...) {
  label <- sprintf("|z|, %s, %s, %s, %s", case, method, transition, device)
  z <- blavaan_z(
    read_fixture(case), method, label,
    hardware = choose_hardware(device), transition = transition, ...
  )
  expect_figure(label, z, limit)
}

cases <- sub("\\.rds$", "", dir(test_path("fixtures", "blavaan")))
# These have no factor.
sequential_only <- c("polychoric", "probit")

test_that("there are fixtures to compare with", {
  expect_gte(length(cases), 8)
})

test_that("another prior fails the comparison, and its second try is told", {
  control <- read_fixture("continuous", dp = c(lambda = "normal(0,.3)"))
  expect_warning(
    z <- blavaan_z(control, "scores", "|z|, control", chains = 1L),
    "judged on more draws"
  )
  expect_gt(max(z), limit)
})

# Each case meets both transitions and both estimators, paired in turns.
for (case in cases) {
  test_that(paste("the quartiles are blavaan's in the case", case), {
    methods <- if (match(case, cases) %% 2 == 0) estimators else rev(estimators)
    if (case %in% sequential_only) methods[] <- "sequential"
    for (i in 1:2) expect_blavaan(case, methods[i], transitions[i])
  })
}

test_that("the quartiles are blavaan's on an OpenCL device too", {
  skip_without_opencl()
  expect_blavaan("growth", "scores", "split", "opencl", chains = 1L)
  expect_blavaan("probit", "sequential", "nuts", "opencl", chains = 1L)
})
