skip_if_not_installed("bridgesampling")

answers <- evidence_data()
answers$u <- withr::with_seed(3, rnorm(300))
marginal_of <- function(path, data = answers, ...) {
  way <- list(model = c(sign_conventions$marker$model, path))
  fit <- convention_fit(way, data, ..., n.chains = 2, sample = 200)
  suppressWarnings(
    bridgesampling::bridge_sampler(fit, person_samples = 32, cores = 1),
    classes = "ogive_unconverged"
  )
}
fixed <- marginal_of("f ~ 0*u", dp = "neutral")
free <- marginal_of("f ~ u", dp = "neutral")

test_that("Bayes factors and probabilities come with names and errors", {
  expect_no_warning(found <- bridgesampling::bf(fixed, free, log = TRUE))
  expect_equal(found$bf, fixed$logml - free$logml)
  expect_equal(found$se, sqrt(fixed$se^2 + free$se^2))
  expect_output(print(found), "fixed over free.*SE")
  expect_equal(
    bridgesampling::post_prob(fixed, other = free, prior_prob = c(0.2, 0.8)),
    c(fixed = 1, other = 0) + c(-1, 1) / (1 + exp(found$bf) / 4)
  )
  expect_refusal(bridgesampling::bf(fixed, 3), "two fits")
  expect_refusal(bridgesampling::post_prob(fixed), "two fits")
})

test_that("a fit stands for its marginal likelihood", {
  fit <- short_fit("x1 ~~ 0*x2", answers, TRUE, sample = 400)
  withr::local_options(mc.cores = 1)
  found <- suppressWarnings(
    bridgesampling::bayes_factor(fit, bridgesampling::bridge_sampler(fit)),
    classes = "ogive_unconverged"
  )
  expect_equal(found$bf, 1)
})

test_that("other data get a warning, and another order of rows none", {
  shorter <- marginal_of("f ~ u", answers[-1, ], dp = "neutral")
  expect_warning(
    bridgesampling::bf(fixed, shorter), "same rows",
    class = "ogive_different_data"
  )
  modelled <- marginal_of("f ~ u", dp = "neutral", fixed.x = FALSE)
  expect_warning(
    bridgesampling::post_prob(fixed, free, modelled), "models u",
    class = "ogive_different_data"
  )
  reversed <- marginal_of("f ~ u", answers[300:1, ], dp = "neutral")
  expect_no_warning(bridgesampling::bf(fixed, reversed))
})

test_that("a vague prior that decides the answer gets a warning", {
  wide <- lapply(c("f ~ 0*u", "f ~ u"), marginal_of)
  expect_warning(
    bridgesampling::bf(wide[[2]], fixed),
    class = "ogive_prior_sets"
  )
  # Ten times as narrow, around an estimate near 0.
  expect_equal(wide[[2]]$vagueness[["f~u"]], log(10), tolerance = 0.01)
  wide[[2]]$logml <- wide[[1]]$logml - log(20)
  expect_warning(
    bridgesampling::bf(wide[[2]], wide[[1]]),
    "is\\s20,\\sand\\sabout\\s2\\s.*f~u",
    class = "ogive_vague_prior"
  )
  wide[[2]]$logml <- wide[[1]]$logml + log(20)
  expect_no_warning(bridgesampling::bf(wide[[2]], wide[[1]]))
  own <- marginal_of("f ~ prior('normal(0, 5)')*u")
  expect_false("f~u" %in% names(own$vagueness))
})
