#' The model's matrices, draw by draw
#'
#' Gives each draw's LISREL matrices, as `lavaan::lavInspect(fit, "est")` does
#' for a point estimate, and the moments that they imply.
#'
#' With `y` the responses, `eta` the latent variables and `x` the covariates
#' that are conditioned on, the model is
#'
#' ```
#' y   = nu + lambda eta + epsilon,           Cov(epsilon) = theta
#' eta = alpha + beta eta + gamma x + zeta,   Cov(zeta) = psi
#' ```
#'
#' An ordinal item stands for its latent response, which `tau` cuts into
#' categories. Values are in the theta parameterization, as they were sampled.
#' An item of [another type][ogive_items] stands for its linear predictor plus a
#' residual with the logistic distribution's variance. Its asymptotes and scores
#' are in no matrix. A [moderated][ogive_moderation] model is refused.
#'
#' As in lavaan, an observed variable is also listed in `eta` if it takes part
#' in a regression or covaries with a member of `eta`. It then has a loading of
#' 1 on its namesake and zeros in `theta` and `nu`; its paths, residual variance
#' and intercept are in `beta`, `gamma`, `psi` and `alpha`. Covariates that are
#' modelled, under `fixed.x = FALSE` or for their missing values, are such
#' variables and are not in `x`.
#'
#' @param fit An `ogive_fit`, from [ocfa()].
#' @param ... Must be empty.
#' @param group A group's number or label, or `NULL` for all.
#' @param ndraws Integer: how many evenly spaced draws to use, or `NULL` for
#'   all.
#' @return A list of arrays with names, whose first dimension is the draws in
#'   the order of [posterior::as_draws_matrix()]. With several groups and no
#'   `group`, it is a list of such lists, named by the groups' labels. Every
#'   element is always present, though it may have no columns. With `A` the
#'   inverse of `I - beta`, they are
#'   * `lambda`, `theta`, `psi`, `beta` and `gamma`: a matrix for each draw;
#'   * `nu`, `alpha` and `tau`: a vector for each draw;
#'   * `phi`: the covariances of `eta` given `x`, `A psi A'`;
#'   * `sigma`: the covariances of `y` given `x`, `lambda phi lambda' + theta`;
#'   * `mu`: the means of `y` where `x` is 0, `nu + lambda A alpha`;
#'   * `slopes`: the change in those means with `x`, `lambda A gamma`.
#' @seealso [standardized()] for other scales.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 5)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' matrices <- model_matrices(fit, ndraws = 500)
#' matrices$lambda[1, , ] # The first draw
#' colMeans(matrices$sigma) # The posterior mean
#' @export
model_matrices <- function(fit, ..., group = NULL, ndraws = NULL) {
  check_fit(fit)
  check_no_more(..., .known = c("group", "ndraws"))
  model <- fit$model
  check_unmoderated(model, "model_matrices")
  draws <- spaced_draws(fit, ndraws)
  groups <- if (is.null(group)) {
    seq_along(model$groups)
  } else {
    group_number(model, group)
  }
  result <- lapply(groups, function(g) {
    blank_undescribed(lisrel_matrices(model, draws, g), g, model)
  })
  if (length(groups) == 1) {
    return(result[[1]])
  }
  stats::setNames(result, model$groups)
}

#' Read an argument that names one group
#'
#' @param group The argument's value: a number or a label.
#' @noRd
group_number <- function(model, group) {
  labels <- model$groups
  known <- if (is.numeric(group)) seq_along(labels) else labels
  if (!rlang::is_scalar_atomic(group) || !group %in% known) {
    abort(c(
      "{.arg group} must be one group's number or label.",
      i = "The fit has {length(labels)} group{?s}.",
      i = if (length(labels) > 1) "Their labels are {first_few(labels)}."
    ))
  }
  match(group, known)
}

#' The variables that LISREL's `eta` holds
#'
#' @return An integer vector of rows of `model$variables`: the latent variables,
#'   and then the items that need a stand-in.
#' @noRd
structural_variables <- function(model) {
  table <- model$table
  latent <- which(model$variables$kind == "latent")
  regressed <- c(table$row[table$op == "~"], table$col[table$kind == "path"])
  covarying <- reached_variables(joined_variables(model, "~~"))
  needed <- rowSums(covarying[, c(latent, regressed), drop = FALSE]) > 0
  c(latent, intersect(item_columns(model), which(needed)))
}

# One group's list, as `model_matrices()` describes it.
lisrel_matrices <- function(model, draws, group) {
  y <- item_columns(model)
  eta <- structural_variables(model)
  sizes <- c(length(y), length(eta))
  check_host_memory(
    16 * nrow(draws) * (2 * sum(sizes^2) + prod(sizes) + sizes[2]^2),
    "The result", "Lower `ndraws`."
  )
  solve <- function(...) implied_moments(model, group, ...)(draws)
  items <- solve(c("paths", "residual", "intercepts", "thresholds"), y, eta)
  latent <- solve(c("paths", "residual", "intercepts", "conditional"), eta)
  implied <- solve(c("conditional", "origin", "slopes"), y)
  measured <- !y %in% eta
  lapply(list(
    lambda = items$paths * measured + c(outer(y, eta, "==")),
    theta = items$residual * c(tcrossprod(measured)), psi = latent$residual,
    beta = latent$paths,
    gamma = solve("paths", eta, covariate_columns(model))$paths,
    nu = items$intercepts * measured, alpha = latent$intercepts,
    tau = threshold_draws(model, items), phi = latent$conditional,
    sigma = implied$conditional, mu = implied$origin, slopes = implied$slopes
  ), function(x) aperm(x, c(length(dim(x)), seq_along(dim(x)[-1]))))
}

#' All thresholds of a solution for several draws, in named rows
#'
#' @param moments List from the function that [implied_moments()] gives.
#' @noRd
threshold_draws <- function(model, moments) {
  names <- do.call(paste0, family_rows(model$variables))
  draws <- utils::tail(dim(moments[[1]]), 1)
  cuts <- as.double(do.call(rbind, moments$thresholds))
  cuts <- matrix(cuts, length(names), draws, dimnames = list(names, NULL))
  cuts[grepl("\\|t[0-9]+$", names), , drop = FALSE]
}
