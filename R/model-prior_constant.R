# Which priors the core's density gives whole, and which of those integrate to
# 1. Both are lists of what is known: anything new is refused, or measured.

closed_families <- c(
  "normal", "student_t", "half_normal", "half_t", "lognormal", "gamma", "beta",
  "lkj", "dirichlet", "neutral"
)

#' Stop unless each prior is a density of the parameters alone
#'
#' @param what String: the function that needs that.
#' @noRd
check_closed_priors <- function(model, what) {
  table <- model$table
  written <- sub("^\\s*(\\w*).*", "\\1", table$prior)
  other <- !table$family %in% c("", closed_families) |
    !written %in% c("", "lkj_corr", closed_families)
  if (any(other)) {
    abort(class = "ogive_unknown_prior", c(
      "{.fn {what}} cannot take the prior {.val {table$prior[other][1]}} of
       {first_few(table$name[other], 3)}: the draws do not give its density.",
      i = "Use a prior without parameters of its own, such as a narrow normal,
           or compare models with {.fn loo}."
    ))
  }
}

#' Stop at constraints that may leave the prior without an integral, or in parts
#'
#' What is left is convex, so a sampler that starts anywhere in it can measure
#' it.
#'
#' @inheritParams check_closed_priors
#' @noRd
check_measurable_prior <- function(model, what) {
  table <- model$table
  constraints <- model[["constraints"]]
  is_curved <- function(x) is.null(linear_form(x, formula_rows(x)))
  is_odd <- function(x) {
    rows <- c(x$row, formula_rows(x$formula))
    x$derived || is_curved(x$formula) || any(
      table$family[rows] != "normal" | table$kind[rows] == "threshold"
    )
  }
  rows <- unique(c(
    equation_rows(Filter(is_odd, constraints$equations)),
    unlist(lapply(Filter(is_curved, constraints$inequalities), formula_rows))
  ))
  if (length(rows) > 0) {
    abort(class = "ogive_unknown_prior", c(
      "{.fn {what}} needs the prior's normalizing constant, which is unknown
       under the constraints on {first_few(table$name[rows], 3)}.",
      i = "It takes ties, linear inequalities, and linear equalities of paths
           and intercepts with normal priors. Otherwise compare models with
           {.fn loo}."
    ))
  }
  check_vanishing_variances(model, what)
}

