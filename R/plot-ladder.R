#' Print and plot an invariance ladder
#'
#' `print()` gives the verdict in a few sentences, the comparison of the steps,
#' and the parameters that differ. `plot()` needs ggplot2.
#'
#' @param x An `ogive_ladder`, from [invariance_ladder()].
#' @param type String: `"differences"` draws every comparison with the first
#'   group or occasion, with its interval, solid if it excludes 0. `"steps"`
#'   draws each step's gain in `elpd_loo` on the one below, with two standard
#'   errors on either side.
#' @param ... Must be empty.
#' @param items Character vector: draw only these items' differences. Of more
#'   than 40 thresholds, the default is those of the items in which one differs.
#' @return `print()` returns `x`, invisibly; `plot()` returns a ggplot.
#' @examplesIf rlang::is_installed("ggplot2")
#' data <- simulate_sem("f =~ a + b + c + d; c ~ c(0, 1)*1", c(150, 150), 1)
#' ladder <- invariance_ladder(
#'   "f =~ a + b + c + d", data,
#'   group = "group", n.chains = 2, seed = 1, device = "cpu", cores = 2
#' )
#' plot(ladder)
#' plot(ladder, "steps")
#' @export
plot.ogive_ladder <- function(x, type = "differences", ..., items = NULL) {
  check_format(x)
  check_no_more(..., .known = c("type", "items"))
  check_ggplot2()
  if (check_choice(type, c("differences", "steps")) == "steps") {
    return(plot_steps(x$steps[-1, ]))
  }
  data <- x$differences
  if (nrow(data) == 0) {
    abort("No item can be compared with others; use {.code type = \"steps\"}.")
  }
  check_among(items, data$item, "items")
  is_cut <- data$kind == "thresholds"
  hides <- is.null(items) && length(unique(data$parameter[is_cut])) > 40
  if (hides) {
    data <- data[!is_cut | data$item %in% data$item[is_cut & data$differs], ]
  }
  plot_differences(data[data$item %in% (items %||% data$item), ]) +
    ggplot2::labs(
      x = sprintf(
        "Difference from \"%s\", in SDs of the item's latent response",
        x$samples$label[1]
      ),
      caption = paste0(
        sprintf("Joint %g%% intervals; solid if 0 is outside.", 100 * x$level),
        if (hides) " Thresholds are shown for items in which one differs."
      )
    )
}

#' @param data Data frame: rows of a ladder's `differences`.
#' @return A ggplot with a panel for each kind of parameter.
#' @noRd
plot_differences <- function(data) {
  data$parameter <- factor(data$parameter, rev(unique(data$parameter)))
  data$kind <- factor(data$kind, ladder_kinds)
  data$sample <- in_order(data$sample)
  ggplot2::ggplot(data, ggplot2::aes(
    .data$estimate, .data$parameter,
    xmin = .data$lower, xmax = .data$upper, colour = .data$sample,
    shape = .data$differs, alpha = .data$differs, group = -xtfrm(.data$sample)
  )) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey60") +
    ggplot2::geom_pointrange(
      position = side_by_side(), size = 0.3, fill = "white"
    ) +
    ggplot2::facet_wrap("kind", nrow = 1, scales = "free_y") +
    plot_colours(data$sample) +
    ggplot2::scale_shape_manual(
      values = c("FALSE" = 21, "TRUE" = 19), guide = "none"
    ) +
    ggplot2::scale_alpha_manual(
      values = c("FALSE" = 0.55, "TRUE" = 1), guide = "none"
    ) +
    ggplot2::scale_x_continuous(n.breaks = 4) +
    ggplot2::labs(y = NULL) +
    plot_theme()
}

#' @param steps Data frame: a ladder's `steps`, without the first.
#' @noRd
plot_steps <- function(steps) {
  steps$step <- factor(steps$step, rev(steps$step))
  ggplot2::ggplot(steps, ggplot2::aes(.data$elpd_diff, .data$step)) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey60") +
    ggplot2::geom_pointrange(ggplot2::aes(
      xmin = .data$elpd_diff - 2 * .data$se_diff,
      xmax = .data$elpd_diff + 2 * .data$se_diff
    )) +
    ggplot2::labs(
      x = "Gain in elpd_loo on the step before, with 2 standard errors",
      y = "Made equal"
    ) +
    plot_theme()
}
