# The ladder, with its warnings in the attribute `warnings`.
short_ladder <- function(..., sample = 100, loo_samples = 32) {
  caught <- list()
  ladder <- withCallingHandlers(
    invariance_ladder(
      ...,
      n.chains = 1, burnin = 60, sample = sample, seed = 1, device = "cpu",
      cores = 1, refresh = 0, ndraws = 100, loo_samples = loo_samples
    ),
    warning = function(w) {
      caught[[length(caught) + 1]] <<- w
      invokeRestart("muffleWarning")
    }
  )
  structure(ladder, warnings = caught)
}

group_answers <- function(...) {
  population <- c(one_factor_syntax, "f ~ c(0, 0.4)*1; f ~~ c(1, 1.3)*f")
  data <- simulate_sem(population, c(north = 250, south = 250), seed = 1)
  cuts <- utils::modifyList(
    stats::setNames(rep(list(-1:1), 4), paste0("x", 1:4)), list(...)
  )
  south <- data$group == "south"
  rbind(
    ordinalize(data[!south, ], thresholds = -1:1),
    ordinalize(data[south, ], thresholds = cuts)
  )
}

test_that("a shift of the marker's thresholds shows at the intercepts step", {
  answers <- group_answers(x1 = -1:1 + 1)
  ladder <- short_ladder(one_factor_syntax, answers, TRUE, group = "group")
  expect_equal(ladder$steps$supported, c(NA, TRUE, TRUE, FALSE))
  expect_true(predicts_worse(ladder$steps)[4])
  found <- broken_ties(ladder$differences)
  expect_equal(found$parameter, "x1~1")
  shift <- -1 / sqrt(mean(c(2, 2.3)))
  expect_true(found$lower < shift && shift < found$upper)

  compared <- suppressWarnings(
    loo::loo_compare(ladder$loo[c("loadings", "intercepts")]),
    classes = "ogive_unconverged"
  )
  expect_equal(
    unlist(ladder$steps[4, c("elpd_diff", "se_diff")]),
    unlist(compared[2, c("elpd_diff", "se_diff")])
  )
  expect_named(ladder$fits, ladder$steps$step)
  expect_equal(dim(ladder$fits$loadings$draws)[1:2], c(100, 1))
  expect_equal(ladder$fits$loadings$data_name, "answers")
  low <- Filter(\(w) inherits(w, "ogive_low_ess"), attr(ladder, "warnings"))
  expect_equal(vapply(low, `[[`, "", "step"), ladder$steps$step)
  expect_match(conditionMessage(low[[3]]), "^In the step \"loadings\": The")
})

test_that("groups that differ only in their factor pass every step", {
  answers <- group_answers()
  ladder <- short_ladder(one_factor_syntax, answers, TRUE, group = "group")
  expect_equal(ladder$steps$supported, c(NA, TRUE, TRUE, TRUE))
  expect_false(any(ladder$differences$differs))
})

test_that("one shifted threshold at a later occasion shows at the first step", {
  answers <- occasion_answers(300)
  # Most of those in the third category move down to the second.
  third <- which(answers$c2 == 3)
  answers$c2[third[seq_along(third) %% 4 > 0]] <- 2
  ladder <- short_ladder(
    occasion_syntax, answers, TRUE,
    occasions = c("f1", "f2"), sample = 300, loo_samples = 16
  )
  expect_false(ladder$steps$supported[2])
  expect_equal(unique(broken_ties(ladder$differences)$item), "c2")
})

test_that("real binary items give one verdict in either order of the groups", {
  skip_if_not_installed("psych")
  answers <- psych::bfi[1:900, c(paste0("N", 1:5), "gender")]
  answers[1:5] <- 1 + (answers[1:5] > 3)
  ladders <- lapply(list(c("1", "2"), c("2", "1")), function(order) {
    short_ladder(
      "f =~ N5 + N1 + N2 + N3 + N4", answers, TRUE,
      group = "gender", group.label = order,
      control = list(method = "scores"), sample = 200
    )
  })
  z <- sapply(ladders, function(x) x$differences$estimate / x$differences$sd)
  expect_lt(max(abs(z[, 1] + z[, 2])), 0.5)
  for (ladder in ladders) {
    expect_equal(ladder$steps$supported, c(NA, FALSE))
    expect_true("N5" %in% broken_ties(ladder$differences)$item)
  }
  differs <- sapply(ladders, function(x) x$differences$differs)
  expect_equal(differs[, 1], differs[, 2])
})

test_that("a pulled marker's differences are those of `std.lv`", {
  answers <- grouped_items(rep(2, 6), n = 80)
  ladders <- lapply(c(FALSE, TRUE), function(std_lv) {
    short_ladder(
      "f =~ x1 + x2 + x3 + x4 + x5 + x6", answers,
      group = "group", std.lv = std_lv, group.partial = "x2",
      control = list(method = "scores")
    )
  })
  expect_equal(ladders[[1]]$differences, ladders[[2]]$differences)
  expect_equal(setdiff(ladders[[1]]$notes, ladders[[2]]$notes), unmarked_note)
  expect_false(ladders[[1]]$fits$configural$model$options$std.lv)
})

test_that("a ladder is plain data, with a format version", {
  ladder <- three_group_ladder()
  expect_identical(ladder$format_version, current_format)
  is_plain <- function(x) {
    inside <- c(if (is.list(x)) unclass(x), attributes(x))
    (is.null(x) || is.atomic(x) || is.list(x)) &&
      all(vapply(inside, is_plain, NA))
  }
  expect_true(is_plain(ladder))
})

test_that("too few samples for LOO get a warning that names the step", {
  ladder <- short_ladder(
    one_factor_syntax, grouped_items(rep(2, 4), n = 1000),
    group = "group", sample = 50, loo_samples = 4
  )
  caught <- attr(ladder, "warnings")
  rough <- Filter(\(w) inherits(w, "ogive_integration"), caught)
  expect_match(conditionMessage(rough[[1]]), "configural.*above 4")
})

test_that("a warning about the data comes once, and an error names its step", {
  answers <- grouped_items(c(3, 3, 3, 3), n = 30)
  answers$x2[answers$group == "2" & answers$x2 == 3] <- 2
  warned <- capture_warnings(expect_refusal(
    invariance_ladder(
      one_factor_syntax, answers,
      group = "group", n.chains = 1, burnin = 10, sample = 10, seed = 1,
      device = "cpu", cores = 1
    ),
    "In the step \"configural\": A ladder needs at least 50 draws"
  ))
  expect_length(grep("Nobody chose", warned), 1)
})

test_that("arguments that would spoil a ladder are refused before it starts", {
  answers <- grouped_items(rep(0, 4))
  refused <- function(pattern, ..., model = one_factor_syntax) {
    expect_refusal(
      invariance_ladder(model, answers, group = "group", ...), pattern
    )
  }
  refused("the steps set the ties", group.equal = "loadings")
  refused("remove the differences", std.ov = TRUE)
  refused("nearest match is \"occasions\"", occasion = c("f", "g"))
  refused("nearest match is \"sample\"", sampel = 10)
  refused("cannot hold several fits", checkpoint = tempfile())
  refused("at least 50", ndraws = 5)
  refused("must be text", model = ogive_model(one_factor_syntax, answers))
})
