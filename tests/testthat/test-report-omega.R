survey <- survey_data(400)
three_factors <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; h =~ x7 + x8 + x9"
items <- paste0("x", 1:9)

omegas <- function(...) {
  draws <- omega_reliability(..., summary = FALSE)
  stats::setNames(colMeans(draws), colnames(draws))
}

# semTools' omega of each factor's scale from that factor alone, in a row for
# each group. For a second-order model its older releases need the `higher`
# factors, and the newer the `composites`.
semtools_omegas <- function(fit, factors, score, higher = character(),
                            composites = NULL) {
  options <- if ("true" %in% names(formals(semTools::compRelSEM))) {
    list(W = composites, true = sapply(factors, list), simplify = -1L)
  } else {
    list(higher = higher)
  }
  theirs <- rlang::inject(semTools::compRelSEM(
    fit,
    obs.var = FALSE, ord.scale = score == "sum", !!!options
  ))
  as.data.frame(as.list(unclass(theirs)))[factors]
}

# `coefficients` names the one of ours to compare for each factor.
expect_semtools <- function(twins, coefficients, ...) {
  skip_if_not_installed("semTools")
  ours <- omegas(twins$fit, reverse = FALSE)
  factors <- names(coefficients)
  for (score in c("sum", if (!is.null(twins$delta)) "latent")) {
    fit <- twins$delta %||% twins$theta
    theirs <- semtools_omegas(fit, factors, score, ...)
    for (g in seq_along(twins$fit$model$groups)) {
      names <- paste0(factors, "_", coefficients, "_", score, group_suffix(g))
      gaps <- abs(ours[names] - unlist(theirs[g, ]))
      expect_figure(paste("omega,", score), gaps, 1e-4)
    }
  }
}

test_that("omega is semTools' in groups with a residual covariance", {
  syntax <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; x1 ~~ x2"
  expect_semtools(
    lavaan_twins(syntax, survey, items[1:6], group = "group", delta = syntax),
    c(f = "total", g = "total")
  )
})

test_that("omega is semTools' for a bifactor model", {
  syntax <- c(three_factors, paste("s =~", paste(items, collapse = " + ")))
  population <- simulate_sem(
    c(syntax, "s ~~ 0.7*s; f ~~ 0.5*f; g ~~ 0.4*g; h ~~ 0.6*h"), 1500,
    seed = 1
  )
  twins <- lavaan_twins(
    syntax, ordinalize(population, 3, seed = 1), items,
    orthogonal = TRUE, std.lv = TRUE, delta = syntax
  )
  expect_semtools(twins, c(s = "hierarchical", f = "hierarchical"))
  total <- semTools::reliability(twins$delta, what = "omega2", TRUE)
  expect_figure(
    "omega, total",
    abs(omegas(twins$fit)[["s_total_sum"]] - total[1, "total"]), 1e-4
  )
})

test_that("omega is semTools' for a second-order model of continuous items", {
  twins <- lavaan_twins(c(three_factors, "s =~ f + g + h"), survey, NULL)
  expect_semtools(
    twins, c(s = "hierarchical", f = "total"),
    higher = "s",
    composites = c(paste("s <~", items), "f <~ x1 + x2 + x3")
  )
  expect_named(omegas(twins$fit), c(
    "f_total_sum", "g_total_sum", "h_total_sum", "s_total_sum",
    "s_hierarchical_sum"
  ))
})

test_that("omega is the correlation of simulated parallel forms", {
  withr::local_seed(1)
  n <- 2e5
  model <- ogive_model(
    "s =~ f + g; f =~ a + b; g =~ c + y; s ~ u; a ~~ c; b ~ 0.5*1; g ~ -0.6*1",
    data.frame(a = 1:3, b = c(1, 2, 2), c = 1:3, y = 1:3, u = c(0, 1, 1)),
    c("a", "b", "c")
  )
  fit <- fit_at(model, c(
    "s=~g" = 0.8, "f=~b" = -1.4, "g=~y" = 0.5, "s~u" = 0.7, "a~~c" = 0.4,
    "s~~s" = 1, "f~~f" = 0.5, "g~~g" = 0.3, "y~~y" = 0.6, "y~1" = 3,
    "a|t1" = -0.5, "a|t2" = 1.5, "b|t1" = 0.8, "c|t1" = -2, "c|t2" = 0
  ))
  s <- 0.7 * rbinom(n, 1, 2 / 3) + rnorm(n)
  factors <- function() {
    list(f = s + sqrt(0.5) * rnorm(n), g = 0.8 * s - 0.6 + sqrt(0.3) * rnorm(n))
  }
  form <- function(x) {
    shared <- sqrt(0.4) * rnorm(n)
    own <- function() sqrt(0.6) * rnorm(n)
    findInterval(x$f + shared + own(), c(-0.5, 1.5)) -
      (0.5 - 1.4 * x$f + rnorm(n) > 0.8) +
      findInterval(x$g + shared + own(), c(-2, 0)) + 0.5 * x$g + own()
  }
  first <- factors()
  score <- form(first)
  simulated <- c(cor(score, form(first)), cor(score, form(factors())))
  ours <- omegas(fit, reverse = "b")[c("s_total_sum", "s_hierarchical_sum")]
  # Four standard errors of the simulation.
  expect_figure("omega, simulated", abs(ours - simulated), 0.006)
})

