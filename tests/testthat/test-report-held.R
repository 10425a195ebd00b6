fit <- moderated_fit(scale = list(f = ~u, x5 = ~u))
values <- as.list(all_values(fit))
u <- fit$model$responses[, "u"]

# The probabilities of x5, given the factor and the covariate.
x5_chances <- function(fit, f, u) {
  values <- as.list(all_values(fit))
  slope <- values$`f=~x5` + values$`x5~f:u` * u
  unit <- exp(sum(values$`x5~sd~u`) * u)
  twin_chances(fit, "x5", slope * f + values$`x5~u` * u, unit)
}

test_that("products and log SDs are standardized by their variables' SDs", {
  found <- estimates_by_name(fit)
  sd_u <- sqrt(mean((u - mean(u))^2))
  sd_f <- sqrt(1.5 * exp(2 * values$`f~sd~u` * mean(u)) + 0.25 * sd_u^2)
  sd_z <- sqrt(values$`z~~z` / found[["z~~z"]])
  expect_equal(found[["z~f:g"]], 0.3 * sd_f * sqrt(0.8) / sd_z)
  expect_equal(found[["f~sd~u"]], values$`f~sd~u` * sd_u)
  expect_equal(found[["f~~g"]], 0.4 / sqrt(1.5 * 0.8))
  expect_equal(estimates_by_name(fit, "std.nox")[["f~sd~u"]], values$`f~sd~u`)
  expect_equal(
    estimates_by_name(fit, "irt")[["a:f=~x5"]], values$`f=~x5` * sd_f
  )
  square <- typed_fit("f =~ x1 + x5 + y; z ~ f:f", c("f~~f" = 2, "z~f:f" = 1))
  expect_equal(
    estimates_by_name(square, "rsquare")[["r2:z"]],
    8 / (8 + all_values(square)[["z~~z"]])
  )
})

test_that("loadings and SDs follow a covariate that is set", {
  modelled <- moderated_fit(fixed.x = FALSE)
  for (case in list(fit, modelled)) {
    found <- conditional_probabilities(case, "u", c(-1, 2), items = "x5")
    slope <- sum(as.list(all_values(case))$`f~sd~u`)
    for (at in c(-1, 2)) {
      f <- 0.5 * at + sqrt(1.5) * exp(slope * at) * normal_grid$z
      expect_equal(
        found$estimate[found$value == at],
        c(normal_grid$w %*% x5_chances(case, f, at)),
        tolerance = 1e-6
      )
    }
  }
})

test_that("curves are at the covariates' means, and say so", {
  skip_if_not_installed("ggplot2")
  picture <- plot(fit, "curves", items = "x5")
  moments <- implied_moments(fit$model, 1L, c("mean", "variance"))(
    free_draws(fit)[1, ]
  )
  f <- moments$mean[["f"]] +
    sqrt(moments$variance[["f"]]) * unique(picture$data$value)
  expect_equal(picture$data$estimate, c(x5_chances(fit, f, mean(u))))
  expect_match(picture$labels$caption, "covariates are at their means")
  expect_true("f:g" %in% plot(fit, "paths")$data$from)
})

test_that("an item behind a product of factors has only its own curve", {
  fit <- typed_fit("f =~ x1 + x5; g =~ x2 + x8; g ~ f + f:f", c("g~f:f" = 0.5))
  expect_error(
    conditional_probabilities(fit, "f"), "x2",
    class = "ogive_nonlinear"
  )
  found <- conditional_probabilities(fit, "g", 0, items = "x2")
  mean <- 0.5 * all_values(fit)[["f~~f"]]
  expect_equal(found$estimate, c(twin_chances(fit, "x2", mean)))
})

test_that("what needs one set of matrices refuses moderation", {
  expect_error(fitted(fit), class = "ogive_nonlinear")
  expect_error(model_matrices(fit), class = "ogive_nonlinear")
  expect_message(
    found <- omega_reliability(fit, reverse = FALSE), "f \\(it is moderated"
  )
  expect_setequal(found$scale, "g")
})

test_that("Savage-Dickey takes products and log SDs at 0 only", {
  for (row in match(c("z~f:g", "f~sd~u"), fit$model$table$name)) {
    expect_no_error(check_ratio(fit$model, row, 0))
    expect_error(check_ratio(fit$model, row, 1), class = "ogive_no_ratio")
  }
})

test_that("simple slopes are the derivatives of the outcome's equation", {
  slopes <- function(...) simple_slopes(fit, ...)$estimate
  expect_equal(slopes("z", "f"), values$`z~f` + 0.3 * sqrt(0.8) * -1:1)
  expect_equal(
    slopes("z", "g", "g", 2),
    values$`z~g` + 0.3 * 0.5 * mean(u) - 0.4 * 2 * sqrt(0.8)
  )
  expect_equal(slopes("x5", values = c(0, 3)), values$`f=~x5` + c(0, 1.8))
  expect_equal(
    slopes("x5", "u", values = 0), values$`x5~u` + 0.6 * 0.5 * mean(u)
  )
  expect_equal(
    slopes("x5", values = 0, standardized = TRUE),
    estimates_by_name(fit)[["f=~x5"]]
  )
  expect_output(print(simple_slopes(fit, "z", "f")), "z on f, by g \\(in SDs")
  expect_error(simple_slopes(fit), "x5 ~ f:u")
  expect_error(simple_slopes(fit, "x1"), "they fit 0")
  expect_error(simple_slopes(fit, 1), "one variable's name")
  expect_error(simple_slopes(fit, "x5", at = list(u = 1)), "other than")
  expect_error(simple_slopes(fit, "z", "f", values = "a"), "finite numbers")
  expect_error(simple_slopes(every_type_fit()), "no product")
})

test_that("a moderator with levels has a slope at each", {
  fit <- typed_fit("f =~ x1 + x5 + y; z ~ f + group + f:group")
  own <- all_values(fit)
  found <- simple_slopes(fit)
  expect_equal(
    found$estimate, own[["z~f"]] + c(0, own[startsWith(names(own), "z~f:")]),
    ignore_attr = TRUE
  )
})

test_that("the plotted lines have the simple slopes", {
  skip_if_not_installed("ggplot2")
  slopes <- simple_slopes(fit, "z", "f", standardized = TRUE)
  lines <- plot(slopes)$data
  rise <- lines$estimate[lines$along == 2] - lines$estimate[lines$along == -2]
  expect_equal(rise / 4, slopes$estimate)
  expect_equal(nlevels(plot(slopes[1:2, ])$data$value), 2)
  expect_equal(nlevels(plot(simple_slopes(fit, "z", "g", "g"))$data$value), 1)
  expect_equal(plot(slopes, "slopes")$data$estimate, slopes$estimate)
})
