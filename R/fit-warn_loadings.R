# Warnings of loadings that the data do not determine.

warn_of_loadings <- function(fit, hardware) {
  table <- fit$model$table
  draws <- free_draws(fit)
  markers <- describe_markers(fit$model, draws)
  markers$unpulled <- with_fallback(hardware, function(where) {
    unpulled_sizes(fit, markers, where)
  })
  weak <- markers[is_weak_marker(markers), ]
  weak <- weak[!duplicated(weak$factor), ]
  if (nrow(weak) > 0) {
    warn_with_remedy(
      "A marker's loading is near 0, so it cannot set its factor's scale:
       {first_few(sprintf('%s (standardized %.2f)', weak$name, weak$unpulled))}.
       The item is the cause, and the other loadings are ratios to it.",
      if (any(is_rasch_loading(table, fit$model$variables)[weak$row])) {
        "A Rasch item's loading is 1; give it another {.arg itemtype}, or drop
         it."
      } else {
        "Put a strong item first ({first_few(paste(weak$best, 'for',
         weak$factor))}), or use {.code std.lv = TRUE}."
      },
      "ogive_weak_marker"
    )
  }
  markers$shift <- (markers$unpulled - markers$size) / markers$sd
  pulled <- markers[which(markers$shift > 1 & !is_weak_marker(markers)), ]
  if (nrow(pulled) > 0) {
    warn_with_remedy(
      "The priors, not the data, pull a marker's standardized loading down:
       {first_few(sprintf('%s from about %.2f to %.2f (%.1f posterior SDs)',
       pulled$name, pulled$unpulled, pulled$size, pulled$shift), 3)}.",
      "Use {.code dp = \"neutral\"}, which favours no item.",
      "ogive_pulled_marker"
    )
  }
  # Such markers inflate the other loadings, and have their own remedies.
  open <- table[prior_led_loadings(fit$model, draws), ]
  open <- open[!open$lhs %in% c(weak$factor, pulled$factor), ]
  if (nrow(open) > 0) {
    warn_with_remedy(
      "The default prior, not the data, decides how large
       {first_few(open$name)} can be.",
      "Use {.code dp = \"neutral\"}, or state what is plausible, as with
       {.code {open$lhs[1]} =~ prior(\"normal(0,2)\")*{open$rhs[1]}}, or
       {.code dp = ogive_priors({open$class[1]} = \"normal(0,2)\")} for all.",
      "ogive_prior_tail"
    )
  }
}

#' The loadings of ordinal items whose tail the default prior decides
#'
#' The draws are reweighted to a prior half as wide. If that lowers the 97.5%
#' quantile of a loading's size by over a tenth, its tail is the prior's.
#'
#' @return An integer vector: rows of the table.
#' @noRd
prior_led_loadings <- function(model, draws) {
  table <- model$table
  rows <- which(
    table$op == "=~" & model$variables$kind[table$row] == "ordinal" &
      table$prior == ogive_priors()[table$class]
  )
  Filter(x = rows, function(i) {
    size <- sort(abs(draws[, table$name[i]]))
    weight <- exp(-1.5 * (size^2 - size[1]^2) / table$prior_b[i]^2)
    narrower <- size[match(TRUE, cumsum(weight) >= 0.975 * sum(weight))]
    narrower < 0.9 * size[ceiling(0.975 * length(size))]
  })
}

#' How well each marker measures its factor
#'
#' @return A data frame with a row for each marker: its `row`, `name` and
#'   `factor`; the median `size` and the `sd` of its standardized loading; the
#'   `best` other indicator, that one's `best_size`, and whether its sign
#'   `varies`; `pull`, the priors' pull in posterior SDs, to first order; and
#'   `reach`, which makes its size comparable with other types' sizes.
#' @noRd
describe_markers <- function(model, draws) {
  table <- model$table
  factor <- paste(table$group, table$lhs)
  rows <- which(is_marker(table))
  picked <- evenly_spaced(nrow(draws), if (length(rows) > 0) 100 else 1)
  standard <- abs(standard_paths(model, draws[picked, , drop = FALSE]))
  size <- function(rows) {
    vapply(rows, function(i) stats::median(standard[, i]), 0)
  }
  each <- vapply(rows, function(i) {
    own <- which(factor == factor[i] & table$parameter > 0)
    others <- own[is_loading(table[own, ])]
    best <- others[order(-size(others))[1]]
    variance <- draws[, table$name[own[is_variance(table[own, ])]]]
    # Flat priors on k loadings put a density of s^-k on the factor's SD s,
    # which lowers log(s) by k times its posterior variance.
    wide <- sum(has_wide_prior(table[tie_leaders(table)[others], ]))
    c(
      best, abs(mean(sign(draws[, table$name[best]]))) < 0.99,
      wide * stats::sd(log(variance)) / 2
    )
  }, numeric(3))
  data.frame(
    row = rows, name = table$name[rows], factor = table$lhs[rows],
    size = size(rows),
    sd = sqrt(column_variances(standard[, rows, drop = FALSE])),
    best = table$rhs[each[1, ]], best_size = size(each[1, ]),
    varies = each[2, ] == 1, pull = each[3, ],
    reach = step_counts(model$variables)[table$row[rows]]^0.5
  )
}

# A partial credit item's loading is that of one step, and each step informs.
step_counts <- function(variables) {
  ifelse(
    family_names(variables) == "partial credit", variables$categories - 1, 1
  )
}

#' The markers' standardized loadings without the pull of the priors
#'
#' Where there may be a pull, they come from the mode under neutral priors.
#'
#' @param markers Data frame from `describe_markers()`.
#' @noRd
unpulled_sizes <- function(fit, markers, hardware) {
  suspect <- !is.na(markers$pull) & markers$pull > 0.7
  if (!any(suspect)) {
    return(markers$size)
  }
  model <- fit$model
  table <- model$table
  replaced <- table$prior != "" & table$kind != "asymptote" &
    (!has_own_prior(table) | has_wide_prior(table))
  model$prior_scales <- prior_scales(model, NULL)
  model$table <- make_neutral(
    table, replaced, model$prior_scales, model$variables
  )
  start <- rbind(apply(free_draws(fit), 2, stats::median))
  mode <- climb_from(start, model, engine_input(model), fit$settings, hardware)
  sizes <- abs(standard_paths(model, mode$points)[1, markers$row])
  ifelse(suspect & is.finite(mode$height), sizes, markers$size)
}

#' @param markers Data frame from `describe_markers()`, with their `unpulled`
#'   sizes.
#' @return A logical vector: which markers hardly measure their factors.
#' @noRd
is_weak_marker <- function(markers) {
  small <- markers$unpulled * markers$reach <
    pmin(0.25, markers$best_size / 3)
  (small | (markers$varies & markers$size < markers$best_size)) %in% TRUE
}
