#' Plot the data beside replicates of them
#'
#' A method for bayesplot's `pp_check()`. The data are dark, and the replicates
#' of [posterior_predict()][posterior_predict.ogive_fit] are light, with their
#' median and a central interval. They lack the answers that the data lack. A
#' fit with `prisamp = TRUE` gives a prior predictive check.
#'
#' * `"categories"`: how many persons chose each category of each item. A
#'   continuous variable is cut into up to five bands of about equal size.
#' * `"sums"`: the distribution of each person's sum over the items that they
#'   answered. An item counts with its own codes if they are numbers, as 0 and 1
#'   if they are logical, and otherwise from 1. No item is reversed. The outer
#'   bins take in everything beyond them.
#' * `"associations"`: the Pearson correlation of those scores for each pair of
#'   items, less its median over the replicates. Of more than 30 pairs, the 30
#'   that lie furthest from their replicates are shown.
#'
#' @param object An `ogive_fit`, from [ocfa()].
#' @param type String: `"categories"`, `"sums"` or `"associations"`.
#' @param ... Must be empty.
#' @param items Character vector: the responses to use. By default all, except
#'   that `"sums"` takes only the ordinal ones if there are any.
#' @param level Number between 0 and 1: the intervals' probability.
#' @param ndraws Integer: the most replicates, or `NULL` for one from every
#'   draw.
#' @param seed Integer, or `NULL` for the fit's seed.
#' @return A ggplot object, with panels for the groups. Its `data` hold each
#'   `observed` value, and the replicates' `median`, `lower` and `upper`.
#' @seealso [predictive_p_values()]
#' @examplesIf rlang::is_installed(c("bayesplot", "ggplot2"))
#' model <- "f =~ x1 + x2 + x3 + x4"
#' data <- ordinalize(simulate_sem(model, 300, seed = 1), ncat = 4, seed = 1)
#' fit <- ocfa(model, data, ordered = TRUE, seed = 1, device = "cpu", cores = 2)
#' bayesplot::pp_check(fit)
#' bayesplot::pp_check(fit, "sums")
#' @importFrom rlang .data
#' @exportS3Method bayesplot::pp_check
# nolint start: object_name_linter.
pp_check.ogive_fit <- function(object, type = "categories", ..., items = NULL,
                               level = 0.95, ndraws = 200, seed = NULL) {
  # nolint end
  check_format(object)
  check_no_more(..., .known = c("type", "items", "level", "ndraws", "seed"))
  check_choice(type, c("categories", "sums", "associations"))
  check_proportion(level)
  model <- object$model
  check_real_persons(model, "pp_check")
  if (!object$settings$prisamp) {
    check_simple_sample(model, "pp_check", "Use `residuals()`.")
  }
  items <- checked_items(model, items, type)
  check <- switch(type,
    categories = category_check(model, items),
    sums = sum_check(model, items),
    associations = association_check(model, items)
  )
  draws <- spaced_draws(object, ndraws)
  compared <- with_optional_seed(
    report_seed(object, seed), compare_replicates(model, draws, check, level)
  )
  source <- if (object$settings$prisamp) "prior" else "posterior"
  check$draw(compared) + plot_theme() +
    ggplot2::labs(caption = sprintf(
      "Dark: the data. Light: median and %g%% interval of %s from the %s.",
      100 * level, count_of(nrow(draws), "replicate"), source
    ))
}

data_colour <- "#0b2a4a"
replicate_colour <- "#7fb2d9"

#' The items of a predictive plot
#'
#' @inheritParams pp_check.ogive_fit
#' @noRd
checked_items <- function(model, items, type) {
  known <- model$variables$name[item_columns(model)]
  if (is.null(items)) {
    items <- known[setdiff(seq_along(known), exogenous_columns(model))]
    if (type == "sums" && length(model$codes) > 0) items <- names(model$codes)
  }
  check_item_names(items, known, "items")
  if (length(items) == 0) {
    abort("{.arg items} must name some of {first_few(known)}.")
  }
  unique(items)
}

#' Compute a check's statistics for the data and for replicates, by group
#'
#' @param check List of `rows`, a data frame that describes the statistics;
#'   `compute`, a function of one group's responses and of the group's number
#'   that gives them; and `draw`, a function from this one's result to a plot.
#' @return `check$rows` for each `group`, with `observed`, `median`, `lower` and
#'   `upper`.
#' @noRd
compare_replicates <- function(model, draws, check, level) {
  groups <- seq_along(model$groups)
  members <- group_members(model)
  compute <- function(responses) {
    unlist(use.names = FALSE, lapply(groups, function(g) {
      check$compute(responses[members[[g]], , drop = FALSE], g)
    }))
  }
  replicate_at <- response_simulator(model)
  replicated <- do.call(cbind, lapply(seq_len(nrow(draws)), function(i) {
    compute(replicate_at(draws[i, ]))
  }))
  quantiles <- apply(
    replicated, 1, stats::quantile, c(1, 1 - level, 1 + level) / 2,
    na.rm = TRUE, names = FALSE
  )
  size <- nrow(check$rows)
  data.frame(
    check$rows[rep(seq_len(size), length(groups)), , drop = FALSE],
    group = factor(rep(model$groups, each = size), model$groups),
    observed = compute(model$responses), median = quantiles[1, ],
    lower = quantiles[2, ], upper = quantiles[3, ], row.names = NULL
  )
}

