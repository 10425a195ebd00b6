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

test_that("the estimate is no more than a fit really holds", {
  fit <- one_factor_fit()
  needs <- memory_needs(fit$model, fit$settings)
  kept <- utils::object.size(fit[c("draws", "transitions")])
  expect_lte(needs[["draws"]], 4 * kept)
  held <- utils::object.size(list(fit$state$auxiliaries, fit$model$responses))
  expect_lte(needs[["persons"]], 2 * held)
})
