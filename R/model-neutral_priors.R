# The numbers that neutral priors take from the data. Their densities are
# in src/model/neutral_priors.cpp.

check_prior_scales <- function(scales) {
  is_pair <- function(x) {
    is.numeric(x) && length(x) == 2 &&
      isTRUE(all(is_usable_scale(c(1 + abs(x[1]), x[2]))))
  }
  if (!is.null(scales) && !(is.list(scales) &&
    rlang::is_dictionaryish(scales) && all(vapply(scales, is_pair, TRUE)))) {
    abort("{.arg scales} must name each variable once, with its mean and a
           positive SD, as in {.code list(iq = c(100, 15))}.")
  }
  scales
}

#' The mean and SD that neutral priors take for each item
#'
#' @param sample List from `read_responses()`.
#' @param given The `scales` of [ogive_priors()].
#' @return A data frame of `name`, `mean` and `sd`, which are 0 and 1 for an
#'   ordinal item.
#' @noRd
prior_scales <- function(sample, given) {
  items <- sample$variables[item_columns(sample), ]
  continuous <- items$name[items$kind == "continuous"]
  unknown <- setdiff(names(given), continuous)
  if (length(unknown) > 0) {
    abort(c(
      "{.val {unknown[1]}} in {.arg scales} is not a continuous variable that
       the model describes.",
      suggest(unknown[1], continuous)
    ))
  }
  scales <- data.frame(name = items$name, mean = 0, sd = 1)
  for (name in continuous) {
    own <- summarize_continuous(sample$responses[, name], integer())
    scales[scales$name == name, -1] <- as.list(given[[name]] %||% own[1:2])
  }
  scales
}

#' Give some rows a neutral prior
#'
#' @param table Data frame: the parameter table, with its priors and blocks.
#' @param neutral Logical vector: rows that carry a prior. A block of
#'   correlations follows its first row.
#' @param scales Data frame from `prior_scales()`.
#' @return `table`. A neutral intercept's `prior_a` is the centre for its
#'   variable's mean, and `prior_b` is a continuous variable's unit.
#' @noRd
make_neutral <- function(table, neutral, scales, variables) {
  blocked <- table$block > 0
  neutral[blocked] <- neutral[match(table$block, table$block)][blocked]
  if (!any(neutral)) {
    return(table)
  }
  table$prior[neutral] <- table$family[neutral] <- "neutral"
  table$power[neutral] <- 1
  ties <- table$parameter %in% table$parameter[neutral] & !is_covariance(table)
  table$prior_b[ties] <- scales$sd[table$row[ties]]
  table$prior_a[ties] <- NA
  for (rows in split(seq_len(nrow(table)), table$group)) {
    at <- rows[ties[rows] & table$op[rows] == "~1"]
    centres <- mean_centres(table[rows, ], scales, variables)
    table$prior_a[at] <- centres[table$row[at]]
  }
  table
}

#' Where each variable's mean is expected in one group
#'
#' Free factor means go where they best reproduce the continuous variables with
#' fixed intercepts, through the fixed paths alone.
#'
#' @param table Data frame: the group's rows.
#' @inheritParams make_neutral
#' @return A numeric vector along the variables.
#' @noRd
mean_centres <- function(table, scales, variables) {
  kind <- variables$kind[table$row]
  free <- table$parameter > 0
  open <- which(table$op == "~1" & free & kind == "latent")
  anchors <- table$row[table$op == "~1" & !free & kind == "continuous"]
  centres <- numeric(nrow(variables))
  if (length(open) > 0 && length(anchors) > 0) {
    table$tie <- seq_along(free)
    value <- ifelse(free, 0, table$fixed %||% table$value)
    x <- covariate_moments(matrix(0, 1, sum(variables$kind == "covariate")))
    moments <- start_moments(table, value, variables, open, x)
    target <- replace(NA * centres, anchors, scales$mean[anchors])
    intercepts <- fit_intercepts(table, open, moments, target, scales$sd)
    centres <- (variables$kind == "latent") *
      drop(moments$mean + moments$total %*% intercepts)
  }
  continuous <- which(variables$kind == "continuous")
  replace(unname(centres), continuous, scales$mean[continuous])
}
