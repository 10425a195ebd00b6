# Three strong items and seven weaker ones, which the principal axis follows.
two_clusters <- function(seed, strong = 0.88, ...) {
  withr::with_seed(seed, cluster_data(500, c(3, 7), c(strong, 0.62), 0.3, ...))
}
items <- paste0("x", 1:10)

sizes_of <- function(fit, names = paste0("f=~", items)) {
  unname(abs(colMeans(standardized(fit, summary = FALSE)[, names])))
}

test_that("the higher mode is sampled, under any identification and order", {
  data <- two_clusters(1)
  high <- factanal_from(data, items[1:3])
  expect_gt(high$log_lik, factanal_from(data, items[4:10])$log_lik + 30)
  fits <- list(
    short_fit(on_one_factor(items), data, std.lv = TRUE),
    short_fit(on_one_factor(rev(items)), data, dp = "neutral"),
    short_fit(on_one_factor(items[c(2, 4:10, 1, 3)]), data)
  )
  for (fit in fits) {
    expect_lt(max(abs(sizes_of(fit) - high$loadings)), 0.04)
    expect_null(attr(fit, "warnings")$ogive_modes)
  }
})

test_that("so it is for ordinal items, under each method and device", {
  data <- two_clusters(1, strong = 0.92, categories = 5)
  for (method in estimators) {
    fit <- short_fit(
      on_one_factor(items), data, TRUE,
      std.lv = TRUE, chains = 1, burnin = 30, control = list(method = method)
    )
    expect_gt(min(sizes_of(fit)[1:3]), 0.8)
  }
  skip_without_opencl()
  fit$settings$method <- "scores"
  found <- lapply(c("cpu", "opencl"), function(device) {
    explore_starts(fit$model, NULL, function(starts) {
      climb_from(
        starts, fit$model, engine_input(fit$model), fit$settings,
        choose_hardware(device)
      )
    })[c("points", "height")]
  })
  expect_gt(diff(range(found[[2]]$height)), 20)
  expect_equal(found[[1]], found[[2]], tolerance = 1e-4)
})

test_that("each factor and each group finds its own mode", {
  first <- two_clusters(1)
  other <- two_clusters(2, strong = 0.7)
  data <- rbind(cbind(first, y = other), cbind(other, y = first))
  data$site <- rep(1:2, each = 500)
  fit <- short_fit(
    c(on_one_factor(items), on_one_factor(paste0("y.", items), "g")), data,
    group = "site", std.lv = TRUE, chains = 1
  )
  sizes <- sizes_of(fit, c("f=~x1", "g=~y.x1.g2", "f=~x1.g2", "g=~y.x1"))
  expect_equal(sizes > 0.6, c(TRUE, TRUE, FALSE, FALSE))
})

test_that("groups with tied loadings find it together", {
  data <- cbind(two_clusters(1), site = 1:2)
  fit <- short_fit(
    on_one_factor(items), data,
    group = "site", group.equal = "loadings", dp = "neutral", chains = 1
  )
  expect_gt(min(sizes_of(fit, c("f=~x1", "f=~x1.g2"))), 0.8)
})

test_that("a second mode that matters is described, and can be sampled", {
  # Swapping the clusters in a copy of the data makes the modes equal.
  half <- withr::with_seed(1, cluster_data(200, c(4, 4), 0.8, 0.2))
  data <- rbind(half, setNames(half[c(5:8, 1:4)], names(half)))
  fit <- short_fit(on_one_factor(names(data)), data, dp = "neutral")
  expect_equal(fit$modes$share, c(0.5, 0.5), tolerance = 0.1)
  expect_match(
    attr(fit, "warnings")$ogive_modes,
    "second mode.*about [45]\\d%.* 0% of the draws.*f=~x\\d 0\\.\\d\\d and 0\\."
  )
  expect_output(print(fit), "Mass of another mode +[45]\\d%")
  other <- short_fit(fit$model, inits = fit$modes$estimates[2, ])
  follows <- function(fit) sizes_of(fit, c("f=~x1", "f=~x5")) > 0.6
  expect_equal(follows(other), !follows(fit))
  expect_warning(
    suppressWarnings(
      extend_fit(fit, 5, cores = 1),
      classes = c("ogive_rhat", "ogive_low_ess", "ogive_weak_marker")
    ),
    class = "ogive_modes"
  )
})

