syntax <- one_factor_syntax
answers <- one_factor_answers()
unfitted <- function(...) ocfa(syntax, answers, TRUE, ..., do.fit = FALSE)

test_that("model options reach the model, which do.fit = FALSE returns", {
  dp <- c(lambda = "normal(0,1)")
  expect_identical(
    unfitted(std.lv = TRUE, dp = dp),
    ogive_model(syntax, answers, TRUE, std.lv = TRUE, dp = dp)
  )
})

test_that("lavaan's and blavaan's arguments without effect share one message", {
  messages <- capture_messages(unfitted(
    estimator = "WLSMV", target = "cmdstan", test = "none", save.lvs = TRUE,
    mcmcfile = TRUE, mcmcextra = list(data = list(llnsamp = 50)), cp = "srs",
    convergence = "manual", adapt = 100, jags.ic = FALSE, inits = "prior",
    bcontrol = list(init_r = 1, control = list(stepsize = 0.1))
  ))
  expect_length(messages, 1)
  named <- c(
    "estimator", "target", "test", "save.lvs", "mcmcfile", "mcmcextra", "cp",
    "convergence", "adapt", "jags.ic", "inits", "init_r", "stepsize"
  )
  for (name in named) expect_match(messages, paste0("`", name, "`"))
  expect_silent(unfitted(inits = "simple", adapt_delta = 0.9, refresh = 0))
})

test_that("lavaan's spellings and its optimizer's settings are understood", {
  expect_identical(
    ocfa(syntax, answers, TRUE, std_lv = TRUE, do_fit = FALSE),
    unfitted(std.lv = TRUE)
  )
  expect_refusal(unfitted(std_lv = TRUE, std.lv = TRUE), "std.lv.*once")
  expect_message(unfitted(control = list(iter.max = 10)), "iter.max")
})

test_that("a sampler setting means the same wherever it is given", {
  tuning <- list(adapt_delta = 0.93, max_treedepth = 2)
  fit <- one_factor_fit(control = tuning)
  expect_equal(fit$tuning$adapt_delta, 0.93)
  expect_equal(max(fit$transitions$depth), 2)
  places <- list(
    tuning, list(bcontrol = tuning), list(bcontrol = list(control = tuning))
  )
  for (place in places) {
    expect_identical(do.call(one_factor_fit, place)$draws, fit$draws)
  }
  nested <- suppressWarnings(ocfa(
    fit$model,
    sample = 20, bcontrol = list(cores = 1, seed = 7, thin = 2, refresh = 0)
  ))
  expect_equal(
    nested$settings[c("cores", "seed", "thin", "progress")],
    list(cores = 1, seed = 7, thin = 2, progress = FALSE)
  )
})

test_that("a setting given twice is an error", {
  expect_refusal(unfitted(cores = 1, bcontrol = list(cores = 2)), "cores.*once")
  expect_refusal(
    unfitted(adapt_delta = 0.9, control = list(adapt_delta = 0.8)), "once"
  )
  expect_refusal(unfitted(std.lv = TRUE, std.lv = FALSE), "std.lv.*once")
})

test_that("a misspelt or abbreviated argument is answered with the nearest", {
  expect_refusal(unfitted(chains = 2), "\"n.chains\"")
  expect_refusal(unfitted(samp = 10), "\"sample\"")
  expect_refusal(unfitted(stdlv = TRUE), "\"std.lv\"")
  expect_refusal(unfitted(save.lv = TRUE), "\"save.lvs\"")
  expect_refusal(unfitted(order = TRUE), "`order`.*\"ordered\"")
  expect_refusal(ocfa("y ~ u", d = survey_data()), "`d`.*\"data\"")
  expect_refusal(unfitted(control = list(rep = 2)), "\"rep\" is not")
  expect_refusal(unfitted(bcontrol = list(core = 2)), "\"cores\"")
  expect_refusal(
    unfitted(bcontrol = list(control = list(adaptdelta = 0.9))), "adapt_delta"
  )
  expect_refusal(unfitted(replicates = 2), "belongs in `control`")
  expect_refusal(unfitted(inits = "zero"), "inits.*simple")
})

test_that("arguments and settings without a name are errors", {
  expect_refusal(unfitted(4), "named")
  expect_refusal(unfitted(control = list(4)), "named")
  expect_refusal(unfitted(bcontrol = "fast"), "list")
})

test_that("mcmcextra cannot ask for another posterior", {
  expect_refusal(unfitted(mcmcextra = list(doblocks = FALSE)), "doblocks")
  expect_refusal(unfitted(mcmcextra = list(syntax = "x")), "syntax")
})

test_that("a fit and a ladder warn once of a forgotten `ordered`", {
  data <- survey_data(30)
  syntax <- "f =~ x1 + x2 + x3"
  count <- function(code) {
    sum(grepl("`ordered`", capture_warnings(suppressMessages(code))))
  }
  build <- function(...) ocfa(..., estimator = "WLSMV", do.fit = FALSE)
  expect_equal(count(build(syntax, data)), 1)
  expect_equal(count(build(ogive_model(syntax, data))), 1)
  expect_equal(count(build(syntax, data, TRUE)), 0)
  expect_equal(1, count(invariance_ladder(
    syntax, data,
    group = "group", estimator = "WLSMV", n.chains = 1, burnin = 30,
    sample = 50, seed = 1, device = "cpu", cores = 1, refresh = 0
  )))
})
