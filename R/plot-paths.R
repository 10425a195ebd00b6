# The path diagram: what it shows, and its layers.

max_diagram_crosses <- 8L
max_diagram_arcs <- 15L
weak_path <- 0.2

#' @param chosen List from `plot_selection()`.
#' @inheritParams plot.ogive_fit
#' @return A ggplot whose `data` has a row for each path in each group.
#' @noRd
plot_paths <- function(fit, chosen, level, ndraws, cutoff) {
  model <- fit$model
  if (!is.null(cutoff) && !(is.numeric(cutoff) && isTRUE(cutoff >= 0))) {
    abort("{.arg cutoff} must be one number of at least 0, or {.code NULL}.")
  }
  data <- path_estimates(fit, utils::head(chosen$groups, 4), level, ndraws)
  kept <- diagram_variables(model, chosen)
  products <- model$table[model$table$kind == "product", ]
  products <- unique(products$rhs[model$variables$name[products$col] %in% kept])
  kept <- c(kept, products)
  data <- data[data$from %in% kept & data$to %in% kept, ]
  if (nrow(data) == 0) {
    abort(c(
      "There is no loading, regression or covariance to draw.",
      i = "Widen {.arg items} or {.arg factors}, or add one to the model."
    ))
  }
  # Only a small diagram has room for four numbers on each line.
  room <- if (length(unique(data$path)) > 15) 2 else 4
  groups <- utils::head(chosen$groups, room)
  data <- data[data$group %in% groups, ]
  edges <- diagram_edges(data, groups)
  edges$shown <- !is_clutter(edges, cutoff)
  data$shown <- edges$shown[match(data$path, edges$path)]
  caption <- path_caption(fit, edges, groups, chosen$groups, level)
  names <- intersect(c(measured_items(model), kept), c(edges$from, edges$to))
  edges <- edges[edges$shown, ]
  latent <- model$variables$name[model$variables$kind == "latent"]
  nodes <- place_nodes(names, names %in% c(latent, products), edges)
  path_layers(data, nodes, edges) + ggplot2::labs(caption = caption)
}

#' The standardized paths and covariances of some groups
#'
#' @return A data frame like that of [standardized()], with the variables that
#'   each row runs `from` and `to`, and `path`, its name without the group.
#' @noRd
path_estimates <- function(fit, groups, level, ndraws) {
  model <- fit$model
  table <- model$table
  given <- exogenous_columns(model)
  absent <- undescribed(model)
  rows <- which(
    (table$kind %in% c("path", "product") | is_covariance(table)) &
      is_live(table) & table$group %in% groups &
      !(table$row %in% given & table$col %in% given)
  )
  rows <- rows[!is_unused(table)[rows] &
    !absent[cbind(table$row, table$group)[rows, , drop = FALSE]] &
    !absent[cbind(table$col, table$group)[rows, , drop = FALSE]]]
  point <- draw_scales(model, spaced_draws(fit, ndraws))
  solution <- standardized_solution(model, point, "std.all")
  described <- solution$rows[rows, ]
  described$path <- paste0(described$lhs, described$op, described$rhs)
  described$from <- model$variables$name[table$col[rows]]
  product <- table$kind[rows] == "product"
  described$from[product] <- described$rhs[product]
  described$to <- model$variables$name[table$row[rows]]
  if (length(rows) == 0) {
    return(described)
  }
  draws <- solution$draws[, rows, drop = FALSE]
  paths <- report_quantities(
    fit, list(rows = described, draws = draws), level, TRUE
  )
  paths[excludes_zero(paths) | !paths$name %in% table$name[is_shrunk(table)], ]
}

# The names of the variables that the user's choice leaves in a diagram.
diagram_variables <- function(model, chosen) {
  names <- model$variables$name
  direct <- joined_variables(model, "=~", shrunk = FALSE)
  measures <- reached_variables(direct)
  latent <- model$variables$kind == "latent"
  structural <- !latent & rowSums(direct) == 0
  kept <- structural | is.null(chosen$factors) |
    rowSums(measures[, chosen$factors, drop = FALSE]) > 0
  if (!is.null(chosen$items)) {
    kept <- kept & (seq_along(names) %in% exogenous_columns(model) |
      colSums(measures[chosen$items, , drop = FALSE]) > 0)
  }
  names[kept]
}

#' One edge for each path, whatever the number of groups
#'
#' @param data Data frame from `path_estimates()`.
#' @return A data frame of `path`, `op`, `from`, `to`, the `text`, the largest
#'   absolute estimate as `size`, and whether it is `negative` in all groups and
#'   `clear` of 0 in any.
#' @noRd
diagram_edges <- function(data, groups) {
  edges <- data[!duplicated(data$path), c("path", "op", "from", "to")]
  by_group <- function(values) {
    cells <- matrix(NA, nrow(edges), length(groups))
    at <- cbind(match(data$path, edges$path), match(data$group, groups))
    replace(cells, at, values)
  }
  estimates <- by_group(data$estimate)
  texts <- sub("^(-?)0", "\\1", sprintf("%.2f", round(estimates, 2) + 0))
  texts <- ifelse(is.na(estimates), "-", texts)
  edges$text <- apply(texts, 1, paste, collapse = " / ")
  edges$size <- apply(abs(estimates), 1, max, 0, na.rm = TRUE)
  edges$negative <- rowSums(estimates >= 0, na.rm = TRUE) == 0
  clear <- by_group(data$lower > 0 | data$upper < 0)
  edges$clear <- rowSums(clear, na.rm = TRUE) > 0
  edges
}

