#' Bayes factors for single parameters, from one fit
#'
#' Compares a model with the one in which a path, an intercept, a covariance, a
#' product or a slope of a log SD is fixed, by the ratio of the prior's and the
#' posterior's density at that value. Each parameter is tested on its own, with
#' all the others free.
#'
#' **The answer depends on the prior however much data there is**; see
#' [ogive_bayes_factors], whose warning of a vague prior is given here too.
#'
#' @section Where it is valid:
#' The ratio is a Bayes factor only if fixing the parameter leaves the other
#' priors as the smaller model would have them. It is taken on a scale on which
#' that holds: a covariance as a correlation, and a parameter with a neutral
#' prior in that prior's units. An error of class `ogive_no_ratio` gives the
#' reason where there is none:
#'
#' * variances, thresholds, asymptotes, scores, definitions and rotated
#'   parameters;
#' * a path into a nominal item, on which its scores' prior rests;
#' * a positive prior at 0, which is the edge of its range;
#' * a parameter that is in a constraint or in `wiggle`;
#' * a covariance that is tied, or linked to others that are not all free under
#'   `lkj_corr(1)`;
#' * a value other than 0 for a covariance, under a neutral prior, or where the
#'   factor's sign is open;
#' * the delta parameterization, and neutral priors beside fixed paths or ties
#'   other than across groups.
#'
#' Fit both models then, and use [bf()][ogive_bayes_factors].
#'
#' @section Precision:
#' The posterior's density is estimated by a local normal fit, and `se` by the
#' jackknife over 20 runs of draws. They tell the density as far as one standard
#' deviation past the tenth draw from the end. For a value beyond that, the
#' density there is taken, and the Bayes factor is a lower bound.
#'
#' @param fit An `ogive_fit`, from [ocfa()].
#' @param pars Character vector: labels, or names as in
#'   [coef()][coef.ogive_fit]. Tied parameters are fixed together.
#' @param null Numeric vector: the fixed value, for all or for each.
#' @return A data frame with a row for each of `pars`: its `name` and `null`;
#'   `bf`, the Bayes factor **for the free parameter** over the fixed one; its
#'   logarithm `log_bf`, and the `se` of that; and `at_least`, which is `TRUE`
#'   for a lower bound.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 3)
#' fit <- ocfa(
#'   "f =~ a + b + c + d; a ~~ b", data, TRUE,
#'   dp = "neutral", device = "cpu", cores = 2
#' )
#' savage_dickey(fit, c("a ~~ b", "f =~ d"))
#' @export
savage_dickey <- function(fit, pars, null = 0) {
  check_fit(fit)
  check_evidence(sampled_fit(fit), "savage_dickey")
  model <- fit$model
  rows <- tested_rows(model, if (!missing(pars)) pars)
  if (!is.numeric(null) || !all(is.finite(null)) ||
    !length(null) %in% c(1, length(rows))) {
    abort("{.arg null} must be one finite number, or one for each of
           {.arg pars}.")
  }
  null <- rep_len(as.numeric(null), length(rows))
  for (i in seq_along(rows)) check_ratio(model, rows[i], null[i])
  draws <- free_draws(fit)
  if (nrow(draws) < 100) {
    abort("A density needs at least 100 draws; add some with {.fn extend_fit}.")
  }
  if (unvisited_mirrors(model, draws)$log_ratio > 0.01) {
    refuse_ratio(model, rows[1], "the priors leave mass at other signs of the
                 factors, where the draws never went")
  }
  result <- do.call(rbind, lapply(seq_along(rows), function(i) {
    density_at_zero(prior_units(model, draws, rows[i], null[i]), pars[i])
  }))
  warn_of_missed_mass(fit, mirrored = TRUE)
  costs <- vagueness(fit)
  for (i in which(!result$at_least)) {
    own <- costs[names(costs) == model$table$name[rows[i]]]
    warn_of_vague_prior(-result$log_density[i], own, paste("a free", pars[i]))
  }
  data.frame(
    name = unname(pars), null, bf = exp(-result$log_density),
    log_bf = -result$log_density, result[c("se", "at_least")]
  )
}

#' The first row of each tie that some names refer to
#'
#' @inheritParams savage_dickey
#' @noRd
tested_rows <- function(model, pars) {
  if (!is.character(pars) || length(pars) == 0 || anyNA(pars)) {
    abort("{.arg pars} must hold labels, or names as in {.code coef(fit)}.")
  }
  table <- model$table
  rows <- find_rows(pars, table)
  for (name in intersect(pars[is.na(rows)], model$defined$name)) {
    abort(class = "ogive_no_ratio", c(
      "There is no Savage-Dickey ratio for the definition {.code {name}}: it
       would change with the way in which that is written.",
      i = "Fit the model with the constraint too, and compare the two with
           {.fn bridgesampling::bf}."
    ))
  }
  free <- table[table$parameter > 0, ]
  for (name in pars[is.na(rows) | table$parameter[rows] == 0]) {
    abort(c(
      "{.val {name}} in {.arg pars} is not a free parameter or the label of
       one.",
      suggest(name, setdiff(c(free$name, free$label), ""))
    ))
  }
  match(table$parameter[rows], table$parameter)
}

#' @param row Integer: the first row of a tie.
#' @param reason String: a clause.
#' @noRd
refuse_ratio <- function(model, row, reason) {
  reason <- gsub("\\s+", " ", reason)
  abort(class = "ogive_no_ratio", c(
    "There is no Savage-Dickey ratio for {.code {model$table$name[row]}}:
     {reason}.",
    i = "Fit the model with it fixed too, and compare the two with
         {.fn bridgesampling::bf}."
  ))
}

#' Stop unless fixing a row leaves the others the priors that they would have
#'
#' @inheritParams refuse_ratio
#' @param null Number: its fixed value.
#' @noRd
check_ratio <- function(model, row, null) {
  table <- model$table
  own <- table[row, ]
  tie <- which(table$parameter == own$parameter)
  cut <- unnormalized_rows(model)
  neutral <- any(table$family == "neutral")
  covariance <- is_covariance(own)
  turned <- unlist(lapply(model_reflections(model), `[[`, "rows"))
  reasons <- c(
    "the model has exploratory factors" = is_exploratory(model),
    "only paths, intercepts and covariances have one" =
      !all(table$kind[tie] %in% c("path", "intercept", moderating_kinds) |
        covariance),
    "the prior of a nominal item's scores rests on it" =
      any(table$row[tie] %in% table$row[table$kind == "score"]),
    "under the delta parameterization the priors cut each other off" =
      !is.null(cut$delta),
    "it is in a constraint" = any(tie %in% cut$constraints),
    "it is in an approximate tie" = own$anchor > 0 | any(table$anchor %in% tie),
    "the value is not inside its prior's range" =
      own$family %in% positive_families & null <= 0,
    "it is tied, or linked to covariances that are not all free" =
      any(tie %in% cut$covariances),
    "the others of its block would get another prior than their LKJ one" =
      own$family == "lkj" & own$prior_a != 1 &
      sum(table$block == own$block) > 1,
    "fixing it at anything but 0 would change the other priors" =
      null != 0 & (covariance | neutral & own$kind != "intercept" |
        own$family == "neutral"),
    "its sign is open, so only 0 can be tested" = null != 0 & row %in% turned,
    "neutral priors are not independent of it beside this model's fixed values,
     ties or constraints" = neutral &
      !all(names(cut) %in% c("covariances", "correlations"))
  )
  if (any(reasons)) refuse_ratio(model, row, names(which(reasons))[1])
}

#' A row's draws, on a scale on which its prior density is 1 at the fixed value
#'
#' The posterior's density at 0 is then the Bayes factor for fixing it. The unit
#' of a draw is the smaller model's prior over the larger one's, at that value.
#'
#' @inheritParams check_ratio
#' @return A numeric vector.
#' @noRd
prior_units <- function(model, draws, row, null) {
  table <- model$table
  own <- table[row, ]
  value <- drop(row_values(model, draws, row))
  if (is_covariance(own)) {
    variances <- is_variance(table) & table$group == own$group &
      table$row %in% c(own$row, own$col)
    sds <- sqrt(row_values(model, draws, which(variances)))
    return(correlation_height(table, row) * value / (sds[, 1] * sds[, 2]))
  }
  tie <- table$parameter == own$parameter
  columns <- tie[table$parameter > 0]
  draws[, columns] <- null
  smaller <- with_fixed_rows(model, tie, null)
  (value - null) * exp(
    natural_log_prior(model, draws) -
      natural_log_prior(smaller, draws[, !columns, drop = FALSE])
  )
}

#' A correlation's prior density at 0
#'
#' @param row Integer: a covariance that is alone, or in a block.
#' @noRd
correlation_height <- function(table, row) {
  own <- table[row, ]
  if (own$family %in% c("normal", "student_t")) {
    df <- if (own$family == "normal") Inf else own$prior_c
    z <- (c(-1, 0, 1) - own$prior_a) / own$prior_b
    return(stats::dt(z[2], df) / own$prior_b / diff(stats::pt(z[-2], df)))
  }
  shapes <- switch(own$family,
    beta = c(own$prior_a, own$prior_b),
    lkj = rep(own$prior_a, 2),
    neutral = c(1, 1)
  )
  # A block of k variables has k (k - 1) / 2 rows.
  pairs <- if (own$block > 0) sum(table$block == own$block) else 1
  shapes <- shapes - 1 + (1 + sqrt(1 + 8 * pairs)) / 4
  stats::dbeta(0.5, shapes[1], shapes[2]) / 2
}

#' Estimate the density of some draws at 0
#'
#' A normal density is fitted to the draws under a normal kernel, which has no
#' bias for normal draws and little in the tails of others.
#'
#' @param x Numeric vector, in the order of sampling.
#' @param name String: what they are of.
#' @return A one-row data frame of `log_density`, its `se`, and `at_least`,
#'   which tells that the density is that of a point nearer to the draws.
#' @noRd
density_at_zero <- function(x, name) {
  spread <- stats::mad(x)
  ends <- sort(x)[c(10, length(x) - 9)] + c(-spread, spread)
  at <- min(max(0, ends[1]), ends[2])
  width <- max(0.6 * spread, abs(at - stats::median(x)) / 3)
  z <- (x - at) / width
  run <- ceiling(20 * seq_along(z) / length(z))
  sums <- rowsum(cbind(1, stats::dnorm(z) * cbind(1, z, z^2)), run)
  sums <- rbind(colSums(sums), t(colSums(sums) - t(sums)))
  centre <- sums[, 3] / sums[, 2]
  variance <- pmax(sums[, 4] / sums[, 2] - centre^2, 0)
  found <- log(sums[, 2] / sums[, 1] / width) -
    (log(variance) + centre^2 / variance) / 2
  if (!all(is.finite(found))) {
    abort(c(
      "The density of {.code {name}} cannot be estimated from these draws.",
      i = "Check that the fit converged, and add draws with {.fn extend_fit}."
    ))
  }
  data.frame(
    log_density = found[[1]], se = stats::sd(found[-1]) * 19 / sqrt(20),
    at_least = at != 0
  )
}
