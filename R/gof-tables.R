# The tables of all pairs of items, as one vector of cells. An item paired with
# itself has its own frequencies on the diagonal. Modelled covariates have no
# tables among themselves, because replicates keep their values.

#' The layout of a model's two-way tables
#'
#' @return A list of
#'   * `labels`: each item's categories as text, and `bands`: the points at
#'     which each continuous item is cut;
#'   * `pairs`: a data frame of the `first` and `second` item and the `group`;
#'   * `cells`: a data frame of the `pair`, and of the `first` and `second`
#'     item's category;
#'   * `members`: each group's rows.
#' @noRd
two_way_tables <- function(model) {
  bands <- continuous_bands(model)
  labels <- category_labels(model, bands)
  sizes <- unname(lengths(labels))
  at <- which(lower.tri(diag(length(sizes)), diag = TRUE), arr.ind = TRUE)
  given <- exogenous_columns(model)
  at <- at[!(at[, 1] %in% given & at[, 2] %in% given), , drop = FALSE]
  groups <- seq_along(model$groups)
  pairs <- data.frame(
    first = rep(at[, 2], length(groups)), second = rep(at[, 1], length(groups)),
    group = rep(groups, each = nrow(at))
  )
  list(
    labels = labels, bands = bands, pairs = pairs,
    cells = table_cells(sizes[pairs$first], sizes[pairs$second]),
    members = group_members(model)
  )
}

#' Number the cells of many tables, each down its columns
#'
#' @param rows,columns Integer vectors: the tables' dimensions.
#' @return The `cells` of [two_way_tables()].
#' @noRd
table_cells <- function(rows, columns) {
  pair <- rep(seq_along(rows), rows * columns)
  place <- sequence(rows * columns) - 1L
  data.frame(
    pair = pair, first = place %% rows[pair] + 1L,
    second = place %/% rows[pair] + 1L
  )
}

#' Where to cut the continuous items: near their quintiles, between values
#'
#' @return A named list of numeric vectors.
#' @noRd
continuous_bands <- function(model) {
  names <- model$variables$name[model$variables$kind == "continuous"]
  lapply(rlang::set_names(names), function(name) {
    y <- model$responses[, name]
    values <- sort(unique(y))
    quintiles <- stats::quantile(y, 1:4 / 5, na.rm = TRUE, type = 1)
    below <- unique(pmin(match(quintiles, values), length(values) - 1))
    (values[below] + values[below + 1]) / 2
  })
}

#' @param bands List from [continuous_bands()].
#' @return A named list of character vectors, in the order of the items.
#' @noRd
category_labels <- function(model, bands) {
  c(
    lapply(bands, function(cuts) paste("band", seq_len(length(cuts) + 1))),
    lapply(model$codes, as.character)
  )
}

#' Responses as category numbers, with the continuous ones cut into bands
#'
#' @param responses Numeric matrix like a model's.
#' @param tables List with the `labels` and `bands` of [two_way_tables()].
#' @return A list of integer vectors, one for each item.
#' @noRd
banded_columns <- function(responses, tables) {
  lapply(names(tables$labels), function(name) {
    cuts <- tables$bands[[name]]
    y <- responses[, name]
    if (is.null(cuts)) as.integer(y) else findInterval(y, cuts) + 1L
  })
}

#' Count the persons in every cell
#'
#' @param tables List from [two_way_tables()].
#' @param responses Numeric matrix like a model's.
#' @noRd
count_cells <- function(tables, responses) {
  sizes <- lengths(tables$labels)
  pairs <- tables$pairs[tables$pairs$group == 1, ]
  unlist(use.names = FALSE, lapply(tables$members, function(rows) {
    y <- banded_columns(responses[rows, , drop = FALSE], tables)
    offsets <- lapply(y, `-`, 1L)
    Map(function(j, k) {
      tabulate(y[[j]] + sizes[[j]] * offsets[[k]], sizes[[j]] * sizes[[k]])
    }, pairs$first, pairs$second)
  }))
}

#' A function from one draw to the cells' probabilities
#'
#' It takes the latent responses to be jointly normal in each group, which is
#' exact if there are no covariates.
#'
#' @param tables List from [two_way_tables()].
#' @return A function of a numeric vector with a value for each free row of the
#'   table. It gives a numeric vector.
#' @noRd
cell_probabilities <- function(model, tables) {
  items <- item_columns(model)
  edges <- unname(lengths(tables$labels)) + 1L
  owner <- rep(items, edges)
  before <- cumsum(c(0, edges))
  pairs <- tables$pairs[tables$pairs$group == 1, ]
  corners <- table_cells(edges[pairs$first], edges[pairs$second])
  first <- pairs$first[corners$pair]
  second <- pairs$second[corners$pair]
  low <- which(corners$first < edges[first] & corners$second < edges[second])
  across <- low + edges[first[low]]
  parts <- c("mean", "covariance", "thresholds")
  moments_of <- group_solutions(model, parts, items)

  function(draw) {
    unlist(lapply(moments_of, function(moments_at) {
      moments <- moments_at(draw)
      cuts <- lapply(c(tables$bands, moments$thresholds), function(inner) {
        c(-Inf, inner, Inf)
      })
      sd <- unname(sqrt(diag(moments$covariance)))
      z <- (unlist(cuts, use.names = FALSE) - moments$mean[owner]) / sd[owner]
      below <- bivariate_normal(
        z[before[first] + corners$first], z[before[second] + corners$second],
        moments$covariance[cbind(first, second)] / (sd[first] * sd[second])
      )
      pmax(below[across + 1] - below[across] - below[low + 1] + below[low], 0)
    }))
  }
}

#' Call a function on each draw's replicated and expected counts
#'
#' Covariates need not be normal. With any, each cell's expectation is
#' multiplied by its ratio of replicated to expected counts over a first,
#' separate pass through the draws.
#'
#' @inheritParams cell_probabilities
#' @param f Function of two numeric vectors by cell: the counts of one
#'   replicate, made with R's generator, and their expectations.
#' @return A list of the values of `f`.
#' @noRd
map_tables <- function(model, draws, tables, f) {
  replicate_at <- response_simulator(model)
  probabilities_at <- cell_probabilities(model, tables)
  pair <- tables$cells$pair
  totals <- rowsum(count_cells(tables, model$responses), pair)[pair]
  replicated <- function(i) count_cells(tables, replicate_at(draws[i, ]))
  expected <- function(i) totals * probabilities_at(draws[i, ])
  each <- seq_len(nrow(draws))
  ratio <- 1
  if (length(exogenous_columns(model)) > 0) {
    total <- function(g) Reduce(function(sum, i) sum + g(i), each, 0.5)
    ratio <- total(replicated) / total(expected)
  }
  lapply(each, function(i) f(replicated(i), ratio * expected(i)))
}
