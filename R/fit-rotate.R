#' Rotate a fit's exploratory factors in another way
#'
#' Nothing is sampled again: a fit keeps its unrotated draws.
#'
#' @param fit An `ogive_fit` with exploratory factors, from [oefa()] or
#'   [ocfa()].
#' @inheritParams ogive_model
#' @inheritParams ocfa
#' @return An `ogive_fit`, as if it had been fitted with that rotation.
#' @seealso [oefa()], which describes the rotations.
#' @examples
#' data <- simulate_sem("f =~ a + b + c; g =~ d + e + h", 300, seed = 1)
#' fit <- oefa(data, 2, seed = 1, device = "cpu", cores = 2)
#' summary(rotate_fit(fit, "varimax", cores = 2), estimates = FALSE)
#' @export
rotate_fit <- function(fit, rotation,
                       rotation.args = list(), # nolint: object_name_linter.
                       cores = parallelly::availableCores()) {
  check_fit(fit)
  model <- fit$model
  if (!is_exploratory(model) || missing(rotation)) {
    abort("{.fn rotate_fit} needs a fit with exploratory factors, from
           {.fn oefa} or {.fn efa} blocks, and a {.arg rotation}.")
  }
  if (count_imputations(model) > 1) {
    fits <- lapply(fit$imputations, rotate_fit, rotation, rotation.args, cores)
    model[c("table", "options")] <- fits[[1]]$model[c("table", "options")]
    return(replace(pool_fits(model, fits), "data_name", list(fit$data_name)))
  }
  rule <- check_rotation(rotation, rotation.args)
  order <- model$options$rotation.args["order.lv.by"]
  if (!any(grepl("^order", names(c(rotation, rotation.args))))) {
    rule$rotation.args[names(order)] <- order
  }
  model$options[names(rule)] <- rule
  model$table <- rotated_table(model)
  fit$model <- model
  fit <- with_rotated_draws(fit, fit$unrotated, check_cores(cores))
  warn_of_rhat(fit)
  warn_of_low_ess(fit)
  warn_of_rotation(fit)
  fit
}

#' Give a fit of exploratory factors its rotated draws
#'
#' @param unrotated Array: the draws of the model's unrotated twin.
#' @return `fit`, of class `ogive_efa`, with those as `unrotated`, and with
#'   `rotation`, the `factors` of `rotate_draws()`.
#' @noRd
with_rotated_draws <- function(fit, unrotated, cores) {
  model <- fit$model
  plain <- list(draws = unrotated, model = sampled_model(model))
  rotated <- rotate_draws(model, free_draws(plain), cores)
  fit$draws <- draws_array(model, rotated$draws, ncol(unrotated))
  fit$diagnostics <- convergence_table(fit$draws, free_parameters(model), cores)
  fit[c("unrotated", "rotation")] <- list(unrotated, rotated$factors)
  structure(fit, class = c("ogive_efa", "ogive_fit"))
}

# A fit as the sampler made it.
sampled_fit <- function(fit) {
  fit$draws <- fit[["unrotated"]] %||% fit$draws
  fit$model <- sampled_model(fit$model)
  fit
}

# The names of some rows of a fit's `rotation`, with their groups'.
rotated_names <- function(factors) {
  paste0(factors$name, group_suffix(factors$group))
}

#' What is wrong with each rotated factor
#'
#' @return A character vector along the fit's `rotation`: `"empty"`,
#'   `"blurred"`, `"ambiguous"` or `""`. Nothing is wrong with the prior's.
#' @noRd
factor_faults <- function(fit) {
  factors <- fit[["rotation"]]
  faults <- character(NROW(factors))
  if (!fit$settings$prisamp) {
    faults[factors$lower > 0.1] <- "ambiguous"
    faults[factors$unlike > 0.1 | factors$failed > 0.05] <- "blurred"
    faults[factors$items < 2] <- "empty"
  }
  faults
}

#' A sentence for each fault that some factors have
#'
#' @param among Logical vector along the fit's `rotation`: those factors.
#' @return A character vector, named by the faults.
#' @noRd
fault_sentences <- function(fit, among = TRUE) {
  faults <- replace(factor_faults(fit), !among, "")
  present <- intersect(c("empty", "blurred", "ambiguous"), faults)
  templates <- c(
    empty = "{names} {?is/are} empty: fewer than two items clearly load on
      {?it/them}, and {?its/their} estimates mean nothing.",
    blurred = "{names} {?is/are} blurred: {?its/their} summary mixes several
      solutions, as the rotation gives other loadings in up to
      {round(100 * max(unlike, failed))}% of the draws.",
    ambiguous = "{names} {?is/are} ambiguous: the intervals ignore a lower
      minimum of the rotation, which gives other loadings in up to
      {round(100 * max(lower))}% of the draws."
  )
  vapply(present, function(fault) {
    own <- fit$rotation[faults == fault, ]
    own$names <- rotated_names(own)
    gsub("\\s+", " ", cli::pluralize(templates[fault], .envir = list2env(own)))
  }, "")
}

warn_of_rotation <- function(fit) {
  sentences <- fault_sentences(fit)
  for (fault in names(sentences)) {
    warn_with_remedy(
      "{sentences[[fault]]}",
      if (fault == "empty") {
        "Fit fewer factors."
      } else {
        "Fit fewer factors, or try another rotation with {.fn rotate_fit}."
      },
      paste0("ogive_", fault, "_factor")
    )
  }
}
