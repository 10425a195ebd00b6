# The models and simulated data behind the blavaan fixtures, and the few
# functions that blavaan-fixtures.R and blavaan-density.R share.
#
# A case is a seed, a model, a function that simulates its data, and arguments
# that mean the same to blavaan and to ogive. Every case keeps clear of the
# places where the two differ on purpose: thresholds are tied only as whole
# sets, no covariance is tied or fixed away from zero, continuous variables
# always have a mean structure, and loadings are determined well enough that
# blavaan's limits of -30 and 30 on a latent response never bind.

# Simulation -------------------------------------------------------------------

# Thresholds for each number of categories, uneven so that order matters.
cut_points <- list(
  "2" = 0.2,
  "3" = c(-0.7, 0.6),
  "4" = c(-1.1, -0.1, 1.0),
  "5" = c(-1.4, -0.5, 0.4, 1.3)
)

draw_normal <- function(n, covariance) {
  matrix(rnorm(n * ncol(covariance)), n) %*% chol(covariance)
}

# A correlation matrix from triples of row, column and value.
correlations <- function(size, ...) {
  result <- diag(size)
  for (entry in list(...)) {
    result[entry[1], entry[2]] <- result[entry[2], entry[1]] <- entry[3]
  }
  result
}

# Items y1, y2, ... from their linear predictors, one column each. An item with
# 0 categories stays continuous.
draw_items <- function(predictors, categories,
                       residual = diag(length(categories))) {
  latent <- predictors + draw_normal(nrow(predictors), residual)
  items <- lapply(seq_along(categories), function(j) {
    if (categories[j] == 0) {
      return(round(latent[, j], 3))
    }
    findInterval(latent[, j], cut_points[[as.character(categories[j])]]) + 1L
  })
  names(items) <- item_names(length(items))
  as.data.frame(items)
}

item_names <- function(count) paste0("y", seq_len(count))

# One numeric and one binary covariate, correlated and not centred.
draw_covariates <- function(n) {
  x2 <- as.numeric(runif(n) < 0.45)
  data.frame(x1 = round(rnorm(n, 0.5 * x2), 3), x2 = x2)
}

drop_cells <- function(data, columns, share) {
  for (column in columns) {
    data[runif(nrow(data)) < share, column] <- NA
  }
  data
}

# Groups "a" and "b" with their rows interleaved and "a" appearing first.
stack_groups <- function(a, b) {
  data <- rbind(cbind(a, site = "a"), cbind(b, site = "b"))
  data <- data[c(1, 1 + sample.int(nrow(data) - 1)), ]
  rownames(data) <- NULL
  data
}

# Cases whose posterior is sampled ---------------------------------------------

posterior_cases <- list()

posterior_cases$continuous <- list(
  seed = 101,
  model = "
    f1 =~ y1 + a*y2 + a*y3
    f2 =~ y4 + y5 + y6
    f3 =~ y7 + y8 + prior('normal(0.5,0.1)')*y9
    f3 ~ b1*f1 + b2*f2
    y1 ~~ prior('beta(8,4)')*y4
    y4 ~~ prior('beta(5,7)')*y7
    y5 ~~ v*y5
    y6 ~~ v*y6
    y2 ~ prior('normal(2,0.1)')*1
    difference := b1 - b2
  ",
  arguments = list(
    meanstructure = TRUE,
    dp = c(theta = "gamma(6,3)[prec]", psi = "gamma(4,3)")
  ),
  simulate = function(n = 150) {
    f <- draw_normal(n, correlations(2, c(1, 2, 0.4)))
    f <- cbind(f, f %*% c(0.5, 0.3) + rnorm(n, sd = 0.8))
    loadings <- c(1, 0.8, 0.8, 1, 1.2, 0.9, 1, 1.1, 0.7)
    intercepts <- c(1, 2.3, -1, 0, 4, 3, -2, 0.5, 1.5)
    predictors <- t(intercepts + loadings * t(f[, rep(1:3, each = 3)]))
    residual <- 0.5 * correlations(9, c(1, 4, 0.3), c(4, 7, -0.2))
    draw_items(predictors, rep(0, 9), residual)
  }
)

