survey <- survey_data(30)
survey$site <- rep_len(c("west end", "north", "south"), 60)
survey$sex <- factor(rep(c("f", "m"), each = 2, length.out = 60))
build <- function(text, data = survey, ...) {
  suppressMessages(ogive_model(text, data, ...))
}
covariates <- function(model) unname(model$responses[, -1, drop = FALSE])
columns <- function(formula, data = survey) {
  unname(stats::model.matrix(formula, data)[, -1, drop = FALSE])
}

test_that("factors and products get the columns of model.matrix()", {
  expect_message(
    ogive_model("y ~ site", survey),
    "sitesouth, sitewest.end, against \"north\""
  )
  model <- build("y ~ site + u + sex + site:u + u:sex")
  expect_equal(covariates(model), columns(~ site + u + sex + site:u + u:sex))
  expect_equal(
    model$table$rhs[1:7],
    c(
      "sitesouth", "sitewest.end", "u", "sex", "sitesouth:u", "sitewest.end:u",
      "u:sex"
    )
  )
  survey$site <- ordered(survey$site, c("south", "north", "west end", "none"))
  expect_equal(
    covariates(build("y ~ site", survey)), columns(~site, droplevels(survey))
  )
})

test_that("a factor's own contrasts are kept, also by update()", {
  survey$site <- factor(survey$site)
  stats::contrasts(survey$site) <- stats::contr.sum(3)
  fit <- suppressMessages(short_fit("y ~ site + u:v", survey, dp = "neutral"))
  expect_equal(covariates(fit$model)[, 1:2], columns(~site, survey))
  again <- suppressMessages(update(fit, add = "y ~ b*site1", do.fit = FALSE))
  expect_equal(again$responses, fit$model$responses)
  expect_equal(again$table$label[1], "b")
})

test_that("the estimates are those of lm()", {
  fit <- suppressMessages(
    short_fit("y ~ site + u + site:u", survey, sample = 1000)
  )
  theirs <- summary(lm(y ~ site * u, survey))$coefficients[-1, ]
  expect_lt(max(abs(coef(fit)[1:5] - theirs[, 1]) / theirs[, 2]), 0.15)
})

test_that("new data are coded as the fitted ones were", {
  fit <- suppressMessages(
    short_fit("f =~ x1 + x2 + x3; f ~ site + u:v", survey, TRUE)
  )
  rows <- with_newdata(fit$model, survey[c(3, 6), ])
  expect_equal(rows$responses, fit$model$responses[c(3, 6), ])
  new <- survey[1:3, c("site", "u", "v")]
  replicate <- posterior_predict(fit, new, ndraws = 1)
  expect_named(replicate[[1]], c("x1", "x2", "x3", "site", "u", "v"))
  expect_refusal(predict(fit, transform(survey, site = "east")), "seen: east")
  expect_refusal(predict(fit, survey[names(survey) != "v"]), "\"v\" is not a")
})

test_that("what cannot be coded is refused", {
  expect_refusal(build("y ~ b*site"), "b\\*sitesouth")
  expect_refusal(build("y ~ u:typo"), "typo.* is not a column")
  survey$sitesouth <- survey$u
  expect_refusal(build("y ~ site + sitesouth", survey), "rename")
  many <- data.frame(y = sin(1:600), id = paste0("p", 1:600))
  expect_refusal(build("y ~ id", many), "600 levels")
})

test_that("a simulated product is that of its parts", {
  data <- simulate_sem("y ~ 1*u + 0*v + 2*u:v; y ~~ 0*y", 5, seed = 1)
  expect_named(data, c("y", "u", "v"))
  expect_equal(data$y, data$u + 2 * data$u * data$v)
})
