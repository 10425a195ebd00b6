two_factors <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6"

shrunk_model <- function(syntax = two_factors, ..., n = 30) {
  ogive_model(
    syntax, survey_data(n), paste0("x", 1:6), ...,
    parameterization = "theta"
  )
}

added_names <- function(model) model$table$name[is_added(model$table)]

test_that("the options free what the syntax does not name, and nothing else", {
  syntax <- c(two_factors, "f =~ 0*x4 + x5; x1 ~~ 0*x2 + x3; s =~ 1*f + 1*g")
  plain <- shrunk_model(syntax)$table
  model <- shrunk_model(
    syntax,
    cross_loadings = "normal(0, 0.1)", residual_covariances = "horseshoe"
  )
  pairs <- utils::combn(paste0("x", 1:6), 2, paste, collapse = "~~")
  expect_setequal(added_names(model), c(
    "f=~x6", paste0("g=~x", 1:3), setdiff(pairs, c("x1~~x2", "x1~~x3"))
  ))
  added <- is_added(model$table)
  same <- c("name", "parameter", "value", "class")
  expect_equal(model$table[!added, same], plain[same])
  expect_true(all(model$table$value[added] == 0))
  expect_identical(is_shrunk(model$table), added)
})

test_that("group.equal ties the added parameters", {
  model <- shrunk_model(
    group = "group", group.equal = "loadings", cross_loadings = "horseshoe",
    n = 150
  )
  expect_length(unique(model$table$parameter[is_added(model$table)]), 6)
  expect_identical(count_prior_scales(model$table), 7L)
})

test_that("exploratory factors get no cross-loadings, but their items do", {
  model <- shrunk_model(
    c("efa('a')*f + efa('a')*g =~ x1 + x2 + x3 + x4 + x5", "h =~ x6 + y + z"),
    cross_loadings = "normal(0, 0.1)", std.lv = TRUE, std.ov = TRUE
  )
  expect_identical(added_names(model), paste0("h=~x", 1:5))
})

test_that("a pair keeps its own prior beside added or neutral ones", {
  prior_of <- function(...) {
    syntax <- c(
      "f =~ x1 + x2 + x3 + x4 + x5 + x6",
      "x1 ~~ x2 + x3; x2 ~~ prior('beta(9,3)')*x3"
    )
    table <- shrunk_model(syntax, ...)$table
    table$prior[match(c("x1~~x2", "x2~~x3"), table$name)]
  }
  expect_identical(
    prior_of(residual_covariances = "normal(0,0.1)"),
    c("beta(1,1)", "beta(9,3)")
  )
  expect_identical(prior_of(dp = "neutral"), c("neutral", "beta(9,3)"))
  expect_message(blocked <- prior_of(), "LKJ prior replaces")
  expect_identical(blocked, rep("lkj_corr(1)", 2))
})

test_that("shrink_t's sets share a scale across kinds of parameter", {
  table <- shrunk_model(c(
    two_factors, "f =~ prior('shrink_t(4, .1)<1>')*x4",
    "g =~ prior('shrink_t(4, .1)<2>')*x1 + prior('shrink_t(4, .1) <1>')*x2",
    "x1 ~~ prior('shrink_t(4, .1)<2>')*x6"
  ))$table
  rows <- match(c("f=~x4", "g=~x1", "g=~x2", "x1~~x6"), table$name)
  expect_identical(table$pool[rows], c(1L, 2L, 1L, 2L))
  expect_identical(which(is_shrunk(table)), sort(rows))
})

test_that("priors that cannot shrink are refused with a remedy", {
  for (prior in c("normal(0.3, 0.1)", "lognormal(0, 1)")) {
    expect_refusal(shrunk_model(cross_loadings = prior), "centred on 0")
  }
  expect_refusal(
    shrunk_model(residual_covariances = "lkj_corr(9)"), "centred on 0"
  )
  expect_refusal(shrunk_model(cross_loadings = TRUE), "one string")
  expect_refusal(shrunk_model(cross_loadings = "horseshoe(1)"), "scale, slab")
  expect_refusal(shrunk_model(cross_loadings = "normal(0,1)<1>"), "Only shrink")
  expect_refusal(shrunk_model(c(
    two_factors, "f =~ prior('shrink_t(4, .1)<1>')*x4",
    "g =~ prior('shrink_t(4, .2)<1>')*x1"
  )), "same numbers")
})

