# One fit to each imputed data set, and their draws together.

#' Fit each imputation of a model, and pool the fits
#'
#' @param fit_one Function of an imputation's number, which gives its fit.
#' @return An `ogive_fit` whose chains are those of all its `imputations`.
#' @noRd
fit_imputations <- function(model, fit_one) {
  said <- character()
  fits <- lapply(seq_len(count_imputations(model)), function(number) {
    # The data sets differ little, so each kind of remark is made once.
    once <- function(restart) {
      function(condition) {
        if (class(condition)[1] %in% said) tryInvokeRestart(restart)
        said <<- c(said, class(condition)[1])
      }
    }
    whole_fit(withCallingHandlers(
      fit_one(number),
      ogive_warning = once("muffleWarning"),
      ogive_device = once("muffleMessage")
    ))
  })
  pool_fits(model, fits)
}

#' @param fits List of `ogive_fit`s, one for each imputation.
#' @noRd
pool_fits <- function(model, fits) {
  pooled <- fits[[1]]
  each <- function(...) lapply(fits, `[[`, c(...))
  pooled$settings$chains <- length(fits) * pooled$settings$chains
  plain <- sampled_model(model)
  draws <- do.call(rbind, lapply(lapply(fits, sampled_fit), free_draws))
  pooled$draws <- draws_array(
    plain, reflect_draws(plain, draws, pooled$settings$prisamp),
    pooled$settings$chains
  )
  pooled$model <- model
  if (is_exploratory(model)) {
    pooled <- with_rotated_draws(pooled, pooled$draws, pooled$settings$cores)
  }
  pooled$transitions <- do.call(Map, c(cbind, each("transitions")))
  # Chains of different imputations are not meant to agree.
  pooled$diagnostics$rhat <- do.call(pmax, each("diagnostics", "rhat"))
  for (name in c("ess_bulk", "ess_tail")) {
    pooled$diagnostics[[name]] <- Reduce(`+`, each("diagnostics", name))
  }
  pooled$timings$seconds <- Reduce(`+`, each("timings", "seconds"))
  pooled$unadjusted <- NULL
  pooled[c("state", "imputations")] <- list(NULL, fits)
  pooled
}

#' The name of one imputation's checkpoint
#'
#' @param file The value of `checkpoint`.
#' @noRd
numbered_checkpoint <- function(file, number) {
  if (!is_path(file)) {
    return(file)
  }
  sub("(\\.[^./\\\\]*)?$", sprintf("-%d\\1", number), file)
}