posterior_cases$continuous_groups <- list(
  seed = 102,
  model = "
    f1 =~ y1 + y2 + y3
    f2 =~ y4 + y5 + y6
  ",
  arguments = list(
    meanstructure = TRUE, group = "site",
    group.equal = c("loadings", "intercepts"), group.partial = "y6~1",
    wiggle = "intercepts", wiggle.sd = 0.05
  ),
  simulate = function(n = 120) {
    draw_group <- function(mean, shift) {
      f <- mean + draw_normal(n, correlations(2, c(1, 2, 0.5)))
      loadings <- c(1, 0.8, 1.1, 1, 0.9, 1.2)
      intercepts <- c(1, 2, 3, 0, -1, shift)
      predictors <- t(intercepts + loadings * t(f[, rep(1:2, each = 3)]))
      draw_items(predictors, rep(0, 6), diag(0.7, 6))
    }
    data <- stack_groups(draw_group(0, 0), draw_group(0.4, 0.6))
    drop_cells(data, c("y2", "y5"), 0.1)
  }
)

posterior_cases$polychoric <- list(
  seed = 103,
  model = "
    y1 ~~ y2 + y3 + y4
    y2 ~~ y3 + y4
    y3 ~~ y4
  ",
  arguments = list(ordered = item_names(4), dp = c(rho = "lkj_corr(3)")),
  simulate = function(n = 150) {
    residual <- correlations(
      4, c(1, 2, 0.5), c(1, 3, 0.3), c(1, 4, -0.3), c(2, 3, 0.15), c(3, 4, 0.4)
    )
    draw_items(matrix(0, n, 4), c(3, 2, 4, 3), residual)
  }
)

posterior_cases$probit <- list(
  seed = 104,
  model = "
    y1 ~ x1 + x2
    y2 ~ x1 + prior('normal(0,0.2)')*x2
    y3 ~ x1 + x2
    y3 | prior('normal(-1,0.2)')*t1 + prior('normal(0.3,0.1)')*t2 + t3
  ",
  arguments = list(
    ordered = item_names(3), fixed.x = TRUE, meanstructure = TRUE
  ),
  simulate = function(n = 200) {
    x <- draw_covariates(n)
    slopes <- rbind(c(0.6, -0.4, 0.3), c(-0.3, 0.7, 0.5))
    residual <- correlations(3, c(1, 2, 0.4), c(1, 3, 0.2), c(2, 3, -0.2))
    cbind(draw_items(as.matrix(x) %*% slopes, c(2, 2, 4), residual), x)
  }
)

# blavaan gives the intercepts of z, x1 and x2 the prior for alpha, so alpha
# and nu have the same prior here.
posterior_cases$mixed <- list(
  seed = 105,
  model = "
    f =~ y1 + y2 + y3 + y4 + y5
    f ~ x1 + x2
    z ~ f + x1
  ",
  arguments = list(
    ordered = c("y2", "y3", "y5"), fixed.x = FALSE, meanstructure = TRUE,
    dp = c(theta = "gamma(3,4)[var]", nu = "normal(0,5)", alpha = "normal(0,5)")
  ),
  simulate = function(n = 200) {
    x <- draw_covariates(n)
    f <- 0.5 * x$x1 - 0.4 * x$x2 + rnorm(n, sd = 0.9)
    predictors <- t(c(2, 0, 0, -1, 0) + c(1, 0.9, 0.7, 0.8, 1) %o% f)
    items <- draw_items(
      predictors, c(0, 4, 2, 0, 3), diag(c(0.5, 1, 1, 0.6, 1))
    )
    z <- round(0.3 + 0.5 * f + 0.2 * x$x1 + rnorm(n), 3)
    drop_cells(cbind(items, z, x), c("y2", "y4", "x1"), 0.08)
  }
)

