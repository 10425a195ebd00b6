survey <- survey_data(300)

expect_lavaan_standardized <- function(twins) {
  # From 0.7, lavaan's "std.nox" standardizes modelled covariates, and the
  # variables to standardize can be named instead.
  asked <- function(type) {
    if (type != "std.nox" || utils::packageVersion("lavaan") < "0.7") {
      return(type)
    }
    lavaan::lavNames(twins$theta, "ov.nox")
  }
  for (type in c("std.all", "std.lv", "std.nox")) {
    theirs <- lavaan_values(
      lavaan::standardizedSolution(twins$theta, asked(type), se = FALSE),
      "est.std"
    )
    ours <- estimates_by_name(twins$fit, type)
    expect_figure(type, abs(ours - theirs[names(ours)]), 1e-10)
  }
  theirs <- lavaan::lavInspect(
    twins$theta, "rsquare",
    drop.list.single.group = FALSE
  )
  ours <- standardized(twins$fit, "rsquare")
  expect_equal(nrow(ours), length(unlist(theirs)))
  theirs <- mapply(function(g, name) theirs[[g]][[name]], ours$group, ours$lhs)
  expect_figure("rsquare", abs(ours$estimate - theirs), 1e-10)
}

test_that("a mediation with covariates is standardized as by lavaan", {
  twins <- lavaan_twins(
    "f =~ x1 + x2 + x3; f ~ a*u; y ~ b*f + v; z ~ f; x1 ~~ x2
     indirect := a * b; twice := 2 * indirect",
    survey, paste0("x", 1:3)
  )
  # With ordinal items, lavaan divides the covariates' squares by N - 1.
  x <- covariate_columns(twins$fit$model)
  twins$fit$model$responses[, x] <-
    twins$fit$model$responses[, x] * sqrt(nrow(survey) / (nrow(survey) - 1))
  expect_lavaan_standardized(twins)
})

test_that("a second-order model is standardized as by lavaan", {
  expect_lavaan_standardized(lavaan_twins(
    "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; h =~ x7 + x8 + x9; s =~ f + g + h",
    survey, paste0("x", 1:9)
  ))
})

test_that("groups with modelled covariates are standardized as by lavaan", {
  expect_lavaan_standardized(lavaan_twins(
    "f =~ x1 + c(a, a)*x2 + x3; g =~ x4 + x5 + x6; y ~ f + u + v; l := a",
    survey, NULL,
    group = "group", group.equal = c("loadings", "intercepts"), fixed.x = FALSE
  ))
})

test_that("standardized values do not depend on the identification", {
  fits <- identified_three_ways()
  for (type in c("std.all", "std.lv", "irt", "rsquare")) {
    values <- lapply(fits, estimates_by_name, type)
    expect_equal(values$marker, values$std_lv)
    # A reverse-keyed marker turns the factor round.
    turned <- grepl("=~|^b:", names(values$std_lv))
    expect_equal(values$reversed_marker, values$std_lv * ifelse(turned, -1, 1))
  }
})

test_that("a label on a fixed loading stands for its standardized value", {
  model <- ogive_model("f =~ a*x1 + x2 + x3; square := a^2", survey, TRUE)
  expect_equal(
    estimates_by_name(fit_at(model))[["square"]],
    estimates_by_name(fit_at(model), "rsquare")[["r2:x1"]]
  )
})

test_that("each draw is standardized by itself, and then summarized", {
  fit <- one_factor_fit()
  common <- c(fit$draws[, , "f=~x2"]^2 * fit$draws[, , "f~~f"])
  loading <- sign(c(fit$draws[, , "f=~x2"])) * sqrt(common / (common + 1))
  draws <- standardized(fit, summary = FALSE)
  expect_s3_class(draws, "draws_matrix")
  expect_equal(posterior::nchains(draws), 2)
  expect_equal(as.vector(draws[, "f=~x2"]), loading)
  expect_equal(
    unlist(standardized(fit, level = 0.8)[2, 7:10]),
    c(mean(loading), sd(loading), quantile(loading, c(0.1, 0.9))),
    ignore_attr = TRUE
  )
  few <- standardized(fit, "rsquare", ndraws = 2, summary = FALSE)
  expect_equal(as.vector(few[, "r2:x2"]), loading[c(1, 100)]^2)
})

test_that("a variance of zero gives a zero covariance, or a warning", {
  single <- ogive_model("f =~ y; g =~ x1 + x2 + x3; y ~~ 0*x1", survey)
  expect_equal(
    estimates_by_name(fit_at(single))[c("f=~y", "y~~y", "y~~x1")],
    c("f=~y" = 1, "y~~y" = 0, "y~~x1" = 0)
  )
  flat <- without_identification(
    ogive_model("f =~ y + z; f ~~ 0*f; f ~ 1*1", survey)
  )
  expect_warning(
    values <- estimates_by_name(fit_at(flat)), "f~1",
    class = "ogive_undefined"
  )
  expect_identical(values[["f~1"]], NA_real_)
})

test_that("bad arguments, and a model with nothing to explain, are refused", {
  fit <- fit_at(ogive_model("x1 ~~ x2", survey, TRUE))
  expect_refusal(standardized(fit, "rsquare"), "no R-squared")
  expect_refusal(standardized(fit, "all"), "std.all")
  expect_refusal(standardized(fit, metric = "logistic"), "irt")
  expect_refusal(standardized(fit, levels = 0.9), "\"level\"")
  expect_refusal(standardized(fit, level = 95), "level")
  expect_refusal(standardized(fit$model), "must come from")
})

test_that("every kind of model has every scale, or is told why not", {
  for (kind in names(model_kinds)) {
    fit <- kind_fit(kind)
    for (type in c(standardized_types, "delta", "rsquare")) {
      expect_false(anyNA(standardized(fit, type, ndraws = 5)), label = kind)
    }
    if (kind %in% c("continuous", "no_factor")) {
      expect_refusal(standardized(fit, "irt"), "No item")
    } else {
      irt <- suppressMessages(standardized(fit, "irt", ndraws = 5))
      expect_false(anyNA(irt), label = kind)
    }
    if (kind == "no_factor") {
      expect_refusal(omega_reliability(fit), "needs a factor")
    } else {
      omega <- suppressWarnings(
        omega_reliability(fit, ndraws = 5),
        classes = "ogive_incomplete_scale"
      )
      expect_true(all(omega$lower > 0 & omega$upper < 1), label = kind)
    }
  }
})
