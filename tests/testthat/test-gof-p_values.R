p_values_of <- function(fit, ..., ndraws = 20) {
  predictive_p_values(fit, ..., ndraws = ndraws, device = "cpu", cores = 1)
}

deviance_of <- function(y, covariance, design) {
  normal_deviance(crossprod(cbind(design, y), y), covariance, nrow(y))
}

test_that("the latent discrepancy is a likelihood ratio statistic", {
  skip_if_not_installed("mvtnorm")
  withr::local_seed(1)
  x <- rnorm(30)
  errors <- matrix(rnorm(90, 0.3), 30)
  covariance <- diag(3) + 0.4
  left <- residuals(lm(errors ~ x))
  log_lik <- function(y, s) sum(mvtnorm::dmvnorm(y, sigma = s, log = TRUE))
  expect_equal(
    deviance_of(errors, covariance, column_basis(cbind(1, x))),
    2 * (log_lik(left, crossprod(left) / 30) - log_lik(errors, covariance))
  )
})

test_that("its replicates have the distribution that simulated data give", {
  withr::local_seed(1)
  design <- column_basis(cbind(1, rnorm(8)))
  slow <- replicate(2000, {
    deviance_of(matrix(rnorm(24), 8), diag(3), design)
  })
  fast <- replicate(2000, replicated_deviance(3, design))
  expect_gt(ks.test(slow, fast)$p.value, 0.01)
})

test_that("a pair's discrepancy is its table's G-squared less its margins'", {
  model <- ogive_model("x1 ~~ x2", one_factor_answers(), TRUE)
  tables <- two_way_tables(model)
  counts <- count_cells(tables, model$responses)
  draw <- start_of(model)[names(free_parameters(model))] + 0.1
  expected <- 100 * cell_probabilities(model, tables)(rbind(draw))
  g2 <- function(f) {
    both <- lapply(list(counts, expected), function(x) f(matrix(x[10:18], 3)))
    2 * sum(both[[1]] * log(both[[1]] / both[[2]]), na.rm = TRUE)
  }
  expect_equal(
    drop(table_deviances(tables, counts, expected)),
    c(g2(rowSums), g2(c) - g2(rowSums) - g2(colSums), g2(colSums)),
    tolerance = 1e-5
  )
})

test_that("no kind of true model is rejected", {
  for (kind in names(model_kinds)) {
    result <- expect_silent(p_values_of(kind_fit(kind), ndraws = 40))
    expect_equal(result$overall$check, c("latent", "tables"))
    expect_gte(min(result$overall$p_value), 0.05, label = kind)
    expect_identical(unique(stats::complete.cases(result$pairs)), TRUE)
  }
})

test_that("an omitted covariance is rejected, and its pair comes first", {
  model <- "f =~ x1 + x2 + x3 + x4 + x5 + x6"
  data <- simulate_sem(c(model, "x2 ~~ -0.8*x4"), 800, seed = 1)
  fit <- short_fit(model, ordinalize(data, 5, seed = 1), TRUE, chains = 1)
  result <- p_values_of(fit)
  expect_equal(result$overall$p_value, c(0, 0))
  expect_equal(unlist(result$pairs[1, 1:2]), c(lhs = "x2", rhs = "x4"))
  expect_identical(p_values_of(fit), result)
  expect_output(print(result), "from 20 draws.*latent.*fit worst.*x2 +x4")
})

test_that("a user's discrepancy sees the replicates, and the draw if it asks", {
  fit <- kind_fit("missing")
  means <- function(data) colMeans(data[1:2], na.rm = TRUE)
  result <- p_values_of(fit, discrepancy = means, seed = 3)
  replicated <- sapply(posterior_predict(fit, ndraws = 20, seed = 3), means)
  observed <- means(decode_rows(fit$model))
  expect_equal(result$overall, data.frame(
    check = c("x1", "x2"), observed = unname(observed),
    replicated = unname(rowMeans(replicated)),
    p_value = unname(rowMeans(replicated >= observed))
  ))

  result <- p_values_of(
    fit,
    discrepancy = function(data, draw) draw[["f~~f"]], checks = "tables",
    ndraws = NULL
  )
  expect_equal(result$overall$check, c("tables", "discrepancy"))
  expect_equal(result$overall$observed[2], mean(fit$draws[, , "f~~f"]))
})

test_that("a group with fewer persons than items has no latent p-value", {
  data <- survey_data(40)[c(1:4, 41:80), ]
  model <- suppressWarnings(ogive_model(
    one_factor_syntax, data, TRUE,
    group = "group", allow_constant = TRUE
  ))
  expect_warning(result <- p_values_of(fit_at(model)), "more persons")
  expect_equal(is.na(result$overall$p_value), c(TRUE, FALSE))
})

test_that("bad discrepancies, bad checks and prior draws are refused", {
  fit <- kind_fit("missing")
  refused <- function(f, text) {
    expect_refusal(p_values_of(fit, discrepancy = f), text)
  }
  refused("mean", "must be a function")
  refused(names, "must give numbers")
  refused(colMeans, "missing or infinite")
  refused(function(data) which(data$x1 == 1), "the same ones")
  expect_refusal(p_values_of(fit, checks = "ppp"), "latent")
  fit$settings$prisamp <- TRUE
  expect_refusal(p_values_of(fit), "needs the posterior")
})

test_that("continuous answers give the latent check their own discrepancy", {
  data <- survey_data(20)[c(rbind(1:20, 21:40)), ]
  model <- ogive_model("f =~ x1 + x2 + y; f ~ u", data, group = "group")
  draw <- model$table$value[model$table$parameter > 0]
  slow <- vapply(1:2, function(g) {
    own <- model$responses[model$group == g, ]
    moments <- implied_moments(model, g, score_parts, 1:3)(draw)
    deviance_of(
      own[, 1:3] - person_means(moments, own[, 4]), moments$conditional,
      column_basis(cbind(1, own[, 4]))
    )
  }, 0)
  found <- p_values_of(still_fit(model, 3), checks = "latent")
  expect_equal(found$overall$observed, sum(slow))
})
