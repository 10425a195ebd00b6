two_factors <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6"

# Turns draws that lie around mirror images of one point, checks that they mean
# the same and keep their ties, and returns the loadings that then keep a sign.
steady_loadings <- function(syntax, ..., weak = NULL) {
  model <- suppressWarnings(
    ogive_model(syntax, survey_data(), TRUE, std.lv = TRUE, ...)
  )
  table <- model$table
  free <- table$parameter > 0
  withr::local_seed(1)
  draws <- matrix(stats::rnorm(40 * max(table$parameter), 0.6, 0.05), 40)
  draws <- draws[, table$parameter[free]]
  colnames(draws) <- table$name[free]
  draws[, weak] <- draws[, weak] - 0.6
  for (reflection in model_reflections(model, pinned_by_value(table))) {
    at <- cumsum(free)[reflection$rows]
    draws[, at] <- draws[, at] * sample(c(-1, 1), 40, TRUE)
  }
  reflected <- reflect_draws(model, draws)
  moments <- function(draws) {
    lapply(seq_along(model$groups), function(g) {
      apply(draws, 1, function(draw) {
        unlist(dense_moments(model, replace(table$value, free, draw), g)[1:2])
      })
    })
  }
  testthat::expect_equal(moments(reflected), moments(draws))
  first <- match(table$parameter[free], table$parameter[free])
  testthat::expect_equal(unname(reflected[, first]), unname(reflected))
  testthat::expect_identical(reflect_draws(model, reflected), reflected)
  table$name[free][colSums(reflected < 0) == 0 & table$op[free] == "=~"]
}

all_six <- paste0(rep(c("f", "g"), each = 3), "=~x", 1:6)

test_that("each factor is turned one way, with its mean", {
  expect_equal(steady_loadings(c(two_factors, "f ~ 1; g ~ 1")), all_six)
  expect_equal(steady_loadings("f =~ 0*x1 + x2 + x3"), all_six[2:3])
})

test_that("a weak first item scrambles nothing", {
  expect_equal(steady_loadings(two_factors, weak = "f=~x1"), all_six[-1])
})

test_that("the first item that clearly loads is positive, whatever its unit", {
  data <- transform(survey_data(), x1 = 1000 * x1)
  model <- ogive_model("f =~ x1 + x2 + x3 + x4", data, std.lv = TRUE)
  withr::local_seed(1)
  draws <- matrix(abs(start_point(model)), 200, 12, TRUE)
  draws[, 1:4] <- rnorm(800, rep(c(0, -0.2, 0.8, 0.8), each = 200), 0.03)
  draws[, 1] <- 3000 * draws[, 1]
  turned <- reflect_draws(model, draws)
  expect_equal(turned[, 1:4], -draws[, 1:4])
})

test_that("paths and second-order loadings follow their factors", {
  expect_equal(
    steady_loadings(
      c("s =~ f + g + x7", two_factors, "s ~ u; x8 ~ g"),
      fixed.x = FALSE
    ),
    c("s=~f", "s=~g", "s=~x7", all_six)
  )
})

test_that("groups turn apart, unless loadings link them", {
  both <- c(outer(all_six, c("", ".g2"), paste0))
  count <- function(...) {
    length(model_reflections(ogive_model(
      two_factors, survey_data(), TRUE,
      std.lv = TRUE, group = "group", ...
    )))
  }
  scalar <- c("thresholds", "loadings", "intercepts")
  expect_equal(steady_loadings(two_factors, group = "group"), both)
  expect_equal(
    steady_loadings(two_factors, group = "group", group.equal = scalar), both
  )
  expect_equal(count(), 4)
  expect_equal(count(group.equal = scalar), 2)
  expect_equal(count(group.equal = "loadings", wiggle = "loadings"), 2)
})

# The factors that each reflection turns, as text.
turning <- function(syntax, ...) {
  model <- suppressWarnings(
    ogive_model(syntax, survey_data(), TRUE, std.lv = TRUE, ...)
  )
  vapply(model_reflections(model), function(reflection) {
    paste(model$variables$name[reflection$factors], collapse = "")
  }, "")
}

test_that("factors linked by a tie or a fixed covariance turn as a block", {
  expect_equal(turning("f =~ x1 + a*x2; g =~ x4 + a*x5"), "fg")
  expect_equal(turning(c(two_factors, "f ~~ 0.3*g")), "fg")
})

