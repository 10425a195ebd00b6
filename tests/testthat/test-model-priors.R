test_that("overrides replace blavaan's defaults, one class at a time", {
  priors <- ogive_priors(lambda = "normal(1,.5)", ibpsi = "wishart(3,iden)")
  expect_equal(priors[["lambda"]], "normal(1,.5)")
  expect_equal(priors[["psi"]], "gamma(1,.5)[sd]")
  expect_identical(c(do.call(ogive_priors, as.list(priors))), c(priors))
  expect_equal(attr(priors, "given"), "lambda")
})

test_that("unknown and unnamed classes are errors", {
  expect_refusal(ogive_priors(lamda = "normal(0,1)"), "lambda")
  expect_refusal(ogive_priors("normal(0,1)"), "Name each")
  expect_refusal(ogive_priors(lambda = 1), "one string")
  expect_refusal(ogive_priors(target = "jags"), "target")
})

test_that("each family's numbers land in the table's order", {
  expect_prior <- function(text, class, family, numbers, power = 1) {
    expect_equal(
      parse_prior(text, class, class),
      list(family = family, numbers = numbers, power = power)
    )
  }
  expect_prior(" normal ( -1, .5 ) ", "nu", "normal", c(-1, 0.5))
  expect_prior("student_t(3,1,2)", "tau", "student_t", c(1, 2, 3))
  expect_prior("half_normal(2)", "lambda", "half_normal", c(0, 2))
  expect_prior("gamma(2,1)", "psi", "gamma", c(2, 1), -2)
  expect_prior("gamma(2,1)[var]", "psi", "gamma", c(2, 1), 2)
  expect_prior("lognormal(0,1)", "theta", "lognormal", c(0, 1))
  expect_prior("normal(0,2)[prec]", "psi", "half_normal", c(0, 2), -2)
  expect_prior("student_t(4,0,2)", "psi", "half_t", c(0, 2, 4))
})

test_that("a bad prior is refused with the reason", {
  expect_refusal(ogive_priors(lambda = "normal(0,10^.5)"), "plain numbers")
  expect_refusal(ogive_priors(lambda = "normal(0,1 0)"), "plain numbers")
  expect_refusal(ogive_priors(lambda = "normal(0,-1)"), "positive scale")
  expect_refusal(ogive_priors(lambda = "normal(0)"), "location, scale")
  expect_refusal(ogive_priors(lambda = "gamma(1,1)"), "families")
  expect_refusal(ogive_priors(lambda = "normal(0,1)[sd]"), "suffix")
  expect_refusal(ogive_priors(psi = "shrink_t(1,1)<1>"), "families")
  expect_refusal(ogive_priors(tau = "lognormal(0,1)"), "families")
  expect_refusal(ogive_priors(psi = "normal(1,1)"), "location must be 0")
})

test_that("dp names a set, alone or beside some classes", {
  neutral <- ogive_priors(base = "neutral")
  expect_true(all(neutral == "neutral"))
  expect_identical(read_dp("neutral"), neutral)
  expect_identical(read_dp(neutral), neutral)
  expect_identical(read_dp("blavaan"), ogive_priors())
  mixed <- replace(neutral, "beta", "normal(0,1)")
  expect_identical(read_dp(c("neutral", beta = "normal(0,1)")), mixed)
  expect_identical(read_dp(list(beta = "normal(0,1)", base = "neutral")), mixed)
  scaled <- ogive_priors(base = "neutral", scales = list(y = c(0, 2)))
  expect_identical(read_dp(scaled), scaled)
  expect_refusal(read_dp("Neutral"), "dp.*blavaan.*neutral")
  expect_refusal(read_dp(c("neutral", base = "blavaan")), "twice")
  expect_refusal(read_dp("normal(0,1)"), "Name each")
})
