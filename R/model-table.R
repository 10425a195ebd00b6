# The rows of the parameter table, and which of them are fixed by default.

#' Build the parameter table of all groups, before ties and priors
#'
#' @param syntax List from `parse_syntax()`.
#' @param roles List from `variable_roles()`.
#' @param unseen Logical matrix from `unseen_items()`.
#' @return A data frame. `fixed` is `NA` on free rows. `user` marks the rows
#'   that the syntax names, `unseen` those of an item that their group never
#'   saw, and `unused` those that only another group's block has. `added` marks
#'   those of `add_shrunk_rows()`. `plabel` is lavaan's.
#' @noRd
parameter_table <- function(syntax, roles, variables, n_groups, options,
                            unseen = matrix(FALSE, nrow(variables), n_groups)) {
  syntax$terms <- order_covariances(
    syntax$terms, c(roles$latent, roles$observed)
  )
  groups <- if (length(syntax$blocks) > 0) {
    lapply(seq_len(n_groups), function(g) {
      own <- block_syntax(syntax, g)
      group_rows(own$terms, variable_roles(own), variables, options)
    })
  }
  whole <- group_rows(syntax$terms, roles, variables, options)
  check_limit("rows", nrow(whole) * n_groups)
  table <- stack_groups(whole, groups %||% rep(list(whole), n_groups))
  term_rows <- match(do.call(paste0, syntax$terms), table$name)
  table$name <- grouped_names(row_stems(table, variables), table$group)
  table$unseen <- unseen[cbind(table$row, table$group)]
  reference <- max.col(!unseen, "first")[table$row]
  freed <- freed_by_invariance(table, reference, variables, options)
  if (length(groups) > 1) {
    announce_unfreed(table$name[freed & !table$marker & !is.na(table$fixed)])
  } else {
    table$fixed[freed] <- NA
  }
  table <- release_remainders(apply_modifiers(table, syntax, term_rows))
  table$fixed[!table$user & covaries_with_constant(table)] <- 0
  leave_unused(table, table$unused)
}

#' One group's rows, with the values that they have before any modifier
#'
#' @param terms Data frame of `lhs`, `op` and `rhs`.
#' @inheritParams parameter_table
#' @return A data frame, in which `number` is a row's place in lavaan's table.
#'   The attribute `count` is the length of that table.
#' @noRd
group_rows <- function(terms, roles, variables, options) {
  rows <- rbind(terms, default_rows(roles, variables, options))
  rows$user <- seq_len(nrow(rows)) <= nrow(terms)
  rows$name <- paste0(rows$lhs, rows$op, rows$rhs)
  rows <- locate_rows(rows[!duplicated(rows$name), ], variables)
  rows$fixed <- default_values(rows, roles, variables, options)
  rows$marker <- marker_rows(rows, variables, options)
  of_kind <- function(kind) {
    intersect(variables$name[variables$kind == kind], roles$observed)
  }
  places <- lavaan_numbers(
    rows, roles, of_kind("ordinal"), of_kind("covariate")
  )
  rows$number <- places$number
  rows <- add_shrunk_rows(rows, roles, variables, options)
  structure(rows, count = places$count)
}

#' Give all groups the same rows
#'
#' @param whole Data frame from `group_rows()`, for the terms of all groups.
#' @param groups List of such data frames.
#' @noRd
stack_groups <- function(whole, groups) {
  rows <- do.call(rbind, c(list(whole), unique(groups)))
  rows <- rows[!duplicated(rows$name), ]
  table <- rows[rep(seq_len(nrow(rows)), length(groups)), ]
  rownames(table) <- NULL
  table$group <- rep(seq_along(groups), each = nrow(rows))
  for (column in c("user", "fixed", "marker", "number", "added")) {
    table[[column]] <- unlist(lapply(groups, function(own) {
      own[[column]][match(rows$name, own$name)]
    }))
  }
  table$unused <- is.na(table$user)
  table[table$unused, c("user", "marker", "added")] <- FALSE
  before <- cumsum(c(0, vapply(groups, attr, 0, "count")))[table$group]
  table$plabel <- sprintf(".p%d.", before + table$number)
  table
}

