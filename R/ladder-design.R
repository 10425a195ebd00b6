# What an invariance ladder compares. A sample is one group at one occasion, and
# a cell is one measurement parameter, which has a row of the table in each.

#' The samples and cells of a model
#'
#' @param occasions List from `check_occasions()`.
#' @return A list of
#'   * `samples`: a data frame of `group`, `occasion` and `label`;
#'   * `names`: a character matrix of items and factors by samples, whose row
#'     names are its first column;
#'   * `cells`: a data frame of `kind`, `lhs`, `op`, `rhs`, `item`, `factor` and
#'     `categories`, in the first sample's names;
#'   * `rows`: an integer matrix of cells by samples, into the table.
#' @noRd
sample_design <- function(model, occasions) {
  names <- match_variables(model, occasions)
  samples <- expand.grid(
    occasion = seq_len(ncol(names)), group = seq_along(model$groups),
    KEEP.OUT.ATTRS = FALSE
  )
  if (nrow(samples) < 2) {
    abort(c(
      "There is nothing to compare.",
      i = "Give {.arg group}, a column with two groups or more, or
           {.arg occasions}."
    ))
  }
  parts <- list(
    if (length(model$groups) > 1) model$groups[samples$group],
    names(occasions)[samples$occasion]
  )
  samples$label <- do.call(paste, c(Filter(length, parts), sep = ", "))
  names <- names[, samples$occasion, drop = FALSE]
  cells <- measurement_cells(model, rownames(names))
  rows <- vapply(seq_len(nrow(samples)), function(s) {
    rename <- function(x) names[match(x, rownames(names)), s]
    rhs <- ifelse(cells$op %in% c("=~", "~~"), rename(cells$rhs), cells$rhs)
    match(
      paste(rename(cells$lhs), cells$op, rhs, samples$group[s]),
      do.call(paste, model$table[c("lhs", "op", "rhs", "group")])
    )
  }, integer(nrow(cells)))
  list(samples = samples, names = names, cells = cells, rows = rows)
}

# The same, of a model that a ladder can start from.
ladder_design <- function(model, occasions) {
  design <- sample_design(model, occasions)
  check_comparable_items(model, "invariance_ladder")
  check_no_factor_means(model)
  check_configural(model$table, design)
  design
}

#' The measurement parameters of the first sample
#'
#' @param names Character vector: its items and factors.
#' @return The `cells` of `ladder_design()`.
#' @noRd
measurement_cells <- function(model, names) {
  table <- model$table
  variables <- model$variables
  items <- intersect(names, variables$name[item_columns(model)])
  loads <- is_loading(table) & table$rhs %in% items
  keep <- table$lhs %in% names &
    (loads | is_variance(table) | table$op %in% c("|", "~1"))
  cells <- unique(table[keep, c("lhs", "op", "rhs")])
  on_item <- cells$lhs %in% items
  kinds <- c(
    "|TRUE" = "thresholds", "=~FALSE" = "loadings", "~1TRUE" = "intercepts",
    "~~TRUE" = "residuals", "~1FALSE" = "means", "~~FALSE" = "variances"
  )
  cells$kind <- unname(kinds[paste0(cells$op, on_item)])
  cells$item <- ifelse(
    cells$op == "=~", cells$rhs, replace(cells$lhs, !on_item, NA)
  )
  cells$factor <- replace(cells$lhs, on_item, NA)
  cells$categories <- variables$categories[match(cells$item, variables$name)]
  data.frame(cells, row.names = NULL)
}

#' Stop unless each item is described by loadings and thresholds alone
#'
#' @param what String: the function that needs that.
#' @noRd
check_comparable_items <- function(model, what) {
  remedy <- "Fit the model with and without `group.equal`, and compare with
             `loo()`; or use `dif_scan()`."
  if (is_moderated(model)) {
    check_linear_normal(model, what, gsub("\\s+", " ", remedy))
  }
  types <- item_types(model$variables)
  for (j in which(types %in% c("3PL", "4PL", "Rasch", "nominal"))) {
    abort(class = "ogive_nonlinear", c(
      "{.fn {what}} takes continuous, probit, graded, 2PL and gpcm items, and
       {.val {model$variables$name[j]}} is {types[j]}.",
      i = remedy
    ))
  }
}

# Stop at a free factor mean, as a growth model has.
check_no_factor_means <- function(model) {
  table <- model$table
  free <- table$op == "~1" & table$parameter > 0 &
    model$variables$kind[table$row] == "latent"
  if (any(free)) {
    abort(c(
      "{.code {table$name[free][1]}} is free, but factor means can be compared
       only once the items are invariant.",
      i = "Leave them to the ladder, which frees them at the intercepts step.",
      i = "A growth model presumes invariance. To test that, give each occasion
           a factor with several items, and no growth factors."
    ))
  }
}

#' Stop unless a model is identified in each sample alone, in the usual way
#'
#' @param design List from `ladder_design()`.
#' @noRd
check_configural <- function(table, design) {
  cells <- design$cells
  rows <- design$rows
  refuse <- function(found, problem) {
    if (any(found)) {
      abort(c(
        "{.code {table$name[rows[found][1]]}} {problem}, so the model is not a
         configural one.",
        i = "The ladder sets the scales and adds the ties itself. Give each
             factor one marker item or use {.code std.lv = TRUE}, and leave
             thresholds, intercepts and the items' variances to the defaults."
      ))
    }
  }
  parameter <- array(table$parameter[rows], dim(rows))
  fixed <- parameter == 0
  value <- ifelse(fixed, table$value[rows], Inf)
  ordinal <- cells$categories > 0 & !is.na(cells$item)
  must_fix <- ordinal & cells$kind %in% c("intercepts", "residuals")
  must_free <- cells$kind == "thresholds" |
    (!ordinal & cells$kind == "intercepts")
  shared <- table$parameter[duplicated(table$parameter)]
  refuse(!fixed & parameter %in% shared, "is tied")
  refuse(!fixed & must_fix, "is free")
  refuse(fixed & must_free, "is fixed")
  refuse(value != value[, 1], "is not set as in the first group or occasion")
  scales <- fixed[, 1] & cells$kind %in% c("loadings", "variances")
  count <- stats::ave(scales + 0, cells$lhs, FUN = sum)
  refuse(fixed & scales & count > 1, "is one of two values that set one scale")
  refuse(!fixed & cells$kind == "variances" & count == 0, "has no marker item")
}
