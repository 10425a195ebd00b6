# Plots of priors against posteriors.

#' @inheritParams plot_intervals
#' @param seed Integer, or `NULL` for the fit's.
#' @return A ggplot of prior and posterior densities.
#' @noRd
plot_priors <- function(fit, chosen, level, seed) {
  if (fit$settings$prisamp) {
    abort(c(
      "These draws are from the prior, so there is no posterior to compare.",
      i = "Use {.code type = \"intervals\"}, or leave {.arg prisamp} out."
    ))
  }
  rows <- chosen_parameters(fit, chosen)
  posterior <- pooled_draws(fit)
  prior <- prior_draws(fit, seed)
  width <- function(draws) {
    apply(draws[, rows$column, drop = FALSE], 2, stats::IQR, na.rm = TRUE)
  }
  narrowing <- width(prior) / width(posterior)
  varies <- is.finite(narrowing) & narrowing > 0
  if (!any(varies)) {
    abort("The draws of {first_few(rows$name)} do not vary, so they have no
           density; choose other {.arg pars}, or raise {.arg sample}.")
  }
  rows <- rows[varies, ]
  rows <- first_page(
    rows, stats::ave(narrowing[varies], rows$kind, FUN = rank), chosen,
    "of each kind, those that the data narrow least"
  )
  data <- do.call(rbind, lapply(seq_len(nrow(rows)), function(i) {
    j <- rows$column[i]
    curves <- density_pair(prior[, j], posterior[, j], rows$kind[i])
    data.frame(parameter = rows$name[i], curves)
  }))
  data$parameter <- in_order(data$parameter)
  spans <- apply(
    prior[, rows$column, drop = FALSE], 2, stats::quantile,
    c(1 - level, 1 + level) / 2,
    na.rm = TRUE
  )
  titles <- sprintf(
    "%s\n[%g, %g]", rows$name, signif(spans[1, ], 2), signif(spans[2, ], 2)
  )
  ggplot2::ggplot(data, ggplot2::aes(
    .data$value, .data$density,
    colour = .data$source, fill = .data$source
  )) +
    ggplot2::geom_area(position = "identity", alpha = 0.15) +
    parameter_panels(rows$name, titles, "free_x") +
    plot_colours(data$source) +
    ggplot2::scale_x_continuous(n.breaks = 4) +
    ggplot2::labs(
      x = NULL, y = "Density, relative to its peak",
      caption = paste(collapse = "\n", c(
        sprintf("In brackets: the prior's %g%% interval.", 100 * level),
        attr(rows, "caption")
      ))
    ) +
    plot_theme()
}

#' Draws from a fit's prior
#'
#' @return A numeric matrix, as from `pooled_draws()`.
#' @noRd
prior_draws <- function(fit, seed) {
  pooled_draws(sample_prior(fit$model, report_seed(fit, seed), 1, 4000))
}

#' One parameter's prior and posterior densities, around the posterior
#'
#' The window reaches towards the bulk of the prior, up to four times the
#' posterior's width.
#'
#' @param prior,posterior Numeric vectors of draws.
#' @param kind String or factor: the parameter's kind.
#' @return A data frame of `source`, `value` and `density`.
#' @noRd
density_pair <- function(prior, posterior, kind) {
  bulk <- function(x) stats::quantile(x, c(0.002, 0.998), na.rm = TRUE)
  own <- bulk(posterior)
  reach <- own + c(-1.5, 1.5) * diff(own)
  # A variance's prior may have a pole at 0, which would flatten the rest of it.
  if (kind == "variances") reach[1] <- max(reach[1], own[1] / 4)
  window <- range(own, pmin(pmax(bulk(prior), reach[1]), reach[2]))
  values <- seq(window[1], window[2], length.out = 200)
  outline <- function(source, draws) {
    draws <- draws[is.finite(draws)]
    # The median stands for a peak that lies outside the window.
    at <- c(stats::median(draws), values)
    density <- smooth_density(draws, at, positive = kind == "variances")
    data.frame(source, value = values, density = density[-1] / max(density))
  }
  rbind(outline("Posterior", posterior), outline("Prior", prior))
}

#' A kernel estimate of a density
#'
#' @param draws,at Numeric vectors: the sample, and where to evaluate.
#' @param positive Logical: smooth on the log scale, so that nothing leaks past
#'   zero?
#' @return A numeric vector along `at`.
#' @noRd
smooth_density <- function(draws, at, positive = FALSE) {
  if (positive) {
    return(smooth_density(log(draws), log(at)) / at)
  }
  bandwidth <- 1.5 * stats::bw.nrd0(draws)
  vapply(at, function(x) mean(stats::dnorm(x, draws, bandwidth)), 0)
}
