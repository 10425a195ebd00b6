test_that("syntax and a built model give the same draws, as does osem()", {
  model <- ogive_model(one_factor_syntax, one_factor_answers(), TRUE)
  fit <- one_factor_fit()
  expect_identical(short_fit(model)$draws, fit$draws)
  expect_false(identical(short_fit(model, seed = 2)$draws, fit$draws))
  expect_identical(osem, ocfa)
})

test_that("a seed drawn from R's generator is stored and repeats the fit", {
  fit <- withr::with_seed(1, one_factor_fit(seed = NULL))
  expect_identical(one_factor_fit(seed = fit$settings$seed)$draws, fit$draws)
  other <- withr::with_seed(2, one_factor_fit(seed = NULL))
  expect_false(other$settings$seed == fit$settings$seed)
})

test_that("a built model takes no data, options or priors", {
  data <- one_factor_answers()
  model <- ogive_model(one_factor_syntax, data, TRUE)
  expect_refusal(ocfa(model, data), "`data` cannot")
  expect_refusal(ocfa(model, ordered = TRUE), "`ordered` cannot")
  expect_refusal(ocfa(model, std.lv = TRUE, dp = ogive_priors()), "std.lv.*dp")
  expect_refusal(ocfa(one_factor_syntax), "needed")
  expect_refusal(ocfa(), "needed")
})

test_that("nothing to estimate from is an error", {
  data <- data.frame(y = c(1.5, 2.5, 4))
  expect_refusal(ocfa("y ~ 1", data[0, , drop = FALSE]), "row")
  expect_refusal(ocfa("y ~ 1", data * NA), "no observed value of y")
})

test_that("a fit is plain data and survives saving", {
  data <- cbind(one_factor_answers(), unused = "private")
  fit <- do.call(short_fit, list(one_factor_syntax, data, TRUE))
  is_plain <- function(x) {
    parts <- c(if (is.list(x)) unclass(x), attributes(x)[
      setdiff(names(attributes(x)), "names")
    ])
    (is.null(x) || is.atomic(x) || is.list(x)) &&
      all(vapply(parts, is_plain, logical(1)))
  }
  expect_true(is_plain(fit))
  expect_length(grepRaw("private", serialize(fit, NULL)), 0)
  expect_equal(fit$format_version, current_format)
  expect_equal(fit$package_version, format(utils::packageVersion("ogive")))
  expect_equal(fit$hardware$vectors, cpp_instruction_sets()[1])

  path <- withr::local_tempfile()
  saveRDS(fit, path)
  elsewhere <- callr::r(function(path) {
    loadNamespace("ogive")
    summary(readRDS(path))
  }, list(path))
  expect_identical(elsewhere, summary(fit))
  expect_identical(short_fit(readRDS(path)$model)$draws, fit$draws)
})

test_that("the data's name is kept, but no other expression", {
  expect_equal(plain_name(quote(survey)), "survey")
  expect_equal(plain_name(quote(psych::bfi)), "psych::bfi")
  expect_null(plain_name(quote(survey[1:5, ])))
  expect_null(plain_name(data.frame(x = 1)))
})

test_that("auto says when it takes a GPU or has to pass one over", {
  announce <- function(fp64, device = "auto", answers = 1e8) {
    gpu <- list(name = "Card {1}", type = "gpu", fp64 = fp64, gflops = 3e4)
    devices <- rbind(cpu_device(), replace(cpu_device(), names(gpu), gpu))
    announce_device(device, choose_hardware(device, 1, answers, 4, devices))
  }
  expect_message(announce(TRUE), "Card {1}", fixed = TRUE)
  expect_message(announce(FALSE), "double precision", class = "ogive_device")
  expect_silent(announce(TRUE, "gpu"))
  expect_silent(announce(TRUE, answers = 10))
})
