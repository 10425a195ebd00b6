# Cases of helper-calibration.R for the item types and for moderation. Loadings
# are lognormal, and an item's own parameters have their default priors.

logit_sd <- pi / sqrt(3)

# A control's `spread` enlarges the asymptotes, or else all own parameters.
draw_own <- function(type, loading, categories, spread) {
  sd <- sqrt(logit_sd^2 + loading^2)
  steps <- categories - 1
  name <- function(stem, x) stats::setNames(x, paste0(stem, seq_along(x)))
  if (type == "nominal") {
    variance <- (logit_sd^2 + loading^2) / 2 / stats::rchisq(1, 3)
    slopes <- stats::rnorm(1, loading / 2, sqrt(variance / 2)) +
      stats::rnorm(steps - 1, 0, sqrt(variance))
    logits <- stats::rnorm(categories, 0, spread * logit_sd)
    scores <- spread * slopes / loading
    return(c(name("t", logits[-1] - logits[1]), name("s", scores)))
  }
  if (!type %in% c("3PL", "4PL")) sd <- spread * sd
  cuts <- stats::rnorm(steps, 0, sd)
  c(
    name("t", if (type %in% c("gpcm", "Rasch")) cuts else sort(cuts)),
    guess = if (type %in% c("3PL", "4PL")) stats::rbeta(1, 5 * spread, 17),
    upper = if (type == "4PL") stats::rbeta(1, 20, 2 * spread)
  )
}

draw_typed_case <- function(type, spread = 1, n = 150) {
  items <- paste0("y", 1:5)
  categories <- if (endsWith(type, "PL")) rep(2, 5) else c(3, 4, 3, 4, 3)
  loadings <- stats::rlnorm(5, 0.2, 0.3)
  truth <- stats::setNames(loadings, paste0("f=~", items))
  if (type == "Rasch") {
    loadings[] <- stats::rgamma(1, 12, 12)
    truth <- c("f~~f" = loadings[1]^2)
  }
  f <- stats::rnorm(n)
  data <- list()
  for (j in 1:5) {
    own <- draw_own(type, loadings[j], categories[j], spread)
    data[[items[j]]] <- draw_answers(type, loadings[j] * f, own)
    truth[paste0(items[j], "|", names(own))] <- own
  }
  list(truth = truth, data = as.data.frame(data))
}

typed_calibration <- function(type, ...) {
  list(
    method = "scores", draw = function() draw_typed_case(type, ...),
    arguments = list(
      model = "f =~ y1 + y2 + y3 + y4 + y5", itemtype = type, std.lv = TRUE,
      dp = c(lambda = "lognormal(0.2,0.3)", psi = "gamma(12,12)[sd]")
    )
  )
}

# A factor's mean and SD, an item's intercept and loading and a residual SD that
# depend on an uncentred covariate, and a product of two factors.
draw_moderated_case <- function(spread = 1, n = 150) {
  x <- stats::rnorm(n, 1)
  slopes <- stats::rnorm(6, 0, 0.3 * c(1, 1, spread, 1, 1, spread))
  scales <- stats::rnorm(2, 0, 0.2 * spread)
  loadings <- stats::rlnorm(6, 0.2, 0.3)
  sd <- stats::rgamma(1, 12, 12)
  mean <- stats::rnorm(1)
  truth <- c(
    stats::setNames(c(slopes, scales, loadings, sd^2, mean), c(
      "f~x", "y2~x", "y2~f:x", "z~f", "z~g", "z~f:g", "f~sd~x", "y3~sd~x",
      paste0(rep(c("f", "g"), each = 3), "=~y", 1:6), "z~~z", "z~1"
    )),
    unlist(lapply(paste0("y", 1:6), draw_thresholds, 3))
  )
  f <- slopes[1] * x + exp(scales[1] * x) * stats::rnorm(n)
  g <- stats::rnorm(n)
  predictors <- cbind(f %o% loadings[1:3], g %o% loadings[4:6])
  predictors[, 2] <- predictors[, 2] + x * (slopes[2] + slopes[3] * f)
  data <- data.frame(x, z = stats::rnorm(
    n, mean + slopes[4] * f + slopes[5] * g + slopes[6] * f * g, sd
  ))
  for (j in 1:6) {
    data[[paste0("y", j)]] <- draw_answers(
      if (j == 1) "graded" else "probit", predictors[, j],
      own_values(truth, paste0("y", j)), exp((j == 3) * scales[2] * x)
    )
  }
  list(truth = truth, data = data)
}

moderated_calibration <- function(...) {
  list(
    method = "scores", draw = function() draw_moderated_case(...),
    arguments = list(
      model = "
        f =~ y1 + prior('lognormal(0.2,0.3)')*y2 + y3; g =~ y4 + y5 + y6
        f ~ x; y2 ~ x + f:x; z ~ f + g + f:g
      ",
      scale = list(f = "x", y3 = "x"), itemtype = c(y1 = "graded"),
      std.lv = TRUE,
      dp = c(
        lambda = "lognormal(0.2,0.3)", beta = "normal(0,0.3)",
        tau = "normal(-0.4,0.4)", psi = "gamma(12,12)[sd]", nu = "normal(0,1)",
        scale = "normal(0,0.2)"
      )
    )
  )
}

item_calibrations <- function(spread) {
  types <- c("graded", "2PL", "3PL", "4PL", "Rasch", "gpcm", "nominal")
  c(
    lapply(stats::setNames(nm = types), typed_calibration, spread = spread),
    list(moderated = moderated_calibration(spread = spread))
  )
}
