# Plots of the checks of items and persons.

#' @rdname item_fit
#' @export
plot.ogive_item_fit <- function(x, ...) {
  check_plot_table(x, ...)
  switch(attr(x, "type"),
    items = plot_item_statistics(x),
    rest_scores = plot_rest_scores(x),
    pairs = plot_pairs(x)
  )
}

# The rows of a table of checks that have an estimate.
checks_to_draw <- function(x) {
  data <- as.data.frame(x)[!is.na(x$estimate), ]
  data$group <- in_order(data$group)
  data
}

# Hollow points for what fits, and solid ones for what is `flagged`.
flag_shapes <- function() {
  ggplot2::scale_shape_manual(
    values = c("FALSE" = 1, "TRUE" = 16), guide = "none"
  )
}

plot_item_statistics <- function(x) {
  data <- checks_to_draw(x)
  data$item <- factor(data$item, rev(unique(data$item)))
  data$flagged <- is_flagged(x, data$p_value)
  data$statistic <- factor(
    data$statistic, item_statistics,
    c("Rest score", "Categories", "Infit", "Outfit")
  )
  ggplot2::ggplot(data, ggplot2::aes(
    .data$estimate, .data$item,
    colour = .data$group, group = -xtfrm(.data$group)
  )) +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$lower, xmax = .data$upper),
      position = side_by_side(), alpha = 0.5
    ) +
    ggplot2::geom_point(
      ggplot2::aes(.data$replicated),
      shape = 3, size = 1, colour = "grey30", position = side_by_side()
    ) +
    ggplot2::geom_point(
      ggplot2::aes(shape = .data$flagged),
      position = side_by_side(), size = 2
    ) +
    ggplot2::facet_wrap("statistic", nrow = 1, scales = "free_x") +
    ggplot2::scale_x_continuous(n.breaks = 4) +
    plot_colours(data$group) +
    flag_shapes() +
    ggplot2::labs(x = NULL, y = NULL, caption = sprintf(
      "%s. Cross: the replicates' mean. Solid: p < %g.",
      interval_caption(x), 1 - attr(x, "level")
    )) +
    plot_theme() +
    ggplot2::theme(panel.spacing.x = ggplot2::unit(1.2, "lines"))
}

plot_rest_scores <- function(x) {
  data <- checks_to_draw(x)
  caption <- sprintf(
    "Points: observed, and solid outside the model's %g%% predictive band.",
    100 * attr(x, "level")
  )
  items <- unique(data$item)
  if (length(items) > max_item_panels) {
    gaps <- ((data$observed - data$estimate) / pmax(data$sd, 1e-8))^2
    worst <- names(sort(-tapply(gaps, data$item, mean), na.last = TRUE))
    data <- data[data$item %in% worst[seq_len(max_item_panels)], ]
    caption <- sprintf(
      "%s\nThe %d of %d items that fit worst: choose others with `x[rows, ]`.",
      caption, max_item_panels, length(items)
    )
  }
  data$item <- in_order(data$item)
  slack <- 1e-8 * (data$upper - data$lower)
  data$flagged <- data$observed < data$lower - slack |
    data$observed > data$upper + slack
  ggplot2::ggplot(data, ggplot2::aes(
    .data$rest_score, .data$estimate,
    colour = .data$group, fill = .data$group
  )) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper),
      colour = NA, alpha = 0.2
    ) +
    ggplot2::geom_line() +
    ggplot2::geom_point(
      ggplot2::aes(y = .data$observed, shape = .data$flagged)
    ) +
    ggplot2::facet_wrap("item", scales = "free") +
    ggplot2::scale_x_continuous("Rest score", n.breaks = 4) +
    ggplot2::scale_y_continuous("Mean answer", n.breaks = 4) +
    plot_colours(data$group) +
    flag_shapes() +
    ggplot2::labs(caption = caption) +
    plot_theme()
}

plot_pairs <- function(x) {
  data <- checks_to_draw(x)
  data$excess <- data$estimate - data$replicated
  data$flagged <- is_flagged(x, 2 * pmin(data$p_value, 1 - data$p_value))
  pair_heat_map(
    data, intersect(attr(x, "items"), c(data$lhs, data$rhs)), data$excess,
    data$flagged, if (nlevels(data$group) > 1) ggplot2::facet_wrap("group"),
    "Q3 less the\nreplicates'",
    sprintf("two-sided p is below %g.", 1 - attr(x, "level"))
  )
}

#' @rdname person_fit
#' @export
plot.ogive_person_fit <- function(x, ...) {
  check_plot_table(x, ...)
  data <- checks_to_draw(x)
  data$rank <- stats::ave(data$estimate, data$group, FUN = function(estimate) {
    rank(estimate, ties.method = "first")
  })
  labels <- c("Fits", sprintf("p < %g", 1 - attr(x, "level")))
  data$verdict <- factor(is_flagged(x, data$p_value), c(FALSE, TRUE), labels)
  ggplot2::ggplot(data, ggplot2::aes(
    .data$rank, .data$estimate,
    ymin = .data$lower, ymax = .data$upper, colour = .data$verdict
  )) +
    ggplot2::geom_hline(yintercept = 0, colour = "grey60") +
    ggplot2::geom_linerange(alpha = 0.2) +
    ggplot2::geom_point(size = 0.8) +
    (if (nlevels(data$group) > 1) {
      ggplot2::facet_wrap("group", scales = "free_x")
    }) +
    plot_colours(factor(labels, labels)) +
    ggplot2::labs(
      x = "Persons, from the least likely pattern", y = "lz",
      caption = paste0(interval_caption(x), "; ", flagged_persons(x), ".")
    ) +
    plot_theme()
}
