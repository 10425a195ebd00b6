survey <- survey_data(100)
items <- paste0("x", 1:6)

# Three draws around the starting values.
jittered_fit <- function(...) {
  model <- ogive_model(..., data = survey, ordered = items)
  start <- start_of(model)
  noise <- withr::with_seed(1, runif(3 * length(start), 0, 0.1))
  noise <- matrix(noise, ncol = 3, dimnames = list(names(start)))
  fit_at(model, t(start + noise))
}

one_draw <- function(matrices, i) {
  lapply(matrices, function(x) {
    array(asplit(x, 1)[[i]], dim(x)[-1], dimnames(x)[-1])
  })
}

test_that("the matrices reproduce the moments of every kind of model", {
  fits <- list(
    jittered_fit("f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; x1 ~~ x4"),
    jittered_fit("f =~ x1 + x2; g =~ x3 + x4; h =~ x5 + x6; s =~ f + g + h"),
    jittered_fit(
      "f =~ x1 + x2 + x3 + x4; y ~ f + x1 + u; f ~ v; x2 ~ u; x3 ~~ x2
       x4 ~~ x3; z ~~ f; x5 ~ y",
      group = "group", group.equal = "thresholds"
    ),
    jittered_fit("f =~ x1 + x2 + x3; f ~ u + v", fixed.x = FALSE),
    jittered_fit("x1 ~~ x2 + y")
  )
  for (fit in fits) {
    model <- fit$model
    group <- length(model$groups)
    m <- one_draw(model_matrices(fit, group = group), 2)
    value <- replace(
      model$table$value, model$table$parameter > 0, free_draws(fit)[2, ]
    )
    dense <- dense_moments(model, value, group)
    y <- item_columns(model)
    a <- if (length(m$beta) > 0) solve(diag(nrow(m$beta)) - m$beta) else m$beta
    same <- function(x, y) expect_equal(c(x), c(y), ignore_attr = TRUE)
    same(m$sigma, dense$covariance[y, y])
    same(m$mu, dense$mean[y])
    same(m$phi, a %*% m$psi %*% t(a))
    same(m$sigma, m$lambda %*% m$phi %*% t(m$lambda) + m$theta)
    same(m$mu, c(m$nu) + m$lambda %*% a %*% c(m$alpha))
    same(m$slopes, m$lambda %*% a %*% m$gamma)
    same(m$tau, value[match(
      paste0(names(m$tau), group_suffix(group)), model$table$name
    )])
  }
})

test_that("the matrices are lavaan's, stand-ins included", {
  twins <- lavaan_twins(
    "f =~ x1 + x2 + x3; y ~ f + u; f ~ v; x2 ~ u", survey, items[1:3]
  )
  ours <- one_draw(model_matrices(twins$fit), 1)
  theirs <- lavaan::lavInspect(twins$theta, "est")
  for (name in c("lambda", "theta", "psi", "beta", "gamma")) {
    x <- unclass(theirs[[name]])
    expect_equal(dim(ours[[name]]), dim(x))
    expect_equal(ours[[name]][rownames(x), colnames(x)], x, label = name)
  }
  for (name in c("nu", "alpha", "tau")) {
    x <- unclass(theirs[[name]])[, 1]
    expect_equal(c(ours[[name]][names(x)]), x, label = name)
  }
})

test_that("groups and draws can be chosen", {
  fit <- jittered_fit("f =~ x1 + x2 + x3", group = "group")
  all <- model_matrices(fit)
  expect_named(all, c("north", "south"))
  expect_identical(model_matrices(fit, group = "south"), all$south)
  expect_equal(all$south$lambda[, "x2", "f"], fit$draws[, 1, "f=~x2.g2"])
  expect_equal(
    model_matrices(fit, group = 1, ndraws = 2)$sigma,
    all$north$sigma[c(1, 3), , ]
  )
  expect_equal(dim(all$north$gamma), c(3, 1, 0))
  expect_refusal(model_matrices(fit, group = 3), "north, south")
  expect_refusal(model_matrices(fit, groups = 1), "\"group\"")
  expect_refusal(model_matrices(fit$model), "must come from")
})
