sds <- function(fit) sqrt(diag(vcov(fit)))
quartiles <- function(fit) apply(pooled_draws(fit), 2, stats::IQR)

test_that("continuous items get lavaan's robust standard errors", {
  skip_if_not_installed("lavaan")
  data <- school_survey(100, 20, ordinal = FALSE)
  data$x2[seq(1, 2000, 40)] <- NA
  syntax <- c(one_factor_syntax, "f ~ u")
  for (design in list(
    list(cluster = "school"), list(sampling.weights = "w"),
    list(cluster = "school", sampling.weights = "w")
  )) {
    ours <- rlang::inject(short_fit(syntax, data, !!!design, sample = 1000))
    theirs <- rlang::inject(
      lavaan::sem(syntax, data, !!!design, estimator = "MLR", missing = "ml")
    )
    errors <- sqrt(diag(lavaan::vcov(theirs)))
    names <- names(errors)
    expect_lt(max(abs(coef(ours)[names] - lavaan::coef(theirs)) / errors), 0.25)
    expect_lt(max(abs(sds(ours)[names] / errors - 1)), 0.08)
  }
})

test_that("whole weights give the posterior of repeated rows", {
  data <- transform(school_survey(), w = 1 + 2 * (u > 0))
  data <- data[order(data$w), ][c(1:60, 241:300), ]
  fit <- function(data, ...) {
    short_fit(
      one_factor_syntax, data, TRUE, ...,
      dp = "neutral", std.lv = TRUE, sample = 1000
    )
  }
  exact <- fit(data[rep(1:120, data$w), ])
  for (method in c("scores", "sequential")) {
    ours <- unadjusted_fit(fit(
      data[c(1:120, 1:120), ],
      sampling.weights = "w", control = list(method = method, replicates = 16)
    ))
    expect_lt(max(abs(coef(ours) - coef(exact)) / sds(exact)), 0.15)
    expect_lt(max(abs(quartiles(ours) / quartiles(exact) - 1)), 0.15)
  }
})

test_that("copies of a person within a cluster add no precision", {
  data <- transform(one_factor_answers(500), id = 1:500)
  fit <- function(data, ...) {
    short_fit(one_factor_syntax, data, TRUE, ..., dp = "neutral", sample = 700)
  }
  copies <- fit(data[rep(1:500, 4), ], cluster = "id")
  ratios <- sds(copies) / sds(fit(data))
  expect_lt(abs(mean(ratios) - 1), 0.05)
  expect_lt(max(abs(ratios - 1)), 0.2)
  expect_equal(mean(copies$adjustment$design_effects), 4, tolerance = 0.1)
})

test_that("what the prior alone holds keeps its spread", {
  ridge <- short_fit(
    "f =~ x1 + x2", transform(one_factor_answers(300), id = 1:300), TRUE,
    cluster = "id", dp = "neutral", sample = 500
  )
  expect_gt(min(quartiles(ridge) / quartiles(unadjusted_fit(ridge))), 0.8)
  expect_true("ogive_rough_adjustment" %in% names(attr(ridge, "warnings")))

  data <- transform(school_survey(ordinal = FALSE), twin = u)
  fit <- short_fit(
    "x1 ~ prior('normal(0, .3)')*u + prior('normal(0, .3)')*twin", data,
    cluster = "school", sample = 1000
  )
  gap <- pooled_draws(fit)[, 1:2] %*% c(1, -1)
  expect_equal(stats::sd(gap), 0.3 * sqrt(2), tolerance = 0.06)
})

test_that("the weights' unit and the way to give a design change nothing", {
  fit <- school_fit()
  data <- transform(school_survey(), w = w * 1234.5)
  expect_identical(suppressWarnings(update(fit, data = data))$draws, fit$draws)
  given <- short_fit(
    one_factor_syntax,
    design = school_design(), ordered = TRUE, dp = "neutral", sample = 200
  )
  expect_equal(given$draws, fit$draws, tolerance = 1e-6)
  expect_refusal(update(given, data = data), "design.*again")
  for (own in list(fit, given)) {
    again <- update(own, add = "x1 ~~ x2", do.fit = FALSE)
    kept <- c("sampling", "cluster", "options")
    expect_identical(again[kept], own$model[kept])
  }
  part <- subset(school_design(), u > 0)
  for (model in list(
    update(given, design = part, do.fit = FALSE),
    update(given, data = part, do.fit = FALSE)
  )) {
    expect_identical(nrow(model$responses), nrow(part))
  }
  plain <- update(given, design = NULL, do.fit = FALSE)
  expect_false(is_adjusted(plain))
})

