# Which of the user's own priors are narrow enough to stand in for a constraint.

#' How firmly each row's prior holds it
#'
#' @return A character vector by row: `"loose"`, `"held"`, or `"near zero"` for
#'   a path or covariance that is held there.
#' @noRd
prior_strength <- function(model) {
  table <- model$table
  table$prior <- gsub("\\s", "", table$prior)
  strength <- rep("loose", nrow(table))
  own <- which(
    has_own_prior(table) & table$family != "dirichlet" &
      !table$kind %in% c("asymptote", "score")
  )
  if (length(own) == 0) {
    return(strength)
  }
  rows <- table[own, ]
  units <- variable_units(model)
  unit <- units[rows$row]
  path <- rows$kind == "path"
  unit[path] <- unit[path] / units[rows$col[path]]
  product <- rows$kind == "product"
  unit[product] <- unit[product] / units[rows$col[product]] /
    units[second_sources(rows)[product]]
  unit[rows$kind == "spread"] <- 0.5 / units[rows$col[rows$kind == "spread"]]
  unit[rows$kind == "threshold" & rows$col > 1] <- 1
  # A block of k variables has k (k - 1) / 2 rows.
  pairs <- c(1, tabulate(table$block))[rows$block + 1L]
  ends <- prior_interval(rows, (1 + sqrt(1 + 8 * pairs)) / 2)
  centre <- abs(rowMeans(ends))
  spread <- abs(ends[, 2] - ends[, 1]) / 2

  # A prior that is narrow for its distance from zero sets a scale in any units.
  unit[path] <- pmax(unit, centre)[path]
  unit[is_covariance(rows)] <- 2 / 3
  share <- spread / unit
  variance <- is_variance(rows)
  share[variance] <- pmin(
    2 * share[variance], abs(log(ends[variance, 2] / ends[variance, 1])) / 2
  )
  strength[own[which(share < 0.5001)]] <- "held"
  small <- share < 0.2501 & centre <= 1e-6 * spread & rows$anchor == 0 &
    (path | is_covariance(rows))
  pooled <- rows$family %in% pooled_families
  strength[own[pooled]] <- "held"
  small <- small | (pooled & rows$kind != "intercept")
  strength[own[which(small)]] <- "near zero"
  strength
}

#' The unit of each variable, as the data and the first group's fixed values set
#'
#' @return A numeric vector: the SD of a continuous variable or a covariate, the
#'   marker's unit for a factor with one, or else a fixed residual SD or 1.
#' @noRd
variable_units <- function(model) {
  table <- model$table
  fixed <- table[table$group == 1L & table$parameter == 0 & table$value != 0, ]
  kind <- model$variables$kind
  units <- rep(1, length(kind))
  variances <- fixed[is_variance(fixed), ]
  units[variances$row] <- sqrt(variances$value)
  for (j in which(kind %in% c("continuous", "covariate"))) {
    spread <- stats::sd(model$responses[, j], na.rm = TRUE)
    if (isTRUE(spread > 0)) units[j] <- spread
  }
  markers <- fixed[fixed$op == "=~" & !fixed$col %in% variances$row, ]
  markers <- markers[!duplicated(markers$col), ]
  # Each sweep reaches factors of one order higher.
  for (sweep in seq_len(nrow(markers))) {
    units[markers$col] <- units[markers$row] / abs(markers$value)
  }
  units
}

#' The central 68% of some priors
#'
#' @param rows Data frame: rows of a model's table.
#' @param side Numeric vector: how many variables share each row's LKJ prior.
#' @return A two-column matrix. A variance's prior is given for the SD, and a
#'   covariance's for the correlation.
#' @noRd
prior_interval <- function(rows, side) {
  ends <- matrix(NA_real_, nrow(rows), 2)
  for (i in split(seq_len(nrow(rows)), rows$family)) {
    p <- rep(stats::pnorm(c(-1, 1)), each = length(i))
    a <- rows$prior_a[i]
    b <- rows$prior_b[i]
    shape <- a - 1 + side[i] / 2
    # R warns of lost digits at extreme shapes, and two digits are enough.
    ends[i, ] <- suppressWarnings(switch(rows$family[i[1]],
      normal = a + b * stats::qnorm(p),
      student_t = a + b * stats::qt(p, rows$prior_c[i]),
      half_normal = b * stats::qnorm((1 + p) / 2),
      half_t = b * stats::qt((1 + p) / 2, rows$prior_c[i]),
      lognormal = stats::qlnorm(p, a, b),
      gamma = stats::qgamma(p, a, b),
      beta = 2 * stats::qbeta(p, a, b) - 1,
      lkj = 2 * stats::qbeta(p, shape, shape) - 1,
      NA_real_
    ))
  }
  ends^(1 / rows$power)
}
