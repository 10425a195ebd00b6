# The density of the parameters and latent responses that blavaan gives to Stan.

#' `log_density()` under `method = "augmented"`
#'
#' @inheritParams log_density
#' @param started Number: when the call began, from [now()].
#' @return A list, as [log_density()] describes.
#' @noRd
augmented_density <- function(model, par, hardware, gradient, started) {
  check_augmented_model(model)
  if (hardware$opencl > 0 && !cpp_has_clblast()) {
    if (!hardware$automatic) {
      abort(c(
        "On a device, the augmented density needs CLBlast.", clblast_remedy
      ))
    }
    hardware <- cpu_instead(hardware, "CLBlast is missing")
  }
  order <- stan_order(model)
  rows <- rows_by_pattern(model)
  points <- augmented_points(par, order$part, sum(!is.na(rows$responses)))
  input <- engine_input(model, rows)
  raw <- with_fallback(hardware, function(hardware) {
    call_engine(cpp_augmented(input, hardware, order, points))
  })
  dimnames(raw$gradient) <- dimnames(points)
  result <- list(
    log_lik = raw$log_lik, log_prior = raw$log_prior,
    gradient = if (gradient) {
      if (is.matrix(par)) t(raw$gradient) else raw$gradient[, 1]
    },
    se = ifelse(is.na(raw$log_lik), NA_real_, 0),
    samples = integer(ncol(points)), method = "augmented"
  )
  seconds <- c(setup = now() - started - raw$seconds, evaluation = raw$seconds)
  result$timings <- timing_table(seconds, raw$device_seconds, hardware)
  result
}

check_augmented_model <- function(model) {
  remedy <- c(i = "Use {.code method = \"auto\"} for this model.")
  if (!is.null(model[["constraints"]]) || any(is_remainder(model$table))) {
    abort(c(
      "The augmented density takes no scale factors, and no constraints but
       ties.",
      remedy
    ))
  }
  if (!is.null(model[["triads"]])) {
    abort(c("The augmented density takes no rankings.", remedy))
  }
  if (count_prior_scales(model$table) > 0) {
    abort(c("The augmented density takes no learned scale of a prior.", remedy))
  }
  kind <- model$variables$kind
  other <- model$variables$name[!kind %in% c("ordinal", "latent")]
  if (length(other) > 0) {
    abort(c(
      "The augmented density needs every observed variable to be ordinal,
       unlike {first_few(other)}.",
      remedy
    ))
  }
  links <- model$table[model$table$op %in% c("~", "~~"), ]
  items <- (kind[links$row] == "ordinal") + (kind[links$col] == "ordinal")
  structural <- links$name[items == 1 | (items == 2 & links$op == "~")]
  if (length(structural) > 0) {
    abort(c(
      "The augmented density takes no item that is in a regression or covaries
       with a factor, as in {first_few(structural)}.",
      remedy
    ))
  }
}

#' The free parameters in the order of blavaan's Stan program
#'
#' @return A data frame with a row for each distinct parameter: its `row` of the
#'   table, from 0, the side of its block of correlations or 0, `block_side`,
#'   and the `part` of the vector that it is in, as a factor.
#' @noRd
stan_order <- function(model) {
  table <- model$table
  parts <- c(
    "loadings", "regressions", "residual SDs", "residual correlations",
    "factor SDs", "factor correlations", "item intercepts", "factor means",
    "thresholds"
  )
  latent <- model$variables$kind[table$row] == "latent"
  part <- c(path = 1, covariance = 3, intercept = 7, threshold = 9)[table$kind]
  part <- part + is_covariance(table) + latent * (1 + (table$op == "~~"))
  column <- ifelse(table$op == "|", table$row, table$col)
  within <- ifelse(table$op == "|", table$col, table$row)

  rows <- order(part, table$group, column, within)
  rows <- rows[table$parameter[rows] > 0 & !duplicated(table$parameter[rows])]
  side <- block <- integer(nrow(table))
  for (set in covariance_components(table, table$parameter > 0)) {
    size <- length(unique(c(table$row[set], table$col[set])))
    if (sum(set %in% rows) == choose(size, 2)) {
      side[set] <- size
      block[set] <- min(match(set, rows))
    }
  }
  rows <- rows[order(part[rows], side[rows] == 0, side[rows], block[rows])]
  data.frame(
    row = rows - 1L, block_side = side[rows],
    part = factor(parts[part[rows]], parts)
  )
}

#' The informative rows, by group and then by pattern of missing answers
#'
#' Patterns run as lavaan's do: by falling count, and then by their flags, with
#' a missing answer before an observed one.
#'
#' @return A list like that of [informative_rows()].
#' @noRd
rows_by_pattern <- function(model) {
  rows <- informative_rows(model)
  flags <- unname(as.data.frame(1L - is.na(rows$responses)))
  pattern <- paste(rows$group, do.call(paste0, flags))
  first <- match(pattern, pattern)
  sorted <- order(
    rows$group, -tabulate(first)[first], pattern,
    method = "radix"
  )
  list(
    responses = rows$responses[sorted, , drop = FALSE],
    group = rows$group[sorted], count = rows$count[sorted]
  )
}

#' Read unconstrained vectors
#'
#' @param par Numeric vector, or a matrix with a row for each point.
#' @param part Factor: the part that each parameter is in.
#' @param answers Integer: how many answers are observed.
#' @return A matrix with a column for each point.
#' @noRd
augmented_points <- function(par, part, answers) {
  if (!is.numeric(par) || length(par) == 0 || length(dim(par)) > 2) {
    abort("{.arg par} must be a numeric vector, or a matrix.")
  }
  points <- if (is.matrix(par)) t(unclass(par)) else as.matrix(par)
  sizes <- c(table(droplevels(part)), `latent responses` = answers)
  if (nrow(points) != sum(sizes)) {
    abort(c(
      "The augmented density takes {sum(sizes)} unconstrained numbers for each
       point, and {.arg par} has {nrow(points)}.",
      i = "In order, they are {paste0(names(sizes), ' (', sizes, ')')}.",
      i = "See {.code ?log_density} for the order within each part."
    ))
  }
  if (!all(is.finite(points))) {
    abort("{.arg par} must be finite.")
  }
  points
}
