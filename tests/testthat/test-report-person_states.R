on_one_core <- function(f, ...) f(..., seed = 1, device = "cpu", cores = 1)

test_that("log-likelihoods of item types and moderation are the grid's", {
  for (case in nonlinear_cases()[c("types", "moderated", "interaction")]) {
    model <- take_persons(case$model, c(1, 2, 24))
    fit <- repeated_fit(case$model, 4, case$point)
    found <- on_one_core(
      log_lik, fit,
      newdata = decode_rows(model), samples = 1024
    )
    exact <- grid_twin(model, case$point, 0.5)
    expect_lt(max(abs(colMeans(found) - exact)), 0.01)
  }
})

test_that("their scores and missing answers are the grid's", {
  for (case in nonlinear_cases()[c("moderated", "products")]) {
    model <- case$model
    item <- utils::tail(intersect(c("x1", "x6"), names(model$codes)), 1)
    person <- utils::tail(which(is.na(model$responses[, item])), 1)
    rows <- decode_rows(model)[person, ]
    fit <- repeated_fit(model, 200, case$point)
    found <- on_one_core(predict, fit, rows, "intervals")
    factor <- utils::tail(colnames(found), 1)
    exact <- grid_score(model, case$point, person, factor)
    expect_lt(abs(found[1, factor, "estimate"] - exact[1]), 0.06 * exact[2])
    expect_equal(found[1, factor, "sd"], exact[2], tolerance = 0.15)

    chances <- on_one_core(predict, fit, rows, "probabilities")[[item]]
    answers <- matrix(1:4, dimnames = list(NULL, item))
    exact <- proportions(exp(grid_with(model, case$point, person, answers)))
    expect_lt(max(abs(chances - exact)), 0.04)
    alone <- on_one_core(predict, fit, rows, ndraws = 3)
    among <- on_one_core(predict, fit, ndraws = 3)
    expect_equal(alone[1, ], among[person, ])
  }
})

test_that("a person's predictions do not depend on the others", {
  case <- nonlinear_cases()$types
  fit <- repeated_fit(case$model, 10, case$point)
  data <- decode_rows(case$model)
  ask <- function(...) on_one_core(predict, fit, ...)
  scores <- ask()
  expect_equal(ask(data[c(20, 3), ]), scores[c(20, 3), ])
  expect_equal(ask(type = "intervals")[, , "estimate"], scores)
  expect_equal(
    ask(data[c(20, 3), ], "probabilities")$x5,
    ask(type = "probabilities")$x5[c(20, 3), ]
  )
  filled <- ask(type = "imputed")
  expect_identical(ask(type = "imputed"), filled)
  expect_false(anyNA(filled[[1]]))
  expect_equal(replace(filled[[1]], is.na(data), NA), data)
  expect_true(all(ask(type = "reliability")$estimate > 0))
  exact <- grid_score(case$model, case$point, 20, "g")
  expect_lt(abs(scores[20, "g"] - exact[1]), 0.06 * exact[2])
})

test_that("a trace of moderation leaves a linear model's predictions", {
  syntax <- "f =~ x8 + x1 + x2 + y; f ~ u; x8 ~~ x1 + y; z ~ f; x4 ~ z"
  types <- c(x8 = "probit", x1 = "probit", x2 = "2PL", x4 = "2PL")
  linear <- typed_model(syntax, itemtype = types)
  point <- replace(
    start_of(linear), c("x8~~x1", "x8~~y", "x4~z"), c(0.6, 0.3, 0.8)
  )
  moderated <- typed_model(c(syntax, "x1 ~ 1e-9*f:u"), itemtype = types)
  expect_true(is_moderated(moderated))
  data <- decode_rows(linear)[1:4, ]
  data[1, "x8"] <- data[2, "x1"] <- data[3, c("z", "x4")] <- NA
  found <- lapply(list(linear, moderated), function(model) {
    ask <- function(draws, ...) {
      on_one_core(predict, repeated_fit(model, draws, point), ...)
    }
    filled <- ask(1, data[rep(1, 2000), ], "imputed")[[1]]
    list(
      scores = ask(20, data), imputed = proportions(table(filled$x8)),
      chances = unlist(ask(200, data, "probabilities"))
    )
  })
  gaps <- mapply(function(a, b) max(abs(a - b)), found[[1]], found[[2]])
  expect_lt(max(gaps), 0.05)
})

