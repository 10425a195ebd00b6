# Simulation-based calibration. Parameters are drawn from their priors and data
# from the model, both by the plain R below. If the sampler has the right
# posterior, each true value's rank among the draws is uniform.
#
# A case holds the estimator, the arguments of `ogive_model()`, and a function
# that draws the true values and the data, and may add arguments.

# A first threshold and the log of each later gap are normal(-0.4, 0.4).
draw_thresholds <- function(item, categories) {
  u <- stats::rnorm(categories - 1, -0.4, 0.4)
  name_thresholds(item, cumsum(c(u[1], exp(u[-1]))))
}

name_thresholds <- function(item, values) {
  stats::setNames(values, paste0(item, "|t", seq_along(values)))
}

# Cuts each column that has thresholds, keeping categories that nobody chose.
cut_responses <- function(latent, truth) {
  data <- as.data.frame(latent)
  for (item in names(data)) {
    cuts <- truth[startsWith(names(truth), paste0(item, "|"))]
    if (length(cuts) > 0) {
      data[[item]] <- ordered(findInterval(data[[item]], cuts), 0:length(cuts))
    }
  }
  data
}

draw_rows <- function(n, covariance, names = NULL) {
  rows <- matrix(stats::rnorm(n * ncol(covariance)), n) %*% chol(covariance)
  colnames(rows) <- names
  rows
}

draw_cfa_case <- function(n = 80) {
  sds <- stats::rgamma(3, c(16, 16, 2), c(16, 16, 3))
  # The correlations of a Wishart with 2 eta + d - 1 degrees are LKJ(eta).
  psi <- stats::cov2cor(stats::rWishart(1, 6, diag(3))[, , 1]) * (sds %o% sds)
  loadings <- c(rbind(1, stats::rnorm(3, 1, 0.3)))
  theta <- diag(6)
  theta[1, 3] <- theta[3, 1] <- 2 * stats::rbeta(1, 7, 5) - 1
  shares <- stats::rgamma(4, c(4, 8, 6, 3))
  y4_sd <- sqrt(1 + loadings[4]^2 * psi[2, 2])
  truth <- c(
    "f=~y2" = loadings[2], "g=~y4" = loadings[4], "h=~y6" = loadings[6],
    "f~~f" = psi[1, 1], "g~~g" = psi[2, 2], "h~~h" = psi[3, 3],
    "f~~g" = psi[1, 2], "f~~h" = psi[1, 3], "g~~h" = psi[2, 3],
    "y1~~y3" = theta[1, 3],
    draw_thresholds("y1", 3), draw_thresholds("y2", 2),
    draw_thresholds("y3", 4), draw_thresholds("y5", 2),
    draw_thresholds("y6", 3),
    name_thresholds(
      "y4", y4_sd * stats::qnorm(cumsum(shares)[1:3] / sum(shares))
    )
  )
  factors <- draw_rows(n, psi)[, rep(1:3, each = 2)]
  latent <- draw_rows(n, theta, paste0("y", 1:6)) + t(loadings * t(factors))
  list(truth = truth, data = cut_responses(latent, truth))
}

draw_groups_case <- function(n = 50) {
  loadings <- stats::rnorm(3, 1, 0.3)
  factor_sds <- stats::rgamma(2, 12, 12)
  residual_variances <- stats::rgamma(4, 8, 8)
  shift <- stats::rnorm(1, 0, 0.5)
  truth <- c(
    "f=~y2" = loadings[1], "f=~y4" = loadings[2], "f=~y4.g2" = loadings[3],
    "f~~f" = factor_sds[1]^2, "f~~f.g2" = factor_sds[2]^2, "f~1.g2" = shift,
    stats::setNames(residual_variances, sprintf("y%1$d~~y%1$d.g2", 1:4)),
    draw_thresholds("y1", 3), draw_thresholds("y2", 4),
    draw_thresholds("y3", 3), draw_thresholds("y4", 3)
  )
  items <- paste0("y", 1:4)
  latent <- rbind(
    draw_rows(n, diag(4), items) +
      stats::rnorm(n, 0, factor_sds[1]) %o% c(1, loadings[c(1, 1, 2)]),
    draw_rows(n, diag(residual_variances), items) +
      stats::rnorm(n, shift, factor_sds[2]) %o% c(1, loadings[c(1, 1, 3)])
  )
  data <- cbind(cut_responses(latent, truth), site = rep(1:2, each = n))
  list(truth = truth, data = data)
}