test_that("a better fit that the priors outweigh is named", {
  # Wide priors favour the mode at which the marker is weak.
  half <- withr::with_seed(1, cluster_data(200, c(6, 6), 0.8, 0.2))
  data <- rbind(half, setNames(half[c(7:12, 1:6)], names(half)))
  fit <- short_fit(on_one_factor(names(data)), data)
  expect_lt(sizes_of(fit, "f=~x1"), 0.4)
  expect_match(
    attr(fit, "warnings")$ogive_modes, "fits the data better.*neutral"
  )
})

test_that("inits are honoured, and a higher mode is then named", {
  data <- two_clusters(1)
  model <- ogive_model(on_one_factor(items), data, std.lv = TRUE)
  fit <- short_fit(model, inits = start_point(model))
  low <- factanal_from(data, items[4:10])
  expect_lt(max(abs(sizes_of(fit) - low$loadings)), 0.04)
  expect_match(attr(fit, "warnings")$ogive_modes, "lower mode.*over 99%")

  fit$format_version <- 1L
  fit$modes <- fit$tuning$transition <- NULL
  fit$settings$inits <- matrix(0, 1, 0)
  expect_warning(
    suppressWarnings(
      extend_fit(fit, 5, cores = 1),
      classes = c("ogive_rhat", "ogive_low_ess")
    ),
    "lower mode"
  )
})

test_that("a chain starts at its inits, in any coordinates", {
  for (dp in c("blavaan", "neutral")) {
    model <- ogive_model(
      "f =~ x1 + x2 + x3 + y; z ~ f + u", survey_data(), paste0("x", 1:3),
      dp = dp
    )
    inits <- 1.2 * start_point(model)
    settings <- short_fit(model, inits = inits, burnin = 0, sample = 1)$settings
    # With no time to sample, a run ends at its first saved state.
    settings[c("seconds", "origin")] <- list(0, NULL)
    cpu <- choose_hardware("cpu")
    state <- cpp_sample(
      engine_input(model), cpu, settings, NULL, function(fraction) TRUE
    )$state
    x <- state$centre + state$roots[[1]] %*% state$chains[[1]]$position
    at <- function(x) {
      probe_density(model, cpu, offsets = x, coordinates = "standardized")
    }
    expect_equal(c(at(x - at(0 * x)$start)$parameters), unname(inits))
  }
})

test_that("priors that tell the signs apart decide them", {
  data <- simulate_sem("f =~ -1*x1 + x2 + x3 + x4; g =~ x5 + x6 + x7
                        f ~~ 0.6*g", 300, seed = 1)
  signs <- function(...) {
    syntax <- c("f =~ x1 + x2 + x3 + x4; g =~ x5 + x6 + x7", ...)
    fit <- short_fit(syntax, data, std.lv = TRUE, chains = 1)
    unname(sign(coef(fit)[c("f=~x1", "g=~x5")]))
  }
  expect_equal(signs(), c(1, 1))
  expect_equal(signs("f =~ prior('normal(1,.5)')*x2"), c(-1, 1))
  expect_equal(signs("f ~~ prior('beta(20,4)')*g"), c(1, -1))
  expect_equal(signs("f ~~ 0.6*g"), c(1, -1))
  expect_equal(signs("g ~ prior('normal(0.6,.2)')*f"), c(1, -1))
})

test_that("real items in a wrong model give one answer in any order", {
  skip_if_not_installed("psych")
  data <- stats::na.omit(psych::bfi[1:600, 1:25])
  orders <- list(1:25, 25:1, c(16:20, 1:15, 21:25))
  best <- lapply(c("A", "C", "E", "N", "O"), function(trait) {
    factanal_from(data, paste0(trait, 1:5))
  })
  best <- best[[which.max(vapply(best, `[[`, 0, "log_lik"))]]
  for (order in orders) {
    fit <- short_fit(
      on_one_factor(names(data)[order]), data,
      dp = "neutral", chains = 1, sample = 100
    )
    found <- sizes_of(fit, paste0("f=~", names(data)))
    expect_lt(max(abs(found - best$loadings)), 0.04)
  }
})
