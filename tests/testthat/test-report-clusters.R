school_fit <- local({
  fits <- list()
  function(name) {
    fits[[name]] <<- fits[[name]] %||% suppressMessages(short_fit(
      school_syntax[[name]], school_data(120), c(paste0("x", 1:5), "c1"),
      cluster = "cluster", chains = 1, burnin = 60, sample = 60
    ))
  }
})

# A fit whose draws are all one point, so that its reports have exact twins.
still_fit <- function(name, draws = 1500, changes = NULL) {
  fit <- school_fit(name)
  point <- replace(school_point(fit$model), names(changes), changes)
  free <- free_parameters(fit$model)
  values <- matrix(
    point[free], draws, length(free), TRUE, list(NULL, names(free))
  )
  fit$draws <- draws_array(fit$model, values, 1)
  fit
}

on_cpu <- function(f, ...) f(..., seed = 1, device = "cpu", cores = 1)

test_that("scores at both levels are those of the clusters' joint normal", {
  fit <- still_fit("normal")
  model <- fit$model
  matrices <- level_matrices(model, school_point(model))
  persons <- on_cpu(predict, fit, type = "intervals", ndraws = NULL)
  clusters <- on_cpu(
    predict, fit,
    type = "intervals", unit = "cluster", ndraws = NULL
  )
  for (cluster in 1:6) {
    rows <- which(model$cluster == cluster)
    joint <- cluster_normal(model, matrices, rows)
    answers <- cluster_answers(model, rows)
    seen <- !is.na(answers)
    weights <- solve(joint$covariance[seen, seen], joint$covariance[seen, ])
    mean <- joint$mean + c((answers - joint$mean)[seen] %*% weights)
    sd <- sqrt(
      abs(diag(joint$covariance - joint$covariance[, seen] %*% weights))
    )
    at <- match(c("f", colnames(clusters)), model$variables$name)
    found <- rbind(
      persons[rows[1], "f", ], clusters[model$clusters$label[cluster], , ]
    )
    expect_lt(max(abs(found[, "estimate"] - mean[at]) / sd[at]), 0.12)
    expect_lt(max(abs(found[, "sd"] / sd[at] - 1)), 0.08)
  }
})

test_that("ordinal items' clusters have the scores and terms of quadrature", {
  fit <- still_fit("small", 600)
  twin <- quadrature_cluster_twin(fit$model, school_point(fit$model))
  shares <- proportions(twin$mass, 2)
  mean <- colSums(shares * twin$nodes[, "h"])
  sd <- sqrt(colSums(shares * twin$nodes[, "h"]^2) - mean^2)
  labels <- fit$model$clusters$label
  scores <- on_cpu(predict, fit, unit = "cluster")[labels, "h"]
  expect_lt(max(abs(scores - mean) / sd), 0.16)
  terms <- on_cpu(log_lik, fit, ndraws = 2, samples = 8192)[1, labels]
  expect_lt(max(abs(terms - log(colSums(twin$mass)))), 0.03)
})

test_that("new persons borrow from known clusters; fitted ones count once", {
  fit <- still_fit("small", 300, c("h~~h.l2" = 1))
  data <- school_data(120)
  scores <- function(newdata, ...) {
    suppressMessages(on_cpu(predict, fit, newdata, unit = "cluster", ...))
  }
  fitted <- scores(NULL)
  expect_equal(scores(data), fitted)
  top <- names(which.max(fitted[, "h"]))
  newcomers <- data.frame(x1 = NA, cluster = c(top, "elsewhere"))
  found <- scores(newcomers)[, "h"]
  expect_equal(unname(found[1]), max(fitted[, "h"]), tolerance = 0.15)
  expect_lt(abs(found[["elsewhere"]]), 0.2 * found[1])

  means <- function(...) {
    colMeans(posterior_predict(
      fit, newcomers, ...,
      item = "x3", ndraws = 300, seed = 1
    ))
  }
  expect_gt(-diff(means()), 0.2)
  expect_lt(abs(diff(means(clusters = "new"))), 0.2)
  shares <- suppressMessages(
    on_cpu(predict, fit, newcomers, "probabilities")
  )$x3
  expect_equal(c(shares %*% 0:2), means(), tolerance = 0.15)
})

