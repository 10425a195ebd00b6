align <- function(fit, ...) align_groups(fit, ..., cores = 1)

flagged <- function(aligned) {
  rows <- aligned$parameters[abs(aligned$parameters$estimate) > 0.05, ]
  testthat::expect_true(all(rows$differs))
  paste(rows$parameter, rows$group)
}

expect_truth <- function(aligned, groups = 1:4) {
  for (quantity in c("mean", "sd")) {
    errors <- aligned_estimates(aligned, quantity) - aligned_truth[[quantity]]
    testthat::expect_lt(max(abs(errors[, groups])), 0.02)
  }
}

biases <- c("f=~x2 3" = -0.6, "x1|t1 2" = 0.7, "x5~1 4" = -0.8, "x7|t2 1" = 0.3)
biased_fit <- aligned_fit(biases = biases, std.lv = TRUE)
aligned <- align(biased_fit, reference = "1")

test_that("the groups' means, SDs and ranks are found despite biased items", {
  expect_truth(aligned)
  expect_equal(
    aligned_estimates(aligned, "rank"), rbind(c(3, 1, 4, 2), c(3, 4, 2, 1))
  )
  expect_setequal(flagged(aligned), names(biases))
  rows <- aligned$parameters
  found <- rows[match(names(biases), paste(rows$parameter, rows$group)), ]
  expect_equal(sign(found$estimate), unname(sign(biases)))
})

test_that("differences are in the item's pooled SD, and values in its unit", {
  rows <- aligned$parameters[aligned$parameters$parameter == "x1|t1", ]
  pooled <- sqrt(1 + 0.8^2 * mean(aligned_truth$sd["f", ]^2))
  expect_equal(rows$estimate[2], 0.7 / pooled, tolerance = 0.01)
  expect_equal(
    rows$aligned, 0.4 + c(0, 0.7, 0, 0) - 0.8 * mean(aligned_truth$mean["f", ]),
    tolerance = 0.01
  )
  rows <- aligned$parameters[aligned$parameters$parameter == "f=~x3", ]
  unit <- exp(mean(log(aligned_truth$sd["f", ])))
  expect_equal(rows$aligned, rep(-unit, 4), tolerance = 0.01)
})

test_that("least squares spreads the bias that the default loss isolates", {
  squares <- align(biased_fit, reference = 1, power = 2)
  errors <- aligned_estimates(squares, "mean") - aligned_truth$mean
  expect_gt(max(abs(errors)), 0.1)
})

test_that("the identification changes nothing", {
  for (options in list(list(), list(parameterization = "delta"))) {
    fit <- rlang::inject(aligned_fit(!!!options, biases = biases))
    other <- align(fit, reference = "1")
    expect_equal(other$groups, aligned$groups, tolerance = 1e-4)
    expect_equal(other$parameters, aligned$parameters, tolerance = 1e-3)
  }
})

test_that("the order of the groups and items changes nothing", {
  noisy <- function(...) {
    align(aligned_fit(..., biases = biases, std.lv = TRUE, noise = 0.1))
  }
  first <- noisy()
  other <- noisy(
    group.label = c("3", "1", "4", "2"),
    syntax = "g =~ x4 + x8 + x7 + x6 + x5; f =~ x4 + x2 + x3 + x1; f ~~ g"
  )
  for (quantity in c("mean", "sd", "rank")) {
    expect_equal(
      aligned_estimates(other, quantity), aligned_estimates(first, quantity),
      tolerance = 1e-4
    )
  }
  sorted <- function(rows) rows[order(rows$parameter, rows$group), ]
  expect_equal(
    sorted(other$parameters), sorted(first$parameters),
    tolerance = 1e-3, ignore_attr = TRUE
  )
})

test_that("the reference only sets the origin and the unit", {
  average <- align(biased_fit)
  expect_identical(average$parameters, aligned$parameters)
  draws <- function(x, quantity) {
    unclass(x$draws)[, paste0(quantity, ":g", c("", ".g2", ".g3", ".g4"))]
  }
  means <- draws(average, "mean")
  sds <- draws(average, "sd")
  expect_equal(unname(rowMeans(means)), numeric(30))
  expect_equal(unname(rowMeans(log(sds))), numeric(30))
  expect_equal(draws(aligned, "mean"), (means - means[, 1]) / sds[, 1])
  expect_equal(draws(aligned, "sd"), sds / sds[, 1])
  expect_equal(draws(aligned, "rank"), draws(average, "rank"))
})

test_that("an origin at the reference makes the means depend on that group", {
  fit <- aligned_fit(std.lv = TRUE, noise = 0.1)
  gap <- function(reference, origin) {
    found <- align(fit, reference = reference, origin = origin)
    draws <- unclass(found$draws)
    (draws[, "mean:f.g2"] - draws[, "mean:f"]) / draws[, "sd:f"]
  }
  expect_equal(gap(2, "centre"), gap(3, "centre"))
  expect_gt(max(abs(gap(2, "reference") - gap(3, "reference"))), 0.05)
  expect_truth(align(biased_fit, reference = 1, origin = "reference"))
})

