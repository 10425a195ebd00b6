# A fit that stands at fixed values, and a large sample of its population.
fixed_scale <- function(extra = NULL) {
  syntax <- c(
    "f =~ 1*x1 + -0.8*x2 + 1.4*x3 + 0.6*x4; f ~~ 1.44*f; f ~ 0.3*1", extra
  )
  latent <- NULL
  simulate_sem(syntax, 4e4, seed = 1, selection = function(all) {
    latent <<- rbind(latent, all)
    rep(1, nrow(all))
  })
  items <- paste0("x", 1:4)
  latent[items] <- lapply(latent[items], findInterval, c(-0.6, 0.8))
  fit <- short_fit(
    c(syntax, sprintf("%s | -0.6*t1 + 0.8*t2", items)), latent[1:1000, items],
    TRUE,
    parameterization = "theta", chains = 1, burnin = 20, sample = 40
  )
  list(fit = fit, population = latent)
}

test_that("the table of sum scores is the population's", {
  for (extra in list(NULL, "x1 ~~ 0.6*x3")) {
    case <- fixed_scale(extra)
    expect_message(table <- predict(case$fit, type = "sum_scores"), "x2")
    sums <- with(case$population, x1 + (2 - x2) + x3 + x4)
    by_sum <- \(f, ...) as.vector(tapply(case$population$f, sums, f, ...))
    expect_equal(table$sum, 0:8)
    expect_equal(sum(table$probability), 1)
    expect_lt(max(abs(table$probability - by_sum(length) / length(sums))), 0.01)
    expect_lt(max(abs(table$estimate - by_sum(mean))), 0.04)
    expect_lt(max(abs(table$sd - by_sum(sd))), 0.03)
    expect_lt(max(abs(table$upper - by_sum(quantile, 0.975))), 0.1)
  }
})

test_that("a sum of one item gives that answer's score", {
  fit <- kind_fit("groups")
  table <- predict(fit, type = "sum_scores", scales = list(one = "x2"))
  persons <- data.frame(x2 = table$sum, group = table$group)
  persons[c("x1", "x3", "x4")] <- NA
  scores <- predict(fit, persons, cores = 1)
  expect_lt(max(abs(table$estimate - scores[, "f"])), 0.03)
})

test_that("a reliability is the squared correlation with the true scores", {
  case <- fixed_scale()
  found <- predict(case$fit, type = "reliability", cores = 1)
  scores <- predict(case$fit, cores = 1)
  truth <- cor(scores[, "f"], case$population$f[1:1000])^2
  expect_equal(found$n, 1000)
  expect_lt(abs(found$estimate - truth), 3 * found$sd)
  expect_lt(found$sd, 0.02)
})

test_that("every kind of model is scored, or refused with a remedy", {
  refusals <- c(
    continuous = "ordinal items", covariates = "ordinal items",
    missing_covariates = "ordinal items"
  )
  for (name in setdiff(names(model_kinds), "no_factor")) {
    scored <- function(type, ndraws) {
      suppressMessages(
        predict(kind_fit(name), type = type, ndraws = ndraws, cores = 1)
      )
    }
    found <- scored("reliability", 10)
    expect_true(all(found$lower >= 0 & found$upper <= 1), label = name)
    if (name %in% names(refusals)) {
      expect_refusal(scored("sum_scores", 3), refusals[[name]])
    } else {
      table <- scored("sum_scores", 3)
      totals <- rowsum(table$probability, paste(table$scale, table$group))
      expect_equal(range(totals), c(1, 1), label = name)
    }
  }
  fit <- kind_fit("std_lv")
  expect_refusal(predict(kind_fit("no_factor"), type = "reliability"), "no lat")
  expect_refusal(predict(fit, type = "reliability", ndraws = 2), "10 draws")
  expect_refusal(predict(fit, scales = list(a = "x1")), "sum_scores")
  expect_refusal(predict(fit, data.frame(x1 = 1), "sum_scores"), "no `newdata`")
})

test_that("the map and the standard errors follow from the parameters", {
  skip_if_not_installed("ggplot2")
  fit <- kind_fit("std_lv")
  map <- plot(fit, "map")
  draws <- as.matrix(fit)
  expect_equal(
    map$data$estimate[map$data$item == "x2"],
    unname(apply(draws[, c("x2|t1", "x2|t2")] / draws[, "f=~x2"], 2, median))
  )
  persons <- map$layers[[1]]$data
  expect_equal(sum(persons$density) * 6 / 127, 1, tolerance = 0.02)
  expect_equal(
    plot(fit, "standard_error", ndraws = 1)$data$estimate,
    1 / sqrt(plot(fit, "test_information", ndraws = 1)$data$estimate)
  )
  for (name in c("groups", "covariates", "exploratory")) {
    map <- plot(kind_fit(name), "map", ndraws = 3)
    expect_no_warning(ggplot2::ggplot_build(map))
  }
  expect_refusal(plot(kind_fit("continuous"), "map"), "Continuous items")
})
