test_that("thresholds reproduce the observed proportions", {
  data <- survey_data()
  model <- ogive_model("f =~ x1 + x2 + x3; f ~ 3*1", data, TRUE)
  moments <- dense_moments(model)
  expect_equal(
    pnorm(
      unname(start_of(model)[paste0("x2|t", 1:4)]),
      moments$mean[2], sqrt(moments$covariance[2, 2])
    ),
    ecdf(data$x2)(1:4),
    tolerance = 0.02
  )
})

test_that("an uncentred covariate shifts thresholds and intercepts", {
  data <- survey_data()
  build <- function(data) start_of(ogive_model("x1 + y ~ u", data, "x1"))
  centred <- build(data)
  shift <- build(transform(data, u = u + 50)) - centred
  expect_equal(shift[["x1|t2"]], 50 * centred[["x1~u"]])
  expect_equal(shift[["y~1"]], -50 * centred[["y~u"]])
})

test_that("growth factors start at the means that the data show", {
  growth <- "i =~ 1*a + 1*b + 1*c; s =~ 0*a + 1*b + 2*c"
  data <- simulate_sem(c(growth, "i ~ 20*1; s ~ -3*1"), 1000, seed = 1)
  model <- ogive_model(growth, data, int.ov.free = FALSE, int.lv.free = TRUE)
  expect_equal(
    unname(start_of(model)[c("i~1", "s~1")]), c(20, -3),
    tolerance = 0.02
  )
})

test_that("a later group's latent mean comes from the tied thresholds", {
  syntax <- "f =~ a + b + c + d"
  data <- simulate_sem(c(syntax, "f ~ c(0, 1)*1"), c(1000, 1000), seed = 1)
  model <- ogive_model(
    syntax, ordinalize(data, 4, seed = 1), TRUE,
    group = "group", group.equal = c("thresholds", "loadings", "intercepts")
  )
  expect_equal(start_of(model)[["f~1.g2"]], 1, tolerance = 0.2)
})

test_that("a model that implies no distribution is an error", {
  expect_refusal(survey_table("y ~ 1*z; z ~ 1*y"), "loop")
  expect_refusal(survey_table("y ~~ 0*y"), "no variance")
})