# Fixing the first threshold at 0 identifies both latent means.
posterior_cases$growth <- list(
  seed = 106,
  model = "
    i =~ 1*y1 + 1*y2 + 1*y3 + 1*y4
    s =~ 0*y1 + 1*y2 + 2*y3 + 3*y4
    i ~~ prior('lkj_corr(2)')*s
    i ~~ prior('gamma(10,10)[sd]')*i
    s ~~ prior('gamma(8,16)[sd]')*s
    y1 | 0*t1 + a*t2 + b*t3
    y2 | 0*t1 + a*t2 + b*t3
    y3 | 0*t1 + a*t2 + b*t3
    y4 | 0*t1 + a*t2 + b*t3
  ",
  arguments = list(
    ordered = item_names(4), meanstructure = TRUE,
    int.ov.free = FALSE, int.lv.free = TRUE
  ),
  simulate = function(n = 180) {
    f <- draw_normal(n, matrix(c(1, -0.1, -0.1, 0.25), 2))
    draw_items(-0.4 + f[, 1] + (0.3 + f[, 2]) %o% 0:3, rep(4, 4))
  }
)

posterior_cases$mediation <- list(
  seed = 107,
  model = "
    f1 =~ y1 + l*y2 + l*y3
    f2 =~ y4 + y5 + y6
    f1 ~ a*x1 + x2
    f2 ~ b*f1 + c*x1
    indirect := a*b
    total := c + a*b
  ",
  arguments = list(
    ordered = item_names(6), fixed.x = TRUE, meanstructure = TRUE,
    dp = c(lambda = "normal(1,0.4)", beta = "normal(0,1)")
  ),
  simulate = function(n = 160) {
    x <- draw_covariates(n)
    f1 <- 0.5 * x$x1 - 0.5 * x$x2 + rnorm(n, sd = 0.9)
    f2 <- 0.5 * f1 + 0.2 * x$x1 + rnorm(n, sd = 0.9)
    predictors <- cbind(f1 %o% c(1, 0.9, 0.9), f2 %o% c(1, 0.8, 1.1))
    cbind(draw_items(predictors, c(5, 4, 3, 5, 4, 4)), x)
  }
)

posterior_cases$groups <- list(
  seed = 108,
  model = "f =~ y1 + y2 + y3 + y4",
  arguments = list(
    ordered = item_names(4), group = "site",
    group.equal = c("thresholds", "loadings", "intercepts"),
    group.partial = "f=~y3",
    dp = c(lambda = "normal(1,0.5)", theta = "gamma(8,8)[sd]")
  ),
  simulate = function(n = 130) {
    stack_groups(
      draw_items(rnorm(n) %o% c(1, 0.8, 1.1, 0.9), c(4, 4, 5, 3)),
      draw_items(rnorm(n, 0.4, 1.1) %o% c(1, 0.8, 0.6, 0.9), c(4, 4, 5, 3))
    )
  }
)

posterior_cases$cfa <- list(
  seed = 109,
  model = "
    f1 =~ y1 + y2 + y3 + y4
    f2 =~ y5 + y6 + y7 + y4
    y2 ~~ y6
  ",
  arguments = list(ordered = item_names(7)),
  simulate = function(n = 280) {
    f <- draw_normal(n, correlations(2, c(1, 2, 0.4)))
    loadings <- rbind(
      c(1, 0.8, 0.9, 0.6, 0, 0, 0),
      c(0, 0, 0, 0.5, 1, 0.9, 0.7)
    )
    items <- draw_items(
      f %*% loadings, c(5, 4, 4, 3, 5, 4, 2), correlations(7, c(2, 6, 0.3))
    )
    drop_cells(items, c("y1", "y4", "y6"), 0.06)
  }
)

