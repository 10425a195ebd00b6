# The differences in a posterior that is tight around a population. The second
# group's factor has mean 0.5 and SD 1.3, and `...` changes its items, whose
# loadings are 0.8 and residual SDs 0.6. The column `raw` has the estimates in
# the units of those changes.
planted <- function(categories, ..., partial = NULL) {
  items <- paste0("x", seq_along(categories))
  plan <- planned_ladder(
    paste("f =~", paste(items, collapse = " + ")), grouped_items(categories),
    group = "group", std.lv = TRUE, partial = partial, height = 4
  )
  model <- plan$models$configural
  table <- model$table
  item <- ifelse(table$op == "=~", table$rhs, table$lhs)
  second <- table$group == 2
  changes <- c(...)
  population <- function(names, usual) {
    usual + second * ifelse(names %in% names(changes), changes[names], 0)
  }
  loading <- population(paste0("f=~", item), 0.8)
  mean <- population(paste0(item, "~1"), 0) + second * 0.5 * loading
  sd <- population(paste0(item, "~~", item), 0.6)
  unit <- ifelse(item %in% names(model$codes), sd, 1)
  cut <- population(
    paste0(item, "|", table$rhs), 0.7 * table$col + 0.3 * match(item, items) - 2
  )
  values <- cbind(
    "=~" = loading * (1 + 0.3 * second) / unit, "|" = (cut - mean) / unit,
    "~1" = mean, "~~" = sd^2
  )
  values <- vapply(seq_along(item), function(i) values[i, table$op[i]], 0)
  names(values) <- table$name
  fit <- stand_in_fit(model, values[table$parameter > 0], 0.002, 300)
  found <- item_differences(fit, plan$design, plan$exempt, TRUE, 0.95)
  pooled <- sqrt((1 + (1.3 * loading)^2 + sd^2) / 2)[second]
  cbind(found, raw = found$estimate * pooled[match(found$item, item[second])])
}

expect_found <- function(differences, expected) {
  found <- differences[differences$differs, ]
  testthat::expect_equal(
    stats::setNames(round(found$raw, 2), found$parameter), expected
  )
}

test_that("each kind of difference is found at its size, in any kind of item", {
  mixed <- c(5, 5, 3, 0, 2, 4, 3)
  expect_false(any(planted(mixed)$differs))
  expect_found(
    planted(mixed, "x2|t3" = 0.25, "x3~1" = -0.4, "x4~~x4" = 0.2, "x5~1" = 0.3),
    c("x2|t3" = 0.25, "x3~1" = -0.4, "x5~1" = 0.3, "x4~~x4" = 0.2)
  )
  # The factor's pooled SD is 1.16. The groups' means lie equally many of their
  # own SDs from 0.5 / 2.3, where a lower loading lowers the response too.
  expect_found(
    planted(mixed, "f=~x1" = -0.3),
    round(-0.3 * c("f=~x1" = 1.16, "x1~1" = 0.5 / 2.3), 2)
  )
})

test_that("a shift of all thresholds is a difference in the intercept", {
  expect_found(
    planted(rep(4, 4), "x1|t1" = 0.3, "x1|t2" = 0.3, "x1|t3" = 0.3),
    c("x1~1" = -0.3)
  )
})

test_that("binary items alone are linked through their difficulties", {
  differences <- planted(rep(2, 6), "x3|t1" = 0.4, "x5~~x5" = 0.2)
  expect_setequal(differences$kind, c("intercepts", "residuals"))
  expect_found(differences, c("x3~1" = -0.4, "x5~~x5" = 0.2))
})

test_that("several biased binary items are found", {
  shifts <- c("x1|t1" = 0.4, "x2|t1" = 0.4, "x6|t1" = 0.4)
  expect_found(
    planted(rep(2, 8), shifts), c("x1~1" = -0.4, "x2~1" = -0.4, "x6~1" = -0.4)
  )
})

test_that("a binary item that is reversed in one group is found", {
  differences <- planted(rep(2, 6), "f=~x3" = -1.6)
  found <- differences[differences$differs, ]
  expect_equal(unique(found$item), "x3")
  expect_equal(
    found$estimate[found$kind == "loadings"], -0.8 - 1.04 / sqrt(1.04^2 + 0.36),
    tolerance = 0.01
  )
})

test_that("exempt items are measured against the rest, with joint intervals", {
  differences <- planted(
    rep(0, 4), "x1~1" = 0.5, "x2~1" = 0.5,
    partial = c("x1 ~ 1", "x2 ~ 1")
  )
  expect_found(differences, c("x1~1" = 0.5, "x2~1" = 0.5))
  expect_equal(differences$exempt, differences$differs)
  expect_equal(
    differences$upper - differences$estimate,
    qnorm(1 - 0.025 / 12) * differences$sd
  )
})

test_that("covariates and a higher-order factor leave equal items equal", {
  plan <- planned_ladder(
    "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; top =~ f + 1*g; top ~ u; x2 ~ v",
    transform(survey_data(), u = u + 2 * (group == "south"), v = v + 3),
    paste0("x", 1:6),
    group = "group", height = 3
  )
  model <- plan$models$configural
  first <- start_of(model)[model$table$group == 1 & model$table$parameter > 0]
  first[c("top~u", "x2~v")] <- c(0.7, 0.5)
  second <- stats::setNames(first, paste0(names(first), ".g2"))
  second[c("top~u.g2", "x2~v.g2", "top~~top.g2")] <- c(0.2, -0.4, 2)
  second["x5|t2.g2"] <- second["x5|t2.g2"] + 0.2
  fit <- stand_in_fit(model, c(first, second), 0.001, 300)
  found <- item_differences(fit, plan$design, plan$exempt, TRUE, 0.95)
  expect_equal(found$parameter[found$differs], "x5|t2")
})
