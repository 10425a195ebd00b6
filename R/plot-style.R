# What the plots have in common.

check_ggplot2 <- function() {
  if (!rlang::is_installed("ggplot2")) {
    abort("Install {.pkg ggplot2} to draw plots.")
  }
}

#' The look that the plots share
#'
#' @return A ggplot2 theme.
#' @noRd
plot_theme <- function() {
  ggplot2::theme_bw() + ggplot2::theme(
    legend.position = "bottom", panel.grid.minor = ggplot2::element_blank(),
    strip.background = ggplot2::element_rect(fill = "grey95")
  )
}

#' Colours for a few unordered things, which colour-blind readers tell apart
#'
#' @param labels Vector: the things. A single one, or `NA`, gets no legend.
#' @param name String: the legend's title, or `NULL`.
#' @return A ggplot2 scale for colours and fills.
#' @noRd
plot_colours <- function(labels, name = NULL) {
  breaks <- as.character(unique(sort(labels)))
  count <- length(breaks)
  colours <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
  guide <- if (count > 1) "legend" else "none"
  both <- c("colour", "fill")
  if (count > length(colours)) {
    return(ggplot2::scale_colour_viridis_d(
      name = name, breaks = breaks, aesthetics = both, na.value = "grey50"
    ))
  }
  ggplot2::scale_colour_manual(
    name = name, values = colours, breaks = breaks, aesthetics = both,
    guide = guide
  )
}

#' @return A ggplot2 position that sets a row's groups apart.
#' @noRd
side_by_side <- function() ggplot2::position_dodge(width = 0.6)

#' A panel for each value of the column `parameter`
#'
#' @param names,titles Character vectors: those values, and the panels' titles.
#' @param scales String, as for [ggplot2::facet_wrap()].
#' @return A ggplot2 facet specification.
#' @noRd
parameter_panels <- function(names, titles, scales) {
  ggplot2::facet_wrap(
    "parameter",
    scales = scales,
    labeller = ggplot2::as_labeller(stats::setNames(titles, names))
  )
}

#' Groups' labels, for a legend or a panel's title
#'
#' @param group Integer vector: the groups' numbers.
#' @return A factor.
#' @noRd
group_labels <- function(model, group) factor(model$groups[group], model$groups)

# A factor whose levels are in order of appearance.
in_order <- function(x) factor(x, unique(x))
