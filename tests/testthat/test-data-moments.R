moments_data <- survey_data(50)[c("y", "z", "u", "v", "group")]
moments_syntax <- "f =~ y + z + v; f ~ u"

by_group_of <- function(f) {
  lapply(split(moments_data[1:4], moments_data$group), f)
}

test_that("moments give the posterior density of the data behind them", {
  for (dp in list(NULL, "neutral")) {
    raw <- ogive_model(moments_syntax, moments_data, group = "group", dp = dp)
    summarized <- ogive_model(
      moments_syntax,
      sample_cov = by_group_of(stats::cov), sample_nobs = c(50, 50),
      sample_mean = by_group_of(function(x) rev(colMeans(x))), dp = dp
    )
    expect_equal(summarized$groups, raw$groups)
    at <- function(model) {
      point <- 1.2 * start_of(raw)[names(free_parameters(raw))]
      density <- log_density(model, point, "cpu", cores = 1)
      density[c("log_lik", "log_prior", "gradient")]
    }
    expect_equal(at(summarized), at(raw))
  }
})

test_that("covariances alone give lavaan's model, without intercepts", {
  model <- expect_as_in_lavaan(
    moments_syntax,
    sample.cov = unname(by_group_of(stats::cov)), sample.nobs = c(50, 50),
    group.equal = "loadings", group.label = c("a", "b"), meanstructure = FALSE
  )
  expect_equal(model$groups, c("a", "b"))
  expect_false(any(grepl("~1", names(free_parameters(model)))))
})

test_that("one triangle is enough, and the caller's seed is left alone", {
  whole <- stats::cov(moments_data[1:4])
  withr::local_seed(1)
  seed <- .Random.seed
  model <- ogive_model(
    moments_syntax,
    sample.cov = replace(whole, upper.tri(whole), NA), sample.nobs = 100
  )
  names <- colnames(model$responses)
  expect_equal(stats::cov(model$responses), whole[names, names])
  expect_identical(.Random.seed, seed)
})

test_that("moments that cannot be used are refused with the cause", {
  whole <- stats::cov(moments_data[1:4])
  build <- function(..., model = moments_syntax, x = whole, n = 100) {
    ogive_model(model, sample.cov = x, sample.nobs = n, ...)
  }
  expect_refusal(build(n = NULL), "sample.nobs")
  expect_refusal(build(n = 4), "too few")
  expect_refusal(build(x = unname(whole)), "names")
  expect_refusal(build(x = replace(whole, 2, 0.1)), "symmetric")
  expect_refusal(build(x = whole - diag(4)), "positive definite")
  expect_refusal(build(model = "y ~ w"), "\"w\" is not")
  expect_refusal(build(model = "y ~ u + 1"), "sample.mean")
  expect_refusal(build(sample.mean = 1:3), "sample.mean")
  expect_refusal(build(ordered = "y"), "persons' answers")
  expect_refusal(build(data = moments_data), "not both")
  expect_refusal(ogive_model("y ~ u", moments_data, sample.mean = 1), "both")
})
