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
  data$group <- group_labels(model, data$group)
  panels <- group_panels(model)
  if (is_two_level(model)) {
    data$level <- factor(data$level, 1:2, c("Within", "Between clusters"))
    panels <- ggplot2::facet_wrap(c(if (!is.null(panels)) "group", "level"))
  }
  pair_heat_map(
    data, items, data$estimate, data$lower > 0 | data$upper < 0, panels,
    "Residual\ncorrelation", sprintf("%g%% interval excludes 0.", 100 * level)
  )
}

#' A heat map of pairs of items
#'
#' @param data Data frame with `lhs` and `rhs`, which are among `items`.
#' @param values,marked Vectors: each pair's number, and whether it gets a dot.
#' @param panels A ggplot2 facet specification, or `NULL`.
#' @param name,dot Strings: what the numbers are, and what a dot says.
#' @noRd
pair_heat_map <- function(data, items, values, marked, panels, name, dot) {
  left <- match(data$lhs, items)
  right <- match(data$rhs, items)
  data$column <- factor(items[pmin(left, right)], items)
  data$row <- factor(items[pmax(left, right)], rev(items))
  # A floor keeps trifling residuals pale.
  reach <- max(0.1, abs(values), na.rm = TRUE)
  ggplot2::ggplot(data, ggplot2::aes(.data$column, .data$row)) +
    ggplot2::geom_tile(ggplot2::aes(fill = values), colour = "grey90") +
    ggplot2::geom_point(data = data[which(marked), ], size = 0.7) +
    panels +
    ggplot2::scale_fill_gradient2(
      name = name, low = "#0072B2", high = "#D55E00", limits = c(-reach, reach)
    ) +
    ggplot2::coord_fixed() +
    ggplot2::labs(x = NULL, y = NULL, caption = paste(
      "Orange: more correlated than the model says. Dot: the", dot
    )) +
    plot_theme() +
    ggplot2::theme(
      legend.position = "right", panel.grid.major = ggplot2::element_blank(),
      plot.caption.position = "plot",
      axis.text.x = ggplot2::element_text(angle = 90, hjust = 1, vjust = 0.5)
    )
}
