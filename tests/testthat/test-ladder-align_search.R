noisy_fit <- local({
  data <- aligned_answers()
  data$x6[data$group == "2"] <- NA
  aligned_fit(data = data[-(1:40), ], std.lv = TRUE, noise = 0.1)
})

noisy_problem <- function(loadings, power = 0.5, origin = 0) {
  model <- noisy_fit$model
  design <- alignment_design(model)
  items <- configural_items(model, free_draws(noisy_fit), design)
  factors <- c(if (!loadings) "f", "g")
  loss <- list(power = power, epsilon = 0.001, origin = origin)
  alignment_problem(items, factors, loadings, loss)
}

# Means from items with a slope of 1, whose `offsets` are items by groups.
plain_problem <- function(offsets, noise, draws) {
  errors <- withr::with_seed(1, rnorm(length(offsets) * draws, sd = noise))
  list(
    power = 0.5, epsilon = 0.001, origin = 0, loadings = FALSE, factors = 1,
    terms = cbind(seq_len(nrow(offsets)), 1L),
    weights = array(1, dim(offsets), list(NULL, letters[col(offsets)[1, ]])),
    offsets = c(offsets) + matrix(errors, ncol = draws),
    slopes = matrix(1, length(offsets), draws)
  )
}

test_that("the loss is its twin's, and its gradient the numerical one", {
  withr::local_seed(1)
  for (loadings in c(TRUE, FALSE)) {
    for (power in c(0.25, 0.5, 1, 2)) {
      problem <- noisy_problem(loadings, power, origin = 3 * (power >= 1))
      x <- rnorm(4 * problem$factors, sd = 0.4)
      twin <- function(x) twin_alignment_loss(problem, x)
      found <- cpp_alignment_loss(problem, cbind(x))
      expect_equal(found$loss, twin(x), tolerance = 1e-12)
      expect_equal(c(found$x), c(central_slopes(twin, x)), tolerance = 1e-5)
    }
  }
})

test_that("a draw's minimum is the lowest that optim() finds for the twin", {
  withr::local_seed(1)
  problems <- Map(noisy_problem, c(TRUE, FALSE, FALSE), origin = c(0, 0, 3))
  for (problem in problems) {
    found <- minimize_draws(problem, 1)$x
    for (draw in 1:2) {
      twin <- function(x) twin_alignment_loss(problem, x, draw)
      lowest <- min(replicate(3, {
        start <- found[, draw] + rnorm(nrow(found), sd = 0.2)
        optim(start, twin, method = "BFGS", control = list(fnscale = 1e3))$value
      }))
      expect_equal(twin(found[, draw]), lowest, tolerance = 1e-5)
    }
  }
})

test_that("the lowest minimum is found where a smooth loss leads away", {
  # Three items agree exactly, and the other four lie together, but loosely.
  for (shifted in list(6, 4:6)) {
    offsets <- matrix(0, 7, 6)
    offsets[4:7, shifted] <- c(0.5, 0.75, 1, 1.25) * 1.5
    problem <- plain_problem(offsets, 0, 1)
    x <- minimize_draws(problem, 1)$x
    grid <- seq(-0.5, 2.5, 0.005)
    losses <- vapply(grid, function(shift) {
      twin_alignment_loss(problem, shift * (1:6 %in% shifted))
    }, 0)
    expect_gt(sum(diff(sign(diff(losses))) > 0), 2)
    expect_lt(abs(x[6] - x[1] - grid[which.min(losses)]), 0.005)
  }
})

test_that("single groups move to where most of their items agree", {
  offsets <- matrix(0, 7, 6)
  offsets[5:7, 1] <- c(1.2, 2, 3)
  offsets[1:3, 2] <- -c(1.2, 2, 3)
  astray <- cbind(c(1.2, -1.2, 0, 0, 0, 0))
  x <- cpp_align(plain_problem(offsets, 0, 1), astray, 1)$x
  expect_lt(diff(range(x)), 0.01)
})

test_that("draws divide between two minima that are equally low", {
  offsets <- matrix(0, 6, 5)
  offsets[1:3, 5] <- 1
  found <- minimize_draws(plain_problem(offsets, 0.02, 200), 1)
  gap <- found$x[5, ] - found$x[1, ]
  expect_true(all(pmin(abs(gap), abs(gap - 1)) < 0.1))
  expect_lt(abs(mean(gap) - 0.5), 0.15)
  rival <- found$minima[2, ]
  expect_equal(rival$group, "e")
  expect_equal(abs(rival$shift), 0.8, tolerance = 0.02)
  expect_equal(rival$loss, 1, tolerance = 0.01)
  expect_equal(abs(rival$share - 0.5), abs(mean(gap > 0.5) - 0.5))

  aligned <- align_groups(noisy_fit, cores = 1)
  aligned$minima <- data.frame(factors = "f", quantity = "mean", found$minima)
  expect_match(alignment_notes(aligned), "another minimum.* mean of f in e")
})

test_that("the core refuses parts of unlike sizes", {
  problem <- plain_problem(matrix(0, 3, 2), 0, 1)
  expect_error(cpp_align(problem, cbind(1:3 / 2), 1), "starts are not")
  problem$terms[1] <- 4L
  expect_error(cpp_alignment_minima(problem), "unlike sizes")
})
