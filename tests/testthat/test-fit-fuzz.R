test_that("random models and mangled inputs give a fit or a refusal", {
  skip_on_cran()
  reported <- 1:48 %% length(fuzz_kinds) == 0
  results <- do.call(rbind, Map(fuzz_seed, 1:48, as.numeric(reported)))
  faults <- results[results$outcome == "fault", ]
  expect_equal(paste(faults$seed, faults$detail), character())
  expect_setequal(results$outcome, c("fit", "refusal"))
  expect_true(any(results$reported))
})

test_that("foreign conditions, vague refusals and silent NaN are faults", {
  faults <- function(code, ...) fuzz_faults(fuzz_observe(code), list(...))
  expect_match(faults(stop("no")), "foreign error")
  expect_match(faults(log(-1)), "foreign warning")
  expect_match(faults(abort("Bad."), cause = "x1"), "does not name")
  expect_length(faults(abort("Bad x1."), cause = "x1"), 0)
  expect_match(faults(data.frame(estimate = NaN)), "NaN")
  draws <- array(NaN, c(1, 1, 1), list(NULL, NULL, "d"))
  fit <- structure(list(draws = draws), class = "ogive_fit")
  expect_equal(faults(fit, draws = 1), c("silent NaN in d", "other draws"))
})

test_that("a draw that breaks a constraint is a fault", {
  model <- ogive_model("y ~ start(1)*a*u + start(2)*b*v", survey_data(20))
  holds <- c("a < b", "2 * a == b", "a > b", "a == b")
  expect_equal(
    fuzz_faults(list(value = fit_at(model)), list(holds = holds)),
    paste("broken:", holds[3:4])
  )
})
