#' @param x An `ogive_fit` with exploratory factors, or for `print()` a
#'   comparison.
#' @param type String: `"loadings"`, or a type of [plot.ogive_fit()].
#' @rdname oefa
#' @export
plot.ogive_efa <- function(x, type = "loadings", ..., level = 0.95) {
  check_format(x)
  if (!identical(type, "loadings")) {
    return(NextMethod())
  }
  check_no_more(..., .known = c("type", "level"))
  check_ggplot2()
  blocks <- describe_blocks(x, check_proportion(level))
  data <- do.call(rbind, lapply(blocks, function(block) {
    cbind(block$loadings, group = group_labels(x$model, block$group))
  }))
  data$item <- factor(data$item, rev(unique(data$item)))
  data$factor <- in_order(data$factor)
  data$clear <- data$lower > 0 | data$upper < 0
  data$text <- sub("0.", ".", sprintf("%.2f", data$estimate), fixed = TRUE)
  ggplot2::ggplot(data, ggplot2::aes(.data$factor, .data$item)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$estimate), colour = "white") +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$text, fontface = 1 + .data$main),
      data[data$clear, ],
      size = min(3.5, 130 / nlevels(data$item))
    ) +
    ggplot2::scale_fill_gradient2(
      "Standardized loading",
      low = "#D55E00", high = "#3A93C9", limits = c(-1, 1),
      oob = function(x, range) pmin(pmax(x, range[1]), range[2])
    ) +
    ggplot2::scale_x_discrete(NULL, position = "top") +
    ggplot2::labs(y = NULL, caption = sprintf(
      "Numbers where the %g%% interval excludes 0. Rotation: %s.", 100 * level,
      x$model$options[["rotation"]]
    )) +
    (if (length(x$model$groups) > 1) ggplot2::facet_wrap("group")) +
    plot_theme() +
    ggplot2::theme(
      panel.grid = ggplot2::element_blank(),
      axis.text.y = ggplot2::element_text(
        size = min(9, 400 / nlevels(data$item))
      )
    )
}