posterior_cases$std_lv <- list(
  seed = 110,
  model = "
    f1 =~ y1 + y2 + y3
    f2 =~ y4 + y5 + y6
    y1 ~~ prior('beta(12,8)')*y4
    y1 ~~ prior('beta(9,11)')*y5
  ",
  arguments = list(
    ordered = item_names(6), std.lv = TRUE,
    dp = c(lambda = "normal(0,1)", tau = "normal(0,1)")
  ),
  simulate = function(n = 180) {
    f <- draw_normal(n, correlations(2, c(1, 2, -0.5)))
    predictors <- cbind(f[, 1] %o% c(1, 0.9, -0.9), f[, 2] %o% c(1, 0.8, 1))
    residual <- correlations(6, c(1, 4, 0.25), c(1, 5, -0.15))
    draw_items(predictors, c(4, 5, 4, 4, 3, 5), residual)
  }
)

posterior_cases$second_order <- list(
  seed = 111,
  model = "
    f1 =~ y1 + y2 + y3
    f2 =~ y4 + y5 + y6
    f3 =~ y7 + y8 + y9
    g =~ f1 + f2 + f3
  ",
  arguments = list(
    ordered = item_names(9),
    dp = c(
      lambda = "normal(1,0.3)", beta = "normal(0.8,0.4)",
      psi = "gamma(4,7)[var]"
    )
  ),
  simulate = function(n = 150) {
    f <- rnorm(n, sd = 0.8) %o% c(1, 0.9, 1.1) + draw_normal(n, diag(0.5, 3))
    loadings <- c(1, 0.9, 1.1, 1, 0.8, 1, 1, 1.1, 0.9)
    predictors <- t(loadings * t(f[, rep(1:3, each = 3)]))
    draw_items(predictors, rep(c(5, 4, 4), 3))
  }
)

posterior_cases$bifactor <- list(
  seed = 112,
  model = "
    g =~ y1 + y2 + y3 + y4 + y5 + y6
    s1 =~ y1 + y2 + y3
    s2 =~ y4 + y5 + y6
    g ~~ 0*s1 + 0*s2
    s1 ~~ 0*s2
  ",
  arguments = list(
    ordered = item_names(6), std.lv = TRUE, dp = c(lambda = "normal(0.9,0.2)")
  ),
  simulate = function(n = 160) {
    loadings <- rbind(
      c(0.9, 1.1, 0.7, 0.8, 1, 0.9),
      c(1, 0.7, 0.8, 0, 0, 0),
      c(0, 0, 0, 1, 0.8, 0.7)
    )
    draw_items(draw_normal(n, diag(3)) %*% loadings, c(5, 4, 4, 5, 4, 3))
  }
)

posterior_cases$wiggle <- list(
  seed = 113,
  model = "f =~ y1 + y2 + y3 + y4",
  arguments = list(
    ordered = item_names(4), group = "site",
    group.equal = c("thresholds", "loadings", "intercepts"),
    wiggle = c("thresholds", "loadings"), wiggle.sd = 0.15,
    dp = c(lambda = "normal(1,0.4)", theta = "gamma(16,16)[sd]")
  ),
  simulate = function(n = 110) {
    stack_groups(
      draw_items(rnorm(n) %o% c(1, 0.8, 1.1, 0.9), c(4, 3, 4, 3)),
      draw_items(rnorm(n, -0.3) %o% c(1, 0.95, 0.9, 1), c(4, 3, 4, 3))
    )
  }
)

# Cases whose log density is evaluated -----------------------------------------

density_cases <- list()

density_cases$cfa <- list(
  seed = 201,
  model = "
    f1 =~ y1 + y2 + y3
    f2 =~ y4 + y5 + y6
    f3 =~ y7 + y8 + y9
    y2 ~~ y7
  ",
  arguments = list(ordered = item_names(9)),
  simulate = function(n = 50) {
    f <- draw_normal(n, 0.4 + diag(0.6, 3))
    draw_items(f[, rep(1:3, each = 3)], c(2, 3, 4, 5, 4, 3, 2, 5, 3))
  }
)

density_cases$missing <- list(
  seed = 202,
  model = "
    f1 =~ y1 + y2 + y3
    f2 =~ y4 + y5 + y6
  ",
  arguments = list(ordered = item_names(6)),
  simulate = function(n = 60) {
    f <- draw_normal(n, correlations(2, c(1, 2, 0.4)))
    items <- draw_items(f[, rep(1:2, each = 3)], c(4, 2, 3, 5, 3, 4))
    drop_cells(items, item_names(6), 0.12)
  }
)

