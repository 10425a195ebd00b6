for (factors in 1:2) {
  test_that(paste("scores match a grid of", factors, "factors"), {
    fit <- grid_fit(factors)
    exact <- grid_mean(fit, function(grid) cbind(grid$nodes, grid$nodes^2))
    mean <- exact[, 1:factors]
    sd <- sqrt(exact[, -(1:factors)] - mean^2)
    scores <- predict(fit, cores = 1)
    expect_identical(colnames(scores), c("f", "g")[1:factors])
    expect_figure("scores, in posterior SDs", abs(c(scores - mean) / sd), 0.03)

    # The same draws five times over leave less Monte Carlo error.
    fit$draws <- fit$draws[rep(1:100, 5), , , drop = FALSE]
    intervals <- predict(fit, type = "intervals", level = 0.8, cores = 1)
    expect_lt(max(abs(intervals[, , "estimate"] - mean) / sd), 0.03)
    expect_figure("scores' SDs", abs(intervals[, , "sd"] / sd - 1), 0.1)
    width <- intervals[, , "upper"] - intervals[, , "lower"]
    expect_lt(max(abs(width / (2 * qnorm(0.9) * sd) - 1)), 0.15)
  })
}

test_that("probabilities match the grid, for missing and observed answers", {
  fit <- grid_fit(1)
  exact <- grid_mean(fit, function(grid) grid$categories[[1]])
  fit$draws <- fit$draws[rep(1:100, 5), , , drop = FALSE]
  found <- predict(fit, type = "probabilities", cores = 1)
  expect_figure("category probabilities", abs(found$x1 - exact), 0.03)
  expect_identical(colnames(found$x2), c("FALSE", "TRUE"))
})

test_that("plausible values have the posterior's spread, and are independent", {
  fit <- grid_fit(2)
  exact <- grid_mean(fit, function(grid) cbind(grid$nodes, grid$nodes^2))
  drawn <- simplify2array(predict(fit, NULL, "plausible", ndraws = 200))
  z <- (drawn - c(exact[, 1:2])) / c(sqrt(exact[, 3:4] - exact[, 1:2]^2))
  expect_lt(abs(mean(z)), 0.02)
  expect_lt(abs(sd(z) - 1), 0.02)
  # The first two persons gave the same answers.
  expect_lt(abs(cor(z[1, 1, ], z[2, 1, ])), 0.3)
})

test_that("continuous answers give the regression scores of all factors", {
  data <- survey_data(20)
  model <- ogive_model(
    "f =~ x1 + x2 + x3; g =~ x4 + x5; h =~ x7; top =~ f + g + h; f ~ u", data,
    group = "group"
  )
  exact <- t(vapply(seq_len(40), function(i) {
    view <- person_view(model, start_point(model), i)
    pull <- solve(view$covariance[view$items, view$items], view$lower)
    (view$mean + view$covariance[, view$items] %*% pull)[8:11]
  }, numeric(4)))
  scores <- predict(still_fit(model, 3), cores = 1)
  expect_equal(unname(scores), exact, tolerance = 1e-8)
})

test_that("a person's results are the same alone and among others", {
  fit <- survey_fit()
  data <- decode_rows(fit$model)
  for (type in c("scores", "intervals", "probabilities")) {
    flat <- function(newdata) {
      x <- predict(fit, newdata, type, ndraws = 20, cores = 1)
      if (is.list(x)) do.call(cbind, x) else matrix(x, nrow(x))
    }
    all <- flat(NULL)
    expect_identical(nrow(all), 120L)
    for (rows in list(100, 120:1)) {
      expect_equal(flat(data[rows, ]), all[rows, , drop = FALSE])
    }
  }
})

test_that("imputations keep the answers and follow the probabilities", {
  fit <- grid_fit(1)
  data <- decode_rows(fit$model)
  imputed <- predict(fit, type = "imputed", ndraws = 200, cores = 1)
  expect_false(anyNA(imputed[[1]]))
  expect_identical(replace(imputed[[1]], is.na(data), NA), data)
  exact <- grid_mean(fit, function(grid) grid$categories[[1]])[5:20, ]
  drawn <- sapply(imputed, function(x) x$x1[5:20])
  shares <- sapply(1:3, function(k) rowMeans(drawn == k))
  expect_lt(max(abs(shares - exact) / sqrt(exact * (1 - exact) / 200)), 4)
})

