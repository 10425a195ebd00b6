# The heat map of residual correlations.

#' @param chosen List from `plot_selection()`.
#' @return A ggplot with a tile for each pair of items.
#' @noRd
plot_residuals <- function(fit, chosen, level, ndraws, seed) {
  model <- fit$model
  data <- as.data.frame(stats::residuals(
    fit,
    type = if (is_two_level(model)) "levels" else "polychoric",
    level = level, ndraws = ndraws, seed = seed
  ))
  items <- heat_map_items(model, chosen)
  data <- data[
    data$lhs %in% items & data$rhs %in% items & data$lhs != data$rhs &
      data$group %in% chosen$groups,
  ]
  if (nrow(data) == 0) {
    abort("A heat map needs two items or more; widen {.arg items} or
           {.arg factors}.")
  }
  left <- match(data$lhs, items)
  right <- match(data$rhs, items)
  data$column <- factor(items[pmin(left, right)], items)
  data$row <- factor(items[pmax(left, right)], rev(items))
  data$group <- group_labels(model, data$group)
  panels <- group_panels(model)
  if (is_two_level(model)) {
    data$level <- factor(data$level, 1:2, c("Within", "Between clusters"))
    panels <- ggplot2::facet_wrap(c(if (!is.null(panels)) "group", "level"))
  }
  # A floor keeps trifling residuals pale.
  reach <- max(0.1, abs(data$estimate), na.rm = TRUE)
  ggplot2::ggplot(data, ggplot2::aes(.data$column, .data$row)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$estimate), colour = "grey90") +
    ggplot2::geom_point(
      data = data[which(data$lower > 0 | data$upper < 0), ], size = 0.7
    ) +
    panels +
    ggplot2::scale_fill_gradient2(
      name = "Residual\ncorrelation", low = "#0072B2", high = "#D55E00",
      limits = c(-reach, reach)
    ) +
    ggplot2::coord_fixed() +
    ggplot2::labs(x = NULL, y = NULL, caption = sprintf(
      "Orange: more correlated than the model says. Dot: the %g%% %s",
      100 * level, "interval excludes 0."
    )) +
    plot_theme() +
    ggplot2::theme(
      legend.position = "right", panel.grid.major = ggplot2::element_blank(),
      plot.caption.position = "plot",
      axis.text.x = ggplot2::element_text(angle = 90, hjust = 1, vjust = 0.5)
    )
}
