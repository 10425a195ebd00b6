# The warning of a mode that the draws leave out, or share their mass with.

# Half of 1%, since Laplace's approximation may be off by a factor of 2.
least_mode_share <- 0.005

warn_of_modes <- function(fit) {
  rival <- rival_mode(fit)
  if (is.null(rival)) {
    return(invisible())
  }
  warn(class = "ogive_modes", c(
    if (rival$higher) {
      "The draws are from a lower mode: a higher one holds
       {rough_percent(rival$share)} of the posterior."
    } else if (rival$share <= least_mode_share) {
      "The posterior has a second mode, which fits the data better by
       {round(rival$gain, 1)} in log-likelihood. The priors give it under 1% of
       the mass; try {.code dp = \"neutral\"}."
    } else {
      "The posterior has a second mode, which holds
       {rough_percent(rival$share)} of it and {round(100 * rival$visits)}% of
       the draws."
    },
    i = "Standardized, at the sampled mode and the other:
         {mode_contrast(rival)}.",
    i = "Items that form separate clusters need separate factors. To sample the
         other mode, use
         {.code inits = fit$modes$estimates[{rival$number}, ]}.",
    i = "See {.code ?ogive_diagnostics}."
  ))
}

rough_percent <- function(share) {
  if (share > 0.99) "over 99%" else sprintf("about %.2g%%", 100 * share)
}

# The values in which two modes differ most, as text.
mode_contrast <- function(rival) {
  text <- sprintf("%s %.2f and %.2f", names(rival$own), rival$own, rival$other)
  toString(utils::head(text[order(-abs(rival$own - rival$other))], 4))
}

#' The largest mode that matters and is apart from the one with most draws
#'
#' A climb can stop short on a ridge, and a shallow dip does not hold the
#' chains. So a mode counts only if the draws leave a gap on the way to it.
#'
#' @return `NULL`, or a list of the mode's `number`, its `share` of the mass,
#'   whether it is `higher`, its `gain` in log-likelihood, its share of the
#'   draws (`visits`), and the standardized values at the sampled mode (`own`)
#'   and at this `other`.
#' @noRd
rival_mode <- function(fit) {
  share <- fit$modes$share
  if (length(share) < 2) {
    return(NULL)
  }
  draws <- spaced_draws(fit, 400)
  features <- mode_features(fit$model, rbind(fit$modes$estimates, draws))
  modes <- features[seq_along(share), ]
  draws <- t(features[-seq_along(share), , drop = FALSE])
  distances <- apply(modes, 1, function(mode) colSums((draws - mode)^2))
  own <- which.max(tabulate(max.col(-rbind(distances), "first")))
  variances <- pmax(column_variances(t(draws)), 1e-6, na.rm = TRUE)
  gain <- fit$modes$log_lik - fit$modes$log_lik[own]
  for (other in setdiff(which(share > least_mode_share | gain > 1), own)) {
    gap <- modes[other, ] - modes[own, ]
    weights <- gap / variances
    way <- colSums(weights * (draws - modes[own, ])) / sum(weights * gap)
    between <- mean(abs(way - 0.5) < 0.15)
    if (!isTRUE(stats::sd(way) > 0.2) || between < mean(way > 0.65) / 2) {
      return(list(
        number = other, share = share[other], higher = other < own,
        gain = gain[other], visits = mean(way > 0.5), own = modes[own, ],
        other = modes[other, ]
      ))
    }
  }
}