test_that("a sign that a fixed value or a prior decides is left alone", {
  with_prior <- function(template, prior) {
    turning(c(two_factors, sprintf(template, sprintf("prior('%s')", prior))))
  }
  expect_equal(turning("f =~ x1 + 1*x2; g =~ x4 + x5"), "g")
  for (prior in c("lognormal(0,1)", "normal(1,1)", "student_t(3,-1,1)")) {
    expect_equal(with_prior("f =~ %s*x2", prior), "g")
  }
  expect_equal(with_prior("f =~ %s*x2", "normal(0,1)"), c("f", "g"))
  expect_equal(with_prior("f ~ %s*1", "normal(1,1)"), "g")
  expect_equal(with_prior("f ~ %s*g", "normal(0.5,1)"), "fg")
  expect_equal(with_prior("f ~~ %s*g", "beta(5,2)"), "fg")
  expect_equal(with_prior("f ~~ %s*g", "beta(2,2)"), c("f", "g"))
  expect_length(turning("x1 ~~ x2"), 0)
})

test_that("a variance that the syntax fixes does what std.lv does", {
  model <- ogive_model("f =~ NA*x1 + x2 + x3; f ~~ 1*f", survey_data(), TRUE)
  draws <- rbind(start_point(model), start_point(model))
  mirrored <- draws
  mirrored[2, 1:3] <- -draws[2, 1:3]
  expect_identical(reflect_draws(model, mirrored), draws)
  marked <- ogive_model("f =~ x1 + x2 + x3", survey_data(), TRUE)
  expect_length(model_reflections(marked), 0)
})

weak_first <- function() {
  data <- simulate_sem(
    "a =~ 0.02*x1 + x2 + x3 + x4; b =~ x5 + x6 + x7; a ~~ 0.6*b", 300,
    seed = 1
  )
  ordinalize(data, 5, seed = 1)
}
weak_syntax <- "a =~ x1 + x2 + x3 + x4; b =~ x5 + x6 + x7"

test_that("a weak first item leaves a fit's correlation whole", {
  fit <- function(...) {
    short_fit(weak_syntax, weak_first(), TRUE, sample = 150, ...)
  }
  marked <- fit(dp = "neutral")
  expect_match(attr(marked, "warnings")$ogive_weak_marker, "item is the cause")
  expect_null(attr(marked, "warnings")$ogive_modes)
  expect_setequal(sign(marked$draws[, , "a=~x2"]), c(-1, 1))
  expect_message(coef(marked), "a=~x2", class = "ogive_medians")
  for (each in list(fit(std.lv = TRUE), marked)) {
    draws <- standardized(each, summary = FALSE)
    expect_gt(min(draws[, c("a~~b", "a=~x2")]), 0.3)
    expect_lt(min(draws[, "a=~x1"]), 0)
    irt <- standardized(each, "irt", summary = FALSE)
    expect_gt(min(irt[, "a:a=~x2"]), 0.3)
  }
})

# A fit as format 1 had it: no modes, and folded on the first loading.
in_format_1 <- function(fit) {
  fit$format_version <- 1L
  fit$modes <- fit$tuning$transition <- NULL
  free <- cumsum(fit$model$table$parameter > 0)
  folds <- model_reflections(fit$model, pinned_by_value(fit$model$table))
  for (fold in folds) {
    at <- free[fold$rows]
    fit$draws[, , at] <- fit$draws[, , at] * c(sign(fit$draws[, , at[1]]))
  }
  fit
}

test_that("extending a fit of format 1 turns all its draws, and says so", {
  data <- weak_first()
  data$x5 <- -as.integer(data$x5)
  signed <- "b =~ x5 + prior('normal(1,.5)')*x6 + x7"
  for (syntax in c(weak_syntax, signed)) {
    fit <- function(sample) {
      short_fit(syntax, data, TRUE, std.lv = TRUE, sample = sample)
    }
    expect_message(
      longer <- suppressWarnings(
        extend_fit(in_format_1(fit(30)), 10, cores = 1)
      ),
      "earlier draws, signs have",
      class = "ogive_turned_draws"
    )
    expect_identical(longer$draws[1:30, , ], fit(30)$draws[1:30, , ])
  }
  expect_true(all(longer$draws[, , "b=~x5"] < 0))
  expect_silent(suppressWarnings(extend_fit(longer, 5, cores = 1)))
})
