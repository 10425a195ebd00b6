scalar <- c("loadings", "thresholds", "intercepts")

two_groups <- function() {
  population <- c(one_factor_syntax, "f ~ c(0, 0.6)*1; f ~~ c(1, 2)*f")
  data <- simulate_sem(population, c(a = 120, b = 60), seed = 1)
  data$u <- seq_len(180) / 90
  data
}

quick_fit <- function(...) {
  suppressMessages(short_fit(..., chains = 1, burnin = 0, sample = 4))
}

expect_no_comparison <- function(fit, reason, ...) {
  expect_refusal(latent_means(fit, ...), paste("no latent mean.*", reason))
}

test_that("means and effect sizes are those of each draw's parameters", {
  data <- two_groups()
  fit <- quick_fit(
    c(one_factor_syntax, "f ~ u"), data,
    group = "group", group.equal = c("loadings", "intercepts")
  )
  draws <- as.matrix(fit)
  u <- split(data$u, data$group)
  slopes <- draws[, c("f~u", "f~u.g2")]
  means <- t(t(slopes) * sapply(u, mean)) + cbind(0, draws[, "f~1.g2"])
  variances <- draws[, c("f~~f", "f~~f.g2")] +
    t(t(slopes^2) * sapply(u, function(x) mean((x - mean(x))^2)))
  gap <- means[, 2] - means[, 1]
  expect_equal(
    c(latent_means(fit, summary = FALSE)),
    unname(c(means, gap, gap / sqrt(variances %*% c(2, 1) / 3)))
  )
  glass <- latent_means(fit, reference = "b", standardizer = "reference")[4, ]
  expect_equal(glass$estimate, mean(-gap / sqrt(variances[, 2])))
  expect_equal(c(glass$group, glass$reference), c("a", "b"))
})

test_that("the effect size is lavaan's, from data or from their moments", {
  skip_if_not_installed("lavaan")
  data <- two_groups()
  options <- list(model = one_factor_syntax, group.equal = scalar[-2])
  estimates <- lavaan::coef(lavaan::cfa(
    one_factor_syntax, data,
    group = "group", group.equal = scalar[-2]
  ))
  expected <- estimates[["f~1.g2"]] /
    sqrt(sum(estimates[c("f~~f", "f~~f.g2")] * c(2, 1) / 3))
  parts <- split(data[1:4], data$group)
  moments <- list(
    sample.cov = lapply(parts, stats::cov), sample.nobs = c(120, 60),
    sample.mean = lapply(parts, colMeans)
  )
  for (source in list(list(data = data, group = "group"), moments)) {
    fit <- do.call(short_fit, c(options, source, burnin = 150, sample = 200))
    found <- latent_means(fit)[4, ]
    expect_lt(abs(found$estimate - expected), found$sd / 3)
  }
  fit <- do.call(quick_fit, c(options[1], moments[1:2]))
  expect_refusal(latent_means(fit), "sample.mean")
})

test_that("means without a common origin are not compared", {
  data <- two_groups()
  fit <- function(extra, equal) {
    quick_fit(
      c(one_factor_syntax, extra), data,
      group = "group", group.equal = equal
    )
  }
  expect_no_comparison(fit("f ~ u", "loadings"), "no indicator")
  # Of ordinal items, one ties only loadings and the other no intercepts.
  expect_no_comparison(kind_fit("wiggle"), "no indicator")
  expect_no_comparison(kind_fit("delta"), "no indicator")
  expect_no_comparison(fit("f ~ u", c(scalar, "means")), "fixes it")
  expect_no_comparison(fit("f ~ c(NA, NA)*1", scalar), "not identify")
  expect_refusal(latent_means(kind_fit("continuous")), "std.ov")
})

test_that("a group that is not linked is left out, and told why", {
  data <- two_groups()
  data$group <- replace(as.character(data$group), 1:50, "c")
  fit <- quick_fit(
    c(one_factor_syntax, "x1 ~ c(own, i, i)*1; f ~ c(0, 0, NA)*1"), data,
    group = "group"
  )
  means <- latent_means(fit, reference = "a")
  expect_equal(is.na(means$estimate), means$group == "c")
  expect_output(print(means), "against \"a\".*NA for f: no indicator")
  expect_output(print(means[c("name", "sd")]), "effect_size:f.g3")
  expect_no_comparison(fit, "no indicator")
  expect_refusal(latent_means(fit, reference = 4), "from 1 to 3")
  skip_if_not_installed("ggplot2")
  picture <- plot(means)
  expect_equal(ggplot2::layer_data(picture, 2)$x, means$estimate[7])
  expect_match(picture$labels$x, "of \"b\" from \"a\", in standard")
})

test_that("a higher-order factor needs linked factors below it", {
  model <- ogive_model(
    "f =~ x1 + x2; g =~ x4 + x5; h =~ x7 + x8; s =~ f + g + h; x1 ~ c(i, i)*1",
    survey_data(40),
    group = "group"
  )
  linked <- function(name) {
    variable <- match(name, model$variables$name)
    linked_cells(model, data.frame(variable, group = 1:2))[1, 2]
  }
  expect_equal(Filter(linked, c("f", "g", "h", "s")), c("f", "s"))
  model$table$parameter[model$table$name == "x1~1.g2"] <- 999L
  expect_false(linked("s"))
})

test_that("occasions are compared within a group", {
  fit <- quick_fit(
    "f =~ x1 + a*x2 + x3; g =~ x4 + a*x5 + x6; x2 + x5 ~ i*1; g ~ NA*1",
    survey_data(40)
  )
  draws <- as.matrix(fit)
  means <- latent_means(fit, occasions = c(before = "f", after = "g"))
  expect_equal(means$occasion, c("before", rep("after", 3)))
  expect_equal(
    means$estimate[4],
    mean(draws[, "g~1"] / sqrt(rowMeans(draws[, c("f~~f", "g~~g")])))
  )
})

test_that("every kind of model has latent means, or is told why not", {
  for (kind in names(model_kinds)) {
    fit <- kind_fit(kind)
    if (kind %in% c("groups", "neutral", "growth")) {
      means <- latent_means(fit)
      name <- if (kind == "growth") "s~1" else "f~1.g2"
      expect_equal(means$estimate[2], coef(fit)[[name]], label = kind)
    } else {
      expect_refusal(latent_means(fit), "no latent mean|no factor|std.ov")
    }
  }
})
