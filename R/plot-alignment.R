#' Print and plot an alignment
#'
#' `print()` gives each factor's groups from the highest mean, and the largest
#' of the parameters that differ. `plot()` needs ggplot2.
#'
#' @param x An `ogive_alignment`, from [align_groups()].
#' @param type String: `"means"` draws the league table, with each group's
#'   mean, its interval and the ranks that it may have. `"sds"` draws the
#'   standard deviations. `"differences"` draws a map of every parameter's
#'   difference in every group, with a dot where it `differs`.
#' @param ... Must be empty.
#' @param factors Character vector: draw only these factors' means or standard
#'   deviations.
#' @param items Character vector: draw only these items' differences.
#' @param digits Integer: the number of decimals.
#' @return `print()` returns `x`, invisibly; `plot()` returns a ggplot.
#' @examplesIf rlang::is_installed("ggplot2")
#' model <- "f =~ a + b + c + d"
#' data <- simulate_sem(c(model, "f ~ c(0, 0.4, -0.5)*1"), rep(200, 3), 1)
#' fit <- ocfa(
#'   model, data,
#'   group = "group", n.chains = 2, seed = 1, device = "cpu", cores = 2
#' )
#' aligned <- align_groups(fit, cores = 2)
#' plot(aligned)
#' plot(aligned, "differences")
#' @export
plot.ogive_alignment <- function(x, type = "means", ..., factors = NULL,
                                 items = NULL) {
  check_format(x)
  check_no_more(..., .known = names(formals()))
  check_ggplot2()
  check_choice(type, c("means", "sds", "differences"))
  known <- x$groups$factor[!is.na(x$groups$estimate)]
  check_among(factors, known, "factors")
  check_among(items, x$parameters$item, "items")
  if (type == "differences") {
    plot_difference_map(x, items %||% x$parameters$item)
  } else {
    plot_league(x, unique(factors %||% known), sub("s$", "", type))
  }
}

# Labels shrink as they become many, so that they still fit a page.
label_points <- function(count) max(4, min(9, 380 / count))

#' @inheritParams plot.ogive_alignment
#' @param quantity String: `"mean"` or `"sd"`.
#' @noRd
plot_league <- function(x, factors, quantity) {
  data <- do.call(rbind, lapply(factors, function(factor) {
    table <- league_table(x, factor)
    ranks <- table$rank
    rows <- cbind(table[[quantity]], ranks = ifelse(
      ranks$lower < ranks$upper, paste0(ranks$lower, "-", ranks$upper),
      ranks$lower
    ))
    rows[order(rows$estimate, na.last = NA), ]
  }))
  data$factor <- in_order(data$factor)
  data$name <- in_order(data$name)
  points <- label_points(max(table(data$factor)))
  means <- quantity == "mean"
  ggplot2::ggplot(data, ggplot2::aes(.data$estimate, .data$name)) +
    ggplot2::geom_vline(xintercept = if (means) 0 else 1, colour = "grey60") +
    ggplot2::geom_pointrange(
      ggplot2::aes(xmin = .data$lower, xmax = .data$upper),
      colour = "#0072B2", size = points^2 / 300
    ) +
    list(if (means) {
      ggplot2::geom_text(
        ggplot2::aes(Inf, label = paste0(.data$ranks, "  ")),
        hjust = 1, size = points / ggplot2::.pt, colour = "grey20"
      )
    }) +
    ggplot2::facet_wrap("factor", nrow = 1, scales = "free_y") +
    ggplot2::scale_x_continuous(expand = ggplot2::expansion(
      c(0.05, if (means) 0.02 + 0.1 * length(factors) else 0.05)
    )) +
    ggplot2::scale_y_discrete(labels = stats::setNames(data$group, data$name)) +
    ggplot2::labs(
      x = if (means) "Factor mean" else "Factor standard deviation", y = NULL,
      caption = paste0(
        distribution_title(FALSE, x$adjusted),
        sprintf(" means with %g%% intervals", 100 * x$level),
        if (means) "; the ranks' intervals are on the right", ".\n",
        alignment_scale(x)
      )
    ) +
    plot_theme() +
    ggplot2::theme(axis.text.y = ggplot2::element_text(size = points))
}

#' @inheritParams plot.ogive_alignment
#' @noRd
plot_difference_map <- function(x, items) {
  data <- x$parameters[x$parameters$item %in% items, ]
  data$parameter <- in_order(data$parameter)
  data$kind <- factor(data$kind, ladder_kinds)
  data$group <- factor(data$group, rev(unique(x$groups$group)))
  text <- function(labels, ...) {
    ggplot2::element_text(size = label_points(nlevels(labels)), ...)
  }
  ggplot2::ggplot(data, ggplot2::aes(.data$parameter, .data$group)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$estimate)) +
    ggplot2::geom_point(data = data[data$differs, ], size = 0.6) +
    ggplot2::facet_grid(. ~ kind, scales = "free_x", space = "free_x") +
    ggplot2::coord_cartesian(expand = FALSE) +
    ggplot2::scale_fill_gradient2(
      "Difference from the other groups, in SDs",
      low = "#0072B2", high = "#D55E00",
      limits = c(-1, 1) * max(0.5, abs(data$estimate))
    ) +
    ggplot2::labs(x = NULL, y = NULL, caption = sprintf(
      "A dot marks a joint %g%% interval that excludes 0; grey, no comparison.",
      100 * x$level
    )) +
    plot_theme() +
    ggplot2::theme(
      legend.key.width = ggplot2::unit(2, "lines"),
      panel.grid.major = ggplot2::element_blank(),
      panel.background = ggplot2::element_rect(fill = "grey70"),
      axis.text.x = text(data$parameter, angle = 90, hjust = 1, vjust = 0.5),
      axis.text.y = text(data$group)
    )
}
