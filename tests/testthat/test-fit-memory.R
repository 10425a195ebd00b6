test_that("a fit past the memory limit is refused, with the remedy", {
  withr::local_options(ogive.max_memory = 1e7)
  expect_refusal(one_factor_fit(sample = 1e5), "at least .* GB.*raise `thin`")
  expect_refusal(one_factor_fit(burnin = 1e6), "Lower `burnin`")
  expect_refusal(
    short_fit(
      one_factor_syntax, one_factor_answers(5000), TRUE,
      control = list(replicates = 64)
    ),
    "fewer chains"
  )
  expect_s3_class(one_factor_fit(), "ogive_fit")
})

test_that("the limit is the machine's memory unless it is set", {
  skip_on_os("windows")
  expect_refusal(one_factor_fit(burnin = 2e9, chains = 1000), "limit is")
  withr::local_options(ogive.max_memory = "8 GB")
  expect_refusal(one_factor_fit(), "one number of bytes")
})

test_that("the limit falls exactly at the estimate", {
  fit <- one_factor_fit(burnin = 0, sample = 2)
  needs <- sum(memory_needs(fit$model, fit$settings))
  check <- function(limit) {
    withr::local_options(ogive.max_memory = limit)
    check_memory(fit$model, fit$settings, choose_hardware("cpu"))
  }
  expect_silent(check(needs))
  expect_refusal(check(needs - 1), "needs at least")
})

test_that("the estimate follows what a fit really holds", {
  bytes <- function(...) 8 * length(unlist(list(...)))
  # Bytes that are held more than once: in the core, in R, and on the way.
  copies <- c(draws = 4, persons = 2)
  for (method in estimators) {
    for (size in 1:2) {
      fit <- short_fit(
        one_factor_syntax, one_factor_answers(128 * size), TRUE,
        chains = size, burnin = 0, sample = 5 * size,
        control = list(method = method, replicates = size + 1)
      )
      needs <- memory_needs(fit$model, fit$settings)
      expect_equal(
        needs[["draws"]], copies[["draws"]] * bytes(fit$draws, fit$transitions)
      )
      auxiliaries <- bytes(fit$state$auxiliaries)
      expect_equal(
        needs[["persons"]],
        copies[["persons"]] * auxiliaries + bytes(fit$model$responses)
      )
      expect_gte(needs[["pass"]], auxiliaries)
    }
  }
})

test_that("complete continuous data need no memory for the persons' pass", {
  data <- simulate_sem(one_factor_syntax, 100, seed = 1)
  pass <- function(data) {
    fit <- short_fit(one_factor_syntax, data, burnin = 0, sample = 2)
    memory_needs(fit$model, fit$settings)[["pass"]]
  }
  expect_equal(pass(data), 0)
  data[1, 1] <- NA
  expect_gt(pass(data), 0)
})

test_that("the metric's memory follows its blocks", {
  syntax <- "f =~ x1 + x2 + x3 + x4"
  data <- cbind(one_factor_data(1000, rep(4, 4)), site = 1:20)
  for (tied in list(NULL, "loadings")) {
    model <- suppressWarnings(
      ogive_model(syntax, data, group = "site", group.equal = tied)
    )
    state <- short_fit(model, burnin = 0, sample = 1)$state
    held <- length(unlist(state[c("roots", "slopes")]))
    expect_lte(metric_entries(model), held)
    expect_gt(metric_entries(model), 0.9 * held)
    expect_lt(held, length(state$centre)^2 / 10)
  }
})
