fit <- every_type_fit()
values <- all_values(fit)
loading <- function(item) values[[paste0("f=~", item)]]
at_sds <- function(z) 0.4 + sqrt(2) * z

test_that("IRT parameters give back every type's probabilities", {
  irt <- standardized(fit, "irt")
  z <- c(-2, 0.3, 1.5)
  for (item in names(every_type)) {
    own <- irt[irt$lhs == item | startsWith(irt$rhs, item), ]
    of <- function(name) own$estimate[own$parameter == name]
    a <- of("discrimination")
    found <- if (item == "x6") {
      logits <- z %o% of("slope") + rep(of("intercept"), each = 3)
      proportions(exp(cbind(0, logits)), 1)
    } else {
      given <- c(a * of("difficulty"), of("asymptote"))
      names(given) <- own$rhs[-1]
      type_probabilities(every_type[[item]], a * z, given)
    }
    expect_equal(
      found, twin_chances(fit, item, loading(item) * at_sds(z)),
      ignore_attr = TRUE, label = item
    )
    expect_equal(unique(own$itemtype), every_type[[item]])
  }
  slopes <- c("a:f=~x1", "a:f=~x8")
  native <- estimates_by_name(fit, "irt")[slopes]
  metric <- function(x) estimates_by_name(fit, "irt", metric = x)[slopes]
  expect_equal(metric("logistic"), native * c(1, 1.702))
  expect_equal(metric("normal"), native / c(1.702, 1))
})

test_that("standardizing leaves asymptotes and scores alone", {
  found <- estimates_by_name(fit)
  kept <- c("x3|guess", "x4|upper", "x6|s1")
  expect_equal(found[kept], values[kept])
  expect_equal(found[["f=~x1"]]^2, 2 * loading("x1")^2 /
    (2 * loading("x1")^2 + pi^2 / 3))
  rows <- parameter_rows(fit$model)
  expect_equal(
    as.character(row_stubs(rows)$section[match(kept, rows$name)]),
    c("Asymptotes", "Asymptotes", "Category Scores")
  )
  expect_error(standardized(fit, "delta"), class = "ogive_nonlinear")
  expect_match(names(fitted(fit)$th), "\\|t[1-3]$")
  expect_equal(fitted(fit)$th, values[names(fitted(fit)$th)])
})

test_that("curves, information and locations are exact for every type", {
  skip_if_not_installed("ggplot2")
  curves <- plot(fit, "curves")$data
  information <- plot(fit, "item_information")$data
  z <- unique(curves$value)
  map <- location_table(
    fit$model, free_draws(fit), 1L,
    data.frame(factor = "f", item = c("x1", "x3", "x5")), 0.9
  )
  for (item in names(every_type)) {
    chances <- function(z) twin_chances(fit, item, loading(item) * at_sds(z))
    expect_equal(curves$estimate[curves$item == item], c(chances(z)))
    slopes <- (chances(z + 1e-5) - chances(z - 1e-5)) / 2e-5
    expect_equal(
      information$estimate[information$item == item],
      rowSums(slopes^2 / chances(z)),
      tolerance = 1e-6
    )
    places <- map$estimate[map$item == item]
    for (k in seq_along(places)) {
      expect_equal(sum(chances(places[k])[seq_len(k)]), 0.5, tolerance = 1e-6)
    }
  }
  expect_error(plot(fit, "map", items = "x6"), "no order")
})

test_that("a testlet's information is that of the best sum of scores", {
  skip_if_not_installed("ggplot2")
  items <- c("x1", "x3", "x5", "x6", "x8")
  testlet <- typed_fit(
    "f =~ x1 + x3 + x5 + x6 + x8; t =~ 1*x1 + 1*x5 + -1*x6 + 1*x8; f ~~ 0*t",
    c("f~~f" = 1, "t~~t" = 1.5, "f=~x5" = -0.8, "f=~x6" = 1, "f=~x8" = 0.5)
  )
  own <- all_values(testlet)
  given <- function(item, f) {
    t <- sum(own[names(own) == paste0("t=~", item)]) * sqrt(1.5)
    predictor <- own[[paste0("f=~", item)]] * f + t * normal_grid$z
    twin_chances(testlet, item, predictor)
  }
  parts <- lapply(items, function(item) {
    margin <- function(f) drop(normal_grid$w %*% given(item, f))
    score <- log(margin(1 + 1e-5) / margin(1 - 1e-5)) / 2e-5
    list(mean = given(item, 1) %*% score, variance = sum(margin(1) * score^2))
  })
  d <- vapply(parts, `[[`, 0, "variance")
  scores <- crossprod(sqrt(normal_grid$w) * sapply(parts, `[[`, "mean"))
  diag(scores) <- d
  found <- plot(testlet, "test_information", factors = "f")$data
  expect_equal(
    found$estimate[abs(found$value - 1) < 1e-9], sum(d * solve(scores, d)),
    tolerance = 1e-5
  )
})