test_that("a continuous item's unit and origin change nothing", {
  fit <- biased_fit
  names <- dimnames(fit$draws)$variable
  change <- function(pattern, f) {
    at <- startsWith(names, pattern)
    fit$draws[, , at] <<- f(fit$draws[, , at])
  }
  change("f=~x3", function(x) 50 * x)
  change("x3~1", function(x) 50 * x + 1000)
  change("x3~~x3", function(x) 2500 * x)
  other <- align(fit, reference = 1)
  expect_equal(other$groups, aligned$groups, tolerance = 1e-4)
})

test_that("a factor turned round in some groups and draws is restored", {
  fit <- biased_fit
  names <- dimnames(fit$draws)$variable
  for (turn in list(list("^f=~.*g2$", 1:30), list("^g=~.*g4$", 3:9))) {
    at <- grepl(turn[[1]], names)
    fit$draws[turn[[2]], , at] <- -fit$draws[turn[[2]], , at]
  }
  expect_equal(align(fit, reference = 1)$groups, aligned$groups)
})

test_that("a group is left out for an item or outer category that it lacks", {
  data <- aligned_answers()
  data$x6[data$group == "2"] <- NA
  data$x7[data$group == "3" & data$x7 == "5"] <- "4"
  data$x2[data$group == "4" & data$x2 == "2"] <- "3"
  found <- align(
    aligned_fit(data = data, biases = c("x7|t4 3" = 5), std.lv = TRUE),
    reference = 1
  )
  expect_truth(found)
  expect_length(flagged(found), 0)
  names <- function(x) paste(x$parameters$parameter, x$parameters$group)
  expect_setequal(
    setdiff(names(aligned), names(found)), c("g=~x6 2", "x6|t1 2", "x7|t4 3")
  )
})

test_that("a group without any item of a factor gets NA for it", {
  data <- aligned_answers()
  data[data$group == "2", paste0("x", 1:4)] <- NA
  fit <- aligned_fit(data = data, std.lv = TRUE)
  found <- expect_silent(align(fit, reference = 1))
  expect_truth(found, -2)
  expect_equal(
    aligned_estimates(found, "rank"), rbind(c(2, NA, 3, 1), c(3, 4, 2, 1))
  )
  expect_equal(is.na(found$groups$sd), is.na(found$groups$estimate))
  expect_output(print(found), "NA for 2")
  expect_refusal(align(fit, reference = 2), "\"2\" shares no item of `f`")
})

test_that("sets of groups that no item links are refused", {
  data <- aligned_answers()
  data[data$group %in% 1:2, c("x1", "x2")] <- NA
  data[data$group %in% 3:4, c("x3", "x4")] <- NA
  expect_refusal(
    align(aligned_fit(data = data, std.lv = TRUE)), "links 1, 2 with 3, 4"
  )
})

test_that("real fits agree under a marker that a group lacks, and std.lv", {
  syntax <- "f =~ a + b + c + d + e; f ~ u; b ~ v"
  population <- c(
    "f =~ a + b + c + d + e; f ~ 0.5*u; b ~ 0.5*v; f ~ c(0, 0.6, -0.6)*1",
    "c ~ c(0, 0, 1.2)*1"
  )
  data <- simulate_sem(population, c(p = 400, q = 400, r = 400), seed = 1)
  data$v <- data$v + 2 * (data$group == "q")
  data$b <- data$b + (data$group == "q")
  data$a[data$group == "q"] <- NA
  for (options in list(list(), list(std.lv = TRUE))) {
    fit <- suppressMessages(rlang::inject(short_fit(
      syntax, data,
      group = "group", !!!options, chains = 1, burnin = 150, sample = 100
    )))
    found <- align(fit, reference = "p")
    means <- found$groups[found$groups$quantity == "mean", ][-1, ]
    truth <- c(0.6, -0.6) / sqrt(1.25)
    expect_true(all(means$lower < truth & truth < means$upper))
    expect_lt(max(means$sd), 0.15)
    rows <- found$parameters[found$parameters$differs, ]
    expect_equal(paste(rows$parameter, rows$group), "c~1 r")
  }
})

test_that("a factor's only item gives it that item's means and SDs", {
  data <- grouped_items(0, groups = 3)
  model <- ogive_model("f =~ x1", data, group = "group")
  values <- c(
    "x1~1" = 1, "x1~1.g2" = 3, "x1~1.g3" = 0,
    "f~~f" = 4, "f~~f.g2" = 1, "f~~f.g3" = 9
  )
  found <- align(stand_in_fit(model, values, 0.001, 30), reference = 1)
  expect_equal(
    found$groups$estimate[1:6], c(0, 1, -0.5, 1, 0.5, 1.5),
    tolerance = 0.002
  )
  expect_false(any(found$parameters$differs))
})

