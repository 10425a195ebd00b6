# Items whose categories' logits are linear in the predictor. Like a probit item
# each has a residual SD, which is that of the logistic distribution when one
# unit of the predictor is one logit.

logistic_sd <- pi / sqrt(3)

#' Make a family from its probabilities at a known predictor
#'
#' @param name String: the core's name for it.
#' @param parameters,summarize Functions, as `family-registry.R` describes.
#' @param at Function of the predictor, the item's `own` parameters and the
#'   `unit` of a logit. It gives matrices by category: the probabilities `p`,
#'   and their `slope`s in the predictor.
#' @noRd
logistic_family <- function(name, parameters, summarize, at) {
  averaged <- function(mean, sd, own, residual) {
    spread <- sqrt(pmax(sd^2 - residual^2, 0))
    unit <- residual / logistic_sd
    rule <- normal_rule(max(spread / unit) * sqrt(length(own)))
    parts <- lapply(rule$nodes, function(z) at(mean + spread * z, own, unit))
    lapply(c(p = "p", slope = "slope"), function(part) {
      Reduce(`+`, Map(function(x, w) w * x[[part]], parts, rule$weights))
    })
  }
  list(
    name = name, parameters = parameters, summarize = summarize,
    simulate = function(latent, own, residual) {
      p <- at(latent, own, residual / logistic_sd)$p
      below <- p %*% upper.tri(diag(ncol(p)))[, -1, drop = FALSE]
      1 + rowSums(stats::runif(length(latent)) > below)
    },
    probabilities = function(mean, sd, own, residual = sd) {
      averaged(mean, sd, own, residual)$p
    },
    information = function(mean, sd, own, residual = sd) {
      found <- averaged(mean, sd, own, residual)
      sd^2 * rowSums(found$slope^2 / pmax(found$p, 1e-300))
    }
  )
}

#' Even steps over the standard normal, for a smooth function of it
#'
#' @param steepness Number: the function bends over about 1 / `steepness`.
#' @return A list of `nodes` and `weights`.
#' @noRd
normal_rule <- function(steepness) {
  if (steepness == 0) {
    return(list(nodes = 0, weights = 1))
  }
  step <- min(0.75, max(0.75 / steepness, 0.02))
  nodes <- step * seq(-ceiling(6.5 / step), ceiling(6.5 / step))
  list(nodes = nodes, weights = proportions(stats::dnorm(nodes)))
}

graded_at <- function(mean, own, unit) {
  cuts <- standard_cuts(mean, unit, own)
  lower <- cbind(-Inf, cuts)
  upper <- cbind(cuts, Inf)
  side <- 1 - 2 * (lower > 0)
  list(
    p = side * (stats::plogis(side * upper) - stats::plogis(side * lower)),
    slope = (stats::dlogis(lower) - stats::dlogis(upper)) / unit
  )
}

# `own` is the threshold, the lower asymptote and perhaps the upper one.
asymptotic_at <- function(mean, own, unit) {
  plain <- graded_at(mean, own[1], unit)
  upper <- c(own, 1)[3]
  floors <- rep(c(1 - upper, own[2]), each = length(mean))
  list(
    p = floors + (upper - own[2]) * plain$p,
    slope = (upper - own[2]) * plain$slope
  )
}

# The categories after the first have these `scores` and `intercepts`.
divided_at <- function(mean, scores, intercepts, unit) {
  scores <- c(0, scores)
  logits <- sweep(outer(mean, scores), 2, c(0, intercepts)) / unit
  p <- exp(logits - logits[cbind(seq_along(mean), max.col(logits, "first"))])
  p <- p / rowSums(p)
  list(p = p, slope = p * outer(-drop(p %*% scores), scores, "+") / unit)
}

threshold_names <- function(categories) sprintf("t%d", seq_len(categories - 1))

graded_family <- logistic_family(
  "graded", threshold_names, function(...) summarize_ordinal(...), graded_at
)

# Where each asymptote starts.
usual_asymptotes <- c(guess = 0.18, upper = 0.93)

asymptotic_family <- function(asymptotes) {
  logistic_family(
    "asymptotic", function(categories) c("t1", asymptotes),
    function(...) summarize_asymptotic(usual_asymptotes[asymptotes], ...),
    asymptotic_at
  )
}

guessing_family <- asymptotic_family("guess")
slipping_family <- asymptotic_family(c("guess", "upper"))

partial_credit_family <- logistic_family(
  "partial credit", threshold_names,
  function(...) summarize_partial_credit(...),
  function(mean, own, unit) divided_at(mean, seq_along(own), cumsum(own), unit)
)

nominal_family <- logistic_family(
  "nominal",
  function(categories) {
    c(threshold_names(categories), sprintf("s%d", seq_len(categories - 1)))
  },
  function(...) summarize_nominal(...),
  function(mean, own, unit) {
    cuts <- seq_len(length(own) / 2)
    divided_at(mean, own[-cuts], own[cuts], unit)
  }
)
