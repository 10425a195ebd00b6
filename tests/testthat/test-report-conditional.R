covariate_data <- function() {
  population <- "f =~ x1 + x2 + x3 + y; f ~ 0.5*u"
  data <- simulate_sem(population, c(a = 60, b = 60), seed = 1)
  data[1:3] <- lapply(data[1:3], function(x) 10 * findInterval(x, c(-0.5, 0.7)))
  data$site <- factor(rep_len(c("east", "north", "west", "west"), 120))
  data$old <- rep_len(c(TRUE, FALSE, FALSE), 120)
  data
}

covariate_fit <- function(paths, data = covariate_data(), ...) {
  suppressMessages(short_fit(
    c("f =~ x1 + x2 + x3 + y", paths), data, c("x1", "x2", "x3"), ...,
    chains = 1, burnin = 0, sample = 4
  ))
}

# The draws of x2's probabilities, given the factor's mean and variance.
x2_chances <- function(draws, mean, variance, shift = 0) {
  slope <- draws[, "f=~x2"]
  below <- stats::pnorm(
    (draws[, c("x2|t1", "x2|t2")] - slope * mean - shift) /
      sqrt(1 + slope^2 * variance)
  )
  unname(cbind(below, 1) - cbind(0, below))
}

draws_of <- function(fit, ..., items = "x2") {
  c(conditional_probabilities(fit, ..., items = items, summary = FALSE))
}

site_fit <- covariate_fit("f ~ site + u + old + site:u; x2 ~ u")

test_that("a covariate acts through its contrasts, products and all paths", {
  data <- covariate_data()
  fit <- site_fit
  d <- as.matrix(fit)
  expected <- function(north, west, u, old) {
    mean <- d[, "f~u"] * u + d[, "f~old"] * old +
      north * (d[, "f~sitenorth"] + d[, "f~sitenorth:u"] * u) +
      west * (d[, "f~sitewest"] + d[, "f~sitewest:u"] * u)
    x2_chances(d, mean, d[, "f~~f"], d[, "x2~u"] * u)
  }
  expect_equal(draws_of(fit, "u", 2), c(expected(1 / 4, 1 / 2, 2, 1 / 3)))
  expect_equal(
    draws_of(fit, "site", "west", at = list(old = TRUE)),
    c(expected(0, 1, mean(data$u), 1))
  )
  change <- expected(1, 0, -1, 0) - expected(0, 0, -1, 0)
  at <- list(u = -1, old = FALSE)
  expect_equal(
    draws_of(fit, "site", c("east", "north"), at = at, contrast = TRUE),
    c(change)
  )
  means <- conditional_probabilities(
    fit, "site",
    at = at, type = "mean", contrast = TRUE
  )
  expect_equal(as.character(means$value), rep(c("north", "west"), 4))
  expect_equal(
    means$estimate[means$name == "x2|site=north"], mean(change %*% c(0, 10, 20))
  )
  expect_output(print(means), "change from site = east, by site, at u = -1")
})

test_that("modelled, imputed and standardized covariates keep their units", {
  data <- covariate_data()
  other <- transform(data, u = u + 0.1)
  fits <- list(
    covariate_fit("f ~ u", transform(data, u = replace(u, 1:9, NA))),
    covariate_fit("f ~ u", list(data, other)),
    covariate_fit("f ~ u", std.ov = TRUE)
  )
  u <- c(2, 2, (2 - mean(data$u)) / stats::sd(data$u))
  for (k in 1:3) {
    d <- as.matrix(fits[[k]])
    mean <- d[, "f~u"] * u[k]
    expected <- x2_chances(d, mean, d[, "f~~f"])
    expect_equal(draws_of(fits[[k]], "u", 2), c(expected))
  }
  expect_equal(
    draws_of(fits[[3]], "u", 2, type = "mean", items = "y"),
    mean(data$y) + stats::sd(data$y) * (d[, "y~1"] + d[, "f=~y"] * mean)
  )
})

test_that("a factor is in the first group's standard deviations", {
  fit <- kind_fit("groups")
  d <- as.matrix(fit)
  expect_equal(
    draws_of(fit, "f", 1.5, groups = "a"),
    c(x2_chances(d, 1.5 * sqrt(d[, "f~~f"]), 0))
  )
  skip_if_not_installed("ggplot2")
  for (kind in c("delta", "bifactor", "covariates")) {
    fit <- kind_fit(kind)
    curves <- plot(fit, "curves", items = "x1", factors = "f", ndraws = 3)$data
    found <- conditional_probabilities(fit, "f", 3, items = "x1", ndraws = 3)
    expected <- curves$estimate[curves$value == 3]
    expect_equal(found$estimate, expected, label = kind)
  }
})

test_that("a model without free parameters gives its own probabilities", {
  fit <- suppressMessages(short_fit(
    "f =~ 2*x1; f ~~ 0.5*f; f ~ 0.3*u; x1 | -1*t1 + 1*t2; x1 ~~ 1*x1",
    covariate_data(), "x1"
  ))
  expect_equal(
    conditional_probabilities(fit, "u", 1, ndraws = 2)$estimate,
    diff(stats::pnorm(c(-Inf, -1, 1, Inf), 0.6, sqrt(3)))
  )
  expect_refusal(latent_means(fit), "fixes it")
})

test_that("a group has no rows for an item that it never saw", {
  data <- covariate_data()
  data$x3[data$group == "b"] <- NA
  fit <- covariate_fit("f ~ u", data, group = "group")
  found <- conditional_probabilities(fit, "u")
  expect_equal(unique(found$item[found$group == "b"]), c("x1", "x2"))
  expect_refusal(draws_of(fit, "u", items = "x3", groups = 2), "never saw")
  skip_if_not_installed("ggplot2")
  paths <- plot(fit, "paths")$data
  expect_equal(paths$group[paths$to == "x3"], 1)
})

test_that("every kind of model has probabilities that sum to 1", {
  for (kind in setdiff(names(model_kinds), "continuous")) {
    predictor <- switch(kind,
      no_factor = ,
      missing_covariates = "u",
      growth = "s",
      "f"
    )
    found <- conditional_probabilities(kind_fit(kind), predictor, ndraws = 2)
    sums <- rowsum(found$estimate, paste(found$item, found$group, found$value))
    expect_equal(range(sums), c(1, 1), label = kind)
  }
})

test_that("what cannot be set is refused", {
  ask <- function(...) conditional_probabilities(site_fit, ...)
  expect_refusal(ask(), "Choose from f, site, u, old")
  expect_refusal(ask("sitewest"), "Choose from")
  expect_refusal(ask("site", "south"), "among east, north, west")
  expect_refusal(ask("u", NA), "finite")
  expect_refusal(ask("u", at = list(u = 1)), "other than")
  expect_refusal(ask("u", 1, contrast = TRUE), "two")
  expect_refusal(ask("u", items = "y"), "type = \"mean\"")
  moderated <- covariate_fit("y ~ u; x1 ~ y:u")
  expect_refusal(conditional_probabilities(moderated, "u"), "multiplies")
})

test_that("the plots draw the table's numbers", {
  skip_if_not_installed("ggplot2")
  tables <- list(
    conditional_probabilities(site_fit, "u", items = "x1"),
    conditional_probabilities(site_fit, "old", type = "mean", contrast = TRUE)
  )
  for (table in tables) {
    drawn <- ggplot2::layer_data(plot(table))
    expect_equal(sort(drawn$ymin), sort(table$lower))
  }
  expect_refusal(plot(table["estimate"]), "all of the table's columns")
})