density_cases$groups <- list(
  seed = 203,
  model = "
    f1 =~ y1 + y2 + y3
    f2 =~ y4 + y5 + y6
  ",
  arguments = list(
    ordered = item_names(6), group = "site",
    group.equal = c("thresholds", "loadings")
  ),
  simulate = function() {
    draw_group <- function(n, mean) {
      f <- mean + draw_normal(n, correlations(2, c(1, 2, 0.4)))
      draw_items(f[, rep(1:2, each = 3)], c(4, 3, 4, 3, 4, 4))
    }
    stack_groups(draw_group(40, 0), draw_group(35, 0.3))
  }
)

density_cases$sem <- list(
  seed = 204,
  model = "
    f1 =~ y1 + y2
    f2 =~ y3 + y4
    f3 =~ y5 + y6
    f4 =~ y7 + y8 + y9
    f4 ~ f1 + f2 + f3
    f1 ~~ f2 + 0*f3
    f2 ~~ f3
    y1 ~~ y7 + y8
    y3 ~~ y5
  ",
  arguments = list(
    ordered = item_names(9),
    dp = c(rho = "beta(3,2)", psi = "gamma(2,1)[var]", beta = "normal(0.2,1)")
  ),
  simulate = function(n = 50) {
    f <- draw_normal(n, correlations(3, c(1, 2, 0.3), c(2, 3, 0.3)))
    f <- cbind(f, f %*% c(0.4, 0.3, -0.3) + rnorm(n, sd = 0.8))
    draw_items(f[, c(1, 1, 2, 2, 3, 3, 4, 4, 4)], rep(c(3, 4, 2), 3))
  }
)

# Running cases ----------------------------------------------------------------

# The cases named on the command line, or all of them.
requested_cases <- function(cases) {
  requested <- commandArgs(trailingOnly = TRUE)
  unknown <- setdiff(requested, names(cases))
  if (length(unknown) > 0) {
    stop(
      "Unknown case: ", toString(unknown), ". ",
      "The cases are ", toString(names(cases)), ".",
      call. = FALSE
    )
  }
  if (length(requested) > 0) requested else names(cases)
}

simulate_case <- function(case) {
  set.seed(case$seed)
  case$simulate()
}

# bsem() finds blavaan() on the search path and reads the model type from the
# name it was called by, hence library() and the string.
call_blavaan <- function(model, data, arguments, ...) {
  suppressPackageStartupMessages(library("blavaan"))
  if (!is.null(arguments[["dp"]])) {
    arguments$dp <- do.call(blavaan::dpriors, as.list(arguments$dp))
  }
  do.call(
    "bsem", c(list(model = model, data = data, test = "none", ...), arguments)
  )
}

# blavaan's parameter table. Tied parameters share a label, and `value` is NA
# for free and defined parameters. Scale rows (`~*~`) hold derived values.
parameter_table <- function(fit) {
  table <- as.data.frame(fit@ParTable[
    c("lhs", "op", "rhs", "group", "free", "label", "prior")
  ])
  fixed <- table$free == 0 & table$op != ":="
  table$value <- ifelse(fixed, fit@ParTable$est, NA_real_)
  table <- table[table$op != "==", ]
  rownames(table) <- NULL
  table
}

save_fixture <- function(fixture, folder, name) {
  packages <- c("blavaan", "lavaan", "rstan", "StanHeaders", "posterior")
  fixture$versions <- c(
    R = as.character(getRversion()),
    vapply(packages, utils::packageDescription, "", fields = "Version")
  )
  folder <- file.path("tests", "testthat", "fixtures", folder)
  dir.create(folder, recursive = TRUE, showWarnings = FALSE)
  path <- file.path(folder, paste0(name, ".rds"))
  saveRDS(fixture, path, version = 3, compress = "xz")
}
