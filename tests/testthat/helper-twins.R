# Slow, readable twins of the two estimators, by dense algebra and one person at
# a time. `parameters` has a value for each distinct free parameter.

# The moments of all variables, latent ones too, given a person's covariates.
person_moments <- function(model, parameters, person) {
  table <- model$table
  free <- table$parameter > 0
  table$value[free] <- parameters[table$parameter[free]]
  table <- table[table$group == model$group[person], ]
  size <- nrow(model$variables)
  cells <- function(kind) {
    rows <- table[table$kind == kind, ]
    at <- cbind(rows$row, pmax(rows$col, 1))
    replace(matrix(0, size, size), at, rows$value)
  }
  paths <- cells("path")
  residual <- cells("covariance")
  residual <- residual + t(residual) - diag(diag(residual))
  intercepts <- cells("intercept")[, 1]
  covariates <- which(model$variables$kind == "covariate")
  intercepts[covariates] <- model$responses[person, covariates]
  total <- solve(diag(size) - paths)
  list(
    paths = paths, residual = residual, mean = drop(total %*% intercepts),
    covariance = total %*% residual %*% t(total),
    thresholds = table[table$kind == "threshold", ]
  )
}

# Adds the bounds of each latent response, less its mean. They are equal for a
# continuous answer, and the whole line for a missing one. A bound is `inner`
# unless it lies beyond all answers of the group.
person_view <- function(model, parameters, person) {
  view <- person_moments(model, parameters, person)
  view$items <- item_columns(model)
  bounds <- vapply(view$items, function(j) {
    answer <- model$responses[person, j]
    cuts <- view$thresholds$value[view$thresholds$row == j]
    if (is.na(answer)) {
      return(c(-Inf, Inf))
    }
    if (length(cuts) == 0) rep(answer, 2) else c(-Inf, cuts, Inf)[answer + 0:1]
  }, numeric(2))
  peers <- model$responses[model$group == model$group[person], , drop = FALSE]
  view$inner <- t(vapply(view$items, function(j) {
    last <- model$variables$categories[j]
    answer <- model$responses[person, j]
    if (is.na(answer)) {
      return(c(FALSE, FALSE))
    }
    chosen <- range(peers[, j], na.rm = TRUE)
    lowest <- last > 0 && answer <= min(chosen[1], last - 1)
    highest <- last > 0 && answer == chosen[2]
    c(!lowest, lowest || !highest)
  }, logical(2)))
  view$lower <- bounds[1, ] - view$mean[view$items]
  view$upper <- bounds[2, ] - view$mean[view$items]
  view
}

# The probability of an answer, or the density of a continuous one.
answer_likelihood <- function(lower, upper, mean, sd) {
  ifelse(
    lower == upper, dnorm(lower, mean, sd),
    pnorm(upper, mean, sd) - pnorm(lower, mean, sd)
  )
}

sequential_weight <- function(view, uniforms) {
  root <- t(chol(view$covariance[view$items, view$items]))
  innovations <- numeric(nrow(root))
  weight <- 1
  for (j in seq_along(innovations)) {
    mean <- sum(root[j, ] * innovations)
    sd <- root[j, j]
    term <- answer_likelihood(view$lower[j], view$upper[j], mean, sd)
    weight <- weight * term
    a <- (view$lower[j] - mean) / sd
    innovations[j] <- if (view$lower[j] == view$upper[j]) {
      a
    } else {
      qnorm(pnorm(a) + uniforms[j] * term)
    }
  }
  weight
}

# Writes the residual covariances of d items as d - 1 factors and a diagonal.
split_residuals <- function(covariance, ordinal) {
  last <- nrow(covariance)
  shares <- ifelse(ordinal, 1, 0.25) / diag(solve(covariance))
  spectrum <- Re(eigen(solve(covariance, diag(shares)))$values)
  variances <- c(0.95 * shares[-last] / sum(spectrum^8)^(1 / 8), 0)
  root <- t(chol(covariance - diag(variances)))
  variances[last] <- root[last, last]^2
  list(loadings = root[, (last - 1):1, drop = FALSE], variances = variances)
}