test_that("fits that are not configural are refused, with the remedy", {
  data <- grouped_items(c(0, 0, 0, 3, 3))
  refused <- function(pattern, more = NULL, ...) {
    model <- suppressMessages(ogive_model(
      c("f =~ x1 + x2 + x3 + x4 + x5", more), data, ...,
      group = "group"
    ))
    expect_refusal(align(stand_in_fit(model, draws = 20)), pattern)
  }
  tied <- "`f=~x2` is tied across groups.*without `group.equal`.*latent_means"
  refused(tied, group.equal = "loadings")
  refused(tied, group.equal = "loadings", wiggle = "loadings")
  refused(tied, "f =~ c(a, a)*x2")
  refused(tied, "f =~ c(a, b)*x2; a == 2*b")
  refused(tied, "f =~ c(a, b)*x2; a > b")
  refused("`f~~f` is one of two values that set one scale", "f ~~ 1*f")
  refused("`x2~1` is fixed.*leave thresholds", "x2 ~ 0*1")
  refused("`x4\\|t1` is fixed", "x4 | -1*t1")
  refused("`x4\\|t1` is fixed", "x4 | -1*t1", parameterization = "delta")
  refused("`x2~x4` regresses an item", "x2 ~ x4")
  refused("took the means out", std.ov = TRUE)
})

test_that("constraints within groups, and other origins, are accepted", {
  data <- grouped_items(c(0, 0, 0, 3))
  accepted <- function(more = NULL, ...) {
    model <- suppressMessages(ogive_model(
      c("f =~ x1 + x2 + x3 + x4", more), data, ...,
      group = "group"
    ))
    found <- align(stand_in_fit(model, noise = 0.01, draws = 20))
    expect_false(anyNA(found$groups$estimate))
  }
  accepted("f =~ c(a, b)*x2 + c(a, b)*x3")
  accepted("x1 ~ 0*1; f ~ NA*1")
  accepted("x4 | 0*t1; f ~ NA*1")
  accepted(effect.coding = "loadings")
})

test_that("every kind of model is aligned or refused in words", {
  for (name in names(model_kinds)) {
    grouped <- !is.null(model_kinds[[name]]$options[["group"]])
    expect_refusal(
      align(kind_fit(name)),
      if (grouped) "not a configural one" else "no groups to align"
    )
  }
  data <- grouped_items(rep(0, 6))
  stand_in <- function(syntax) {
    model <- suppressWarnings(ogive_model(syntax, data, group = "group"))
    stand_in_fit(model, noise = 0.01, draws = 20)
  }
  found <- align(stand_in(model_kinds$second_order$model))
  expect_equal(unique(found$groups$factor), c("f", "g", "h"))
  expect_refusal(align(stand_in(model_kinds$exploratory$model)), "rotated")
  expect_refusal(align(stand_in("x1 ~ x2")), "no factor")
})

test_that("bad arguments are named", {
  refused <- function(pattern, ...) {
    expect_refusal(align_groups(biased_fit, ...), pattern)
  }
  expect_refusal(align_groups(list()), "must come from")
  refused("`reference` must be one group", reference = "5")
  for (bad in list(0, 3, NA, "1", c(1, 1))) {
    refused("`power` must be", power = bad)
    refused("`epsilon` must be", epsilon = bad)
  }
  refused("`origin` must be one of", origin = "first")
  refused("needs a `reference`", origin = "reference")
  refused("at least 20 draws", ndraws = 5)
  refused("`level` must be", level = 95)
  refused("`cores` must be", cores = 0)
  refused("nearest match is \"reference\"", referece = 1)
  prior <- biased_fit
  prior$settings$prisamp <- TRUE
  expect_refusal(align(prior), "needs the posterior")
})

test_that("threads change nothing, and no random number is used", {
  withr::local_seed(1)
  before <- .Random.seed
  expect_identical(align_groups(biased_fit, reference = 1, cores = 2), aligned)
  expect_identical(.Random.seed, before)
})

test_that("gaps from the rest leave out the group itself, and outliers", {
  values <- withr::with_seed(1, {
    matrix(rnorm(2000, sd = 1:5 / 100), ncol = 5, byrow = TRUE) +
      rnorm(400) / 50
  })
  values[, 4] <- values[, 4] + 1
  precisions <- 1 / apply(values, 2, var)
  gaps <- vapply(1:5, function(g) {
    rest <- setdiff(1:5, c(g, 4))
    values[, g] - drop(values[, rest] %*% proportions(precisions[rest]))
  }, numeric(400))
  expect_equal(
    gaps_from_the_rest(values),
    list(estimate = colMeans(gaps), sd = apply(gaps, 2, sd))
  )
})

test_that("the printout ranks the groups and names what differs", {
  large <- aligned
  large$parameters$differs <- abs(large$parameters$estimate) > 0.05
  expect_snapshot(print(large, digits = 1))
  large$parameters$differs <- large$parameters$group == "3"
  expect_output(print(large), "13 more in.*Half of the items.* differ in 3")
  large$pulled_marker <- TRUE
  expect_output(print(large), "priors pull a marker's loading")
  large$parameters$differs <- FALSE
  expect_output(print(large), "None of the groups' 92 parameters differs")
})