test_that("a user hears of a prior that is idle, too wide or in other units", {
  expect_message(
    shrunk_model("f =~ x1 + x2 + x3", cross_loadings = "horseshoe"),
    class = "ogive_nothing_to_shrink"
  )
  expect_warning(
    shrunk_model(cross_loadings = "normal(0, 5)"),
    class = "ogive_unidentified"
  )
  data <- simulate_sem(two_factors, 100, seed = 1) * 15
  expect_message(
    ogive_model(two_factors, data, std.lv = TRUE, cross_loadings = "horseshoe"),
    class = "ogive_shrinkage_units"
  )
})

test_that("gradients match finite differences, the scales' included", {
  model <- shrunk_model(
    c(two_factors, "f =~ y; y ~ prior('shrink_t(3,1)')*1"),
    cross_loadings = "horseshoe", residual_covariances = "shrink_t(4, 0.1)",
    dp = c(rho = "student_t(4, 0.2, 0.3)")
  )
  size <- count_free(model) + count_prior_scales(model$table)
  x <- withr::with_seed(1, stats::rnorm(size, 0, 0.05))
  for (coordinates in c("standardized", "unconstrained")) {
    for (method in estimators) {
      probe <- probe_density(
        model, choose_hardware("cpu"), method, cbind(x, stencil(x, 1e-5)),
        coordinates
      )
      numerical <- central_differences(probe$log_density[-1], 1e-5)
      expect_lt(
        max(abs(probe$gradient[, 1] - numerical) / pmax(1, abs(numerical))),
        1e-5
      )
    }
  }
})

test_that("draws from the prior have the documented distributions", {
  model <- shrunk_model(
    c(
      two_factors, "x1 ~~ prior('normal(0.2, 0.5)')*x4",
      "x2 ~~ prior('shrink_t(4, 0.1)')*x5; x3 ~~ prior('shrink_t(4, 0.1)')*x6"
    ),
    cross_loadings = "horseshoe(0.2, 0.6)"
  )
  draws <- run_sampler(model, "auto", prisamp = TRUE, sample = 3000L)$draws
  withr::local_seed(1)
  n <- 1e5
  tau <- 0.2 * rcauchy(n)
  horseshoe <- function() rnorm(n, 0, ((tau * rcauchy(n))^-2 + 0.6^-2)^-0.5)
  sd <- abs(0.1 * rt(n, 4))
  pair <- cbind(rnorm(n, 0, sd), rnorm(n, 0, sd))
  pair <- pair[abs(pair[, 1]) < 1 & abs(pair[, 2]) < 1, ]
  cut_off <- rnorm(n, 0.2, 0.5)
  # A product's size shows that the two share a scale.
  cases <- list(
    list(abs(draws[, , "f=~x4"]), abs(horseshoe())),
    list(
      abs(draws[, , "f=~x5"] * draws[, , "g=~x1"]),
      abs(horseshoe() * horseshoe())
    ),
    list(
      abs(draws[, , "x2~~x5"] * draws[, , "x3~~x6"]), abs(pair[, 1] * pair[, 2])
    ),
    list(draws[, , "x1~~x4"], cut_off[abs(cut_off) < 1])
  )
  for (case in cases) {
    for (p in c(0.1, 0.5, 0.9)) {
      below <- (case[[1]] < quantile(case[[2]], p)) + 0
      expect_lt(abs(mean(below) - p), 4 * posterior::mcse_mean(below))
    }
  }
})

test_that("a summary lists a planted cross-loading first, and hides the rest", {
  data <- simulate_sem(c(
    "f =~ 1*x1 + 1*x2 + 1*x3 + 1*x4 + 0.6*x5; g =~ 1*x5 + 1*x6 + 1*x7 + 1*x8"
  ), 1000, seed = 1)
  fit <- short_fit(
    "f =~ x1 + x2 + x3 + x4; g =~ x5 + x6 + x7 + x8", data,
    std.lv = TRUE, cross_loadings = "horseshoe", sample = 200
  )
  result <- summary(fit)
  expect_identical(result$shrunk$name[result$shrunk$pulled], "f=~x5")
  expect_identical(result$shrunk$name[1], "f=~x5")
  text <- capture.output(result)
  expect_match(text, "1 of 8 have a 95% interval", all = FALSE)
  expect_false(any(grepl("horseshoe", text)))
  expect_identical(
    factor_scales(fit, c("f", "g")),
    list(f = paste0("x", 1:4), g = paste0("x", 5:8))
  )
  paths <- path_estimates(fit, 1L, 0.95, NULL)$name
  expect_identical(intersect(paths, result$shrunk$name), "f=~x5")
  expect_false(any(is_added(
    update(fit, cross_loadings = NULL, do.fit = FALSE)$table
  )))
})
