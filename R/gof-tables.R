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

# The tables of some groups, as src/bind_fit_checks.cpp takes them.
table_layout <- function(tables, groups = 1) {
  pairs <- tables$pairs[tables$pairs$group %in% groups, ]
  list(
    sizes = lengths(tables$labels), first = pairs$first, second = pairs$second
  )
}

#' Count the persons in every cell
#'
#' @param tables List from [two_way_tables()].
#' @param responses Numeric matrix like a model's.
#' @noRd
count_cells <- function(tables, responses) {
  layout <- table_layout(tables)
  categories <- do.call(cbind, banded_columns(responses, tables))
  unlist(lapply(tables$members, function(rows) {
    cpp_count_cells(layout, categories[rows, , drop = FALSE])
  }))
}

#' A function that runs compiled code on each group's tables at some draws
#'
#' @param tables List from [two_way_tables()].
#' @param parts Character vector: the items' moments that `f` needs.
#' @param f Function of the [table_layout()], the group, the draws' `rows`, and
#'   the moments, which include `cuts`: a matrix of all items' cuts by draws. It
#'   gives a matrix of cells by draws.
#' @return A function of a matrix of draws, which stacks those matrices.
#' @noRd
by_table_group <- function(model, tables, parts, f) {
  layout <- table_layout(tables)
  solve <- group_solutions(model, c(parts, "thresholds"), item_columns(model))
  bands <- as.double(unlist(tables$bands))
  function(draws, rows = seq_len(nrow(draws))) {
    do.call(rbind, lapply(seq_along(solve), function(g) {
      moments <- solve[[g]](draws[rows, , drop = FALSE])
      moments$cuts <- do.call(rbind, c(
        list(matrix(bands, length(bands), length(rows))), moments$thresholds
      ))
      call_engine(f(layout, g, rows, moments))
    }))
  }
}

#' A function from draws to the cells' probabilities
#'
#' It takes the latent responses to be jointly normal in each group, which is
#' exact if there are no covariates.
#'
#' @inherit by_table_group params return
#' @noRd
cell_probabilities <- function(model, tables, cores = 1L) {
  parts <- c("mean", "covariance")
  by_table_group(model, tables, parts, function(layout, group, rows, moments) {
    cpp_cell_probabilities(layout, moments, cores)
  })
}

#' A function from draws to the counts of one replicate for each
#'
#' The replicates have the distribution of those of [response_simulator()].
#'
#' @inherit by_table_group params return
#' @noRd
cell_replicates <- function(model, tables, seed, cores = 1L) {
  parts <- c("origin", "slopes", "conditional")
  given <- intersect(item_columns(model), exogenous_columns(model))
  by_table_group(model, tables, parts, function(layout, group, rows, moments) {
    responses <- model$responses[tables$members[[group]], , drop = FALSE]
    cpp_replicate_cells(
      layout, responses, given, moments, seed, group, rows, cores
    )
  })
}

#' Call a function on the replicated and expected counts, by blocks of draws
#'
#' Covariates need not be normal. With any, each cell's expectation is
#' multiplied by its ratio of replicated to expected counts over a first,
#' separate pass through the draws. A model with logistic items or moderation
#' takes [map_simulated_tables()].
#'
#' @param tables List from [two_way_tables()].
#' @param f Function of two numeric matrices of cells by draws: the counts of
#'   one replicate, and their expectations.
#' @return A list of the values of `f`.
#' @noRd
map_tables <- function(model, draws, tables, f, seed, cores = 1L) {
  if (!is_linear_normal(model)) {
    return(map_simulated_tables(model, draws, tables, f, seed))
  }
  probabilities <- cell_probabilities(model, tables, cores)
  pair <- tables$cells$pair
  totals <- rowsum(count_cells(tables, model$responses), pair)[pair]
  blocks <- in_blocks(seq_len(nrow(draws)), length(pair))
  if (length(exogenous_columns(model)) > 0) {
    total <- function(g) {
      Reduce(function(sum, rows) sum + rowSums(g(draws, rows)), blocks, 0)
    }
    first <- cell_replicates(model, tables, derive_seed(seed, 1L), cores)
    totals <- totals * (total(first) + 0.5) /
      (totals * total(probabilities) + 0.5)
  }
  replicated <- cell_replicates(model, tables, derive_seed(seed, 2L), cores)
  lapply(blocks, function(rows) {
    f(replicated(draws, rows), totals * probabilities(draws, rows))
  })
}

#' As `map_tables()`, from the structural equations
#'
#' @inheritParams map_tables
#' @noRd
map_simulated_tables <- function(model, draws, tables, f, seed) {
  replicate_at <- response_simulator(model)
  expect <- lapply(
    seq_along(tables$members), simulated_cells,
    model = model, tables = tables
  )
  blocks <- in_blocks(seq_len(nrow(draws)), nrow(tables$cells))
  with_optional_seed(seed, lapply(blocks, function(rows) {
    by_draw <- function(g) do.call(cbind, lapply(rows, \(i) g(draws[i, ])))
    f(
      by_draw(\(draw) as.double(count_cells(tables, replicate_at(draw)))),
      by_draw(function(draw) unlist(lapply(expect, function(g) g(draw))))
    )
  }))
}

#' A function from one draw to one group's expected counts
#'
#' Copies of the persons, 2,000 or more, get new factors. Given those the items
#' are independent, and their probabilities are multiplied.
#'
#' @inheritParams map_tables
#' @noRd
simulated_cells <- function(model, tables, group) {
  simulate <- person_simulator(model, group, smooth = TRUE)
  copies <- ceiling(2000 / length(tables$members[[group]]))
  responses <- model$responses[rep(tables$members[[group]], copies), ,
    drop = FALSE
  ]
  sizes <- lengths(tables$labels)
  seen <- !is.na(responses[, rep(seq_along(sizes), sizes), drop = FALSE])
  cells <- tables$cells[tables$pairs$group[tables$cells$pair] == group, ]
  pairs <- tables$pairs[cells$pair, ]
  starts <- cumsum(c(0, sizes))
  at <- cbind(
    starts[pairs$first] + cells$first, starts[pairs$second] + cells$second
  )
  possible <- crossprod(seen)[at] > 0 &
    (pairs$first != pairs$second | cells$first == cells$second)
  function(draw) {
    chances <- seen * do.call(cbind, simulated_chances(
      model, simulate(draw, responses), names(sizes), tables$bands
    ))
    counts <- crossprod(chances)
    diag(counts) <- colSums(chances)
    # No copy may have reached a cell that is possible.
    possible * pmax(counts[at], 1e-6) / copies
  }
}
