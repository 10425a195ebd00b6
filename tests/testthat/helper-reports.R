# Fits of one draw with every item type, and with moderation.

# `changes` is a named vector of parameters. The rest are near their start.
typed_fit <- function(syntax, changes = NULL, ...) {
  model <- typed_model(syntax, ...) # nolint: object_usage_linter.
  point <- nonlinear_point(model) # nolint: object_usage_linter.
  point <- point[free_parameters(model)]
  names(point) <- names(free_parameters(model))
  stopifnot(names(changes) %in% names(point))
  point[names(changes)] <- changes
  fit_at(model, point) # nolint: object_usage_linter.
}

# All of such a fit's parameters, fixed ones included.
all_values <- function(fit) {
  values <- row_values(fit$model, free_draws(fit))
  stats::setNames(values[1, ], fit$model$table$name)
}

# An item's probabilities at some linear predictors, by the plain twin.
twin_chances <- function(fit, item, predictor, unit = 1) {
  own <- own_values(all_values(fit), item) # nolint: object_usage_linter.
  type <- every_type[[item]] # nolint: object_usage_linter.
  type_probabilities(type, predictor, own, unit) # nolint: object_usage_linter.
}

normal_grid <- list(
  z = seq(-7, 7, 0.1), w = proportions(stats::dnorm(seq(-7, 7, 0.1)))
)

every_type_fit <- function() {
  typed_fit(
    "f =~ x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8; f ~ 0.4*1",
    c("f~~f" = 2, "f=~x5" = -0.7, "f=~x6" = 1.2, "f=~x8" = 0.6)
  )
}

moderated_fit <- function(...) {
  typed_fit(
    "f =~ x1 + x3 + x5 + x8; g =~ x2 + y; f ~ u; x5 ~ u + f:u; f ~~ g
     z ~ f + g + f:g + g:g",
    c(
      "f~~f" = 1.5, "g~~g" = 0.8, "f~~g" = 0.4, "f~u" = 0.5, "x5~f:u" = 0.6,
      "z~f:g" = 0.3, "z~g:g" = -0.2
    ),
    ...
  )
}
