#' Add draws to a fit
#'
#' Takes up the chains where they stopped, without a new warm-up. The result has
#' the draws that one unbroken run of the whole length would have given, on the
#' same build of the package, device and vector width. On other hardware the
#' draws differ and the posterior does not.
#'
#' All the draws, old and new, are turned the same way (see "Signs" in
#' [ocfa()]), and a message says so if that changes any.
#'
#' A fit or checkpoint of format 1, from the first release, keeps its draws. Its
#' chains warm up again from the last of them and go on under NUTS, so that the
#' further draws have the same posterior, but are not those that the old release
#' would have made. That release turned draws by the first loadings alone and
#' never searched for a higher mode; extending does both, and warns if there is
#' one.
#'
#' @param fit An `ogive_fit`, finished or interrupted, also from [readRDS()].
#' @param sample Integer: iterations to add to each chain. The fit's `thin`
#'   still applies. By default the draws are doubled.
#' @param device String: where to compute; see [ogive_devices()]. By default as
#'   for the fit, or `"auto"` if its device is not on this machine.
#' @inheritParams ocfa
#' @return An `ogive_fit` with all the draws, checked again for convergence.
#' @seealso "Long fits" in [ocfa()].
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 5)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' extend_fit(fit, 500, cores = 2)
#' @export
extend_fit <- function(fit, sample = NULL, device = NULL,
                       cores = parallelly::availableCores(), checkpoint = NULL,
                       checkpoint_seconds = 30) {
  started <- now()
  check_fit(fit)
  if (count_imputations(fit$model) > 1) {
    extended <- fit_imputations(fit$model, function(number) {
      extend_fit(
        fit$imputations[[number]], sample, device, cores,
        numbered_checkpoint(checkpoint, number), checkpoint_seconds
      )
    })
    extended["data_name"] <- list(fit$data_name)
    return(extended)
  }
  settings <- fit$settings
  added <- settings$sample
  if (!is.null(sample)) added <- ceiling(check_count(sample) / settings$thin)
  settings$sample <- settings$sample + as.numeric(added)
  check_draws_fit(settings, fit$model)
  settings$sample <- as.integer(settings$sample)
  settings$device <- device %||% present_device(settings$device)
  settings$cores <- check_cores(cores)
  checkpoint <- open_checkpoint(
    list(
      checkpoint = checkpoint, checkpoint_seconds = checkpoint_seconds,
      seed = settings$seed
    ),
    fit$model, settings
  )
  ahead <- NROW(checkpoint$run$draws) > nrow(fit$draws)
  run <- if (ahead) checkpoint$run else run_of(unadjusted_fit(fit))
  if (!is_whole_run(run) || nrow(fit$draws) != fit$settings$sample) {
    abort(c(
      "{.arg fit} has been changed since it was made, and cannot be extended.",
      i = "Use the fit as {.fn ocfa} returned it."
    ))
  }
  extended <- run_fit(fit$model, settings, run, checkpoint, started)
  extended["data_name"] <- list(fit$data_name)
  announce_turned_draws(unadjusted_fit(fit), unadjusted_fit(extended))
  extended
}

#' Say if extending a fit has turned some of its draws round
#'
#' @param fit,extended Two `ogive_fit`s.
#' @noRd
announce_turned_draws <- function(fit, extended) {
  free <- seq_along(free_parameters(fit$model))
  changed <- fit$draws[, , free, drop = FALSE] !=
    extended$draws[seq_len(nrow(fit$draws)), , free, drop = FALSE]
  if (any(changed)) {
    inform(class = "ogive_turned_draws", c(
      "In {sum(rowSums(changed, dims = 2) > 0)} of the earlier draws, signs have
       changed: {first_few(names(which(colSums(changed, dims = 2) > 0)))}.",
      i = "All draws of a factor are turned the same way. Replace any results
           from the shorter fit; see \"Signs\" in {.code ?ocfa}."
    ))
  }
}

#' The run that a fit was made from
#'
#' @return A list, as from `sample_posterior()`.
#' @noRd
run_of <- function(fit) {
  seconds <- function(...) {
    found <- vapply(c(...), phase_seconds, 0, fit = fit)
    replace(found, is.na(found), 0)
  }
  c(fit[c("draws", "transitions", "tuning", "state")], list(
    modes = fit$modes,
    seconds = seconds("warmup", "sampling"),
    device_seconds = seconds("compilation", "transfer", "kernels")
  ))
}
