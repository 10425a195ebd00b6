# Plots of an interaction.

#' @rdname simple_slopes
#' @param type String: `"lines"` draws the outcome along the predictor, with a
#'   line for each value of the moderator, or one curve for a square. `"slopes"`
#'   draws the slope along the moderator; with many `values`, that shows where
#'   its interval excludes 0.
#' @export
plot.ogive_slopes <- function(x, type = "lines", ...) {
  check_plot_table(x, ...)
  check_choice(type, c("lines", "slopes"))
  labels <- slope_labels(x)
  layers <- if (type == "lines") line_layers else slope_layers
  layers(x, labels) +
    ggplot2::labs(caption = paste0(interval_caption(x), labels$held, ".")) +
    plot_theme()
}

#' @param x An `ogive_slopes`.
#' @param labels List from `slope_labels()`.
#' @noRd
line_layers <- function(x, labels) {
  square <- x$predictor[1] == x$moderator[1]
  data <- attr(x, "lines")
  data <- data[data$name %in% x$name[!square | !duplicated(x$group)], ]
  data$group <- in_order(data$group)
  data$value <- in_order(if (square) "" else distinct_values(data$value))
  ggplot2::ggplot(data, ggplot2::aes(
    .data$along, .data$estimate,
    ymin = .data$lower, ymax = .data$upper, colour = .data$value,
    fill = .data$value
  )) +
    ggplot2::geom_ribbon(colour = NA, alpha = 0.2) +
    ggplot2::geom_line() +
    plot_colours(data$value, labels$moderator) +
    list(if (any(x$group != "")) ggplot2::facet_wrap("group")) +
    ggplot2::labs(
      x = paste0(x$predictor[1], ", in standard deviations from its mean"),
      y = paste0(x$outcome[1], if (attr(x, "standardized")) " (in SDs)")
    )
}

slope_layers <- function(x, labels) {
  data <- as.data.frame(x)
  data$group <- in_order(data$group)
  line <- is.numeric(data$value) && length(unique(data$value)) > 2
  if (!line) data$value <- in_order(distinct_values(data$value))
  marks <- if (line) {
    list(ggplot2::geom_ribbon(colour = NA, alpha = 0.2), ggplot2::geom_line())
  } else {
    ggplot2::geom_pointrange(position = side_by_side())
  }
  ggplot2::ggplot(data, ggplot2::aes(
    .data$value, .data$estimate,
    ymin = .data$lower, ymax = .data$upper, colour = .data$group,
    fill = .data$group
  )) +
    ggplot2::geom_hline(yintercept = 0, colour = "grey60", linewidth = 0.3) +
    marks +
    plot_colours(data$group) +
    ggplot2::labs(x = labels$moderator, y = labels$quantity)
}
