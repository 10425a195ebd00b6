quiet_loo <- function(...) suppressWarnings(loo::loo(..., cores = 1))

# A fit whose first parameter has this R-hat, and whose first draw may diverge.
with_diagnostics <- function(fit, rhat = 1, divergent = 0L) {
  fit$diagnostics$rhat <- replace(rep(1, nrow(fit$diagnostics)), 1, rhat)
  fit$transitions$divergent[] <- 0L
  fit$transitions$divergent[1] <- divergent
  fit
}

# What the loo package makes of a matrix of draws by persons.
library_loo <- function(log_lik, chains) {
  suppressWarnings({
    size <- apply(log_lik, 2, function(x) {
      posterior::ess_bulk(matrix(x, ncol = chains))
    })
    loo::loo(log_lik, r_eff = ifelse(is.na(size), 1, size / nrow(log_lik)))
  })
}

# Versions of loo approximate the Monte Carlo error in different ways, which
# agree to the first order.
expect_same_criterion <- function(found, expected) {
  expect_identical(colnames(found$pointwise), colnames(expected$pointwise))
  error <- colnames(found$pointwise) == "mcse_elpd_loo"
  small <- rowSums(expected$pointwise[, error, drop = FALSE]) < 0.03
  expect_equal(
    found$pointwise[small, error], expected$pointwise[small, error],
    tolerance = 0.01
  )
  found$pointwise[, error] <- expected$pointwise[, error]
  expect_equal(unclass(found)[names(expected)], c(unclass(expected)))
}

test_that("the pooled criteria are loo's own on the whole matrix", {
  fit <- grid_fit(1)
  whole <- log_lik(fit, cores = 1)[, -4]
  pairs <- suppressWarnings(list(
    list(quiet_loo(fit), library_loo(whole, 2)),
    list(loo::waic(fit, cores = 1), loo::waic(whole))
  ))
  for (pair in pairs) {
    expect_same_criterion(pair[[1]], pair[[2]])
    expect_identical(class(pair[[1]])[-1], class(pair[[2]]))
    expect_identical(dim(pair[[1]]), c(200L, 149L))
    expect_identical(pair[[1]]$rows, (1:150)[-4])
    expect_output(print(pair[[1]]), "elpd_.*Integration error: SE 0.0")
  }
})

test_that("the smoothing is loo's on light, heavy, sticky and tied weights", {
  withr::local_seed(1)
  for (size in list(c(1000, 4), c(167, 3), c(50, 1))) {
    n <- prod(size)
    x <- cbind(
      deparse.level = 0,
      rnorm(n, -30, 0.1), -3 * rexp(n), runif(n) - 200, -abs(rcauchy(n))^0.5,
      c(stats::filter(rnorm(n), 0.95, "r")),
      rep(rnorm(n), each = 2)[1:n], -2
    )
    terms <- loo_criterion$terms(x, size[2], 1L)
    expect_same_criterion(
      as_loo_object(terms, loo_criterion), library_loo(x, size[2])
    )
    expect_identical(loo_criterion$terms(x, size[2], 2L), terms)
  }
})

test_that("a block holds a bounded number of values", {
  expect_identical(in_blocks(1:5, 2^21), list(1:2, 3:4, 5L))
})

test_that("the better model wins, under the names that the user gave", {
  good <- grid_fit(2)
  poor <- short_fit(
    "f =~ x1 + x2 + x3 + x4 + 0*x7 + 0*x6 + 0*x5", decode_rows(good$model),
    TRUE
  )
  both <- suppressWarnings(list(
    loo::loo_compare(poor, good),
    loo::loo_compare(quiet_loo(poor), good = quiet_loo(good))
  ))
  for (table in both) {
    # Recent versions of loo put the names in a column.
    names <- if (is.data.frame(table)) table$model else rownames(table)
    expect_identical(names[1], "good")
    expect_lt(table[2, "elpd_diff"], -2 * table[2, "se_diff"])
  }
})

test_that("fits of different answers are not compared", {
  data <- survey_data(30)
  fit <- function(data, ...) {
    short_fit("f =~ x1 + x2 + x3; f ~ u", data, paste0("x", 1:3), ...)
  }
  conditioned <- fit(data)
  modelled <- fit(data, fixed.x = FALSE)
  expect_refusal(
    loo::loo_compare(conditioned, modelled), "only one of them models u"
  )
  expect_refusal(
    loo::loo_compare(quiet_loo(conditioned), quiet_loo(modelled)), "fixed.x"
  )
  expect_refusal(loo::loo_compare(conditioned, fit(data[60:1, ])), "differ in")
  expect_refusal(loo::loo_compare(list(conditioned, modelled)), "models u")
  expect_refusal(loo::loo_compare(conditioned), "two or more")
  recoded <- fit(transform(data, x2 = -x2))
  expect_identical(
    answer_hashes(recoded$model), answer_hashes(conditioned$model)
  )
})

