# The neutral priors as ?ogive_priors states them, in plain R. Each case turns
# independent standard normals, which it takes one at a time from `z()`, into
# parameters with that prior; `data` then simulates from those parameters.

neutral_effect <- function(z) {
  standardized <- 2 * stats::pnorm(z) - 1
  standardized / sqrt(1 - standardized^2)
}

# The sign of a marker's effect is not seen: its factor turns with it.
marker_effect <- function(z) {
  neutral_effect(stats::qnorm(0.5 + stats::pnorm(z) / 2))
}

neutral_level <- function(z) 2 * stats::qt(stats::pnorm(z), 4)

# Thresholds as z-scores, from uniform shares that are broken off in turn.
neutral_cuts <- function(z) {
  shares <- stats::qbeta(stats::pnorm(z), 1, rev(seq_along(z)))
  stats::qnorm(1 - cumprod(1 - shares))
}

# Independent normals less their mean, from one number fewer.
neutral_contrasts <- function(z, sd) {
  basis <- stats::contr.helmert(length(z) + 1)
  sd * drop(basis %*% (z / sqrt(colSums(basis^2))))
}

# Ordinal and continuous items, a regression with a covariate, and a residual
# correlation.
neutral_sem <- list(
  size = 22,
  arguments = list(
    model = "f =~ y1 + y2 + y3; g =~ v + w + y4; g ~ f + x; y1 ~~ y4",
    dp = ogive_priors(
      base = "neutral", scales = list(v = c(50, 10), w = c(-3, 0.1))
    )
  ),
  covariate = 1 + 2 * stats::qnorm(stats::ppoints(60)),
  truth = function(z) {
    x <- neutral_sem$covariate
    residual <- c(v = 10, w = 0.1) * exp(z(2))
    f_sd <- marker_effect(z(1))
    g_sd <- marker_effect(z(1)) * residual[["v"]]
    effects <- neutral_effect(z(2))
    g_residual <- g_sd / sqrt(1 + sum(effects^2))
    slopes <- effects * g_residual / c(f_sd, stats::sd(x))
    g_mean <- slopes[2] * mean(x)
    loadings <- neutral_effect(z(4)) * c(1, 1, residual[["w"]], 1) /
      rep(c(f_sd, g_sd), each = 2)
    cuts <- function(item, count, mean, effect) {
      name_thresholds(item, mean + sqrt(1 + effect^2) * neutral_cuts(z(count)))
    }
    c(
      stats::setNames(loadings, c("f=~y2", "f=~y3", "g=~w", "g=~y4")),
      "g~f" = slopes[1], "g~x" = slopes[2], "f~~f" = f_sd^2,
      "g~~g" = g_residual^2, stats::setNames(residual^2, c("v~~v", "w~~w")),
      "v~1" = 50 + 10 * neutral_level(z(1)) - g_mean,
      "w~1" = -3 + 0.1 * neutral_level(z(1)) - loadings[3] * g_mean,
      "y1~~y4" = 2 * stats::pnorm(z(1)) - 1,
      cuts("y1", 2, 0, f_sd), cuts("y2", 3, 0, loadings[1] * f_sd),
      cuts("y3", 1, 0, loadings[2] * f_sd),
      cuts("y4", 3, loadings[4] * g_mean, loadings[4] * g_sd)
    )
  },
  data = function(p) {
    x <- neutral_sem$covariate
    noise <- function(name) stats::rnorm(length(x), 0, sqrt(p[[name]]))
    f <- noise("f~~f")
    g <- p[["g~f"]] * f + p[["g~x"]] * x + noise("g~~g")
    theta <- diag(4)
    theta[1, 4] <- theta[4, 1] <- p[["y1~~y4"]]
    latent <- draw_rows(length(x), theta, paste0("y", 1:4)) +
      cbind(f %o% c(1, p[c("f=~y2", "f=~y3")]), g * p[["g=~y4"]])
    data.frame(
      cut_responses(latent, p), x,
      v = p[["v~1"]] + g + noise("v~~v"),
      w = p[["w~1"]] + p[["g=~w"]] * g + noise("w~~w")
    )
  }
)

