#' The moments that a fit implies
#'
#' As lavaan's `fitted()` does, this gives the implied moments and not a value
#' for each person, for which see [predict()][predict.ogive_fit]. An ordinal
#' item stands for its latent response, on the model's own scale, and covariates
#' vary as they do in the data. [model_matrices()] has each draw's moments,
#' and says what other item types stand for. A moderated model is refused.
#'
#' @inheritParams log_lik.ogive_fit
#' @return A list of the posterior means of the observed variables' covariance
#'   matrix `cov`, their means `mean` and the thresholds `th`. With several
#'   groups, a named list of such lists.
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 3)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' fitted(fit)
#' @importFrom stats fitted
#' @export
fitted.ogive_fit <- function(object, ..., ndraws = NULL) {
  check_format(object)
  check_no_more(..., .known = "ndraws")
  model <- object$model
  check_unmoderated(model, "fitted")
  draws <- spaced_draws(object, ndraws)
  observed <- seq_len(ncol(model$responses))
  blocks <- in_blocks(seq_len(nrow(draws)), length(observed)^2)
  parts <- c("covariance", "mean", "thresholds")
  solutions <- group_solutions(model, parts, observed)
  groups <- lapply(solutions, function(solve) {
    total <- list(cov = 0, mean = 0, th = 0)
    for (block in blocks) {
      moments <- solve(draws[block, , drop = FALSE])
      total <- Map(`+`, total, list(
        rowSums(moments$covariance, dims = 2), rowSums(moments$mean),
        rowSums(threshold_draws(model, moments))
      ))
    }
    names(total$th) <- as.character(names(total$th))
    lapply(total, `/`, nrow(draws))
  })
  groups <- Map(blank_undescribed, groups, seq_along(groups), list(model))
  names(groups) <- model$groups
  if (length(groups) == 1) groups[[1]] else groups
}
