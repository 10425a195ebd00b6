# A model beside lavaan's, for the tests and for tools/checks/lavaan-corpus.R.

# Plain data: a lavaan fit's `table`, a basis of the `directions` in which its
# equalities let the rows move, and its degrees of freedom.
lavaan_description <- function(fit) {
  table <- as.data.frame(unclass(lavaan::parTable(fit)))
  ties <- fit@Model@ceq.JAC
  basis <- diag(max(table$free))
  if (NROW(ties) > 0) {
    split <- qr(t(ties))
    basis <- qr.Q(split, complete = TRUE)[, -seq_len(split$rank), drop = FALSE]
  }
  list(
    table = table, df = lavaan::lav_partable_ndat(table) - ncol(basis),
    directions = rbind(0, basis)[table$free + 1, , drop = FALSE]
  )
}

# A model's degrees of freedom, given its covariates.
model_df <- function(model) {
  table <- model$table[!is_unused(model$table), ]
  variables <- model$variables
  statistics <- vapply(split(table, table$group), function(own) {
    kind <- variables$kind[unique(c(own$row, own$col[own$kind == "path"]))]
    items <- sum(kind %in% c("ordinal", "continuous"))
    sum(own$op == "|") + choose(items, 2) + items * sum(kind == "covariate") +
      sum(kind == "continuous") * (1 + any(own$op == "~1"))
  }, 0)
  sum(statistics) - count_free(model)
}

# How a model differs from a `lavaan_description()`, as a character vector.
lavaan_differences <- function(model, description) {
  keyed <- function(table) {
    swap <- table$op == "~~" & table$lhs > table$rhs
    table[swap, c("lhs", "rhs")] <- table[swap, c("rhs", "lhs")]
    table$key <- paste(table$lhs, table$op, table$rhs, table$group)
    table
  }
  ours <- keyed(model$table[!is_unused(model$table), ])
  theirs <- description$table
  theirs$group <- match(theirs$group, unique(theirs$group))
  theirs <- keyed(theirs)
  moves <- round(description$directions, 8) + 0
  theirs$moves <- rowSums(moves != 0) > 0
  theirs$tie <- apply(moves, 1, paste, collapse = " ")

  # lavaan also lists what it computes, and the covariates' sample moments.
  computed <- if (is_delta(model$options)) {
    theirs$key %in% ours$key[is_remainder(ours)]
  } else {
    theirs$op == "~*~"
  }
  theirs <- theirs[theirs$op %in% c("=~", "~", "~~", "~1", "|", "~*~") &
    !computed & (theirs$exo == 0 | theirs$free > 0 | theirs$op == "~") &
    !(theirs$op == "=~" & theirs$lhs == theirs$rhs), ]
  saturated <- setdiff(c("~1", "|"), theirs$op)
  ours <- ours[!is_remainder(ours) & !ours$op %in% saturated, ]
  is_zero <- ours$parameter == 0 & ours$value == 0
  extra <- setdiff(ours$key[!is_zero], theirs$key)
  lacking <- setdiff(theirs$key[!theirs$ustart %in% 0], ours$key)
  theirs <- theirs[theirs$key %in% ours$key, ]
  ours <- ours[match(theirs$key, ours$key), ]
  free <- ours$parameter > 0
  value <- ifelse(is.na(theirs$ustart), theirs$start, theirs$ustart)
  leader <- function(x) match(paste(x, ours$kind), paste(x, ours$kind))
  found <- list(
    extra = extra, lacking = lacking, free = ours$key[free != theirs$moves],
    value = ours$key[!free & theirs$free == 0 & abs(ours$value - value) > 1e-9],
    tie = ours$key[free & leader(ours$parameter) != leader(theirs$tie)],
    df = if (model_df(model) != description$df) {
      paste(model_df(model), "for", description$df)
    }
  )
  sprintf("%s: %s", names(found), vapply(found, toString, ""))[
    lengths(found) > 0
  ]
}

unfitted_lavaan <- function(model, data = NULL, ..., meanstructure = TRUE) {
  testthat::skip_if_not_installed("lavaan")
  arguments <- list(model, data, ..., meanstructure = meanstructure)
  # It reads its own name from the call.
  suppressWarnings(do.call(
    "sem", c(arguments, do.fit = FALSE, h1 = FALSE),
    envir = asNamespace("lavaan")
  ))
}

# The same call gives the same model in lavaan.
expect_as_in_lavaan <- function(..., parameterization = "theta") {
  fit <- unfitted_lavaan(..., parameterization = parameterization)
  model <- suppressMessages(suppressWarnings(
    ogive_model(..., parameterization = parameterization)
  ))
  differences <- lavaan_differences(model, lavaan_description(fit))
  testthat::expect_equal(differences, character())
  invisible(model)
}