draw_sem_case <- function(n = 80) {
  loadings <- stats::rlnorm(3, 0, 0.3)
  slopes <- stats::rnorm(3, 0, 0.4)
  intercepts <- 0.5 * stats::rt(2, 8)
  variances <- c(1 / stats::rgamma(2, 6, 5), stats::rlnorm(1, -0.3, 0.3)^2)
  theta <- diag(c(variances[3], 1, 1, 1))
  theta[1, 3] <- theta[3, 1] <-
    sqrt(variances[3]) * (2 * stats::rbeta(1, 6, 6) - 1)
  truth <- c(
    stats::setNames(loadings, paste0("f=~y", 2:4)),
    stats::setNames(slopes, c("f~x", "z~f", "z~x")),
    stats::setNames(intercepts, c("y1~1", "z~1")),
    stats::setNames(variances, c("f~~f", "z~~z", "y1~~y1")),
    "y1~~y3" = theta[1, 3], draw_thresholds("y2", 2),
    draw_thresholds("y3", 4), draw_thresholds("y4", 3)
  )
  x <- stats::rnorm(n, 0.5)
  f <- stats::rnorm(n, slopes[1] * x, sqrt(variances[1]))
  z <- intercepts[2] + slopes[2] * f + slopes[3] * x +
    stats::rnorm(n, 0, sqrt(variances[2]))
  latent <- draw_rows(n, theta, paste0("y", 1:4)) + f %o% c(1, loadings)
  latent[, 1] <- latent[, 1] + intercepts[1]
  data <- cbind(cut_responses(latent, truth), x, z)
  # Missing at random, and not completely: the chance follows the outcome z.
  for (item in c("y1", "y2", "y3")) {
    data[stats::runif(n) < 0.3 * stats::pnorm(z), item] <- NA
  }
  list(truth = truth, data = data)
}