group_suffix <- function(group) {
  ifelse(group == 1L, "", paste0(".g", group))
}

#' Names that tell the groups apart
#'
#' The second group's `f=~x` is `f=~x.g2`. If the first group has that name too,
#' for a variable called `x.g2`, its own gets `.g1`.
#'
#' @param stems Character vector: names, distinct within each group.
#' @return A character vector without repeats.
#' @noRd
grouped_names <- function(stems, group) {
  names <- paste0(stems, group_suffix(group))
  first <- which(group == 1L)
  moved <- first[names[first] %in% names[-first]]
  for (i in moved) {
    name <- paste0(names[i], ".g1")
    while (name %in% names) name <- paste0(name, ".g1")
    names[i] <- name
  }
  names
}

# Stop at definitions whose names the posterior package keeps for itself.
check_reserved_names <- function(names) {
  reserved <- c(".chain", ".iteration", ".draw", ".log_weight")
  for (name in intersect(names, reserved)) {
    abort("{.code {name}} cannot be defined with {.code :=}, as draws have a
           column of that name; choose another.")
  }
}

#' Write each covariance with the earlier variable on the left
#'
#' @param terms Data frame of `lhs`, `op` and `rhs`.
#' @param names Character vector: all variables, in order.
#' @noRd
order_covariances <- function(terms, names) {
  swap <- terms$op == "~~" & match(terms$lhs, names) > match(terms$rhs, names)
  terms[swap, c("lhs", "rhs")] <- terms[swap, c("rhs", "lhs")]
  terms
}

#' The thresholds, variances, covariances and intercepts that every model has
#'
#' @inheritParams parameter_table
#' @return A data frame of `lhs`, `op` and `rhs`.
#' @noRd
default_rows <- function(roles, variables, options) {
  rows <- function(lhs, op, rhs) {
    data.frame(lhs = lhs, op = rep(op, length(lhs)), rhs = rhs)
  }
  conditioned <- variables$name[variables$kind == "covariate"]
  ordinal <- intersect(roles$observed, variables$name[variables$categories > 0])
  endogenous <- c(setdiff(roles$observed, roles$exogenous), roles$latent)
  modelled <- c(setdiff(roles$observed, conditioned), roles$latent)
  given <- c(setdiff(roles$exogenous, conditioned), roles$predicting)
  rows <- rbind(
    family_rows(variables[variables$name %in% roles$observed, ]),
    rows(endogenous, "~~", endogenous),
    if (options$auto.cov.lv.x) pair_rows(roles$sources),
    if (options$auto.cov.y) pair_rows(roles$outcomes),
    pair_rows(given, diagonal = TRUE),
    if (is_delta(options)) rows(ordinal, "~*~", ordinal),
    rows(modelled, "~1", character(length(modelled)))
  )
  rows[rows$op != "~~" |
    rows$lhs %in% roles$between == rows$rhs %in% roles$between, ]
}

#' The covariances of some variables
#'
#' @param diagonal Logical: include their variances?
#' @return A data frame of `lhs`, `op` and `rhs`.
#' @noRd
pair_rows <- function(names, diagonal = FALSE) {
  check_limit("rows", choose(length(names), 2))
  cells <- lower.tri(diag(length(names)), diag = diagonal)
  data.frame(
    lhs = names[col(cells)[cells]], op = rep("~~", sum(cells)),
    rhs = names[row(cells)[cells]]
  )
}

#' Place each row in the matrices of paths and covariances
#'
#' @param rows Data frame of `lhs`, `op`, `rhs` and `name`.
#' @return `rows` with `kind`, `row`, `col` and a product's `by` added.
#' @noRd
locate_rows <- function(rows, variables) {
  kinds <- c(
    "=~" = "path", "~" = "path", "~~" = "covariance", "~1" = "intercept",
    "|" = "threshold", "~*~" = "scale", "~sd~" = "spread"
  )
  rows$kind <- unname(kinds[rows$op])
  left <- match(rows$lhs, variables$name)
  right <- match(rows$rhs, variables$name, nomatch = 0L)
  own <- rows$op == "|"
  asymptote <- own & rows$rhs %in% names(usual_asymptotes)
  rows$kind[own & startsWith(rows$rhs, "s")] <- "score"
  rows$kind[asymptote] <- "asymptote"
  numbered <- own & !asymptote
  right[numbered] <- as.integer(substring(rows$rhs[numbered], 2))
  right[asymptote] <- match(rows$rhs[asymptote], names(usual_asymptotes))
  sources <- product_sources(rows, variables$name[variables$kind == "latent"])
  product <- !is.na(sources$first)
  rows$kind[product] <- "product"
  right[product] <- match(sources$first[product], variables$name)
  swap <- rows$op == "=~" | (rows$op == "~~" & left < right)
  rows$row <- ifelse(swap, right, left)
  rows$col <- ifelse(swap, left, right)
  rows$by <- match(sources$second, variables$name, nomatch = 0L)

  check_own_parameters(rows[own, ], variables)
  categories <- variables$categories[rows$row]
  for (name in rows$lhs[rows$op == "~*~" & categories == 0]) {
    abort("Only an ordinal item has a scale factor ({.code ~*~}); name
           {.val {name}} in {.arg ordered}, or remove the statement.")
  }
  repeated <- anyDuplicated(paste(
    rows$kind, rows$row, pmax(rows$col, rows$by), pmin(rows$col, rows$by)
  ))
  if (repeated > 0) {
    abort(if (product[repeated]) {
      "{.code {rows$name[repeated]}} is given in both orders; keep one."
    } else {
      "{.code {rows$name[repeated]}} is given both as a loading and as a
       regression; keep one."
    })
  }
  rows
}

#' Stop at a parameter after `|` that its item does not have
#'
#' @param rows Data frame from `locate_rows()`: those parameters.
#' @noRd
check_own_parameters <- function(rows, variables) {
  known <- do.call(paste0, family_rows(variables))
  for (i in which(!rows$name %in% known)) {
    if (rows$kind[i] != "threshold") {
      abort("{.code {rows$name[i]}} does not exist: a 3PL item has
             {.code guess}, a 4PL one {.code upper} too, and a nominal one a
             score for each category after the first. Check {.arg itemtype}.")
    }
    abort(c(
      "The threshold {.code {rows$name[i]}} does not exist.",
      i = "{.val {rows$lhs[i]}} has {variables$categories[rows$row[i]]} ordered
           categories. Declare unused ones as levels of an ordered factor."
    ))
  }
}

#' Which rows of a table are variances
#'
#' @param table Data frame with `kind`, `row` and `col`.
#' @noRd
is_variance <- function(table) {
  table$kind == "covariance" & table$row == table$col
}

# Which rows of a table are covariances of two different variables.
is_covariance <- function(table) {
  table$kind == "covariance" & table$row != table$col
}

#' The values at which the options fix one group's rows
#'
#' @param rows Data frame from `locate_rows()`.
#' @inheritParams parameter_table
#' @return A numeric vector; `NA` means free.
#' @noRd
default_values <- function(rows, roles, variables, options) {
  kind <- variables$kind[rows$row]
  loading <- rows$op == "=~"
  automatic <- !rows$user & !rows$lhs %in% roles$exogenous
  variance <- automatic & is_variance(rows)
  intercept <- automatic & rows$op == "~1"
  between <- function(names) {
    automatic & is_covariance(rows) & rows$lhs %in% names & rows$rhs %in% names
  }
  is_unique <- function(x) !x %in% x[duplicated(x)]
  single <- rows$rhs[loading][
    is_unique(rows$lhs[loading]) & is_unique(rows$rhs[loading])
  ]

  value <- rep(NA_real_, nrow(rows))
  value[variance & !options$auto.var] <- 0
  value[variance & options$auto.fix.single & rows$lhs %in% single] <- 0
  value[variance & kind == "ordinal"] <- 1
  of_factor <- is_factor(variables)[rows$row]
  value[is_variance(rows) & of_factor & options$std.lv] <- 1
  value[marker_rows(rows, variables, options)] <- 1
  value[between(variables$name[is_factor(variables)]) & options$orthogonal] <- 0
  value[between(roles$sources) & options$orthogonal.x] <- 0
  value[between(intersect(roles$outcomes, roles$latent)) &
    options$orthogonal.y] <- 0
  value[intercept & kind == "ordinal"] <- 0
  value[intercept & kind == "continuous" & !options$int.ov.free] <- 0
  value[intercept & kind == "latent" & !options$int.lv.free] <- 0
  value[rows$op == "~*~" & !rows$user] <- 1
  value <- with_type_defaults(value, rows, variables)
  if (!is.null(roles[["parts"]])) {
    value <- with_level_defaults(value, rows, variables, options)
  }
  rows$fixed <- value
  if ("intercepts" %in% options$effect.coding) {
    value[intercept & rows$row %in% effects_coded_means(rows)] <- NA
  }
  if (isTRUE(options$marker.int.zero)) {
    markers <- rows[marker_rows(rows, variables, options) & kind != "ordinal", ]
    value[intercept & rows$row %in% markers$col] <- NA
    value[intercept & rows$row %in% markers$row] <- 0
  }
  value
}

#' Which rows are the first loading of a factor, fixed to set its scale
#'
#' @param rows Data frame from `locate_rows()`.
#' @noRd
marker_rows <- function(rows, variables, options) {
  options$auto.fix.first & !"loadings" %in% options$effect.coding &
    !rows$lhs %in% rows$lhs[is_rasch_loading(rows, variables)] &
    rows$op == "=~" & !duplicated(paste(rows$lhs, rows$op))
}

#' The rows of later groups that `group.equal` identifies, and so frees
#'
#' A row that `group.equal` also ties to a fixed row of the first group is
#' fixed again by that tie.
#'
#' @param table Data frame: the rows of all groups.
#' @param reference Integer vector: the first group that saw each row's item.
#' @noRd
freed_by_invariance <- function(table, reference, variables, options) {
  equal <- function(what) what %in% options$group.equal
  latent <- is_factor(variables)[table$row]
  # Groups' means differ at the highest level that has factors.
  level <- row_levels(table, variables)
  highest <- latent & level == max(level[latent], 1L)
  categories <- variables$categories[table$row]
  intercept <- table$op == "~1" & !options$int.lv.free
  variance <- is_variance(table)
  freed <- (intercept & highest & equal("intercepts") & !equal("means")) |
    (intercept & categories > 0 & equal("thresholds")) |
    ((variance | table$op == "~*~") & categories > 2 & equal("thresholds")) |
    (variance & latent & options$std.lv & equal("loadings") &
      !equal("lv.variances"))
  marker <- table$marker & table$marker[table$group == 1L] & equal("loadings")
  (table$group > reference & freed & !table$user) | (table$group > 1L & marker)
}

#' Say what `group.equal` would have freed in a model without blocks
#'
#' @param names Character vector: those parameters.
#' @noRd
announce_unfreed <- function(names) {
  if (length(names) > 0) {
    inform(class = "ogive_block_means", c(
      "As in lavaan, {.arg group.equal} frees nothing in {.code group:} blocks,
       so these stay fixed: {first_few(names)}.",
      i = "To free one, write it in its block with {.code NA*}."
    ))
  }
}

#' Which rows are covariances of a variable whose variance is fixed at zero
#'
#' @param table Data frame with `group`, `kind`, `row`, `col` and `fixed`.
#' @noRd
covaries_with_constant <- function(table) {
  row <- paste(table$group, table$row)
  constant <- row[is_variance(table) & table$fixed %in% 0]
  is_covariance(table) &
    (row %in% constant | paste(table$group, table$col) %in% constant)
}

# Stop at fixed variances that no distribution has.
check_fixed_variances <- function(table) {
  negative <- table$name[which(is_variance(table) & table$fixed < 0)]
  if (length(negative) > 0) {
    abort("The variance {.code {negative[1]}} is fixed below zero; fix it at
           zero or above, or free it.")
  }
  impossible <- table$name[covaries_with_constant(table) & !table$fixed %in% 0]
  if (length(impossible) > 0) {
    abort(c(
      "{.code {impossible[1]}} is the covariance of a variable whose variance
       is fixed at zero.",
      i = "Remove the covariance, or free the variance."
    ))
  }
}
