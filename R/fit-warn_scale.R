# The warning of variables on a scale for which the default priors are not made.

# Warn of estimates that a default prior pulls towards zero.
warn_of_scale <- function(fit) {
  pulled <- pulled_parameters(fit$model, free_draws(fit))
  if (length(pulled) > 0) {
    warn_with_remedy(
      "The default priors are too narrow for the scale of the data, and distort
       {first_few(pulled)}.",
      "Use {.code dp = \"neutral\"}, or centre and rescale the continuous
       variables, as {.code std.ov = TRUE} does.",
      "ogive_prior_scale"
    )
  }
}

#' The parameters that lie far out in a default prior, and are moved by it
#'
#' The penalty is how far the log prior is below its peak: 4.5 at three standard
#' deviations of a normal. Its own standard deviation over the draws is, to
#' first order, the prior's pull in posterior standard deviations.
#'
#' @return A character vector of names.
#' @noRd
pulled_parameters <- function(model, draws) {
  table <- model$table
  rows <- which(
    table$prior == ogive_priors()[table$class] &
      !table$class %in% c("tau", "rho")
  )
  table$name[Filter(x = rows, function(i) {
    x <- draws[, table$name[i]]
    b <- table$prior_b[i]
    penalty <- if (table$family[i] == "gamma") b * sqrt(x) else (x / b)^2 / 2
    isTRUE(mean(penalty) > 4.5 && stats::sd(penalty) > 1)
  })]
}
