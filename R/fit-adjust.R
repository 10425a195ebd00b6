# The adjustment of draws for a survey's design. `?ogive_surveys` gives the
# formulas. It knows of the model only what `sandwich_parts()` finds.

# Beyond this, the curvature describes the posterior poorly.
most_roughness <- 4

# Stop at priors whose own scales are sampled: the draws do not hold those.
check_adjustable <- function(model) {
  if (is_adjusted(model) && count_prior_scales(model$table) > 0) {
    abort(class = "ogive_survey", c(
      "A prior that learns its scale, such as the horseshoe, cannot be adjusted
       for a survey's design.",
      i = "Give it a fixed scale, as in {.code \"normal(0, 0.1)\"}."
    ))
  }
}

#' Give a fit the spread that its survey's design calls for
#'
#' @param fit An `ogive_fit` with the sampler's draws.
#' @return `fit`, with those as `unadjusted`, and with the `adjustment` that
#'   [ogive_surveys] describes.
#' @noRd
with_adjusted_draws <- function(fit, hardware) {
  model <- sampled_model(fit$model)
  method <- fit$tuning$method
  input <- engine_input(model)
  draws <- free_draws(list(draws = fit$draws, model = model))
  place <- function(x) place_draws(model, input, x, method)
  points <- locate_draws(model, input, draws, method, fit$settings$cores)
  centre <- central_point(points, place)
  probes <- if (is_weighted(model)) evenly_spaced(ncol(points), 3)
  parts <- sandwich_parts(
    model, input, centre, points[, probes, drop = FALSE], fit$tuning, hardware
  )
  degrees <- design_degrees(model)
  scores <- Map(parts$scores, degrees, f = function(part, df) {
    part$sums <- part$sums * stats::qt(0.975, max(df, 1)) / stats::qnorm(0.975)
    part
  })
  deviations <- points - centre
  frame <- curvature_frame(parts$prior + parts$data, deviations)
  stretch <- design_stretch(frame, parts$prior, design_variance(model, scores))
  moved <- stretch %*% deviations
  adjusted <- within_limits(points, centre + moved, place)

  fit$unadjusted <- fit$draws
  fit$draws <- draws_array(model, adjusted, ncol(fit$draws))
  fit$diagnostics <- convergence_table(
    fit$draws, free_parameters(model), fit$settings$cores
  )
  fit$adjustment <- list(
    df = degrees,
    design_effects = column_variances(adjusted) / column_variances(draws),
    integration_error = integration_error(frame, stretch, parts$errors),
    roughness = frame$roughness, held_back = attr(adjusted, "held_back")
  )
  fit
}

#' The median of some points, or the nearest of them if it is beyond a limit
#'
#' The mean would fall off a curved ridge, where the curvature misleads.
#'
#' @param points Numeric matrix: coordinates by draws.
#' @param place Function from such a matrix to draws, as `place_draws()`.
#' @noRd
central_point <- function(points, place) {
  centre <- apply(points, 1, stats::median)
  if (anyNA(place(cbind(centre)))) {
    centre <- points[, which.min(colSums((points - centre)^2))]
  }
  centre
}

#' Axes in which the sampled posterior is about standard normal
#'
#' Where the curvature at the centre is too weak to explain how narrow the draws
#' are, they overrule it.
#'
#' @param curvature Symmetric matrix.
#' @param deviations Numeric matrix: coordinates by draws, less the centre.
#' @return A list: the `root` of the curvature's inverse, that root's `inverse`,
#'   and the `roughness`: the largest factor by which the draws' variance along
#'   an axis differs from what the curvature implies.
#' @noRd
curvature_frame <- function(curvature, deviations) {
  spectrum <- eigen(curvature, symmetric = TRUE)
  variances <- rowMeans(crossprod(spectrum$vectors, deviations)^2)
  values <- pmax(spectrum$values, 0.8 / pmax(variances, 1e-12))
  ratios <- pmax(variances * spectrum$values, 1e-12)
  list(
    root = t(t(spectrum$vectors) / sqrt(values)),
    inverse = t(spectrum$vectors) * sqrt(values),
    roughness = max(ratios, 1 / ratios)
  )
}

#' The linear map that gives the draws the sandwich's variance
#'
#' In the frame's axes it is the symmetric root of that variance, which moves
#' the draws least and does not depend on the order of the parameters.
#'
#' @param frame List from `curvature_frame()`.
#' @param prior,variance Symmetric matrices: the prior's part of the curvature,
#'   and the design's variance of the score.
#' @noRd
design_stretch <- function(frame, prior, variance) {
  whiten <- function(x) crossprod(frame$root, x %*% frame$root)
  prior <- clamped_power(whiten(prior), 0, 1)
  # A curved ridge looks far narrower than it is, and must not be squeezed.
  least <- if (frame$roughness > most_roughness) 1 else 0
  target <- clamped_power(whiten(variance) + prior, least, Inf, 0.5)
  frame$root %*% target %*% frame$inverse
}

