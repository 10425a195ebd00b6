survey <- survey_data(40)
syntax <- "f =~ x1 + x2 + x3 + y; f ~ u"
items <- paste0("x", 1:3)
fit <- short_fit(
  syntax, survey, items,
  group = "group", group.equal = "loadings", std.ov = TRUE,
  dp = c(lambda = "normal(1,.5)"), burnin = 30, sample = 39, thin = 2,
  control = list(replicates = 2, adapt_delta = 0.85)
)

refit <- function(...) suppressWarnings(update(...), classes = "ogive_warning")
remodel <- function(...) update(fit, ..., do.fit = FALSE)
direct <- function(model = syntax, data = survey, ordered = items, ...) {
  options <- list(
    group = "group", group.equal = "loadings", std.ov = TRUE,
    dp = c(lambda = "normal(1,.5)")
  )
  options <- utils::modifyList(options, list(...))
  rlang::inject(ogive_model(model, data, ordered, !!!options))
}

test_that("an update that changes nothing gives the same draws", {
  again <- refit(fit)
  expect_identical(again$draws, fit$draws)
  expect_identical(again$settings, fit$settings)
  expect_identical(names(again), names(fit))
})

test_that("a saved fit is updated and reported on in a new process", {
  skip_if_not_installed("callr")
  path <- withr::local_tempfile(fileext = ".rds")
  saveRDS(fit, path)
  work <- function(path) {
    loadNamespace("ogive")
    new <- suppressWarnings(stats::update(readRDS(path), add = "x1 ~~ x2"))
    list(new$draws, ogive::standardized(new), ogive::omega_reliability(new))
  }
  there <- callr::r(work, list(path))
  expect_true("x1~~x2.g2" %in% dimnames(there[[1]])$variable)
  expect_identical(there, suppressMessages(work(path)))
})

test_that("new syntax and options give the model of a direct call", {
  expect_equal(remodel(add = "x1 ~~ x2"), direct(c(syntax, "x1 ~~ x2")))
  shorter <- "f =~ x3 + x2 + y"
  expect_equal(remodel(shorter), direct(shorter))
  expect_equal(remodel(std.lv = TRUE), direct(std.lv = TRUE))
  expect_equal(remodel(std.ov = FALSE), direct(std.ov = FALSE))
  expect_equal(remodel(dp = NULL), direct(dp = NULL))
  expect_equal(remodel(ordered = "x1"), direct(ordered = "x1"))
  expect_equal(remodel(group = NULL), direct(group = NULL, group.equal = NULL))
  expect_identical(remodel(direct(shorter)), direct(shorter))
})

test_that("new data are read afresh, and are needed for new columns", {
  other <- survey_data(60)
  expect_identical(remodel(data = other), direct(data = other))
  expect_identical(
    remodel(add = "z ~ f", data = other), direct(c(syntax, "z ~ f"), other)
  )
  fit$data_name <- "survey"
  expect_refusal(update(fit, add = "f ~ v"), "not v.*data = survey")
  expect_refusal(remodel(group = "site"), "not site")
  expect_refusal(remodel(add = "f =~ x4", data = other), "continuous: x4")
  expect_named(
    remodel(add = "f =~ x4", data = other, ordered = paste0("x", 1:4))$codes,
    paste0("x", 1:4)
  )
})

test_that("sampler settings are replaced one by one, wherever they are given", {
  new <- refit(
    fit,
    n.chains = 1, sample = 10, adapt_delta = 0.7, bcontrol = list(seed = 5),
    control = list(method = "sequential")
  )
  changed <- list(
    chains = 1L, sample = 5L, adapt_delta = 0.7, seed = 5L,
    method = "sequential"
  )
  expect_identical(new$settings, utils::modifyList(fit$settings, changed))
  withr::local_seed(1)
  expect_false(refit(new, seed = NULL)$settings$seed == 5)
})

test_that("starting values are kept only while they fit", {
  started <- refit(fit, inits = coef(fit), sample = 4, burnin = 5)
  expect_identical(refit(started)$draws, started$draws)
  expect_equal(ncol(refit(started, n.chains = 1)$settings$inits), 0)
  expect_equal(ncol(refit(started, add = "x1 ~~ x2")$settings$inits), 0)
})

test_that("a device that is gone gives way to the automatic choice", {
  fit$settings$device <- "A card of long ago"
  expect_message(
    settings <- updated_settings(fit, list(), TRUE), "long ago.*not here"
  )
  expect_equal(settings$device, "auto")
})

test_that("bad arguments are named", {
  expect_refusal(update(fit, syntax, survey), "must be named")
  expect_refusal(update(fit, chains = 2), "\"n.chains\"")
  expect_refusal(update(fit, . ~ . + v), "must be text")
  expect_refusal(update(fit, add = 1), "`add` must be")
  expect_refusal(update(fit, fit$model, add = "x1 ~~ x2"), "already built")
  expect_refusal(update(fit, fit$model, std.lv = TRUE), "already built")
  expect_refusal(update(fit, control = list(rep = 2)), "not a setting")
})
