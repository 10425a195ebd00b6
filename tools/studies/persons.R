# Checks scores, imputations and log-likelihoods by simulation and against
# quadrature. From the package root, with ogive installed:
#
#   Rscript tools/studies/persons.R [coverage] [quadrature] [blavaan]
library(ogive)
options(cli.progress_show_after = Inf)

studies <- list()

# Two factors, eight five-point items and a continuous one, with 15% missing.
coverage_once <- function(seed, design) {
  n <- design$n
  set.seed(seed)
  scores <- matrix(rnorm(2 * n), n) %*% chol(matrix(c(1, 0.5, 0.5, 1), 2))
  loadings <- rep(c(1, 1.4, 0.8, 1.2, 1), length.out = 9)
  latent <- t(t(scores[, rep(1:2, c(5, 4))]) * loadings) + rnorm(9 * n)
  complete <- as.data.frame(latent)
  items <- paste0("V", c(1:4, 6:9))
  complete[items] <- lapply(complete[items], function(x) {
    ordered(findInterval(x, c(-1.5, -0.5, 0.5, 1.5)), 0:4)
  })
  hidden <- matrix(runif(9 * n) < 0.15, n, dimnames = dimnames(complete))
  fit <- suppressWarnings(ocfa(
    design$syntax, replace(complete, hidden, NA),
    std.lv = design$std_lv, n.chains = 1, sample = 400, seed = seed, cores = 1
  ))
  found <- predict(fit, type = "intervals", cores = 1)
  imputed <- predict(fit, type = "imputed", ndraws = 400, cores = 1)
  # An interval of categories holds more than 95%. Breaking ties at random gives
  # one that should hold the answer exactly that often.
  covered <- function(name, jitter) {
    value <- function(data) {
      x <- as.numeric(data[[name]][hidden[, name]])
      x + jitter * runif(length(x))
    }
    limits <- apply(sapply(imputed, value), 1, quantile, c(0.025, 0.975))
    truth <- value(complete)
    truth >= limits[1, ] & truth <= limits[2, ]
  }
  c(
    scores = mean(scores > found[, , "lower"] & scores < found[, , "upper"]),
    continuous = mean(covered("V5", 0)),
    ordinal = mean(unlist(lapply(items, covered, 0))),
    ordinal_ties_broken = mean(unlist(lapply(items, covered, 1)))
  )
}

studies$coverage <- function() {
  # The markers' loadings and the factors' variances are 1, so the true scores
  # are the same in all. The control is told the loadings and the variances.
  free <- "f =~ V1 + V2 + V3 + V4 + V5; g =~ V6 + V7 + V8 + V9"
  known <- "f =~ 1*V1 + 1.4*V2 + 0.8*V3 + 1.2*V4 + 1*V5
            g =~ 1*V6 + 1.4*V7 + 0.8*V8 + 1.2*V9; f ~~ 1*f; g ~~ 1*g"
  designs <- data.frame(
    name = c("control", "markers", "std.lv", "markers"),
    n = c(200, 200, 200, 800), std_lv = c(FALSE, FALSE, TRUE, FALSE),
    syntax = c(known, free, free, free)
  )
  for (i in seq_len(nrow(designs))) {
    shares <- sapply(1:100, coverage_once, designs[i, ])
    cat("\nCoverage of 95% intervals over 100 data sets\n")
    print(designs[i, c("name", "n")], row.names = FALSE)
    se <- apply(shares, 1, sd) / 10
    print(round(cbind(mean = rowMeans(shares), se), 4))
  }
}

studies$quadrature <- function() {
  twins <- new.env(parent = asNamespace("ogive"))
  for (name in c("fit", "twins", "quadrature")) {
    sys.source(sprintf("tests/testthat/helper-%s.R", name), twins)
  }
  print(signif(t(sapply(1:2, function(factors) {
    fit <- twins$grid_fit(factors, n = 1000, sample = 500)
    exact <- twins$grid_log_lik(fit)
    own <- loo::loo(fit, cores = 1)
    reference <- loo::loo(exact[, own$rows], r_eff = rep(1, nobs(fit)))
    scores <- twins$grid_mean(fit, function(grid) grid$nodes)
    c(
      factors = factors,
      worst_draw = max(abs(rowSums(log_lik(fit, cores = 1) - exact))),
      elpd = abs(own$estimates[1, 1] - reference$estimates[1, 1]),
      worst_score = max(abs(predict(fit, cores = 1) - scores))
    )
  })), 2))
}

# blavaan computes the casewise likelihoods while it fits, unless test = "none".
studies$blavaan <- function() {
  require(blavaan)
  syntax <- "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; h =~ x7 + x8 + x9"
  data <- ordinalize(simulate_sem(syntax, 200, seed = 1), 5, seed = 1)
  seconds <- function(code) sum(system.time(code)[c("user.self", "sys.self")])
  peer <- function(...) {
    set.seed(1)
    do.call("bcfa", list(
      syntax, data,
      ordered = TRUE, n.chains = 1, burnin = 150, sample = 200, seed = 1,
      bcontrol = list(refresh = 0), ...
    ))
  }
  without <- seconds(peer(test = "none"))
  whole <- seconds(criteria <- lavaan::fitMeasures(peer()))
  fit <- ocfa(syntax, data, TRUE, n.chains = 1, sample = 200, seed = 1)
  own <- seconds(criterion <- loo::loo(fit, cores = 1))
  print(c(
    blavaan_fit_s = without, with_loo_s = whole, ogive_loo_s = own,
    blavaan_looic = criteria[["looic"]],
    ogive_looic = criterion$estimates["looic", "Estimate"]
  ))
}

wanted <- commandArgs(TRUE)
if (length(wanted) == 0) wanted <- c("coverage", "quadrature")
for (name in match.arg(wanted, names(studies), TRUE)) studies[[name]]()
