tests <- lavaan::HolzingerSwineford1939[paste0("x", 1:9)]
explore <- function(..., sample = 250) {
  oefa(..., n.chains = 2, sample = sample, seed = 1, device = "cpu", cores = 1)
}
quietly <- function(code) suppressWarnings(code, classes = "ogive_warning")
loadings_of <- function(fit) {
  rows <- summary(fit)$exploratory[[1]]$loadings
  tapply(rows$estimate, rows[c("item", "factor")], c)
}
fit <- quietly(explore(tests, 3, rotation = "oblimin"))

test_that("real data give lavaan's loadings, in any order of the items", {
  withr::local_seed(1)
  theirs <- unclass(lavaan::efa(tests, 3, rotation = "oblimin")$loadings)
  ours <- loadings_of(fit)
  expect_lt(max(abs(align_columns(ours, theirs) - theirs)), 0.05)
  shuffled <- quietly(explore(tests[c(2, 9:3, 1)], 3, rotation = "oblimin"))
  expect_lt(max(abs(align_columns(loadings_of(shuffled), ours) - ours)), 0.02)
})

test_that("the summary's parts agree with each other", {
  block <- summary(fit)$exploratory[[1]]
  shares <- standardized(fit, "rsquare")
  expect_equal(
    block$communalities$estimate,
    shares$estimate[match(block$communalities$item, shares$lhs)]
  )
  explained <- block$explained$estimate
  expect_equal(
    c(sum(explained[1:3]), explained[4]), rep(mean(shares$estimate), 2)
  )
  expect_equal(
    block$correlations$estimate,
    unname(coef(fit)[c("f1~~f2", "f1~~f3", "f2~~f3")])
  )
  expect_setequal(block$communalities$item[1:3], c("x4", "x5", "x6"))
  expect_output(print(summary(fit)), "Communality.*x5 +0\\.8\\d\\*.*Variances")
  expect_equal(unique(omega_reliability(fit)$items), 3)
  expect_equal(nrow(plot(fit)$data), 27)
  expect_s3_class(plot(fit, "trace"), "ggplot")
})

test_that("another rotation, and more draws, need no new fit", {
  varimax <- quietly(explore(tests, 3, rotation = "varimax"))
  expect_equal(quietly(rotate_fit(fit, "varimax"))$draws, varimax$draws)
  file <- withr::local_tempfile()
  half <- quietly(
    explore(tests, 3, rotation = "oblimin", sample = 125, checkpoint = file)
  )
  expect_identical(quietly(extend_fit(half))$draws, fit$draws)
  resumed <- quietly(explore(tests, 3, rotation = "oblimin", checkpoint = file))
  expect_identical(resumed$draws, fit$draws)
  expect_identical(quietly(update(half, sample = 250))$draws, fit$draws)
  started <- quietly(update(half, inits = coef(fit)))
  expect_equal(fitted(started), fitted(fit), tolerance = 0.02)
  expect_refusal(rotate_fit(one_factor_fit(), "varimax"), "exploratory")
})

test_that("a factor too many is called empty, and is not advised", {
  data <- simulate_sem("f =~ a + b + c + d; g =~ e + h + k + m", 500, seed = 1)
  compared <- explore(data, 1:3)
  expect_equal(compared$suggested, 2)
  expect_equal(compared$table$empty, c(0, 0, 1))
  expect_output(print(compared), "With 3 factors, f3 is empty.*Keep 2 factors")
  expect_output(print(summary(compared$fits$nf3)), "f3 is empty")
  expect_match(plot(compared$fits$nf3)$labels$caption, "f3 is empty")
  drawn <- plot(compared)$data
  expect_equal(drawn$estimate[drawn$parameter == "srmr"], compared$table$srmr)
  expect_equal(as.integer(drawn$kind[1:3]), c(2, 1, 3))
  expect_warning(
    warn_of_rotation(compared$fits$nf3), class = "ogive_empty_factor"
  )
})

test_that("a lower minimum counts only if it gives other loadings", {
  withr::local_seed(1)
  # Two sets of axes, 45 degrees apart, each have half of the items.
  angles <- rep(c(0, 2, 1, 3) * pi / 4, each = 3)
  rotate <- function(angles) {
    draws <- t(replicate(200, {
      0.7 * c(cos(angles), sin(angles)) + rnorm(2 * length(angles), 0, 0.02)
    }))
    options <- check_rotation("geomin", list(orthogonal = TRUE))
    rule <- rotation_rule(options, seq_along(angles), 2)
    reference <- reference_solution(draws, 2, rule, options)
    cbind(
      name = c("f", "g"), group = 1,
      rotate_block(draws, reference, rule, 1L)$factors
    )
  }
  fit$rotation <- rotate(angles)
  expect_true(all(fit$rotation$lower > 0.3 & fit$rotation$unlike == 0))
  expect_warning(
    warn_of_rotation(fit), "f and g are", class = "ogive_ambiguous_factor"
  )
  fit$rotation <- rotate(angles[1:9])
  expect_equal(fit$rotation$lower, c(0, 0))
  expect_silent(warn_of_rotation(fit))
})

test_that("oefa() checks its arguments", {
  expect_refusal(oefa(tests, 0), "nfactors")
  expect_refusal(oefa(tests, 6), "5 at most")
  expect_refusal(oefa(tests, 1:3, prisamp = TRUE), "one number")
  expect_refusal(oefa(tests[1:2], 1), "three items")
  expect_refusal(oefa(cbind(tests, f1 = 1:301), 1), "rename")
  expect_refusal(oefa(cbind(tests, "a b" = 1:301), 1), "Rename \"a b\"")
})