test_that("an influential person is named by their row", {
  data <- survey_data(20)
  data[2, c("y", "z")] <- NA
  data$y[7] <- 60
  fit <- short_fit("y ~~ z", data, sample = 500)
  fit <- with_diagnostics(fit)
  expect_warning(loo::loo(fit, cores = 1), ": 7", class = "ogive_pareto_k")
  expect_warning(loo::waic(fit, cores = 1), class = "ogive_p_waic")
})

test_that("the limit on Pareto k follows the number of draws that are used", {
  expect_equal(
    vapply(c(100, 1000, 2200, 1e5), pareto_k_limit, 0), c(0.5, 2 / 3, 0.7, 0.7)
  )
  # Many parameters for the persons put many a k near the limit.
  syntax <- "f =~ x1 + x2 + x3 + x4 + x5 + x6 + x7"
  fit <- with_diagnostics(short_fit(syntax, survey_data(20), sample = 200))
  said <- expect_warning(
    result <- loo::loo(fit, ndraws = 100, cores = 1),
    class = "ogive_pareto_k"
  )
  k <- loo::pareto_k_values(result)
  expect_true(any(k > 0.5 & k < 0.7))
  expect_match(
    gsub("\\s+", " ", conditionMessage(said)),
    sprintf("over 0.5, the limit for 100 draws, for %d row", sum(k > 0.5))
  )
})

test_that("no fit is judged or ranked in silence unless it has converged", {
  sound <- with_diagnostics(short_fit("y ~~ z", survey_data(30)))
  faults <- list(
    "R-hat is up to 1.200" = with_diagnostics(sound, rhat = 1.2),
    "R-hat cannot be computed" = with_diagnostics(sound, rhat = NA),
    "1 iteration diverged" = with_diagnostics(sound, divergent = 1L)
  )
  doubts <- function(code) {
    said <- gsub("\\s+", " ", capture_warnings(code))
    grep("converged", said, value = TRUE)
  }
  expect_length(doubts(loo::loo_compare(sound, quiet_loo(sound))), 0)
  for (fault in names(faults)) {
    poor <- faults[[fault]]
    said <- doubts(judged <- loo::waic(poor, cores = 1))
    expect_match(said, fault)
    expect_output(print(judged), fault)
  }
  said <- doubts(judged <- loo::loo(poor, cores = 1))
  expect_match(said, fault)
  good <- quiet_loo(sound)
  ways <- alist(
    loo::loo_compare(sound, poor), loo::loo_compare(good, judged),
    loo::loo_compare(list(good, judged)),
    loo::loo_compare(list(sound = sound, poor = poor))
  )
  for (way in ways) {
    said <- doubts(eval(way))
    expect_length(said, 1)
    expect_match(said, sprintf("as poor (%s) may not", fault), fixed = TRUE)
  }
})

test_that("a list of other packages' criteria is left to loo", {
  x <- withr::with_seed(1, matrix(rnorm(500, -3, 0.1), 100))
  theirs <- list(a = loo::waic(x), b = loo::waic(x - 1))
  expect_identical(
    loo::loo_compare(theirs),
    utils::getS3method("loo_compare", "default")(theirs)
  )
})

test_that("criteria need enough draws from the posterior", {
  expect_refusal(loo::loo(one_factor_fit(prisamp = TRUE)), "from the prior")
  expect_refusal(loo::waic(grid_fit(1), ndraws = 10), "At least 50")
})

test_that("saved weights give the criterion, and suit bayesplot", {
  fit <- one_factor_fit(sample = 100)
  result <- suppressWarnings(loo::loo(fit, save_psis = TRUE, cores = 1))
  weights <- weights(result$psis_object, log = FALSE)
  expect_equal(
    unname(log(colSums(weights * exp(log_lik(fit, cores = 1))))),
    result$pointwise[, "elpd_loo"]
  )
  y <- one_factor_answers()$x2
  replicates <- posterior_predict(fit, ndraws = NULL, seed = 1, item = "x2")
  expect_equal(
    replicates[7, ], posterior_predict(fit, ndraws = NULL, seed = 1)[[7]]$x2
  )
  expect_s3_class(bayesplot::ppc_bars(y, replicates), "ggplot")
  means <- loo::E_loo(replicates, result$psis_object, log_ratios = log(weights))
  expect_length(means$value, 100)
})
