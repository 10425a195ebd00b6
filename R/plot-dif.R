# The plot of a scan for DIF.

#' @rdname dif_scan
#' @param type String: `"effects"` draws the items' uniform and nonuniform
#'   effects, and `"sizes"` the signed and unsigned sizes of items and tests.
#' @export
plot.ogive_dif <- function(x, type = "effects", ...) {
  check_plot_table(x, ...)
  effects <- check_choice(type, c("effects", "sizes")) == "effects"
  quantities <- dif_quantities[if (effects) 1:2 else 3:4]
  data <- as.data.frame(x)[x$quantity %in% quantities, ]
  if (nrow(data) == 0) {
    abort("These rows have no {type}; choose the other {.arg type}.")
  }
  subject <- dif_subjects(data)
  data$subject <- factor(subject, rev(unique(subject)))
  data$title <- dif_titles(data)
  data$quantity <- factor(data$quantity, quantities)
  data$series <- in_order(paste(data$quantity, data$factor))
  ggplot2::ggplot(data, ggplot2::aes(
    .data$estimate, .data$subject,
    xmin = .data$lower, xmax = .data$upper, colour = .data$quantity,
    shape = .data$flagged, group = -xtfrm(.data$series)
  )) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey60") +
    ggplot2::geom_pointrange(
      position = side_by_side(), size = 0.35, fill = "white"
    ) +
    ggplot2::facet_wrap("title") +
    ggplot2::scale_x_continuous(n.breaks = 5) +
    plot_colours(data$quantity) +
    ggplot2::scale_shape_manual(
      values = c("FALSE" = 21, "TRUE" = 19), guide = "none"
    ) +
    ggplot2::labs(
      x = if (effects) "Standardized effect" else "Change in expected score",
      y = NULL, caption = paste0(interval_caption(x), ". Solid: flagged.")
    ) +
    plot_theme()
}