test_that("a weighted fit is extended and resumed as if unbroken", {
  file <- withr::local_tempfile()
  fit <- function(...) {
    with_schools(short_fit, dp = "neutral", checkpoint = file, ...)
  }
  half <- fit(sample = 100)
  extended <- suppressWarnings(extend_fit(half, cores = 1))
  expect_identical(extended$draws, school_fit()$draws)
  expect_identical(fit(sample = 200)$draws, school_fit()$draws)
  expect_refusal(
    fit(data = transform(school_survey(), w = rev(w))), "differs in data"
  )
})

test_that("a rule with too few points is noticed", {
  fit <- with_schools(
    short_fit,
    control = list(method = "sequential", replicates = 1)
  )
  expect_match(attr(fit, "warnings")$ogive_weighted_integral, "replicates")
  expect_gt(fit$adjustment$integration_error, 0.25)
  expect_lt(school_fit()$adjustment$integration_error, 0.1)
})

test_that("every kind of model is adjusted, within its limits", {
  for (name in setdiff(names(model_kinds), "shrunk")) {
    fit <- kind_fit(name)
    fit$model$cluster <- rep(1:50, 6)
    fit$model$clusters <- data.frame(label = 1:50)
    plain <- sampled_fit(fit)
    input <- engine_input(plain$model)
    draws <- free_draws(plain)
    method <- fit$tuning$method
    points <- locate_draws(plain$model, input, draws, method, 1L)
    expect_equal(place_draws(plain$model, input, points, method), draws)
    adjusted <- with_adjusted_draws(plain, choose_hardware("cpu"))
    expect_true(all(is.finite(adjusted$draws)), label = name)
    # These clusters are arbitrary.
    effect <- stats::median(adjusted$adjustment$design_effects, na.rm = TRUE)
    expect_lt(abs(log(effect)), 0.4, label = name)
  }
})

test_that("exploratory factors and imputations are adjusted too", {
  data <- school_survey(ordinal = FALSE)
  data[c("x5", "x6")] <- data$u + withr::with_seed(1, rnorm(600))
  data <- data[c(paste0("x", 1:6), "u", "school", "w")]
  fit <- suppressWarnings(oefa(
    data, 2,
    cluster = "school", sampling.weights = "w",
    n.chains = 2, sample = 200, seed = 1, device = "cpu", cores = 1
  ))
  expect_gt(fit$adjustment$design_effects[["x3~1"]], 2)
  turned <- suppressWarnings(rotate_fit(fit, "varimax", cores = 1))
  expect_identical(turned$draws[, , "x3~1"], fit$unrotated[, , "x3~1"])
  longer <- suppressWarnings(extend_fit(fit, 10, cores = 1))
  expect_identical(longer$unadjusted[1:200, , ], fit$unadjusted[, , ])

  sets <- list(data, transform(data, x1 = x1 + 0.01))
  pooled <- short_fit(one_factor_syntax, sets, cluster = "school")
  expect_identical(pooled$draws[, 3:4, ], pooled$imputations[[2]]$draws[, , ])
  expect_output(print(pooled), "pseudo-posterior.*30 clusters")
})

test_that("every print says what the draws are of", {
  fit <- school_fit()
  expect_output(print(fit), "pseudo-posterior.*weights, 30 clusters, 5 strata")
  expect_output(print(summary(fit)), "pseudo-posterior")
  expect_output(print(summary(fit, header = FALSE)), "pseudo-posterior")
  expect_output(print(fit$model), "Survey: +weights")
  effects <- conditional_probabilities(fit, "f", ndraws = 5)
  expect_output(print(effects), "pseudo-posterior")
  prior <- with_schools(short_fit, prisamp = TRUE)
  expect_output(print(prior), "sampled the prior")
})

