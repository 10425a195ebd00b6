weighted <- function(data, ..., name = "w") {
  ogive_model(one_factor_syntax, data, TRUE, sampling.weights = name, ...)
}

test_that("weights sum to the persons, in all or in each group", {
  data <- school_survey()
  data$w <- data$w * ifelse(data$sex == "boy", 3, 1)
  data[1, 1:4] <- NA
  model <- weighted(data, group = "sex")
  expect_equal(person_weights(model), c(0, data$w[-1] / mean(data$w[-1])))
  model <- weighted(
    data,
    group = "sex", sampling_weights_normalization = "group"
  )
  expect_equal(group_weights(model), c(149, 150))
})

test_that("weights may be saved as text, and trailing rows may be blank", {
  data <- transform(school_survey(), w = round(w, 4))
  clean <- weighted(data)
  data$w <- sub(".", ",", data$w, fixed = TRUE)
  saved <- weighted(rbind(data, NA))
  expect_identical(person_weights(saved), c(person_weights(clean), 0))
  expect_identical(sampling_units(saved)$of, c(1:300, NA))
})

test_that("a row of weight 0 is read as an empty one", {
  data <- school_survey()
  data[5, c("x1", "w")] <- c(9, 0)
  model <- weighted(data)
  expect_identical(model$empty_rows, 5L)
  expect_equal(informative_rows(model), informative_rows(weighted(data[-5, ])))
})

test_that("bad weights and strata are refused, with their column and rows", {
  data <- school_survey()
  spoilt <- function(value) transform(data, w = replace(w, c(3, 8), value))
  expect_refusal(weighted(spoilt(-1)), "\"w\" is negative in 2 rows: 3, 8")
  expect_refusal(weighted(spoilt(NA)), "\"w\" is missing in 2 rows: 3, 8")
  expect_refusal(weighted(spoilt(Inf)), "\"w\" is infinite in 2 rows: 3, 8")
  expect_refusal(weighted(spoilt("?")), "\"w\".* text.*row 3")
  expect_refusal(weighted(transform(data, w = 0)), "\"w\" is 0 or missing")
  expect_refusal(weighted(data, name = "sex"), "\"sex\" must be numbers")
  expect_refusal(weighted(data, name = data$w), "name of one column")
  expect_refusal(
    weighted(data, sampling.weights.normalization = "none"), "normalization"
  )
  expect_refusal(weighted(data, sampling.weights.type = "frequency"), "type")
  data$stratum[11:20] <- 9
  expect_refusal(
    with_schools(ogive_model, data = data), "stratum.*single cluster.*9.*11, 12"
  )
  data$stratum[2] <- NA
  expect_refusal(with_schools(ogive_model, data = data), "stratum.*1 row: 2")
})

test_that("extreme weights and thin designs get a warning", {
  data <- school_survey()
  expect_warning(
    weighted(transform(data, w = replace(w, 7, 99))), "row 7",
    class = "ogive_heavy_weight"
  )
  expect_warning(
    weighted(transform(data, w = w * 50^(sex == "boy")), group = "sex"), "girl",
    class = "ogive_light_group"
  )
  data <- transform(data[1:200, ], stratum = school %% 10, school = school > 10)
  expect_no_warning(model <- with_schools(ogive_model, data = data))
  expect_identical(nrow(model$clusters), 20L)
  expect_warning(
    ogive_model(one_factor_syntax, design = school_design(data, nest = TRUE)[
      data$stratum < 6,
    ]),
    "only 6 degrees",
    class = "ogive_few_clusters"
  )
})

test_that("ids that groups share are one unit, unless strata part them", {
  build <- function(...) {
    weighted(school_survey(), group = "sex", cluster = "school", ...)
  }
  expect_message(model <- build(), class = "ogive_shared_clusters")
  expect_length(sampling_units(model)$stratum, 30)
  expect_no_message(model <- build(strata = "sex"))
  expect_length(sampling_units(model)$stratum, 60)
  expect_identical(design_degrees(model), c(29, 29))
})

test_that("a total's variance is the survey package's, for every design", {
  data <- transform(school_survey(), size = 12, pair = (school + 1) %/% 2)
  design <- school_design(data)
  paired <- school_design(transform(data, stratum = pair))
  calibrated <- survey::calibrate(design, ~u, c(400, 10))
  designs <- list(
    design, school_design(data, fpc = ~size), calibrated,
    subset(calibrated, u > -1), survey::as.svrepdesign(design, mse = TRUE),
    survey::as.svrepdesign(paired, "BRR"),
    survey::as.svrepdesign(paired, "Fay", fay.rho = 0.5)
  )
  compare <- function(model, design, rooted) {
    weights <- design_weights(design)
    terms <- weights * as.matrix(data[c("x1", "u")])
    units <- summed_units(model)
    parts <- lapply(group_respondents(model), function(rows) {
      list(
        units = unique(units[rows]), slopes = diag(2),
        sums = rowsum(terms[rows, ], units[rows], reorder = FALSE)
      )
    })
    expected <- c(stats::vcov(survey::svytotal(~ x1 + u, design)))
    expect_equal(c(design_variance(model, parts)), expected)
    if (rooted) {
      expect_equal(c(crossprod(variance_root(model, 1:300)(terms))), expected)
    }
  }
  own <- suppressMessages(with_schools(ogive_model, group = "sex"))
  compare(own, design, TRUE)
  for (i in seq_along(designs)) {
    model <- ogive_model(one_factor_syntax, designs[[i]], group = "sex")
    compare(model, designs[[i]], !i %in% 2:4)
  }
})

test_that("a design that cannot serve is refused", {
  data <- school_survey()
  design <- school_design(data)
  build <- function(...) ogive_model(one_factor_syntax, ...)
  expect_identical(build(design), build(data, design = design))
  expect_refusal(build(data, design = "w"), "design.*svydesign")
  expect_refusal(build(design = design, cluster = "school"), "already holds")
  expect_refusal(build(data[-1, ], design = design), "299 rows")
  expect_refusal(build(data[300:1, ], design = design), "differ in \"x1\"")
  data$stratum[1:10] <- 9
  expect_refusal(build(design = school_design(data)), "only one PSU")
})

test_that("a lavaan fit brings its clusters and weights", {
  skip_if_not_installed("lavaan")
  data <- school_survey(ordinal = FALSE)
  build <- function(...) suppressMessages(ogive_model(...))
  for (rule in c("total", "group")) {
    arguments <- list(
      one_factor_syntax, data,
      cluster = "school", sampling.weights = "w", group = "sex",
      sampling.weights.normalization = rule
    )
    theirs <- build(rlang::inject(lavaan::cfa(!!!arguments)))
    ours <- do.call(build, arguments)
    expect_identical(theirs$cluster, ours$cluster)
    expect_equal(person_weights(theirs), person_weights(ours))
  }
})

test_that("weights undo a simulated selection", {
  data <- simulate_sem("f =~ a + b", 20000, 1, \(x) 0.1 + 0.8 * (x$f > 0))
  expect_named(data, c("a", "b", "weight"))
  expect_gt(mean(data$a), 0.6)
  expect_lt(abs(stats::weighted.mean(data$a, data$weight)), 0.05)
  expect_refusal(simulate_sem("a ~ b", 9, 1, \(x) x$a), "selection.*0 to 1")
  expect_refusal(simulate_sem("a ~ b", 9, 1, \(x) 0 * x$a), "hardly anyone")
  expect_refusal(simulate_sem("a ~ b", 9, 1, "a"), "selection.*function")
})
