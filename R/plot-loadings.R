#' @param x An `ogive_fit` with exploratory factors, or a comparison.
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
  caption <- c(
    sprintf(
      "Numbers where the %g%% interval excludes 0. Rotation: %s.", 100 * level,
      x$model$options[["rotation"]]
    ),
    strwrap(fault_sentences(x), 80)
  )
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
    ggplot2::labs(y = NULL, caption = paste(caption, collapse = "\n")) +
    (if (length(x$model$groups) > 1) ggplot2::facet_wrap("group")) +
    plot_theme() +
    ggplot2::theme(
      panel.grid = ggplot2::element_blank(),
      axis.text.y = ggplot2::element_text(
        size = min(9, 400 / nlevels(data$item))
      )
    )
}

#' @rdname oefa
#' @export
plot.ogive_efa_comparison <- function(x, ...) {
  check_format(x)
  check_no_more(...)
  check_ggplot2()
  table <- x$table
  panels <- c(
    elpd_diff = "elpd_loo, less the best", rmsea = "RMSEA", srmr = "SRMR"
  )
  kinds <- c("Advised", "Other", "Has an empty factor")
  kind <- ifelse(table$nfactors == x$suggested, 1, 2 + (table$empty > 0))
  data <- data.frame(
    nfactors = table$nfactors, kind = factor(kinds[kind], kinds),
    parameter = in_order(rep(names(panels), each = nrow(table))),
    estimate = unlist(table[names(panels)], use.names = FALSE),
    margin = c(2 * table$se_diff, numeric(2 * nrow(table)))
  )
  data <- data[!is.na(data$estimate), ]
  guides <- data.frame(parameter = unique(data$parameter))
  guides$at <- 0.05 * (guides$parameter != "elpd_diff")
  ggplot2::ggplot(data, ggplot2::aes(.data$nfactors, .data$estimate)) +
    ggplot2::geom_hline(
      ggplot2::aes(yintercept = .data$at), guides,
      colour = "grey60", linetype = "22"
    ) +
    ggplot2::geom_line(colour = "grey40") +
    ggplot2::geom_pointrange(ggplot2::aes(
      ymin = .data$estimate - .data$margin,
      ymax = .data$estimate + .data$margin, fill = .data$kind
    ), shape = 21, stroke = 0.5, size = 0.6) +
    ggplot2::scale_fill_manual(
      NULL,
      values = stats::setNames(c("#D55E00", "grey30", "white"), kinds)
    ) +
    ggplot2::scale_x_continuous("Factors", table$nfactors) +
    ggplot2::expand_limits(y = 0) +
    parameter_panels(names(panels), panels, "free_y") +
    ggplot2::labs(y = NULL, caption = "Bars reach two standard errors.") +
    plot_theme()
}
