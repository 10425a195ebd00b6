# The units that a survey sampled independently, and the variance of a total
# over them. A unit is a cluster, or else a person.

# With fewer degrees of freedom a design's variance is itself very uncertain.
few_degrees <- 10L

#' Each row's unit at the first stage of sampling
#'
#' An id that several groups share is one unit. That is needed if the cluster
#' spans them, and costs only degrees of freedom if it does not.
#'
#' @return A list: `of`, each row's unit or `NA`; each unit's `stratum`, as a
#'   number; and whether any unit is `clustered`. Replicate weights hide their
#'   units, and get one for each row.
#' @noRd
sampling_units <- function(model) {
  design <- model$options[["design"]]
  sampling <- model[["sampling"]]
  size <- length(model$group)
  number <- function(x) match(x, unique(x[!is.na(x)]))
  strata <- sampling[["stratum"]] %||% 1L
  ids <- seq_len(size / count_imputations(model))
  if (!is.null(design) && !has_replicates(design)) {
    strata <- design$strata[[1]]
    ids <- design$cluster[[1]]
  } else if (!is.null(model[["cluster"]])) {
    ids <- model$clusters$label[model$cluster]
  }
  strata <- rep_len(number(strata), size)
  key <- rep_len(number(ids), size) + as.numeric(size) * strata
  of <- number(replace(key, which(is.na(sampling[["given"]])), NA))
  first <- !duplicated(of) & !is.na(of)
  list(
    of = of, stratum = number(strata[first]),
    clustered = sum(first) < sum(!is.na(of)) / count_imputations(model)
  )
}

# Each group's degrees of freedom: its units less its strata.
design_degrees <- function(model) {
  design <- model$options[["design"]]
  units <- sampling_units(model)
  vapply(group_respondents(model), function(rows) {
    if (has_replicates(design)) {
      return(as.double(call_survey(survey::degf(design[rows, ]))))
    }
    own <- unique(units$of[rows])
    length(own) - length(unique(units$stratum[own]))
  }, 0)
}