test_that("groups of a design are compared, and their reports say so", {
  ladder <- suppressWarnings(invariance_ladder(
    one_factor_syntax,
    design = school_design(), ordered = TRUE, group = "sex", dp = "neutral",
    n.chains = 1, sample = 50, loo_samples = 16, seed = 1, device = "cpu",
    cores = 1
  ))
  expect_identical(nrow(ladder$loo$configural$pointwise), 30L)
  expect_output(print(ladder), "pseudo-posterior")
  aligned <- suppressWarnings(align_groups(ladder$fits$configural, cores = 1))
  expect_output(print(aligned), "pseudo-posterior")
  means <- latent_means(rev(ladder$fits)[[1]])
  expect_output(print(means), "pseudo-posterior")
})

test_that("reports that cannot honour a design say so", {
  fit <- school_fit()
  refused <- function(code) expect_error(code, class = "ogive_survey")
  refused(with_schools(short_fit, residual_covariances = "horseshoe"))
  refused(predictive_p_values(fit))
  refused(residuals(fit, "bivariate"))
  refused(pp_check.ogive_fit(fit))
  refused(loo::loo(fit, save_psis = TRUE))
  refused(log_density(fit$model, 0, "cpu", "augmented"))
  fit$model$options$design <- survey::as.svrepdesign(school_design())
  refused(loo::loo(fit))
})

test_that("averages over persons are those of repeated rows", {
  data <- transform(school_survey(), w = 1 + (u > 0) + (x1 > 1))
  data$x4 <- school_survey(ordinal = FALSE)$x4
  build <- function(data, ...) {
    ogive_model(c(one_factor_syntax, "f ~ u"), data, paste0("x", 1:3), ...)
  }
  ours <- build(data, sampling.weights = "w")
  repeated <- build(data[rep(1:300, data$w), ])
  expect_equal(
    group_covariates(ours, 1), group_covariates(repeated, 1),
    tolerance = 1e-6
  )
  held <- function(model) {
    set_covariates(model, 1, read_predictor(model, "f", NULL, list()))
  }
  expect_equal(held(ours), held(repeated), tolerance = 1e-6)
  statistics <- function(model) sample_statistics(model, 1)[[1]]
  expect_equal(
    statistics(ours)$value, statistics(repeated)$value,
    tolerance = 1e-6
  )
  # Copies in one cluster vary as one weighted person does.
  data$id <- 1:300
  copies <- statistics(build(data[rep(1:300, data$w), ], cluster = "id"))
  expect_equal(statistics(ours)$influence, copies$influence, tolerance = 1e-5)
})

test_that("LOO leaves out clusters, and weights their persons", {
  fit <- school_fit()
  quietly <- function(f, x) suppressWarnings(f(x, samples = 64, cores = 1))
  result <- quietly(loo::loo, fit)
  expect_identical(result$rows, seq(1L, 300L, 10L))
  expect_output(print(result), "pseudo-posterior.*one\\scluster")
  each <- quietly(log_lik, unadjusted_fit(fit))
  weights <- person_weights(fit$model)
  slow <- sapply(split(1:300, fit$model$cluster), function(rows) {
    total <- each[, rows] %*% weights[rows]
    shares <- proportions(exp(min(total) - c(total)))
    c(
      sum(weights[rows] * log(shares %*% exp(each[, rows]))),
      sum(weights[rows] * log(colMeans(exp(each[, rows])))) - stats::var(total)
    )
  })
  expect_lt(abs(sum(result$pointwise[, "elpd_loo"] - slow[1, ])), 1)
  waic <- quietly(loo::waic, fit)
  expect_equal(waic$pointwise[, "elpd_waic"], unname(slow[2, ]))
  other <- short_fit(one_factor_syntax, school_survey(), TRUE)
  expect_refusal(loo::loo_compare(result, other), "survey's design")
})
