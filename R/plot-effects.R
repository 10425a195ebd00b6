# Plots of latent means, and of answers along a predictor.

check_plot_table <- function(x, ...) {
  check_format(x)
  check_no_more(...)
  check_ggplot2()
  if (!is_whole_table(x) || all(is.na(x$estimate))) {
    abort("The plot needs all of the table's columns, and a row with an
           estimate; choose rows with {.code x[rows, ]}.")
  }
}

#' @rdname latent_means
#' @export
plot.ogive_latent_means <- function(x, ...) {
  check_plot_table(x, ...)
  known <- !is.na(x$estimate)
  quantity <- c("effect_size", "difference", "mean")
  quantity <- intersect(quantity, x$quantity[known])
  data <- as.data.frame(x)[known & x$quantity == quantity[1], ]
  data$factor <- factor(data$factor, rev(unique(data$factor)))
  data$group <- in_order(data$group)
  lost <- unique(x$factor[!known])
  ggplot2::ggplot(data, ggplot2::aes(
    .data$estimate, .data$factor,
    xmin = .data$lower, xmax = .data$upper, colour = .data$group,
    group = -xtfrm(.data$group)
  )) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey60") +
    ggplot2::geom_pointrange(position = side_by_side()) +
    plot_colours(data$group) +
    ggplot2::labs(
      x = paste0(
        if (quantity[1] == "mean") "Mean" else difference_label(data),
        if (quantity[1] == "effect_size") ", in standard deviations"
      ),
      y = NULL,
      caption = paste0(
        interval_caption(x), ".",
        if (length(lost) > 0) {
          sprintf("\nSome are not shown for %s; see `note`.", first_few(lost))
        }
      )
    ) +
    plot_theme()
}

# One group has no legend, so the axis names it.
difference_label <- function(data) {
  alone <- is.null(data[["occasion"]]) && nlevels(data$group) == 1
  sprintf(
    "Difference%s from \"%s\"",
    if (alone) sprintf(" of \"%s\"", data$group[1]) else "", data$reference[1]
  )
}

#' @rdname conditional_probabilities
#' @export
plot.ogive_conditional <- function(x, ...) {
  check_plot_table(x, ...)
  labels <- conditional_labels(x)
  items <- unique(x$item)
  lines <- is.numeric(x$value) && length(unique(x$value)) > 2
  # Colour is taken by the answers, and dashes tell only two lines apart.
  groups <- length(unique(x$group))
  apart <- !is.null(x[["category"]]) && groups > 1 + lines
  room <- max(max_item_panels %/% if (apart) groups else 1, 1)
  data <- as.data.frame(x)[x$item %in% utils::head(items, room), ]
  data$item <- in_order(data$item)
  data$group <- in_order(data$group)
  layers <- if (is.null(data[["category"]])) {
    information_layers(data, "Information") +
      ggplot2::aes(group = .data$group)
  } else {
    codes <- lapply(split(data$category, data$item), unique)
    codes <- lapply(codes, utils::type.convert, as.is = TRUE)
    dashed <- if (!apart) levels(data$group)
    category_layers(data, list(codes = codes, groups = dashed)) +
      ggplot2::aes(
        group = interaction(.data$category, .data$group),
        linetype = if (apart) "" else .data$group
      )
  }
  range <- ggplot2::aes(ymin = .data$lower, ymax = .data$upper)
  marks <- if (lines) {
    list(
      ggplot2::geom_ribbon(range, colour = NA, alpha = 0.2),
      ggplot2::geom_line()
    )
  } else {
    layers$data$value <- in_order(format_values(data$value))
    ggplot2::geom_pointrange(range, position = side_by_side(), size = 0.2)
  }
  caption <- c(
    paste0(interval_caption(x), labels$held, "."),
    if (length(items) > room) {
      sprintf(
        "The first %d of %d items: choose others with `items`.",
        room, length(items)
      )
    }
  )
  suppressMessages(layers + ggplot2::scale_y_continuous(labels$quantity)) +
    marks +
    list(if (!is.null(attr(x, "baseline"))) {
      ggplot2::geom_hline(yintercept = 0, colour = "grey60", linewidth = 0.3)
    }) +
    ggplot2::facet_wrap(
      c("item", if (apart) "group"),
      ncol = if (apart && groups <= 6) groups * (6 %/% groups),
      labeller = \(x) ggplot2::label_value(x, multi_line = FALSE)
    ) +
    ggplot2::labs(
      x = labels$predictor, caption = paste(caption, collapse = "\n")
    ) +
    plot_theme()
}
