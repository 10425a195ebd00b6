# New persons of a one-level model with logistic items or moderation, drawn from
# its structural equations.

#' A function from one draw to new persons of one group
#'
#' @param smooth Flag. If `TRUE`, as little of the items' residuals is drawn as
#'   leaves the items independent, and the normals are stratified. That serves
#'   means over the persons, who are then not independent.
#' @return A function of a draw and of `responses`, a matrix like the model's,
#'   whose covariates the persons keep. It gives a list of the `thresholds`, and
#'   of two matrices of persons by variables: their `values`, and the `sd` of
#'   the residuals that those lack, as a logistic item's always does.
#' @noRd
person_simulator <- function(model, group, smooth = FALSE) {
  equations_at <- person_equations(model, group)
  given <- intersect(item_columns(model), exogenous_columns(model))
  outcomes <- if (smooth) outcome_items(model)
  undrawn <- replace(as.numeric(is_logistic(model$variables)), outcomes$all, 1)
  linked <- outcomes$linked

  function(draw, responses) {
    equations <- equations_at(draw)
    n <- nrow(responses)
    covariance <- equations$covariance
    lacking <- undrawn
    if (length(linked) > 0) {
      lacking[linked] <- independent_share(covariance[linked, linked])
    }
    left <- lacking * diag(covariance)
    diag(covariance) <- diag(covariance) - left
    drawn <- which(diag(covariance) > 0)
    noise <- matrix(0, n, nrow(covariance))
    if (length(drawn) > 0) {
      rows <- if (smooth) stratified_rows else normal_rows
      noise[, drawn] <- rows(n, covariance[drawn, drawn, drop = FALSE])
    }
    spread <- equations$spread(responses)
    kept <- responses[, given, drop = FALSE]
    noise <- condition_rows(
      noise, covariance, given,
      sweep(kept, 2, equations$intercepts[given]) / spread[, given]
    )
    values <- person_values(model, equations, responses, spread * noise)
    values[, given] <- ifelse(is.na(kept), values[, given], kept)
    sd <- spread * rep(sqrt(left), each = n)
    list(
      values = values, sd = `colnames<-`(sd, colnames(values)),
      thresholds = equations$thresholds
    )
  }
}

# The largest share of all their variances that some normal variables can have
# independently of each other. Some of the variances may be 0.
independent_share <- function(covariance) {
  varies <- diag(covariance) > 0
  if (!any(varies)) {
    return(1)
  }
  correlation <- stats::cov2cor(covariance[varies, varies, drop = FALSE])
  max(min(eigen(correlation, TRUE, only.values = TRUE)$values), 1e-10)
}

# As `normal_rows()`, from a Latin hypercube. No variance may be 0.
stratified_rows <- function(n, covariance) {
  ranks <- vapply(diag(covariance), function(x) sample.int(n), integer(n))
  normals <- stats::qnorm((ranks - stats::runif(length(ranks))) / n)
  matrix(normals, n) %*%
    t(sqrt(diag(covariance)) * symmetric_root(stats::cov2cor(covariance)))
}

#' Simulated persons' probabilities of some items' categories
#'
#' @param persons List from the function of a `smooth` [person_simulator()].
#' @param items Character vector.
#' @param bands List from [continuous_bands()], for the continuous ones.
#' @return A list of matrices: persons by categories.
#' @noRd
simulated_chances <- function(model, persons, items, bands = NULL) {
  families <- item_families(model$variables)
  lapply(items, function(item) {
    family <- if (is.null(bands[[item]])) families[[item]] else probit_family
    family$probabilities(
      persons$values[, item], pmax(persons$sd[, item], 1e-100),
      bands[[item]] %||% persons$thresholds[[item]]
    )
  })
}