#' Which cross-loadings and covariances to leave out
#'
#' @param edges Data frame from `diagram_edges()`.
#' @noRd
is_clutter <- function(edges, cutoff) {
  rank_within <- function(...) {
    stats::ave(-edges$size, ..., FUN = \(x) rank(x, ties.method = "first"))
  }
  crosses <- edges$op == "=~" & rank_within(edges$op, edges$to) > 1
  arcs <- edges$op == "~~"
  if (!is.null(cutoff)) {
    return((crosses | arcs) & edges$size < cutoff)
  }
  weak <- edges$size < weak_path
  of_factors <- edges$from %in% edges$from[edges$op == "=~"]
  crowded <- stats::ave(arcs, of_factors, FUN = sum) > max_diagram_arcs
  home <- home_factors(edges[edges$op == "=~", ])
  strays <- crosses & edges$from != unname(home[edges$to]) &
    !edges$from %in% attr(home, "beyond")
  (crosses & weak & sum(crosses & weak) > 5) |
    (strays & rank_within(strays) > max_diagram_crosses) |
    (arcs & crowded & (weak | rank_within(arcs, of_factors) > max_diagram_arcs))
}

#' @param groups,wanted Integer vectors: the groups drawn, and those asked for.
#' @noRd
path_caption <- function(fit, edges, groups, wanted, level) {
  hidden <- function(op, noun) {
    sizes <- edges$size[!edges$shown & edges$op == op]
    if (length(sizes) > 0) {
      sprintf("%s up to %.2f", count_of(length(sizes), noun), max(sizes))
    }
  }
  hidden <- c(hidden("=~", "cross-loading"), hidden("~~", "correlation"))
  if (any(fit$model$table$kind == "spread")) {
    hidden <- c(hidden, "the covariates of SDs")
  }
  several <- length(fit$model$groups) > 1
  lines <- c(
    paste0(
      "Standardized estimates", if (fit$settings$prisamp) " under the prior",
      if (several) {
        labels <- paste(fit$model$groups[groups], collapse = " / ")
        paste(", for", fit$model$options[["group"]] %||% "group", labels)
      },
      "."
    ),
    if (length(wanted) > length(groups)) "Choose other groups with `groups`.",
    if (!all(edges$clear[edges$shown])) {
      sprintf(
        "Dashed: the %g%% interval includes 0%s.", 100 * level,
        if (length(groups) > 1) " in each group" else ""
      )
    },
    if (any(edges$op[edges$shown] == "~~")) "Correlations are in italics.",
    if (length(hidden) > 0) sprintf("Not drawn: %s.", in_words(hidden))
  )
  paste(lines, collapse = "\n")
}

#' @param nodes Data frame from `place_nodes()`.
#' @inheritParams diagram_edges
#' @inheritParams is_clutter
#' @noRd
path_layers <- function(data, nodes, edges) {
  routes <- route_edges(nodes, edges)
  size <- min(nodes$size)
  labels <- place_labels(nodes, edges, routes)
  edges$colour <- ifelse(edges$negative, "#D55E00", "grey20")
  lines <- data.frame(
    edges[rep(seq_along(routes), lengths(routes)), ],
    at = as.complex(unlist(routes)), row.names = NULL
  )
  # A dashed line would dash its arrowhead too.
  tips <- stats::ave(Re(lines$at), lines$path, FUN = \(x) rev(seq_along(x)))
  tails <- stats::ave(tips, lines$path, FUN = seq_along)
  along <- function(rows, arrow = NULL, ...) {
    ggplot2::geom_path(ggplot2::aes(
      Re(.data$at), Im(.data$at),
      group = .data$path, colour = .data$colour, ...
    ), rows, linewidth = 0.3, arrow = arrow, linejoin = "mitre")
  }
  heads <- function(rows, ends) {
    length <- ggplot2::unit(0.55 * size, "mm")
    along(lines[rows, ], ggplot2::arrow(20, length, ends, "closed"))
  }
  ggplot2::ggplot(data, ggplot2::aes(Re(.data$at), Im(.data$at))) +
    along(lines, linetype = ifelse(.data$clear, "solid", "22")) +
    heads(tips <= 2, "last") +
    heads(tails <= 2 & lines$op == "~~", "first") +
    ggplot2::geom_tile(
      ggplot2::aes(width = 2 * .data$width, height = 2 * .data$height), labels,
      fill = "white"
    ) +
    ggplot2::geom_polygon(
      ggplot2::aes(group = .data$name, fill = .data$fill), node_outlines(nodes),
      colour = "grey20", linewidth = 0.3
    ) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$text, size = .data$size), labels,
      fontface = ifelse(edges$op == "~~", "italic", "plain")
    ) +
    ggplot2::geom_text(
      ggplot2::aes(label = .data$name, size = .data$size), nodes
    ) +
    ggplot2::scale_discrete_identity(c("colour", "fill", "linetype")) +
    ggplot2::scale_size_identity() +
    ggplot2::expand_limits(
      x = mean(range(Re(nodes$at))) + c(-1, 1) * 0.25 * page_side,
      y = mean(range(Im(nodes$at))) + c(-1, 1) * 0.45 * page_side
    ) +
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(0.01)) +
    ggplot2::theme_void() +
    ggplot2::theme(
      plot.background = ggplot2::element_rect(fill = "white", colour = NA),
      plot.margin = ggplot2::margin(4, 4, 4, 4)
    )
}

# The corners of each box, and points around each ellipse.
node_outlines <- function(nodes) {
  do.call(rbind, lapply(split(nodes, nodes$name), function(node) {
    unit <- c(1 + 1i, -1 + 1i, -1 - 1i, 1 - 1i)
    if (node$latent) unit <- exp(2i * pi * seq_len(60) / 60)
    data.frame(
      name = node$name, fill = if (node$latent) "#DCEBF5" else "grey97",
      at = node$at + node$width * Re(unit) + 1i * node$height * Im(unit)
    )
  }))
}