# The items as independent regressions on factors of mean 0 and covariance psi.
# The residuals' factors come first, as in the kernels.
# A free residual covariance must not be exactly 0 here.
factor_form <- function(view) {
  items <- view$items
  latent <- which(diag(view$residual) > 0 & colSums(view$paths[items, ]^2) > 0)
  latent <- setdiff(latent, items)
  shared <- view$covariance[items, latent, drop = FALSE]
  slopes <- shared %*% solve(view$covariance[latent, latent])
  theta <- view$covariance[items, items] - tcrossprod(slopes, shared)
  loadings <- matrix(0, length(items), 0)
  variances <- diag(theta)
  links <- which(abs(theta) > 1e-10, arr.ind = TRUE)
  sets <- connected_components(length(items), links[, 1], links[, 2])
  for (block in split(items, sets)) {
    if (length(block) == 1) next
    ordinal <- block %in% view$thresholds$row
    parts <- split_residuals(theta[block, block], ordinal)
    extra <- matrix(0, length(items), length(block) - 1)
    extra[block, ] <- parts$loadings
    loadings <- cbind(loadings, extra)
    variances[block] <- parts$variances
  }
  psi <- diag(ncol(loadings) + length(latent))
  true <- ncol(loadings) + seq_along(latent)
  psi[true, true] <- view$covariance[latent, latent]
  loadings <- cbind(loadings, slopes)
  stopifnot(isTRUE(all.equal(
    loadings %*% psi %*% t(loadings) + diag(variances),
    view$covariance[items, items]
  )))
  list(loadings = loadings, psi = psi, sds = sqrt(variances))
}

# Adds the normal approximation to the factors that the sites give. A site is a
# precision and a shift, in units of its item's residual SD.
approximate_factors <- function(view, sites) {
  form <- factor_form(view)
  bounds <- cbind(view$lower, view$upper) / form$sds
  midpoint <- rowSums(ifelse(view$inner, bounds, 0)) /
    pmax(1, rowSums(view$inner))
  scaled <- form$loadings / form$sds
  weight <- sites[2 * seq_along(midpoint) - 1]
  pull <- sites[2 * seq_along(midpoint)] + weight * midpoint
  precision <- solve(form$psi) + t(scaled) %*% (weight * scaled)
  c(form, list(
    bounds = bounds, scaled = scaled, weight = weight, pull = pull,
    precision = precision, centre = drop(solve(precision, t(scaled) %*% pull))
  ))
}

# At the fixed point of expectation propagation, swapping a site for its answer
# leaves the first two moments alone. Gives their changes, in SDs.
site_errors <- function(model, probe, persons = seq_along(model$group)) {
  nodes <- seq(-10, 10, 0.02)
  abs(unlist(lapply(persons, function(i) {
    view <- person_view(model, probe$parameters[, 1], i)
    fit <- approximate_factors(view, probe$sites[i, ])
    means <- drop(fit$scaled %*% fit$centre)
    sds <- sqrt(diag(fit$scaled %*% solve(fit$precision, t(fit$scaled))))
    vapply(seq_along(means), function(j) {
      x <- means[j] + sds[j] * nodes
      bounds <- rep(1, length(x)) %o% fit$bounds[j, ]
      tilted <- answer_likelihood(bounds[, 1], bounds[, 2], x, 1) *
        exp(fit$weight[j] * x^2 / 2 - fit$pull[j] * x - nodes^2 / 2)
      c(weighted.mean(nodes, tilted), weighted.mean(nodes^2, tilted) - 1)
    }, numeric(2))
  })))
}

# The auxiliaries are z, and then -log of its density less k log(2 pi) / 2.
scores_weight <- function(view, auxiliaries, sites) {
  fit <- approximate_factors(view, sites)
  z <- utils::head(auxiliaries, -1)
  root <- chol(fit$precision)
  eta <- fit$centre + backsolve(root, z)
  answers <- answer_likelihood(
    view$lower, view$upper, drop(fit$loadings %*% eta), fit$sds
  )
  prior <- exp(-sum(eta * solve(fit$psi, eta)) / 2) / sqrt(det(fit$psi))
  proposal <- det(root) * exp(-auxiliaries[length(auxiliaries)])
  prod(answers) * prior / proposal
}

replicate_weight <- function(method, view, auxiliaries, sites) {
  switch(method,
    scores = scores_weight(view, auxiliaries, sites),
    sequential = sequential_weight(view, auxiliaries)
  )
}

# Each person's estimated likelihood, at the first point of `probe_density()`.
twin_estimates <- function(model, probe, method, replicates) {
  vapply(seq_len(nrow(model$responses)), function(i) {
    view <- person_view(model, probe$parameters[, 1], i)
    auxiliaries <- matrix(probe$auxiliaries[i, ], ncol = replicates)
    mean(apply(auxiliaries, 2, function(z) {
      replicate_weight(method, view, z, probe$sites[i, ])
    }))
  }, 0)
}

# Each row's likelihood under one standard normal factor and unit residuals, by
# the trapezoidal rule. `cuts` is a list with each item's thresholds.
quadrature_likelihood <- function(responses, loadings, cuts, step = 0.02) {
  nodes <- seq(-9, 9, step)
  terms <- matrix(step * dnorm(nodes), length(nodes), nrow(responses))
  for (j in seq_along(loadings)) {
    below <- pnorm(outer(-loadings[j] * nodes, c(-Inf, cuts[[j]], Inf), "+"))
    terms <- terms * (below[, responses[, j] + 1] - below[, responses[, j]])
  }
  colSums(terms)
}
