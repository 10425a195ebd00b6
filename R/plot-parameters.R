# Plots of parameters' draws: traces and intervals.

#' @inheritParams chosen_parameters
#' @return A ggplot of each chain's draws.
#' @noRd
plot_traces <- function(fit, chosen) {
  rows <- chosen_parameters(fit, chosen)
  rhat <- fit$diagnostics$rhat
  rows <- first_page(
    rows, -rhat[rows$column], chosen, "those with the largest R-hat"
  )
  draws <- fit$draws[, , rows$column, drop = FALSE]
  data <- expand.grid(
    iteration = seq_len(nrow(draws)), chain = factor(seq_len(ncol(draws))),
    parameter = in_order(rows$name)
  )
  data$value <- c(draws)
  titles <- sprintf("%s\nR-hat %.3f", rows$name, rhat[rows$column])
  ggplot2::ggplot(
    data, ggplot2::aes(.data$iteration, .data$value, colour = .data$chain)
  ) +
    ggplot2::geom_line(linewidth = 0.25, alpha = 0.7, na.rm = TRUE) +
    parameter_panels(rows$name, titles, "free_y") +
    plot_colours(data$chain, "Chain") +
    ggplot2::scale_x_continuous(n.breaks = 3) +
    ggplot2::guides(colour = ggplot2::guide_legend(
      override.aes = list(linewidth = 1, alpha = 1)
    )) +
    ggplot2::labs(
      x = "Draw after the warm-up", y = NULL, caption = attr(rows, "caption")
    ) +
    plot_theme()
}

#' @inheritParams chosen_parameters
#' @param level Number between 0 and 1: the outer intervals' probability.
#' @return A ggplot of means and intervals.
#' @noRd
plot_intervals <- function(fit, chosen, level) {
  rows <- chosen_parameters(fit, chosen)
  is_cut <- rows$kind == "thresholds"
  hides <- is.null(c(chosen$pars, chosen$items)) && any(is_cut) && !all(is_cut)
  if (hides) rows <- rows[!is_cut, ]
  draws <- pooled_draws(fit)[, rows$column, drop = FALSE]
  medians <- choose_medians(draws)
  inner <- interval_table(draws, 0.5)
  data <- data.frame(
    name = rows$name, parameter = factor(rows$stem, rev(unique(rows$stem))),
    kind = rows$kind, group = group_labels(fit$model, rows$group),
    interval_table(draws, level, medians),
    inner_lower = inner$lower, inner_upper = inner$upper
  )
  bars <- function(from, to, width) {
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data[[from]], xmax = .data[[to]]),
      linewidth = width, position = side_by_side(), na.rm = TRUE
    )
  }
  ggplot2::ggplot(data, ggplot2::aes(
    .data$estimate, .data$parameter,
    colour = .data$group, group = -xtfrm(.data$group)
  )) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey60") +
    bars("lower", "upper", 0.4) +
    bars("inner_lower", "inner_upper", 1.2) +
    ggplot2::geom_point(
      shape = 21, fill = "white", position = side_by_side(), na.rm = TRUE
    ) +
    ggplot2::facet_grid(kind ~ ., scales = "free_y", space = "free_y") +
    plot_colours(data$group) +
    ggplot2::labs(
      x = sprintf(
        "%s, with 50%% and %g%% intervals",
        if (any(medians)) "Mean or median" else "Mean", 100 * level
      ),
      y = NULL,
      caption = if (hides) "For the thresholds, use `pars = \"thresholds\"`."
    ) +
    plot_theme() +
    ggplot2::theme(strip.text.y = ggplot2::element_text(angle = 0))
}
