# Data and stand-in fits for the tests of plots and of invariance ladders.

# A fit whose draws are given values (the model's start by default) plus noise.
stand_in_fit <- function(model, values = NULL, noise = 0, draws = 2) {
  point <- start_of(model) # nolint: object_usage_linter.
  stopifnot(names(values) %in% names(point))
  point[names(values)] <- values
  errors <- withr::with_seed(1, stats::rnorm(draws * length(point), sd = noise))
  fit <- fit_at(model, t(point + matrix( # nolint: object_usage_linter.
    errors, length(point),
    dimnames = list(names(point), NULL)
  )))
  fit$settings <- list(prisamp = FALSE)
  fit
}

# Items x1, x2, ... with these numbers of categories (0 for continuous).
grouped_items <- function(categories, groups = 2, n = 120) {
  items <- paste0("x", seq_along(categories))
  data <- simulate_sem(
    paste("f =~", paste(items, collapse = " + ")), rep(n, groups),
    seed = 1
  )
  for (j in which(categories > 0)) {
    data[[j]] <- ordered(ordinalize(data[j], categories[j], seed = j)[[1]])
  }
  data
}

# The plan of a ladder, with each step's unfitted model.
planned_ladder <- function(syntax, data, ..., occasions = NULL, partial = NULL,
                           height = 4) {
  build <- function(data) ogive_model(syntax, data, ...)
  start <- configural_start(data, occasions, build)
  design <- ladder_design(start$model, start$occasions)
  exempt <- exempt_cells(partial, start$model$table, design)
  plan <- ladder_steps(start, design, exempt, height)
  models <- lapply(plan$drafts, complete_model)
  c(plan, list(design = design, exempt = exempt, models = models))
}

# Four-category answers to a1..d1 and a2..d2, two occasions of one factor.
occasion_syntax <- "f1 =~ a1 + b1 + c1 + d1; f2 =~ a2 + b2 + c2 + d2"

occasion_answers <- function(n, ...) {
  population <- c(
    occasion_syntax, "f1 ~~ 0.6*f2; f2 ~ 0.4*1; a1 ~~ 0.3*a2; c1 ~~ 0.3*c2", ...
  )
  ordinalize(simulate_sem(population, n, seed = 1), thresholds = -1:1)
}

# Four continuous items in three groups; the third has a higher x3.
three_group_ladder <- function() {
  answers <- grouped_items(rep(0, 4), groups = 3, n = 100)
  answers$x3 <- answers$x3 + 1.5 * (answers$group == "3")
  suppressWarnings(invariance_ladder(
    "f =~ x1 + x2 + x3 + x4", answers,
    group = "group", residuals = TRUE, n.chains = 1, burnin = 60, sample = 100,
    seed = 1, device = "cpu", cores = 1, refresh = 0
  ))
}

expect_drawable <- function(picture) {
  testthat::expect_s3_class(picture, "ggplot")
  testthat::expect_silent(ggplot2::ggplot_build(picture))
}
