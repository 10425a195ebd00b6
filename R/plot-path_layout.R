# Where a path diagram's variables, arrows and numbers go. A place is a complex
# number, in millimetres on a square page. A `width` or `height` is measured
# from the centre.

page_side <- 165

text_width <- function(text, size) 0.27 * size * nchar(text, "width")

#' Set the variables in columns
#'
#' Items are column 0, each beside the factor on which it loads most. Those
#' factors are column -1, and whatever acts on them is further left. General
#' factors are column 1, so that their arrows cross no others.
#'
#' @param names Character vector: the variables.
#' @param latent Logical vector: which are factors.
#' @param edges Data frame from `diagram_edges()`.
#' @return A data frame of `name`, `latent`, `home`, `column`, `at`, `width`,
#'   `height` and the text's `size`.
#' @noRd
place_nodes <- function(names, latent, edges) {
  home <- home_factors(edges[edges$op == "=~" & edges$to %in% names[!latent], ])
  directed <- edges[edges$op != "~~", ]
  nodes <- data.frame(name = names, latent, home = unname(home[names]))
  nodes$column <- node_columns(names, home, directed)

  # Items and the rest of column -1 share the page's rows, in blocks.
  items <- intersect(names, names(home))
  loose <- setdiff(names[nodes$column == -1], home)
  blocks <- c(match(home[items], names), length(names) + seq_along(loose))
  rows <- c(items, loose)[order(blocks)]
  steps <- 1 + 0.5 * !duplicated(sort(blocks)) + (rows %in% loose)
  pitch <- min(page_side / sum(steps), 22)
  y <- stats::setNames(-pitch * cumsum(steps), rows)[names]
  middle <- mean(range(y, na.rm = TRUE))
  for (column in setdiff(c(-1, 1, sort(nodes$column, TRUE)), 0)) {
    own <- which(nodes$column == column)
    for (i in own[is.na(y[own])]) {
      below <- names(home)[home == names[i]]
      if (length(below) == 0 || column == 1) {
        below <- directed$to[directed$from == names[i]]
      }
      y[i] <- mean(y[names %in% below], na.rm = TRUE)
    }
    y[own[is.na(y[own])]] <- middle
    if (column != -1) y[own] <- spread_out(y[own], min(40, 150 / length(own)))
  }

  size <- min(3.4, max(0.78 * pitch, 1.5))
  item <- nodes$column == 0
  crowd <- stats::ave(y, nodes$column, FUN = function(y) {
    min(diff(sort(y)), Inf)
  })
  nodes$size <- ifelse(item, size, pmax(size, pmin(3.4, 0.4 * crowd)))
  nodes$height <- pmin(0.45 * crowd, ifelse(latent, 6, 3.5))
  nodes$width <- pmax(
    (text_width(names, nodes$size) + 1.5) * ifelse(latent, 1.2, 1),
    ifelse(latent, 8, 4)
  )
  nodes$width[item] <- max(nodes$width[item], 0)
  nodes$at <- column_places(nodes, edges) + 1i * unname(y)
  nodes
}

#' The factor beside which each item stands
#'
#' @param loadings Data frame: the edges from factors to items.
#' @return A character vector named by item. Its attribute `beyond` names the
#'   general factors, and those that are no item's.
#' @noRd
home_factors <- function(loadings) {
  shared <- crossprod(table(loadings$to, loadings$from))
  counts <- diag(shared)
  covers <- shared >= 0.75 * counts & outer(1.3 * counts, counts, "<") &
    counts > 1
  general <- colnames(shared)[colSums(covers) > 0]
  best <- loadings[order(loadings$from %in% general, -loadings$size), ]
  best <- best[!duplicated(best$to), ]
  structure(
    best$from,
    names = best$to, beyond = union(general, setdiff(loadings$from, best$from))
  )
}

#' @param home Character vector from `home_factors()`.
#' @param directed Data frame: the edges of loadings and regressions.
#' @noRd
node_columns <- function(names, home, directed) {
  acts <- matrix(FALSE, length(names), length(names), FALSE, list(names, names))
  acts[cbind(directed$to, directed$from)] <- TRUE
  reach <- reached_variables(acts)
  columns <- stats::setNames(rep(NA_real_, length(names)), names)
  columns[colSums(acts) == 0 | rowSums(reach[, home, drop = FALSE]) > 0] <- -1
  columns[names(home)] <- 0
  columns[attr(home, "beyond")] <- 1
  # What a variable acts on reaches fewer variables, unless they form a loop.
  for (i in intersect(order(colSums(reach)), which(is.na(columns)))) {
    onward <- reach[, i] & !reach[i, ]
    columns[i] <- min(columns[onward] - 1, -1 - any(onward), na.rm = TRUE)
  }
  unname(columns)
}

# The nearest places, in the same order, that are at least a gap apart.
spread_out <- function(y, gap) {
  if (length(y) < 2) {
    return(y)
  }
  order <- order(-y)
  offsets <- gap * seq_along(y)
  replace(y, order, -(stats::isoreg(-y[order] - offsets)$yf + offsets))
}

