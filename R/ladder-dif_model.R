# The model that scans a fit's items for DIF.

#' What `update()` needs to turn a fit into its scan
#'
#' @param scales List from `scanned_scales()`.
#' @param persons List from `scan_data()`.
#' @noRd
scan_arguments <- function(fit, scales, persons) {
  model <- fit$model
  point <- apply(free_draws(fit), 2, stats::median)
  check_factor_origins(model, point, names(scales), persons$names)
  terms <- rbind(
    free_scan_terms(model, scales, persons$names),
    shrunk_scan_terms(model, point, scales, persons), kept_covariances(model)
  )
  key <- function(x) {
    sorted <- vapply(term_parts(x$rhs), function(x) toString(sort(x)), "")
    term_key(x$lhs, x$op, sorted)
  }
  terms <- terms[!key(terms) %in% key(parse_syntax(model$syntax)$terms), ]
  dp <- model$options$dp
  dp <- c(
    as.list(dp)[intersect(names(dp), names(usual_asymptotes))],
    list(base = "neutral", scales = attr(dp, "scales"))
  )
  list(
    add = paste(terms$lhs, terms$op, paste0(terms$modifier, terms$rhs)),
    data = persons$data, dp = do.call(ogive_priors, dp), fixed.x = TRUE,
    auto.cov.lv.x = FALSE, auto.cov.y = FALSE, parameterization = "default"
  )
}

# Every pair of some `lhs` and `rhs`.
crossed_terms <- function(lhs, op, rhs, modifier = "") {
  size <- length(lhs) * length(rhs)
  data.frame(
    lhs = rep(lhs, each = length(rhs)), op = rep(op, size),
    modifier = rep(modifier, size), rhs = rep(rhs, length(lhs))
  )
}

#' What depends freely on the covariates
#'
#' That is the scanned factors, and whatever else could carry a covariate's
#' effect to them: the other responses, and the factors that those measure.
#'
#' @param names Character vector: the covariates.
#' @noRd
free_scan_terms <- function(model, scales, names) {
  loadings <- model$table[is_loading(model$table), ]
  others <- setdiff(item_columns(model), exogenous_columns(model))
  others <- setdiff(model$variables$name[others], unlist(scales))
  means <- unique(c(
    names(scales), loadings$lhs[loadings$rhs %in% others],
    setdiff(others, loadings$rhs)
  ))
  table <- model$table
  varying <- intersect(
    names(scales), table$lhs[is_variance(table) & is_live(table)]
  )
  rbind(
    crossed_terms(means, "~", names),
    crossed_terms(varying, spread_operator, names)
  )
}

# The default covariances, which variables lose by gaining predictors.
kept_covariances <- function(model) {
  table <- model$table
  rows <- table[is_covariance(table) & table$parameter > 0 & !is_added(table) &
    !table$row %in% exogenous_columns(model), ]
  data.frame(rows[c("lhs", "op", "rhs")], modifier = character(nrow(rows)))
}

#' Each item's effects, with a Cauchy prior whose scale is their standard error
#'
#' @param point Numeric vector: values of the free rows.
#' @inheritParams scan_arguments
#' @noRd
shrunk_scan_terms <- function(model, point, scales, persons) {
  moments <- implied_moments(
    model, 1L, c("mean", "variance", "residual_variance", "thresholds")
  )(point)
  families <- item_families(model$variables)
  nodes <- trait_nodes(1)
  prior <- function(scale) sprintf("prior(\"student_t(1,0,%.3g)\")*", scale)
  do.call(rbind, lapply(unique(unlist(scales)), function(item) {
    residual <- moments$residual_variance[[item]]
    common <- sqrt(max(moments$variance[[item]] - residual, 0))
    information <- families[[item]]$information(
      moments$mean[[item]] + common * nodes$values[, 1], sqrt(residual),
      moments$thresholds[[item]], sqrt(residual)
    )
    answers <- max(sum(!is.na(persons$data[[item]])), 1)
    error <- sqrt(residual / answers / sum(nodes$weights * information))
    factors <- names(Filter(function(items) item %in% items, scales))
    slopes <- lapply(factors, function(factor) {
      crossed_terms(
        item, "~", paste0(factor, ":", persons$names),
        prior(error / sqrt(moments$variance[[factor]]))
      )
    })
    do.call(rbind, c(
      list(crossed_terms(item, "~", persons$names, prior(error))), slopes
    ))
  }))
}

#' Stop at a factor whose 0, where the prior on shifts holds, is far from it
#'
#' @inheritParams shrunk_scan_terms
#' @param factors,names Character vectors: the factors and the covariates.
#' @noRd
check_factor_origins <- function(model, point, factors, names) {
  moments <- implied_moments(model, 1L, c("mean", "variance", "total"))(point)
  centred <- intersect(model_columns(model, names), model$variables$name)
  means <- moments$mean[factors] -
    moments$total[factors, centred, drop = FALSE] %*% moments$mean[centred]
  for (name in factors[means^2 > moments$variance[factors] / 4]) {
    abort(c(
      "{.fn dif_scan} needs factors that are centred near 0, and {.val {name}}
       is over half an SD from it.",
      i = "Fix its intercept at 0 and free its items', and centre its other
           covariates or scan them too."
    ))
  }
}