test_that("imputations keep the answers, and a cluster's own agree within it", {
  fit <- school_fit("small")
  data <- school_data(120)
  data$c1[data$cluster < 10] <- NA
  data$cluster <- data$cluster + 100
  imputed <- on_cpu(predict, fit, data, "imputed", ndraws = 1)[[1]]
  expect_false(anyNA(imputed))
  expect_equal(imputed$x1[!is.na(data$x1)], data$x1[!is.na(data$x1)])
  expect_equal(imputed$c1, imputed$c1[match(data$cluster, data$cluster)])
})

test_that("ICCs, standardized values and omega are each level's own", {
  fit <- still_fit("mixed", 4)
  matrices <- level_matrices(fit$model, school_point(fit$model))
  names <- fit$model$variables$name
  given <- fit$model$variables$kind == "covariate"
  matrices$covariance[given, given] <-
    stats::cov.wt(covariate_values(fit$model), method = "ML")$cov
  sigma <- with(matrices, total %*% covariance %*% t(total))
  dimnames(sigma) <- list(names, names)
  icc <- standardized(fit, "icc")
  expect_equal(
    icc$estimate[icc$lhs == "x3"],
    sigma["x3.l2", "x3.l2"] / (sigma["x3.l2", "x3.l2"] + sigma["x3", "x3"])
  )
  table <- standardized(fit)
  loadings <- table[table$op == "=~" & table$rhs == "x3", ]
  expect_identical(loadings$level, 1:2)
  expect_equal(
    loadings$estimate, cov2cor(sigma)[rbind(c("f", "x3"), c("h", "x3.l2"))]
  )
  parts <- c("x1.l2", "x2.l2", "x3.l2")
  omega <- omega_reliability(fit, scales = list(s = parts), reverse = FALSE)
  r <- cov2cor(sigma)
  expect_equal(omega$estimate, sum(r[parts, "h"])^2 / sum(r[parts, parts]))
  expect_identical(omega_reliability(fit, reverse = FALSE)$level, c(1L, 1L, 2L))
})

test_that("LOO leaves out clusters, or persons, and the two do not compare", {
  fit <- school_fit("split")
  run <- function(fit, ...) suppressWarnings(on_cpu(loo, fit, ...))
  by_cluster <- run(fit)
  expect_identical(ncol(by_cluster), max(fit$model$cluster))
  expect_output(print(by_cluster), "one cluster at a time")
  expect_refusal(run(fit, unit = "person"), "observed for whole clusters")

  fit <- short_fit(
    "level: 1; z ~~ z; level: 2; z ~~ z", school_data(120),
    cluster = "cluster", chains = 1, sample = 400
  )
  point <- colMeans(as.matrix(fit))
  z <- fit$model$responses[, "z"] - point[["z~1.l2"]]
  cluster <- fit$model$cluster
  precision <- 1 / point[["z~~z.l2"]] +
    (tabulate(cluster)[cluster] - 1) / point[["z~~z"]]
  others <- (rowsum(z, cluster)[cluster] - z) / point[["z~~z"]] / precision
  by_person <- run(fit, unit = "person")
  expected <- dnorm(z, others, sqrt(point[["z~~z"]] + 1 / precision), TRUE)
  expect_lt(mean(abs(by_person$pointwise[, "elpd_loo"] - expected)), 0.06)
  expect_refusal(loo_compare(by_person, run(fit)), "cluster")
})

