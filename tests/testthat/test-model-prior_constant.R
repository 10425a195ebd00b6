causes_of <- function(model, ..., dp = "blavaan") {
  case <- list(model = model, options = list(...), ordered = TRUE)
  model <- sampled_model(constant_model(case, dp))
  check_closed_priors(model, "f")
  check_measurable_prior(model, "f")
  names(unnormalized_rows(model))
}
one <- "f =~ x1 + x2 + x3"
two <- c(one, "g =~ x4 + x5 + x6")

test_that("a prior is taken to be whole only where nothing cuts it off", {
  for (dp in prior_sets) {
    for (name in names(constant_cases)) {
      case <- constant_cases[[name]]
      whole <- length(unnormalized_rows(constant_model(case, dp))) == 0
      expect_equal(whole, case$truth %in% 0, label = paste(name, dp))
    }
  }
  expect_equal(causes_of(c(two, "x1 ~~ r*x4; x2 ~~ r*x5")), "covariances")
  expect_equal(causes_of(c(two, "x1 ~~ 0.3*x4; x1 ~~ x5")), "covariances")
  expect_equal(
    causes_of(c(two, "x1 ~~ prior('normal(0, 1)')*x4")), "correlations"
  )
  expect_equal(causes_of(c(one, "x1 | t1 + 1*t2")), "thresholds")
  expect_equal(
    causes_of(one, std.lv = TRUE, parameterization = "delta"), "delta"
  )
  expect_equal(causes_of(one, effect.coding = "loadings"), "constraints")
  expect_equal(causes_of("f =~ x1 + 1*x2 + x3", dp = "neutral"), "neutral")
  block <- paste0("efa('a')*f + efa('a')*g =~ x", 1:6)
  expect_true("exploratory" %in% causes_of(block))
})

test_that("a prior whose constant is unknown is refused by name", {
  expect_refusal(causes_of(two, cross_loadings = "horseshoe"), "horseshoe")
  expect_refusal(causes_of(two, cross_loadings = "shrink_t(3, 1)"), "shrink_t")
  named <- "f =~ x1 + a*x2 + b*x3"
  expect_refusal(causes_of(c(named, "a * b > 0")), "constraints on f=~x2")
  expect_refusal(causes_of(c(named, "a == b^2")), "constraints on f=~x2")
  expect_refusal(causes_of(c(named, "a + b == 2"), dp = "neutral"), "unknown")
  expect_refusal(causes_of(one, parameterization = "delta"), "f=~x2.*delta")
  for (path in c("g ~ prior('normal(0, 1)')*f", "g ~ 1*u")) {
    expect_true("neutral" %in% causes_of(c(two, path), dp = "neutral"))
  }
  expect_no_error(causes_of(c(two, "g ~ 1*u"), dp = "neutral", std.lv = TRUE))
})

test_that("thresholds are set aside only where they are plain", {
  free <- function(name, dp) {
    model <- constant_model(constant_cases[[name]], dp)
    model <- without_plain_thresholds(model)
    unique(model$table$lhs[model$table$op == "|" & model$table$parameter > 0])
  }
  expect_length(free("chain", "neutral"), 0)
  expect_equal(free("partial", "blavaan"), "x2")
  expect_equal(free("partial", "neutral"), c("x1", "x2"))
})
