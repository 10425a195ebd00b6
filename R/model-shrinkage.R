#' Shrinking cross-loadings and residual covariances
#'
#' A confirmatory model fixes many parameters at exactly 0, and real data seldom
#' agree. `cross_loadings` and `residual_covariances` in [ocfa()] free them all,
#' under a prior that keeps each near 0 unless the data insist.
#' [summary()][summary.ogive_fit] lists those whose interval excludes 0.
#'
#' `cross_loadings` adds a loading of each observed indicator on each factor
#' that has observed indicators, exploratory factors aside.
#' `residual_covariances` adds a covariance of each pair of observed indicators.
#' What the syntax names is left alone, so `f =~ 0*x4` stays at 0. `group.equal`
#' ties the added parameters like any others.
#'
#' @section Priors:
#' * `"normal(0, 0.1)"` says that all are small. It is the quickest, and spreads
#'   a large departure over its neighbours. `"student_t(4, 0, 0.05)"` lets a few
#'   escape.
#' * `"shrink_t(df, scale)"` is normal around 0, with one SD for all that is
#'   learned from them. That SD is half-t. As in blavaan, `shrink_t(4, 0.1)<2>`
#'   names a set, whose members share the SD.
#' * `"horseshoe(scale, slab)"` says that most are nearly 0 and a few are not,
#'   and is the slowest. Where many are not, it has rival solutions and needs
#'   more draws. Each is normal around 0 with the
#'   precision \eqn{(\tau \lambda)^{-2} + slab^{-2}}, where its own
#'   \eqn{\lambda} is half-Cauchy with scale 1, and the shared \eqn{\tau} is
#'   half-Cauchy with `scale`. `"horseshoe"` is `"horseshoe(0.1, 0.5)"`.
#'
#' The last two also serve in `prior()` and `dp`, for paths, intercepts and
#' correlations. Without a set's number, all paths with the same family and
#' numbers share a scale, in all groups; so do intercepts, and correlations. The
#' learned scales are not among the draws, and [log_density()] leaves these
#' priors out of `log_prior`.
#'
#' A covariance's prior is on the correlation. A loading's is on the loading as
#' it is printed, so the numbers above suit `std.lv = TRUE`, with ordinal items
#' or `std.ov = TRUE`. A message of class `ogive_shrinkage_units` says when the
#' units are far from those.
#'
#' @section In reports:
#' All reports are of the whole model. But an item belongs only to the factors
#' that the syntax gives it, in the scales of [omega_reliability()] and in the
#' choices of [plot()][plot.ogive_fit], and the path diagram leaves out shrunk
#' parameters whose interval includes 0. A cross-loading or covariance with a
#' narrow `prior()` of your own around 0 counts as shrunk too.
#'
#' With all residual covariances free, nearly any model fits, and
#' [fit_indices()] counts only the degrees of freedom that the prior leaves.
#' Judge it then by how many of them the data pull from 0, and how far.
#'
#' @examples
#' data <- simulate_sem("
#'   f =~ 0.7*a + 0.7*b + 0.7*c + 0.4*d; g =~ 0.7*d + 0.7*e + 0.7*h + 0.7*i
#' ", 500, seed = 1)
#' fit <- ocfa(
#'   "f =~ a + b + c; g =~ d + e + h + i", data,
#'   std.lv = TRUE, cross_loadings = "horseshoe", device = "cpu", cores = 2
#' )
#' head(summary(fit)$shrunk, 3)
#' @name ogive_shrinkage
NULL

# The families whose scale is learned, in src/model/shrinkage.cpp.
pooled_families <- c("shrink_t", "horseshoe")
shrinking_families <- c("normal", "student_t", pooled_families)

# The options that add rows, and the class whose priors suit each.
added_classes <- c(cross_loadings = "lambda", residual_covariances = "rho")

# Which rows of a table those options added.
is_added <- function(table) table[["added"]] %||% logical(nrow(table))

# Which rows of a table are expected to be near 0; see `find_shrunk()`.
is_shrunk <- function(table) table[["shrunk"]] %||% logical(nrow(table))