test_that("conditional answers integrate out the factor alone", {
  fit <- typed_fit(
    "f =~ x1 + x3 + x5 + x6; f ~ u", c("f~~f" = 2, "f~u" = 0.5)
  )
  own <- all_values(fit)
  found <- conditional_probabilities(fit, "u", 2)
  for (item in unique(found$item)) {
    predictor <- own[[paste0("f=~", item)]] * (1 + sqrt(2) * normal_grid$z)
    expect_equal(
      found$estimate[found$item == item],
      c(normal_grid$w %*% twin_chances(fit, item, predictor)),
      tolerance = 1e-6
    )
  }
  means <- function(...) conditional_probabilities(fit, "u", type = "mean", ...)
  expect_setequal(means()$item, c("x1", "x3", "x5"))
  expect_error(means(items = "x6"), "no expected answer")
})

test_that("omega is the correlation of parallel sums", {
  items <- setdiff(names(every_type), "x6")
  parts <- lapply(items, function(item) {
    chances <- twin_chances(fit, item, loading(item) * at_sds(normal_grid$z))
    counts <- seq_len(ncol(chances)) * sign(loading(item))
    mean <- chances %*% counts
    cbind(mean, chances %*% counts^2 - mean^2)
  })
  total <- Reduce(`+`, parts)
  true <- sum(normal_grid$w * total[, 1]^2) - sum(normal_grid$w * total[, 1])^2
  scales <- list(all = items)
  reverse <- items[vapply(items, loading, 0) < 0]
  expect_warning(
    found <- omega_reliability(fit, scales = scales, reverse = reverse),
    class = "ogive_incomplete_scale"
  )
  expect_equal(found$score, "sum")
  expect_equal(
    found$estimate, true / (true + sum(normal_grid$w * total[, 2])),
    tolerance = 1e-6
  )
  expect_error(omega_reliability(fit), "nominal", class = "ogive_no_omega")
})

test_that("the series gives the compiled omegas of probit items", {
  fit <- typed_fit(
    "f =~ x1 + x2 + x3; g =~ x5 + x8 + y; h =~ 1*f + 1*g; x1 ~~ x5",
    itemtype = NULL
  )
  scale <- read_scales(fit, NULL)[[3]]
  scale$signs <- c(1, -1, 1, 1, 1, -1)
  arguments <- list(fit$model, free_draws(fit), 1L, scale)
  expect_equal(
    do.call(series_omegas, arguments), do.call(probit_omegas, arguments),
    ignore_attr = TRUE, tolerance = 1e-6
  )
})

test_that("a nominal item links groups only with its scores", {
  linked <- function(scores) {
    model <- typed_model(
      c("f =~ x6 + x1 + x2; x6 | c(a, a)*t1; f ~ c(0, NA)*1", scores),
      group = "group"
    )
    cells <- compared_sets(model, NULL)[[1]]
    linked_cells(model, cells)[1, 2]
  }
  expect_false(linked(NULL))
  expect_true(linked("x6 | c(b, b)*s1"))
})

test_that("a partial credit marker is not weak for its many steps", {
  marker <- function(type) {
    fit <- typed_fit(
      "f =~ x5 + x8 + y", c("f~~f" = 0.12, "f=~x8" = 4),
      itemtype = c(x5 = type)
    )
    markers <- describe_markers(fit$model, free_draws(fit))
    is_weak_marker(data.frame(markers, unpulled = markers$size))
  }
  expect_false(marker("gpcm"))
  expect_true(marker("graded"))
})

test_that("logistic waves keep their unit, and share all their parameters", {
  model <- suppressMessages(ogrowth(
    "i =~ 1*x1 + 1*x5 + 1*x6; s =~ 0*x1 + 1*x5 + 2*x6", typed_data(),
    itemtype = "nominal", do.fit = FALSE
  ))
  table <- model$table
  items <- is_variance(table) & startsWith(table$lhs, "x")
  expect_equal(table$value[items & table$parameter == 0], rep(pi^2 / 3, 3))
  expect_length(setdiff(table$parameter[table$op == "|"], 0), 5)
})

test_that("the ladder and alignment refuse what they cannot compare", {
  model <- typed_model("f =~ x1 + x2 + x3", group = "group")
  expect_error(ladder_design(model, NULL), "3PL", class = "ogive_nonlinear")
  expect_error(alignment_design(model), "3PL", class = "ogive_nonlinear")
  model <- typed_model("f =~ x1 + x2 + x5; x5 ~ f:u", group = "group")
  expect_error(ladder_design(model, NULL), "is moderated")
})

test_that("alignment takes logistic items in logits", {
  fit <- typed_fit("f =~ x1 + x2 + x5", group = "group", std.lv = TRUE)
  draws <- free_draws(fit)[c(1, 1), ]
  items <- configural_items(fit$model, draws, alignment_design(fit$model))
  names <- do.call(paste0, items$cells[c("lhs", "op", "rhs")])
  expect_equal(
    abs(items$values[1, , 1] * items$cells$unit), abs(all_values(fit)[names]),
    ignore_attr = TRUE
  )
})

test_that("Savage-Dickey refuses rows whose prior is not known apart", {
  for (name in c("x3|guess", "x6|s1", "f=~x6")) {
    model <- typed_model("f =~ x1 + x3 + x6")
    row <- match(name, model$table$name)
    expect_error(check_ratio(model, row, 0), class = "ogive_no_ratio")
  }
})
