solved_model <- function(...) {
  without_identification(ogive_model(
    "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; g ~ f + u; f ~ g + v; y ~ g + x1
     x1 ~~ x4; y ~~ f; f ~ 1",
    survey_data(), paste0("x", 1:6),
    group = "group", ...
  ))
}

test_that("the moments match dense algebra, for one draw and for many", {
  model <- solved_model(fixed.x = FALSE)
  free <- model$table$parameter > 0
  draws <- t(model$table$value[free] + random_offsets(model, 3))
  parts <- c("mean", "covariance", "variance", "residual", "thresholds")
  observed <- which(model$variables$kind != "latent")
  solve <- implied_moments(model, 2, parts, observed)
  all <- solve(draws)
  for (i in 1:3) {
    dense <- dense_moments(model, row_values(model, draws)[i, ], 2)
    one <- solve(draws[i, ])
    expect_equal(one$mean, dense$mean, ignore_attr = TRUE)
    expect_equal(one$covariance, dense$covariance, ignore_attr = TRUE)
    expect_equal(one$variance, diag(one$covariance))
    expect_equal(unname(one$residual), dense$residual[observed, observed])
    expect_identical(all$covariance[, , i], one$covariance)
    expect_identical(all$thresholds$x2[, i], one$thresholds$x2)
  }
})

test_that("covariates vary as they do among the group's persons", {
  model <- solved_model()
  moments <- implied_moments(model, 2, c(
    "paths", "total", "intercepts", "origin", "slopes", "mean", "conditional",
    "covariance"
  ))()
  x <- model$responses[model$group == 2, c("u", "v")]
  spread <- cov(x) * (1 - 1 / nrow(x))
  with(moments, {
    expect_equal(total, solve(diag(nrow(paths)) - paths))
    expect_equal(origin, drop(total %*% intercepts))
    expect_equal(slopes, total[, c("u", "v")])
    expect_equal(mean, origin + drop(slopes %*% colMeans(x)))
    expect_equal(covariance, conditional + slopes %*% spread %*% t(slopes))
  })
})