# Stop unless the design of one data set can give a variance.
check_units <- function(model) {
  units <- sampling_units(model)
  design <- model$options[["design"]]
  if (is.null(design)) {
    check_lonely_units(model, units)
    announce_shared_ids(model, units)
  } else if (has_replicates(design)) {
    weights <- call_survey(stats::weights(design, "analysis"))
    faulty <- which(rowSums(!is.finite(weights)) > 0)
    refuse_weights(faulty, "missing in a replicate", model$options)
    if (!all(is.finite(replicate_scales(design)))) {
      abort("The replicates of {.arg design} have no finite {.arg scale}, as if
             every stratum had one cluster; make them again.")
    }
  } else {
    call_survey(survey::svytotal(cbind(person_weights(model)), design))
  }
  degrees <- min(design_degrees(model)[group_sizes(model) > 0], Inf)
  warned <- !is.null(model[["cluster"]]) &&
    any(cluster_counts(model) < few_clusters)
  if (degrees < few_degrees && !warned) {
    warn(class = "ogive_few_clusters", c(
      "The design has only {count_of(degrees, 'degree')} of freedom, its
       clusters less its strata{if (length(model$groups) > 1) ', in a group'}.",
      i = "The intervals are widened for that, and are themselves uncertain."
    ))
  }
}

#' @param units List from `sampling_units()`.
#' @noRd
check_lonely_units <- function(model, units) {
  lonely <- which(tabulate(units$stratum) == 1)
  rows <- which(units$stratum[units$of] %in% lonely)
  if (length(rows) > 0) {
    abort(c(
      "Strata of {.val {model$options[['strata']] %||% 'the sample'}} have a
       single {if (is.null(model[['cluster']])) 'person' else 'cluster'}, and so
       no variance: {first_few(unique(model$sampling$stratum[rows]))}, in rows
       {first_few(rows)}.",
      i = "Merge each with a similar stratum. Or give a {.arg design}, which
           follows {.code options(survey.lonely.psu)}."
    ))
  }
}

#' @inheritParams check_lonely_units
#' @noRd
announce_shared_ids <- function(model, units) {
  if (NROW(model[["clusters"]]) > length(units$stratum)) {
    inform(class = "ogive_shared_clusters", c(
      "Some ids of {.val {model$options$cluster}} occur in several groups. The
       intervals allow for each being one cluster, like a school of boys and
       girls.",
      i = "If every group has clusters of its own, make the groups part of
           {.arg strata}."
    ))
  }
}

#' The rows that `design_variance()` needs summed
#'
#' @return An integer vector: each row's unit, or under a design of the survey
#'   package, which can have later stages, the row itself.
#' @noRd
summed_units <- function(model) {
  if (is.null(model$options[["design"]])) {
    sampling_units(model)$of
  } else {
    seq_along(model$group)
  }
}

#' The variance of a weighted total over repeated surveys
#'
#' @param parts List by group. Each is a list of `units`, some of
#'   `summed_units()`; `sums`, a matrix with a row of weighted sums for each;
#'   and `slopes`, a matrix that turns such a row into its terms of the total.
#' @return A square matrix.
#' @noRd
design_variance <- function(model, parts) {
  design <- model$options[["design"]]
  if (has_replicates(design)) {
    return(replicate_variance(design, parts))
  }
  size <- c(max(summed_units(model), na.rm = TRUE), ncol(parts[[1]]$slopes))
  check_host_memory(
    32 * prod(size), "The design's variance",
    "Give the clusters, or replicate weights, or fit fewer groups at once."
  )
  terms <- matrix(0, size[1], size[2])
  for (part in parts) {
    used <- which(colSums(part$slopes != 0) > 0)
    terms[part$units, used] <- terms[part$units, used] +
      part$sums %*% part$slopes[, used, drop = FALSE]
  }
  if (is.null(design)) {
    return(crossprod(stratum_deviations(terms, sampling_units(model)$stratum)))
  }
  weights <- design_weights(design)
  terms <- terms / replace(weights, weights == 0, 1)
  unname(call_survey(stats::vcov(survey::svytotal(terms, design))))
}

#' Deviations whose cross-product is a total's variance, if units are drawn with
#' replacement
#'
#' @param terms Numeric matrix with a row for each unit.
#' @param stratum Integer vector: each unit's.
#' @noRd
stratum_deviations <- function(terms, stratum) {
  sizes <- tabulate(stratum)
  means <- rowsum(terms, stratum) / sizes
  (terms - means[stratum, , drop = FALSE]) *
    sqrt(sizes / pmax(sizes - 1, 1))[stratum]
}

#' @inheritParams design_variance
#' @noRd
replicate_variance <- function(design, parts) {
  ratios <- cbind(1, replicate_ratios(design))
  totals <- Reduce(`+`, lapply(parts, function(part) {
    crossprod(ratios[part$units, , drop = FALSE], part$sums) %*% part$slopes
  }))
  variance <- call_survey(survey::svrVar(
    totals[-1, , drop = FALSE], design$scale, design$rscales,
    na.action = "na.fail", mse = design$mse, coef = totals[1, ]
  ))
  matrix(variance, ncol(totals))
}

#' A function from persons' weighted terms to a root of their total's variance
#'
#' It takes the first stage of a design to be drawn with replacement, and knows
#' of no calibration unless replicate weights do.
#'
#' @param rows Integer vector: the persons.
#' @return A function of a vector or matrix by those persons. The cross-product
#'   of its result is the variance.
#' @noRd
variance_root <- function(model, rows) {
  design <- model$options[["design"]]
  if (!is_adjusted(model)) {
    return(identity)
  }
  if (has_replicates(design)) {
    changes <- replicate_ratios(design)[rows, , drop = FALSE] - 1
    return(function(x) sqrt(replicate_scales(design)) * crossprod(changes, x))
  }
  units <- sampling_units(model)
  kept <- which(units$stratum %in% units$stratum[units$of[rows]])
  stratum <- match(units$stratum[kept], unique(units$stratum[kept]))
  place <- match(units$of[rows], kept)
  present <- unique(place)
  function(x) {
    terms <- matrix(0, length(kept), NCOL(x))
    terms[present, ] <- rowsum(x, place, reorder = FALSE)
    stratum_deviations(terms, stratum)
  }
}
