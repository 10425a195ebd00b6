# Latent variables without variance, or that correlate exactly 1.

twin_data <- function(n) {
  population <- "x1 ~~ c(0.7, 0.45)*x2"
  simulate_sem(population, c(mz = n, dz = n), seed = 1)
}

twin_paths <- "
  A1 =~ NA*x1 + c(a, a)*x1; A2 =~ NA*x2 + c(a, a)*x2
  C1 =~ NA*x1 + c(k, k)*x1; C2 =~ NA*x2 + c(k, k)*x2
  A1 ~~ 1*A1; A2 ~~ 1*A2; C1 ~~ 1*C1; C2 ~~ 1*C2
  A1 ~~ c(1, 0.5)*A2; C1 ~~ 1*C2
"
twin_variances <- "
  A1 =~ x1; A2 =~ x2; C1 =~ x1; C2 =~ x2
  A1 ~~ c(A, A)*A1; A2 ~~ c(A, A)*A2; A1 ~~ c(A, half)*A2; half == A / 2
  C1 ~~ c(C, C)*C1; C2 ~~ c(C, C)*C2; C1 ~~ c(C, C)*C2
"

# Expects the posterior near lavaan's estimates, up to their signs, and as wide.
expect_lavaan <- function(syntax, data, ...) {
  skip_if_not_installed("lavaan")
  syntax <- paste(syntax, collapse = "\n")
  draws <- free_draws(suppressMessages(
    short_fit(syntax, data, ..., chains = 4, sample = 250)
  ))
  table <- lavaan::parTable(suppressWarnings(
    lavaan::sem(syntax, data, ..., meanstructure = TRUE)
  ))
  names <- paste0(table$lhs, table$op, table$rhs, group_suffix(table$group))
  table <- table[match(colnames(draws), names), ]
  z <- (abs(colMeans(draws)) - abs(table$est)) / table$se
  expect_figure("singular latent variables, z", abs(z), 0.3)
  ratio <- sqrt(column_variances(draws)) / table$se
  expect_figure("singular latent variables, SD", abs(ratio - 1), 0.15)
}

test_that("twin models give lavaan's estimates", {
  for (syntax in c(twin_paths, twin_variances)) {
    expect_lavaan(
      c(syntax, "x1 ~~ c(e, e)*x1; x2 ~~ c(e, e)*x2"), twin_data(10000),
      group = "group", orthogonal = TRUE
    )
  }
})

test_that("ordinal twins have the probabilities of their tables", {
  skip_if_not_installed("mvtnorm")
  data <- twin_data(30)
  data[1:2] <- lapply(data[1:2], findInterval, 0.3)
  model <- ogive_model(
    c(twin_paths, "x1 + x2 | c(t, t)*t1"), data, TRUE,
    group = "group", orthogonal = TRUE, parameterization = "theta"
  )
  shared <- ifelse(data$group == "mz", 1, 0.5) * 1.2^2 + 0.7^2
  expected <- Map(data$x1, data$x2, shared, f = function(x1, x2, shared) {
    log(mvtnorm::pmvnorm(
      c(-Inf, 0.4)[c(x1, x2) + 1], c(0.4, Inf)[c(x1, x2) + 1],
      sigma = shared + diag(1 + 1.2^2 + 0.7^2 - shared, 2)
    ))
  })
  found <- log_density(
    model, c(`A1=~x1` = 1.2, `C1=~x1` = 0.7, `x1|t1` = 0.4), "cpu",
    samples = 4096, seed = 1, cores = 1
  )
  expect_equal(found$log_lik, sum(unlist(expected)), tolerance = 1e-5)
})

test_that("latent change scores without variance give lavaan's estimates", {
  population <- "
    i =~ 1*y1 + 1*y2 + 1*y3 + 1*y4; s =~ 0*y1 + 1*y2 + 1.8*y3 + 2.4*y4
    s ~~ 0.3*s + 0.1*i; s ~ 0.4*1; i ~ 0.5*1
  "
  syntax <- c(
    sprintf("l%d =~ 1*y%1$d; y%1$d ~~ e*y%1$d; y%1$d ~ 0*1", 1:4),
    sprintf("l%d ~ 1*l%d; d%1$d =~ 1*l%1$d; d%1$d ~ b*l%2$d", 2:4, 1:3),
    sprintf("l%d ~~ 0*l%1$d; d%1$d ~~ 0*d%1$d", 2:4),
    "s =~ 1*d2 + 1*d3 + 1*d4; s ~~ l1; s ~ 1; l1 ~ 1"
  )
  expect_lavaan(syntax, simulate_sem(population, 10000, seed = 1))
})

test_that("a phantom variable's draws all point one way", {
  factors <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6"
  expect_lavaan(
    c(factors, "p =~ 0*x1; p ~~ 0*p; p ~ start(1)*f + a*f; g ~ a*p"),
    simulate_sem(c(factors, "g ~ 0.5*f"), 10000, seed = 1)
  )
})

test_that("observed variables that are exactly dependent are refused", {
  data <- simulate_sem("f =~ x1 + x2 + x3", 50, seed = 1)
  expect_refusal(
    ogive_model("f =~ x1 + x2 + x3; x1 ~~ 0*x1; x2 ~~ 0*x2", data),
    "x2 an exact weighted sum of x1.*Free the residual variance"
  )
})