test_that("the checks find a misfit at the level where it lies", {
  items <- "a + b + c + d"
  within <- c("level: 1", paste("f =~", items), "level: 2")
  data <- simulate_sem(
    c(within, paste("h =~", items)), 400, 1, cluster_size = 8
  )
  fit <- short_fit(
    c(within, "a ~~ a; b ~~ b; c ~~ c; d ~~ d"), data,
    cluster = "cluster", chains = 1, sample = 100
  )
  p <- predictive_p_values(fit, ndraws = 100, seed = 1)$overall
  expect_identical(p$check, c("within", "between", "icc"))
  expect_identical(p$p_value < 0.03, c(FALSE, TRUE, FALSE))
  gaps <- residuals(fit, ndraws = 100)
  pairs <- gaps[gaps$lhs != gaps$rhs, ]
  expect_gt(mean(pairs$estimate[pairs$level == 2]), 0.2)
  expect_lt(max(abs(pairs$estimate[pairs$level == 1])), 0.08)
})

test_that("every other report runs, or names a remedy", {
  fit <- school_fit("mixed")
  expect_output(print(summary(fit, rsquare = TRUE)), "Level 2 \\[between")
  expect_setequal(tidy(fit)$level, 1:2)
  withr::local_seed(1)
  expect_length(fuzz_reports(fit, school_data(120)), 0)
  for (type in c("paths", "residuals", "curves", "intervals")) {
    expect_s3_class(
      ggplot2::ggplot_build(plot(fit, type, ndraws = 5)), "ggplot_built"
    )
  }
  expect_s3_class(bayesplot::pp_check(fit, ndraws = 5), "ggplot")
  expect_refusal(fit_indices(fit), "one level")
  expect_refusal(residuals(fit, "omitted"), "levels")
  expect_refusal(conditional_probabilities(fit, "u"), "random slope")
  expect_refusal(update(fit, add = "x1 ~~ x2"), "no level")
})

test_that("a fit goes on from its saved clusters, and is made again", {
  fit <- school_fit("small")
  quietly <- function(code) suppressWarnings(suppressMessages(code))
  longer <- quietly(update(fit, sample = 80))
  expect_identical(quietly(extend_fit(fit, 20))$draws, longer$draws)
  expect_identical(longer$draws[1:60, , , drop = FALSE], fit$draws)
})

test_that("a cluster of weight 2 counts as two clusters", {
  data <- school_data(120)
  data$weight <- 1 + (data$cluster %% 3 == 0)
  copies <- within(data[data$weight == 2, ], cluster <- cluster + 100)
  weighted <- school_model(
    school_syntax$normal, data, sampling.weights = "weight"
  )
  doubled <- school_model(school_syntax$normal, rbind(data, copies))
  mean_log_lik <- function(model) {
    log_density(model, school_point(weighted), "cpu", samples = 64)$log_lik /
      max(model$cluster)
  }
  expect_equal(mean_log_lik(weighted), mean_log_lik(doubled), tolerance = 1e-6)
})

test_that("equal weights give intervals like those of a true model", {
  syntax <- "level: 1; y ~ rv('s')*x; level: 2; y ~ w; s ~ w"
  data <- simulate_sem(syntax, 1500, seed = 1, cluster_size = c(2, 5, 8))
  data$weight <- 7
  fit <- function(...) {
    short_fit(syntax, data, ..., cluster = "cluster", chains = 1, sample = 500)
  }
  plain <- as.matrix(fit())
  adjusted <- fit(sampling.weights = "weight")
  expect_output(print(adjusted), "pseudo-posterior")
  sds <- apply(plain, 2, sd)
  expect_lt(max(abs(coef(adjusted) - colMeans(plain)) / sds), 0.3)
  expect_lt(max(abs(log(apply(as.matrix(adjusted), 2, sd) / sds))), 0.3)
  criterion <- suppressWarnings(on_cpu(loo, adjusted, ndraws = 50, samples = 4))
  expect_identical(ncol(criterion), 300L)
})