#' Stop at priors that misbehave as a factor's variance nears 0
#'
#' Under the delta parameterization, loadings whose priors are not in the
#' factor's SDs form a funnel that no chain explores.
#'
#' @inheritParams check_closed_priors
#' @noRd
check_vanishing_variances <- function(model, what) {
  table <- model$table
  target <- stacked_index(model, table$row, table$group)
  source <- stacked_index(model, table$col, table$group)
  path <- table$kind == "path" & is_live(table)
  fixed <- table$parameter == 0
  free_factors <- is_variance(table) & !fixed &
    model$variables$kind[table$row] == "latent"
  funnel <- path & !table$family %in% c("", "neutral") &
    source %in% target[free_factors] & target %in% target[table$kind == "scale"]
  if (any(funnel)) {
    abort(class = "ogive_unknown_prior", c(
      "{.fn {what}} needs the prior's normalizing constant, which is unknown for
       {first_few(table$name[funnel], 3)} under the delta parameterization.",
      i = "Use {.code dp = \"neutral\"}, {.code std.lv = TRUE} or
           {.code parameterization = \"theta\"}."
    ))
  }
}

#' The rows that may keep the core's prior from integrating to 1
#'
#' @return A list of integer vectors, named by the cause. Only causes that have
#'   rows are listed.
#' @noRd
unnormalized_rows <- function(model) {
  table <- model$table
  Filter(length, list(
    constraints = involved_rows(model[["constraints"]]),
    delta = which(table$kind == "scale"),
    exploratory = which(table[["pivot"]] > 0 | table[["bundle"]] > 0),
    covariances = cut_covariances(table),
    correlations = which(
      is_covariance(table) & !table$family %in% c("", "beta", "lkj", "neutral")
    ),
    thresholds = cut_thresholds(table),
    asymptotes = which(
      table$kind == "asymptote" & !table$family %in% c("", "beta")
    ),
    neutral = entangled_rows(model),
    levels = which(
      row_levels(table, model$variables) == 2 & table$family == "neutral"
    )
  ))
}

# The covariances that lose some of their prior because the matrix must be
# positive definite, and the variances that do because they must be positive.
cut_covariances <- function(table) {
  own <- table$family != "" & table$anchor == 0
  cut <- Filter(x = covariance_components(table, is_live(table)), function(i) {
    !all(own[i]) || (length(i) > 1 && any(table$block[i] == 0))
  })
  c(unlist(cut), which(is_variance(table) & table$anchor > 0))
}

# The thresholds whose order is not kept by their prior alone.
cut_thresholds <- function(table) {
  item <- paste(table$group, table$row)
  first <- match(table$parameter, table$parameter)
  rows <- which(table$kind == "threshold")
  unlist(use.names = FALSE, Filter(x = split(rows, item[rows]), function(i) {
    own <- all(table$family[i] != "") &&
      length(unique(table$family[i] == "neutral")) == 1
    copied <- all(table$parameter[i] > 0 & table$family[i] == "") &&
      all(table$kind[first[i]] == "threshold") &&
      all(item[first[i]] == item[first[i[1]]]) &&
      all(table$col[first[i]] == table$col[i])
    !(own || copied || all(table$parameter[i] == 0))
  }))
}

#' The rows at which neutral priors stop being a chain of conditional densities
#'
#' Each is on a parameter in the units that others give it, and a marker's is
#' handed to its factor's variance. That integrates to 1 if no parameter bears
#' on its own unit, and if scaling a factor's residual SD scales its whole SD.
#'
#' @noRd
entangled_rows <- function(model) {
  table <- model$table
  if (!any(table$family == "neutral")) {
    return(integer())
  }
  first <- tie_leaders(table)
  neutral <- table$family[first] == "neutral"
  scaled <- is_variance(table) & neutral &
    model$variables$kind[table$row] != "continuous"
  is_scaled <- function(variable) {
    stacked_index(model, variable, table$group) %in%
      stacked_index(model, table$row, table$group)[scaled]
  }
  path <- table$kind %in% c("path", "product") & is_live(table)
  fixed <- table$parameter == 0
  marker <- is_marker(table)
  # A product's sources bear on a path through their means, and a factor's mean
  # takes its unit from paths.
  circular <- path & table$kind == "product" & any(
    table$kind == "intercept" & !fixed & is_factor(model$variables)[table$row]
  )
  place <- paste(table$lhs, table$op, table$rhs)
  which(
    table$anchor > 0 | place != place[first] | in_feedback_loop(table, path) |
      (is_variance(table) & !is_live(table)) | (path & fixed & !marker) |
      circular | (path & is_scaled(table$row) & !neutral &
        !(marker & is_scaled(table$col)))
  )
}

#' A model whose prior has the same integral, over fewer parameters
#'
#' An item's thresholds are fixed if their prior integrates to 1 whatever the
#' rest is, and nothing else rests on them. Under neutral priors a tie also puts
#' its groups on one scale, so it stays unless a tied loading does that too.
#'
#' @noRd
without_plain_thresholds <- function(model) {
  table <- model$table
  first <- tie_leaders(table)
  elsewhere <- table$row != table$row[first] | table$kind != table$kind[first]
  needed <- c(
    cut_thresholds(table), involved_rows(model[["constraints"]]),
    which(elsewhere | table$anchor > 0)
  )
  if (any(table$family == "neutral")) {
    copies <- tabulate(first[!elsewhere], nrow(table))
    joined <- table$row[table$op == "=~" & copies == length(model$groups)]
    needed <- c(needed, which(copies > 1 & !table$row %in% joined))
  }
  cuts <- table$kind == "threshold"
  needed <- intersect(c(needed, first[needed]), which(cuts))
  smaller <- with_fixed_rows(model, cuts & !table$row %in% table$row[needed])
  smaller$defined <- smaller$defined[0, ]
  if (count_free(smaller) > 0) smaller else model
}

#' Fix some rows of a finished model, and leave the others' priors as they are
#'
#' @param rows Logical vector along the table: whole ties, in no constraint.
#' @param value Numeric vector: their values.
#' @noRd
with_fixed_rows <- function(model, rows, value = model$table$value[rows]) {
  table <- fix_rows(model$table, which(rows), value)
  table$prior[rows] <- table$family[rows] <- ""
  table$parameter <- match(table$parameter, setdiff(table$parameter, 0L), 0L)
  model$table <- table
  model
}
