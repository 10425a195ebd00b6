# What to free next: score tests of the parameters that a model fixes or omits.

#' Rank the omitted parameters
#'
#' @return A data frame, as [residuals.ogive_fit()] describes.
#' @noRd
omitted_parameters <- function(model, draws, level, seed) {
  check_no_rankings(model, "Omitted parameters are not tested", c(
    i = "Most would make the rankings intransitive. Use
         {.code type = \"polychoric\"} to find the misfit."
  ))
  linear <- linearize_fit(model, draws, seed)
  rows <- omitted_rows(model, linear$point)
  steps <- small_steps(model, linear$point, rows)
  tests <- score_tests(model, linear, rows, steps, seed)
  tests <- refit_leaders(model, linear, rows, steps, tests)
  result <- data.frame(
    rows[c("lhs", "op", "rhs", "group")], tests["statistic"],
    normal_intervals(tests$estimate, tests$sd, level),
    standardized = tests$estimate / tests$unit, gain = tests$fall * tests$worth,
    rows["fixed"], tests["refitted"]
  )
  result <- result[order(-result$gain, na.last = NA), ]
  if (nrow(result) == 0) {
    inform(class = "ogive_saturated", "The model omits no loading, covariance or
           direct effect that could be identified.")
  }
  rownames(result) <- NULL
  result
}

#' What the linearized model expects of freeing each row
#'
#' The normal-theory discrepancy overstates what categories and missing answers
#' tell. A row's `worth` turns its fall into a gain in log-likelihood.
#'
#' @inheritParams added_slopes
#' @return A data frame of that, the `statistic`, and what [row_refitter()]
#'   describes.
#' @noRd
score_tests <- function(model, linear, rows, steps, seed) {
  weighted <- weigh_fit(linear, normal_weights)
  basis <- column_basis(weighted$slopes)
  residuals <- weighted$weigh(statistic_residuals(linear$sample, linear$centre))
  linear$sample <- expected_errors(model, linear, seed)
  expected <- weigh_fit(linear, normal_weights)
  estimate <- sd <- fall <- worth <- rep(NA_real_, nrow(rows))
  for (at in split(seq_along(steps), (seq_along(steps) - 1) %/% 200)) {
    slopes <- weighted$weigh(added_slopes(model, linear, rows[at, ], steps[at]))
    added <- added_precision(weighted, basis, slopes)
    score <- drop(crossprod(added$novel, residuals))
    estimate[at] <- steps[at] * score / added$size
    sd[at] <- steps[at] * added$sd
    fall[at] <- score^2 / added$size
    worth[at] <- added$size / sampling_variances(expected, added$novel) / 2
  }
  data.frame(
    statistic = (estimate / sd)^2, estimate, sd, fall, worth,
    unit = change_units(model, linear$point, rows)
  )
}

#' How well the data would determine parameters, each added alone
#'
#' @param weighted List from [weigh_fit()].
#' @param basis Numeric matrix: [column_basis()] of the others' slopes.
#' @param slopes Numeric matrix: their own weighted slopes.
#' @return A list of those slopes' `novel` parts; the parts' squared `size`,
#'   which is `NA` if they are rounding error; and the sandwich `sd`, in steps.
#' @noRd
added_precision <- function(weighted, basis, slopes) {
  novel <- beyond_basis(slopes, basis)
  size <- colSums(novel^2)
  size[size <= 1e-8 * colSums(slopes^2)] <- NA
  sd <- sqrt(sampling_variances(weighted, novel)) / size
  list(novel = novel, size = size, sd = sd)
}

# Those of the combinations that `combined_influence()` takes.
sampling_variances <- function(weighted, combinations) {
  colSums(do.call(rbind, combined_influence(weighted, combinations))^2)
}

# What makes the change of some rows a standardized path or a correlation.
change_units <- function(model, point, rows) {
  unit <- function(part) standard_units(model, rbind(point), rows, part)
  ifelse(rows$kind == "path", unit("variance"), unit("residual_variance"))
}

#' Replace the linear figures of the leading rows by those of refits
#'
#' A refit may lower a row's gain and so let another in, hence the second ten.
#'
#' @inheritParams added_slopes
#' @param tests Data frame from [score_tests()].
#' @return `tests`, with `refitted`.
#' @noRd
refit_leaders <- function(model, linear, rows, steps, tests) {
  tests$refitted <- tried <- logical(nrow(tests))
  refit <- NULL
  while (sum(tried) < 20) {
    gain <- tests$fall * tests$worth
    leaders <- utils::head(order(-gain, na.last = NA), 10)
    at <- leaders[!tried[leaders] & gain[leaders] > 5][1]
    if (is.na(at)) break
    refit <- refit %||% row_refitter(model, linear)
    found <- refit(rows[at, ], steps[at])
    tried[at] <- TRUE
    tests$refitted[at] <- !is.null(found)
    tests[at, names(found)] <- as.list(found)
  }
  tests
}

#' The loadings, covariances and direct effects that could be freed
#'
#' @param point Numeric vector: a value for each free row of the table.
#' @return A data frame with the table's `lhs`, `op`, `rhs`, `group`, `kind`,
#'   `row` and `col`, and the value at which each is `fixed`.
#' @noRd
omitted_rows <- function(model, point) {
  table <- model$table
  variables <- model$variables
  covariates <- exogenous_columns(model)
  responses <- setdiff(item_columns(model), covariates)
  factors <- which(variables$kind == "latent")
  indicators <- intersect(responses, table$row[table$op == "=~"])
  measured <- table$col[table$op == "=~" & table$row %in% indicators]
  cross <- function(lhs, op, rhs) {
    at <- expand.grid(rhs = rhs, lhs = lhs)
    at <- at[op != "~~" | at$lhs < at$rhs, ]
    data.frame(
      lhs = variables$name[at$lhs], op = rep(op, nrow(at)),
      rhs = variables$name[at$rhs]
    )
  }
  stated <- table$parameter == 0 & !table$row %in% covariates &
    (table$kind == "path" | (is_covariance(table) & !table$col %in% covariates))
  rows <- rbind(
    cross(unique(measured), "=~", indicators),
    cross(responses, "~~", responses), cross(factors, "~~", factors),
    cross(c(responses, factors), "~", covariates)
  )
  rows$name <- paste0(rows$lhs, rows$op, rows$rhs)
  columns <- c("lhs", "op", "rhs", "kind", "row", "col")
  rows <- rbind(table[stated, columns], locate_rows(rows, variables)[columns])
  rows <- rows[!duplicated(rows[c("kind", "row", "col")]), ]

  do.call(rbind, lapply(seq_along(model$groups), function(g) {
    moments <- implied_moments(model, g, c("total", "residual_variance"))(point)
    rows$group <- rep(g, nrow(rows))
    varies <- moments$residual_variance > 0
    allowed <- ifelse(
      rows$kind == "path",
      abs(moments$total[cbind(rows$col, rows$row)]) < 1e-12,
      varies[rows$row] & varies[rows$col]
    )
    at <- match(cell_keys(rows), cell_keys(table))
    rows$fixed <- ifelse(is.na(at), 0, table$value[at])
    rows[allowed & (is.na(at) | table$parameter[at] == 0), ]
  }))
}

cell_keys <- function(rows) paste(rows$kind, rows$row, rows$col, rows$group)

#' A model in which some rows are free, and come last
#'
#' It serves only to compute implied moments.
#'
#' @inheritParams added_slopes
#' @noRd
with_freed_rows <- function(model, rows) {
  columns <- c("lhs", "group", "kind", "row", "col")
  kept <- !cell_keys(model$table) %in% cell_keys(rows)
  model$table <- rbind(
    model$table[kept, c(columns, "parameter", "value")],
    cbind(rows[columns], parameter = 1L, value = rows$fixed)
  )
  model
}

#' How the implied statistics change as fixed parameters leave their values
#'
#' @param linear List from [linearize_fit()].
#' @param rows Data frame from [omitted_rows()].
#' @param steps Numeric vector from [small_steps()].
#' @return As [statistic_slopes()].
#' @noRd
added_slopes <- function(model, linear, rows, steps) {
  model$table$value[model$table$parameter > 0] <- linear$point
  model$table$parameter <- 0L
  statistic_slopes(
    with_freed_rows(model, rows), rows$fixed, diag(steps, length(steps)),
    linear$sample
  )
}
