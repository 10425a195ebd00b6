survey <- survey_data(100)

test_that("cells are counted as table() counts them, group by group", {
  survey$x1[1:30] <- NA
  survey$x2 <- survey$x2 > 2
  model <- ogive_model("f =~ x1 + x2 + y", survey, "x1", group = "group")
  tables <- two_way_tables(model)
  columns <- list(
    factor(findInterval(survey$y, tables$bands$y)), factor(survey$x1),
    factor(survey$x2)
  )
  expect_equal(c(table(columns[[1]])), rep(40, 5), ignore_attr = TRUE)
  slow <- Map(function(j, k, g) {
    table(columns[[j]][model$group == g], columns[[k]][model$group == g])
  }, tables$pairs$first, tables$pairs$second, tables$pairs$group)
  expect_equal(count_cells(tables, model$responses), unlist(slow))
})

test_that("the cells' probabilities are mvtnorm's", {
  skip_if_not_installed("mvtnorm")
  model <- ogive_model("f =~ x1 + y; f ~ 0.4*1; f =~ 0.8*y", survey, "x1")
  draw <- start_of(model)[names(free_parameters(model))]
  tables <- two_way_tables(model)
  ours <- cell_probabilities(model, tables)(rbind(draw))
  moments <- dense_moments(model)
  edges <- list(
    c(-Inf, tables$bands$y, Inf), c(-Inf, draw[paste0("x1|t", 1:4)], Inf)
  )
  at <- which(tables$cells$pair == 2)
  theirs <- mapply(function(a, b) {
    mvtnorm::pmvnorm(
      c(edges[[1]][a], edges[[2]][b]), c(edges[[1]][a + 1], edges[[2]][b + 1]),
      moments$mean,
      sigma = moments$covariance
    )
  }, tables$cells$first[at], tables$cells$second[at])
  expect_lt(max(abs(ours[at] - theirs)), 1e-7)
})

test_that("expected counts allow for a covariate that is far from normal", {
  data <- data.frame(x = rep(1:3, 400), u = rep(c(0, 0, 0, 1), 300))
  model <- ogive_model("x ~ 4*u", data, "x")
  draws <- matrix(c(0, 2), 100, 2, byrow = TRUE)
  expected <- map_tables(
    model, draws, two_way_tables(model), function(counts, expected) expected, 1L
  )
  exact <- 900 * diff(pnorm(c(-Inf, 0, 2, Inf))) +
    300 * diff(pnorm(c(-Inf, 0, 2, Inf) - 4))
  expect_equal(expected[[1]][c(1, 5, 9)], exact, tolerance = 0.01)
})

test_that("modelled covariates have tables with the responses only", {
  model <- ogive_model("x1 ~ u + v", survey, "x1", fixed.x = FALSE)
  tables <- two_way_tables(model)
  names <- names(tables$labels)
  expect_equal(
    paste(names[tables$pairs$first], names[tables$pairs$second]),
    c("u x1", "v x1", "x1 x1")
  )
})

test_that("replicated tables are distributed as those of replicated data", {
  survey$x1[1:30] <- survey$u[20:60] <- survey$v[50:70] <- NA
  syntax <- "f =~ x1 + x2 + y; f ~ 0.8*u + 0.5*v; u ~~ 0.4*v"
  models <- list(
    ogive_model(syntax, survey, c("x1", "x2"), fixed.x = FALSE),
    ogive_model(
      "f =~ x1 + x2 + y; f ~ 0.8*z", survey, c("x1", "x2"),
      group = "group"
    )
  )
  for (model in models) {
    tables <- two_way_tables(model)
    draw <- start_of(model)[names(free_parameters(model))]
    draws <- matrix(draw, 150, length(draw), byrow = TRUE)
    simulate <- response_simulator(model)
    slow <- withr::with_seed(
      1, replicate(150, count_cells(tables, simulate(draw)))
    )
    fast <- cell_replicates(model, tables, 1L)(draws)
    expect_identical(cell_replicates(model, tables, 1L, 2L)(draws), fast)
    expect_identical(
      rowsum(fast, tables$cells$pair), rowsum(slow, tables$cells$pair)
    )
    variances <- cbind(column_variances(t(fast)), column_variances(t(slow)))
    z <- rowMeans(fast - slow) / sqrt(rowSums(variances) / 150)
    expect_lt(max(abs(z), na.rm = TRUE), 4.5)
    expect_equal(sum(variances[, 1]), sum(variances[, 2]), tolerance = 0.1)
  }
})