test_that("omega does not depend on the identification", {
  values <- suppressMessages(lapply(identified_three_ways(), omegas))
  expect_equal(values$marker, values$std_lv)
  expect_equal(values$reversed_marker, values$std_lv)
  expect_gt(values$marker[["f_total_latent"]], values$marker[["f_total_sum"]])
})

test_that("omega stays within its bounds under the prior", {
  fit <- short_fit(
    "f =~ x1 + x2 + x3 + x4; g =~ x3 + x4 + y; x1 ~~ x2", survey[1:50, ],
    items[1:4],
    prisamp = TRUE, burnin = 50
  )
  draws <- unclass(omega_reliability(fit, reverse = FALSE, summary = FALSE))
  # Clamping would leave values on the bounds.
  expect_true(all(draws > 0 & draws < 1))
  expect_true(all(
    draws[, "g_hierarchical_latent"] <= draws[, "g_total_latent"]
  ))

  scales <- key_scales(fit, read_scales(fit, NULL), FALSE)
  alone <- group_omegas(fit$model, rbind(free_draws(fit)[7, ]), 1, scales)
  expect_equal(c(alone), draws[7, ], ignore_attr = TRUE)

  table <- omega_reliability(fit, reverse = "x2", level = 0.5)
  expect_equal(
    as.list(table[2, 1:6]),
    list(
      scale = "f", group = 1L, coefficient = "total", score = "latent",
      items = 4L, reversed = "x2"
    )
  )
  expect_equal(table$upper[5], unname(quantile(draws[, "g_total_sum"], 0.75)))
})

test_that("a factor that the others determine adds nothing", {
  same <- ogive_model(
    "f =~ x1 + x2; g =~ 1*x3 + 1*x4; g ~ 1*f; g ~~ 0*g", survey, TRUE
  )
  one <- ogive_model("f =~ x1 + x2 + 1*x3 + 1*x4", survey, TRUE)
  both <- list(all = items[1:4])
  expect_equal(
    omegas(fit_at(same, start_of(one)), scales = both),
    omegas(fit_at(one), scales = both)
  )
})

test_that("a sum that nobody has gets no omega, unless it is asked for", {
  syntax <- "f =~ x1 + x2 + x3 + x4; g =~ x5 + x6 + x7"
  whole <- fit_at(ogive_model(syntax, survey, TRUE))
  lacking <- function(first, last) {
    fit <- whole
    fit$model$responses[first, "x1"] <- NA
    fit$model$responses[last, "x4"] <- NA
    fit
  }
  expect_told <- function(code, pattern) {
    withr::local_options(cli.condition_width = Inf)
    expect_warning(code, pattern, class = "ogive_incomplete_scale")
  }
  expected <- omegas(whole)

  booklets <- lacking(1:500, 501:800)
  expect_told(found <- omegas(booklets), "nobody has.*set is x2, x3, x4")
  expect_equal(found, replace(expected, "f_total_sum", NA))
  expect_told(table <- omega_reliability(booklets), "nobody has")
  expect_equal(table$estimate, unname(found))
  form <- list(form = items[2:4])
  expect_told(omegas(booklets, scales = list(f = items[1:4])), "0 of 800")
  expect_equal(
    expect_silent(omegas(booklets, scales = form)), omegas(whole, scales = form)
  )

  expect_told(found <- omegas(lacking(1:400, 401:797)), "3 of 800 persons")
  expect_equal(found, expected)
  expect_equal(expect_silent(omegas(lacking(1:40, 41:80))), expected)
})

test_that("a scale has no omega in a group that never saw one of its items", {
  fit <- fit_at(
    ogive_model("f =~ x1 + x2 + x3 + x4", survey, TRUE, group = "group")
  )
  expected <- omegas(fit)
  fit$model$responses[fit$model$group == 2, "x4"] <- NA
  for (scales in list(NULL, list(f = items[1:4]))) {
    expect_warning(
      found <- omegas(fit, scales = scales), "south.*x4",
      class = "ogive_incomplete_scale"
    )
    expect_equal(found, replace(expected, 3:4, NA))
  }
})
