quietly <- function(code) {
  suppressWarnings(code, classes = c("ogive_unconverged", "ogive_vague_prior"))
}
scores <- simulate_sem(
  "f =~ x1 + x2 + x3 + x4; f ~ 0.1*u", c(a = 100, b = 100),
  seed = 1
)

test_that("it agrees with the marginal likelihoods of the two models", {
  skip_if_not_installed("bridgesampling")
  cases <- list(
    list("f ~ b*u", dp = "neutral"),
    list("x4 ~ b*u", null = 0.1),
    list("x1 ~~ prior('normal(0, 0.8)')*x2 + b*x2"),
    list("x1 ~~ b*u + x2; x2 ~~ u; u ~~ 0*f", dp = "neutral"),
    list(
      "f ~ c(0, b)*1",
      dp = "neutral", group = "group", group.equal = c("loadings", "intercepts")
    )
  )
  z <- vapply(cases, function(case) {
    null <- case$null %||% 0
    fits <- lapply(c("b", null), function(b) {
      model <- c("f =~ x1 + x2 + x3 + x4", sub("\\bb\\b", b, case[[1]]))
      options <- case[setdiff(names(case), c("", "null"))]
      rlang::inject(short_fit(model, scores, !!!options, sample = 800))
    })
    both <- quietly(lapply(
      fits, bridgesampling::bridge_sampler,
      person_samples = 4, cores = 1
    ))
    found <- quietly(savage_dickey(fits[[1]], "b", null))
    se <- sqrt(found$se^2 + both[[1]]$se^2 + both[[2]]$se^2)
    expect_lt(se, 0.2)
    (found$log_bf - both[[1]]$logml + both[[2]]$logml) / se
  }, 0)
  expect_figure("|z| of Savage-Dickey against the bridge", abs(z), 3.5)
})

test_that("a density is found within its error, or bounded", {
  withr::local_seed(1)
  for (mean in c(0, 2, 3.5)) {
    found <- density_at_zero(rnorm(4000, mean), "x")
    expect_lt(abs(found$log_density - dnorm(mean, log = TRUE)), 3 * found$se)
    expect_false(found$at_least)
  }
  skewed <- density_at_zero(rgamma(4000, 20) - 28, "x")
  expect_lt(abs(skewed$log_density - dgamma(28, 20, log = TRUE)), 0.15)
  far <- density_at_zero(rnorm(4000, -8), "x")
  expect_true(far$at_least)
  expect_gt(far$log_density, dnorm(8, log = TRUE))
})

test_that("it gives a row for each name, and warns of a vague prior", {
  fit <- short_fit("f =~ x1 + x2 + x3; f ~ b*u", scores, sample = 400)
  found <- quietly(savage_dickey(fit, c("b", "f =~ x2"), c(0, 0)))
  expect_named(found, c("name", "null", "bf", "log_bf", "se", "at_least"))
  expect_equal(found$at_least, c(FALSE, TRUE))
  expect_warning(
    suppressWarnings(savage_dickey(fit, "b"), classes = "ogive_unconverged"),
    class = "ogive_vague_prior"
  )
  expect_refusal(savage_dickey(fit, "f=~x1"), "not a free parameter")
  expect_refusal(savage_dickey(fit, "c"), "nearest match")
  expect_refusal(savage_dickey(fit), "`pars`")
  expect_refusal(savage_dickey(fit, "b", NA), "`null`")
})

test_that("where the ratio is no Bayes factor, the reason is given", {
  refused <- function(reason, model, pars, ..., null = 0) {
    fit <- still_fit(suppressMessages(ogive_model(model, scores, ...)))
    withr::local_options(cli.condition_width = Inf)
    expect_error(
      savage_dickey(fit, pars, null), reason,
      class = "ogive_no_ratio"
    )
  }
  one <- "f =~ x1 + a*x2 + b*x3 + x4"
  refused("only paths", one, "f~~f")
  refused("definition", c(one, "d := a - b"), "d")
  refused("in a constraint", c(one, "a > b"), "a")
  refused("range", one, "a", dp = c(lambda = "half_normal(1)"))
  refused("linked", c(one, "x1 ~~ x2; x2 ~~ x3"), "x1~~x2")
  refused("LKJ", "x1 ~~ x2 + x3; x2 ~~ x3", "x1~~x2", dp = c(rho = "beta(2,2)"))
  refused("anything but 0", one, "a", dp = "neutral", null = 1)
  refused("anything but 0", "x1 ~~ x2", "x1~~x2", null = 0.1)
  refused("sign is open", one, "a", std.lv = TRUE, null = 1)
  refused("fixed values", "f =~ x1 + 1*x2 + a*x3", "a", dp = "neutral")
  refused(
    "approximate", "f =~ x1 + x2 + x3", "f=~x2",
    group = "group", group.equal = "loadings", wiggle = "loadings"
  )
  expect_refusal(savage_dickey(kind_fit("delta"), "f=~x2"), "delta")
  expect_refusal(savage_dickey(kind_fit("exploratory"), "f=~x2"), "exploratory")
  expect_refusal(savage_dickey(kind_fit("shrunk"), "f=~x2"), "horseshoe")
  way <- sign_conventions$lopsided
  lopsided <- convention_fit(way, evidence_data(), sample = 50)
  expect_refusal(savage_dickey(lopsided, "f=~x2"), "other signs")
})