#' A symmetric matrix's power, with its eigenvalues first kept within limits
#'
#' @param lowest,highest,power Numbers.
#' @noRd
clamped_power <- function(x, lowest, highest, power = 1) {
  spectrum <- eigen(x, symmetric = TRUE)
  values <- pmin(pmax(spectrum$values, lowest), highest)^power
  spectrum$vectors %*% (values * t(spectrum$vectors))
}

#' Draws at new points, each held back towards its old one until it is valid
#'
#' @param old,new Numeric matrices: coordinates by draws.
#' @inheritParams central_point
#' @return The draws, with the share that were `held_back` as an attribute.
#' @noRd
within_limits <- function(old, new, place) {
  draws <- place(new)
  outside <- which(is.na(draws[, 1]))
  held_back <- length(outside) / nrow(draws)
  for (share in c(0.75, 0.5, 0.25, 0)) {
    if (length(outside) == 0) break
    points <- share * new[, outside] + (1 - share) * old[, outside]
    draws[outside, ] <- place(matrix(points, nrow(old)))
    outside <- which(is.na(draws[, 1]))
  }
  structure(draws, held_back = held_back)
}

#' How far the rule's error moves any coordinate, in its adjusted SDs
#'
#' @inheritParams design_stretch
#' @param stretch Matrix from `design_stretch()`.
#' @param errors Numeric matrix: errors of the gradient, by probes.
#' @noRd
integration_error <- function(frame, stretch, errors) {
  if (length(errors) == 0) {
    return(0)
  }
  shifts <- frame$root %*% crossprod(frame$root, errors)
  # A census has no sampling variance, so no SD counts as less than a tenth.
  variances <- rowSums((stretch %*% frame$root)^2)
  sqrt(max(rowMeans(shifts^2) / pmax(variances, 0.01 * rowSums(frame$root^2))))
}

warn_of_adjustment <- function(fit) {
  adjustment <- fit[["adjustment"]]
  if (isTRUE(adjustment$integration_error > 0.25)) {
    warn(class = "ogive_weighted_integral", c(
      "The error of the weighted integral may move an estimate by
       {signif(adjustment$integration_error, 2)} of its standard deviation.",
      i = if (is_two_level(fit$model)) {
        "In {.arg control}, raise {.arg replicates}, up to 64."
      } else {
        "In {.arg control}, try the {.arg method} other than
         {.val {fit$tuning$method}}{if (fit$tuning$replicates < 64)
         paste(', or more `replicates` than', fit$tuning$replicates)}."
      },
      i = "See {.code ?ogive_surveys}."
    ))
  }
  if (isTRUE(adjustment$roughness > most_roughness) ||
    isTRUE(adjustment$held_back > 0.05)) {
    warn(class = "ogive_rough_adjustment", c(
      "The adjustment for the design is rough, as the posterior is far from
       normal or close to a limit.",
      i = "Look for a weak marker or a parameter that the data hardly determine.
           {.code dp = \"neutral\"} or tighter priors may help.",
      i = "See {.code ?ogive_surveys}."
    ))
  }
}

# A fit with the draws that its sampler made, before any adjustment or rotation.
unadjusted_fit <- function(fit) {
  fit <- sampled_fit(fit)
  fit$draws <- fit[["unadjusted"]] %||% fit$draws
  fit$unrotated <- NULL
  fit
}

#' What draws are of, with a capital
#'
#' @param prior,adjusted Logicals: `prisamp`, and `is_adjusted()` of the model.
#' @noRd
distribution_title <- function(prior, adjusted) {
  if (prior) {
    return("Prior")
  }
  if (adjusted) "Design-adjusted pseudo-posterior" else "Posterior"
}

# The line with which every print of a `model`'s results says so, or `NULL`.
survey_note <- function(model) {
  if (is_adjusted(model)) {
    sprintf("From a design-adjusted pseudo-posterior (%s).",
            describe_survey(model))
  }
}

# A `fit`'s lines on its survey, as a named character vector.
survey_fields <- function(fit) {
  adjustment <- fit[["adjustment"]]
  if (is.null(adjustment)) {
    return(NULL)
  }
  span <- function(x) paste(unique(x), collapse = " to ")
  effects <- adjustment$design_effects
  c(
    "Survey design" = describe_survey(fit$model),
    "Degrees of freedom of the design" = span(range(adjustment$df)),
    "  too few for joint tests of all parameters" =
      if (sum(adjustment$df) < count_free(fit$model)) "",
    "Variance ratios, adjusted to unadjusted" = if (any(is.finite(effects))) {
      span(sprintf("%.2f", range(effects, finite = TRUE)))
    },
    "Integration error, in SDs" = if (is_weighted(fit$model)) {
      sprintf("%.3f", adjustment$integration_error)
    }
  )
}