# Check those of a model's `options`, and drop them if they are not used.
check_shrinkage_options <- function(options) {
  for (name in names(added_classes)) {
    text <- options[[name]]
    options[[name]] <- NULL
    if (is.null(text) || isFALSE(text)) next
    prior <- parse_prior(text, added_classes[[name]], name)
    if (!prior$family %in% shrinking_families || prior$numbers[1] != 0) {
      abort("{.arg {name}} needs a prior that is centred on 0, such as
             {.val normal(0, 0.1)}, {.val shrink_t(4, 0.1)} or
             {.val horseshoe}.")
    }
    options[[name]] <- plain_symbols(plain_text(text, name))
  }
  options
}

#' Add the loadings and covariances that the options free
#'
#' @param rows Data frame: one group's other rows, as `group_rows()` gives them.
#' @inheritParams parameter_table
#' @return `rows`, with a column `added` that marks the new ones.
#' @noRd
add_shrunk_rows <- function(rows, roles, variables, options) {
  rows$added <- FALSE
  observed <- c(roles$observed, variables$name[is_item_part(variables)])
  loadings <- rows[rows$op == "=~" & rows$rhs %in% observed, ]
  items <- intersect(observed, loadings$rhs)
  factors <- setdiff(loadings$lhs, roles$exploratory)
  for (name in intersect(names(added_classes), names(options))) {
    terms <- if (name == "cross_loadings") {
      expand.grid(
        rhs = items, op = "=~", lhs = factors,
        stringsAsFactors = FALSE
      )[3:1]
    } else {
      pair_rows(items)
    }
    terms$name <- paste0(terms$lhs, terms$op, terms$rhs)
    terms <- locate_rows(terms, variables)
    place <- function(x) paste(x$kind, x$row, x$col)
    terms <- terms[!place(terms) %in% place(rows) &
      terms$lhs %in% roles$between == terms$rhs %in% roles$between, ]
    if (nrow(terms) == 0) {
      inform(class = "ogive_nothing_to_shrink", "{.arg {name}} has no effect, as
             the syntax leaves no such parameter at 0.")
      next
    }
    rows <- rbind(rows, data.frame(
      terms,
      user = FALSE, fixed = NA_real_, marker = FALSE, number = NA, added = TRUE
    ))
  }
  rows
}

# A table's `prior` column, with the options' priors in the added rows.
with_added_priors <- function(table, options) {
  added <- is_added(table)
  option <- names(added_classes)[1 + (table$op[added] == "~~")]
  replace(table$prior, added, as.character(options[option]))
}

#' Number the sets of parameters that share a learned scale
#'
#' @param table Data frame: the parameter table, with its priors.
#' @return `table` with `pool` added, which is 0 for all other rows.
#' @noRd
assign_pools <- function(table) {
  rows <- which(table$family %in% pooled_families)
  numbers <- paste(table$family, table$prior_b, table$prior_c)[rows]
  set <- sub("^[^<]*", "", gsub("\\s", "", table$prior[rows]))
  key <- ifelse(set == "", paste(table$kind[rows], numbers), set)
  for (row in rows[numbers != numbers[match(key, key)]]) {
    abort("{.val {table$prior[row]}}, the prior of {.code {table$name[row]}},
           differs from an earlier one of its set. Give a set's members the same
           numbers, or start another set.")
  }
  table$pool <- replace(integer(nrow(table)), rows, match(key, unique(key)))
  table
}

# How many coordinates of the sampler are the scales of a table's priors.
count_prior_scales <- function(table) {
  max(table[["pool"]], 0L) + sum(table$family == "horseshoe")
}

#' Which loadings and covariances are expected to be near 0
#'
#' They are the added ones, and those whose prior holds them there. But such a
#' loading is no cross-loading unless its item and its factor have others.
#'
#' @param table Data frame from `assign_priors()`.
#' @param sample List from `read_responses()`.
#' @return A logical vector.
#' @noRd
find_shrunk <- function(table, sample) {
  table$value <- ifelse(is.na(table$fixed), 0, table$fixed)
  strength <- prior_strength(c(list(table = table), sample))
  near <- strength[tie_leaders(table)] == "near zero"
  added <- is_added(table) & table$parameter > 0
  main <- is_loading(table) & !near & !added
  has_main <- function(side) {
    paste(table$group, side) %in% paste(table$group, side)[main]
  }
  residual <- is_covariance(table) & table$rhs %in% table$rhs[main]
  crossing <- table$op == "=~" & has_main(table$lhs) & has_main(table$rhs)
  added | (near & (residual | crossing))
}

# Say when the prior of `cross_loadings` is far from one on standardized values.
announce_shrinkage_units <- function(model) {
  rows <- model$table[is_added(model$table) & model$table$op == "=~", ]
  if (nrow(rows) == 0) {
    return(invisible())
  }
  units <- variable_units(model)
  ratio <- units[rows$row] / units[rows$col]
  worst <- which.max(abs(log(ratio)))
  if (abs(log(ratio[worst])) > log(3)) {
    inform(class = "ogive_shrinkage_units", c(
      "{.arg cross_loadings} is a prior on the loadings as they are printed, and
       a sizeable {.code {rows$name[worst]}} would be about
       {signif(0.5 * ratio[worst], 1)}.",
      i = "For one on standardized loadings, use {.code std.lv = TRUE} and
           {.code std.ov = TRUE}."
    ))
  }
}
