# Models that are not given as text: parameter tables, lavaan's fits, and
# semTools' syntax objects.

#' The arguments of [ogive_model()] that its `model` stands for
#'
#' @param given Named list: the arguments in the call.
#' @return `given`, with syntax as its `model`. The call's own values stay.
#' @noRd
unpack_model <- function(given) {
  model <- given[["model"]]
  if (inherits(model, "efaList")) {
    abort("{.fn lavaan::efa} gives a list of fits; give one of them, as in
           {.code fits${names(model)[1]}}.")
  }
  implied <- if (inherits(model, "measEq.syntax")) {
    list(model = methods::selectMethod("as.character", class(model))(model))
  } else if (inherits(model, "lavaan")) {
    lavaan_arguments(model, given)
  } else if (is.list(model) && all(c("lhs", "op", "rhs") %in% names(model))) {
    table_arguments(model, given[["parameterization"]])
  } else if (inherits(model, "formula")) {
    list(model = deparse1(model))
  }
  given[names(given) == "model" & !is.null(implied)] <- NULL
  c(given, implied[setdiff(names(implied), names(given))])
}

#' @param fit A fit of lavaan's or blavaan's.
#' @inheritParams unpack_model
#' @noRd
lavaan_arguments <- function(fit, given) {
  inspect <- function(what, ...) lavaan::lavInspect(fit, what, ...)
  options <- inspect("options")
  several <- inspect("ngroups") > 1
  ordinal <- lavaan_ordinal(fit)
  own <- !any(c("data", "sample.cov") %in% names(given))
  table <- lavaan::parTable(fit)
  stated <- table_arguments(
    table, if (length(ordinal) > 0) options$parameterization else "theta"
  )
  if (any(table[["efa"]] != "") && is.null(given[["rotation"]])) {
    known <- intersect(names(options$rotation.args), names(rotation_defaults))
    stated$rotation <- options[["rotation"]]
    stated$rotation.args <- options$rotation.args[known]
  }
  c(
    stated,
    list(ordered = ordinal, std.ov = isTRUE(options$std.ov) && !own),
    if (several && length(inspect("group")) > 0) {
      list(group = inspect("group"), group.label = inspect("group.label"))
    },
    if (is.null(given[["design"]])) lavaan_survey(fit),
    if (own && fit@Data@data.type == "full") list(data = lavaan_data(fit)),
    if (own && fit@Data@data.type == "moment") lavaan_moments(fit)
  )
}

# The options for a lavaan `fit`'s clusters and weights.
lavaan_survey <- function(fit) {
  rule <- lavaan::lavInspect(fit, "options")$sampling.weights.normalization
  Filter(length, list(
    cluster = lavaan::lavInspect(fit, "cluster"),
    sampling.weights = fit@Data@sampling.weights,
    sampling.weights.normalization = intersect(rule, "group")
  ))
}

# A lavaan `fit`'s ordinal items, for which its table need have no thresholds.
lavaan_ordinal <- function(fit) {
  variables <- fit@Data@ov
  ordered <- variables$name[variables$type == "ordered"]
  union(
    lavaan::lavNames(fit, "ov.ord"),
    intersect(lavaan::lavNames(fit, "ov.nox"), ordered)
  )
}

# The rows that a lavaan `fit` used, in their order and on their own codes.
lavaan_data <- function(fit) {
  inspect <- function(what) lavaan::lavTech(fit, what, add.labels = TRUE)
  groups <- inspect("data")
  names <- unique(unlist(lapply(groups, colnames)))
  data <- do.call(rbind, lapply(unname(groups), function(x) {
    x[, match(names, colnames(x)), drop = FALSE]
  }))
  data <- stats::setNames(as.data.frame(data), names)
  variables <- lavaan::varTable(fit)
  for (name in lavaan_ordinal(fit)) {
    own <- variables[variables$name == name, ]
    codes <- strsplit(own$lnam, "|", fixed = TRUE)[[1]]
    # lavaan joins the codes with a bar, which they may hold themselves.
    if (length(codes) != own$nlev) codes <- seq_len(own$nlev)
    data[[name]] <- ordered(codes[data[[name]]], codes)
  }
  sizes <- vapply(groups, nrow, 0L)
  data[inspect("group")] <- rep(inspect("group.label"), sizes)
  data[fit@Data@sampling.weights] <- unlist(fit@Data@weights)
  if (length(inspect("cluster")) > 0) {
    data[inspect("cluster")] <- unlist(lapply(fit@Data@Lp, function(own) {
      as.character(own$cluster.id[[2]])[own$cluster.idx[[2]]]
    }))
  }
  data[order(unlist(inspect("case.idx"))), , drop = FALSE]
}

# The moments that a lavaan `fit` was given.
lavaan_moments <- function(fit) {
  inspect <- function(what) lavaan::lavTech(fit, what, add.labels = TRUE)
  sizes <- inspect("nobs")
  statistics <- inspect("sampstat")
  names(statistics) <- inspect("group.label")[seq_along(statistics)]
  rescaled <- isTRUE(inspect("options")$sample.cov.rescale)
  list(
    sample.cov = Map(statistics, sizes, f = function(x, n) {
      unclass(x$cov) * n / (n - rescaled)
    }),
    sample.mean = if (!is.null(statistics[[1]]$mean)) {
      lapply(statistics, `[[`, "mean")
    },
    sample.nobs = sizes
  )
}

#' A parameter table as syntax, with the options under which nothing is added
#'
#' @param table Data frame or list, as from `lavaan::parTable()`.
#' @param parameterization String, or `NULL` to tell it from the table.
#' @noRd
table_arguments <- function(table, parameterization) {
  table <- free_rotated_zeros(complete_columns(table))
  is_constraint <- table$op %in% c(comparisons, ":=")
  table <- label_references(table, is_constraint)
  observed <- table$exo != 0 & table$free == 0 & table$op != "~"
  rows <- table[!is_constraint & !observed, ]
  scales <- rows$op == "~*~"
  residuals <- rows$op == "~~" & rows$lhs == rows$rhs &
    rows$lhs %in% rows$lhs[scales]
  # lavaan lists scale factors under theta too, and computes them.
  computed <- any(residuals & rows$free > 0) ||
    any(scales & rows$free == 0 & rows$est != rows$ustart, na.rm = TRUE)
  if (!isTRUE(parameterization %in% c("delta", "theta"))) {
    parameterization <- if (any(scales) && !computed) "delta" else "theta"
  }
  rows <- rows[!if (parameterization == "delta") residuals else scales, ]
  statements <- table_statements(rows)
  if (length(unique(rows$level)) > 1) {
    statements <- paste0("level: ", rows$level, "; ", statements)
  }
  groups <- split(statements, match(rows$group, unique(rows$group)))
  if (length(groups) > 1) {
    groups <- Map(c, paste("group:", seq_along(groups)), groups)
  }
  constraints <- do.call(paste, table[is_constraint, c("lhs", "op", "rhs")])
  stated <- list(
    model = c(unlist(groups, use.names = FALSE), constraints),
    parameterization = parameterization, auto.fix.first = FALSE,
    auto.fix.single = FALSE, auto.cov.lv.x = FALSE, auto.cov.y = FALSE
  )
  if (has_orthogonal_block(rows)) {
    stated$rotation.args <- list(orthogonal = TRUE)
  }
  stated
}

# lavaan's `table` without the zeros that identify its `efa()` blocks until they
# are rotated, which it marks with a `user` of 7 or 77.
free_rotated_zeros <- function(table) {
  zeros <- which(table$user %in% c(7, 77) & table$free == 0)
  last <- max(table$free)
  table$free[zeros] <- if (last > 1) last + seq_along(zeros) else 1
  table$ustart[zeros] <- NA
  table$lower[zeros] <- -Inf
  table$upper[zeros] <- Inf
  table
}

# Whether a parameter table's `rows` fix a covariance within an `efa()` block.
has_orthogonal_block <- function(rows) {
  loadings <- rows[rows$efa != "", ]
  block <- function(names) loadings$efa[match(names, loadings$lhs)]
  within <- rows$op == "~~" & rows$lhs != rows$rhs &
    block(rows$lhs) == block(rows$rhs)
  any(within & rows$free == 0, na.rm = TRUE)
}

# A parameter table with every column that is read.
complete_columns <- function(table) {
  defaults <- list(
    lhs = "", op = "", rhs = "", group = "1", level = "1", free = 1,
    ustart = NA_real_, est = NA_real_, exo = 0, user = 1, label = "",
    plabel = "", prior = "", efa = "", rv = "", lower = -Inf, upper = Inf
  )
  size <- length(table$lhs)
  read <- unclass(table)[intersect(names(defaults), names(table))]
  if (is.null(table[["free"]]) || size == 0 || any(lengths(read) != size) ||
    !all(vapply(read, is.atomic, TRUE))) {
    abort(c(
      "A parameter table needs the columns {.field lhs}, {.field op},
       {.field rhs}, {.field free} and {.field ustart}, as plain vectors of one
       length.",
      i = "Make it with {.fn lavaan::parTable} or {.fn lavaan::lavaanify}."
    ))
  }
  table <- list2DF(Map(defaults, names(defaults), f = function(default, name) {
    x <- as.vector(table[[name]] %||% rep(default, size))
    if (is.character(x)) x <- plain_text(x, "model")
    x <- suppressWarnings(as.vector(x, typeof(default)))
    replace(x, is.na(x), default)
  }))
  if (any(table$rv != "") || !all(grepl("^\\w+$", table$level))) {
    abort(c(
      "A table cannot have random slopes, or levels that are not words.",
      i = "Give the model as syntax."
    ))
  }
  check_table_cells(table)
  table
}

# Stop at text that would not come back from the syntax as the same row.
check_table_cells <- function(table) {
  named <- !table$op %in% c(comparisons, ":=")
  is_side <- function(x) {
    ifelse(named, vapply(x, is_variable, TRUE) & x != "", !grepl("[;\n#!]", x))
  }
  valid <- list(
    op = table$op %in% c(syntax_operators, "~1"), lhs = is_side(table$lhs),
    rhs = is_side(table$rhs) | table$op == "~1"
  )
  for (column in names(valid)) {
    for (row in which(!valid[[column]])) {
      abort(c(
        "Cannot read {.val {table[[column]][row]}} in row {row} of the parameter
         table's {.field {column}}.",
        i = "Write it as {.fn lavaan::parTable} would."
      ))
    }
  }
}

#' Give a label to each row that is referred to by its place, or shares a number
#'
#' `equal()` leaves labels such as `f=~x2`, which no constraint could hold.
#'
#' @param is_constraint Logical vector along the table.
#' @noRd
label_references <- function(table, is_constraint) {
  sides <- unlist(table[is_constraint, c("lhs", "rhs")])
  places <- gregexpr("\\.p[0-9]+\\.", sides)
  cited <- table$plabel %in% c(unlist(regmatches(sides, places)), table$label) &
    table$plabel != "" & !is_name(table$label) & !is_constraint
  table$label[cited] <- table$plabel[cited]
  # `ceq.simple` ties rows by their numbers alone.
  numbered <- max(table$free) > 1 & table$free > 0 & table$label == "" &
    table$free %in% table$free[duplicated(table$free)]
  table$label[numbered] <- sprintf("same%d", table$free[numbered])
  rename <- function(x) {
    row <- match(x, table$plabel, incomparables = "")
    ifelse(is.na(row), x, table$label[row])
  }
  regmatches(sides, places) <- lapply(regmatches(sides, places), rename)
  table[is_constraint, c("lhs", "rhs")] <- matrix(sides, ncol = 2)
  table$label <- rename(table$label)
  # These would now be taken for places in the new table.
  for (column in c("label", "lhs", "rhs")) {
    table[[column]] <- gsub("\\.p([0-9]+)\\.", ".p\\1", table[[column]])
  }
  table
}

# One statement for each of a parameter table's `rows`.
table_statements <- function(rows) {
  unknown <- which(rows$free == 0 & is.na(rows$ustart))
  rows$ustart[unknown] <- rows$est[unknown]
  for (i in which(rows$free == 0 & is.na(rows$ustart))) {
    abort("{.code {rows$lhs[i]} {rows$op[i]} {rows$rhs[i]}} is fixed in the
           table but has no value; give it one in {.field ustart}.")
  }
  free <- rows$free > 0
  modifier <- function(template, value, used) {
    ifelse(used %in% TRUE, sprintf(template, value), "")
  }
  quoted <- function(x) encodeString(x, quote = "\"")
  started <- free & rows$user == 1 & !is.na(rows$ustart)
  intercept <- rows$op == "~1"
  phantom <- rows$op == "=~" & rows$lhs == rows$rhs
  sprintf(
    "%s%s %s %s", modifier("efa(%s)*", quoted(rows$efa), rows$efa != ""),
    rows$lhs, replace(rows$op, intercept, "~"),
    ifelse(phantom, "0", paste0(
      ifelse(free, "NA*", sprintf("%.15g*", rows$ustart)),
      modifier("start(%.15g)*", rows$ustart, started),
      modifier("%s*", quoted(rows$label), rows$label != ""),
      modifier("prior(%s)*", quoted(rows$prior), free & rows$prior != ""),
      modifier("lower(%.15g)*", rows$lower, free & rows$lower > -Inf),
      modifier("upper(%.15g)*", rows$upper, free & rows$upper < Inf),
      replace(rows$rhs, intercept, "1")
    ))
  )
}
