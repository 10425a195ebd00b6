quiet_scan <- function(...) {
  suppressWarnings(dif_scan(...), classes = c("ogive_rhat", "ogive_low_ess"))
}

# Continuous items. `b` is shifted by age, and `e` loads more among women.
shifted_data <- function(n = 400) {
  withr::local_seed(1)
  age <- stats::rnorm(n)
  sex <- sample(c("man", "woman"), n, TRUE)
  f <- 0.5 * age + stats::rnorm(n) * exp(0.2 * (sex == "woman"))
  y <- 0.7 * f + matrix(stats::rnorm(6 * n, sd = 0.6), n)
  y[, 2] <- y[, 2] + 0.35 * age
  y[, 5] <- y[, 5] + 0.6 * f * (sex == "woman")
  colnames(y) <- letters[c(1:5, 7)]
  data.frame(y, age = 40 + 10 * age, sex)
}

shifted <- shifted_data()
shifted_syntax <- "f =~ a + b + c + d + e + g"
shifted_fit <- short_fit(shifted_syntax, shifted, chains = 1, sample = 300)
shifted_scan <- quiet_scan(
  shifted_fit, ~ age + sex, shifted,
  burnin = 150, ndraws = 100
)

test_that("the scan flags the items that differ, and not the factor's shift", {
  scan <- shifted_scan
  expect_s3_class(scan, c("ogive_dif", "data.frame"), exact = TRUE)
  flagged <- scan[scan$flagged & !is.na(scan$item), ]
  expect_setequal(paste(flagged$item, flagged$covariate), c("b age", "e sex"))
  cell <- function(item, covariate, quantity) {
    scan[scan$item %in% item & scan$covariate == covariate &
      scan$quantity == quantity, ]
  }
  signed <- cell("b", "age", "signed")
  expect_lt(abs(signed$estimate - 0.35), 3 * signed$sd)
  expect_gt(cell("e", "sex", "nonuniform")$lower, 0)
  expect_gt(
    cell("e", "sex", "unsigned")$estimate,
    3 * abs(cell("e", "sex", "signed")$estimate)
  )
  expect_equal(
    cell(NA, "age", "signed")$estimate,
    sum(cell(letters, "age", "signed")$estimate)
  )
  expect_identical(unique(scan$comparison)[2], "woman against man")
  expect_gt(coef(attr(scan, "fit"))[["f~age"]], 0.2)
})

test_that("no marker, unit or direction changes the answer", {
  data <- transform(shifted, b = 50 - 100 * b, age = age * 12)
  fit <- short_fit(
    "f =~ b + a + c + d + e + g; f ~ age", data,
    dp = "neutral", chains = 1, sample = 300
  )
  scan <- quiet_scan(fit, c("age", "sex"), data, burnin = 150, ndraws = 100)
  key <- function(x) paste(x$item, x$covariate, x$quantity)
  scan <- scan[match(key(shifted_scan), key(scan)), ]
  unit <- c(uniform = -1, nonuniform = 1, signed = -100, unsigned = 100)
  unit <- ifelse(scan$item %in% "b", unit[scan$quantity], 1)
  gaps <- (scan$estimate / unit - shifted_scan$estimate) / shifted_scan$sd
  items <- !is.na(scan$item)
  expect_lt(max(abs(gaps[items])), 0.5)
  expect_identical(scan$flagged[items], shifted_scan$flagged[items])
  # The reversed item, which now dwarfs the others, is turned back in the sum.
  expect_gt(scan$lower[!items & scan$quantity == "signed"][1], 20)
})

test_that("sizes agree with a plain integral, for every type and two factors", {
  data <- typed_data(60)
  data$place <- rep(c("north", "south east", "west"), length.out = nrow(data))
  data$u[1:2] <- NA
  fit <- suppressMessages(short_fit(
    "f =~ x1 + x2 + x3 + x6 + y; g =~ x7 + x4 + x5 + x8 + x6; x1 ~ 0*u",
    transform(data, u = replace(u, 1:2, 0)),
    itemtype = every_type, chains = 1, burnin = 20, sample = 10
  ))
  expect_message(
    scan <- suppressWarnings(dif_scan(fit, ~ u + place, data, ndraws = 1)),
    "leaves out 2 persons"
  )
  further <- attr(scan, "fit")
  model <- further$model
  expect_true("f~~g" %in% names(free_parameters(model)))
  expect_false("x1~u" %in% names(free_parameters(model)))

  draw <- spaced_draws(further, 1)
  values <- stats::setNames(c(row_values(model, draw)), model$table$name)
  value <- function(...) sum(values[paste0(...)], na.rm = TRUE)
  moments <- implied_moments(model, 1, c("mean", "covariance"))(c(draw))
  grid <- as.matrix(expand.grid(rep(list(seq(-5, 5, 0.2)), 2)))
  weights <- proportions(exp(-rowSums(grid^2) / 2))
  both <- c("f", "g")
  traits <- grid %*% chol(moments$covariance[both, both])
  traits <- sweep(traits, 2, moments$mean[both], "+")
  expected <- function(item, z) {
    predictor <- value(item, "~1")
    for (x in names(z)) predictor <- predictor + z[[x]] * value(item, "~", x)
    for (f in both) {
      slopes <- vapply(names(z), function(x) value(item, "~", f, ":", x), 0)
      loading <- value(f, "=~", item) + sum(z * slopes)
      predictor <- predictor + loading * traits[, f]
    }
    if (item == "y") {
      return(predictor)
    }
    type <- every_type[[item]]
    p <- type_probabilities(type, predictor, own_values(values, item))
    if (type == "nominal") p[, ncol(p)] else drop(p %*% seq_len(ncol(p)))
  }
  columns <- c("placesouth.east", "placewest")
  level <- function(name) {
    model$responses[match(name, data$place[-(1:2)]), columns]
  }
  ends <- list(
    list(c(u = -0.5), c(u = 0.5)), list(level("north"), level("south east")),
    list(level("north"), level("west"))
  )
  comparisons <- unique(scan$comparison)
  expect_identical(comparisons[3], "west against north")
  for (k in seq_along(ends)) {
    rows <- scan[scan$comparison == comparisons[k] &
      scan$quantity %in% c("signed", "unsigned"), ]
    change <- function(item) {
      expected(item, ends[[k]][[2]]) - expected(item, ends[[k]][[1]])
    }
    expect_sizes <- function(found, change) {
      wanted <- c(sum(weights * change), sum(weights * abs(change)))
      expect_lt(max(abs(found - wanted)), 0.03 * wanted[2])
    }
    for (item in c(names(every_type), "y")) {
      expect_sizes(rows$estimate[rows$item %in% item], change(item))
    }
  }
  expect_setequal(scan$factor[scan$item %in% "x6"], c(NA, "f", "g"))
  expect_setequal(scan$factor[is.na(scan$item)], both)
  scan$flagged <- TRUE
  expect_output(print(scan), "x6 +g -?[0-9]")
})

