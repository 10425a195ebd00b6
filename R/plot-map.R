# The map of items against persons.

#' Plot the persons' distribution above the items' locations
#'
#' @inheritParams plot_along_factors
#' @inheritParams plot.ogive_fit
#' @noRd
plot_map <- function(fit, chosen, level, limits, ndraws, seed) {
  model <- fit$model
  limits <- range(factor_grid(limits))
  if (is_two_level(model)) {
    abort("The map has one level; use {.code type = \"curves\"}, and
           {.fn predict} for the persons.")
  }
  check_real_persons(model, "plot", "Or use `type = \"curves\"`.")
  pairs <- chosen_pairs(model, chosen, ordinal = TRUE)
  nominal <- intersect(pairs$item, nominal_names(model))
  pairs <- pairs[!pairs$item %in% nominal, ]
  if (nrow(pairs) == 0) {
    abort("A nominal item's categories have no order, and so no place on a map;
           use {.code type = \"curves\"}.")
  }
  draws <- spaced_draws(fit, ndraws)
  data <- do.call(rbind, lapply(chosen$groups, function(group) {
    absent <- model$variables$name[undescribed(model)[, group]]
    own <- pairs[!pairs$item %in% absent & !pairs$factor %in% absent, ]
    location_table(model, draws, group, own, level)
  }))
  if (is.null(data)) {
    abort("The chosen groups never saw those items; choose other {.arg groups}
           or {.arg items}.")
  }
  data$factor <- in_order(data$factor)
  rows <- map_rows(data)
  data$row <- rows$row[
    match(paste(data$factor, data$item), paste(rows$factor, rows$item))
  ]
  persons <- person_outlines(fit, data, rows, limits, ndraws, seed)
  top <- rows$item == ""
  beyond <- sum(data$estimate < limits[1] | data$estimate > limits[2])
  ggplot2::ggplot(data, ggplot2::aes(colour = .data$group)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(
        .data$value,
        ymin = .data$base, ymax = .data$height, fill = .data$group
      ),
      persons,
      alpha = 0.25
    ) +
    ggplot2::geom_pointrange(
      ggplot2::aes(
        .data$estimate, .data$row + 0.6 * group_offsets(.data$group),
        xmin = .data$lower, xmax = .data$upper
      ),
      size = 0.2, linewidth = 0.3
    ) +
    ggplot2::facet_grid("factor ~ .", scales = "free_y", space = "free_y") +
    ggplot2::scale_y_continuous(
      NULL, rows$row,
      labels = replace(rows$item, top, "Persons"),
      expand = ggplot2::expansion(add = 0.7)
    ) +
    ggplot2::coord_cartesian(xlim = limits) +
    plot_colours(data$group) +
    ggplot2::labs(x = factor_axis(model), caption = paste0(
      "Points: where an answer is as likely above a threshold as below it.\n",
      sprintf("Medians with %g%% intervals", 100 * level),
      if (beyond > 0) sprintf("; %d beyond `limits`", beyond), ".",
      if (length(nominal) > 0) "\nNominal items are left out.",
      moderation_note(model)
    )) +
    plot_theme() +
    ggplot2::theme(
      axis.text.y = ggplot2::element_text(size = if (nrow(rows) > 40) 6)
    )
}

# Places from -0.5 to 0.5 that set the levels of a factor apart.
group_offsets <- function(group) {
  group <- droplevels(group)
  0.5 - (as.integer(group) - 0.5) / nlevels(group)
}

#' One group's thresholds on the factors' scales, summarized over the draws
#'
#' @inheritParams curve_table
#' @return A data frame with a row for each `factor`, `item` and `threshold`.
#' @noRd
location_table <- function(model, draws, group, pairs, level) {
  given_in_draws <- draws_given_factor(model, draws, group)
  grid <- c(-20, -12, seq(-8, 8, by = 0.5), 12, 20)
  do.call(rbind, lapply(unique(pairs$factor), function(factor) {
    items <- pairs$item[pairs$factor == factor]
    values <- given_in_draws(factor, items, grid, function(given) {
      lapply(given$items, item_locations, grid)
    })
    counts <- lengths(model$codes[items]) - 1
    data.frame(
      factor,
      item = rep(items, counts), threshold = sequence(counts),
      group = group_labels(model, group),
      interval_table(values, level, medians = TRUE)
    )
  }))
}

#' Where an answer is as likely to be above each threshold as below it
#'
#' Interpolating normal quantiles is exact for probit items, and is repeated for
#' the others. A location beyond the grid is put at its nearer end.
#'
#' @param item One of the `items` from [given_factor()].
#' @param grid Numeric vector: the grid that it was made for.
#' @noRd
item_locations <- function(item, grid) {
  quantiles <- function(along) {
    chances <- item$ask("probabilities", along = along)
    count <- ncol(chances)
    below <- chances %*% outer(seq_len(count), seq_len(count - 1), "<=")
    stats::qnorm(pmin(pmax(below, 1e-15), 1 - 1e-15))
  }
  z <- quantiles(grid)
  k <- apply(z, 2, function(x) which(diff(x > 0) != 0)[1])
  cut <- seq_along(k)
  ends <- cbind(grid[k], grid[k + 1])
  heights <- cbind(z[cbind(k, cut)], z[cbind(k + 1, cut)])
  crossing <- function() {
    share <- heights[, 1] / (heights[, 1] - heights[, 2])
    ends[, 1] + (ends[, 2] - ends[, 1]) * share
  }
  inside <- which(!is.na(k))
  steps <- if (length(inside) > 0 && !is.null(item$normal)) 6 else 0
  for (step in seq_len(steps)) {
    at <- crossing()[inside]
    found <- quantiles(at)[cbind(seq_along(inside), inside)]
    side <- cbind(inside, 1 + ((found > 0) != (heights[inside, 1] > 0)))
    ends[side] <- at
    heights[side] <- found
  }
  nearer <- range(grid)[1 + (abs(z[nrow(z), ]) < abs(z[1, ]))]
  ifelse(is.na(k), nearer, crossing())
}

#' The map's rows: each factor's items by their mean location, then its persons
#'
#' @param data Data frame from [location_table()].
#' @return A data frame of `factor`, `item` (empty for the persons), `row`, and
#'   the `room` that the persons have above theirs.
#' @noRd
map_rows <- function(data) {
  rows <- do.call(rbind, lapply(split(data, data$factor), function(own) {
    items <- names(sort(tapply(own$estimate, own$item, mean)))
    data.frame(
      factor = own$factor[1], item = c(items, ""),
      room = c(numeric(length(items)), max(2, length(items) / 4))
    )
  }))
  # No two panels have a row in common, so one axis labels all.
  rows$row <- cumsum(1 + c(0, (rows$room + 2 * (rows$room > 0))[-nrow(rows)]))
  rows
}

#' The densities of the persons' plausible values, placed above the items
#'
#' @inheritParams map_rows
#' @param rows Data frame from [map_rows()].
#' @inheritParams plot_map
#' @noRd
person_outlines <- function(fit, data, rows, limits, ndraws, seed) {
  model <- fit$model
  count <- min(ndraws, 20)
  drawn <- stats::predict(
    fit,
    type = "plausible", ndraws = count, seed = seed, device = "cpu", cores = 1
  )
  first <- implied_moments(model, 1L, c("mean", "variance"))(
    spaced_draws(fit, count)
  )
  members <- group_respondents(model)
  weights <- person_weights(model)
  do.call(rbind, lapply(split(data, data$factor), function(own) {
    name <- as.character(own$factor[1])
    values <- do.call(cbind, lapply(drawn, function(x) x[, name]))
    values <- scale(values, first$mean[name, ], sqrt(first$variance[name, ]))
    shapes <- do.call(rbind, lapply(unique(as.integer(own$group)), function(g) {
      x <- values[members[[g]], , drop = FALSE]
      shape <- stats::density(
        c(x), 0.15,
        weights = proportions(rep(weights[members[[g]]], ncol(x))), n = 128,
        from = limits[1], to = limits[2]
      )
      data.frame(
        factor = own$factor[1], group = group_labels(model, g),
        value = shape$x, density = shape$y
      )
    }))
    place <- rows[rows$factor == name & rows$item == "", ]
    shapes$base <- place$row
    shapes$height <- place$row +
      place$room * shapes$density / max(shapes$density, 1e-10)
    shapes
  }))
}
