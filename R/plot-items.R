# Plots along a factor: category response curves and information.

max_item_panels <- 30L

whole_test_types <- c("test_information", "standard_error")

factor_grid <- function(limits) {
  if (length(limits) != 2 || !is_increasing(limits)) {
    abort("{.arg limits} must be two finite numbers, the lower first.")
  }
  seq(limits[1], limits[2], length.out = 61)
}

#' Plot curves or information, with bands
#'
#' @param chosen List from `plot_selection()`.
#' @param grid Numeric vector from `factor_grid()`.
#' @inheritParams plot.ogive_fit
#' @noRd
plot_along_factors <- function(fit, type, chosen, level, grid, ndraws) {
  model <- fit$model
  pairs <- chosen_pairs(model, chosen, ordinal = type == "curves")
  caption <- sprintf(
    "%s means with %g%% bands.",
    distribution_title(fit$settings$prisamp, is_adjusted(model)), 100 * level
  )
  if (!type %in% whole_test_types && nrow(pairs) > max_item_panels &&
    is.null(c(chosen$items, chosen$factors))) {
    caption <- sprintf(
      "%s The first %d of %d panels: choose others with `items` or `factors`.",
      caption, max_item_panels, nrow(pairs)
    )
    pairs <- pairs[seq_len(max_item_panels), ]
  }
  steady <- steady_directions(model, spaced_draws(fit, ndraws))
  data <- do.call(rbind, lapply(chosen$groups, function(group) {
    absent <- model$variables$name[undescribed(model)[, group]]
    own <- pairs[!pairs$item %in% absent & !pairs$factor %in% absent, ]
    curve_table(steady$model, steady$draws, group, own, type, grid, level)
  }))
  if (is.null(data)) {
    abort("The chosen groups never saw those items; choose other {.arg groups}
           or {.arg items}.")
  }
  if (any(data$median)) {
    caption <- sprintf(
      "%s\nMedians, for want of a mean: %s.", caption,
      first_few(unique(data$panel[data$median]), 3)
    )
  }
  data$panel <- in_order(data$panel)
  layers <- switch(type,
    curves = category_layers(data, model),
    standard_error = information_layers(data, "Standard error"),
    information_layers(data, "Information")
  )
  layers +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper),
      colour = NA, alpha = 0.2
    ) +
    ggplot2::geom_line() +
    ggplot2::facet_wrap("panel") +
    ggplot2::labs(
      x = factor_axis(model), caption = paste0(caption, moderation_note(model))
    ) +
    plot_theme()
}

factor_axis <- function(model) {
  paste0(
    "Factor, in standard deviations from its mean",
    if (length(model$groups) > 1) sprintf(" in group \"%s\"", model$groups[1])
  )
}

#' One group's curves, summarized over the draws
#'
#' @param pairs Data frame from `chosen_pairs()`.
#' @inheritParams plot_along_factors
#' @return A data frame with a row for each line and `value` of the factor.
#' @noRd
curve_table <- function(model, draws, group, pairs, type, grid, level) {
  given_in_draws <- draws_given_factor(model, draws, group)
  points <- length(grid)
  heights <- switch(type,
    curves = function(x) lapply(x$items, function(i) i$ask("probabilities")),
    item_information = function(x) lapply(x$items, item_information),
    test_information = test_information,
    standard_error = function(x) 1 / sqrt(pmax(test_information(x), 1e-100))
  )
  do.call(rbind, lapply(unique(pairs$factor), function(factor) {
    items <- pairs$item[pairs$factor == factor]
    values <- given_in_draws(factor, items, grid, heights)
    lines <- curve_lines(model, factor, items, type)
    line <- rep(seq_len(nrow(lines)), each = points)
    # A line is judged by its area, so that it is of one kind throughout.
    median <- type != "curves" &
      apply(rowsum(t(values), line), 1, lacks_mean)[line]
    data.frame(
      lines[line, ],
      group = group_labels(model, group), value = grid,
      interval_table(values, level, median), median, row.names = NULL
    )
  }))
}

#' A function that describes some items along a factor, in each draw
#'
#' @return A function of a `factor`, its `items` and a `grid`, and of a function
#'   to apply to each result of [given_factor()]. It gives a row for each draw.
#' @noRd
draws_given_factor <- function(model, draws, group) {
  parts <- c(
    "mean", "conditional", "covariance", "residual_variance", "thresholds"
  )
  moments_of <- function(g) apply(draws, 1, implied_moments(model, g, parts))
  families <- item_families(model$variables)
  references <- moments_of(1L)
  moments <- if (is_moderated(model)) {
    apply(draws, 1, held_moments(model, group, parts, held_means(model, group)))
  } else if (group == 1) {
    references
  } else {
    moments_of(group)
  }
  function(factor, items, grid, describe) {
    check_normal_given(model, items, factor)
    do.call(rbind, Map(moments, references, f = function(own, reference) {
      given <- given_factor(own, reference, factor, items, grid, families)
      unlist(describe(given), use.names = FALSE)
    }))
  }
}

# What a caption says of a moderated model's covariates.
moderation_note <- function(model) {
  if (is_moderated(model) && length(held_columns(model)) > 0) {
    "\nThe covariates are at their means."
  }
}

#' The lines that are drawn along one factor
#'
#' @inheritParams curve_table
#' @return A data frame of `panel` and `factor`, with `item` and `category`
#'   where they apply.
#' @noRd
curve_lines <- function(model, factor, items, type) {
  if (type %in% whole_test_types) {
    panel <- sprintf("%s (%s)", factor, count_of(length(items), "item"))
    return(data.frame(panel, factor))
  }
  lines <- data.frame(panel = paste(items, "on", factor), factor, item = items)
  if (type == "curves") {
    codes <- lapply(model$codes[items], as.character)
    lines <- lines[rep(seq_along(items), lengths(codes)), ]
    lines$category <- unlist(codes, use.names = FALSE)
  }
  lines
}

#' The mappings and scales of category curves
#'
#' @param data Data frame from `curve_table()`.
#' @return A ggplot without layers.
#' @noRd
category_layers <- function(data, model) {
  codes <- model$codes[unique(data$item)]
  numeric <- vapply(codes, is.numeric, TRUE)
  named <- codes[!numeric][order(-lengths(codes[!numeric]))]
  data$category <- factor(data$category, unique(c(
    sort(unlist(codes[numeric])), unlist(lapply(named, as.character))
  )))
  ggplot2::ggplot(data, ggplot2::aes(
    .data$value, .data$estimate,
    colour = .data$category, fill = .data$category, linetype = .data$group
  )) +
    ggplot2::scale_colour_viridis_d(
      name = "Answer", end = 0.9, aesthetics = c("colour", "fill"),
      guide = ggplot2::guide_legend(
        nrow = ceiling(nlevels(data$category) / 7), byrow = TRUE
      )
    ) +
    ggplot2::scale_linetype(
      name = NULL, guide = if (length(model$groups) > 1) "legend" else "none"
    ) +
    ggplot2::scale_y_continuous("Probability", c(0, 0.5, 1), limits = c(0, 1))
}

#' The mappings and scales of information curves
#'
#' @inheritParams category_layers
#' @param name String: what is drawn.
#' @return A ggplot without layers.
#' @noRd
information_layers <- function(data, name) {
  ggplot2::ggplot(data, ggplot2::aes(
    .data$value, .data$estimate,
    colour = .data$group, fill = .data$group
  )) +
    plot_colours(data$group) +
    ggplot2::scale_y_continuous(name, limits = c(0, NA))
}
