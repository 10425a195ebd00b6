data <- typed_data(30)
data$site <- rep(c("east", "north", "south"), 20)
factors <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x8"
moderated <- function(more, ...) {
  suppressMessages(ogive_model(c(factors, more), data, ...))
}

test_that("moderators expand as covariates do, and `scale` is syntax", {
  model <- moderated("x2 ~ site:f + f:u:v", scale = list(g = ~ site + u))
  table <- model$table
  expect_identical(table$name[table$kind %in% c("product", "spread")], c(
    "x2~f:sitenorth", "x2~f:sitesouth", "x2~f:u:v",
    "g~sd~sitenorth", "g~sd~sitesouth", "g~sd~u"
  ))
  expect_identical(
    moderated("x2 ~ site:f + f:u:v; g ~sd~ site + u")$table, table
  )
  expect_identical(describe_priors(model), "neutral")
})

test_that("turning a factor turns its products, and not its square", {
  model <- moderated("y ~ f + f:g + f:f + f:u", std.lv = TRUE)
  point <- nonlinear_point(model)
  for (reflection in model_reflections(model)) {
    turned <- model$table$name[reflection$rows]
    expect_true("y~f:g" %in% turned && !"y~f:f" %in% turned)
    found <- log_density(
      model, rbind(point, replace(point, turned, -point[turned])), "cpu",
      gradient = FALSE, samples = 1024, seed = 1, cores = 1
    )
    expect_lt(abs(diff(found$log_lik)), 4 * sqrt(sum(found$se^2)))
    expect_equal(found$log_prior[1], found$log_prior[2])
  }
})

test_that("the moments allow for products of normal variables", {
  model <- moderated(
    "y ~ 0*1 + 0.5*f + 0.4*f:g + 0.3*f:f; f ~ 1*1; f ~~ 0.5*g; y ~~ 1*y",
    std.lv = TRUE
  )
  found <- implied_moments(model, 1, c("mean", "variance"))()
  withr::local_seed(1)
  x <- draw_rows(4e5, matrix(c(1, 0.5, 0.5, 1), 2))
  f <- 1 + x[, 1]
  y <- 0.5 * f + 0.4 * f * x[, 2] + 0.3 * f^2
  expect_equal(
    c(found$mean[["y"]], found$variance[["y"]]), c(mean(y), stats::var(y) + 1),
    tolerance = 0.01
  )
})

test_that("a scale without an anchor is not identified", {
  expect_warning(
    moderated("x1 + x2 + x3 ~ f:u", scale = list(f = ~u)),
    "f~sd~u",
    class = "ogive_unidentified"
  )
  expect_warning(
    moderated("f + x1 + x2 + x3 ~ u; x1 ~ f:u"),
    class = "ogive_unidentified"
  )
})

test_that("moderation that cannot be fitted is refused", {
  refuses <- function(more, pattern, ...) {
    expect_refusal(
      suppressMessages(ocfa(c(factors, more), data, ..., refresh = 0)), pattern
    )
  }
  refuses("y ~ f:g:f", "multiplies too much")
  refuses("h =~ f:g + y", "only be a predictor")
  refuses("y ~ f:g + g:f", "both orders")
  refuses("f ~ g; g ~ f:u", "feedback loop")
  refuses("g ~ f:f; y ~ g:f", "neither may depend")
  refuses("y ~ f:g; z ~ y", "cannot predict others")
  refuses("x1 ~~ x4", "residual covariances", scale = list(x1 = ~u))
  refuses(NULL, "no missing value", scale = list(f = ~y))
  refuses(NULL, "not a variable of the model", scale = list(h = ~u))
  refuses(NULL, "list of formulas", scale = ~u)
  refuses(NULL, "Cannot read", scale = list(f = ~ stop("ran")))
  data[paste0("w", 1:61)] <- data$u
  refuses(paste0("y ~ f:w", 1:61), "moderators")
  refuses("y ~ f:g", "scores", control = list(method = "sequential"))
})

test_that("a fit of such a model is saved, resumed and extended", {
  fit <- function(...) {
    suppressMessages(short_fit(
      "f =~ x1 + x3 + x5 + x6; x3 ~ f:u", data,
      itemtype = every_type, scale = list(f = ~v), burnin = 30, ...
    ))
  }
  file <- withr::local_tempfile()
  whole <- fit(sample = 20)
  saveRDS(fit(sample = 10), file)
  longer <- suppressWarnings(extend_fit(readRDS(file), 10))
  expect_identical(as.array(longer), as.array(whole))
})