test_that("a residual covariance informs a missing answer", {
  skip_if_not_installed("mvtnorm")
  data <- data.frame(a = c(0, 1, 1, 0), b = c(0, 1, 0, 1))
  model <- ogive_model("a ~~ start(0.8)*b", data, TRUE)
  found <- predict(
    still_fit(model), data.frame(a = 1, b = NA), "probabilities",
    cores = 1
  )
  exact <- 2 * mvtnorm::pmvnorm(c(0, 0), corr = matrix(c(1, 0.8, 0.8, 1), 2))
  expect_lt(abs(found$b[, "1"] - exact), 0.02)
  expect_refusal(predict(still_fit(model)), "no latent variable")
})

test_that("a seed fixes the draws and leaves R's generator alone", {
  withr::local_seed(1)
  before <- .Random.seed
  drawn <- function(seed) predict(grid_fit(1), NULL, "plausible", seed = seed)
  expect_identical(drawn(2), drawn(2))
  expect_false(identical(drawn(2), drawn(3)))
  expect_identical(.Random.seed, before)
})

test_that("bad arguments are named", {
  fit <- grid_fit(1)
  expect_refusal(predict(fit, type = "lv"), "\"scores\"")
  expect_refusal(predict(fit, new_data = 1), "newdata")
  expect_refusal(predict(fit, NULL, "intervals", ndraws = 1), "more than one")
  continuous <- still_fit(ogive_model("y ~~ z", survey_data(10)))
  expect_refusal(predict(continuous, NULL, "probabilities"), "no ordinal item")
})

# What a function makes of each draw's latent responses, person by person. It
# takes the group's moments, the answers, and the predictors of the weights from
# the sampled and from the expected responses.
slow_predictions <- function(fit, f) {
  model <- fit$model
  draws <- spaced_draws(fit, 5)
  items <- item_columns(model)
  parts <- c(score_parts, "total", "residual", "thresholds")
  solutions <- group_solutions(model, parts)
  at_draw <- function(i, sampled, expected) {
    moments <- lapply(solutions, function(solve) solve(draws[i, ]))
    t(sapply(seq_along(model$group), function(person) {
      own <- moments[[model$group[person]]]
      x <- c(1, model$responses[person, covariate_columns(model)])
      mean <- drop(x %*% mean_weights(own, items))
      f(
        own, model$responses[person, ], c(x, sampled[person, ] - mean),
        c(x, expected[person, ] - mean)
      )
    }))
  }
  found <- map_responses(
    model, draws, at_draw, 1L, choose_hardware(),
    common = TRUE
  )
  unname(Reduce(`+`, found)) / 5
}

test_that("the compiled summaries are those of the latent responses", {
  data <- survey_data(40)[c(rbind(1:40, 41:80)), ]
  data$x1[1:9] <- data$y[7:12] <- NA
  model <- suppressWarnings(ogive_model(
    "f =~ x1 + x2 + y; g =~ x4 + x5 + x6; f ~ u", data, c("x1", "x2", "x5"),
    group = "group", allow_constant = TRUE
  ))
  fit <- still_fit(model, 5)
  fit$draws <- fit$draws * (1 + 1:5 / 20)
  fast <- function(type, ...) predict(fit, NULL, type, seed = 1, ...)
  scores <- slow_predictions(fit, function(own, answers, sampled, expected) {
    expected %*% given_responses(model, own)$weights
  })
  expect_equal(unname(fast("scores", cores = 1)), scores)
  expect_equal(unname(fast("intervals", cores = 1)[, , "estimate"]), scores)
  chances <- slow_predictions(fit, function(own, answers, sampled, expected) {
    answer <- answer_distribution(model, own)
    at <- 1:3 + 3 * is.na(answers[names(model$codes)])
    unlist(Map(
      probit_family$probabilities, (sampled %*% answer$weights)[at],
      answer$sd[at], own$thresholds
    ))
  })
  found <- unname(do.call(cbind, fast("probabilities", cores = 1)))
  expect_lt(max(abs(found / chances - 1)), 1e-8)

  types <- c("scores", "intervals", "probabilities")
  one <- lapply(types, fast, device = "cpu", cores = 1)
  expect_identical(lapply(types, fast, device = "cpu", cores = 2), one)
  skip_without_opencl()
  expect_equal(fast("intervals", device = "opencl", cores = 1), one[[2]])
})