# Three groups with equal loadings, thresholds and intercepts.
neutral_groups <- list(
  arguments = list(
    model = "f =~ y1 + y2 + y3 + y4", group = "site", dp = "neutral",
    group.equal = c("thresholds", "loadings", "intercepts")
  ),
  size = 24,
  truth = function(z) {
    items <- paste0("y", 1:4)
    ratios <- function() exp(neutral_contrasts(z(2), sqrt(0.5)))
    geometric <- function(x) exp(colMeans(log(cbind(x))))
    residual <- vapply(items, function(item) ratios(), numeric(3))
    residual <- t(t(residual) / residual[1, ])
    pooled <- c(marker_effect(z(1)), neutral_effect(z(3))) * geometric(residual)
    loadings <- pooled / pooled[1]
    f_sd <- pooled[1] * ratios()
    sds <- sqrt(residual^2 + (f_sd %o% loadings)^2)
    means <- neutral_contrasts(z(2), 2) / sqrt(mean((loadings / t(sds))^2))
    means <- means - means[1]
    cuts <- lapply(1:4, function(j) {
      name_thresholds(items[j], loadings[j] * mean(means) +
        geometric(sds[, j]) * neutral_cuts(z(2)))
    })
    later <- c(".g2", ".g3")
    c(
      stats::setNames(loadings[-1], paste0("f=~", items[-1])),
      stats::setNames(f_sd^2, paste0("f~~f", c("", later))),
      stats::setNames(means[-1], paste0("f~1", later)),
      stats::setNames(
        c(residual[-1, ]^2),
        paste0(rep(paste0(items, "~~", items), each = 2), later)
      ),
      unlist(cuts)
    )
  },
  data = function(p, n = 30) {
    items <- paste0("y", 1:4)
    latent <- do.call(rbind, lapply(c("", ".g2", ".g3"), function(g) {
      value <- function(names, first) {
        ifelse(is.na(p[paste0(names, g)]), first, p[paste0(names, g)])
      }
      f <- stats::rnorm(n, value("f~1", 0), sqrt(value("f~~f", NA)))
      draw_rows(n, diag(value(paste0(items, "~~", items), 1)), items) +
        f %o% c(1, p[paste0("f=~", items[-1])])
    }))
    cbind(cut_responses(latent, p), site = rep(1:3, each = n))
  }
)

# Continuous growth, whose scales and origins are set by fixed loadings and
# intercepts.
neutral_growth <- list(
  size = 9,
  arguments = list(
    model = "i =~ 1*a + 1*b + 1*c + 1*d; s =~ 0*a + 1*b + 2*c + 3*d",
    int.ov.free = FALSE, int.lv.free = TRUE,
    dp = ogive_priors(base = "neutral", scales = list(
      a = c(100, 5), b = c(102, 5), c = c(104, 5), d = c(106, 5)
    ))
  ),
  truth = function(z) {
    residual <- 5 * exp(z(4))
    sds <- marker_effect(z(2)) *
      exp(c(mean(log(residual)), mean(log(residual[-1] / 1:3))))
    c(
      stats::setNames(residual^2, paste0(letters[1:4], "~~", letters[1:4])),
      "i~~i" = sds[1]^2, "s~~s" = sds[2]^2,
      "i~~s" = prod(sds) * (2 * stats::pnorm(z(1)) - 1),
      "i~1" = 100 + 5 * neutral_level(z(1)),
      "s~1" = 2 + 5 / sqrt(mean((1:3)^2)) * neutral_level(z(1))
    )
  },
  data = function(p, n = 30) {
    factors <- draw_rows(n, matrix(p[c("i~~i", "i~~s", "i~~s", "s~~s")], 2)) +
      rep(p[c("i~1", "s~1")], each = n)
    as.data.frame(
      draw_rows(n, diag(p[1:4]), letters[1:4]) + factors %*% rbind(1, 0:3)
    )
  }
)

neutral_cases <- list(
  sem = neutral_sem, groups = neutral_groups, growth = neutral_growth
)

# A case's parameters, from a vector of standard normals.
neutral_truth <- function(case, normals = stats::rnorm(case$size)) {
  used <- 0
  truth <- case$truth(function(count) {
    used <<- used + count
    normals[used - count + seq_len(count)]
  })
  stopifnot(used == case$size)
  truth
}

neutral_model <- function(case) {
  data <- withr::with_seed(1, case$data(neutral_truth(case, sin(1:case$size))))
  suppressWarnings(do.call(
    ogive_model, c(case$arguments, list(data = data, allow_constant = TRUE))
  ))
}
