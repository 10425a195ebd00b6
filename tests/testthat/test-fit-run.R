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