cfa_calibration <- function(shape, loadings = "normal(1,0.3)") {
  syntax <- sprintf("
    f =~ y1 + y2; g =~ y3 + y4; h =~ y5 + y6
    h ~~ prior('gamma(%d,3)[sd]')*h
    y1 ~~ prior('beta(7,5)')*y3
    y4 | prior('dirichlet(4,8,6,3)')*t1
  ", shape)
  list(method = "sequential", draw = draw_cfa_case, arguments = list(
    model = syntax,
    dp = c(
      lambda = loadings, tau = "normal(-0.4,0.4)",
      psi = "gamma(16,16)[sd]", rho = "lkj_corr(2)"
    )
  ))
}

# The priors and data of a case in helper-neutral.R, which may be fitted under
# other priors.
neutral_calibration <- function(name, method, dp = NULL) {
  case <- function() neutral_cases[[name]]
  list(method = method, arguments = list(dp = dp), draw = function() {
    truth <- neutral_truth(case())
    list(truth = truth, data = case()$data(truth), arguments = case()$arguments)
  })
}

# Every loading is drawn, and the sampler knows only its triangle of zeros.
draw_efa_case <- function(n = 100, spread = 1) {
  items <- paste0("y", 1:6)
  loadings <- spread * draw_rows(6, diag(2)) / sqrt(stats::rchisq(6, 2))
  cuts <- lapply(1:6, function(j) {
    sd <- sqrt(1 + sum(loadings[j, ]^2))
    name_thresholds(items[j], sd * sort(stats::rnorm(2)))
  })
  truth <- c(
    stats::setNames(
      c(loadings), paste0(rep(c("f", "g"), each = 6), "=~", items)
    ),
    unlist(cuts),
    "f~~g" = 0
  )
  latent <- draw_rows(n, tcrossprod(loadings) + diag(6), items)
  list(truth = truth, data = cut_responses(latent, truth))
}

# Only what no rotation changes can be ranked.
efa_calibration <- function(...) {
  list(
    method = "sequential", draw = function() draw_efa_case(...),
    arguments = list(
      model = paste0("efa('a')*f + efa('a')*g =~ y", 1:6)
    ),
    invariants = function(points) {
      pairs <- which(lower.tri(diag(6), diag = TRUE), arr.ind = TRUE)
      products <- function(at) {
        points[, at + pairs[, 1]] * points[, at + pairs[, 2]]
      }
      common <- products(0) + products(6)
      colnames(common) <- paste0("common", pairs[, 1], pairs[, 2])
      cbind(common, points[, grep("\\||log_lik", colnames(points))])
    }
  )
}

# Cross-loadings from a horseshoe, and residual correlations that share a
# half-t SD. Scales whose matrix is not positive definite are drawn again.
draw_shrunk_case <- function(n = 100, spread = 1) {
  items <- paste0("y", 1:6)
  main <- diag(2)[rep(1:2, each = 3), ] == 1
  scales <- abs(0.1 * stats::rcauchy(1) * stats::rcauchy(6))
  loadings <- matrix(stats::rlnorm(12, 0, 0.2), 6)
  loadings[!main] <- stats::rnorm(6, 0, spread / sqrt(scales^-2 + 0.5^-2))
  theta <- diag(6)
  pairs <- which(lower.tri(theta), arr.ind = TRUE)
  repeat {
    theta[pairs] <- theta[pairs[, 2:1]] <-
      stats::rnorm(15, 0, abs(0.1 * stats::rt(1, 4)))
    if (min(eigen(theta)$values) > 0) break
  }
  r <- 2 * stats::rbeta(1, 6, 6) - 1
  truth <- c(
    stats::setNames(
      c(loadings), paste0(rep(c("f", "g"), each = 6), "=~", items)
    ),
    stats::setNames(theta[pairs], sprintf("y%d~~y%d", pairs[, 2], pairs[, 1])),
    "f~~g" = r, unlist(lapply(items, draw_thresholds, 3))
  )
  common <- loadings %*% matrix(c(1, r, r, 1), 2) %*% t(loadings)
  latent <- draw_rows(n, common + theta, items)
  list(truth = truth, data = cut_responses(latent, truth))
}

shrunk_calibration <- function(...) {
  list(
    method = "sequential", draw = function() draw_shrunk_case(...),
    arguments = list(
      model = "f =~ y1 + y2 + y3; g =~ y4 + y5 + y6", std.lv = TRUE,
      cross_loadings = "horseshoe", residual_covariances = "shrink_t(4, 0.1)",
      dp = c(
        lambda = "lognormal(0,0.2)", tau = "normal(-0.4,0.4)", rho = "beta(6,6)"
      )
    )
  )
}

# A factor at each level with a tied loading, a random slope that a cluster's
# covariate predicts, and an ordinal item of the clusters.
draw_levels_case <- function(sizes, spread = 1) {
  cluster <- rep(seq_along(sizes), sizes)
  n <- length(cluster)
  loadings <- stats::rnorm(5, 1, 0.3)
  sds <- c(stats::rgamma(3, 8, 12), stats::rgamma(3, 2, 6))
  slopes <- stats::rnorm(2, 0, 0.4)
  truth <- c(
    stats::setNames(c(loadings, sds^2, slopes), c(
      "f=~y2", "f=~y3", "f=~y4", "h=~y3.l2", "h=~c.l2", "f~~f", "h~~h.l2",
      "s~~s.l2", sprintf("y%1$d~~y%1$d.l2", 1:3), "f~x", "s~w.l2"
    )),
    unlist(
      unname(Map(draw_thresholds, c(paste0("y", 1:4), "c"), c(3, 2, 4, 3, 3)))
    )
  )
  between <- function(sd) stats::rnorm(length(sizes), 0, sd)[cluster]
  x <- stats::rnorm(n, 0.5)
  w <- between(1)
  h <- between(sds[2])
  f <- (slopes[1] + slopes[2] * w + between(sds[3])) * x +
    stats::rnorm(n, 0, sds[1])
  latent <- draw_rows(n, diag(4), paste0("y", 1:4)) +
    f %o% c(1, loadings[1:3]) + h %o% c(1, loadings[c(1, 4)], 0) +
    spread * sapply(c(sds[4:6], 0), between)
  latent <- cbind(latent, c = loadings[5] * h + between(1))
  list(truth = truth, data = cbind(cut_responses(latent, truth), x, w, cluster))
}

levels_calibration <- function(...) {
  list(
    method = "scores", draw = function() draw_levels_case(...),
    arguments = list(
      model = "
        level: 1; f =~ y1 + a*y2 + y3 + y4; f ~ rv('s')*x
        level: 2; h =~ y1 + a*y2 + y3 + c; s ~ w
      ",
      cluster = "cluster",
      dp = c(
        lambda = "normal(1,0.3)", beta = "normal(0,0.4)",
        tau = "normal(-0.4,0.4)", psi = "gamma(8,12)[sd]",
        theta = "gamma(2,6)[sd]"
      )
    )
  )
}

calibration_cases <- list(
  small_clusters = levels_calibration(rep(1:3, 16)),
  large_clusters = levels_calibration(c(10, 15, 20, 25, 30, 30, 30, 30)),
  shrunk = shrunk_calibration(),
  cfa = cfa_calibration(shape = 2),
  groups = list(method = "scores", draw = draw_groups_case, arguments = list(
    model = "f =~ y1 + c(a, a)*y2 + c(a, a)*y3 + y4", group = "site",
    group.equal = c("thresholds", "loadings", "intercepts"),
    group.partial = "f =~ y4",
    dp = c(
      lambda = "normal(1,0.3)", tau = "normal(-0.4,0.4)",
      psi = "gamma(12,12)[sd]", theta = "gamma(8,8)[var]",
      alpha = "normal(0,0.5)"
    )
  )),
  sem = list(method = "scores", draw = draw_sem_case, arguments = list(
    model = "f =~ y1 + y2 + y3 + y4; f ~ x; z ~ f + x; y1 ~~ y3",
    dp = c(
      lambda = "lognormal(0,0.3)", beta = "normal(0,0.4)",
      nu = "student_t(8,0,0.5)", tau = "normal(-0.4,0.4)",
      psi = "gamma(6,5)[prec]", theta = "lognormal(-0.3,0.3)[sd]",
      rho = "beta(6,6)"
    )
  )),
  neutral_sem = neutral_calibration("sem", "sequential"),
  neutral_groups = neutral_calibration("groups", "sequential"),
  neutral_growth = neutral_calibration("growth", "scores"),
  exploratory = efa_calibration()
)

# These must fail.
calibration_controls <- list(
  # The sampler moves the log of an SD, whose Jacobian is the SD. Leaving it out
  # gives the very density that lowering the gamma's shape by one does.
  jacobian = cfa_calibration(shape = 1),
  # A prior that is off by 1.3 of its SDs, which a few replications can show.
  shifted = cfa_calibration(shape = 2, loadings = "normal(1.4,0.3)"),
  # Loadings that are twice as large as the prior has them.
  doubled = efa_calibration(spread = 2),
  # Items whose parts between clusters are larger than the prior has them.
  small_clusters = levels_calibration(rep(1:3, 16), spread = 1.7),
  large_clusters = levels_calibration(rep(25, 8), spread = 1.7),
  # Cross-loadings that are three times as large as the prior has them.
  unshrunk = shrunk_calibration(spread = 3),
  # Wide priors on the loadings, which pull the marker.
  marker = neutral_calibration(
    "groups", "sequential", c("neutral", lambda = "normal(0,10)")
  )
)

# One replication's ranks among 99 draws, spread evenly over (0, 1).
calibration_ranks <- function(seed, case, transition) {
  withr::local_seed(seed)
  drawn <- case$draw()
  # Empty categories and constant items must stay in, warnings or not.
  arguments <- utils::modifyList(
    c(drawn$arguments, list(data = drawn$data, allow_constant = TRUE)),
    Filter(Negate(is.null), case$arguments)
  )
  model <- suppressWarnings(do.call(ogive_model, arguments))
  run <- run_sampler(
    sampled_model(model), case$method,
    chains = 1L, sample = 99L, thin = 5L, seed = seed, transition = transition
  )
  values <- row_values(sampled_model(model), run$draws[, 1, ])
  points <- rbind(
    drawn$truth, values[, match(names(drawn$truth), model$table$name)]
  )
  points <- cbind(points, log_lik = log_density(
    model, points, "cpu", case$method,
    gradient = FALSE, samples = 64, seed = 1, cores = 1
  )$log_lik)
  points <- (case$invariants %||% identity)(points)
  below <- rowSums(t(points[-1, ]) < points[1, ])
  (below + stats::runif(length(below))) / nrow(points)
}

# Three tests of one quantity's ranks: for bias, a wrong spread, and any shape.
uniformity_p <- function(ranks) {
  z <- stats::qnorm(ranks)
  spread <- stats::pchisq(sum(z^2), length(z))
  c(
    bias = 2 * stats::pnorm(-abs(sum(z)) / sqrt(length(z))),
    spread = 2 * min(spread, 1 - spread),
    shape = stats::ks.test(ranks, "punif")$p.value
  )
}

# One row: the smallest p-value, times the number of tests (Bonferroni).
# `map` may be a parallel `lapply()`.
calibrate <- function(case, replications, transition = "auto", map = lapply) {
  ranks <- do.call(
    cbind, map(seq_len(replications), calibration_ranks, case, transition)
  )
  p <- apply(ranks, 1, uniformity_p)
  worst <- arrayInd(which.min(p), dim(p))
  data.frame(
    replications,
    quantities = ncol(p), worst = colnames(p)[worst[2]],
    test = rownames(p)[worst[1]], adjusted_p = min(1, min(p) * length(p)),
    log_lik_p = min(1, min(p[, "log_lik"]) * nrow(p))
  )
}

calibration_level <- 0.01
