# Do the 95% intervals of omega_reliability() cover the population's omega?
# From the package root, with ogive and mvtnorm installed:
#
#   Rscript tools/studies/omega.R [data sets] [first seed]
#
# The true values come from mvtnorm, and share no code with the package. The
# script fails if a coverage lies outside the central 99.8% of its binomial law.

library(ogive)

arguments <- as.integer(commandArgs(trailingOnly = TRUE))
replications <- c(arguments, 100)[1]
seeds <- seq(c(arguments[-1], 1)[1], length.out = replications)
persons <- 200
cuts <- c(-1, 0.4, 1.6)

# `true` and `error` are the covariances of the items' two parts, after keying.
true_omegas <- function(true, error, signs) {
  sd <- sqrt(diag(true + error))
  z <- Map(function(sd, sign) sign * cuts / sd, sd, signs)
  pair <- function(a, b, rho) {
    mvtnorm::pmvnorm(upper = c(a, b), sigma = matrix(c(1, rho, rho, 1), 2)) -
      pnorm(a) * pnorm(b)
  }
  summed <- function(rho) {
    sum(mapply(function(i, j) {
      sum(outer(z[[i]], z[[j]], Vectorize(pair), rho = min(rho[i, j], 1)))
    }, row(rho), col(rho)))
  }
  part <- true / tcrossprod(sd)
  whole <- cov2cor(true + error)
  c(sum = summed(part) / summed(whole), latent = sum(part) / sum(whole))
}

one_factor <- local({
  loadings <- c(-0.8, 1, 1.2, 0.7, 1, 0.9)
  error <- replace(diag(6), cbind(2:3, 3:2), 0.3)
  list(
    population = c(sprintf("f =~ %g*x%d", loadings, 1:6), "x2 ~~ 0.3*x3"),
    model = "f =~ x1 + x2 + x3 + x4 + x5 + x6; x2 ~~ x3",
    truth = c(
      f_total = true_omegas(tcrossprod(abs(loadings)), error, sign(loadings))
    )
  )
})

second_order <- local({
  loadings <- rep(c(1, 0.8, 1.2), 3)
  factor <- rep(1:3, each = 3)
  general <- tcrossprod(loadings)
  common <- general * (1 + 0.5 * outer(factor, factor, "=="))
  list(
    population = c(
      sprintf("f%d =~ %g*x%d", factor, loadings, 1:9),
      sprintf("g =~ f%1$d; f%1$d ~~ 0.5*f%1$d", 1:3)
    ),
    model = c(sprintf("f%d =~ x%d", factor, 1:9), "g =~ f1 + f2 + f3"),
    truth = c(
      f1_total = true_omegas(common[1:3, 1:3], diag(3), rep(1, 3)),
      g_total = true_omegas(common, diag(9), rep(1, 9)),
      g_hierarchical =
        true_omegas(general, common - general + diag(9), rep(1, 9))
    )
  )
})

# No data set is dropped, whatever the short chains warn of.
replicate_once <- function(design, seed) {
  data <- simulate_sem(design$population, persons, seed = seed)
  fit <- suppressWarnings(ocfa(
    design$model, ordinalize(data, thresholds = cuts), TRUE,
    n.chains = 1, sample = 300, seed = seed, device = "cpu", cores = 1,
    refresh = 0
  ))
  table <- suppressMessages(omega_reliability(fit))
  names <- paste0(table$scale, "_", table$coefficient, ".", table$score)
  table <- table[match(names(design$truth), names), ]
  cbind(
    error = table$estimate - design$truth, sd = table$sd,
    covered = table$lower <= design$truth & design$truth <= table$upper
  )
}

designs <- list(one_factor = one_factor, second_order = second_order)
results <- do.call(rbind, lapply(designs, function(design) {
  runs <- simplify2array(lapply(seeds, replicate_once, design = design))
  data.frame(
    truth = design$truth, bias = rowMeans(runs[, "error", ]),
    sd_of_estimates = apply(runs[, "error", ], 1, sd),
    posterior_sd = rowMeans(runs[, "sd", ]),
    covered = rowSums(runs[, "covered", ])
  )
}))
print(round(results, 3), width = 120)
cat(replications, "data sets each;", round(sum(proc.time()[1:2])), "CPU s\n")
limits <- qbinom(c(0.001, 0.999), replications, 0.95)
stopifnot(results$covered >= limits[1], results$covered <= limits[2])
