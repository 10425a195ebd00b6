small_model <- function() {
  ogive_model(one_factor_syntax, one_factor_answers(), TRUE)
}

test_that("Ctrl-C before the first draw is passed on, and leaves R usable", {
  began <- withr::local_tempfile()
  model <- small_model()
  stopped <- with_ctrl_c(function(model, began) {
    # The first progress report shows that the compiled sampler is running.
    options(cli.progress_show_after = 0, cli.progress_handlers_only = "logger")
    sink(began)
    on.exit(sink())
    tryCatch(
      ogive::ocfa(model, sample = 1e9, thin = 1e8, device = "cpu", cores = 2),
      interrupt = function(e) "interrupted"
    )
  }, list(model, began), function() {
    file.exists(began) && any(grepl("updated", readLines(began, warn = FALSE)))
  })
  expect_equal(stopped$result, "interrupted")
  draws <- stopped$session$run(function(model) {
    suppressWarnings(ogive::ocfa(
      model,
      n.chains = 2, sample = 50, seed = 1, device = "cpu", cores = 2,
      refresh = 0
    ))$draws
  }, list(model))
  expect_identical(draws, short_fit(model)$draws)
})

test_that("an interrupted fit has the first draws of an unbroken one", {
  file <- withr::local_tempfile()
  model <- small_model()
  found <- with_ctrl_c(function(model, file) {
    classes <- NULL
    fit <- withCallingHandlers(
      ogive::ocfa(
        model,
        n.chains = 3, sample = 1e6, seed = 1, device = "cpu", cores = 2,
        checkpoint = file, checkpoint_seconds = 0.1
      ),
      warning = function(w) classes <<- c(classes, class(w)[1])
    )
    list(fit = fit, classes = classes)
  }, list(model, file), function() draws_saved(file) > 20)$result
  fit <- found$fit
  expect_equal(found$classes[1], "ogive_interrupted")
  expect_equal(fit$settings$sample, nrow(fit$draws))
  expect_equal(draws_saved(file), nrow(fit$draws))
  expect_output(print(summary(fit)), "Draws per chain")
  expect_identical(
    suppressWarnings(extend_fit(fit, 10, cores = 1))$draws,
    short_fit(model, chains = 3, sample = nrow(fit$draws) + 10)$draws
  )
})

test_that("in a series of fits, Ctrl-C ends the series", {
  outcome <- tryCatch(
    observe(answer_interrupt(10L, 20L)),
    interrupt = function(e) "interrupted"
  )
  expect_equal(outcome, "interrupted")
})

test_that("with everything fixed, persons are scored from those values", {
  syntax <- "
    f =~ 1*x1 + 0.8*x2 + 1.2*x3; f ~~ 1*f; x1 | 0*t1; x2 | -0.5*t1; x3 | 0.5*t1
  "
  data <- expand.grid(x1 = 0:1, x2 = 0:1, x3 = 0:1)
  fit <- short_fit(syntax, data, TRUE, parameterization = "theta", sample = 500)
  expect_length(attr(fit, "warnings"), 0)
  f <- seq(-8, 8, 0.01)
  joint <- dnorm(f) * 0.01 * apply(2 * data - 1, 1, function(side) {
    index <- outer(c(1, 0.8, 1.2), f) - c(0, -0.5, 0.5)
    apply(pnorm(side * index), 2, prod)
  })
  exact <- colSums(f * joint) / colSums(joint)
  expect_lt(max(abs(predict(fit, cores = 1) - exact)), 0.01)
  expect_equal(
    log_density(fit$model, coef(fit), seed = 1, samples = 4096)$log_lik,
    sum(log(colSums(joint))),
    tolerance = 1e-3
  )
  expect_output(print(summary(fit, standardized = TRUE)), "nothing was sampled")
  expect_length(coef(fit), 0)
  expect_equal(nrow(tidy(fit)), nrow(fit$model$table))
  expect_equal(attr(suppressWarnings(fit_indices(fit)), "df"), 6)
  expect_refusal(plot(fit), "No free parameter")
})
