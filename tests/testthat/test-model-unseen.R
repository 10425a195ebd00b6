booklets <- local({
  data <- survey_data(60)[c(paste0("x", 1:6), "y", "group")]
  data[data$group == "north", c("x5", "x6")] <- NA
  data[data$group == "south", "x2"] <- NA
  data
})
six <- paste0("f =~ x", 1:6)
build <- function(text = six, ...) {
  ogive_model(
    text, booklets, paste0("x", 1:6), ...,
    group = "group", parameterization = "theta"
  )
}

test_that("tied booklets have the likelihood of one group with gaps", {
  tied <- expect_silent(build(group.equal = "all"))
  pooled <- ogive_model(six, booklets, TRUE)
  expect_equal(count_free(tied), count_free(pooled))
  each <- lapply(list(tied, pooled), function(model) {
    log_density(model, start_point(pooled), "cpu", seed = 1, samples = 2048)
  })
  expect_equal(each[[1]]$log_prior, each[[2]]$log_prior)
  expect_lt(abs(each[[1]]$log_lik - each[[2]]$log_lik), 4 * 2 * each[[1]]$se)
})

test_that("configural booklets have the density of their separate models", {
  expect_message(model <- build(), "f=~x5", class = "ogive_unseen_items")
  point <- start_point(model)
  later <- endsWith(names(point), ".g2")
  density <- function(model, par) {
    names(par) <- if (length(model$groups) > 1) names(par) else
      sub(".g2", "", names(par), fixed = TRUE)
    unlist(log_density(model, par, "cpu", seed = 1, samples = 2048)[1:2])
  }
  alone <- function(items, rows) ogive_model(six[items], booklets[rows, ], TRUE)
  expect_equal(
    density(model, point),
    density(alone(1:4, 1:60), point[!later]) +
      density(alone(-2, 61:120), point[later]),
    tolerance = 1e-4
  )
})

test_that("the first group to see an item is its reference", {
  model <- expect_no_warning(suppressMessages(
    build(group.equal = c("loadings", "thresholds"))
  ))
  free <- names(free_parameters(model))
  expect_true(all(c("x3~1.g2", "x5|t1.g2", "f=~x2") %in% free))
  expect_false(any(c("x5~1.g2", "x5~~x5.g2", "x2~1.g2") %in% free))
})

test_that("what needs a dropped parameter is refused", {
  needs <- "needs a variable that has no observed value in group 1"
  expect_refusal(build(c(six, "y ~ x5")), needs)
  expect_refusal(build(c(six, "f =~ c(a, b)*x5; d := a - b")), needs)
})

test_that("reports say nothing of a dropped item", {
  fit <- short_fit(suppressMessages(build()))
  for (rows in list(summary(fit)$estimates, standardized(fit, "irt"))) {
    names <- sub("^[ab]:", "", rows$name)
    expect_false(any(c("f=~x5", "x5|t1", "x2|t1.g2") %in% names))
    expect_true(all(c("f=~x5.g2", "x2|t1") %in% names))
  }
  expect_equal(nrow(tidy(fit)), nrow(standardized(fit)))
  covariances <- fitted(fit)$north$cov
  expect_equal(unname(is.na(covariances)), outer(1:6 > 4, 1:6 > 4, "|"))
  expect_true(all(is.na(model_matrices(fit, group = 2)$tau[, "x2|t1"])))
  replicate <- posterior_predict(fit, ndraws = 1, keep_missing = FALSE)[[1]]
  expect_equal(is.na(replicate[1:6]), is.na(booklets[1:6]), ignore_attr = TRUE)
  curves <- plot(fit, "curves", ndraws = 5)$data
  expect_setequal(curves$item[curves$group == "north"], paste0("x", 1:4))
  shares <- predict(fit, type = "probabilities", ndraws = 5)
  expect_equal(is.na(shares$x5[, 2]), booklets$group == "north")
  answered <- transform(booklets[1:2, ], x5 = 1)
  expect_message(scores <- predict(fit, answered), "count as missing: x5")
  expect_equal(scores, predict(fit, booklets[1:2, ]))
})