test_that("the rules for averages have a normal's moments", {
  for (size in c(1, 2, 5)) {
    rule <- trait_nodes(size)
    expect_equal(
      crossprod(sqrt(rule$weights) * rule$values), diag(size),
      tolerance = 1e-3, ignore_attr = TRUE
    )
    expect_equal(
      sum(rule$weights * abs(rowSums(rule$values))), sqrt(2 * size / pi),
      tolerance = 0.03
    )
  }
})

test_that("the rest of a model is kept, and depends on the covariates", {
  data <- survey_data(60)
  fit <- short_fit(
    "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; h =~ x7 + x8; y ~ f + g + h + u",
    data,
    chains = 1, burnin = 20, sample = 10
  )
  scales <- scanned_scales(fit$model)
  expect_named(scales, c("f", "g"))
  arguments <- scan_arguments(fit, scales, scan_data(fit, "u", NULL))
  expect_no_warning(
    model <- rlang::inject(update(fit, !!!arguments, do.fit = FALSE))
  )
  before <- names(free_parameters(fit$model))
  after <- names(free_parameters(model))
  expect_length(setdiff(before, after), 0)
  expect_setequal(setdiff(after, before), c(
    "f~u", "g~u", "h~u", "f~sd~u", "g~sd~u", paste0("x", 1:6, "~u"),
    paste0("x", 1:6, "~", rep(c("f", "g"), each = 3), ":u")
  ))
})

test_that("a scan prints and plots", {
  text <- capture.output(print(shifted_scan))
  expect_match(text, "sex, woman against man: 1 of 6 items", all = FALSE)
  expect_length(grep("^(b|e|sum of f) ", text), 4)
  expect_output(print(shifted_scan[c("item", "estimate")]), "item +estimate")
  skip_if_not_installed("ggplot2")
  points <- function(...) ggplot2::layer_data(plot(shifted_scan, ...), 2)
  expect_identical(nrow(points()), 24L)
  expect_identical(sum(points()$shape == 19), 4L)
  expect_identical(nrow(points("sizes")), 28L)
  expect_error(plot(shifted_scan[1, ], "sizes"), "no sizes")
})

test_that("bad covariates and arguments are refused", {
  data <- transform(shifted, one = 1, months = 12 * age, none = NA)
  data$id <- paste0("p", seq_len(nrow(data)))
  scan <- function(...) dif_scan(shifted_fit, ...)
  expect_error(scan(), "must name columns")
  expect_error(scan(a ~ age, data), "must name columns")
  expect_error(scan(~ age * sex, data), "not a plain name")
  expect_error(scan(~age), "Give the data too")
  expect_error(scan(~agee, data), "not a column")
  expect_error(scan(~age, data[-1, ]), "400 rows")
  expect_error(scan(~age, data[400:1, ]), "same order")
  expect_error(scan(~a, data), "describes")
  expect_error(scan(~one, data), "constant")
  expect_error(scan(~none, data), "Nobody")
  expect_error(scan(~id, data), "at most 30 comparisons")
  expect_error(scan(~ age + months, data), "collinear")
  expect_error(scan(~age, data, std.lv = TRUE), "std.lv")
  expect_error(scan(~age, data, 3), "named")
})

test_that("models that cannot be scanned are refused", {
  refused <- function(reason, more = NULL, ..., syntax = shifted_syntax) {
    fit <- shifted_fit
    data <- transform(shifted, w = age / 40, gap = replace(age^2, 1, NA))
    fit$model <- suppressMessages(ogive_model(c(syntax, more), data, ...))
    expect_error(dif_scan(fit, ~age, data), reason)
  }
  refused("groups", group = "sex")
  refused("survey", sampling.weights = "w")
  refused("moderated", "a ~ f:age")
  refused("three items", syntax = "f =~ a + b; h =~ c + d")
  refused("without `a~b`", "a ~ b")
  refused("own residual", "a ~~ 0*a")
  refused("meaning of", "f ~ 0.1*age")
  refused("meaning of", "f ~ age + age:sex")
  refused("conditions on all", "f ~ gap")
  fit <- short_fit(
    c(shifted_syntax, "f ~ age"), shifted,
    chains = 1, burnin = 50, sample = 10
  )
  expect_error(dif_scan(fit, ~sex, shifted), "centred near 0")
})
