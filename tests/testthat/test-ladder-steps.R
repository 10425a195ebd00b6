counts <- function(plan) {
  vapply(plan$models, function(model) max(model$table$parameter), 0)
}

semtools_count <- function(syntax, data, equal, ..., by = "group.equal") {
  table <- lavaan::lavaanify(
    as.character(rlang::inject(semTools::measEq.syntax(
      syntax,
      data = data, parameterization = "theta", meanstructure = TRUE,
      ordered = names(Filter(is.ordered, data)), warn = FALSE, ...,
      !!!stats::setNames(list(equal), by)
    ))),
    ngroups = max(1, length(unique(data$group))), parameterization = "theta"
  )
  labels <- table$label[table$free > 0]
  sum(labels == "" | !duplicated(labels))
}

# The rank of the map from free parameters to the distribution of the answers.
identified_count <- function(model) {
  free <- free_parameters(model)
  items <- item_columns(model)
  continuous <- model$variables$kind[items] == "continuous"
  moments <- group_solutions(model, c("mean", "covariance", "thresholds"))
  distribution <- function(point) {
    unlist(lapply(moments, function(f) {
      at <- f(point[free])
      sd <- sqrt(diag(at$covariance))[items]
      cuts <- Map(
        function(cuts, item) (cuts - at$mean[item]) / sd[item],
        at$thresholds, names(at$thresholds)
      )
      correlations <- cov2cor(at$covariance[items, items])
      c(cuts, correlations, sd[continuous], at$mean[items][continuous])
    }))
  }
  point <- model$table$value[match(seq_len(max(free)), model$table$parameter)]
  point <- point + withr::with_seed(1, runif(length(point), 0, 0.2))
  values <- apply(stencil(point, 1e-5), 2, distribution)
  sum(svd(central_differences(values, 1e-5))$d > 1e-7)
}

test_that("scalar invariance on ordinal items is a ladder that frees scales", {
  plan <- planned_ladder(
    one_factor_syntax, grouped_items(rep(4, 4)),
    group = "group", std.lv = TRUE
  )
  expect_named(plan$models, c("configural", ladder_kinds))
  status <- function(name) {
    unname(vapply(plan$models, function(model) {
      rows <- match(paste0(name, c("", ".g2")), model$table$name)
      at <- model$table$parameter[rows]
      if (at[1] == at[2]) "equal" else if (at[1] == 0) "freed" else "own"
    }, ""))
  }
  expect_equal(status("x2|t3"), rep(c("own", "equal"), c(1, 4)))
  expect_equal(status("f=~x2"), rep(c("own", "equal"), c(2, 3)))
  expect_equal(status("x2~1"), rep(c("equal", "freed", "equal"), c(1, 2, 2)))
  expect_equal(status("x2~~x2"), rep(c("equal", "freed", "equal"), c(1, 3, 1)))
  expect_equal(status("f~~f"), rep(c("equal", "freed"), c(2, 3)))
  expect_equal(status("f~1"), rep(c("equal", "freed"), c(3, 2)))
})

test_that("steps have semTools' numbers of parameters, and merge if equal", {
  skip_if_not_installed("semTools")
  cases <- list(
    list(c(5, 4, 3, 0), 3, c(thresholds = 1, intercepts = 3)),
    list(rep(3, 4), 2, c("thresholds + loadings" = 2)),
    list(rep(2, 4), 2, c("thresholds + loadings + intercepts" = 3))
  )
  for (case in cases) {
    data <- grouped_items(case[[1]], case[[2]])
    found <- counts(planned_ladder(one_factor_syntax, data, group = "group"))
    expected <- vapply(case[[3]], function(height) {
      equal <- ladder_kinds[seq_len(height)]
      semtools_count(one_factor_syntax, data, equal, group = "group")
    }, 0)
    expect_equal(found[names(expected)], expected)
  }

  data <- as.data.frame(lapply(occasion_answers(100), ordered))
  plan <- planned_ladder(occasion_syntax, data, occasions = c("f1", "f2"))
  expect_equal(counts(plan)[["intercepts"]], semtools_count(
    occasion_syntax, data, ladder_kinds[1:3],
    by = "long.equal", longFacNames = list(f = c("f1", "f2"))
  ))
})

test_that("every step is identified, and smaller than the one below", {
  two <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6"
  cases <- list(
    list(two, c(2, 4, 0, 2, 2, 2)),
    list(paste(two, "+ x3"), c(2, 2, 2, 3, 3, 2)),
    list(one_factor_syntax, c(4, 5, 2, 4), c("f =~ x1", "x2 | t1", "x3 ~ 1")),
    list(one_factor_syntax, c(3, 2, 2, 2), c("x1 | t1", "f =~ x2")),
    list(two, c(4, 4, 4, 0, 0, 0), c("x1", "x4 ~ 1", "x5 ~~ x5"))
  )
  for (case in cases) {
    plan <- planned_ladder(
      case[[1]], grouped_items(case[[2]]),
      group = "group", partial = unlist(case[3])
    )
    expect_equal(vapply(plan$models, identified_count, 0), counts(plan))
    expect_true(all(diff(counts(plan)) < 0))
  }
})

test_that("group.partial frees a marker, and names what it cannot free", {
  partial <- function(names, categories = rep(0, 4)) {
    planned_ladder(
      one_factor_syntax, grouped_items(categories),
      group = "group", partial = names, height = 2
    )
  }
  plan <- partial("f =~ x1")
  expect_named(plan$models, c("configural", "loadings"))
  expect_true("f=~x1.g2" %in% names(free_parameters(plan$models$loadings)))
  expect_refusal(partial("f =~ x9"), "not a label or a parameter")
  expect_refusal(partial("f ~~ f"), "never ties")
  expect_refusal(partial(c("x1", "x2", "x3")), "No step")
})