test_that("sum scores are those of simulated persons", {
  for (case in nonlinear_cases()[c("types", "moderated")]) {
    items <- c("x1", "x3", "x5", "x8")
    model <- case$model
    table <- predict(
      repeated_fit(model, 30, case$point),
      type = "sum_scores", scales = list(f = items), reverse = FALSE
    )
    table <- table[table$group == model$groups[1], ]
    rows <- rep_len(group_members(model)[[1]], 24000)
    persons <- withr::with_seed(1, {
      person_simulator(model, 1)(case$point, model$responses[rows, ])
    })
    sums <- rowSums(withr::with_seed(2, simulate_answers(
      model, persons$values[, items], persons$thresholds,
      logistic_columns(model, persons$sd)
    )))
    expect_lt(max(abs(table$probability - proportions(table(sums)))), 0.012)
    gaps <- table$estimate - tapply(persons$values[, "f"], sums, mean)
    expect_lt(max(abs(gaps / table$sd)), 0.15)
  }
})

test_that("two levels of logistic items have the grid's predictions", {
  types <- c(x1 = "graded", x2 = "3PL", x3 = "gpcm", c1 = "graded")
  model <- school_model(
    c(school_syntax$small, "x2 ~~ 0*x2"), school_data(30),
    itemtype = types
  )
  point <- school_point(model)
  values <- stats::setNames(model$table$value, model$table$name)
  values[names(point)] <- point
  nodes <- seq(-6, 6, 0.25)
  weights <- proportions(dnorm(nodes))
  f <- rep(nodes, length(nodes)) * sqrt(values[["f~~f"]])
  h <- nodes * sqrt(values[["h~~h.l2"]])
  chances <- lapply(rlang::set_names(names(types)), function(item) {
    predictor <- values[[paste0("h=~", item, ".l2")]] *
      rep(h, each = length(h)) +
      if (item == "c1") 0 else values[[paste0("f=~", item)]] * f
    type_probabilities(types[[item]], predictor, own_values(values, item))
  })
  # Person 7 lacks x1.
  person <- which(rownames(school_data(30)) == "7")
  members <- which(model$cluster == model$cluster[person])
  mass <- function(i, items) {
    Reduce(`*`, lapply(items, function(item) {
      y <- model$responses[i, item]
      if (is.na(y)) 1 else chances[[item]][, y]
    }), matrix(weights, length(h), length(h)))
  }
  each <- lapply(members, mass, c("x1", "x2", "x3"))
  cluster <- Reduce(`*`, lapply(each, colSums)) * weights *
    colSums(mass(person, "c1"))
  own <- proportions(each[[match(person, members)]], 2) *
    rep(proportions(cluster), each = length(h))

  fit <- repeated_fit(model, 200, point)
  name <- cluster_names(model, person)
  found <- on_one_core(log_lik, fit, ndraws = 4, samples = 1024)
  expect_equal(mean(found[, name]), log(sum(cluster)), tolerance = 1e-3)
  scores <- on_one_core(predict, fit)
  expect_lt(abs(scores[person, "f"] - sum(own * f)), 0.06)
  found <- on_one_core(predict, fit, type = "probabilities")$x1[person, ]
  expect_lt(max(abs(found - c(own) %*% chances$x1)), 0.04)

  data <- decode_rows(model)
  expect_equal(posterior_predict(fit, ndraws = 1, seed = 1)[[1]]$c1, data$c1)
  new <- posterior_predict(fit, ndraws = 1, seed = 1, clusters = "new")[[1]]
  expect_equal(new$c1, new$c1[match(new$cluster, new$cluster)])
  expect_false(identical(new$c1, data$c1))
  data <- replace(school_data(30), "c1", NA)
  filled <- on_one_core(predict, fit, data, "imputed", ndraws = 1)[[1]]
  expect_false(anyNA(filled))
  expect_equal(filled$c1, filled$c1[match(data$cluster, data$cluster)])
})
