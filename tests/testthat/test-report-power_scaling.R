# priorsense itself is run by tools/checks/companions.R.

log_priors <- function(fit, ...) {
  posterior::as_draws_df(log_prior_draws.ogive_fit(fit, ...))
}
centred <- function(x) as.numeric(x - mean(x))

test_that("each class's prior is its density on the unbounded scale", {
  fit <- short_fit(
    "f =~ x1 + x2 + x3; x1 ~~ x2", evidence_data(), TRUE,
    dp = c(lambda = "normal(1, 0.5)", psi = "gamma(2, 1)[sd]")
  )
  draws <- as.matrix(fit)
  found <- log_priors(fit)
  sd <- sqrt(draws[, "f~~f"])
  cuts <- function(k) draws[, paste0("x", 1:3, "|t", k)]
  expected <- list(
    lambda = rowSums(dnorm(draws[, c("f=~x2", "f=~x3")], 1, 0.5, TRUE)),
    psi = dgamma(sd, 2, 1, log = TRUE) + log(sd),
    rho = log(1 - draws[, "x1~~x2"]^2),
    tau = rowSums(dnorm(cbind(cuts(1), log(cuts(2) - cuts(1))), 0, 1.5, TRUE))
  )
  for (class in names(expected)) {
    own <- found[[paste0("lprior_", class)]]
    expect_equal(centred(own), centred(expected[[class]]), label = class)
  }
  expect_equal(centred(found$lprior), centred(Reduce(`+`, expected)))
  expect_equal(posterior::variables(log_priors(fit, TRUE, "lp")), "lp")
})

test_that("a neutral prior is scaled alike with a marker and without", {
  for (name in c("neutral_marker", "neutral_std_lv")) {
    way <- sign_conventions[[name]]
    fit <- convention_fit(way, evidence_data(), sample = 20)
    loadings <- standardized(fit, summary = FALSE)[, paste0("f=~x", 1:3)]
    expect_equal(
      centred(log_priors(fit)$lprior_lambda),
      centred(rowSums(log(1 - loadings^2)))
    )
  }
})

test_that("a class that depends on another is not offered alone", {
  fit <- short_fit(
    "f =~ x1 + a*x2 + x3; f ~~ v*f; v + a < 3", evidence_data(), TRUE,
    parameterization = "theta"
  )
  expect_equal(posterior::variables(log_priors(fit)), c("lprior", "lprior_tau"))
})

test_that("every kind of model has a log prior and likelihood, or a reason", {
  for (name in setdiff(names(model_kinds), "shrunk")) {
    fit <- kind_fit(name)
    expect_true(all(is.finite(log_prior_draws.ogive_fit(fit))), label = name)
  }
  fit <- kind_fit("missing")
  each <- log_lik_draws.ogive_fit(fit, cores = 1)
  expect_equal(posterior::variables(each)[300], "log_lik[300]")
  expect_equal(
    c(log_lik_draws.ogive_fit(fit, TRUE, cores = 1)), c(rowSums(each, dims = 2))
  )
  expect_refusal(log_priors(kind_fit("shrunk")), "horseshoe")
  expect_refusal(log_priors(school_fit()), "survey's design")
  expect_refusal(savage_dickey(school_fit(), "f=~x2"), "survey's design")
  expect_refusal(log_lik_draws.ogive_fit(kind_fit("shrunk")), "horseshoe")
  expect_refusal(log_priors(one_factor_fit(prisamp = TRUE)), "from the prior")
  expect_refusal(log_priors(fit, log_prior_name = 1), "log_prior_name")
})