#' The check of each item's frequencies
#'
#' @return A `check` for [compare_replicates()].
#' @noRd
category_check <- function(model, items) {
  bands <- continuous_bands(model)
  labels <- category_labels(model, bands)[items]
  text <- unlist(labels, use.names = FALSE)
  list(
    rows = data.frame(
      item = factor(rep(items, lengths(labels)), items), category = text,
      place = factor(seq_along(text))
    ),
    compute = function(responses, group) {
      columns <- banded_columns(responses, list(labels = labels, bands = bands))
      Map(tabulate, columns, lengths(labels))
    },
    draw = function(compared) {
      panels <- c("item", if (length(model$groups) > 1) "group")
      interval_plot(compared, "place") +
        ggplot2::scale_x_discrete(
          labels = function(place) text[as.integer(place)],
          guide = ggplot2::guide_axis(angle = if (any(nchar(text) > 3)) 45)
        ) +
        ggplot2::expand_limits(y = 0) +
        ggplot2::facet_wrap(
          panels,
          scales = "free_x",
          labeller = ggplot2::labeller(.multi_line = FALSE)
        ) +
        ggplot2::labs(x = "Category", y = "Persons")
    }
  )
}

#' The check of the sum scores
#'
#' @return A `check` for [compare_replicates()].
#' @noRd
sum_check <- function(model, items) {
  sums <- function(responses, group) {
    scores <- item_scores(model, responses, group, items)
    rowSums(scores, na.rm = TRUE)[rowSums(!is.na(scores)) > 0]
  }
  observed <- sums(model$responses, model$group)
  if (all(items %in% names(model$codes))) {
    ends <- vapply(model$codes[items], function(codes) {
      range(code_scores(codes))
    }, numeric(2))
    ends <- range(rowSums(ends), observed)
    reach <- range(observed) + c(-1, 1) * ceiling(diff(range(observed)) / 4)
    ends <- c(max(ends[1], reach[1]), min(ends[2], reach[2]))
    width <- ceiling((diff(ends) + 1) / 40)
    centres <- seq(ends[1], ends[2], width) + (width - 1) / 2
  } else {
    centres <- pretty(observed, 20)
  }
  breaks <- centres[-1] - diff(centres) / 2
  list(
    rows = data.frame(sum = centres),
    compute = function(responses, group) {
      bins <- findInterval(sums(responses, group), breaks) + 1L
      tabulate(bins, length(centres))
    },
    draw = function(compared) {
      interval_plot(compared, "sum") + group_panels(model) +
        ggplot2::labs(x = "Sum score", y = "Persons")
    }
  )
}

#' The check of the items' correlations
#'
#' @return A `check` for [compare_replicates()].
#' @noRd
association_check <- function(model, items) {
  if (length(items) < 2) {
    abort("Associations need at least two {.arg items}.")
  }
  at <- which(lower.tri(diag(length(items))), arr.ind = TRUE)
  list(
    rows = data.frame(pair = paste(items[at[, 2]], "~~", items[at[, 1]])),
    compute = function(responses, group) {
      scores <- item_scores(model, responses, group, items)
      # An item may be constant in a replicate, whose correlations are then NA.
      suppressWarnings(stats::cor(scores, use = "pairwise.complete.obs"))[at]
    },
    draw = function(compared) {
      compared <- furthest_pairs(compared, 30)
      shown <- nlevels(compared$pair)
      interval_plot(compared, "pair", origin = compared$median) +
        ggplot2::coord_flip() + group_panels(model) +
        ggplot2::labs(
          x = NULL, y = "Correlation, less the replicates' median",
          subtitle = if (shown < nrow(at)) {
            sprintf("The %d of %d pairs that fit worst", shown, nrow(at))
          }
        )
    }
  )
}

#' Keep the pairs that lie furthest from their replicates in any group
#'
#' @param compared Data frame from [compare_replicates()].
#' @param most Integer: how many.
#' @return Its rows for those pairs, with `pair` a factor that ends with the
#'   worst.
#' @noRd
furthest_pairs <- function(compared, most) {
  compared <- compared[!is.na(compared$observed + compared$median), ]
  if (nrow(compared) == 0) {
    abort("No two of the {.arg items} vary among persons who answered both.")
  }
  distance <- abs(compared$observed - compared$median) /
    (compared$upper - compared$lower + 1e-8)
  worst <- utils::head(unique(compared$pair[order(-distance)]), most)
  compared$pair <- factor(compared$pair, rev(worst))
  compared[!is.na(compared$pair), ]
}

#' Responses as the numbers that a user would add up
#'
#' @param responses Numeric matrix with the columns of `model$responses`.
#' @param group Integer: the group of all rows, or of each.
#' @return A numeric matrix: persons by `items`.
#' @noRd
item_scores <- function(model, responses, group, items) {
  data <- decode_rows(model, responses, rep_len(group, nrow(responses)))
  do.call(cbind, lapply(data[items], as.numeric))
}

#' @param codes Vector: an ordinal item's codes.
#' @return A numeric vector: their values in [item_scores()].
#' @noRd
code_scores <- function(codes) {
  if (is.character(codes)) seq_along(codes) else as.numeric(codes)
}

#' Observed values over the replicates' intervals
#'
#' @param compared Data frame from [compare_replicates()].
#' @param x String: its column for the horizontal axis.
#' @param origin Numeric vector: what to subtract from the values.
#' @noRd
interval_plot <- function(compared, x, origin = 0) {
  ggplot2::ggplot(compared, ggplot2::aes(.data[[x]])) +
    ggplot2::geom_crossbar(
      ggplot2::aes(
        y = .data$median - origin, ymin = .data$lower - origin,
        ymax = .data$upper - origin
      ),
      colour = replicate_colour, fill = replicate_colour, alpha = 0.35
    ) +
    ggplot2::geom_point(
      ggplot2::aes(y = .data$observed - origin),
      colour = data_colour, size = 1.2
    )
}

#' @return A facet for each group, or `NULL` if there is one.
#' @noRd
group_panels <- function(model) {
  if (length(model$groups) > 1) ggplot2::facet_wrap("group")
}
