# Only the SD of `f` and one loading are free. Its marker hardly loads.
items <- paste0("y", 1:3)
syntax <- c(
  "g =~ 1*y1 + 1*y2 + 1*y3; g ~~ 1*g; f =~ y1 + a*y2 + a*y3",
  paste0(items, " ~~ 1*", items), paste(items, "~ 0*1")
)
data <- simulate_sem(
  "g =~ y1 + y2 + y3; f =~ 0.02*y1 + y2 + y3", 400,
  seed = 3
)
sided_fit <- function(...) {
  short_fit(
    syntax, data,
    orthogonal = TRUE, control = list(method = "sequential"), ...
  )
}

test_that("chains visit both sides of a specific factor in the right shares", {
  scatter <- crossprod(as.matrix(data))
  grid <- expand.grid(
    sd = exp(seq(-4.5, 0, 0.1)), effect = setdiff(-45:45, -14:14) / 30
  )
  # The grid is even in the log SD and the effect, where the Jacobian is 1.
  log_mass <- mapply(grid$sd, grid$effect, FUN = function(sd, effect) {
    sigma <- 1 + diag(3) + tcrossprod(c(sd, effect, effect))
    dgamma(sd, 1, 0.5, log = TRUE) + dnorm(effect / sd, 0, 10, log = TRUE) -
      200 * log(det(sigma)) - sum(solve(sigma) * scatter) / 2
  })
  mass <- proportions(exp(log_mass - max(log_mass)))
  exact <- c(sum(mass[grid$effect > 0]), sum(mass * grid$sd))
  expect_true(exact[1] > 0.1 && exact[1] < 0.9 && abs(exact[1] - 0.5) > 0.1)

  draws <- sided_fit(sample = 4000)$draws
  values <- list(
    posterior::extract_variable_matrix(draws, "f=~y2") > 0,
    sqrt(posterior::extract_variable_matrix(draws, "f~~f"))
  )
  errors <- vapply(values, function(x) posterior::mcse_mean(x + 0), 0)
  expect_lt(errors[1], 0.02)
  expect_figure(
    "|z|, sides of a specific factor",
    abs(vapply(values, mean, 0) - exact) / errors, 4
  )
})

test_that("an extended fit goes on from the sides that its chains were on", {
  fit <- function(sample) sided_fit(chains = 50, burnin = 20, sample = sample)
  first <- fit(20)
  expect_setequal(sign(first$draws[20, , "f=~y2"]), c(-1, 1))
  longer <- suppressWarnings(extend_fit(first, 10, cores = 1))
  expect_identical(longer$draws, fit(30)$draws)
})