# Each node's place across the page, which leaves room for the outermost arcs.
column_places <- function(nodes, edges) {
  column <- function(names) nodes$column[match(names, nodes$name)]
  arcs <- column(edges$from)[column(edges$from) == column(edges$to)]
  ends <- range(nodes$column)
  left <- 10 + 55 * (ends[1] %in% arcs[arcs < 0])
  right <- 10 + 15 * (ends[2] %in% arcs[arcs >= 0])
  (nodes$column - ends[1]) * (page_side - left - right) / max(diff(ends), 1)
}

#' How far some places lie outside some boxes
#'
#' @param boxes List of `at`, `width` and `height`.
#' @return A matrix of boxes by places, which is negative inside.
#' @noRd
clearance <- function(boxes, places) {
  apart <- outer(boxes$at, places, "-")
  pmax(abs(Re(apart)) - boxes$width, abs(Im(apart)) - boxes$height)
}

#' The course of each edge
#'
#' Within a column it is an arc, which is the wider the further it goes. Between
#' columns it bends only to miss other variables, or the edge that joins the
#' same two.
#'
#' @return A list of complex vectors, from the rim of one node to the other's.
#' @noRd
route_edges <- function(nodes, edges) {
  from <- match(edges$from, nodes$name)
  to <- match(edges$to, nodes$name)
  twin <- stats::ave(from, pmin(from, to), pmax(from, to), FUN = seq_along) - 1
  t <- seq(0, 1, length.out = 121)
  lapply(seq_along(from), function(i) {
    ends <- nodes[c(from[i], to[i]), ]
    curve <- function(at, bulge) at[1] + diff(at) * t + 4 * t * (1 - t) * bulge
    if (ends$column[1] == ends$column[2]) {
      side <- if (ends$column[1] < 0) -1 else 1
      beside <- side * Re(nodes$at - ends$at[1])
      room <- min(if (side < 0) 72 else 28, 0.7 * beside[beside > 0])
      depth <- room * Mod(diff(ends$at)) / page_side +
        text_width(edges$text[i], 3.4) + 3 + 10 * twin[i]
      at <- ends$at + side * ends$width * ifelse(ends$latent, 0.5, 0.95)
      return(between_rims(curve(at, side * depth), ends))
    }
    sides <- sign(Re(diff(ends$at))) * c(1, -1)
    at <- ends$at + sides * ends$width * !ends$latent
    passed <- which(nodes$column != 0 | prod(ends$column) < 0)
    others <- nodes[setdiff(passed, c(from[i], to[i])), ]
    bends <- c(0, outer(c(1, -1), c(8, 14, 20, 28)))
    if (twin[i] > 0 || edges$op[i] == "~~") bends <- bends[-1]
    normal <- 1i * diff(at) / Mod(diff(at))
    for (bend in c(bends, bends[1])) {
      route <- curve(at, bend * normal)
      if (all(clearance(others, route) > 1.5)) break
    }
    between_rims(route, ends)
  })
}

#' The part of a route that lies outside the two nodes at its ends
#'
#' @param ends Data frame: those nodes.
#' @noRd
between_rims <- function(route, ends) {
  apart <- outer(ends$at, route, "-")
  across <- abs(Re(apart)) / ends$width
  up <- abs(Im(apart)) / ends$height
  radius <- sqrt(pmax(across, up)^2 + ends$latent * pmin(across, up)^2)
  outside <- colSums(radius < 1 - 1e-9) == 0
  if (sum(outside) > 2) route[outside] else route
}

#' Put each edge's number on it, where it hides least
#'
#' The numbers of items' own loadings line up beside the items.
#'
#' @param routes List from `route_edges()`.
#' @return A data frame of `text`, `size`, `at`, `width` and `height`.
#' @noRd
place_labels <- function(nodes, edges, routes) {
  to <- nodes[match(edges$to, nodes$name), ]
  from <- nodes[match(edges$from, nodes$name), ]
  lined <- to$column == 0 & edges$op == "=~" &
    (from$column == 1 | (to$home == from$name) %in% TRUE)
  size <- pmax(min(nodes$size), 2.6 * !lined)
  labels <- data.frame(
    text = edges$text, size, at = rep(Inf + 0i, nrow(edges)),
    width = text_width(edges$text, size) + 0.2, height = 0.45 * size
  )
  box <- c("at", "width", "height")
  shares <- seq(0.1, 0.9, 0.025)
  points <- as.complex(unlist(routes))
  owner <- rep(seq_along(routes), lengths(routes))
  for (i in order(!lined, -edges$size)) {
    places <- routes[[i]][ceiling(shares * length(routes[[i]]))]
    taken <- Map(c, nodes[box], labels[box])
    taken$width <- taken$width + labels$width[i] + 1
    taken$height <- taken$height + labels$height[i]
    cost <- 100 * colSums(pmax(-clearance(taken, places), 0))
    if (lined[i]) {
      gap <- to$width[i] + max(labels$width[lined]) + 7
      cost <- cost + abs(abs(Re(places - to$at[i])) - gap) / 50
    } else {
      own <- list(
        at = places, width = labels$width[i] + 0.7,
        height = labels$height[i] + 0.7
      )
      crossed <- rowsum(t(clearance(own, points) < 0) * (owner != i), owner)
      cost <- cost + colSums(crossed > 0) + abs(shares - 0.5)
    }
    labels$at[i] <- places[which.min(cost)]
  }
  labels
}
